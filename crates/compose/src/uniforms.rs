//! Fills a program's uniform blocks: first what is built in, then the scene's values, the pass's and the object's.

use crate::bindings::is_own;
use crate::built_in::BuiltIn;
use crate::placed::Placed;
use crate::plan::Plan;
use crate::world::Moment;
use rustc_hash::FxHashSet;
use shadelab_base::{Error, Result};
use shadelab_scene::{Binding, Holder, Uniform};
use std::sync::Arc;

type Blocks = Vec<Arc<[u32]>>;

/// A uniform's value, and who gives it.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub holder: Holder,
    pub name: &'a str,
    pub uniform: &'a Uniform,
}

impl Given<'_> {
    pub fn path(&self) -> String {
        format!("{}.{}", self.holder.path(), self.name)
    }
}

/// What all of a program's draws in one run of a pass have in common.
pub(crate) struct Shared<'a> {
    /// The blocks that each draw starts from. Those that it does not change stay shared.
    blocks: Blocks,
    /// The built-in uniforms that differ from object to object, and are not set by the scene or the pass.
    built_in: Vec<(usize, BuiltIn)>,
    /// Those of the scene and the pass that are bound to whichever object is being drawn.
    own: Vec<Given<'a>>,
}

/// Writes the uniforms of one draw.
pub(crate) struct Writer<'w, 'a> {
    pub moment: &'w Moment<'a>,
    pub plan: &'w Plan,
    pub placed: &'w Placed<'a>,
    pub is_lenient: bool,
}

impl<'a> Moment<'a> {
    /// What the scene and the pass give to every object, in the order that it is written.
    pub fn inherited(&self) -> impl Iterator<Item = Given<'a>> {
        let pass = self.pass;
        let of_pass = Holder::Pass(self.pass_index);
        let scene = self.world.scene.uniforms.iter().filter(|(name, _)| pass.uniforms.get(name).is_none());
        let scene = scene.map(|(name, uniform)| Given { holder: Holder::Scene, name, uniform });
        scene.chain(pass.uniforms.iter().map(move |(name, uniform)| Given { holder: of_pass, name, uniform }))
    }

    /// What an object gets for a name.
    pub fn given<'g>(&self, placed: &Placed<'g>, name: &'g str) -> Option<Given<'g>>
    where
        'a: 'g,
    {
        let own = placed.index.map(|index| (Holder::Object(index), &placed.object.uniforms));
        let others =
            [(Holder::Pass(self.pass_index), &self.pass.uniforms), (Holder::Scene, &self.world.scene.uniforms)];
        own.into_iter()
            .chain(others)
            .find_map(|(holder, uniforms)| Some(Given { holder, name, uniform: uniforms.get(name)? }))
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn shared(&self) -> Result<Shared<'a>> {
        let plan = self.plan;
        let defaults = plan.program.interface.blocks.iter().map(|block| block.defaults.as_slice().into());
        let mut shared = Shared { blocks: defaults.collect(), built_in: Vec::new(), own: Vec::new() };
        let set: FxHashSet<usize> =
            self.moment.inherited().flat_map(|given| plan.uniforms(given.name)).copied().collect();
        for &(index, built_in) in &plan.built_in {
            if !built_in.is_per_object() {
                self.write_built_in(index, built_in, &mut shared.blocks);
            } else if !set.contains(&index) {
                shared.built_in.push((index, built_in));
            }
        }
        for given in self.moment.inherited() {
            if !matches!(given.uniform, Uniform::Bind(binding) if is_own(&binding.bind)) {
                self.write_given(given, &mut shared.blocks)?;
            } else if !plan.uniforms(given.name).is_empty() {
                shared.own.push(given);
            }
        }
        Ok(shared)
    }

    pub fn blocks(&self, shared: &Shared) -> Result<Blocks> {
        let mut blocks = shared.blocks.clone();
        for &(index, built_in) in &shared.built_in {
            self.write_built_in(index, built_in, &mut blocks);
        }
        for &given in &shared.own {
            self.write_given(given, &mut blocks)?;
        }
        if let Some(index) = self.placed.index {
            for (name, uniform) in self.placed.object.uniforms.iter() {
                self.write_given(Given { holder: Holder::Object(index), name, uniform }, &mut blocks)?;
            }
        }
        Ok(blocks)
    }

    fn write_built_in(&self, index: usize, built_in: BuiltIn, blocks: &mut Blocks) {
        let uniform = &self.plan.program.interface.uniforms[index];
        // A uniform of another type than ours only shares its name, and is the user's to set.
        if let Some(value) = built_in.value(self.moment, self.placed).filter(|value| value.fits(uniform)) {
            value.write(uniform, Arc::make_mut(&mut blocks[uniform.block])).expect("it fits");
        }
    }

    fn write_given(&self, given: Given, blocks: &mut Blocks) -> Result<()> {
        let declared = &self.plan.program.interface.uniforms;
        let targets = Vec::from_iter(self.plan.uniforms(given.name).iter().map(|&index| &declared[index]));
        let written = match given.uniform {
            Uniform::Bind(binding) if binding.bind.ends_with("_map") && targets.is_empty() => Ok(()),
            Uniform::Bind(binding) => self.write_bound(binding, &targets, blocks),
            _ if targets.is_empty() => Ok(()),
            Uniform::Numbers { values, .. } => self.write_numbers(given.name, values, &targets, blocks),
            Uniform::Texture(_) => {
                Err(Error::input(format!("`{}` is a {}, not a sampler", given.name, targets[0].kind)))
            }
        };
        written.map_err(|error| error.at(self.moment.world.scene.place(&given.path())))
    }

    fn write_bound(&self, binding: &Binding, targets: &[&shadelab_glsl::Uniform], blocks: &mut Blocks) -> Result<()> {
        let bound = self.moment.bound(&binding.bind, self.placed)?;
        for (index, uniform) in targets.iter().enumerate() {
            if let Some(value) = bound.value(self.moment, targets, index) {
                let value = if binding.inverse { value.inverse()? } else { value };
                value.write(uniform, Arc::make_mut(&mut blocks[uniform.block]))?;
            }
        }
        Ok(())
    }

    /// Deals numbers out to a uniform, or to an array's or a struct's in turn.
    fn write_numbers(
        &self,
        name: &str,
        mut numbers: &[f64],
        targets: &[&shadelab_glsl::Uniform],
        blocks: &mut Blocks,
    ) -> Result<()> {
        let given = numbers.len();
        let is_vec4 = targets[0].kind.columns == 1 && targets[0].kind.rows == 4;
        let lacks_w = is_vec4 && (given == 3 || (given == 3 * targets.len() && !given.is_multiple_of(4)));
        for uniform in targets {
            let wanted = if lacks_w { 3 } else { uniform.kind.size() };
            let (taken, rest) = numbers.split_at(wanted.min(numbers.len()));
            if taken.len() < wanted && (taken.is_empty() || !self.is_lenient) {
                break;
            }
            uniform
                .write(Arc::make_mut(&mut blocks[uniform.block]), taken.iter().copied().chain(lacks_w.then_some(1.0)));
            numbers = rest;
        }
        if numbers.is_empty() || self.is_lenient {
            return Ok(());
        }
        let wanted: usize = targets.iter().map(|uniform| uniform.kind.size()).sum();
        let place = &targets[0].place;
        Err(Error::input(format!("`{name}` takes {wanted} number(s), as declared at {place}, but is given {given}")))
    }
}
