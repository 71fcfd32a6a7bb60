//! Runs the copies that give out a shader's values.
