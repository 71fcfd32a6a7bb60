//! Draws a slow picture a part at a time.
