//! Follows the manual as a reader would. CONTRIBUTING.md lists the kinds of fenced block.

use crate::common::{Folder, assert_match};
use shadelab::{Image, Tolerance};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    paths
}

struct Page {
    path: PathBuf,
    /// The lines outside the fences.
    prose: Vec<String>,
    /// Each fence's info string and lines.
    blocks: Vec<(String, Vec<String>)>,
}

impl Page {
    fn open(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let mut lines = text.lines().map(String::from);
        let mut prose = Vec::new();
        let mut blocks = Vec::new();
        while let Some(line) = lines.next() {
            match line.strip_prefix("```") {
                Some(info) => blocks.push((info.into(), lines.by_ref().take_while(|line| line != "```").collect())),
                None => prose.push(line),
            }
        }
        Self { path, prose, blocks }
    }

    fn all() -> Vec<Self> {
        let paths = [ROOT.into(), Path::new(ROOT).join("docs")].map(|folder| entries(&folder)).concat();
        paths.into_iter().filter(|path| path.extension().is_some_and(|end| end == "md")).map(Self::open).collect()
    }

    fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }

    /// Where its links and images lead, other than to the web.
    fn links(&self) -> impl Iterator<Item = &str> {
        let targets = self.prose.iter().flat_map(|line| line.split("](").skip(1));
        targets.filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|target| !target.contains("://"))
    }

    /// Whether GitHub gives one of its headings that anchor.
    fn has_anchor(&self, anchor: &str) -> bool {
        self.prose.iter().filter(|line| line.starts_with('#')).any(|heading| {
            let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "") == anchor
        })
    }
}

fn copy(from: &Path, folder: &Folder) {
    match from.is_dir() {
        true => {
            for entry in entries(from).iter() {
                copy(entry, folder);
            }
        }
        false => folder.write(from.strip_prefix(ROOT).unwrap().to_str().unwrap(), fs::read(from).unwrap()),
    }
}

fn patch(folder: &Folder, file: &str, diff: &[String]) {
    let side = |sign| String::from_iter(diff.iter().filter_map(|line| Some(format!("{}\n", line.strip_prefix(sign)?))));
    let old = side('-');
    let new = side('+');
    let text = fs::read_to_string(folder.path(file)).unwrap();
    assert!(text.contains(&old), "{file} does not have: {old}");
    folder.write(file, if old.is_empty() { text + &new } else { text.replacen(&old, &new, 1) });
}

/// A `shadelab` line's arguments, as a shell would pass them. No argument may hold a space.
fn arguments(folder: &Folder, line: &str) -> Option<Vec<String>> {
    let mut words = line.split_whitespace().take_while(|word| !["#", ">", "|"].contains(word));
    words.next().filter(|&program| program == "shadelab")?;
    let expand = |word: &str| match word.strip_suffix("/*") {
        Some(parent) => Vec::from_iter(
            entries(&folder.path(parent))
                .iter()
                .map(|path| format!("{parent}/{}", path.file_name().unwrap().display())),
        ),
        None => vec![word.trim_matches('\'').into()],
    };
    let mut words = Vec::from_iter(words.flat_map(expand));
    // The window has tests of its own. Here it is enough that the input draws.
    if words.first()? == "view" {
        words.splice(..1, ["render", "-o", "view.png"].map(String::from));
    }
    Some(words)
}

/// Runs a line, and checks it against the output that the page shows.
fn run(page: &str, folder: &Folder, line: &str, shown: &[String]) {
    let Some(arguments) = arguments(folder, line) else { return };
    let output = folder.command("").args(arguments).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).replace('\\', "/");
    let worst = shown.first().map_or(0, |first| if first.starts_with("error:") { 2 } else { 1 });
    assert!(output.status.code().is_some_and(|code| code <= worst), "{page}: `{line}` failed:\n{printed}");
    assert!(!shown.is_empty() || !printed.contains("warning:"), "{page}: `{line}` warns:\n{printed}");
    let mut rest = printed.lines();
    for wanted in shown.iter().filter(|wanted| *wanted != "...") {
        assert!(rest.any(|line| line == wanted), "{page}: `{line}` does not print\n{wanted}\nbut\n{printed}");
    }
}

fn follow(page: &Page) {
    let folder = Folder::with(&[]);
    let name = page.name();
    copy(&Path::new(ROOT).join("examples"), &folder);
    for (info, lines) in &page.blocks {
        match info.split_once(' ').unwrap_or((info, "")) {
            ("sh", "") => {
                for line in lines.iter() {
                    run(name, &folder, line, &[]);
                }
            }
            ("console", "") => {
                for step in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
                    run(name, &folder, step[0].trim_start_matches("$ "), &step[1..]);
                }
            }
            (_, "") => {}
            ("diff", file) => patch(&folder, file, lines),
            (_, file) => folder.write(file, lines.join("\n") + "\n"),
        }
    }
    for picture in page.links().filter_map(|link| link.strip_prefix("images/")) {
        let made = folder.path(picture);
        let kept = page.path.with_file_name("images").join(picture);
        if !made.exists() {
            assert_ne!(name, "tutorial.md", "no command makes {picture}");
        } else if std::env::var_os("SHADELAB_NEW_PICTURES").is_some() {
            fs::copy(made, kept).unwrap();
        } else {
            assert_match(&Image::open(made).unwrap(), &Image::open(kept).unwrap(), Tolerance::default(), picture);
        }
    }
}

#[test]
fn commands_print_and_draw_what_the_pages_show() {
    std::thread::scope(|scope| {
        for page in Page::all().into_iter().filter(|page| page.name() != "performance.md") {
            scope.spawn(move || follow(&page));
        }
    });
}

#[test]
fn links_and_images_resolve() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for link in page.links() {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            if !target.exists() || !(anchor.is_empty() || Page::open(target).has_anchor(anchor)) {
                broken.push(format!("{}: {link}", page.name()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = Page::open(Path::new(ROOT).join("README.md"));
    for page in Page::all().iter().filter(|page| page.path.parent().unwrap().ends_with("docs")) {
        assert!(readme.links().any(|link| link == format!("docs/{}", page.name())), "{}", page.name());
    }
}
