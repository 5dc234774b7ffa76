//! How work is carried out: on how many threads, and with which shortcuts.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::Module;

/// How work is carried out. It changes the time that work takes, and never the result.
///
/// ```
/// use mlirbc_ir::parallel::{Execution, Threads};
///
/// let execution = Execution { threads: Threads::NONE, ..Execution::default() };
/// assert_eq!(execution.join(true, || 1, || 2), (1, 2));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The threads that may be started.
    pub threads: Threads,
    /// When caches and threads are used.
    pub shortcuts: Shortcuts,
}

/// When to reuse earlier work, or to split work between threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shortcuts {
    /// Where that saves time.
    #[default]
    Auto,
    /// Never: every op is parsed, verified, printed, read and written on its own, by the calling thread.
    Off,
    /// Even for input that is too small to gain, so that a small test takes the paths of a large file.
    Forced,
}

/// A limit on threads. The default is to use the machine's cores.
///
/// Clones share the limit, so it holds for nested work and for several calls at once.
#[derive(Clone, Debug, Default)]
pub struct Threads(Limit);

#[derive(Clone, Debug, Default)]
enum Limit {
    #[default]
    Cores,
    CallerOnly,
    /// How many more threads may be started now.
    Spare(Arc<AtomicUsize>),
}

impl Threads {
    /// No thread is started: the caller's does all the work.
    pub const NONE: Self = Self(Limit::CallerOnly);

    /// At most `count` threads work at once, the caller's included.
    pub fn at_most(count: NonZero<usize>) -> Self {
        match count.get() - 1 {
            0 => Self::NONE,
            spare => Self(Limit::Spare(Arc::new(spare.into()))),
        }
    }

    /// Whether a second thread could run beside the caller's now.
    pub fn has_spare(&self) -> bool {
        match &self.0 {
            Limit::Cores => thread::available_parallelism().is_ok_and(|cores| cores.get() > 1),
            Limit::CallerOnly => false,
            Limit::Spare(spare) => spare.load(Relaxed) > 0,
        }
    }

    fn reserve(&self) -> Option<Reservation<'_>> {
        match &self.0 {
            Limit::Cores => Some(Reservation(None)),
            Limit::CallerOnly => None,
            Limit::Spare(spare) => {
                spare.try_update(Relaxed, Relaxed, |count| count.checked_sub(1)).ok()?;
                Some(Reservation(Some(spare)))
            }
        }
    }
}

/// The right to run one thread, which is given back when this is dropped.
struct Reservation<'a>(Option<&'a AtomicUsize>);

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.0.inspect(|spare| _ = spare.fetch_add(1, Relaxed));
    }
}

impl Execution {
    /// No cache and no thread. Tests compare every shortcut with this.
    pub const PLAIN: Self = Self { threads: Threads::NONE, shortcuts: Shortcuts::Off };

    /// Whether a result may be reused for other input that looks the same.
    #[inline]
    pub fn uses_caches(&self) -> bool {
        self.shortcuts != Shortcuts::Off
    }

    /// Whether to try to split work, given whether it is large enough to pay for a thread.
    pub fn wants_thread(&self, is_large: bool) -> bool {
        match self.shortcuts {
            Shortcuts::Auto => is_large,
            Shortcuts::Off => false,
            Shortcuts::Forced => true,
        }
    }

    /// Runs two jobs: at once if they are large enough to pay for a thread and one can be had, and otherwise in order.
    pub fn join<A, B: Send>(
        &self,
        is_large: bool,
        first: impl FnOnce() -> A,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        let Some(reservation) = self.wants_thread(is_large).then(|| self.threads.reserve()).flatten() else {
            return (first(), second());
        };
        // Whichever thread comes first takes the second job, so a busy or missing core costs no wait.
        let job = Mutex::new(Some(second));
        let run_second = || {
            let job = job.lock().ok()?.take();
            job.map(|job| job())
        };
        thread::scope(|scope| {
            let helper = thread::Builder::new().spawn_scoped(scope, || {
                let _reservation = reservation;
                run_second()
            });
            let first = first();
            let second = run_second().or_else(|| helper.ok()?.join().unwrap_or_else(|panic| resume_unwind(panic)));
            (first, second.expect("one of the threads took the job"))
        })
    }
}

impl Module {
    /// Whether a pass over the ops takes long enough to pay for a thread.
    pub fn is_worth_a_thread(&self) -> bool {
        const FEWEST_OPS: usize = 2000;
        self.body.op_count() >= FEWEST_OPS
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    fn stays_on_this_thread(execution: &Execution) -> bool {
        let (first, second) = execution.join(true, || thread::current().id(), || thread::current().id());
        first == second && !execution.threads.has_spare()
    }

    #[test]
    fn no_thread_is_started_if_none_is_allowed() {
        assert!(stays_on_this_thread(&Execution::PLAIN));
        assert!(stays_on_this_thread(&Execution {
            threads: Threads::at_most(NonZero::<usize>::MIN),
            ..Execution::default()
        }));
    }

    #[test]
    fn nested_work_shares_the_limit() {
        let execution = Execution { threads: Threads::at_most(NonZero::new(2).unwrap()), ..Execution::default() };
        let both_run = Barrier::new(2);
        let job = || {
            both_run.wait();
            let stays = stays_on_this_thread(&execution.clone());
            both_run.wait();
            stays
        };
        assert_eq!(execution.join(true, job, job), (true, true));
        assert!(execution.threads.has_spare());
    }
}
