//! Stops loops that do not end.
