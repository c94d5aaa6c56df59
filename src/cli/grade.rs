use super::output;
use shadelab::Result;
use shadelab_base::files;
use shadelab_base::outputs::Outputs;
use shadelab_grade::{Class, Key, report};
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
    /// A folder for each student, or the one folder that holds them all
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
        let key = Key::open(&self.exercise)?;
        let class = Class::gather(&key, &self.submission)?;
        for warning in &class.warnings {
            output::warning(warning);
        }
        let mut inputs = [key.files(), &class.files].concat();
        // What an earlier run left among the submissions is not a student's work.
        let named =
            |file: &PathBuf| [&self.csv, &self.report].into_iter().flatten().any(|path| files::is_same(path, file));
        inputs.retain(|file| !(named(file) && report::is_result(file)));
        let mut outputs = Outputs::sparing(inputs);
        let csv = self.csv.as_ref().map(|path| outputs.claim(path)).transpose()?;
        let page = self.report.as_ref().map(|path| outputs.claim(path)).transpose()?;

        let bar = output::progress(class.submissions.len(), "submissions");
        let timeout = Duration::from_secs_f64(self.timeout.min(1e6));
        let marks = key.mark_all(&class.submissions, timeout, page.is_some(), || bar.inc(1));
        drop(bar);
        if self.json {
            output::json(&serde_json::json!({ "submissions": marks }))?
        } else {
            output::bytes(report::table(&marks).as_bytes())?
        }
        if let Some(file) = csv {
            file.write(&report::csv(&marks))?;
            output::wrote(file.path().display());
        }
        if let Some(file) = page {
            file.write(report::html(&key, &marks).as_bytes())?;
            output::wrote(file.path().display());
        }
        Ok(())
    }
}
