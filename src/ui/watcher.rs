//! Notices files that another program changes.
