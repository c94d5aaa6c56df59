//! Tells when files change. It watches their folders, since many editors save by renaming a new file over the old.

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use shadelab_base::files;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// A path in the one form that the system's events use too: its folder resolved, and in lower case, since a
/// missing file may turn up in any.
pub(crate) fn key(path: &Path) -> PathBuf {
    folder(path).join(path.file_name().unwrap_or_default().to_ascii_lowercase())
}

fn folder(path: &Path) -> PathBuf {
    let folder = path.parent().unwrap_or(path).join(".");
    files::real(&folder).unwrap_or(folder)
}

pub(crate) struct Watch {
    watcher: notify::Result<RecommendedWatcher>,
    folders: BTreeSet<PathBuf>,
    /// Each watched path's key, and the key of the file that it stands for: they differ behind a link.
    files: Arc<Mutex<Vec<(PathBuf, PathBuf)>>>,
}

impl Watch {
    /// `changed` hears the key of each file that changes.
    pub fn new(changed: impl Fn(PathBuf) + Send + 'static) -> Self {
        let files = Arc::<Mutex<Vec<(PathBuf, PathBuf)>>>::default();
        let watched = files.clone();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading is an event too.
            for path in event
                .into_iter()
                .filter(|event| !matches!(event.kind, EventKind::Access(_)))
                .flat_map(|event| event.paths)
            {
                let path = key(&path);
                for (_, file) in watched.lock().expect("no holder panics").iter().filter(|(known, _)| *known == path) {
                    changed(file.clone());
                }
            }
        });
        Self { watcher, folders: BTreeSet::new(), files }
    }

    /// Watches these files, and no others.
    pub fn follow(&mut self, files: impl Iterator<Item = PathBuf>) -> Result<(), String> {
        let paths = Vec::from_iter(files.flat_map(|file| {
            [files::real(&file), Some(file.clone())].into_iter().flatten().map(move |path| (path, key(&file)))
        }));
        *self.files.lock().expect("no holder panics") =
            paths.iter().map(|(path, file)| (key(path), file.clone())).collect();
        let folders = BTreeSet::from_iter(paths.iter().map(|(path, _)| folder(path)).filter(|folder| folder.is_dir()));
        let watcher = self.watcher.as_mut().map_err(|error| error.to_string())?;
        let old = std::mem::replace(&mut self.folders, folders);
        // A folder that is gone has stopped being watched by itself.
        for folder in old.difference(&self.folders) {
            drop(watcher.unwatch(folder));
        }
        self.folders
            .difference(&old)
            .try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))
            .map_err(|error| error.to_string())
    }
}
