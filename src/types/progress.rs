//! A counter that long work keeps up to date, for whoever cares to watch.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// What is being done, and how much of it is done.
#[derive(Debug, Default)]
pub struct Progress {
    task: Mutex<&'static str>,
    done: AtomicUsize,
    overall: Mutex<Option<(usize, &'static str)>>,
}

impl Progress {
    /// Starts counting something else, such as "commits read".
    pub fn begin(&self, task: &'static str) {
        *self.task.lock().unwrap_or_else(PoisonError::into_inner) = task;
        self.done.store(0, Relaxed);
    }

    /// Counts more items.
    pub fn advance(&self, items: usize) {
        self.done.fetch_add(items, Relaxed);
    }

    /// From now on shows this count, of jobs that each do their own counting.
    pub fn set_overall(&self, done: usize, task: &'static str) {
        *self.overall.lock().unwrap_or_else(PoisonError::into_inner) = Some((done, task));
    }

    /// Goes back to showing each job's own count.
    pub fn end_overall(&self) {
        *self.overall.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// The count, and what it counts.
    pub fn state(&self) -> (usize, &'static str) {
        let overall = *self.overall.lock().unwrap_or_else(PoisonError::into_inner);
        overall.unwrap_or_else(|| (self.done.load(Relaxed), *self.task.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}
