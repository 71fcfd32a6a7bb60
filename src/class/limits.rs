//! How much a class may ask of the teacher's computer and of the students'.

use std::time::Duration;

/// Windows and pages that have joined. As many again may be connecting or downloading.
pub const STUDENTS: usize = 500;

/// One preset that the teacher shows, with its files.
pub const PRESET_BYTES: usize = 64 << 20;

/// All that a student is sent. The oldest checkpoints make room.
pub const CLASS_BYTES: usize = 192 << 20;
pub const CLASS_ENTRIES: usize = 20_000;
pub const CHECKPOINTS: usize = 100;

/// A student's work, beyond the files that were handed out.
pub const WORK_BYTES: usize = 1 << 20;
pub const WORK_ENTRIES: usize = 64;

pub const NAME_CHARACTERS: usize = 40;

/// The text and the changes in one update, and the message that holds them, in which JSON may spell a byte with six.
pub const UPDATE_BYTES: usize = 64 << 10;
pub const UPDATE_CHANGES: usize = 16;
pub const MESSAGE_BYTES: usize = 8 * UPDATE_BYTES;

/// The teacher's program reads no more than one message from a student in this time.
pub const READING_PAUSE: Duration = Duration::from_millis(50);

/// Each side says something at least this often, and gives the other up after a silence.
pub const HEARTBEAT: Duration = Duration::from_secs(4);
pub const SILENCE: Duration = Duration::from_secs(15);

/// For a request's headers, and for a download.
pub const REQUEST_TIME: Duration = Duration::from_secs(10);
pub const DOWNLOAD_TIME: Duration = Duration::from_secs(600);

/// A class that was not ended goes on if the program is started again within this time.
pub const RESUMING_TIME: Duration = Duration::from_secs(3 * 3600);
