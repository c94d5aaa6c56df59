//! The debugger's sheet: the pinned pixel's explanation, the source with its values, and the findings.

use super::overlays::Projector;
use super::passes::Source;
use super::widgets::{heading, row};
use super::{App, theme};
use eframe::egui::{self, Color32, DragValue, Label, RichText, Sense, Ui};
use glam::DVec3;
use shadelab_base::printable;
use shadelab_debug::{Explanation, Finding, LightTerms, Show, Step};
use shadelab_frame::to_byte;
use std::collections::BTreeMap;

const VALUE: Color32 = Color32::from_rgb(125, 207, 255);
/// A loop assigns a variable many times; a line shows this many of the last.
const MOST_PER_LINE: usize = 4;
const MOST_LIGHTS: usize = 12;

fn code(text: impl AsRef<str>) -> RichText {
    RichText::new(printable(text.as_ref())).monospace().size(11.0)
}

fn swatch(ui: &mut Ui, [red, green, blue]: [u8; 3]) {
    let (rect, _) = ui.allocate_exact_size(egui::vec2(22.0, 13.0), Sense::hover());
    ui.painter().rect(
        rect,
        3.0,
        Color32::from_rgb(red, green, blue),
        (1.0, theme::FAINT.gamma_multiply(0.5)),
        egui::StrokeKind::Inside,
    );
}

fn light(ui: &mut Ui, light: &LightTerms) {
    ui.label(
        code(Vec::from_iter(light.factors.iter().map(|(name, value)| format!("{name} {value:.2}"))).join("  "))
            .color(VALUE),
    );
    for (term, value) in
        [("ambient", light.ambient), ("diffuse", light.diffuse), ("specular", light.specular), ("sum", light.sum)]
    {
        ui.horizontal(|ui| {
            swatch(ui, value.map(|channel| to_byte(channel as f32)));
            ui.label(code(format!("{term:<9}{:6.3} {:6.3} {:6.3}", value[0], value[1], value[2])));
        });
    }
    for (letter, [x, y, z]) in &light.vectors {
        ui.label(code(format!("{letter} ({x:6.3} {y:6.3} {z:6.3})")).color(theme::FAINT));
    }
    for note in &light.notes {
        ui.label(RichText::new(printable(note)).small().color(theme::ACCENT));
    }
}

/// A variable with its value. Returns whether it was clicked.
fn variable(ui: &mut Ui, step: &Step) -> bool {
    let (text, hint) = match &step.read {
        Some(read) => {
            let [x, y] = read.texel;
            (format!(" from {} at {x},{y}", read.target), read.pass.as_ref().map(|_| "Go on to the pass that drew it"))
        }
        None => (
            String::new(),
            (step.vertex.is_none() && step.name != "return").then_some("Show this over the whole picture"),
        ),
    };
    let label = Label::new(code(format!("{} = {}{text}", step.name, step.value_text())).color(VALUE));
    let label = ui.add(label.sense(if hint.is_some() { Sense::CLICK } else { Sense::hover() }));
    hint.is_some_and(|hint| label.on_hover_cursor(egui::CursorIcon::PointingHand).on_hover_text(hint).clicked())
}

/// A file's lines from the first to the last that ran, each with its values. Returns the variable clicked.
fn source<'a>(ui: &mut Ui, steps: &[&'a Step], findings: &[Finding]) -> Option<&'a Step> {
    let mut by_line = BTreeMap::<u32, Vec<&Step>>::new();
    for step in steps.iter() {
        by_line.entry(step.line).or_default().push(step);
    }
    let first = *by_line.keys().next()?;
    let last = *by_line.keys().last()?;
    let mut clicked = None;
    for (text, line) in steps[0]
        .source()
        .lines()
        .zip(1..)
        .skip(first.saturating_sub(2) as usize)
        .take((last - first + 3).min(400) as usize)
    {
        let values = by_line.get(&line).map_or(&[][..], Vec::as_slice);
        let mut wrong =
            findings.iter().filter(|found| found.file == steps[0].file && found.line == Some(line)).peekable();
        let color = if wrong.peek().is_some() {
            theme::TROUBLE
        } else if values.is_empty() {
            theme::FAINT.gamma_multiply(0.8)
        } else {
            theme::TEXT
        };
        ui.add(Label::new(code(format!("{line:>3} {}", text.replace('\t', "  "))).color(color)).truncate());
        ui.indent(line, |ui| {
            clicked = values[values.len().saturating_sub(MOST_PER_LINE)..]
                .iter()
                .copied()
                .filter(|step| variable(ui, step))
                .fold(clicked, |_, step| Some(step));
            for finding in wrong {
                ui.label(RichText::new(printable(&finding.message)).small().color(theme::TROUBLE));
            }
        });
    }
    clicked
}

fn pixel<'a>(ui: &mut Ui, explanation: &'a Explanation, findings: &[Finding], chosen: &mut usize) -> Option<&'a Step> {
    let [x, y] = explanation.pixel;
    let value = match explanation.target.as_str() {
        "screen" => explanation.color.map(|byte| byte.to_string()).join(", "),
        _ => Vec::from_iter(explanation.value.iter().map(|number| format!("{number:.3}"))).join(", "),
    };
    ui.horizontal(|ui| {
        swatch(ui, explanation.color);
        ui.label(format!(
            "{x},{y} is ({value}): {}",
            printable(explanation.object.as_deref().unwrap_or("the background"))
        ));
    });
    for fragment in explanation.fragments.iter().rev().take(6) {
        ui.label(RichText::new(fragment.to_string().replace('`', "")).small().color(theme::FAINT));
    }
    if !explanation.lights.is_empty() {
        heading(ui, "Lights", |_| {});
        ui.horizontal_wrapped(|ui| {
            let mut lights = Vec::from_iter(explanation.lights.iter().enumerate());
            lights.sort_by_key(|(_, light)| explanation.lights.len() > MOST_LIGHTS && light.sum == [0.0; 3]);
            for (index, light) in lights.into_iter().take(MOST_LIGHTS) {
                ui.selectable_value(chosen, index, printable(&light.name));
            }
        });
        if let Some(terms) = explanation.lights.get(*chosen).or(explanation.lights.first()) {
            light(ui, terms);
        }
    }
    let mut clicked = None;
    for (corner, vertex) in explanation.vertices.iter().enumerate() {
        let title = format!(
            "vertex {}{}",
            vertex.index,
            vertex.weight.map_or(String::new(), |weight| format!(", weight {weight:.2}"))
        );
        egui::CollapsingHeader::new(title).id_salt(corner).show(ui, |ui| {
            for step in vertex.inputs.iter().chain(&vertex.outputs) {
                variable(ui, step);
            }
            if let Some(terms) = vertex.lights.get(*chosen) {
                light(ui, terms);
            }
        });
    }
    // Of the built-in lighting's calls, only the chosen light's is shown.
    let of_chosen = |step: &&Step| step.vertex.is_none() && step.light.is_none_or(|light| light == *chosen);
    let steps = Vec::from_iter(explanation.trace.iter().filter(of_chosen));
    if !steps.is_empty() {
        heading(ui, "Fragment shader", |_| {});
    }
    clicked = steps
        .iter()
        .copied()
        .filter(|step| step.line == 0 && step.function == "main" && variable(ui, step))
        .fold(clicked, |_, step| Some(step));
    let mut files = BTreeMap::<&str, Vec<&Step>>::new();
    for step in steps.iter().filter(|step| step.is_statement()) {
        files.entry(&step.file).or_default().push(step);
    }
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|(_, steps)| steps.iter().all(|step| step.function != "main"));
    for (index, (file, steps)) in files.into_iter().enumerate() {
        let name = printable(file.rsplit(['/', '\\']).next().unwrap_or(file));
        clicked = egui::CollapsingHeader::new(name)
            .id_salt(file)
            .default_open(index < 2)
            .show_unindented(ui, |ui| source(ui, &steps, findings))
            .body_returned
            .flatten()
            .or(clicked);
    }
    clicked
}

impl App {
    /// Floats beside the panel, so that the sliders stay at hand. The picture keeps its size, and its pixels their places.
    pub(super) fn debugger_sheet(&mut self, context: &egui::Context) {
        let screen = context.content_rect();
        let corner = screen.right_top() + egui::vec2(-super::PANEL_WIDTH - 10.0, 10.0);
        let sheet = egui::Window::new("Debugger")
            .pivot(egui::Align2::RIGHT_TOP)
            .default_pos(corner)
            .default_size([370.0, screen.height() - 90.0]);
        let mut open = true;
        sheet
            .open(&mut open)
            .collapsible(false)
            .vscroll(true)
            .frame(theme::panel().corner_radius(8))
            .show(context, |ui| self.debugger(ui));
        if !open {
            (self.debugging, self.inspect) = Default::default();
        }
    }

    fn debugger(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.spacing_mut().interact_size.y = 14.0;
        ui.checkbox(&mut self.inspect.check, "Check for undefined results");
        let findings = &self.inspection.findings;
        for finding in findings.iter().take(20) {
            ui.label(RichText::new(finding.to_string()).small().color(theme::TROUBLE));
        }
        if self.inspect.check && findings.is_empty() {
            ui.label(RichText::new("Nothing found.").small().color(theme::FAINT));
        }
        self.inspect.show.take_if(|show| {
            row(ui, &show.name.clone(), |ui| {
                let before = show.range;
                for end in &mut show.range {
                    ui.add(DragValue::new(end).speed(0.01));
                }
                show.range = if show.range[0] == show.range[1] { before } else { show.range };
                ui.button("Stop showing").clicked()
            })
        });
        heading(ui, "Pixel", |ui| _ = self.inspect.pin.take_if(|_| ui.small_button("unpin").clicked()));
        let Some(explanation) = &self.inspection.explanation else {
            ui.label(
                RichText::new("Click a pixel, or point at it and press Enter, to see why it has its colour.")
                    .color(theme::FAINT),
            );
            return;
        };
        let clicked = pixel(ui, explanation, findings, &mut self.chosen_light);
        if let Some(read) = clicked.and_then(|step| step.read.clone()) {
            self.show_source(read.pass.map(Source::Pass));
            self.inspect.pin = Some(read.texel);
        } else if let Some(step) = clicked {
            // A range that holds this pixel's value, so that the picture is not all black or white.
            let most = step
                .value
                .iter()
                .take(3)
                .filter(|value| value.is_finite())
                .fold(1f32, |most, value| most.max(value.abs() as f32));
            let high = if most > 1.001 { (2.0 * most).ceil() } else { 1.0 };
            self.inspect.show = Some(Show {
                name: step.name.clone(),
                range: [if step.value.iter().any(|&value| value < 0.0) { -high } else { 0.0 }, high],
            });
        }
    }

    fn pinned(&self) -> Option<&Explanation> {
        self.inspection.explanation.as_ref().filter(|_| self.inspect.pin.is_some())
    }

    /// Rings the pinned pixel of the picture that fills `rect`.
    pub(super) fn mark_pin(&self, painter: &egui::Painter, rect: egui::Rect) {
        let Some(explanation) = self.pinned() else { return };
        let share = [0, 1].map(|axis| (explanation.pixel[axis] as f32 + 0.5) / self.screen.size[axis] as f32);
        for stroke in [(4.0, Color32::BLACK), (1.5, Color32::WHITE)] {
            painter.circle_stroke(rect.lerp_inside(share), 5.0, stroke);
        }
    }

    /// Draws the chosen light's vectors on the surface at the pinned pixel.
    pub(super) fn draw_vectors(&self, projector: &Projector) {
        let Some(explanation) = self.pinned() else { return };
        let reach = self.lab.view.map_or(1.0, |view| view.position.distance(view.target) * 0.14);
        let heaviest = explanation
            .vertices
            .iter()
            .filter(|vertex| !vertex.lights.is_empty())
            .max_by(|a, b| a.weight.unwrap_or(0.0).total_cmp(&b.weight.unwrap_or(0.0)));
        let lights = heaviest.map_or(&explanation.lights, |vertex| &vertex.lights);
        if let Some((light, point)) = lights
            .get(self.chosen_light)
            .or(lights.first())
            .and_then(|light| Some((light, DVec3::from(light.point?).as_vec3())))
        {
            for (letter, vector) in &light.vectors {
                let color = [("N", VALUE), ("L", Color32::from_rgb(255, 235, 120)), ("V", Color32::WHITE)]
                    .iter()
                    .find(|known| known.0 == letter)
                    .map_or(Color32::from_rgb(255, 130, 210), |known| known.1);
                projector.arrow(point, DVec3::from(*vector).as_vec3() * reach, letter, color);
            }
        }
    }
}
