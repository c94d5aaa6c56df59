//! The picture, and what the mouse does in it.

use super::overlays::Projector;
use super::{App, SPLITS, theme};
use crate::lab::Gesture;
use eframe::egui::{
    self, Align2, CursorGrab, CursorIcon, Event, FontId, Key, PointerButton, Rect, Response, Sense, Stroke, Ui,
    ViewportCommand, pos2, vec2,
};
use glam::Vec2;
use shadelab_scene::LightType;

/// How near the pointer has to be to a light to take it, in points.
const REACH: f32 = 16.0;

pub(super) struct Viewport {
    pub pixels: [u32; 2],
    /// Where a split view's pictures meet, from 0 to 1.
    pub divider: f32,
    /// Whether the fly camera has the mouse.
    pub captured: bool,
    held_light: Option<usize>,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { pixels: [0; 2], divider: 0.5, captured: false, held_light: None }
    }
}

impl App {
    pub(super) fn picture(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
        let rect = response.rect;
        self.viewport.pixels = [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round() as u32);
        painter.rect_filled(rect, 0.0, theme::BACKDROP);
        let is_picture = self.source().is_none();
        let size = vec2(self.screen.size[0] as f32, self.screen.size[1] as f32);
        let shown = if is_picture {
            rect
        } else {
            Rect::from_center_size(rect.center(), size * (rect.size() / size).min_elem())
        };
        self.screen.paint(&painter, shown, self.viewport.divider);
        let clip_from_world = self.screen.clip_from_world.filter(|_| is_picture);
        let projector = clip_from_world.map(|clip_from_world| Projector { painter: &painter, rect, clip_from_world });
        if let Some(projector) = &projector {
            projector.aids(&self.lab, self.aids);
        }
        if self.audit.uses_mouse {
            self.feed_mouse(&response, shown);
        }
        let drags_light = projector.is_some_and(|projector| self.drag_light(ui, &response, &projector));
        if !drags_light && !self.lab.scene.is_flat() {
            self.steer(ui, &response);
        }
        self.pin(ui, &response, shown);
        if let Some(projector) = &projector {
            self.draw_vectors(projector);
        }
        self.mark_pin(&painter, shown);
        self.divider(ui, rect);
        self.hud(ui, rect);
    }

    /// Lets the user drag a light's marker. Returns whether they are.
    fn drag_light(&mut self, ui: &Ui, response: &Response, projector: &Projector) -> bool {
        let time = self.lab.time();
        let lights = &self.lab.scene.lights;
        let pointer =
            ui.input(|input| input.pointer.press_origin()).or(response.hover_pos()).filter(|_| !self.viewport.captured);
        let shown = lights
            .iter()
            .enumerate()
            .filter(|(_, light)| light.on && light.r#type != LightType::Directional && light.follow.is_none());
        let distances = shown
            .filter_map(|(index, light)| Some((projector.point(light.position_at(time))?.distance(pointer?), index)));
        let near = distances
            .filter(|(distance, _)| *distance < REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index);
        if response.drag_started_by(PointerButton::Primary) || !response.dragged() {
            self.viewport.held_light = near.filter(|_| response.dragged());
        }
        let Some(index) =
            self.viewport.held_light.or(near.filter(|_| !response.dragged())).filter(|&index| index < lights.len())
        else {
            return false;
        };
        let position = lights[index].position_at(time);
        projector.ring(position, &self.lab.scene.light_name(index));
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| self.viewport.held_light.is_some()) {
            let moved = self.lab.move_light(index, projector.under(pointer, position));
            self.report(moved);
        }
        self.viewport.held_light.is_some()
    }

    /// Pins the pixel that is clicked, or pointed at when Enter is pressed: the middle one while the mouse is captured.
    fn pin(&mut self, ui: &Ui, response: &Response, shown: Rect) {
        let pressed = ui.input(|input| input.key_pressed(Key::Enter))
            && self.dialog.is_none()
            && ui.memory(|memory| memory.focused().is_none());
        let at = if self.viewport.captured { Some(response.rect.center()) } else { response.hover_pos() };
        let is_clicked = response.clicked() && !self.lab.flies() && (self.debugging || !self.audit.uses_mouse);
        if let Some(at) = at.filter(|&at| shown.contains(at) && (pressed || is_clicked)) {
            let share = (at - shown.min) / shown.size();
            // The picture on screen may be a coarse one, which the debugger's will replace.
            let full = self.pace.still_size(&self.lab.scene, self.viewport.pixels, false);
            let size = if self.source().is_none() { full } else { self.screen.size };
            self.inspect.pin = Some([0, 1].map(|axis| ((share[axis] * size[axis] as f32) as u32).min(size[axis] - 1)));
            self.debugging = true;
            self.capture(ui, false);
        }
    }

    fn capture(&mut self, ui: &Ui, captured: bool) {
        if std::mem::replace(&mut self.viewport.captured, captured) != captured {
            // macOS can only lock the pointer, and X11 only confine it.
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            ui.ctx().send_viewport_cmd(ViewportCommand::CursorGrab(if captured { grab } else { CursorGrab::None }));
            ui.ctx().send_viewport_cmd(ViewportCommand::CursorVisible(!captured));
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let in_heights = |by: egui::Vec2| Vec2::new(by.x, by.y) / response.rect.height();
        let (escaped, shift, wheel, pinch) = ui.input(|input| {
            (
                input.key_pressed(Key::Escape) || !input.focused,
                input.modifiers.shift,
                input.smooth_scroll_delta.y,
                input.zoom_delta(),
            )
        });
        let moved = ui.input(|input| {
            input
                .events
                .iter()
                .map(|event| if let Event::MouseMoved(by) = event { in_heights(*by) } else { Vec2::ZERO })
                .sum::<Vec2>()
        });
        let pans = response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) || shift;
        match (self.viewport.captured, in_heights(response.drag_delta())) {
            (true, _) if moved != Vec2::ZERO => self.lab.move_camera(Gesture::Turn(moved)),
            (false, by) if by != Vec2::ZERO => {
                self.lab.move_camera(if pans { Gesture::Pan(by) } else { Gesture::Turn(by) })
            }
            _ => {}
        }
        let notches = wheel / 40.0 + pinch.ln() * 10.0;
        if notches != 0.0 && (response.hovered() || self.viewport.captured) {
            self.lab.move_camera(Gesture::Zoom(notches));
        }
        self.capture(
            ui,
            (self.viewport.captured || response.clicked()) && self.lab.flies() && !escaped && self.dialog.is_none(),
        );
    }

    fn divider(&mut self, ui: &Ui, rect: Rect) {
        let Some(split) = self.aids.split else { return };
        let x = rect.left() + rect.width() * self.viewport.divider;
        let grip = ui
            .interact(
                Rect::from_x_y_ranges(x - 9.0..=x + 9.0, rect.y_range()),
                ui.scope_id().with("divider"),
                Sense::DRAG,
            )
            .on_hover_cursor(CursorIcon::ResizeHorizontal);
        if let Some(pointer) = grip.interact_pointer_pos() {
            self.viewport.divider = ((pointer.x - rect.left()) / rect.width()).clamp(0.02, 0.98);
        }
        let painter = ui.painter();
        let middle = pos2(x, rect.bottom() - 40.0);
        painter.vline(x, rect.y_range(), Stroke::new(1.5, theme::ACCENT));
        painter.circle(middle, 7.0, theme::BACKDROP, Stroke::new(2.0, theme::ACCENT));
        for (name, (side, anchor)) in
            SPLITS[split].0.split(" | ").zip([(-1.0, Align2::RIGHT_CENTER), (1.0, Align2::LEFT_CENTER)])
        {
            painter.text(middle + vec2(16.0 * side, 0.0), anchor, name, FontId::proportional(15.0), theme::ACCENT);
        }
    }
}
