//! Numbers that stand for the library's objects. No number is used twice, even between kinds of
//! object, so a stale or mistaken handle finds nothing.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::RwLock;

use crate::status::{Error, Result};

pub(crate) fn new_handle() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// A call holds its object's `Arc`, so another thread may destroy the handle meanwhile.
pub(crate) struct Handles<T> {
    kind: &'static str,
    objects: RwLock<BTreeMap<u64, Arc<T>>>,
}

impl<T> Handles<T> {
    pub(crate) const fn new(kind: &'static str) -> Self {
        Self { kind, objects: RwLock::new(BTreeMap::new()) }
    }

    pub(crate) fn insert(&self, object: T) -> u64 {
        let handle = new_handle();
        self.objects.write().insert(handle, Arc::new(object));
        handle
    }

    pub(crate) fn get(&self, handle: u64) -> Result<Arc<T>> {
        self.objects.read().get(&handle).cloned().ok_or_else(|| self.unknown(handle))
    }

    pub(crate) fn remove(&self, handle: u64) -> Result<Arc<T>> {
        self.objects.write().remove(&handle).ok_or_else(|| self.unknown(handle))
    }

    fn unknown(&self, handle: u64) -> Error {
        Error::handle(format_args!("{handle} is no {}, or it has been destroyed", self.kind))
    }
}
