//! The Spaces pane.
