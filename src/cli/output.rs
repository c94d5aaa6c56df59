//! Results go to standard output; messages go to standard error, in colour only on a terminal.

use anstream::eprintln;
use clap::builder::styling::{AnsiColor, Style};
use shadelab::{Error, Result};
use shadelab_base::files;
use std::io::Write;

fn message(label: &str, color: AnsiColor, error: &Error) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    eprintln!("{style}{label}:{style:#} {error}");
}

pub fn error(error: &Error) {
    message("error", AnsiColor::Red, error);
}

pub fn warning(warning: &Error) {
    message("warning", AnsiColor::Yellow, warning);
}

/// Says which file a command has made.
pub fn wrote(what: impl std::fmt::Display) {
    note(format!("wrote {what}"));
}

pub fn note(text: String) {
    eprintln!("{}", shadelab_base::printable(&text));
}

/// Writes a result. A reader that has seen enough, such as `head`, is no failure.
pub fn bytes(bytes: &[u8]) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(files::failed("write", "standard output".as_ref(), cause))
        }
        _ => Ok(()),
    }
}

pub fn line(text: impl std::fmt::Display) -> Result<()> {
    bytes(format!("{text}\n").as_bytes())
}

pub fn json(value: &impl serde::Serialize) -> Result<()> {
    line(serde_json::to_string(value).expect("our results are plain data"))
}

/// A progress bar, which shows only on a terminal and goes when it is dropped.
pub fn progress(total: usize, unit: &'static str) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .expect("the template is valid");
    indicatif::ProgressBar::new(total as u64)
        .with_style(style)
        .with_message(unit)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// Shows the progress through the frames that lead up to a picture, if they span about a second or more.
pub fn catching_up() -> impl Fn(usize, usize) + Send + Sync {
    let shown = std::sync::Mutex::new(None);
    move |done, total| {
        let mut shown = shown.lock().expect("no holder panics");
        if done == total {
            *shown = None;
        } else if total >= shadelab_compose::FRAMES_PER_SECOND as usize - 1 {
            shown.get_or_insert_with(|| progress(total, "earlier frames")).set_position(done as u64);
        }
    }
}
