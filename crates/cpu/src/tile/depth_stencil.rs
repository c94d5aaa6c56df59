//! The stencil test and the depth test: sections 4.1.4 and 4.1.5 of the OpenGL 3.3 specification.

use fearless_simd::prelude::*;
use shadelab_frame::{State, StencilOp, Test};
use shadelab_vm::Row;
use shadelab_vm::lanes::{Bits, Floats, Mask};

#[inline(always)]
pub(super) fn compare<S: Simd>(test: Test, new: Floats<S>, stored: Floats<S>) -> Mask<S> {
    match test {
        Test::Less => new.simd_lt(stored),
        Test::LessOrEqual => new.simd_le(stored),
        Test::Equal => new.simd_eq(stored),
        Test::NotEqual => new.simd_ne(stored),
        Test::Greater => new.simd_gt(stored),
        Test::GreaterOrEqual => new.simd_ge(stored),
        Test::Never | Test::Always => Mask::splat(new.simd, test == Test::Always),
    }
}

#[inline(always)]
fn changed<S: Simd>(op: StencilOp, stored: Bits<S>, reference: u8) -> Bits<S> {
    match op {
        StencilOp::Keep => stored,
        StencilOp::Zero => Bits::splat(stored.simd, 0),
        StencilOp::Replace => Bits::splat(stored.simd, reference.into()),
        StencilOp::Increment => (stored + 1).min(255),
        StencilOp::IncrementWrap => stored + 1,
        StencilOp::Decrement => stored.max(1) - 1,
        StencilOp::DecrementWrap => stored - 1,
        StencilOp::Invert => !stored,
    }
}

/// Whether a state's tests are the usual ones: nearer wins, and leaves its depth.
pub(super) fn are_plain(state: &State) -> bool {
    state.depth_test == Test::Less && state.depth_write && state.stencil.is_none() && state.depth_bias == [0.0; 2]
}

/// Whether a fragment that would fail the depth test now is sure to fail it later too, and to change nothing.
pub(super) fn can_reject_early(state: &State) -> bool {
    state.stencil.is_none() && !(state.depth_write && state.depth_test == Test::NotEqual)
}

/// A depth as the test takes it. Rounding or a bias can put it outside 0 to 1.
#[inline(always)]
pub(super) fn in_range<S: Simd>(state: &State, depth: Floats<S>) -> Floats<S> {
    if state.depth_test == Test::Less && state.depth_bias == [0.0; 2] { depth } else { depth.max(0.0).min(1.0) }
}

pub(super) struct Passed<S: Simd> {
    pub stencil: Mask<S>,
    pub both: Mask<S>,
}

/// Tests the `covered` lanes of a row of a tile's depths, and updates that row and its stencil values.
#[inline(always)]
pub(super) fn run<S: Simd>(
    state: &State,
    covered: Mask<S>,
    depth: Floats<S>,
    planes: &mut [Row],
    row: usize,
) -> Passed<S> {
    let simd = depth.simd;
    let depth = in_range(state, depth);
    let stored: Floats<S> = planes[row].load(simd);
    let is_nearer = compare(state.depth_test, depth, stored);
    let mut passed = covered;
    if let Some(stencil) = state.stencil {
        let values = &mut planes[planes.len() / 2 + row];
        let old: Bits<S> = values.load(simd);
        let reference = Floats::splat(simd, (stencil.reference & stencil.mask).into());
        passed &= compare(stencil.test, reference, (old & u32::from(stencil.mask)).to_float());
        let after_depth = is_nearer
            .select(changed(stencil.pass, old, stencil.reference), changed(stencil.depth_fail, old, stencil.reference));
        let new = passed.select(after_depth, changed(stencil.fail, old, stencil.reference));
        *values = Row::of(covered.select(old ^ ((old ^ new) & u32::from(stencil.write_mask)), old));
    }
    let both = passed & is_nearer;
    if state.depth_write {
        planes[row] = Row::of(both.select(depth, stored));
    }
    Passed { stencil: passed, both }
}
