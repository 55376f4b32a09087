//! Limits how many bytes of logs are being worked on at once, since a worker holds a whole session in memory.

use crate::database::lock;
use std::sync::{Condvar, Mutex, PoisonError};

const MOST_BYTES: u64 = 192 << 20;

#[derive(Default)]
pub struct Budget {
    taken: Mutex<u64>,
    freed: Condvar,
    /// Held while waiting, so that small sets cannot keep a large one out.
    queue: Mutex<()>,
}

pub struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    /// Waits for room. What exceeds the whole budget gets all of it.
    pub fn take(&self, bytes: u64) -> Share<'_> {
        let (bytes, _first_in_line) = (bytes.min(MOST_BYTES), lock(&self.queue));
        let waited = self.freed.wait_while(lock(&self.taken), |taken| *taken + bytes > MOST_BYTES);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
        Share { budget: self, bytes }
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        *lock(&self.budget.taken) -= self.bytes;
        self.budget.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    #[test]
    fn every_size_gets_its_turn_and_large_ones_never_meet() {
        let (budget, large_at_once) = (Budget::default(), AtomicU64::new(0));
        let work = |bytes| {
            let _share = budget.take(bytes);
            let is_large = u64::from(bytes > MOST_BYTES / 2);
            assert!(large_at_once.fetch_add(is_large, SeqCst) + is_large <= 1);
            std::thread::yield_now();
            large_at_once.fetch_sub(is_large, SeqCst);
        };
        std::thread::scope(|scope| {
            for bytes in [1, MOST_BYTES / 2 + 1, MOST_BYTES, 10 * MOST_BYTES] {
                scope.spawn(move || (0..200).for_each(|_| work(bytes)));
            }
        });
    }
}
