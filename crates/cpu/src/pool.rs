//! Sharing work out among threads.

use rayon::prelude::*;
use shadelab_base::Result;
use std::sync::Mutex;

/// Scratch space, lent to one thread at a time.
pub(crate) struct Pool<T>(Vec<Mutex<T>>);

impl<T: Default> Default for Pool<T> {
    fn default() -> Self {
        Self((0..=rayon::current_num_threads()).map(|_| Mutex::default()).collect())
    }
}

impl<T> Pool<T> {
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let index = rayon::current_thread_index().map_or(0, |thread| (thread + 1) % self.0.len());
        work(&mut self.0[index].lock().unwrap_or_else(std::sync::PoisonError::into_inner))
    }
}

/// Runs until something fails.
pub(crate) fn first_error(work: impl ParallelIterator<Item = Result<()>>) -> Result<()> {
    work.find_map_any(Result::err).map_or(Ok(()), Err)
}
