//! `grade`, on the sample exercise.

use crate::common::Folder;
use serde_json::Value;

/// A right answer in another style than the solution's: it works in eye space, loops, and mirrors by hand.
const VERTEX: &str = "uniform mat4 u_model, u_view, u_projection;
attribute vec3 aPos, aNormal;
varying vec3 p, n;
void main() {
    mat4 mv = u_view * u_model;
    p = vec3(mv * vec4(aPos, 1));
    n = normalize(vec3(transpose(inverse(mv)) * vec4(aNormal, 0)));
    gl_Position = u_projection * vec4(p, 1);
}";
const FRAGMENT: &str = "struct L { vec4 position; vec3 ambient, diffuse, specular; };
struct M { vec3 ambient, diffuse, specular; float shininess; };
uniform L lights[2]; uniform M material; uniform mat4 u_view;
varying vec3 p, n;
void main() {
    vec3 total = vec3(0), nn = n / length(n), e = -p / length(p);
    for (int i = 0; i < 2; ++i) {
        vec3 l = normalize((u_view * lights[i].position).xyz - p);
        float c = dot(l, nn), s = dot(2.0 * c * nn - l, e);
        vec3 one = material.ambient * lights[i].ambient + clamp(c, 0.0, 1.0) * material.diffuse * lights[i].diffuse;
        if (c > 0.0 && s > 0.0) one += exp(log(s) * material.shininess) * material.specular * lights[i].specular;
        total += one;
    }
    gl_FragColor = vec4(total, 1);
}";
const MIRRORED: &str = "dot(2.0 * c * nn - l, e)";

fn class() -> Folder {
    let folder = Folder::with(&[]);
    folder.prints("new exercise ex", 0);
    folder
}

fn hand_in(folder: &Folder, name: &str, edits: &[(&str, &str)]) {
    assert!(edits.iter().all(|(from, _)| VERTEX.contains(from) || FRAGMENT.contains(from)), "{edits:?}");
    for (file, text) in [("phong.vert", VERTEX), ("phong.frag", FRAGMENT)] {
        folder.write(
            &format!("{name}/{file}"),
            edits.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to)),
        );
    }
}

fn grade(folder: &Folder, arguments: &str) -> Vec<Value> {
    let json: Value = serde_json::from_str(&folder.prints(&format!("grade ex {arguments} --json"), 0)).unwrap();
    json["submissions"].as_array().unwrap().clone()
}

#[test]
fn each_mistake_written_afresh_is_named_and_right_answers_get_full_marks() {
    let blinn = (MIRRORED, "dot(normalize(e + l), nn)");
    let normal = "transpose(inverse(mv)) * vec4(aNormal, 0)";
    type Edits<'a> = &'a [(&'a str, &'a str)];
    let cases: [(Option<&str>, Edits); 15] = [
        (None, &[]),
        (None, &[blinn]),
        (None, &[("n = normalize(vec3(", "n = (vec3(")]),
        (Some("normal-not-unit"), &[("n / length(n)", "n")]),
        (Some("model-matrix-normals"), &[(normal, "mv * vec4(aNormal, 0)")]),
        (Some("normal-w-1"), &[(normal, "u_view * vec4((u_model * vec4(aNormal, 1)).xyz, 0)")]),
        (Some("mixed-spaces"), &[(normal, "u_view * vec4(aNormal, 0)")]),
        (Some("light-reversed"), &[("vec3 l = ", "vec3 l = -")]),
        (Some("reflect-sign"), &[(MIRRORED, "dot(l - 2.0 * c * nn, e)")]),
        (Some("no-clamp"), &[("clamp(c, 0.0, 1.0)", "c")]),
        (Some("no-clamp"), &[("clamp(c, 0.0, 1.0)", "c"), blinn]),
        (Some("abs-for-max"), &[("clamp(c, 0.0, 1.0)", "sqrt(c * c)")]),
        (Some("specular-behind"), &[("c > 0.0 && ", "")]),
        (Some("half-vector"), &[(MIRRORED, "dot(normalize(l - p), nn)")]),
        (Some("lights-multiplied"), &[("total = vec3(0)", "total = vec3(1)"), ("total +=", "total *=")]),
    ];
    let folder = class();
    for (index, (_, edits)) in cases.iter().enumerate() {
        hand_in(&folder, &index.to_string(), edits);
    }
    let marks = grade(&folder, &String::from_iter((0..cases.len()).map(|index| format!("{index} "))));
    for (mark, (mistake, _)) in marks.iter().zip(cases) {
        assert_eq!(
            (mark["mistake"].as_str(), mark["score"] == 4, &mark["error"]),
            (mistake, mistake.is_none(), &Value::Null),
            "{mark}"
        );
    }
}

#[test]
fn an_unknown_mistake_gets_findings_and_no_guess() {
    let folder = class();
    hand_in(&folder, "odd", &[("total += one;", "float k; total += one * k + one.zyx;")]);
    let marks = grade(&folder, "odd ex/starter");
    assert!(marks.iter().all(|mark| mark["mistake"].is_null() && mark["score"] == 0), "{marks:?}");
    assert!(
        marks[0]["findings"][0].as_str().unwrap().contains("phong.frag:12: `k` is read before it is written"),
        "{marks:?}"
    );
}

#[test]
fn a_bad_submission_costs_itself_alone_and_reaches_no_other_file() {
    let folder = class();
    folder.write("secret.txt", "password123");
    let include = |name: &str| format!("#include \"{name}\"\nvoid main");
    let slow = "for (int j = 0; j < 400000; j++) e = sin(e + 1.0); total += one + e;";
    hand_in(&folder, "syntax", &[("total += one;", "total += one")]);
    hand_in(&folder, "endless", &[("i < 2; ++i", "i < 2; i += int(p.x * 0.0)")]);
    hand_in(&folder, "slow", &[("total += one;", slow)]);
    hand_in(&folder, "borrows", &[("void main", &include("../ex/phong.frag"))]);
    hand_in(&folder, "echoes", &[("void main", &include(&folder.path("secret.txt").display().to_string()))]);
    folder.write("missing/phong.vert", VERTEX);
    for (name, gap) in ["twice/a", "twice/b"].iter().zip([" ", "  "]) {
        hand_in(&folder, name, &[(" ", gap)]);
    }
    folder.write("tidy/Project 1/src/Phong.VERT", format!("\u{feff}{}", VERTEX.replace('\n', "\r\n")));
    folder.write("tidy/Project 1/src/PHONG.frag", "#include \"../lib/all.glsl\"");
    folder.write("tidy/Project 1/lib/all.glsl", FRAGMENT);
    let mut cases = vec![
        ("syntax", "phong.frag:13: syntax error"),
        ("endless", "phong.frag:7: this loop does not seem to end"),
        ("slow", "time limit of 5 seconds"),
        ("borrows", "is not a file inside the submission"),
        ("echoes", "is not a file inside the submission"),
        ("missing", "`phong.frag` is missing"),
        ("twice", "could be `phong.vert`"),
    ];
    #[cfg(unix)]
    {
        folder.write("links/phong.vert", VERTEX);
        hand_in(&folder, "tunnels", &[("void main", &include("out/secret.txt"))]);
        std::os::unix::fs::symlink("../ex/phong.frag", folder.path("links/phong.frag")).unwrap();
        std::os::unix::fs::symlink("..", folder.path("tunnels/out")).unwrap();
        cases.extend([("links", "a link to a file outside"), ("tunnels", "is not a file inside the submission")]);
    }
    let marks =
        grade(&folder, &format!("{} tidy --timeout 5", Vec::from_iter(cases.iter().map(|case| case.0)).join(" ")));
    for (mark, (name, reason)) in marks.iter().zip(&cases) {
        assert!(
            mark["name"] == *name
                && mark["score"] == 0
                && mark["error"].as_str().is_some_and(|error| error.contains(reason)),
            "{mark}"
        );
    }
    assert!(marks[cases.len()]["score"] == 4 && !format!("{marks:?}").contains("password"), "{marks:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_worker_that_is_killed_is_a_crash_of_its_submission() {
    let folder = class();
    hand_in(
        &folder,
        "slow",
        &[("total += one;", "for (int j = 0; j < 400000; j++) e = sin(e + 1.0); total += one + e;")],
    );
    hand_in(&folder, "good", &[]);
    // The system ends any process that has had four seconds of processor time.
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "ulimit -t 4; exec \"$0\" grade ex slow good --timeout 100", env!("CARGO_BIN_EXE_shadelab")]);
    let table = String::from_utf8(command.current_dir(folder.path("")).output().unwrap().stdout).unwrap();
    assert!(table.contains("0/4  it crashed the renderer") && table.contains("4/4"), "{table}");
}

#[test]
fn the_exercise_itself_is_tested_first() {
    let folder = class();
    let original = std::fs::read_to_string(folder.path("ex/exercise.toml")).unwrap();
    for (more, reason) in [
        ("replace = ['nowhere', 'x']", "replaces text that is in none"),
        ("replace = ['max(dot(N, L), 0.0)', 'clamp(dot(N, L), 0.0, 1.0)']", "looks like a right answer in every view"),
        ("replce = []", "did you mean `replace`?"),
    ] {
        folder.write("ex/exercise.toml", format!("{original}[[variant]]\nname = 'mine'\n{more}"));
        let message = folder.refuses("grade ex ex/starter");
        assert!(
            message.contains(reason) && message.contains(&format!("exercise.toml:{}", original.lines().count() + 3)),
            "{message}"
        );
    }
}

#[test]
#[cfg(unix)]
fn names_stay_text_and_no_result_shows_the_solution() {
    let folder = class();
    hand_in(&folder, "=1+1", &[("clamp(c, 0.0, 1.0)", "c")]);
    hand_in(&folder, "<script>x", &[("total += one;", "<img src=x>")]);
    let table = folder.prints("grade ex =1+1 <script>x --csv a.csv --report a.html", 0);
    let [csv, html] = ["a.csv", "a.html"].map(|name| std::fs::read_to_string(folder.path(name)).unwrap());
    assert!(csv.starts_with("\u{feff}name,score,max_score,") && csv.contains("\n'=1+1,0,4,no-clamp,"), "{csv}");
    assert!(
        html.contains("&lt;script&gt;x")
            && html.contains("&lt;img src=x&gt;")
            && !html.contains("<script")
            && html.contains("Clamp N.L at 0")
    );
    assert_eq!(html.matches("data:image/png").count(), 4 + 4 * 3);
    assert!([table, csv, html].iter().all(|result| !result.contains("lit_by") && !result.contains("dot(N, L)")));
}

/// The scores of a run, by name.
fn scores(folder: &Folder, arguments: &str) -> String {
    let row = |mark: &Value| format!("{}={}", mark["name"].as_str().unwrap(), mark["score"]);
    Vec::from_iter(grade(folder, arguments).iter().map(row)).join(" ")
}

#[test]
fn a_path_that_is_no_students_is_understood_or_refused() {
    let folder = class();
    hand_in(&folder, "download/class/ada", &[]);
    hand_in(&folder, "download/class/ben/week3", &[("vec3 l = ", "vec3 l = -")]);
    folder.write("download/class/cy/notes.txt", "");
    folder.write("download/class/README.txt", "");
    for arguments in ["download/class/*", "download/class", "download/class/", "download", "."] {
        assert_eq!(scores(&folder, arguments), "ada=4 ben=0 cy=0", "{arguments}");
    }
    for (arguments, reason) in [
        ("download/class/ada nobody", "`nobody`: there is no such folder"),
        ("clas/*", "nothing matches"),
        ("download/class/README.txt", "a submission is a folder"),
    ] {
        assert!(folder.refuses(&format!("grade ex {arguments}")).contains(reason), "{arguments}");
    }
}

#[test]
fn sections_are_classes_but_projects_with_copies_are_students() {
    let folder = class();
    for name in ["am/ada", "am/ben", "pm/cy", "pm/di", "ed/src", "ed/build", "flo/src", "flo/build"] {
        hand_in(&folder, name, &[]);
    }
    assert_eq!(scores(&folder, "am pm"), "ada=4 ben=4 cy=4 di=4");
    assert_eq!(scores(&folder, "ed flo"), "ed=4 flo=4");
    let mixed = folder.run("grade ex am pm/cy");
    assert!(String::from_utf8_lossy(&mixed.stderr).contains("if they are students, give"));
}

#[test]
fn a_small_highlight_counts_however_large_the_floor() {
    let shader = |normal: &str, highlight: &str| {
        format!(
            "in vec3 v_position, v_normal; uniform vec3 u_eye; out vec4 color;
            void main() {{
                vec3 n = {normal}, l = normalize(vec3(3, 1, 2)), v = normalize(u_eye - v_position);
                color = vec4(vec3(0.2 + 0.5 * max(dot(n, l), 0.0) + {highlight}), 1.0);
            }}"
        )
    };
    let highlight = "0.5 * pow(max(dot(reflect(-l, n), v), 0.0), 128.0)";
    for floor in ["", "shader.fragment = 'ball.frag'"] {
        let scene = format!(
            "size = [320, 240]\ncamera.position = [0, 4, 9]\n[[light]]\nambient = 1\n\
             [[object]]\nshape = 'sphere'\nscale = 0.7\nposition = [0, 1, 0]\nshader.fragment = 'ball.frag'\n\
             [[object]]\nshape = 'plane'\nscale = 30\n{floor}"
        );
        let folder = Folder::with(&[
            ("ex/exercise.toml", "scene = 'scene.toml'\nsubmit = ['ball.frag']"),
            ("ex/scene.toml", &scene),
            ("ex/ball.frag", &shader("normalize(v_normal)", highlight)),
            ("dull/ball.frag", &shader("normalize(v_normal)", "0.0")),
            ("right/ball.frag", &shader("v_normal / length(v_normal)", &format!("{highlight} + 0.003"))),
        ]);
        assert_eq!(scores(&folder, "dull right"), "dull=0 right=1", "{floor}");
    }
}
