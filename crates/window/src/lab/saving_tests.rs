//! What saving writes, and who wins when the window and an editor both change a scene.

use super::tests::picture;
use super::*;
use glam::Vec2;
use shadelab_scene::{Shape, parse_value};
use std::fs;

/// A lab on a file of its own.
struct Desk {
    lab: Lab,
    path: PathBuf,
    folder: tempfile::TempDir,
}

impl Desk {
    fn new(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let shader = "uniform float uA; uniform vec4 uC; void main() { gl_FragColor = vec4(uA * uC.rgb, 1); }";
        fs::write(folder.path().join("a.frag"), shader).unwrap();
        fs::write(&path, contents).unwrap();
        Self { lab: Lab::new(shadelab_formats::open(&path).unwrap(), Vec::new()), path, folder }
    }

    fn set(&mut self, path: &str, value: &str) {
        self.lab.edit(Edit::set(path, parse_value(value))).unwrap();
    }

    fn get(&self, path: &str) -> String {
        self.lab.scene.get(path).unwrap().unwrap().to_string()
    }

    fn saved(&mut self) -> String {
        assert_eq!(self.lab.save(&self.path, false).unwrap(), Saved::Done);
        String::from_utf8_lossy(&fs::read(&self.path).unwrap()).into_owned()
    }

    fn edit_in_editor(&mut self, from: &str, to: &str) {
        let text = fs::read_to_string(&self.path).unwrap();
        assert!(text.contains(from), "{text}");
        fs::write(&self.path, text.replace(from, to)).unwrap();
        self.lab.reload(shadelab_formats::open(&self.path).unwrap());
    }
}

const FUSSY: &str = "# mine
camera.position = [0, 1, 5.50]
size = [ 96,64 ]
camera.fov = 40   # narrow
light = [
    # the key light
    {direction=[1,-1,0],diffuse=0.5},
]

[uniforms]
gain = {value=3,min=1,max=8}
turn = [
    [1.0, 0.0],  # first column
    [0.0, 1.0],  # second
]
lamps = [{ power = 1 }, { power = 2 }]  # both

[[object]]
name = 'box'
shape = 'cube'
scale = [1, 2, 1]
position = [
    0.10,  # right
    0,     # up
    0,
]
material = { preset = 'jade', shininess = 12.8 }";

#[test]
fn saving_changes_the_one_value_and_nothing_else() {
    for (path, value, from, to) in [
        ("gain", "4.5", "value=3", "value=4.5"),
        ("camera.fov", "50", "= 40 ", "= 50 "),
        ("camera.position", "[0, 2, 5.5]", "[0, 1, 5.50]", "[0, 2, 5.50]"),
        ("turn", "[1, 0, 0, 2]", "[0.0, 1.0]", "[0.0, 2]"),
        ("lamps[1].power", "7", "power = 2", "power = 7"),
        ("light.0.direction", "[2, -1, 0]", "[1,-1,0]", "[2,-1,0]"),
        ("box.position", "[0.1, 3, 0]", "0,     # up", "3,     # up"),
        ("box.scale", "[2, 2, 2]", "[1, 2, 1]", "[2, 2, 2]"),
        ("box.material.shininess", "20", "12.8", "20"),
        ("box.material.ambient", "[1, 0, 0]", "12.8 }", "12.8, ambient = [1, 0, 0] }"),
        ("box.material", "ruby", "'jade', shininess = 12.8 }", "\"ruby\" }"),
        ("camera.near", "1", "# narrow\n", "# narrow\ncamera.near = 1\n"),
    ] {
        for (start, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let file = |text: &str| format!("{start}{}", text.replace('\n', line_end));
            let mut desk = Desk::new("a.toml", file(FUSSY));
            desk.lab.seek(4.315);
            desk.set(path, value);
            assert_eq!(desk.saved(), file(&FUSSY.replace(from, to)), "{path}");
            assert_eq!(desk.lab.time(), 4.315);
        }
    }
}

#[test]
fn the_size_and_time_of_the_command_line_are_not_saved() {
    let mut desk = Desk::new("a.toml", FUSSY);
    desk.lab = Lab::new(desk.lab.base, shadelab_scene::parse_changes(&["size=[300, 200]", "time=2"]).unwrap());
    assert_eq!(desk.saved(), FUSSY);
}

#[test]
fn any_edits_read_back_as_they_were_made() {
    let settings = [
        ("box.material", ["ruby", "jade"]),
        ("box.material.shininess", ["12.8", "3"]),
        ("box.material.diffuse", ["normal", "#ff8000"]),
        ("box.spin", ["{ period = 4 }", "none"]),
        ("object.1.scale", ["2", "[1, 2, 3]"]),
        ("light.0.position", ["[1, 2, 3]", "[0, 0, 0]"]),
        ("light.0.type", ["spot", "point"]),
        ("light.1.cutoff", ["20", "45"]),
        ("camera.ortho", ["3", "none"]),
        ("terms.specular", ["false", "true"]),
        ("lamps[0].power", ["5", "1"]),
        ("uniforms.new", ["[1, 2]", "true"]),
    ];
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut desk = Desk::new("a.toml", FUSSY);
        for _ in 0..8 {
            let (path, values) = random.choice(settings).unwrap();
            let edit = match random.u8(0..12) {
                0 => Edit::AddLight(Box::default()),
                1 => Edit::AddObject(Box::new(Object::of(Shape::Torus))),
                2 => Edit::Remove(random.choice(["light.0", "object.0"]).unwrap().into()),
                _ => Edit::set(path, parse_value(random.choice(values).unwrap())),
            };
            drop(desk.lab.edit(edit));
        }
        let paths = ["light.0", "light.1", "object.0", "object.1", "camera", "terms", "lamps[0].power", "uniforms.new"];
        let values = |scene: &Scene| paths.map(|path| scene.get(path).ok());
        let made = values(&desk.lab.scene);
        let text = desk.saved();
        assert_eq!(values(&shadelab_formats::open(&desk.path).unwrap()), made, "seed {seed}:\n{text}");
    }
}

#[test]
fn the_latest_edit_wins_wherever_it_was_made() {
    let mut desk = Desk::new("a.toml", FUSSY);
    desk.set("gain", "5");
    desk.set("box.material.shininess", "20");
    desk.lab.move_camera(Gesture::Turn(Vec2::splat(0.1)));
    desk.lab.seek(2.0);
    desk.edit_in_editor("value=3", "value=7");
    assert_eq!([desk.get("gain"), desk.get("box.material.shininess"), desk.get("time")], ["7", "20", "2"]);
    assert_ne!(desk.get("camera.position"), "[0, 1, 5.5]");
    desk.edit_in_editor("5.50", "9");
    assert_eq!(desk.get("camera.position"), "[0, 1, 9]");
    desk.set("gain", "2");
    assert!(desk.saved().contains("value=2"));
}

#[test]
fn an_editors_work_that_has_not_been_loaded_is_not_overwritten_unasked() {
    let mut desk = Desk::new("a.toml", FUSSY);
    desk.set("gain", "5");
    fs::write(&desk.path, "half an edit").unwrap();
    assert!(matches!(desk.lab.save(&desk.path, false).unwrap(), Saved::WouldOverwrite(_)));
    assert_eq!(fs::read_to_string(&desk.path).unwrap(), "half an edit");
}

#[test]
fn a_scene_saved_elsewhere_names_its_files_by_relative_paths() {
    let mut desk = Desk::new("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    let shown = picture(&desk.lab.scene);
    for (folder, name) in [("one/two", "../../a.obj"), ("other", "../a.obj"), ("", "a.obj")] {
        fs::create_dir_all(desk.folder.path().join(folder)).unwrap();
        desk.path = desk.folder.path().join(folder).join("a.toml");
        let text = desk.saved();
        assert!(text.contains(&format!("mesh = \"{name}\"")), "{text}");
        assert!(picture(&shadelab_formats::open(&desk.path).unwrap()) == shown);
    }
}

const GLIB: &str =
    "WindowSize 96 64\nLookAt 0 0 3 0 0 0 0 1 0\nFragment a.frag\nProgram P uA <0. .5 1.> \\\n uC {1 1 1}\nTeapot";

#[test]
fn a_glib_file_has_its_sliders_moved_in_place() {
    for (slider, moved) in [("<0. .5 1.>", "<0. 0.75 1.>"), ("<0 1>", "<0 0.75 1>")] {
        let with_comment = |text: String| [b"# caf\xe9\n", text.as_bytes()].concat();
        let mut desk = Desk::new("a.glib", with_comment(GLIB.replace("<0. .5 1.>", slider)));
        desk.set("uA", "0.75");
        desk.set("uC", "[1, 0, 1]");
        desk.saved();
        let expected = GLIB.replace("<0. .5 1.>", moved).replace("{1 1 1}", "{1 0 1}");
        assert_eq!(fs::read(&desk.path).unwrap(), with_comment(expected));
    }
}

#[test]
fn a_glib_files_saved_camera_holds_until_its_look_at_is_edited() {
    let mut desk = Desk::new("a.glib", GLIB);
    desk.lab.move_camera(Gesture::Pan(Vec2::splat(0.1)));
    desk.set("camera.fov", "35");
    let shown = picture(&desk.lab.scene);
    assert!(!desk.saved().contains("size="));
    assert!(picture(&shadelab_formats::open(&desk.path).unwrap()) == shown && desk.lab.scene.warnings.is_empty());

    desk.edit_in_editor("LookAt 0 0 3", "LookAt 0 0 7");
    assert_eq!(
        [desk.get("camera.position"), desk.get("camera.target"), desk.get("camera.fov")],
        ["[0, 0, 7]", "[0, 0, 0]", "35"]
    );
    assert_eq!(desk.saved().matches("##shadelab").count(), 1);
}

#[test]
fn a_mark_that_does_not_say_what_it_replaced_names_the_line_that_it_beats() {
    let desk = Desk::new("a.glib", format!("{GLIB}\n##shadelab set size=[30, 20]"));
    assert_eq!(desk.get("size"), "[30, 20]");
    assert!(desk.lab.scene.warnings[0].message().contains("`size` in place of line 1"));
}
