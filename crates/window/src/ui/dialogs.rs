//! The questions that keep work from being lost.

use super::{App, hud, theme};
use crate::lab::Saved;
use eframe::egui::{self, Context, Key, RichText, Ui, ViewportCommand};
use shadelab_base::Error;
use std::path::PathBuf;

/// What the user was about to do.
#[derive(Clone)]
pub(super) enum Next {
    Stay,
    Open(PathBuf),
    Quit,
}

pub(super) enum Dialog {
    Unsaved(Next),
    /// The name that is being typed, and what was wrong with the last.
    SaveAs(String, Option<Error>, Next),
    Overwrite(PathBuf, String, Next),
    Failed(Error),
}

fn buttons(ui: &mut Ui, names: &[&str]) -> Option<usize> {
    ui.add_space(8.0);
    super::widgets::segments(ui, names, |index| index == 0)
        .or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(0))
}

impl App {
    /// Leaves the scene, after a question if that would lose changes.
    pub(super) fn leave(&mut self, next: Next, context: &Context) {
        if self.lab.has_unsaved_changes() {
            self.dialog = Some(Dialog::Unsaved(next))
        } else {
            self.go_on(next, context)
        }
    }

    fn go_on(&mut self, next: Next, context: &Context) {
        match next {
            Next::Stay => {}
            Next::Open(input) => self.engine.open(input),
            Next::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    pub(super) fn start_saving(&mut self, as_new: bool, next: Next, context: &Context) {
        match self.lab.own_file().filter(|_| !as_new) {
            Some(path) => self.save(path.to_owned(), false, next, context),
            None => self.dialog = Some(Dialog::SaveAs(self.lab.new_file().display().to_string(), None, next)),
        }
    }

    fn save(&mut self, path: PathBuf, overwrite: bool, next: Next, context: &Context) {
        match self.lab.save(&path, overwrite) {
            Ok(Saved::Done) => {
                self.notify(format!("Saved {}", path.display()));
                self.loaded();
                self.go_on(next, context);
            }
            Ok(Saved::WouldOverwrite(loss)) => self.dialog = Some(Dialog::Overwrite(path, loss, next)),
            Err(error) => self.dialog = Some(Dialog::SaveAs(path.display().to_string(), Some(error), next)),
        }
    }

    pub(super) fn show_dialog(&mut self, context: &Context) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let modal = egui::Modal::new(egui::Id::unique("dialog"))
            .frame(theme::panel().corner_radius(10).inner_margin(20))
            .show(context, |ui| {
                ui.set_width(400.0);
                let title = |ui: &mut Ui, text: &str| drop(ui.label(RichText::new(text).size(17.0)));
                match &mut dialog {
                    Dialog::Unsaved(_) => {
                        title(ui, "Save your changes to this scene?");
                        buttons(ui, &["Save", "Discard", "Cancel"])
                    }
                    Dialog::SaveAs(name, error, _) => {
                        title(ui, "Save the scene as");
                        ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY)).request_focus();
                        ui.label(
                            RichText::new(std::path::absolute(&name).unwrap_or_default().display().to_string())
                                .small()
                                .color(theme::FAINT),
                        );
                        for error in error.iter() {
                            hud::error_text(ui, error);
                        }
                        buttons(ui, &["Save", "Cancel"])
                    }
                    Dialog::Overwrite(_, loss, _) => {
                        title(ui, "Overwrite?");
                        ui.label(&*loss);
                        buttons(ui, &["Save as", "Overwrite", "Cancel"])
                    }
                    Dialog::Failed(error) => {
                        title(ui, "That cannot be opened");
                        hud::error_text(ui, error);
                        buttons(ui, &["OK"])
                    }
                }
            });
        match (dialog, modal.inner) {
            (dialog, None) => self.dialog = (!modal.should_close()).then_some(dialog),
            (Dialog::Unsaved(next), Some(0)) => self.start_saving(false, next, context),
            (Dialog::Unsaved(next), Some(1)) => self.go_on(next, context),
            (Dialog::SaveAs(name, _, next), Some(0)) => self.save(name.trim().into(), false, next, context),
            (Dialog::Overwrite(.., next), Some(0)) => self.start_saving(true, next, context),
            (Dialog::Overwrite(path, _, next), Some(1)) => self.save(path, true, next, context),
            _ => {}
        }
    }
}
