//! The values that pass from one stage to the next, and how they are paired.

use crate::spirv::{BuiltIn, Decoration, Global, Id, Numeric, StorageClass, Type};
use crate::{Shader, Stage, user_name};
use shadelab_base::{Error, ErrorKind, Place, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    Smooth,
    NoPerspective,
    Flat,
}

/// Where in a multisampled pixel an input is worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointInPixel {
    Centre,
    /// The centre if the primitive covers the whole pixel, and else a point that it does cover.
    Centroid,
    /// Each sample, for which the shader has to run once each.
    Sample,
}

/// A number, vector or matrix among a stage's inputs or outputs.
#[derive(Clone, Debug)]
pub struct Varying {
    /// Its name in GLSL.
    pub name: String,
    pub(crate) driver_name: String,
    pub kind: Numeric,
    pub built_in: Option<BuiltIn>,
    pub location: Option<u32>,
    pub interpolation: Interpolation,
    pub point: PointInPixel,
    /// Whether the stage mentions the variable that it is part of, and whether it reaches this very part.
    pub used: bool,
    pub accessed: bool,
    pub place: Place,
    /// The variable that it is part of, and the index of its first scalar there.
    pub variable: Id,
    pub offset: usize,
    /// Where the variable is an array over a primitive's vertices, the scalars from one to the next.
    pub vertex_stride: Option<usize>,
    /// What it is paired by: its block's name or its own, and the path from there.
    root: String,
    path: String,
}

impl Varying {
    /// Which of the outputs of the stage before feeds this input.
    pub fn source(&self, outputs: &[Varying]) -> Option<usize> {
        outputs.iter().position(|output| match (self.built_in, self.location, output.location) {
            (Some(_), ..) => self.built_in == output.built_in && self.path == output.path,
            (_, Some(wanted), Some(given)) => wanted == given && self.path == output.path,
            _ => self.root == output.root && self.path == output.path,
        })
    }

    /// Which element of an array it is; 0 outside one.
    pub fn element(&self) -> usize {
        self.path.rsplit_once('[').and_then(|(_, index)| index.trim_end_matches(']').parse().ok()).unwrap_or(0)
    }
}

impl Shader {
    /// The stage's inputs, or its outputs.
    pub(crate) fn varyings(&self, class: StorageClass) -> Vec<Varying> {
        self.module
            .globals
            .iter()
            .filter(|global| global.class == class)
            .flat_map(|global| self.parts(global))
            .collect()
    }

    fn parts(&self, global: &Global) -> Vec<Varying> {
        let module = &self.module;
        let own = |decoration| module.decoration(global.id, None, decoration);
        let per_vertex = match self.stage {
            Stage::Vertex | Stage::Fragment => false,
            _ if own(Decoration::Patch).is_some() || own(Decoration::BuiltIn).is_some() => false,
            Stage::TessControl => true,
            _ => global.class == StorageClass::Input,
        };
        let kind = if per_vertex { module.block_of(global) } else { global.kind };
        let block = module.block_of(global);
        let is_block = module.decoration(block, None, Decoration::Block).is_some();
        let variable = module.name(global.id, None);
        let place = self.declaration(global);
        let mut offset = 0;
        let part = |(leaf, accessed): (crate::spirv::Leaf, bool)| {
            let Type::Numeric(numeric) = *leaf.kind else { return None };
            let decoration = |decoration| {
                leaf.member
                    .and_then(|(holder, member)| module.decoration(holder, Some(member), decoration))
                    .or(own(decoration))
            };
            let interpolation = match (decoration(Decoration::Flat), decoration(Decoration::NoPerspective)) {
                (Some(_), _) => Interpolation::Flat,
                (_, Some(_)) => Interpolation::NoPerspective,
                _ => Interpolation::Smooth,
            };
            let point = match (decoration(Decoration::Sample), decoration(Decoration::Centroid)) {
                (Some(_), _) => PointInPixel::Sample,
                (_, Some(_)) => PointInPixel::Centroid,
                _ => PointInPixel::Centre,
            };
            offset += numeric.size();
            let driver_name = format!("{variable}{}", leaf.path).trim_start_matches('.').to_owned();
            Some(Varying {
                name: user_name(&driver_name),
                driver_name,
                point,
                accessed,
                kind: numeric,
                built_in: decoration(Decoration::BuiltIn).and_then(BuiltIn::from_u32),
                location: own(Decoration::Location),
                interpolation,
                used: global.used,
                place: place.clone(),
                variable: global.id,
                offset: offset - numeric.size(),
                vertex_stride: per_vertex.then(|| module.size(kind)),
                root: user_name(if is_block { module.name(block, None) } else { variable }),
                path: leaf.path,
            })
        };
        let leaves = module.leaves(kind);
        // An array over a primitive's vertices has each leaf once for each.
        let reached = module.accessed_leaves(global);
        let accessed =
            Vec::from_iter((0..leaves.len()).map(|leaf| reached.iter().skip(leaf).step_by(leaves.len()).any(|&is| is)));
        leaves.into_iter().zip(accessed).filter_map(part).collect()
    }
}

/// Checks that each input of `later` has the type that `earlier` gives it.
pub(crate) fn check_types(earlier: &Shader, later: &Shader) -> Result<()> {
    for input in &later.inputs {
        if let Some(output) = input.source(&earlier.outputs).map(|index| &earlier.outputs[index])
            && output.kind != input.kind
        {
            let message =
                format!("`{}` is a {} here, but a {} at {}", input.name, input.kind, output.kind, output.place);
            return Err(Error::new(ErrorKind::Shader, message).at(input.place.clone()));
        }
    }
    Ok(())
}
