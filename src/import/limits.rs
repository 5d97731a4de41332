//! Bounds on what azx reads, each well above the largest real input.

/// Release 2.92.3 has about 29,000 files.
pub const MAX_FILES: usize = 400_000;
/// Release 2.92.3 unpacks to 727 MB.
pub const MAX_UNPACKED_BYTES: u64 = 8 << 30;
/// The largest file of an SDK is under 6 MB.
pub const MAX_SOURCE_FILE_BYTES: u64 = 64 << 20;
