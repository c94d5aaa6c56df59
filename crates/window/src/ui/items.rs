//! The panel's lists of lights and objects.

use super::theme;
use super::widgets::{Form, heading, row};
use crate::lab::Edit;
use eframe::egui::{self, RichText, Ui};
use glam::Vec3;
use shadelab_compose::View;
use shadelab_scene::{Color, Diffuse, Light, LightType, MATERIALS, Motion, Object, Scale, Scene, Shape, Tint};
use std::ops::Range;

/// A long list is shown this many at a time.
const PAGE: usize = 16;

fn page(ui: &mut Ui, list: &str, count: usize) -> Range<usize> {
    let id = ui.scope_id().with(list);
    let mut first = ui.data(|data| data.get_temp(id)).unwrap_or(0usize).min(count.saturating_sub(PAGE));
    if count > PAGE {
        row(ui, "from", |ui| ui.add(egui::Slider::new(&mut first, 0..=count - PAGE)));
    }
    ui.data_mut(|data| data.insert_temp(id, first));
    first..count.min(first + PAGE)
}

/// A row that folds out, with a button that removes what it stands for.
fn entry(
    ui: &mut Ui,
    form: &mut Form,
    note: &str,
    head: impl FnOnce(&mut Ui, &mut Form) -> bool,
    body: impl FnOnce(&mut Ui, &mut Form),
) {
    let state = egui::collapsing_header::CollapsingState::load_with_default_open(
        ui.ctx(),
        ui.scope_id().with(&form.path),
        false,
    );
    let mut clicked = false;
    let mut header = state.show_header(ui, |ui| {
        clicked = head(ui, form);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui
                .add(egui::Button::new(RichText::new("×").color(theme::FAINT)).frame_when_inactive(false))
                .on_hover_text("Remove")
                .clicked()
            {
                form.edits.push(Edit::Remove(form.path.clone()));
            }
            ui.label(RichText::new(note).small().color(theme::FAINT));
        });
    });
    if clicked {
        header.toggle();
    }
    header.body(|ui| body(ui, form));
}

fn name(ui: &mut Ui, name: &str) -> bool {
    ui.add(egui::Label::new(name).truncate().sense(egui::Sense::click())).clicked()
}

fn add_menu(ui: &mut Ui, words: &[&'static str]) -> Option<usize> {
    ui.menu_button(RichText::new("+ add").small(), |ui| {
        (0..words.len()).filter(|&index| ui.button(words[index]).clicked()).max()
    })
    .inner
    .flatten()
}

fn unused_name(scene: &Scene, word: &str) -> Option<String> {
    (1..).map(|count| format!("{word}{count}")).find(|name| scene.get(name).is_err())
}

/// Where the camera looks, and how far that is.
fn focus(view: Option<View>) -> (Vec3, f32) {
    view.map_or((Vec3::ZERO, 5.0), |view| (view.target, view.position.distance(view.target)))
}

fn motion(ui: &mut Ui, form: &mut Form, key: &str, motion: &Option<Motion>) {
    for motion in motion.iter() {
        row(ui, key, |ui| form.flag(ui, &format!("{key}.on"), &format!("once in {:.1} s", motion.period), motion.on));
    }
}

pub(super) fn lights(ui: &mut Ui, scene: &Scene, view: Option<View>, edits: &mut Vec<Edit>) {
    heading(ui, "Lights", |ui| {
        let (target, distance) = focus(view);
        edits.extend(add_menu(ui, LightType::WORDS).map(|index| {
            let r#type = LightType::ALL[index];
            let offset = Vec3::new(-0.2, 0.28, 0.15) * distance;
            let marker = (r#type != LightType::Directional).then_some(distance * 0.02);
            let placed = Light {
                position: target + offset,
                direction: -offset.normalize(),
                marker,
                cutoff: 30.0,
                ..Light::default()
            };
            Edit::AddLight(Box::new(Light { name: unused_name(scene, LightType::WORDS[index]), r#type, ..placed }))
        }));
    });
    for index in page(ui, "lights", scene.lights.len()) {
        let light = &scene.lights[index];
        let mut form = Form { path: scene.light_path(index), edits };
        let head = |ui: &mut Ui, form: &mut Form| {
            ui.spacing_mut().interact_size.x = 0.0;
            form.flag(ui, "on", "", light.on);
            name(ui, &scene.light_name(index))
        };
        entry(ui, &mut form, LightType::WORDS[light.r#type as usize], head, |ui, form| {
            form.choice(ui, "type", LightType::WORDS, light.r#type as usize);
            for (key, color) in [("ambient", light.ambient), ("diffuse", light.diffuse), ("specular", light.specular)] {
                form.color(ui, key, color);
            }
            if light.r#type != LightType::Directional {
                form.vector(ui, "position", light.position, 0.02);
                form.vector(ui, "attenuation", light.attenuation, 0.003);
                if let Some(range) = light.range {
                    form.slider(ui, "range", range, 0.1..=100.0);
                }
            }
            if light.r#type != LightType::Point {
                form.vector(ui, "direction", light.direction, 0.01);
            }
            if light.r#type == LightType::Spot {
                form.slider(ui, "cutoff", light.cutoff, light.inner.unwrap_or(0.0)..=90.0);
                form.slider(ui, "inner", light.inner.unwrap_or(light.cutoff), 0.0..=light.cutoff);
                form.slider(ui, "exponent", light.exponent, 0.0..=128.0);
            }
            motion(ui, form, "orbit", &light.orbit);
        });
    }
}

pub(super) fn objects(ui: &mut Ui, scene: &Scene, view: Option<View>, edits: &mut Vec<Edit>) {
    heading(ui, "Objects", |ui| {
        let (target, distance) = focus(view);
        edits.extend(add_menu(ui, Shape::WORDS).map(|index| {
            let mut object = Object::of(Shape::ALL[index]);
            object.name = unused_name(scene, Shape::WORDS[index]);
            object.position = target + Vec3::X * distance * 0.25;
            object.scale = Scale(Vec3::splat(distance * 0.08));
            Edit::AddObject(Box::new(object))
        }));
    });
    for index in page(ui, "objects", scene.objects.len()) {
        let object = &scene.objects[index];
        let mut form = Form { path: scene.object_path(index), edits };
        let preset = object.material.preset.unwrap_or(if object.material.given { "custom" } else { "default" });
        entry(
            ui,
            &mut form,
            if object.shader.is_some() { "shader" } else { preset },
            |ui, _| name(ui, &scene.object_name(index)),
            |ui, form| {
                row(ui, "material", |ui| {
                    egui::ComboBox::from_id_salt("preset")
                        .selected_text(preset)
                        .width(ui.available_width())
                        .height(420.0)
                        .show_ui(ui, |ui| {
                            for (name, _) in MATERIALS
                                .iter()
                                .filter(|(name, _)| ui.selectable_label(preset == *name, *name).clicked())
                            {
                                form.set("material", *name);
                            }
                        });
                });
                let colors = &object.material.colors;
                let diffuse: Option<Color> =
                    if let Diffuse::Color(color) = colors.diffuse { Some(color) } else { None };
                for (key, color) in [
                    ("material.ambient", Some(colors.ambient)),
                    ("material.diffuse", diffuse),
                    ("material.specular", Some(colors.specular)),
                ] {
                    if let Some(color) = color {
                        form.color(ui, key, color);
                    }
                }
                form.slider(ui, "material.shininess", colors.shininess, 1.0..=256.0);
                if let Tint::Color(tint) = object.tint {
                    form.color(ui, "tint", tint);
                }
                form.vector(ui, "position", object.position, 0.02);
                form.vector(ui, "rotation", object.rotation, 1.0);
                form.vector(ui, "scale", object.scale.0, 0.01);
                motion(ui, form, "spin", &object.spin);
                motion(ui, form, "orbit", &object.orbit);
            },
        );
    }
}
