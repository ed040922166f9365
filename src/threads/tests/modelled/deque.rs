//! A stand-in for `crossbeam-deque` that promises as little as it does: a look at a deque may
//! miss a push that nothing orders before it, and a batch is for a moment in neither deque.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use crossbeam_deque::Steal;
use loom::sync::atomic::AtomicUsize;

pub(crate) type Injector<T> = Deque<T>;
pub(crate) type Stealer<T> = Deque<T>;
pub(crate) type Worker<T> = Deque<T>;

pub(crate) struct Deque<T> {
    items: Arc<parking_lot::Mutex<VecDeque<T>>>,
    len: Arc<AtomicUsize>,
}

impl<T> Default for Deque<T> {
    fn default() -> Self {
        Self { items: Arc::default(), len: Arc::default() }
    }
}

impl<T> Deque<T> {
    pub(crate) fn new_fifo() -> Self {
        Self::default()
    }

    pub(crate) fn stealer(&self) -> Self {
        Self { items: self.items.clone(), len: self.len.clone() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len.load(Acquire)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn push(&self, item: T) {
        self.len.fetch_add(1, Release);
        self.items.lock().push_back(item);
    }

    pub(crate) fn pop(&self) -> Option<T> {
        std::iter::repeat_with(|| self.steal()).find(|steal| !steal.is_retry())?.success()
    }

    pub(crate) fn steal(&self) -> Steal<T> {
        self.steal_batch_with_limit_and_pop(self, 1)
    }

    pub(crate) fn steal_batch_with_limit_and_pop(&self, to: &Self, limit: usize) -> Steal<T> {
        let len = self.len();
        let count = len.min(limit);
        if len > 0 && self.len.compare_exchange(len, len - count, AcqRel, Acquire).is_err() {
            return Steal::Retry;
        }
        let batch: Vec<_> = self.items.lock().drain(..count).collect();
        let mut batch = batch.into_iter();
        let first = batch.next();
        batch.for_each(|item| to.push(item));
        first.map_or(Steal::Empty, Steal::Success)
    }
}
