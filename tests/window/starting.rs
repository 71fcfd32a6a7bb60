//! What New offers.
