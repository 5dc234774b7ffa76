//! Progress on standard error, for work that turns out to be long.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use crate::execution;

/// Work that ends sooner shows no bar, and pays for none.
const PATIENCE: Duration = Duration::from_millis(500);

/// Set while several files are worked on, whose bar is then the only one.
static IN_BATCH: AtomicBool = AtomicBool::new(false);

/// Does `work` for each file, on all cores if there are several and threads can be had, and returns the results in order.
pub fn map_files<T: Sync, R: Send>(files: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if let [file] = files {
        return vec![work(file)];
    }
    let progress = Progress::new("{bar:40} {pos}/{len} files, {eta} left", Some(files.len() as u64));
    IN_BATCH.store(true, Relaxed);
    let work = |file| {
        let result = work(file);
        progress.advance(1);
        result
    };
    let results = match execution::pool() {
        Some(pool) => pool.install(|| files.par_iter().map(work).collect()),
        None => files.iter().map(work).collect(),
    };
    IN_BATCH.store(false, Relaxed);
    results
}

/// A writer that shows how much it has written.
pub struct Metered<W> {
    inner: W,
    progress: Option<Progress>,
}

impl<W> Metered<W> {
    pub fn new(inner: W) -> Self {
        let shown = !IN_BATCH.load(Relaxed);
        Self { inner, progress: shown.then(|| Progress::new("{spinner} {bytes} written, {bytes_per_sec}", None)) }
    }
}

impl<W: Write> Write for Metered<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        if let Some(progress) = &self.progress {
            progress.advance(written as u64);
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

struct Progress {
    template: &'static str,
    total: Option<u64>,
    done: AtomicU64,
    start: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Progress {
    fn new(template: &'static str, total: Option<u64>) -> Self {
        Self { template, total, done: AtomicU64::new(0), start: Instant::now(), bar: OnceLock::new() }
    }

    fn advance(&self, amount: u64) {
        let done = self.done.fetch_add(amount, Relaxed) + amount;
        if self.start.elapsed() >= PATIENCE {
            self.bar.get_or_init(|| self.new_bar()).set_position(done);
        }
    }

    fn new_bar(&self) -> ProgressBar {
        self.total
            .map_or_else(ProgressBar::no_length, ProgressBar::new)
            .with_style(ProgressStyle::with_template(self.template).expect("the template is a constant"))
            .with_elapsed(self.start.elapsed())
            .with_finish(ProgressFinish::AndClear)
    }
}
