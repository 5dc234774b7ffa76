//! Writing a large output on a second thread, while the first one makes more of it.

use std::io::{self, Write};
use std::mem;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use crate::execution;

/// The kernel takes whole aligned blocks of this size about twice as fast as small ones.
const BLOCK: usize = 1 << 20;
/// One is filled while another is written, and the third evens out their pace.
const BLOCKS: usize = 3;
/// A shorter output is not worth the thread and its blocks.
const DIRECT: usize = 2 * BLOCK;
/// Until then, a small buffer saves touching memory that a small output does not need.
const FIRST_BUFFER: usize = 64 << 10;

/// A buffered writer. An error may show only in a later call, so end with [`Self::finish`].
pub struct WriteBehind<W: Write + Send + 'static> {
    buffer: Vec<u8>,
    stage: Stage<W>,
}

enum Stage<W> {
    Direct { inner: W, written: usize },
    Behind { full: Sender<Vec<u8>>, empty: Receiver<Vec<u8>>, writer: JoinHandle<io::Result<()>> },
    Finished,
}

impl<W: Write + Send + 'static> WriteBehind<W> {
    pub fn new(inner: W) -> Self {
        Self { buffer: Vec::with_capacity(FIRST_BUFFER), stage: Stage::Direct { inner, written: 0 } }
    }

    /// Writes the rest, and waits until all is written.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        self.stop()
    }

    fn stop(&mut self) -> io::Result<()> {
        let Stage::Behind { full, writer, .. } = mem::replace(&mut self.stage, Stage::Finished) else { return Ok(()) };
        drop(full);
        writer.join().expect("the writer does not panic")
    }

    /// Moves the writing to a second thread, or stays as it is if none can be started.
    fn start_thread(&mut self) {
        let ((full, to_write), (written, empty)) = (channel::<Vec<u8>>(), channel());
        for _ in 1..BLOCKS {
            _ = written.send(Vec::with_capacity(BLOCK));
        }
        self.buffer = Vec::with_capacity(BLOCK);
        // The thread is given the file only once it exists.
        let (hand_over, take_over) = channel::<W>();
        let Some(writer) = execution::spawn(move || {
            let mut inner = take_over.recv().map_err(io::Error::other)?;
            for mut block in to_write {
                inner.write_all(&block)?;
                block.clear();
                _ = written.send(block);
            }
            Ok(())
        }) else {
            return;
        };
        if let Stage::Direct { inner, .. } = mem::replace(&mut self.stage, Stage::Behind { full, empty, writer }) {
            _ = hand_over.send(inner);
        }
    }
}

impl<W: Write + Send + 'static> Write for WriteBehind<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() == self.buffer.capacity() {
            self.flush()?;
        }
        let taken = bytes.len().min(self.buffer.capacity() - self.buffer.len());
        self.buffer.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    /// Passes the buffer on. It does not wait for the second thread.
    fn flush(&mut self) -> io::Result<()> {
        match &mut self.stage {
            Stage::Direct { inner, written } => {
                let was_short = *written < DIRECT;
                *written += self.buffer.len();
                inner.write_all(self.buffer.drain(..).as_slice())?;
                if was_short && *written >= DIRECT {
                    self.start_thread();
                }
                Ok(())
            }
            Stage::Behind { full, empty, .. } => {
                _ = full.send(mem::take(&mut self.buffer));
                // The thread hangs up only when it has failed.
                empty.recv().map(|block| self.buffer = block).or_else(|_| self.stop())
            }
            Stage::Finished => Err(io::Error::other("an earlier write failed")),
        }
    }
}

/// What was written before a command failed still arrives.
impl<W: Write + Send + 'static> Drop for WriteBehind<W> {
    fn drop(&mut self) {
        _ = self.flush();
        _ = self.stop();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn keeps_the_order_of_many_blocks() {
        let bytes: Vec<u8> = (0..6 * BLOCK + 5).map(|index| (index % 251) as u8).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut out = WriteBehind::new(file.reopen().unwrap());
        bytes.chunks(100_000).for_each(|chunk| out.write_all(chunk).unwrap());
        out.finish().unwrap();
        assert!(std::fs::read(file.path()).unwrap() == bytes);
    }

    #[test]
    fn reports_a_failure_of_the_second_thread() {
        for blocks in [4, 9] {
            let mut out = WriteBehind::new(io::Cursor::new(vec![0; 3 * BLOCK].into_boxed_slice()));
            let result = io::copy(&mut io::repeat(1).take(blocks * BLOCK as u64), &mut out).and_then(|_| out.finish());
            assert_eq!(result.unwrap_err().kind(), io::ErrorKind::WriteZero);
        }
    }
}
