//! Marks as a table, a spreadsheet and a page. Students' names and text stay text in each.

use crate::{Key, Mark};
use base64::prelude::{BASE64_STANDARD, Engine};
use shadelab_base::{files, limits, printable};
use std::path::Path;

/// Excel takes a file without this mark to be in the system's old code page, and garbles the names.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const COLUMNS: [&str; 6] = ["name", "score", "max_score", "mistake", "hint", "error"];
const PAGE_START: &str = "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n\
    <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n";

/// Whether a file is one that [`csv`] or [`html`] made.
pub fn is_result(path: &Path) -> bool {
    files::read(path, limits::FILE_BYTES).is_ok_and(|bytes| {
        let text = files::text(&bytes);
        text.starts_with(&COLUMNS.join(",")) || text.starts_with(PAGE_START)
    })
}

impl Mark {
    /// What went wrong, in a line.
    fn summary(&self) -> String {
        let failed = Vec::from_iter(self.views.iter().filter(|view| !view.passed).map(|view| view.name.as_str()));
        match (&self.error, &self.mistake) {
            (Some(error), _) => error.lines().next().unwrap_or_default().into(),
            (_, Some(mistake)) => {
                format!("{mistake}{}", self.hint.as_ref().map_or(String::new(), |hint| format!(": {hint}")))
            }
            _ if failed.is_empty() => String::new(),
            _ => format!("differs in {}", failed.join(", ")),
        }
    }
}

pub fn table(marks: &[Mark]) -> String {
    let width = marks.iter().map(|mark| printable(&mark.name).chars().count()).fold("Submission".len(), usize::max);
    let row = |name: &str, score: &str, note: &str| {
        format!("{:width$}  {score:>7}  {}", printable(name), printable(note)).trim_end().to_owned() + "\n"
    };
    let rows = marks.iter().map(|mark| {
        let findings =
            mark.findings.iter().take(3).map(|finding| row("", "", finding.lines().next().unwrap_or_default()));
        row(&mark.name, &format!("{}/{}", mark.score, mark.max_score), &mark.summary()) + &String::from_iter(findings)
    });
    row("Submission", "Score", "Note") + &String::from_iter(rows)
}

pub fn csv(marks: &[Mark]) -> Vec<u8> {
    // A spreadsheet would run a cell that starts like a formula.
    let text = |text: &str| {
        Some(printable(text))
            .map(|text| if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text })
            .unwrap_or_default()
    };
    let mut out = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    let views = marks.iter().take(1).flat_map(|mark| &mark.views).map(|view| text(&view.name));
    let header = Vec::from_iter(COLUMNS.map(String::from).into_iter().chain(views));
    let rows = marks.iter().map(|mark| {
        let notes = [&mark.mistake, &mark.hint, &mark.error]
            .map(|note| text(note.as_deref().and_then(|note| note.lines().next()).unwrap_or_default()));
        [text(&mark.name), mark.score.to_string(), mark.max_score.to_string()]
            .into_iter()
            .chain(notes)
            .chain(mark.views.iter().map(|view| view.points.to_string()))
            .collect()
    });
    [header]
        .into_iter()
        .chain(rows)
        .try_for_each(|row| out.write_record(row))
        .expect("every row has the header's length");
    out.into_inner().expect("memory takes any text")
}

fn escaped(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(printable));
    lines.join("\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn figure(png: &[u8], caption: &str) -> String {
    format!(
        "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}</figcaption></figure>",
        escaped(caption),
        BASE64_STANDARD.encode(png)
    )
}

fn section(index: usize, mark: &Mark) -> String {
    let mut body = match (&mark.error, &mark.mistake) {
        (Some(error), _) => format!("<pre>{}</pre>", escaped(error)),
        (_, Some(mistake)) => format!(
            "<p class=hint><b>{}</b> {}</p>",
            escaped(mistake),
            escaped(mark.hint.as_deref().unwrap_or_default())
        ),
        _ => "<p>This is none of the exercise's known mistakes.</p>".into(),
    };
    body.extend(mark.findings.iter().map(|finding| format!("<pre>{}</pre>", escaped(finding))));
    for view in mark.views.iter().filter(|view| !view.pictures.is_empty()) {
        let figures = String::from_iter(
            view.pictures.iter().zip(["expected", "actual", "difference"]).map(|(png, caption)| figure(png, caption)),
        );
        body += &format!(
            "<h3>{} <span>{:.1}% of its pixels differ</span></h3><div class=row>{figures}</div>",
            escaped(&view.name),
            view.differing * 100.0
        );
    }
    format!(
        "<section id=s{index}><h2>{} <span>{} of {}</span></h2>{body}</section>\n",
        escaped(&mark.name),
        mark.score,
        mark.max_score
    )
}

/// One page that needs no other file, and can load or run nothing.
pub fn html(key: &Key, marks: &[Mark]) -> String {
    let views = &key.exercise.views;
    let is_full = |mark: &Mark| mark.views.iter().all(|view| view.passed);
    let title =
        escaped(Some(&views[0].scene.settings.title).filter(|title| !title.is_empty()).map_or("Marks", String::as_str));
    let row = |(index, mark): (usize, &Mark)| {
        let name =
            if is_full(mark) { escaped(&mark.name) } else { format!("<a href=#s{index}>{}</a>", escaped(&mark.name)) };
        format!(
            "<tr><td>{name}<td class={}>{} / {}<td>{}\n",
            if is_full(mark) { "full" } else { "part" },
            mark.score,
            mark.max_score,
            escaped(&mark.summary())
        )
    };
    format!(
        "{PAGE_START}<title>{title}</title><style>{}</style>\n<h1>{title}</h1><p>{} of {} submissions have full marks.</p>\n<div class=row>{}</div>\n\
         <table><tr><th>Submission<th>Score<th>Note\n{}</table>\n{}</html>\n",
        include_str!("report.css"),
        marks.iter().filter(|mark| is_full(mark)).count(),
        marks.len(),
        String::from_iter(views.iter().zip(&key.right[0]).map(|(view, picture)| figure(&picture.to_png(), &view.name))),
        String::from_iter(marks.iter().enumerate().map(row)),
        String::from_iter(
            marks.iter().enumerate().filter(|(_, mark)| !is_full(mark)).map(|(index, mark)| section(index, mark))
        ),
    )
}
