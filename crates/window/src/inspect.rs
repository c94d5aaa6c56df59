//! The debugger's part of a frame: the pinned pixel, the variable that is shown, and what `check` finds.

use eframe::egui::ColorImage;
use shadelab_base::Result;
use shadelab_cpu::Cpu;
use shadelab_debug::{Explanation, Finding, Show};
use shadelab_frame::{Backend, Frame};
use shadelab_scene::{Assets, Scene};

/// The colour of the stripes over the pixels of a finding.
const MARK: [u8; 3] = [255, 40, 200];

/// What the user has asked of the debugger.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inspect {
    pub pin: Option<[u32; 2]>,
    pub show: Option<Show>,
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

    pub fn run(&self, cpu: &mut Cpu, scene: &Scene, assets: &mut Assets, frame: &Frame) -> Result<Inspection> {
        let inside = self.pin.filter(|pin| pin[0] < frame.size[0] && pin[1] < frame.size[1]);
        let explanation = inside.map(|pin| shadelab_debug::explain(cpu, scene, frame, pin)).transpose()?;
        Ok(Inspection {
            explanation,
            findings: if self.check { shadelab_debug::check(cpu, scene, assets)? } else { Vec::new() },
        })
    }

    /// Draws the picture, or the variable in its place, with the findings' pixels striped.
    pub fn draw(&self, cpu: &mut Cpu, frame: &Frame, findings: &[Finding]) -> Result<ColorImage> {
        match &self.show {
            Some(show) => show.draw(cpu, frame)?,
            None => cpu.draw(frame)?,
        }
        let mut pixels = cpu.read().into_pixels();
        for [x, y] in findings.iter().flat_map(Finding::marked_pixels).filter(|[x, y]| (x + y) % 6 < 4) {
            pixels[(y * frame.size[0] + x) as usize] = MARK;
        }
        Ok(ColorImage::from_rgb(frame.size.map(|side| side as usize), pixels.as_flattened()))
    }
}
