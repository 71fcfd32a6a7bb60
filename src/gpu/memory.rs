//! The memory that a driver leaves behind.

/// glibc keeps what was freed between blocks that are still in use, and a software driver leaves much of that.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: glibc defines it so, and it may be called from any thread at any time.
        unsafe extern "C" {
            safe fn malloc_trim(padding: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
