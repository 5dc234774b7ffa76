//! Work on two cores.

use std::panic::resume_unwind;
use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::Module;

/// Runs both jobs: at once if `in_parallel` and the system has a thread to give, and otherwise in this order.
pub fn join<A, B: Send>(in_parallel: bool, here: impl FnOnce() -> A, beside: impl FnOnce() -> B + Send) -> (A, B) {
    if !in_parallel {
        return (here(), beside());
    }
    // Whichever thread comes first takes the job, so a busy or missing second core costs no wait.
    let job = Mutex::new(Some(beside));
    let take = || job.lock().ok()?.take();
    thread::scope(|scope| {
        let helper = spawn(scope, || take().map(|job| job()));
        let first = here();
        let second = take().map(|job| job()).or_else(|| helper?.join().unwrap_or_else(|panic| resume_unwind(panic)));
        (first, second.expect("one of the threads took the job"))
    })
}

/// Starts a job on another core, unless the system has no thread to give.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    job: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().spawn_scoped(scope, job).ok()
}

impl Module {
    /// Whether a pass over the ops takes long enough to pay for a thread.
    pub fn is_worth_a_thread(&self) -> bool {
        const FEWEST_OPS: usize = 2000;
        self.body.op_count() >= FEWEST_OPS
    }
}
