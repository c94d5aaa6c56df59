//! What is painted over the picture in the scene's own space: axes, cones and handles.

use super::{Aids, theme};
use crate::lab::Lab;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};
use glam::{Mat4, Vec3, Vec4};
use shadelab_scene::LightType;

#[derive(Clone, Copy)]
pub(super) struct Projector<'a> {
    pub painter: &'a Painter,
    pub rect: Rect,
    pub clip_from_world: Mat4,
}

impl Projector<'_> {
    fn on_screen(&self, clip: Vec4) -> Pos2 {
        self.rect.center() + vec2(clip.x, -clip.y) / clip.w * self.rect.size() / 2.0
    }

    /// Where a point is on screen, unless it is behind the camera.
    pub fn point(&self, world: Vec3) -> Option<Pos2> {
        Some(self.clip_from_world * world.extend(1.0)).filter(|clip| clip.z > -clip.w).map(|clip| self.on_screen(clip))
    }

    /// The point under the pointer that is as deep in the picture as `like`.
    pub fn under(&self, pointer: Pos2, like: Vec3) -> Vec3 {
        let at = (pointer - self.rect.center()) / self.rect.size() * 2.0;
        let matrix = self.clip_from_world.as_dmat4();
        matrix
            .inverse()
            .project_point3(glam::dvec3(at.x.into(), (-at.y).into(), matrix.project_point3(like.into()).z))
            .as_vec3()
    }

    fn line(&self, ends: [Vec3; 2], stroke: Stroke) {
        let [a, b] = ends.map(|end| self.clip_from_world * end.extend(1.0));
        let before_a = a.z + a.w;
        let before_b = b.z + b.w;
        let cut = a.lerp(b, before_a / (before_a - before_b));
        if before_a > 0.0 || before_b > 0.0 {
            self.painter.line_segment(
                [(a, before_a), (b, before_b)]
                    .map(|(end, before)| self.on_screen(if before > 0.0 { end } else { cut })),
                stroke,
            );
        }
    }

    pub fn arrow(&self, from: Vec3, way: Vec3, label: &str, color: Color32) {
        self.line([from, from + way], Stroke::new(2.0, color));
        let Some((tail, tip)) = self.point(from).zip(self.point(from + way)) else { return };
        let along = (tip - tail).normalized();
        let head =
            vec![tip + along * 4.0, tip - along * 7.0 + along.rot90() * 4.5, tip - along * 7.0 - along.rot90() * 4.5];
        self.painter.add(eframe::egui::Shape::convex_polygon(head, color, Stroke::NONE));
        self.painter.text(tip + along * 14.0, Align2::CENTER_CENTER, label, FontId::proportional(14.0), color);
    }

    pub fn ring(&self, world: Vec3, label: &str) {
        if let Some(centre) = self.point(world) {
            self.painter.circle_stroke(centre, 15.0, Stroke::new(1.5, theme::ACCENT));
            self.painter.text(
                pos2(centre.x + 21.0, centre.y),
                Align2::LEFT_CENTER,
                label,
                FontId::proportional(13.0),
                theme::ACCENT,
            );
        }
    }

    fn cone(&self, apex: Vec3, axis: Vec3, degrees: f32, stroke: Stroke) {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let (across, up) = axis.normalize().any_orthonormal_pair();
        let rim = |step: u32| {
            let (y, x) = (step as f32 / 48.0 * std::f32::consts::TAU).sin_cos();
            apex + axis * cosine + (across * x + up * y) * sine * axis.length()
        };
        for step in 0..48 {
            self.line([rim(step), rim(step + 1)], stroke);
        }
        for step in (0..48).step_by(6) {
            self.line([apex, rim(step)], stroke);
        }
    }

    pub fn aids(&self, lab: &Lab, aids: Aids) {
        if aids.axes {
            for (axis, label, color) in
                [(Vec3::X, "X", [255, 105, 97]), (Vec3::Y, "Y", [120, 220, 120]), (Vec3::Z, "Z", [110, 160, 255])]
            {
                self.arrow(Vec3::ZERO, axis * 1.5, label, Color32::from_rgb(color[0], color[1], color[2]));
            }
        }
        let reach = lab.view.map_or(4.0, |view| view.position.distance(view.target) * 0.6);
        for light in lab
            .scene
            .lights
            .iter()
            .filter(|light| aids.cones && light.on && light.follow.is_none() && light.r#type == LightType::Spot)
        {
            let apex = light.position_at(lab.time());
            let axis = light.direction.normalize() * light.range.unwrap_or(reach);
            self.cone(apex, axis, light.cutoff, Stroke::new(1.2, theme::ACCENT.gamma_multiply(0.8)));
            if let Some(inner) = light.inner {
                self.cone(apex, axis, inner, Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.35)));
            }
        }
    }
}
