//! The memory that a driver needs of its caller, and leaves behind.

/// Any thread that compiles does its work in this. Mesa follows a chain of operations by recursion, at half a
/// kilobyte a link, and a shader within the limits can have half a million. Only what is used takes memory.
pub fn with_deep_stack<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_os = "linux")]
    return stacker::grow(256 << 20, work);
    #[cfg(not(target_os = "linux"))]
    work()
}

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
