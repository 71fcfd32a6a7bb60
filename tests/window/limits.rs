//! Limits in the window.
