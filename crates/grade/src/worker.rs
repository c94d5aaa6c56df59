//! The child process that runs a student's shaders, so that a crash or a hang costs that submission alone.

use crate::exercise::Exercise;
use crate::submission;
use serde::{Deserialize, Serialize};
use shadelab_base::outputs::Outputs;
use shadelab_base::{Error, Place, Result, files};
use shadelab_compose::Composer;
use shadelab_cpu::Cpu;
use shadelab_debug::Finding;
use shadelab_frame::Image;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// The hidden command that the program has to pass on to [`serve`], with the argument that follows it.
pub const COMMAND: &str = "grade-worker";
const MOST_FINDINGS: usize = 20;

#[derive(Serialize, Deserialize)]
struct Order {
    exercise: PathBuf,
    submission: PathBuf,
    /// Whether to run `check` in place of rendering.
    check: bool,
    timeout: Duration,
}

/// The findings, or why there are no pictures.
type Answer = Result<Vec<String>, String>;

/// What a worker made of a submission.
pub(crate) struct Done {
    pub pictures: Vec<Image>,
    pub findings: Vec<String>,
}

/// Does the order in the folder `desk`, and leaves the answer there.
pub fn serve(desk: &Path) -> Result<()> {
    let order: Order = serde_json::from_slice(&files::read(&desk.join("order"), shadelab_base::limits::SCENE_BYTES)?)
        .map_err(Error::input)?;
    // This also ends a worker whose grader is gone.
    std::thread::spawn(move || {
        std::thread::sleep(order.timeout + Duration::from_secs(1));
        std::process::exit(3)
    });
    // Only the student's own lines are shown: the teacher's may be part of the solution.
    let is_own = |file: &str| Path::new(file).starts_with(&order.submission);
    let answer: Answer = work(&order, desk, &is_own).map_err(|error| {
        let place = error.place().map(|place| {
            if is_own(&place.file) { place.clone() } else { Place { text: String::new(), ..place.clone() } }
        });
        Error::input(error.message()).at(place).to_string()
    });
    Outputs::default().claim(&desk.join("answer"))?.write(&serde_json::to_vec(&answer).expect("text is valid JSON"))
}

fn work(order: &Order, desk: &Path, is_own: &dyn Fn(&str) -> bool) -> Result<Vec<String>> {
    let exercise = Exercise::open(&order.exercise)?;
    let mut composer = Composer::default();
    composer.assets.substitute(submission::substitutes(&exercise, &order.submission)?);
    if !order.check {
        let pictures = exercise.render(&mut composer)?;
        return pictures
            .iter()
            .zip(0..)
            .try_for_each(|(picture, view)| picture.save(desk.join(format!("{view}.png"))))
            .map(|()| Vec::new());
    }
    let mut cpu = Cpu::new();
    let mut all = Vec::<Finding>::new();
    for view in &exercise.views {
        let frame = view.frame(&mut cpu, &mut composer, |_| {})?;
        for mut finding in shadelab_debug::check(&mut cpu, &view.scene, &mut composer, &frame)? {
            finding.text.retain(|_| is_own(&finding.file));
            if !all.iter().any(|known| {
                (&known.file, known.line, &known.message) == (&finding.file, finding.line, &finding.message)
            }) {
                all.push(finding);
            }
        }
    }
    Ok(all.iter().take(MOST_FINDINGS).map(Finding::to_string).collect())
}

/// Runs a worker of this same program on a submission. An error is the reason to give the student.
pub(crate) fn run(exercise: &Exercise, submission: &Path, check: bool, timeout: Duration) -> Result<Done, String> {
    let fail = |cause: &dyn std::fmt::Display| format!("the grader could not run it: {cause}");
    let desk = tempfile::tempdir().map_err(|cause| fail(&cause))?;
    let order = serde_json::to_vec(&Order {
        exercise: exercise.path.clone(),
        submission: submission.to_owned(),
        check,
        timeout,
    })
    .map_err(|cause| fail(&cause))?;
    std::fs::write(desk.path().join("order"), order).map_err(|cause| fail(&cause))?;
    let mut command = Command::new(std::env::current_exe().map_err(|cause| fail(&cause))?);
    // Several run at once, so each keeps to one thread.
    command
        .arg(COMMAND)
        .arg(desk.path())
        .env("RAYON_NUM_THREADS", "1")
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut child = command.spawn().map_err(|cause| fail(&cause))?;
    let began = Instant::now();
    let status = loop {
        match child.try_wait().map_err(|cause| fail(&cause))? {
            Some(status) => break status,
            None if began.elapsed() < timeout => std::thread::sleep(Duration::from_millis(2)),
            None => {
                child.kill().and_then(|()| child.wait()).map_err(|cause| fail(&cause))?;
                return Err(format!("it took longer than the time limit of {} seconds", timeout.as_secs_f64()));
            }
        }
    };
    let answer =
        std::fs::read(desk.path().join("answer")).ok().and_then(|bytes| serde_json::from_slice::<Answer>(&bytes).ok());
    let findings = answer.ok_or_else(|| format!("it crashed the renderer ({status})"))??;
    let pictures = (0..if check { 0 } else { exercise.views.len() })
        .map(|view| Image::open(desk.path().join(format!("{view}.png"))));
    Ok(Done { pictures: pictures.collect::<Result<_>>().map_err(|cause| fail(&cause))?, findings })
}
