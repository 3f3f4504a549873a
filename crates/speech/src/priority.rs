//! Keeps work that nobody is waiting for out of the way of a turn.

/// Applies to the calling thread, and to the threads that it goes on to start.
pub fn lower_priority() {
    // SAFETY: no pointers are passed. On Linux the niceness of "process 0" is that of the calling thread alone.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::setpriority(libc::PRIO_PROCESS, 0, 10);
    }
    // SAFETY: no pointers are passed, and only the calling thread is affected.
    #[cfg(target_os = "macos")]
    unsafe {
        libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0);
    }
}
