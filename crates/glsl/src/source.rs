//! Joins a shader and what it includes into one text, and remembers where each line came from.
//!
//! The map is ours because drivers reject `#line` with a name, and SPIR-V loses a numeric file.

use crate::complaint::FAILED_INCLUDE;
use crate::{Options, empty_arguments};
use shadelab_base::{Error, ErrorKind, LineIndex, Place, Result, is_odd_space, limits, pasted};
use std::sync::Arc;

/// A shader's text, with the name that messages show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    pub text: Arc<str>,
}

/// Finds the files that shaders include.
pub trait Includes: Sync {
    /// The file that `#include "name"` means in the file `from`.
    fn include(&self, from: &SourceFile, name: &str) -> Result<SourceFile>;
}

/// Maps the lines of a joined text back to the user's files.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<SourceFile>,
    indices: Vec<Arc<LineIndex>>,
    /// For each line, its file and its number there. Lines that we wrote have none.
    lines: Vec<Option<(usize, u32)>>,
}

impl SourceMap {
    /// The shader's own file, then those it includes.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The user's file and line for a line of the joined text. Both count from 1.
    pub fn origin(&self, line: u32) -> Option<(&SourceFile, u32)> {
        let (file, line) = (*self.lines.get((line as usize).checked_sub(1)?)?)?;
        Some((&self.files[file], line))
    }

    /// As [`Self::origin`], but a line that we wrote stands for the whole file.
    pub fn place(&self, line: u32) -> Place {
        match self.lines.get((line as usize).wrapping_sub(1)) {
            Some(&Some((file, line))) => self.indices[file].line(&self.files[file].name, &self.files[file].text, line),
            _ => Place::file(&self.files[0].name),
        }
    }
}

/// A shader as one text, without comments and without the directives that we deal with ourselves.
#[derive(Debug, Default)]
pub(crate) struct Joined {
    pub text: String,
    pub map: SourceMap,
    once: Vec<String>,
    bytes: usize,
    /// Includes that failed. Each is an `#error` in the text, so it counts only where `#if` lets it.
    pub failures: Vec<Error>,
}

impl Joined {
    /// Joins `file`, after the `common` one if there is one. `unstated` is the version of a file that names none.
    pub fn new(file: &SourceFile, common: Option<&SourceFile>, unstated: Version, options: Options) -> Result<Self> {
        let mut joined = Self::default();
        let version = declared_version(&file.text).unwrap_or(unstated);
        joined.push("#version 330 core", None);
        // Line 2 is where translation adds its declarations. Until then, it lets the preprocessor read `1.0lf`.
        joined.push("#extension GL_ARB_gpu_shader_fp64 : enable", None);
        joined.push(&format!("#define sl_VERSION {}", version.number), None);
        let es = if version.is_es { &[("sl_ES", "1"), ("sl_FRAGMENT_PRECISION_HIGH", "1")][..] } else { &[] };
        joined.push(&format!("#define {}", empty_arguments::PAD), None);
        for (name, value) in options.defines.iter().chain(es) {
            joined.push(&format!("#define {name} {value}"), None);
        }
        joined.register(file);
        for file in common.into_iter().chain([file]) {
            joined.append(file, options.includes, &mut Vec::new())?;
        }
        joined.push("", None);
        Ok(joined)
    }

    /// Whether a word stands anywhere outside the comments.
    pub fn mentions(&self, word: &str) -> bool {
        self.text.contains(word) && crate::token::pieces(&self.text).any(|piece| piece == word)
    }

    /// Adds a file to the map, unless it is there. Returns its index.
    fn register(&mut self, file: &SourceFile) -> usize {
        self.map.files.iter().position(|known| known.name == file.name).unwrap_or_else(|| {
            let text: Arc<str> = file.text.replace("\r\n", "\n").replace('\r', "\n").into();
            self.map.indices.push(Arc::new(LineIndex::new(&text)));
            self.map.files.push(SourceFile { name: file.name.clone(), text });
            self.map.files.len() - 1
        })
    }

    pub fn push(&mut self, line: &str, origin: Option<(usize, u32)>) {
        self.text.extend([line, "\n"]);
        self.map.lines.push(origin);
    }

    fn append(&mut self, file: &SourceFile, includes: &dyn Includes, open: &mut Vec<String>) -> Result<()> {
        self.bytes += file.text.len() + 1;
        limits::SHADER_BYTES.check(self.bytes).map_err(|error| error.at(Place::file(&file.name)))?;
        let index = self.register(file);
        let file = self.map.files[index].clone();
        open.push(file.name.clone());
        for (line, number) in without_comments(&file)?.lines().zip(1..) {
            let place = || Place::line(&file.name, &file.text, number);
            let origin = Some((index, number));
            if let Some(odd) = line.chars().find(|character| !character.is_ascii())
                && !matches!(directive(line), Some(("include" | "pragma" | "error", _)))
            {
                let message = pasted(odd).unwrap_or_else(|| format!("`{odd}` is not a character of GLSL"));
                return Err(Error::new(ErrorKind::Shader, message).at(place()));
            }
            match directive(line) {
                Some(("include", name)) => match find(&file, name, includes, open) {
                    Ok(included) if self.once.contains(&included.name) => {}
                    Ok(included) => self.append(&included, includes, open)?,
                    Err(error) if error.kind() == ErrorKind::Limit || self.failures.len() > 1000 => {
                        return Err(error.at(place()));
                    }
                    Err(error) => {
                        self.push(&format!("#error {FAILED_INCLUDE}{}", self.failures.len()), origin);
                        self.failures.push(error.at(place()));
                    }
                },
                Some(("pragma", "once")) => self.once.push(file.name.clone()),
                // Extensions go too: the search for a version finds the core one that has the feature.
                Some(("version" | "extension" | "pragma" | "line", _)) => {}
                // Drivers only warn of words after these, and of a macro that is defined again.
                Some((name @ ("else" | "endif"), _)) => self.push(&format!("#{name}"), origin),
                Some(("define", rest)) => {
                    let name = crate::token::pieces(rest).next().unwrap_or_default();
                    self.push(&respelled(&format!("#undef {name}")), origin);
                    self.push(&respelled(line), origin);
                }
                _ => self.push(&respelled(line), origin),
            }
        }
        open.pop();
        Ok(())
    }
}

fn find(from: &SourceFile, quoted: &str, includes: &dyn Includes, open: &[String]) -> Result<SourceFile> {
    let between = |left, right| quoted.strip_prefix(left)?.strip_suffix(right);
    let name = between('"', '"').or_else(|| between('<', '>'));
    let name = name.ok_or_else(|| Error::new(ErrorKind::Shader, "#include needs a file's name in straight quotes"))?;
    limits::INCLUDE_DEPTH.check(open.len())?;
    let file = includes.include(from, name)?;
    // A second visit is let in, so that an include guard can end the cycle.
    if open.iter().filter(|&name| *name == file.name).count() > 1 {
        return Err(Error::new(ErrorKind::Shader, format!("`{name}` includes itself")));
    }
    Ok(file)
}

/// A preprocessor line's name, and the rest of it.
pub(crate) fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('#')?.trim();
    let (name, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
    Some((name, rest.trim()))
}

/// The version that a shader believes it has.
#[derive(Clone, Copy)]
pub(crate) struct Version {
    pub number: u32,
    pub is_es: bool,
}

pub(crate) fn declared_version(text: &str) -> Option<Version> {
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let (_, rest) = lines.filter_map(directive).find(|(name, _)| *name == "version")?;
    let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let number = words.next().and_then(|word| word.parse().ok()).unwrap_or(110);
    Some(Version { number, is_es: number == 100 || words.next() == Some("es") })
}

/// Swaps the macros that tell the version for ours, since we compile at another than is declared, and the
/// numbers that glslang's preprocessor stops at, such as `1f`, for floats.
fn respelled(line: &str) -> String {
    let is_whole = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let ours = |word: &str| match word {
        "__VERSION__" => "sl_VERSION".into(),
        "GL_ES" => "sl_ES".into(),
        "GL_FRAGMENT_PRECISION_HIGH" => "sl_FRAGMENT_PRECISION_HIGH".into(),
        _ if word.strip_suffix(['f', 'F']).is_some_and(is_whole) => format!("{}.0", &word[..word.len() - 1]),
        _ if is_whole(word) && word.parse::<u32>().is_err() => format!("{word}.0"),
        _ => word.to_owned(),
    };
    crate::token::pieces(line).map(ours).collect()
}

/// Blanks comments out and joins continued lines, keeping every line's number.
fn without_comments(file: &SourceFile) -> Result<String> {
    let mut out = String::with_capacity(file.text.len());
    let mut rest = &*file.text;
    let mut owed_lines = 0;
    let mut line_start = 0;
    let continued = |text: &str| {
        Some(text.len() - text.strip_prefix('\\')?.trim_start_matches([' ', '\t']).strip_prefix('\n')?.len())
    };
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        let mut breaks = 0;
        if rest.starts_with("//") {
            length = rest
                .match_indices('\n')
                .map(|(at, _)| at)
                .find(|&at| !rest[..at].ends_with('\\'))
                .unwrap_or(rest.len());
            breaks = rest[..length].matches('\n').count();
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let place = || Place::offset(&file.name, &file.text, file.text.len() - rest.len());
            let unclosed = || Error::new(ErrorKind::Shader, "this comment is never closed").at(place());
            length = comment.find("*/").ok_or_else(unclosed)? + 4;
            breaks = rest[..length].matches('\n').count();
            out.push(' ');
        } else if let Some(skipped) = continued(rest) {
            length = skipped;
            breaks = 1;
        } else if character == '\n' {
            out.extend(std::iter::repeat_n('\n', 1 + std::mem::take(&mut owed_lines)));
            line_start = out.len();
        } else {
            let blank = character.is_whitespace() || is_odd_space(character) || matches!(character, '\0' | '\u{1a}');
            out.push(if blank { ' ' } else { character });
        }
        rest = &rest[length..];
        if breaks > 0 {
            // A directive, or a word cut in two, has to stay on one line; the breaks follow it.
            let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
            if out[line_start..].trim_start().starts_with('#') || (out.ends_with(is_word) && rest.starts_with(is_word))
            {
                owed_lines += breaks;
            } else {
                out.extend(std::iter::repeat_n('\n', breaks + std::mem::take(&mut owed_lines)));
                line_start = out.len();
            }
        }
    }
    Ok(out)
}
