use crate::value::table;
use glam::{Mat3, Vec3};

table! {
    /// A spin or an orbit.
    pub struct Motion {
        period: f64 = 0.0,
        axis: Vec3 = Vec3::Y,
        on: bool = true,
        center: Vec3 = Vec3::ZERO,
        phase: f64 = 0.0,
    }
}

impl Motion {
    /// The angle turned at a time, from 0 to 360.
    pub fn degrees(&self, time: f64) -> f64 {
        (self.phase + if self.on { 360.0 * (time / self.period).fract() } else { 0.0 }).rem_euclid(360.0)
    }

    /// The turn of a motion that may be absent.
    pub fn turn(motion: &Option<Self>, time: f64) -> Mat3 {
        motion.as_ref().map_or(Mat3::IDENTITY, |motion| {
            Mat3::from_axis_angle(motion.axis.normalize(), motion.degrees(time).to_radians() as f32)
        })
    }

    /// Where an orbit that may be absent has carried a position.
    pub fn carry(orbit: &Option<Self>, position: Vec3, time: f64) -> Vec3 {
        orbit.as_ref().map_or(position, |Self { center, .. }| *center + Self::turn(orbit, time) * (position - *center))
    }
}
