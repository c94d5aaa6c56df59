//! What the tests share.

use shadelab::{Backend, Image, Renderer, Scene, Tolerance};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// Says that a test cannot run here. Where `SHADELAB_NO_SKIPS` is set, that is a failure.
pub fn skip(why: impl std::fmt::Display) {
    assert!(std::env::var_os("SHADELAB_NO_SKIPS").is_none(), "this test may not be skipped: {why}");
    // Written past the test harness, which would hide it.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr().write_all(format!("skipped {test}: {why}\n").as_bytes()).unwrap();
}

pub fn cpu() -> Renderer {
    Renderer::new(Backend::Cpu).unwrap()
}

pub fn gl() -> Option<Renderer> {
    Renderer::new(Backend::Gl).map_err(skip).ok()
}

/// The `cpu` back end, and `gl` if there is a driver.
pub fn backends() -> Vec<Renderer> {
    [cpu()].into_iter().chain(gl()).collect()
}

#[track_caller]
pub fn assert_match(a: &Image, b: &Image, tolerance: Tolerance, what: &str) {
    let comparison = a.compare(b, tolerance).unwrap();
    assert!(comparison.matches, "{what}: {comparison:?}");
}

/// A temporary folder to write scenes and run the command in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files.iter() {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn scene(&self, name: &str) -> Scene {
        Scene::open(self.path(name)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The command, to be run in this folder, with arguments parted by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shadelab"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    /// What the command prints to standard output, when it ends with that status.
    #[track_caller]
    pub fn prints(&self, arguments: &str, status: i32) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// The message of a command that has to fail with status 2.
    #[track_caller]
    pub fn refuses(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {message}");
        message
    }
}
