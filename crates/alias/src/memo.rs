//! A cache for the results of a pure function, shared by threads.

use std::hash::Hash;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

/// Remembers the results of a pure function, for any thread.
pub struct Memo<K, V>(RwLock<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The value for `key`. No lock is held while computing it, so `compute` may ask too, and two
    /// threads may both compute.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.0.read().get(&key) {
            return known.clone();
        }
        let value = compute();
        self.0.write().insert(key, value.clone());
        value
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}
