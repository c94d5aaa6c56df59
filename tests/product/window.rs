//! The real window under Xvfb, worked with real key presses, and seen through its own screenshots.

use crate::common::{Folder, skip};
use shadelab::Image;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

struct Window<'a> {
    folder: &'a Folder,
    display: String,
    _processes: [Running; 2],
}

impl<'a> Window<'a> {
    fn open(folder: &'a Folder, arguments: &str) -> Option<Self> {
        crate::common::gl()?;
        Command::new("xdotool").arg("version").output().map_err(|_| skip("xdotool is not installed")).ok()?;
        let server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Running(server.map_err(|_| skip("Xvfb is not installed")).ok()?);
        let display = format!(":{}", BufReader::new(server.0.stdout.take()?).lines().next()?.unwrap());
        let program =
            Running(folder.command(arguments).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").spawn().unwrap());
        Some(Self { folder, display, _processes: [program, server] })
    }

    fn press(&self, keys: &str) {
        let arguments = ["search", "--onlyvisible", "--name", " - shadelab", "windowfocus", "key", "--window", "0"];
        Command::new("xdotool").args(arguments).args(keys.split(' ')).env("DISPLAY", &self.display).output().unwrap();
    }

    /// Takes screenshots until one is as wanted.
    #[track_caller]
    fn shows(&self, wanted: impl Fn(&Image) -> bool) -> Image {
        let began = Instant::now();
        let path = self.folder.path("scene.png");
        while began.elapsed() < Duration::from_secs(60) {
            self.press("ctrl+p");
            std::thread::sleep(Duration::from_millis(100));
            if let Ok(image) = Image::open(&path) {
                std::fs::remove_file(&path).unwrap();
                if wanted(&image) {
                    return image;
                }
            }
        }
        panic!("the window never showed the picture");
    }
}

fn middle_is(color: [u8; 3]) -> impl Fn(&Image) -> bool {
    move |image| image.pixel(image.size()[0] / 2, image.size()[1] / 2) == color
}

#[test]
fn keys_reloads_and_saving_work_on_both_back_ends() {
    const SCENE: &str = "# mine\n[uniforms]\nred = 1\n[[object]]\nshape = 'sphere'\nshader = { fragment = 'a.frag' }\n[keys]\nr = 'cycle red 1 0'\n";
    let shader = |green: &str| {
        format!("uniform float red; out vec4 color; void main() {{ color = vec4(red, {green}, 0.2, 0.5); }}")
    };
    for backend in ["auto", "gl"] {
        let folder = Folder::with(&[("scene.toml", SCENE), ("a.frag", &shader("0"))]);
        let Some(window) = Window::open(&folder, &format!("view scene.toml --size 300x260 --backend {backend}")) else {
            return;
        };
        window.shows(middle_is([255, 0, 51]));
        window.press("r");
        window.shows(middle_is([0, 0, 51]));

        folder.write("a.frag", shader("oops"));
        std::thread::sleep(Duration::from_millis(300));
        window.shows(middle_is([0, 0, 51]));
        folder.write("a.frag~", shader("1"));
        std::fs::rename(folder.path("a.frag~"), folder.path("a.frag")).unwrap();
        window.shows(middle_is([0, 255, 51]));

        window.press("ctrl+s");
        let on_screen =
            window.shows(|_| std::fs::read_to_string(folder.path("scene.toml")).unwrap().contains("red = 0"));
        assert_eq!(std::fs::read_to_string(folder.path("scene.toml")).unwrap(), SCENE.replace("red = 1", "red = 0"));
        let mut saved = folder.scene("scene.toml");
        saved.set("size", on_screen.size().to_vec()).unwrap();
        crate::common::assert_match(&saved.render().unwrap(), &on_screen, Default::default(), backend);

        // Quitting asks about a change, and Enter saves it.
        window.press("r");
        window.shows(middle_is([255, 255, 51]));
        window.press("ctrl+q");
        let began = Instant::now();
        while std::fs::read_to_string(folder.path("scene.toml")).unwrap() != SCENE {
            assert!(began.elapsed() < Duration::from_secs(60), "quitting did not offer to save");
            window.press("Return");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn without_a_display_it_names_render() {
    let output = Folder::with(&[])
        .command("")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("`shadelab render`"),
        "{output:?}"
    );
}
