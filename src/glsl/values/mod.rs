//! Copies of a shader that give out the values of its variables.
