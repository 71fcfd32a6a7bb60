//! What the editor knows of the language, and of a shader's own names.
