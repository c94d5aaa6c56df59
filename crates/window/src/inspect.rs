//! The debugger's part of a frame: the pinned pixel, the variable that is shown, and what `check` finds.

use eframe::egui::ColorImage;
use shadelab_base::Result;
use shadelab_compose::Composer;
use shadelab_cpu::Cpu;
use shadelab_debug::{Explanation, Finding, Show};
use shadelab_frame::{Backend, Frame};
use shadelab_scene::Scene;

/// The colour of the stripes over the pixels of a finding.
const MARK: [u8; 3] = [255, 40, 200];

/// What the user has asked of the debugger.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inspect {
    pub pin: Option<[u32; 2]>,
    pub show: Option<Show>,
    /// The pass whose result is shown in place of the picture.
    pub pass: Option<String>,
    pub check: bool,
}

#[derive(Default)]
pub(crate) struct Inspection {
    pub explanation: Option<Explanation>,
    pub findings: Vec<Finding>,
}

impl Inspect {
    /// Whether the picture has to come from the `cpu` back end, which is the one that can be watched.
    pub fn is_on(&self) -> bool {
        *self != Self::default()
    }

    pub fn run(&self, cpu: &mut Cpu, scene: &Scene, composer: &mut Composer, frame: &Frame) -> Result<Inspection> {
        let [width, height] = frame.screen().size;
        let is_of_screen = self.pass.is_none() && frame.shown == Frame::SCREEN;
        let inside = self.pin.filter(|&[x, y]| !is_of_screen || (x < width && y < height));
        let explain = |pin| shadelab_debug::explain(cpu, scene, frame, pin, self.pass.as_deref());
        Ok(Inspection {
            explanation: inside.map(explain).transpose()?,
            findings: if self.check { shadelab_debug::check(cpu, scene, composer, frame)? } else { Vec::new() },
        })
    }

    /// Draws the picture, or the variable or the pass in its place, with the findings' pixels striped.
    pub fn draw(&self, cpu: &mut Cpu, frame: &Frame, findings: &[Finding]) -> Result<ColorImage> {
        let image = match (&self.show, &self.pass) {
            (Some(show), pass) => show.draw(cpu, frame, pass.as_deref())?,
            (None, Some(pass)) => shadelab_debug::draw_until(cpu, frame, pass)?,
            (None, None) => cpu.draw(frame).map(|()| cpu.read())?,
        };
        let size = image.size();
        let mut pixels = image.into_pixels();
        let marked = findings.iter().filter(|_| self.pass.is_none()).flat_map(Finding::marked_pixels);
        for [x, y] in marked.filter(|[x, y]| (x + y) % 6 < 4) {
            pixels[(y * size[0] + x) as usize] = MARK;
        }
        Ok(ColorImage::from_rgb(size.map(|side| side as usize), pixels.as_flattened()))
    }
}
