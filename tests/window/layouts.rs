//! The four layouts, and maximizing and closing panes.
