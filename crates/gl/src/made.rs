//! What the driver holds for a mesh, a texture or a program, which is kept while the original lives.

use rustc_hash::FxHashMap;
use shadelab_base::Result;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

/// What was made from each shared value, by that value's address.
pub(crate) struct Made<From, To>(FxHashMap<usize, (Weak<From>, To)>);

impl<From, To> Default for Made<From, To> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<From, To> Made<From, To> {
    pub fn get(&mut self, from: &Arc<From>, make: impl FnOnce(&From) -> Result<To>) -> Result<&mut To> {
        Ok(match self.0.entry(Arc::as_ptr(from) as usize) {
            Entry::Occupied(entry) => &mut entry.into_mut().1,
            Entry::Vacant(entry) => &mut entry.insert((Arc::downgrade(from), make(from)?)).1,
        })
    }

    /// Takes out what was made from values that are gone.
    pub fn orphans(&mut self) -> impl Iterator<Item = To> {
        self.0.extract_if(|_, (from, _)| from.strong_count() == 0).map(|(_, (_, made))| made)
    }
}
