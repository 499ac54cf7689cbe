//! The threads for work that no frame waits for: loading, meshing and surveying.
//!
//! Frames use rayon's global pool. Separate pools keep other jobs out of their queue, and a low priority keeps those
//! off their cores.

use std::sync::{Arc, LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Rayon then starts one thread for each core.
const AUTOMATIC: usize = 0;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| new_pool(AUTOMATIC));
static SHARPENING: LazyLock<ThreadPool> = LazyLock::new(|| new_pool(AUTOMATIC));

fn new_pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .thread_name(|index| format!("background-{index}"))
        .start_handler(|_| lower_priority())
        .build()
        .expect("the system starts threads")
}

/// Runs `job` some time after the jobs spawned before it have started.
pub fn spawn(job: impl FnOnce() + Send + 'static) {
    POOL.spawn_fifo(job);
}

/// Runs a long parallel job, such as a search, on threads of its own, so that it holds up no frame, no loading and no
/// other such job. The more of them run, the fewer threads a new one gets.
pub fn run_apart<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    static RUNNING: LazyLock<Arc<()>> = LazyLock::new(Arc::default);
    let counted = Arc::clone(&RUNNING);
    new_pool(thread_count().div_ceil(Arc::strong_count(&counted) - 1)).install(job)
}

/// Draws a sharp picture, which must neither wait for all that is loading nor hold up any viewer's moving frames.
pub fn spawn_sharpening(job: impl FnOnce() + Send + 'static) {
    SHARPENING.spawn_fifo(job);
}

/// Starts such a job, and does not wait for it.
pub fn spawn_apart(job: impl FnOnce() + Send + 'static) {
    std::thread::spawn(|| run_apart(job));
}

pub fn thread_count() -> usize {
    POOL.current_num_threads()
}

/// Only Linux keeps a priority for each thread; elsewhere this would slow the whole process.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
