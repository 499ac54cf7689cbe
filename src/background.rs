//! The threads for work that no frame waits for: loading, meshing and surveying.
//!
//! Frames use rayon's global pool. Separate pools keep other jobs out of their queue, and a low priority keeps those
//! off their cores.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<ThreadPool> = LazyLock::new(new_pool);
static LONG_JOBS: LazyLock<ThreadPool> = LazyLock::new(new_pool);

fn new_pool() -> ThreadPool {
    ThreadPoolBuilder::new()
        .thread_name(|index| format!("background-{index}"))
        .start_handler(|_| lower_priority())
        .build()
        .expect("the system starts threads")
}

/// Runs `job` some time after the jobs spawned before it have started.
pub fn spawn(job: impl FnOnce() + Send + 'static) {
    POOL.spawn_fifo(job);
}

/// Runs a long parallel job, such as a search, on threads where it holds up neither frames nor loading.
pub fn run_apart<T: Send>(job: impl FnOnce() -> T + Send) -> T {
    LONG_JOBS.install(job)
}

pub fn thread_count() -> usize {
    POOL.current_num_threads()
}

/// Only Linux keeps a priority for each thread; elsewhere this would slow the whole process.
pub fn lower_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}
