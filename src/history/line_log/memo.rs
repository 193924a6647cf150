//! Results that many searches need.

use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;

use crate::git::Result;

/// Remembers what has been worked out, for all threads.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    pub fn insert(&self, key: K, value: V) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key, value);
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// No thread waits for another's result: the work may need the thread pool, which would then be stuck.
    pub fn get_or_work_out(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<V> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        work().inspect(|value| self.insert(key, value.clone()))
    }
}
