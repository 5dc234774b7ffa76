//! The flags that say how work is carried out, which hold for the whole process.

use std::num::NonZero;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};

use clap::builder::FalseyValueParser;
use mlirbc::{Execution, Shortcuts, Threads};
use rayon::{ThreadPool, ThreadPoolBuilder};

static CHOSEN: OnceLock<(Execution, Option<NonZero<usize>>)> = OnceLock::new();

// Threads and caches.
#[derive(clap::Args)]
pub struct ExecutionArgs {
    /// Work on at most N threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", env = "MLIRBC_THREADS", hide_env_values = true, display_order = 101)]
    threads: Option<NonZero<usize>>,

    /// Use no cache and no thread, to find out whether one of them is at fault
    #[arg(long, global = true, hide = true, env = "MLIRBC_NO_SHORTCUTS", value_parser = FalseyValueParser::new())]
    no_shortcuts: bool,
}

impl ExecutionArgs {
    pub fn apply(self) {
        let threads = self.threads.map_or_else(Threads::default, Threads::at_most);
        let execution =
            if self.no_shortcuts { Execution::PLAIN } else { Execution { threads, shortcuts: Shortcuts::Auto } };
        CHOSEN.get_or_init(|| (execution, self.threads));
    }
}

/// What the flags ask for.
pub fn chosen() -> &'static Execution {
    &CHOSEN.get_or_init(Default::default).0
}

/// Starts a thread, unless the flags or the system allow none.
pub fn spawn<T: Send + 'static>(job: impl FnOnce() -> T + Send + 'static) -> Option<JoinHandle<T>> {
    chosen().threads.has_spare().then(|| thread::Builder::new().spawn(job).ok())?
}

/// Threads for work on many files, unless the flags or the system allow none.
pub fn pool() -> Option<ThreadPool> {
    let (execution, limit) = CHOSEN.get_or_init(Default::default);
    let builder = ThreadPoolBuilder::new().num_threads(limit.map_or(0, NonZero::get));
    execution.threads.has_spare().then(|| builder.build().ok())?
}
