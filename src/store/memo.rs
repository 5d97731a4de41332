//! Results that are slow to work out and depend on nothing but what a store holds.

use std::any::{Any, TypeId};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use foldhash::HashMap;

/// It only grows, so its values can be borrowed for as long as it lives, as a release's graphs are.
#[derive(Default)]
pub struct Memo {
    positions: Mutex<HashMap<(TypeId, String), usize>>,
    values: boxcar::Vec<Box<dyn Any + Send + Sync>>,
}

impl Memo {
    /// The value of this type under `key`, which `make` gives the first time. An error is not kept.
    pub fn get<T: Any + Send + Sync>(&self, key: String, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let key = (TypeId::of::<T>(), key);
        // The lock is not held during `make`, which may ask for another value.
        let positions = || self.positions.lock().unwrap_or_else(PoisonError::into_inner);
        let known = positions().get(&key).copied();
        let position = match known {
            Some(position) => position,
            None => {
                let made = self.values.push(Box::new(make()?));
                *positions().entry(key).or_insert(made)
            }
        };
        Ok(self.values[position].downcast_ref().expect("the key has the value's type"))
    }
}
