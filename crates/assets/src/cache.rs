//! Keeps what was loaded until its files change.

use crate::reader::Reader;
use rustc_hash::FxHashMap;
use shadelab_base::{Error, Result};
use shadelab_scene::Origin;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

struct Entry<V> {
    /// A failure is kept too, so that it is not met again on every frame.
    value: Result<Arc<V>>,
    files: Vec<PathBuf>,
    warnings: Vec<Error>,
    used: bool,
}

pub(crate) struct Cache<K, V>(FxHashMap<K, Entry<V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    pub fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    pub fn get(&mut self, key: &K, origin: &Origin, load: impl FnOnce(&mut Reader) -> Result<V>) -> Result<Arc<V>> {
        if let Some(entry) = self.0.get_mut(key) {
            entry.used = true;
            return entry.value.clone();
        }
        let mut reader = Reader { origin, files: Vec::new(), warnings: Vec::new() };
        let value = load(&mut reader).map(Arc::new);
        self.0.insert(
            key.clone(),
            Entry { value: value.clone(), files: reader.files, warnings: reader.warnings, used: true },
        );
        value
    }

    pub fn refresh(&mut self, changed: &dyn Fn(&Path) -> bool) {
        self.0.retain(|_, entry| {
            std::mem::take(&mut entry.used) && entry.value.is_ok() && !entry.files.iter().any(|file| changed(file))
        });
    }

    pub fn sources(&self) -> impl Iterator<Item = (&[PathBuf], &[Error])> {
        self.0.values().map(|entry| (&entry.files[..], &entry.warnings[..]))
    }
}
