//! The keys that an object and a pass share.

use crate::value::{Fault, Outcome, Rgba, Setting, Value, items, table, word, words};
use shadelab_frame::{self as frame, Blend, Cull, Equation, Factor, State, StencilOp, Test};

words!(Test, Cull, Factor, Equation, StencilOp);

table! {
    pub struct BlendTable {
        source: Factor = Factor::One,
        destination: Factor = Factor::Zero,
        equation: Equation = Equation::Add,
        color: Option<Rgba> = None,
    }
}

/// How each target blends, or with one entry outside a list, all of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blending {
    targets: Vec<Option<BlendTable>>,
    is_list: bool,
}

table! {
    pub struct Stencil {
        test: Test = Test::Always,
        r#ref: u32 = 0,
        mask: u32 = 255,
        write_mask: u32 = 255,
        fail: StencilOp = StencilOp::Keep,
        depth_fail: StencilOp = StencilOp::Keep,
        pass: StencilOp = StencilOp::Keep,
    }
}

table! {
    /// What an object leaves out is its pass's to say.
    pub struct DrawState {
        depth_test: Option<Test> = None,
        depth_write: Option<bool> = None,
        color_write: Option<bool> = None,
        depth_bias: Option<[f32; 2]> = None,
        cull: Option<Cull> = None,
        blend: Option<Blending> = None,
        stencil: Option<Stencil> = None,
        line_width: Option<f32> = None,
        point_size: Option<f32> = None,
    }
}

impl DrawState {
    /// What those keys that have a fixed default stand for when they are left out.
    pub(crate) fn defaults() -> Self {
        let state = State::default();
        Self {
            depth_test: Some(state.depth_test),
            depth_write: Some(state.depth_write),
            color_write: Some(state.color_write),
            depth_bias: Some(state.depth_bias),
            cull: Some(state.cull),
            blend: Some(Blending::default()),
            ..Self::default()
        }
    }

    /// `state` with the keys that this gives.
    pub fn over(&self, mut state: State) -> State {
        state.depth_test = self.depth_test.unwrap_or(state.depth_test);
        state.depth_write = self.depth_write.unwrap_or(state.depth_write);
        state.color_write = self.color_write.unwrap_or(state.color_write);
        state.depth_bias = self.depth_bias.unwrap_or(state.depth_bias);
        state.cull = self.cull.unwrap_or(state.cull);
        state.line_width = self.line_width.unwrap_or(state.line_width);
        state.point_size = self.point_size.unwrap_or(state.point_size);
        if let Some(blending) = &self.blend {
            state.blend = std::array::from_fn(|location| blending.at(location));
            state.blend_color = blending.targets.iter().flatten().find_map(|it| it.color).unwrap_or_default().0;
        }
        if let Some(stencil) = &self.stencil {
            state.stencil = Some(frame::Stencil {
                test: stencil.test,
                reference: stencil.r#ref as u8,
                mask: stencil.mask as u8,
                write_mask: stencil.write_mask as u8,
                fail: stencil.fail,
                depth_fail: stencil.depth_fail,
                pass: stencil.pass,
            });
        }
        state
    }
}

impl From<Blend> for BlendTable {
    fn from(Blend { source, destination, equation }: Blend) -> Self {
        Self { source, destination, equation, color: None }
    }
}

impl Blending {
    /// By the shader's alpha.
    pub fn over() -> Self {
        Self { targets: vec![Some(Blend::OVER.into())], is_list: false }
    }

    fn at(&self, location: usize) -> Option<Blend> {
        let table = self.targets.get(if self.is_list { location } else { 0 })?.as_ref()?;
        Some(Blend { source: table.source, destination: table.destination, equation: table.equation })
    }
}

impl Setting for Blending {
    fn value(&self) -> Option<Value> {
        let one = |table: &Option<BlendTable>| match table {
            None => Some(false.into()),
            Some(table) if *table == Blend::OVER.into() => Some(true.into()),
            Some(table) if *table == Blend::ADD.into() => Some("add".into()),
            Some(table) => table.value(),
        };
        match self.is_list {
            true => self.targets.iter().map(one).collect::<Option<_>>().map(Value::Array),
            false => one(self.targets.first().unwrap_or(&None)),
        }
    }

    fn assign(&mut self, value: &Value) -> Outcome {
        shadelab_base::limits::COLOR_TARGETS.check(items(value).len())?;
        self.is_list = value.is_array();
        self.targets.resize(items(value).len(), None);
        for (table, item) in self.targets.iter_mut().zip(items(value)) {
            match item {
                Value::Boolean(on) => *table = on.then(|| Blend::OVER.into()),
                Value::String(_) => *table = word(item, &["add"]).map(|_| Some(Blend::ADD.into()))?,
                Value::Table(_) => table.assign(item)?,
                _ => return Err(Fault::expected("true, false, \"add\" or a table", item)),
            }
        }
        Ok(())
    }

    fn choices(path: &[&str]) -> Outcome<Vec<Value>> {
        if path.is_empty() { bool::choices(path) } else { BlendTable::choices(path) }
    }
}
