//! The Matrices pane.
