//! A control for each of the users' uniforms, whether the scene sets it or only a shader declares it.

use super::theme;
use super::widgets::{heading, pick_color, row};
use crate::lab::Edit;
use eframe::egui::{self, DragValue, RichText, Slider, SliderClamping, Ui};
use glam::DVec3;
use shadelab_scene::{Audit, Look, Scene, Uniform};

/// Objects past this many get no controls of their own.
const MOST_OBJECTS: usize = 64;

pub(super) fn show(ui: &mut Ui, scene: &Scene, audit: &Audit, edits: &mut Vec<Edit>) {
    let mut rows = Vec::from_iter(scene.uniforms.iter().map(|(name, uniform)| (None, name, uniform)));
    for (index, object) in scene.objects.iter().enumerate().take(MOST_OBJECTS) {
        for (name, uniform) in object.uniforms.iter() {
            // What all objects that have it say alike gets one control for all.
            let mut others = scene.objects.iter().filter_map(|other| other.uniforms.get(name));
            let shared = scene.uniforms.get(name).is_none() && others.all(|other| other == uniform);
            if !shared || !rows.iter().any(|row| row.1 == name) {
                rows.push(((!shared).then_some(index), name, uniform));
            }
        }
    }
    rows.extend(
        audit
            .defaults
            .iter()
            .filter(|(name, _)| !scene.uniform_names().any(|known| known == *name))
            .map(|(name, uniform)| (None, name, uniform)),
    );
    rows.retain(|(_, name, uniform)| {
        matches!(uniform, Uniform::Numbers { values, .. } if values.len() <= 16) && !audit.samplers.contains(*name)
    });
    rows.sort_by_key(|row| row.0);
    if !rows.is_empty() {
        heading(ui, "Uniforms", |_| {});
    }
    let mut last = None;
    for (object, name, uniform) in rows {
        if let Some(index) = object.filter(|_| std::mem::replace(&mut last, object) != object) {
            ui.label(RichText::new(scene.object_name(index)).small().color(theme::TEXT));
        }
        let path =
            object.map_or(format!("uniforms.{name}"), |index| format!("{}.uniforms.{name}", scene.object_path(index)));
        let mut changed = uniform.clone();
        if ui.push_id(&path, |ui| row(ui, name, |ui| control(ui, name, &mut changed, audit))).inner {
            edits.extend(changed.plain_value().map(|value| Edit::set(path, value)));
        }
    }
}

fn control(ui: &mut Ui, name: &str, uniform: &mut Uniform, audit: &Audit) -> bool {
    let Uniform::Numbers { values, range, look } = uniform else { return false };
    let (whole, lower) = (audit.whole.contains(name), name.to_lowercase());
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
