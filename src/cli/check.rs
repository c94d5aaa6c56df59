use super::input::Options;
use super::output;
use shadelab::{ErrorKind, Finding, Place, Result};
use shadelab_base::printable;
use std::path::PathBuf;
use std::process::ExitCode;

/// Find compile errors, unset uniforms and undefined results
#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 1 if it finds something, 2 if a scene cannot be read.\n\nExample:\n  shadelab check homework/*.glib"
)]
pub struct Check {
    /// Lessons' names, .toml or .glib scenes, .frag or Shadertoy .json shaders, or models
    #[arg(required = true)]
    input: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(serde::Serialize)]
struct Named {
    input: String,
    #[serde(flatten)]
    finding: Finding,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        self.options.needs_cpu("check")?;
        let mut all = Vec::new();
        let mut status = 0;
        for path in &self.input {
            let input = path.display().to_string();
            let findings = self.options.open_quietly(path).and_then(|mut scene| {
                let findings = scene.check()?;
                // Unset uniforms are among the findings already.
                for warning in scene.warnings()?.iter().filter(|warning| warning.kind() != ErrorKind::Shader) {
                    output::warning(warning);
                }
                Ok(findings)
            });
            let findings = findings.unwrap_or_else(|error| {
                // A shader that does not compile is what this command looks for; anything else is bad input.
                let error = error.at(Place::file(&input));
                if error.kind() != ErrorKind::Shader {
                    status = 2;
                    self.json.then(|| output::error(&error));
                }
                vec![error.into()]
            });
            status = status.max(u8::from(!findings.is_empty()));
            for finding in findings.iter().filter(|_| !self.json) {
                output::line(if self.input.len() > 1 && finding.file != input {
                    format!("{}: {finding}", printable(&input))
                } else {
                    finding.to_string()
                })?;
            }
            all.extend(findings.into_iter().map(|finding| Named { input: input.clone(), finding }));
        }
        match self.json {
            true => output::json(&serde_json::json!({ "findings": all }))?,
            false => output::note(format!("{} finding{}", all.len(), if all.len() == 1 { "" } else { "s" })),
        }
        Ok(ExitCode::from(status))
    }
}
