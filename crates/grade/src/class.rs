//! From the paths that a teacher gives to one folder for each student. A path that is no student's must never
//! become a row of marks.

use crate::Key;
use crate::exercise::Exercise;
use crate::submission::{files_in, is_junk, plain};
use shadelab_base::{Error, ErrorKind, Place, Result, files};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Submission {
    pub name: String,
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Class {
    pub submissions: Vec<Submission>,
    /// All the files in their folders, and those that were passed over.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<Error>,
}

/// A folder, and what was found in it.
struct Searched {
    folder: PathBuf,
    files: Vec<PathBuf>,
    copies: Option<Copies>,
}

/// Copies of a submitted file in several subfolders of one folder: a class, or else one student's versions.
struct Copies {
    parent: PathBuf,
    /// The names of those subfolders.
    holders: BTreeSet<PathBuf>,
    /// Whether `parent` has a copy of its own too.
    has_own: bool,
}

impl Copies {
    fn of(wanted: &Path, files: &[PathBuf]) -> Option<Self> {
        let copies = files.iter().filter(|file| plain(file).ends_with(wanted));
        let homes = Vec::from_iter(copies.filter_map(|copy| copy.ancestors().nth(wanted.components().count())));
        let parent = homes.first()?.ancestors().find(|folder| homes.iter().all(|home| home.starts_with(folder)))?;
        let holder = |home: &&Path| Some(PathBuf::from(home.strip_prefix(parent).ok()?.iter().next()?));
        let holders = BTreeSet::from_iter(homes.iter().filter_map(holder));
        (holders.len() > 1).then(|| Self { parent: parent.to_owned(), has_own: homes.contains(&parent), holders })
    }
}

impl Searched {
    fn new(folder: PathBuf, exercise: &Exercise) -> Self {
        let files = files_in(&folder, exercise);
        let copies = exercise.submit.get_ref().iter().find_map(|(name, _)| Copies::of(&plain(name.as_ref()), &files));
        Self { folder, files, copies }
    }
}

/// Whether all these are folders of students. The subfolders of students' own projects, such as `src` and
/// `build`, are told by turning up in more than one.
fn are_classes(folders: &[Searched]) -> bool {
    let mut names = HashSet::new();
    folders.iter().all(|searched| {
        let is_class =
            |copies: &Copies| !copies.has_own && copies.holders.iter().all(|name| names.insert(name.clone()));
        searched.copies.as_ref().is_some_and(is_class)
    })
}

/// What an argument stands for: itself, or what matches it where the shell has left a pattern alone.
fn expand(argument: &Path) -> Result<Vec<PathBuf>> {
    if argument.exists() {
        return Ok(vec![argument.to_owned()]);
    }
    let pattern = argument.to_string_lossy();
    if !pattern.contains(['*', '?', '[']) {
        return Err(files::failed("mark", argument, "there is no such folder"));
    }
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..Default::default() };
    let matches = glob::glob_with(&pattern, options).map_err(|cause| files::failed("mark", argument, cause))?;
    match matches.collect::<Result<Vec<_>, _>>() {
        Ok(paths) if paths.is_empty() => Err(files::failed("mark", argument, "nothing matches that pattern")),
        Ok(paths) => Ok(paths),
        Err(cause) => Err(files::failed("mark", argument, cause)),
    }
}

/// What `FOLDER/*` would give, but for the exercise.
fn entries(folder: &Path, exercise: &Exercise) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|cause| files::failed("read", folder, cause))? {
        let entry = entry.map_err(|cause| files::failed("read", folder, cause))?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && !files::is_same(&entry.path(), exercise.folder()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn name_of(folder: &Path) -> String {
    let real = files::real(folder).unwrap_or_default();
    folder.file_name().or(real.file_name()).unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

impl Class {
    pub fn gather(key: &Key, arguments: &[PathBuf]) -> Result<Self> {
        let exercise = &key.exercise;
        let mut class = Self::default();
        let mut paths = Vec::new();
        for argument in arguments {
            paths.extend(expand(argument)?);
        }
        let mut folders = class.search(paths, exercise);
        while !folders.is_empty() && are_classes(&folders) {
            let mut paths = Vec::new();
            for copies in folders.iter().filter_map(|searched| searched.copies.as_ref()) {
                class.warn(&copies.parent, "this holds several submissions, so each folder in it is marked");
                paths.extend(entries(&copies.parent, exercise)?);
            }
            folders = class.search(paths, exercise);
        }
        if folders.is_empty() {
            return Err(Error::new(ErrorKind::File, "there is nothing to mark: a submission is a folder, not a file"));
        }
        class.enrol(folders);
        Ok(class)
    }

    fn warn(&mut self, path: &Path, message: impl std::fmt::Display) {
        self.warnings.push(Error::input(message).at(Place::file(path.display())));
    }

    fn search(&mut self, paths: Vec<PathBuf>, exercise: &Exercise) -> Vec<Searched> {
        let mut folders = Vec::new();
        let mut seen = HashSet::new();
        for path in paths {
            if !path.is_dir() {
                self.warn(&path, "this is not a folder, so it is not marked");
                self.files.push(path);
            } else if !path.file_name().is_some_and(is_junk) && seen.insert(path.clone()) {
                folders.push(Searched::new(path, exercise));
            }
        }
        folders
    }

    fn enrol(&mut self, folders: Vec<Searched>) {
        let mut counts = HashMap::<String, usize>::new();
        for searched in &folders {
            *counts.entry(name_of(&searched.folder)).or_default() += 1;
        }
        for Searched { folder, files, copies } in folders {
            if let Some(Copies { parent, holders, .. }) = copies {
                let message = format!(
                    "this is marked as one student's, though {} of its subfolders have an answer; if they are \
                     students, give `{}`",
                    holders.len(),
                    parent.join("*").display()
                );
                self.warn(&folder, message);
            }
            // Folders of one name go by their paths.
            let name = Some(name_of(&folder)).filter(|name| counts[name] == 1);
            self.submissions.push(Submission { name: name.unwrap_or_else(|| folder.display().to_string()), folder });
            self.files.extend(files);
        }
    }
}
