//! The GLIB format: its syntax, its commands and its errors.

use crate::common::{Folder, cpu};
use crate::language::{BLACK, Bench, PLAIN_VERTEX, sketch, white_if};
use shadelab::Scene;

const PAINT: &str = "uniform float r, g = 0.4; uniform vec3 c; uniform bool on; uniform int n;
    void main() { gl_FragColor = vec4(vec3(r, g, n / 10.) + (on ? c : vec3(0)), 1); }";

#[test]
fn the_syntax_is_as_lenient_as_glman() {
    let bench = Bench::new();
    for commands in [
        "Program p r .2 n 6\nQuadXY",
        "PROGRAM\tp  r <0. .2 1.> n < 0 6 9 >\r\nquadxy 0 1 2\r\n",
        "Program p r <0, 0.2., 1> n <0 6 3> # g 1\nQuadXY // 0 0",
        "Program p \\\n r .2\\\n n 6 \\  \n\nQuadXY",
        "Program p \\\n# g 1 \\\n r .2 \\\n n 6 \\\n// the end\nQuadXY",
        "Program p g 0 on <true> c {.2 .4 .6 1}\nQuadXY",
        "Program p g 0 on <1> c { .2, .4, .6 }\nQuadXY",
        "Program p r 2e-1 n 6 on <false> c [1 1 1] absent <0 1 2>\nQuadXY 0 1 1 1 7\nFrobnicate 3",
        "Program p r 1\nProgram q r .2 n 6\nMessageBox it\u{2019}s here\nQuadXY",
        "Program p r\u{a0}.2 n 6\nQuadXY",
        "Fragment FRAGMENT.GLSL\nProgram p r .2 n 6\nQuadXY",
        "Fragment .\\Fragment.glsl\nProgram p r .2 n 6\nQuadXY",
        "Color [.2 .4 .6]\nQuadXY",
        "Fragment\nColor .2 .4 .6\nProgram p\nQuadXY",
        "Background [.2 .4 .6]\nQuadXY 0 0",
        "Program p r 1 n 6\nQuadXY\n##shadelab set uniforms.r=0.2",
    ] {
        bench.draws(commands, &[("Fragment", PAINT)], commands, |_, _| [0.2, 0.4, 0.6]);
    }
}

#[test]
fn transforms_and_cameras_place_shapes() {
    let bench = Bench::new();
    // Each row leaves a white rectangle: its left, right, bottom and top, in pixels.
    for (commands, [left, right, bottom, top]) in [
        ("QuadXY 0 .5", [2, 6, 2, 6]),
        ("Translate .5 0 0\nScale .5\nQuadXY", [4, 8, 2, 6]),
        ("Scale .5 .25 1\nTranslate 1 0 0\nQuadXY", [4, 8, 3, 5]),
        ("Rotate 90 0 0 2\nTranslate .5 0 0\nQuadXY 0 .25", [3, 5, 5, 7]),
        ("PushMatrix\nScale 9\nPopMatrix\nTransformBegin\nScale 9\nTransformEnd\nQuadXY 0 .5", [2, 6, 2, 6]),
        ("Ortho 0 2 -1 3\nQuadXY", [0, 4, 0, 4]),
        ("Perspective 90\nLookAt 0 0 2  0 0 0  0 1 0\nQuadXY", [2, 6, 2, 6]),
        ("Persp 90\nQuadXY\nLookAt 2 0 4  2 0 0  0 1 0", [1, 3, 3, 5]),
        ("LookAt 0 3 0  0 0 0  0 0 -1\nQuadXZ 0 .5", [2, 6, 2, 6]),
        ("LookAt 3 0 0  0 0 0  0 1 0\nQuadYZ 0 .5", [2, 6, 2, 6]),
        ("Box 1 .5 1", [2, 6, 3, 5]),
        ("Cylinder .5 .75", [2, 6, 4, 7]),
    ] {
        let inside = |at: f32, low: i32, high: i32| (low..high).contains(&(at as i32));
        bench.draws(commands, &[], commands, |x, y| white_if(inside(x, left, right) && inside(y, bottom, top)));
    }
    bench.draws("Sphere", &[], "Sphere .8", |x, y| white_if((x - 4.0).hypot(y - 4.0) < 3.2));
    bench.draws("DiskXY", &[], "DiskXY", |x, y| white_if((x - 4.0).hypot(y - 4.0) < 4.0));
    let ring = |x: f32, y: f32| white_if(((x - 4.0).hypot(y - 4.0) - 3.0).abs() < 1.0);
    bench.draws("Torus", &[], "Rotate 90 1 0 0\nTorus .75 .25", ring);
    bench.draws("Clear", &[], "QuadXY\nClear", |_, _| BLACK);
}

#[test]
fn every_shape_draws_something() {
    let shapes = "Teapot,Cone,Cube,Xarrow,QuadBox,PointCloud 3 3 3,JitterCloud,WireTeapot,WireSphere,WireCone,WireTorus,\
        WireBox 1 1 1,WireCylinder,Obj MY models\\a.OBJ,WireObj my models/a.obj,ObjAdj my models/a.obj";
    for shape in shapes.split(',') {
        let folder = sketch("", &[], &format!("WindowSize 200 200\nOrtho\n{shape}"));
        folder.write("my models/a.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
        let image = cpu().render(&mut folder.scene("scene.glib")).unwrap_or_else(|error| panic!("{shape}: {error}"));
        assert!(image.pixels().contains(&[255; 3]) && image.pixel(0, 0) == [0; 3], "{shape}");
    }
}

#[test]
fn a_squares_texture_coordinates_follow_the_sign_of_its_offset() {
    let stages = [("Vertex", PLAIN_VERTEX), ("Fragment", "in vec2 st; void main() { gl_FragColor = vec4(st, 0, 1); }")];
    let bench = Bench::new();
    bench.draws("in front", &stages, "Program p\nQuadXY .2", |x, y| [x / 8.0, y / 8.0, 0.0]);
    bench.draws("behind", &stages, "Program p\nQuadXY -.2", |x, y| [1.0 - x / 8.0, y / 8.0, 0.0]);
}

#[test]
fn gstap_timer_and_set_reach_the_shaders() {
    let vertex = "out vec4 v; void main() { v = aColor; gl_Position = uModelViewProjectionMatrix * aVertex; }";
    let fragment = "in vec4 v; uniform float Timer, uBlue; void main() { gl_FragColor = vec4(v.r, Timer, uBlue, 1); }";
    let commands = "Gstap\nTimer 5\nColor .2 0 0\nProgram p uBlue <0 0 1>\nQuadXY";
    let folder = sketch("#version 330 compatibility", &[("Vertex", vertex), ("Fragment", fragment)], commands);
    let mut scene = folder.scene("scene.glib");
    scene.apply(&["time=7", "uBlue=0.6"]).unwrap();
    Bench::new().check("Gstap", Ok(scene), |_, _| [0.2, 0.4, 0.6]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, words) in [
        ("Color 1 1 1", ["scene.glib", "draws nothing"]),
        ("Sphere\nTranslate \u{2013}1 0 0", ["scene.glib:2", "en dash"]),
        ("Program p \\\n uA <\u{2212}1 0 1>\nSphere", ["scene.glib:2", "minus"]),
        ("Vertex gone.vert\nProgram p\nSphere", ["scene.glib:2", "gone.vert"]),
        ("\nObj gone.obj", ["scene.glib:2", "gone.obj"]),
        ("Fragment t.frag\nTexture2D 0 gone.bmp\nProgram p\nSphere", ["scene.glib:2", "gone.bmp"]),
        ("Sphere\nShp map.shp", ["scene.glib:2", "`Shp`"]),
        ("RenderToTexture 4\nSphere", ["scene.glib:1", "Texture2D 4"]),
        ("Sphere\nglVertex 0 0 0", ["scene.glib:2", "glBegin"]),
        ("Sphere 1 1e9 1e9", ["scene.glib:1", "segments"]),
    ] {
        let lookup = "uniform sampler2D t; void main() { gl_FragColor = texture(t, vec2(0)); }";
        let folder = Folder::with(&[("scene.glib", text), ("t.frag", lookup)]);
        let error = Scene::open(folder.path("scene.glib")).and_then(|mut scene| cpu().render(&mut scene)).unwrap_err();
        assert!(words.iter().all(|word| error.to_string().contains(word)), "{text}: {error}");
    }
}

#[test]
fn what_is_ignored_gets_a_warning() {
    let folder = sketch("", &[("Fragment", PAINT)], "Program p r 1 n 1 on <true> gg 1\nSpere\nQuadXY 0 1 1 1 7");
    let warnings = String::from_iter(folder.scene("scene.glib").warnings().unwrap().iter().map(ToString::to_string));
    for words in ["did you mean `Sphere`", "takes no `7`", "declares the uniform `gg`", "nothing sets the uniform `c`"]
    {
        assert!(warnings.contains(words), "{words}: {warnings}");
    }
}

#[test]
fn a_uniforms_name_may_hold_an_index() {
    let fragment = "struct L { vec2 p; }; uniform float uA[2], uB; uniform L uL[2];
        void main() { gl_FragColor = vec4(uA[1], uL[1].p.y, uB, 1); }";
    crate::language::Bench::new()
        .shades("indices", fragment, "uA[1] <0 .2 1> uL[1].p [.1 .4] uB[1]", |_, _| [0.2, 0.4, 1.0]);
}

#[test]
fn a_converted_scene_draws_the_same_bytes() {
    let commands = "WindowSize 96 64\nOrtho -2 3 -2 2\nLookAt 1 2 3 0 0 0 0 1 0\nGstap\nTimer 3\nNoise2D 16\n\
        Texture2D 4 MAPS/a.png\nClamp\nTexture2D 5 32 32\nRenderToTexture 5\nBackground .1 .2 .3 .5\nClear\n\
        Color 1 .5 0 .7\nLineWidth 3\nWireTorus .3 1\nRenderToTexture\nBackground .3 .2 .1\n\
        Vertex shaders/a\nFragment shaders/a.frag\nProgram A uUnit 4 uMix <0 .3 1> uTint {1 .5 .2 1}\nRotate 33 1 2 3\nSphere .7\n\
        Texture2D 4 maps/b.png\nProgram B uUnit 5 uMix .9 uTint {1 1 1}\nTranslate 1 -0. 0\nQuadYZ -.3 .8\nObj m.obj\n\
        Triangles [0 0 0] [1 .1 0] [0 1 .3]\nPointSize 2\nJitterCloud 3 3 3\nXarrow\nDiskXY\nQuadBox 2\n\
        ##shadelab set camera.position=[2, 2, 3]";
    let vertex = "out vec2 st; in vec3 Tangent; void main() { st = aTexCoord0.st + Tangent.xy; gl_Position = uModelViewProjectionMatrix * aVertex; }";
    let fragment = "#include \"../mix.glsl\"\nuniform sampler2D uUnit, Noise2; uniform float Timer; uniform vec3 uTint; in vec2 st;
        void main() { gl_FragColor = vec4(uTint * mix(texture(uUnit, st), texture(Noise2, st), uMix).rgb, Timer); }";
    let folder = Folder::with(&[
        ("old/a.glib", commands),
        ("old/shaders/a.vert", vertex),
        ("old/shaders/a.frag", fragment),
        ("old/mix.glsl", "uniform float uMix;"),
        ("old/m.obj", "v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3"),
    ]);
    for (name, shade) in [("a", 60), ("b", 200)] {
        folder.write(&format!("old/maps/{name}.png"), shadelab::Image::new([2, 1], vec![[shade; 3], [0; 3]]).to_png());
    }
    // The second scene names files outside its own folder.
    folder.write(
        "old/inner/b.glib",
        commands
            .replace("shaders/", "../shaders/")
            .replace("m.obj", "../m.obj")
            .replace(" maps", " ../maps")
            .replace("MAPS", "../maps"),
    );
    for (old, new) in [("old/a.glib", "new/a.toml"), ("old/inner/b.glib", "new/b.toml")] {
        folder.prints(&format!("new {old} new"), 0);
        let [old, new] = [old, new].map(|name| crate::common::cpu().render_at(&mut folder.scene(name), 2.0).unwrap());
        assert!(old == new && std::collections::BTreeSet::from_iter(old.pixels()).len() > 20);
    }
    assert!(folder.path("new/mix.glsl").is_file());
}
