//! Finds out which loop had to be stopped.
