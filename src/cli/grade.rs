use super::output;
use shadelab::Result;
use shadelab_base::files;
use shadelab_grade::{Key, report};
use std::path::PathBuf;
use std::time::Duration;

/// Mark folders of students' shaders, and name their mistakes
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shadelab new exercise phong\n  shadelab grade phong submissions/* --csv marks.csv --report marks.html"
)]
pub struct Grade {
    /// The folder with exercise.toml, the scene and the solution
    exercise: PathBuf,
    /// A folder for each student
    #[arg(required = true)]
    submission: Vec<PathBuf>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Write a file for a gradebook
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a page with the pictures and the hints
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// The time that each submission gets
    #[arg(long, default_value_t = 30.0, value_name = "SECONDS", value_parser = super::input::positive)]
    timeout: f64,
}

impl Grade {
    pub fn run(self) -> Result<()> {
        let (key, bar) = (Key::open(&self.exercise)?, output::progress(self.submission.len(), "submissions"));
        let marks = key.mark_all(
            &self.submission,
            Duration::from_secs_f64(self.timeout.min(1e6)),
            self.report.is_some(),
            || bar.inc(1),
        );
        drop(bar);
        if self.json {
            output::json(&serde_json::json!({ "submissions": marks }))?
        } else {
            output::bytes(report::table(&marks).as_bytes())?
        }
        let files = [
            self.csv.map(|path| (path, report::csv(&marks))),
            self.report.map(|path| (path, report::html(&key, &marks).into_bytes())),
        ];
        files
            .into_iter()
            .flatten()
            .try_for_each(|(path, bytes)| files::write(&path, &bytes).map(|()| output::wrote(path.display())))
    }
}
