//! The IR's operations, each defined once: constant folding and every evaluator use these.

use crate::simd::lanes::{Bits, Floats, Ints, LANES, Mask, mask_of};
use crate::simd::math;
use fearless_simd::prelude::*;

#[inline(always)]
fn f<S: Simd>(bits: Bits<S>) -> Floats<S> {
    bits.bitcast()
}

#[inline(always)]
fn i<S: Simd>(bits: Bits<S>) -> Ints<S> {
    bits.bitcast()
}

#[inline(always)]
fn boolean<S: Simd>(mask: Mask<S>) -> Ints<S> {
    mask.to_vector()
}

/// For what CPUs have no vector instruction for.
#[inline(always)]
fn each<S: Simd>(a: Bits<S>, b: Bits<S>, op: impl Fn(u32, u32) -> u32) -> Bits<S> {
    let (mut lanes, others): ([u32; LANES], [u32; LANES]) = (a.into(), b.into());
    for lane in 0..LANES {
        lanes[lane] = op(lanes[lane], others[lane]);
    }
    Bits::simd_from(a.simd, lanes)
}

/// Gives each lane of a 2x2 quad the value of the lane that `from` names.
#[inline(always)]
fn quad<S: Simd>(a: Bits<S>, from: [u8; 4]) -> Floats<S> {
    let bytes: [u8; 64] = std::array::from_fn(|byte| from[byte / 4 % 4] * 4 + byte as u8 % 4);
    f(a.swizzle_dyn_within_blocks(bytes))
}

macro_rules! ops {
    ($($(#[$doc:meta])* $name:ident($($arg:ident),+) = $body:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op { $($(#[$doc])* $name),* }

        impl Op {
            pub const fn arity(self) -> usize {
                match self { $(Op::$name => [$(stringify!($arg)),+].len()),* }
            }
        }

        /// Each operation as a type, so that kernels can be composed of them.
        pub(crate) mod types {
            use super::*;
            use fearless_simd::Select as _;
            $(
                pub struct $name;
                impl Operation for $name {
                    const OP: Op = Op::$name;

                    #[inline(always)]
                    fn apply<S: Simd>(args: [Bits<S>; 3]) -> Bits<S> {
                        let [$($arg),+, ..] = args;
                        $body.bitcast()
                    }
                }
            )*
        }

        #[inline(always)]
        fn apply<S: Simd>(op: Op, args: [Bits<S>; 3]) -> Bits<S> {
            match op { $(Op::$name => types::$name::apply(args)),* }
        }

        /// Calls a macro with each operation's type and arguments.
        macro_rules! for_all_ops { ($then:ident) => { $then! { $($name($($arg),+))* } }; }
        pub(crate) use for_all_ops;
    };
}

pub(crate) trait Operation {
    const OP: Op;
    /// Arguments past its arity are ignored.
    fn apply<S: Simd>(args: [Bits<S>; 3]) -> Bits<S>;
}

ops! {
    Copy(a) = a;
    Select(mask, a, b) = mask_of(mask).select(a, b);

    FAdd(a, b) = f(a) + f(b);
    FSub(a, b) = f(a) - f(b);
    FMul(a, b) = f(a) * f(b);
    FDiv(a, b) = f(a) / f(b);
    /// Ignores NaN. The CPUs' own instructions disagree about the sign of zero.
    FMin(a, b) = (f(b).simd_lt(f(a)) | f(a).is_nan()).select(b, a);
    FMax(a, b) = (f(b).simd_gt(f(a)) | f(a).is_nan()).select(b, a);
    FNeg(a) = a ^ (1 << 31);
    FAbs(a) = a & (u32::MAX >> 1);
    Floor(a) = f(a).floor();
    Ceil(a) = f(a).ceil();
    Trunc(a) = f(a).trunc();
    RoundEven(a) = f(a).round_ties_even();
    Sqrt(a) = f(a).sqrt();
    Exp2(a) = math::exp2(f(a));
    Log2(a) = math::log2(f(a));
    Raise(logarithm, b) = math::raise(f(logarithm), f(b));
    Sin(a) = math::sine(f(a), 0);
    Cos(a) = math::sine(f(a), 1);
    Atan2(y, x) = math::atan2(f(y), f(x));
    FEq(a, b) = boolean(f(a).simd_eq(f(b)));
    FLt(a, b) = boolean(f(a).simd_lt(f(b)));
    FLe(a, b) = boolean(f(a).simd_le(f(b)));

    IAdd(a, b) = a + b;
    ISub(a, b) = a - b;
    IMul(a, b) = a * b;
    SDiv(a, b) = each(a, b, |a, b| if b == 0 { 0 } else { (a as i32).wrapping_div(b as i32) as u32 });
    UDiv(a, b) = each(a, b, |a, b| a.checked_div(b).unwrap_or(u32::MAX));
    SMin(a, b) = i(a).min(i(b));
    SMax(a, b) = i(a).max(i(b));
    UMin(a, b) = a.min(b);
    UMax(a, b) = a.max(b);
    IEq(a, b) = boolean(a.simd_eq(b));
    SLt(a, b) = boolean(i(a).simd_lt(i(b)));
    ULt(a, b) = boolean(a.simd_lt(b));

    And(a, b) = a & b;
    AndNot(a, b) = a & !b;
    Or(a, b) = a | b;
    Xor(a, b) = a ^ b;
    Shl(a, b) = a << (b & 31);
    Shr(a, b) = a >> (b & 31);
    Sar(a, b) = i(a) >> i(b & 31);
    CountOnes(a) = a.count_ones();
    ReverseBits(a) = a.reverse_bits();

    FToS(a) = f(a).to_int_precise::<Ints<S>>();
    /// A negative number wraps, as on Mesa.
    FToU(a) = f(a).simd_lt(0.0).select(f(a).to_int_precise::<Ints<S>>().bitcast(), f(a).to_int_precise::<Bits<S>>());
    SToF(a) = i(a).to_float::<Floats<S>>();
    UToF(a) = a.to_float::<Floats<S>>();

    Ddx(a) = quad(a, [1, 1, 3, 3]) - quad(a, [0, 0, 2, 2]);
    Ddy(a) = quad(a, [2, 3, 2, 3]) - quad(a, [0, 1, 0, 1]);
    /// The value in the quad's first lane.
    QuadFirst(a) = quad(a, [0; 4]);
}

impl Op {
    /// The operation on one lane.
    pub fn evaluate(self, [a, b, c]: [u32; 3]) -> u32 {
        crate::vectorized!(simd => apply(self, [Bits::splat(simd, a), Bits::splat(simd, b), Bits::splat(simd, c)])[0])
    }

    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, FAdd | FMul | FEq | IAdd | IMul | SMin | SMax | UMin | UMax | IEq | And | Or | Xor)
    }

    /// Whether its result is a float, and so can be NaN.
    pub fn gives_float(self) -> bool {
        use Op::*;
        matches!(
            self,
            FAdd | FSub
                | FMul
                | FDiv
                | FMin
                | FMax
                | FNeg
                | FAbs
                | Floor
                | Ceil
                | Trunc
                | RoundEven
                | Sqrt
                | Exp2
                | Log2
                | Raise
                | Sin
                | Cos
                | Atan2
        ) || self.reads_neighbours()
    }

    pub fn reads_neighbours(self) -> bool {
        matches!(self, Self::Ddx | Self::Ddy | Self::QuadFirst)
    }

    /// Roughly how long it takes, in additions.
    pub fn cost(self) -> u32 {
        use Op::*;
        match self {
            FDiv | Sqrt => 3,
            Exp2 | Log2 | Raise | Sin | Cos | Atan2 => 6,
            SDiv | UDiv => 12,
            _ => 1,
        }
    }
}
