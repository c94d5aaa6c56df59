//! A control for each of the users' uniforms, whether the scene sets it or only a shader declares it.

use super::theme;
use super::widgets::{heading, pick_color, row};
use crate::lab::Edit;
use eframe::egui::{self, DragValue, RichText, Slider, SliderClamping, Ui};
use glam::DVec3;
use shadelab_compose::Audit;
use shadelab_scene::{Format, Holder, Look, Scene, Uniform};

/// Passes and objects past this many get no controls of their own.
const MOST_HOLDERS: usize = 64;

struct Row<'a> {
    holder: Holder,
    name: &'a str,
    uniform: &'a Uniform,
}

fn rows<'a>(scene: &'a Scene, audit: &'a Audit) -> Vec<Row<'a>> {
    let mut rows = Vec::<Row>::new();
    for (holder, uniforms) in scene.uniform_tables().take(1 + MOST_HOLDERS) {
        for (name, uniform) in uniforms.iter() {
            // What all that have it say alike gets one control for all.
            let mut others = scene.uniform_tables().filter_map(|(_, other)| other.get(name));
            let is_shared = scene.uniforms.get(name).is_none() && others.all(|other| other == uniform);
            if !is_shared || !rows.iter().any(|row| row.name == name) {
                rows.push(Row { holder: if is_shared { Holder::Scene } else { holder }, name, uniform });
            }
        }
    }
    let unset = audit.defaults.iter().filter(|(name, _)| !scene.uniform_names().any(|known| known == *name));
    rows.extend(unset.map(|(name, uniform)| Row { holder: Holder::Scene, name, uniform }));
    rows.retain(|row| {
        matches!(row.uniform, Uniform::Numbers { values, .. } if values.len() <= 16)
            && !audit.samplers.contains(row.name)
    });
    rows.sort_by_key(|row| row.holder != Holder::Scene);
    rows
}

pub(super) fn show(ui: &mut Ui, scene: &Scene, audit: &Audit, edits: &mut Vec<Edit>) {
    let rows = rows(scene, audit);
    if !rows.is_empty() {
        heading(ui, "Uniforms", |_| {});
    }
    for group in rows.chunk_by(|a, b| a.holder == b.holder) {
        let (title, table) = match group[0].holder {
            Holder::Scene => (None, "uniforms".into()),
            Holder::Object(index) => (Some(scene.object_name(index)), format!("{}.uniforms", scene.object_path(index))),
            Holder::Pass(index) => (Some(scene.pass_name(index)), format!("{}.uniforms", scene.pass_path(index))),
        };
        if let Some(title) = title {
            ui.label(RichText::new(title).small().color(theme::TEXT));
        }
        for &Row { name, uniform, .. } in group {
            let path = format!("{table}.{name}");
            let mut changed = uniform.clone();
            if scene.origin.format == Format::Shader {
                guess_range(ui, &path, &mut changed, audit.whole.contains(name));
            }
            if ui.push_id(&path, |ui| row(ui, name, |ui| control(ui, name, &mut changed, audit))).inner {
                edits.extend(changed.plain_value().map(|value| Edit::set(path, value)));
            }
        }
    }
}

/// A lone shader has no scene to give a number its range, so that goes by the value that it first had.
fn guess_range(ui: &Ui, path: &str, uniform: &mut Uniform, is_whole: bool) {
    if let Uniform::Numbers { values, range: range @ None, .. } = uniform
        && let [value] = values[..]
    {
        let most = (2.0 * value.abs()).max(if is_whole { 10.0 } else { 1.0 });
        let guess = [if value < 0.0 { -most } else { 0.0 }, most];
        *range = Some(ui.data_mut(|data| *data.get_temp_mut_or(egui::Id::unique(("range", path)), guess)));
    }
}

fn control(ui: &mut Ui, name: &str, uniform: &mut Uniform, audit: &Audit) -> bool {
    let Uniform::Numbers { values, range, look } = uniform else { return false };
    let whole = audit.whole.contains(name);
    let lower = name.to_lowercase();
    let sounds_like_color =
        ["col", "paint", "tint", "ambient", "diffuse", "specular", "albedo"].iter().any(|word| lower.contains(word));
    match (&mut values[..], *range) {
        ([value], _) if *look == Look::Flag || audit.flags.contains(name) => {
            let mut on = *value != 0.0;
            let changed = ui.checkbox(&mut on, "").changed();
            *value = u8::from(on).into();
            changed
        }
        ([value], Some([min, max])) => {
            let slider = Slider::new(value, min..=max).clamping(SliderClamping::Never);
            ui.add(if whole { slider.integer() } else { slider.max_decimals(4) }).changed()
        }
        ([red, green, blue, alpha @ ..], None) if alpha.len() <= 1 && (*look == Look::Color || sounds_like_color) => {
            let mut rgb = DVec3::new(*red, *green, *blue).as_vec3();
            let picked = pick_color(ui, &mut rgb);
            if picked {
                [*red, *green, *blue] = rgb.to_array().map(|channel| (f64::from(channel) * 1000.0).round() / 1000.0);
            }
            alpha.iter_mut().any(|alpha| ui.add(DragValue::new(alpha).speed(0.005).prefix("alpha ")).changed())
                || picked
        }
        (values, range) => {
            let size = egui::vec2((ui.available_width() + 5.0) / values.len().min(4) as f32 - 5.0, 20.0);
            let drag = |ui: &mut Ui, value: &mut f64| {
                let [min, max] = range.unwrap_or([f32::MIN, f32::MAX].map(f64::from));
                let speed = if whole { 0.1 } else { 0.005 * value.abs().max(1.0) };
                ui.add_sized(
                    size,
                    DragValue::new(value)
                        .range(min..=max)
                        .clamp_existing_to_range(false)
                        .speed(speed)
                        .max_decimals(if whole { 0 } else { 3 }),
                )
                .changed()
            };
            ui.spacing_mut().interact_size.x = 0.0;
            ui.vertical(|ui| {
                values
                    .chunks_mut(4)
                    .map(|line| {
                        ui.horizontal(|ui| line.iter_mut().map(|value| u8::from(drag(ui, value))).sum::<u8>()).inner
                    })
                    .sum::<u8>()
            })
            .inner
                > 0
        }
    }
}
