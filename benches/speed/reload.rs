//! Measurement.

use crate::table::Row;

pub fn measure() -> Vec<Row> {
    Vec::new()
}
