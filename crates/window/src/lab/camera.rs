//! The orbit and the fly camera. Both only set the camera's settings.

use super::{Edit, Lab, number, vector};
use glam::{Quat, Vec2, Vec3};
use shadelab_compose::{Composer, View};
use shadelab_scene::Control;

/// How far the view turns for a drag over the picture's whole height, in radians.
const TURN_PER_HEIGHT: f32 = 4.0;
/// How near the view comes to looking straight up or down, in radians.
const POLE_GAP: f32 = 0.02;

/// Distances are in heights of the picture, with y down.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gesture {
    /// Round the target, or with the fly camera on the spot.
    Turn(Vec2),
    Pan(Vec2),
    /// Notches of the wheel, away from the user.
    Zoom(f32),
    /// Right, up and ahead, for some seconds.
    Fly(Vec3, f32),
}

fn turned(ahead: Vec3, up: Vec3, by: Vec2) -> Vec3 {
    let from_up = ahead.angle_between(up);
    let pitch = from_up - (from_up + by.y).clamp(POLE_GAP, std::f32::consts::PI - POLE_GAP);
    Quat::from_axis_angle(up, -by.x) * Quat::from_axis_angle(ahead.cross(up).normalize(), pitch) * ahead
}

impl Lab {
    pub fn flies(&self) -> bool {
        self.scene.settings.camera.control == Control::Fly
    }

    /// The camera as it is now, which the last frame may lag behind.
    fn camera(&self) -> Option<View> {
        if self.scene.settings.camera.position.is_some() {
            Composer::default().view(&self.scene).ok()
        } else {
            self.view
        }
    }

    pub fn move_camera(&mut self, gesture: Gesture) {
        let Some(mut view) = self.camera() else { return };
        let before = view;
        let ahead = view.target - view.position;
        let up = view.up.normalize();
        let distance = ahead.length();
        let right = ahead.cross(up).normalize();
        let mut shift = Vec3::ZERO;
        match gesture {
            Gesture::Turn(by) if self.flies() => {
                view.target = view.position + turned(ahead, up, by * view.fov_degrees.to_radians() * 1.5)
            }
            Gesture::Turn(by) => view.position = view.target - turned(ahead, up, by * TURN_PER_HEIGHT),
            Gesture::Pan(by) => {
                let height = view.ortho.unwrap_or(2.0 * distance * (view.fov_degrees.to_radians() / 2.0).tan());
                shift = (right.cross(ahead / distance) * by.y - right * by.x) * height;
            }
            Gesture::Zoom(notches) if view.ortho.is_some() => {
                view.ortho = view.ortho.map(|height| height * 0.9f32.powf(notches))
            }
            Gesture::Zoom(notches) if self.flies() => {
                view.fov_degrees = (view.fov_degrees - 2.0 * notches).clamp(1.0, 120.0)
            }
            Gesture::Zoom(notches) => {
                view.position = view.target
                    - ahead / distance
                        * (distance * 0.9f32.powf(notches))
                            .clamp(view.near.max(1e-4).min(distance), (view.far * 0.8).max(distance))
            }
            // The speed goes by the scene's own scale: the way to the target in under two seconds.
            Gesture::Fly(way, seconds) => {
                shift = (right * way.x + up * way.y + ahead / distance * way.z).normalize_or_zero()
                    * distance
                    * 0.6
                    * seconds
            }
        }
        let mut changes = vec![("position", vector(view.position + shift)), ("target", vector(view.target + shift))];
        changes.extend((view.fov_degrees != before.fov_degrees).then(|| ("fov", number(view.fov_degrees))));
        changes.extend(view.ortho.filter(|_| view.ortho != before.ortho).map(|height| ("ortho", number(height))));
        // What framing or a view from straight above chose has to be said, now that the camera has moved.
        if self.scene.settings.camera.position.is_none() {
            changes.extend([("near", number(view.near)), ("far", number(view.far))]);
        }
        changes
            .extend((self.scene.settings.camera.up.is_none() && view.up != Vec3::Y).then(|| ("up", vector(view.up))));
        // A move that would make no sense, such as one past what a float holds, is not made.
        drop(self.edit(Edit::Set(changes.into_iter().map(|(key, value)| (format!("camera.{key}"), value)).collect())));
    }

    pub fn reset_view(&mut self) {
        self.edits.retain(|edit| !edit.is_of_view() || edit.paths().any(|path| path == "camera.control"));
        self.replay_at_this_time();
    }
}
