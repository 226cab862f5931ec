//! Running a stream of jobs on several threads, with results in input order and constant memory.

use std::num::NonZero;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::Result;

/// How far each thread may run ahead of a slow job.
const AHEAD_PER_THREAD: usize = 64;
/// How long to wait for more jobs before deciding that they are few.
const PATIENCE: Duration = Duration::from_millis(20);
const POLL: Duration = Duration::from_millis(100);

/// The default number of threads.
pub fn every_core() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Calls `work(job, threads)` on each job and `finish` on each result, in order.
///
/// Each job gets one thread, unless there are fewer jobs than threads. No job starts once `stop` is
/// set, and an error from `finish` sets it.
pub fn run<Job: Send + 'static, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send + 'static,
    threads: usize,
    stop: &AtomicBool,
    work: impl Fn(Job, usize) -> Done + Sync,
    mut finish: impl FnMut(Done) -> Result,
) -> Result {
    let incoming = read_ahead(jobs, threads);
    let mut first: Vec<Job> = next_job(&incoming, stop).into_iter().collect();
    let mut workers = threads;
    while first.len() < threads {
        match incoming.recv_timeout(PATIENCE) {
            Ok(job) => first.push(job),
            Err(RecvTimeoutError::Timeout) => break,
            Err(RecvTimeoutError::Disconnected) => {
                workers = first.len().max(1);
                break;
            }
        }
    }

    let (to_order, in_order) = mpsc::sync_channel(AHEAD_PER_THREAD * workers);
    let queue = Mutex::new(
        first
            .into_iter()
            .chain(std::iter::from_fn(move || next_job(&incoming, stop))),
    );
    thread::scope(|scope| {
        for to_order in vec![to_order; workers] {
            let (queue, work) = (&queue, &work);
            // A job's place in the output is taken under the same lock as the job.
            let take = move || {
                let mut queue = queue.lock().ok()?;
                let job = queue.next()?;
                let (slot, result) = mpsc::sync_channel(1);
                to_order.send(result).ok().map(|()| (job, slot))
            };
            scope.spawn(move || {
                while let Some((job, slot)) = take() {
                    // Nobody is waiting if `finish` has failed.
                    let _ = slot.send(work(job, threads / workers));
                }
            });
        }
        let finished = in_order.into_iter().flatten().try_for_each(&mut finish);
        finished.inspect_err(|_| stop.store(true, Ordering::Relaxed))
    })
}

/// The thread is not joined, because it may be waiting on standard input when the work ends.
fn read_ahead<Job: Send + 'static>(
    mut jobs: impl Iterator<Item = Job> + Send + 'static,
    threads: usize,
) -> Receiver<Job> {
    let (sender, receiver) = mpsc::sync_channel(2 * threads);
    thread::spawn(move || jobs.try_for_each(|job| sender.send(job)).is_ok());
    receiver
}

fn next_job<Job>(incoming: &Receiver<Job>, stop: &AtomicBool) -> Option<Job> {
    while !stop.load(Ordering::Relaxed) {
        match incoming.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}
