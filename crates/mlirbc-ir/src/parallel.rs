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
    #[cfg(target_os = "linux")]
    let job = {
        let busy_core = rustix::thread::sched_getcpu();
        move || {
            _ = leave_core(busy_core);
            job()
        }
    };
    let helper = thread::Builder::new().spawn_scoped(scope, job).ok()?;
    // A thread that is queued behind this one has to run before it can leave.
    thread::yield_now();
    Some(helper)
}

/// In a virtual machine, Linux starts a thread on the core of its parent, and takes as long to move it to an idle one
/// as most jobs last. This moves it at once, and leaves it free to go anywhere.
#[cfg(target_os = "linux")]
fn leave_core(core: usize) -> rustix::io::Result<()> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    if sched_getcpu() != core || core >= CpuSet::MAX_CPU {
        return Ok(());
    }
    let allowed = sched_getaffinity(None)?;
    let mut others = allowed;
    others.unset(core);
    sched_setaffinity(None, &others)?;
    sched_setaffinity(None, &allowed)
}

impl Module {
    /// Whether a pass over the ops takes long enough to pay for a thread.
    pub fn is_worth_a_thread(&self) -> bool {
        const FEWEST_OPS: usize = 2000;
        self.body.op_count() >= FEWEST_OPS
    }
}
