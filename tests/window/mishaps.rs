//! Mishaps in the window.
