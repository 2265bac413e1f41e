//! What no real file reaches, so that a damaged or hostile one is refused quickly.

use crate::error::{ReadError, Result};

/// The largest file that is read, and the most that an archive may unpack to.
pub const MAX_FILE_BYTES: usize = 256 << 20;

pub(crate) const MAX_DEPTH: usize = 100;
pub(crate) const MAX_FEATURES: usize = 1_000_000;
pub(crate) const MAX_VERTICES: usize = 10_000_000;
pub(crate) const MAX_ROW_BYTES: usize = 1_000_000;
pub(crate) const MAX_ELEVATION_SAMPLES: usize = 150_000_000;

pub(crate) fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_FILE_BYTES as u64 {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(ReadError::new(format!(
            "it holds more than the limit of {limit} MiB; cut it down to the job's area"
        )));
    }
    Ok(())
}

pub(crate) fn check_count(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(ReadError::new(format!("it holds more than the limit of {limit} {what}")));
    }
    Ok(())
}

pub(crate) fn check_depth(depth: usize) -> Result<()> {
    check_count(depth, MAX_DEPTH, "levels of nesting")
}

pub(crate) fn check_vertices(count: usize) -> Result<()> {
    check_count(count, MAX_VERTICES, "vertices")
}
