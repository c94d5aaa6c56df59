//! Input past a limit is refused with status 2, within a cap on time and on memory.

use crate::common::Folder;
use std::process::Command;

/// Renders `a.toml` or `a.glib` with ten seconds of processor time and 2 GB of address space.
fn render_capped(folder: &Folder) -> std::process::Output {
    let input = if folder.path("a.glib").exists() { "a.glib" } else { "a.toml" };
    let script = format!("ulimit -t 10; ulimit -v 2000000; exec \"$0\" render {input}");
    let mut command = Command::new("sh");
    command
        .args(["-c", &script, env!("CARGO_BIN_EXE_shadelab")])
        .env("RAYON_NUM_THREADS", "2")
        .current_dir(folder.path(""))
        .output()
        .unwrap()
}

#[track_caller]
fn refusal(folder: &Folder) -> String {
    let output = render_capped(folder);
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.code() == Some(2) && !folder.path("a.png").exists(), "{:?}: {message}", output.status);
    message
}

fn shader(text: &str) -> Folder {
    Folder::with(&[("a.toml", "[[object]]\nshape = 'quad'\nshader.fragment = 'a.frag'"), ("a.frag", text)])
}

#[test]
fn scenes_past_a_limit_are_refused_with_the_limit_the_value_and_the_line() {
    let spheres = "[[object]]\nshape = 'sphere'\nsegments = [4000, 4000]\n".repeat(9);
    let cases = [
        (
            "a.toml",
            "size = [100000, 10]".into(),
            "a.toml:1: size: pixels on a picture's side: 100000 is past the limit of 16384",
        ),
        (
            "a.toml",
            "[[object]]\nshape = 'sphere'\nsegments = [9000000, 9000000]".into(),
            "a.toml:3: object.0.segments: segments of a shape: 9000000",
        ),
        (
            "a.toml",
            "[[object]]\nshape = 'teapot'\nsegments = [1500, 1500]".into(),
            "a.toml:3: triangles in a mesh: 144000000",
        ),
        ("a.toml", spheres, "a.toml:19: triangles in a scene: 224000000"),
        ("a.toml", "[[light]]\n".repeat(1025), "a.toml:1025: light.1024: lights in a scene: 1025"),
        ("a.toml", "[[object]]\nshape = 'cube'\n".repeat(100_001), "objects in a scene: 100001"),
        ("a.toml", format!("title = {}", "[".repeat(100_000)), "a.toml:1"),
        ("a.toml", "#".repeat(33 << 20), "a.toml: bytes in a scene file"),
        ("a.glib", "Texture2D 5 99999 99999\nSphere".into(), "a.glib:1: texels on a texture's side: 99999"),
        ("a.glib", "Texture3D 5 9999 9999 9999\nSphere".into(), "a.glib:1: texels in a texture"),
        ("a.glib", "Noise3D 5000\nSphere".into(), "a.glib:1: texels on a 3D noise texture's side: 5000"),
        ("a.glib", "PointCloud 4000 4000 4000".into(), "a.glib:1: triangles in a scene"),
        ("a.glib", "Clear\nCube\n".repeat(300), "passes in a scene: 257"),
    ];
    for (name, text, expected) in cases {
        let message = refusal(&Folder::with(&[(name, &text)]));
        assert!(message.contains(expected), "{expected}: {message}");
    }
}

#[test]
fn shaders_past_a_limit_are_refused() {
    let main = |body: &str| format!("void main() {{ float x = gl_FragCoord.x;\n{body}\ngl_FragColor = vec4(x); }}");
    let doubling =
        |first: &str, next: &dyn Fn(usize) -> String| first.to_owned() + &String::from_iter((1..40).map(next));
    let cases = [
        (main(&"x += 1.0;".repeat(200_000)), "bytes in a shader"),
        (
            main(&format!("x = {}x{};", "(".repeat(50_000), ")".repeat(50_000))),
            "a.frag:2: depth of nesting in a shader: 201",
        ),
        (main(&format!("x = x{};", "+x".repeat(200_000))), "a.frag:2: tokens in one statement"),
        (main("float a[100000000]; x = a[int(x)];"), "a.frag:2: numbers in a shader's variables: 1000000"),
        (format!("uniform vec4 a[500000000];\n{}", main("x = a[1].x;")), "a.frag:1: numbers in a shader's variables"),
        (
            doubling("#define M0 x\n", &|n| format!("#define M{n} M{0} + M{0}\n", n - 1)) + &main("x = M39;"),
            "tokens in a shader with its macros expanded",
        ),
        (
            doubling("float f0(float x) { return sin(x); }\n", &|n| {
                format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}\n", n - 1)
            }) + &main("x = f39(x);"),
            "operations in a shader",
        ),
        (main("while (x > 0.0) x += 1.0;"), "a.frag:2: this loop does not seem to end"),
        (main("for (;;) {}"), "a.frag:2: this loop does not seem to end"),
        (format!("#include \"a.frag\"\n{}", main("")), "includes itself"),
    ];
    for (text, expected) in cases {
        let message = refusal(&shader(&text));
        assert!(message.contains(expected), "{expected}: {message}");
    }
    let folder = shader("#include \"0.glsl\"");
    for depth in 0..40 {
        folder.write(&format!("{depth}.glsl"), format!("#include \"{}.glsl\"", depth + 1));
    }
    assert!(refusal(&folder).contains("depth of #include: 33"));
}

#[test]
fn a_pictures_header_cannot_ask_for_more_than_its_file_holds() {
    let folder = Folder::with(&[("a.toml", "[[object]]\nshape = 'quad'\nmaterial.diffuse_map = 'a.tex'")]);
    let bmp = |side: u32| {
        [&b"BM"[..], &[70, 0, 54, 40, side, side, 0x18_0001, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes).concat(), &[0; 16]]
            .concat()
    };
    for (bytes, expected) in [
        (bmp(16_000), "16000x16000 pixels, which 70 bytes cannot hold"),
        (bmp(60_000), "texture's side: 60000"),
        ([16_000u32; 3].map(u32::to_le_bytes).concat(), "cannot be in 12 bytes"),
    ] {
        folder.write("a.tex", bytes);
        assert!(refusal(&folder).contains(expected), "{expected}");
    }
}

#[test]
fn a_scene_names_only_regular_files_and_its_text_cannot_drive_the_terminal() {
    let folder = Folder::with(&[("a.toml", "[[object]]\nmesh = 'pipe.obj'")]);
    Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap();
    assert!(refusal(&folder).contains("a.toml:2: cannot read `pipe.obj`: it is not a regular file"));
    folder.write("a.toml", "\"\\u001b[2J\" = 1");
    assert!(refusal(&folder).contains("`\\u{1b}[2J`"));
}

#[test]
fn an_index_out_of_range_stays_inside_its_array() {
    let folder = shader(
        "uniform float u[3] = float[](0.2, 0.4, 0.6);\nvoid main() { int i = int(gl_FragCoord.x) * 1000000; float a[40]; a[i] = 1.0; gl_FragColor = vec4(u[i], a[39], u[-i], 1); }",
    );
    assert_eq!(folder.scene("a.toml").render().unwrap().pixel(400, 300), [153, 255, 51]);
}

#[test]
fn the_docs_list_every_limit() {
    let docs = include_str!("../../docs/limits.md").replace(',', "").to_lowercase();
    for limit in shadelab_base::limits::ALL {
        assert!(docs.contains(&format!("| {} | {} |", limit.what.to_lowercase(), limit.most)), "{limit:?}");
    }
}

/// A piece of text for each number below `count`.
fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[track_caller]
fn middle_pixel_within_the_caps(folder: &Folder) -> [u8; 3] {
    let output = render_capped(folder);
    assert!(output.status.success(), "{:?}: {:.300}", output.status, String::from_utf8_lossy(&output.stderr));
    shadelab::Image::open(folder.path("a.png")).unwrap().pixel(4, 4)
}

#[test]
fn long_shaders_take_time_in_step_with_their_length() {
    const COUNT: usize = 15_000;
    // Each adds up to 51 of 255 at pixel 4, where `k` is 4.
    let calls = repeated(COUNT, |n| format!("x=f{n}(x);"));
    let cases = [
        (repeated(COUNT, |n| format!("float f{n}(float x){{return x+{}.;}}\n", u8::from(n < 51))), calls),
        (
            String::new(),
            format!("switch (k) {{ {} }}", repeated(COUNT, |n| format!("case {n}: x += {}.; break;\n", n + 47))),
        ),
        (
            format!("float f(int k) {{ {} }}", repeated(COUNT, |n| format!("if (k == {n}) return {}.;\n", n + 47))),
            "x = f(k);".into(),
        ),
        (String::new(), repeated(COUNT / 2, |n| format!("for (int i = {n}; i < k; i++) x += 5.1;\n"))),
    ];
    for (functions, body) in cases {
        let main = format!(
            "void main() {{ int k = int(gl_FragCoord.x); float x = 0.0; {body} gl_FragColor = vec4(x / 255.0); }}"
        );
        let folder = shader(&(functions + &main));
        folder.write("a.toml", "size = [8, 8]\n[[object]]\nshape = 'quad'\nshader.fragment = 'a.frag'");
        assert_eq!(middle_pixel_within_the_caps(&folder), [51; 3], "{body:.40}");
    }
}

#[test]
fn a_shader_of_many_functions_keeps_prototypes_overloads_and_errors() {
    let many = repeated(1100, |n| format!("float f{n}(float x) {{ return x; }}\n"));
    let calls = repeated(1100, |n| format!("x = f{n}(x);"));
    let text = |last: &str| {
        format!(
            "{many}float g = 0.0; float late(float); float never(float); void bump() {{ g += 0.2; }}
            void twice(inout float x) {{ x *= 2.0; }} float late(const vec2 v) {{ return v.y; }}
            void main() {{ float x = 0.2; {calls} bump(); twice(x); gl_FragColor = vec4(g, late(x), late(vec2(0, 1)), 1); }}
            float late(float x) {{ return {last}; }}"
        )
    };
    assert_eq!(shader(&text("x")).scene("a.toml").render().unwrap().pixel(400, 300), [51, 102, 255]);
    assert!(refusal(&shader(&text("late(x)"))).contains("calls itself"));
    assert!(refusal(&shader(&text("never(x)"))).contains("a.frag:1104"));
}

#[test]
fn many_objects_take_time_and_memory_in_step_with_their_number() {
    let head = "size = [8, 8]\ncamera.position = [0, 0, 2]\n";
    let lights = "[[light]]\nambient = 0.001\ndiffuse = 0\n".repeat(1000);
    let lit = format!("{head}{lights}{}", "[[object]]\nshape = 'quad'\n".repeat(20_000));
    let object = |n| {
        format!(
            "[[object]]\nname = 'o{n}'\nshape = 'quad'\nshader.fragment = 'a.frag'\nuniforms.s.bind = 'o{n}.scale'\n"
        )
    };
    let bound = head.to_owned() + &repeated(30_000, object);
    let misspelt = format!("{head}[uniforms]\n{}{}", repeated(5000, |n| format!("unifrom{n} = 1\n")), object(0));
    let unused = repeated(5000, |n| format!("uniform float uniform{n};\n"));
    for (scene, declarations) in [(lit, ""), (bound, ""), (misspelt, &unused)] {
        let folder = shader(&format!("{declarations}uniform float s; void main() {{ gl_FragColor = vec4(s * 0.2); }}"));
        folder.write("a.toml", scene);
        assert_eq!(middle_pixel_within_the_caps(&folder), [51; 3]);
    }
}
