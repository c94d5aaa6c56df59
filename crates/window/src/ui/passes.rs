//! The panel's lists of passes and targets. A click on one shows it in place of the picture.

use super::theme;
use super::widgets::{Form, heading};
use crate::lab::Edit;
use eframe::egui::{self, RichText, Ui};
use shadelab_base::printable;
use shadelab_scene::{Pass, Scene};

/// What is shown in place of the picture.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Source {
    /// What a pass's first target holds after it has run.
    Pass(String),
    /// What a target holds at the frame's end.
    Target(String),
}

/// What a pass draws into, and how often.
fn summary(pass: &Pass) -> String {
    let mut words = Vec::from_iter(pass.color_targets().flatten().chain(pass.depth.as_deref())).join(", ");
    for each in &pass.each {
        words += &format!(", each {}", each.word());
    }
    if pass.repeat != 1 {
        words += &format!(", {} times", pass.repeat);
    }
    printable(&words)
}

fn choice(ui: &mut Ui, name: &str, source: Source, shown: &mut Option<Source>) {
    let is_shown = shown.as_ref() == Some(&source);
    let hint = if is_shown { "Back to the picture" } else { "Show this in place of the picture" };
    if ui.selectable_label(is_shown, printable(name)).on_hover_text(hint).clicked() {
        *shown = (!is_shown).then_some(source);
    }
}

fn note(ui: &mut Ui, text: &str) {
    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
        ui.add(egui::Label::new(RichText::new(text).small().color(theme::FAINT)).truncate());
    });
}

pub(super) fn show(ui: &mut Ui, scene: &Scene, shown: &mut Option<Source>, edits: &mut Vec<Edit>) {
    if !scene.passes.is_empty() {
        heading(ui, "Passes", |_| {});
    }
    for (index, pass) in scene.passes.iter().enumerate() {
        let name = scene.pass_name(index);
        ui.horizontal(|ui| {
            ui.spacing_mut().interact_size.x = 0.0;
            if scene.origin.format.saves_lists() {
                Form { path: scene.pass_path(index), edits }.flag(ui, "on", "", pass.on);
            }
            ui.add_enabled_ui(pass.on, |ui| choice(ui, &name, Source::Pass(name.clone()), shown));
            note(ui, &summary(pass));
        });
    }
    if !scene.targets.is_empty() {
        heading(ui, "Targets", |_| {});
    }
    for (name, target) in &scene.targets {
        ui.horizontal(|ui| {
            choice(ui, name, Source::Target(name.clone()), shown);
            let history = if target.history { ", history" } else { "" };
            note(ui, &format!("{} {}{history}", target.kind.word(), target.format.word()));
        });
    }
}
