//! Presets past a limit.
