//! The kernels: loops that compute one expression over a batch.
//!
//! A kernel is written as a type, such as `(FAdd, (FMul, R<0>, U<1>), R<2>)`, with `R` for an operand in a
//! register and `U` for a uniform one. The same type gives the loop for every SIMD level and the
//! [`Pattern`] that the fusing pass looks for. A fused kernel rounds after each operation, as the
//! operations would apart, so fusing never changes a result. It pays because a kernel is bound by its
//! loads and stores, not by its arithmetic.

use crate::ir::ops::types::*;
use crate::ir::ops::{Op, Operation, for_all_ops};
use crate::simd::lanes::{Bits, ROWS, Row};
use fearless_simd::{Simd, SimdBase};
use std::cell::Cell;
use std::sync::LazyLock;

/// Rows from one register to the next. The spare one takes the overhang of a store that starts in the last
/// row, and keeps registers from sharing cache sets.
pub(crate) const STRIDE: usize = ROWS + 1;
const UNROLL: usize = 2;
const MOST_OPERANDS: usize = 8;

/// Where a step finds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(u32),
    /// A word of the draw's table, the same for all lanes.
    Uniform(u32),
}

/// A kernel with its operands, which are rows for registers and indices for uniforms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Call {
    pub kernel: u32,
    out: u32,
    operands: [u32; MOST_OPERANDS],
}

impl Call {
    pub fn new(kernel: usize, out: u32, operands: &[Operand]) -> Self {
        let encode = |index| match operands.get(index) {
            Some(Operand::Register(register)) => register * STRIDE as u32,
            Some(Operand::Uniform(word)) => *word,
            None => 0,
        };
        Self { kernel: kernel as u32, out: out * STRIDE as u32, operands: std::array::from_fn(encode) }
    }

    pub fn describe(&self, show: &dyn Fn(Operand) -> String) -> String {
        format!("r{} = {}", self.out / STRIDE as u32, self.describe_part(&PATTERNS[self.kernel as usize], show))
    }

    fn describe_part(&self, pattern: &Pattern, show: &dyn Fn(Operand) -> String) -> String {
        match *pattern {
            Pattern::Operand { index, uniform: true } => show(Operand::Uniform(self.operands[index])),
            Pattern::Operand { index, .. } => show(Operand::Register(self.operands[index] / STRIDE as u32)),
            Pattern::Op(op, ref args) => format!(
                "{op:?}({})",
                args.iter().map(|arg| self.describe_part(arg, show)).collect::<Vec<_>>().join(", ")
            ),
        }
    }
}

/// What a kernel works on.
pub(crate) struct Batch<'a> {
    pub registers: &'a [Cell<Row>],
    pub table: &'a [u32],
    pub rows: usize,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn rows_from(&self, start: u32) -> &'a [Cell<Row>; ROWS] {
        self.registers[start as usize..start as usize + ROWS].try_into().expect("the range has that length")
    }
}

/// A kernel's expression, as data.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Operand { index: usize, uniform: bool },
    Op(Op, Vec<Pattern>),
}

trait Expression {
    /// Its operands, looked up.
    type Bound<'a>;
    fn pattern() -> Pattern;
    fn bind<'a>(batch: &Batch<'a>, call: &Call) -> Self::Bound<'a>;
    fn row<S: Simd>(simd: S, bound: &Self::Bound<'_>, row: usize) -> Bits<S>;
}

struct R<const INDEX: usize>;
struct U<const INDEX: usize>;

impl<const INDEX: usize> Expression for R<INDEX> {
    type Bound<'a> = &'a [Cell<Row>; ROWS];

    fn pattern() -> Pattern {
        Pattern::Operand { index: INDEX, uniform: false }
    }

    #[inline(always)]
    fn bind<'a>(batch: &Batch<'a>, call: &Call) -> Self::Bound<'a> {
        batch.rows_from(call.operands[INDEX])
    }

    #[inline(always)]
    fn row<S: Simd>(simd: S, rows: &Self::Bound<'_>, row: usize) -> Bits<S> {
        rows[row].get().load(simd)
    }
}

impl<const INDEX: usize> Expression for U<INDEX> {
    type Bound<'a> = u32;

    fn pattern() -> Pattern {
        Pattern::Operand { index: INDEX, uniform: true }
    }

    #[inline(always)]
    fn bind<'a>(batch: &Batch<'a>, call: &Call) -> u32 {
        batch.table[call.operands[INDEX] as usize]
    }

    #[inline(always)]
    fn row<S: Simd>(simd: S, word: &u32, _: usize) -> Bits<S> {
        Bits::splat(simd, *word)
    }
}

macro_rules! operation_on {
    ($($arg:ident $index:tt),+) => {
        impl<O: Operation, $($arg: Expression),+> Expression for (O, $($arg),+) {
            type Bound<'a> = ($($arg::Bound<'a>,)+);

            fn pattern() -> Pattern {
                Pattern::Op(O::OP, vec![$($arg::pattern()),+])
            }

            #[inline(always)]
            fn bind<'a>(batch: &Batch<'a>, call: &Call) -> Self::Bound<'a> {
                ($($arg::bind(batch, call),)+)
            }

            #[inline(always)]
            fn row<S: Simd>(simd: S, bound: &Self::Bound<'_>, row: usize) -> Bits<S> {
                let args = [$($arg::row(simd, &bound.$index, row)),+];
                O::apply([args[0], args[args.len() / 2], args[args.len() - 1]])
            }
        }
    };
}
operation_on!(A 0);
operation_on!(A 0, B 1);
operation_on!(A 0, B 1, C 2);

fn run<S: Simd, E: Expression>(simd: S, batch: &Batch, call: &Call) {
    simd.vectorize(
        #[inline(always)]
        move || {
            let bound = E::bind(batch, call);
            let out = batch.rows_from(call.out);
            // Rows that are read together can overlap their latencies. Those past the last are ignored.
            for (first, out) in (0..).step_by(UNROLL).zip(out.as_chunks::<UNROLL>().0).take(batch.rows.div_ceil(UNROLL))
            {
                let mut results = [Bits::splat(simd, 0); UNROLL];
                for (row, result) in results.iter_mut().enumerate() {
                    *result = E::row(simd, &bound, (first + row) % ROWS);
                }
                for (out, result) in out.iter().zip(results) {
                    out.set(Row::of(result));
                }
            }
        },
    );
}

pub(crate) type Function<S> = fn(S, &Batch, &Call);
pub(crate) struct Kernels<S>(S);

macro_rules! kernels {
    ($($kernel:ty,)*) => {
        impl<S: Simd> Kernels<S> {
            pub const FUNCTIONS: &[Function<S>] = &[$(run::<S, $kernel>),*];
        }
        /// The patterns, in the order of [`Kernels::FUNCTIONS`].
        pub(crate) static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| vec![$(<$kernel>::pattern()),*]);
    };
}

type Add<A, B> = (FAdd, A, B);
type Sub<A, B> = (FSub, A, B);
type Mul<A, B> = (FMul, A, B);
type Dot<A, B, C, X, Y, Z> = Add<Add<Mul<A, X>, Mul<B, Y>>, Mul<C, Z>>;
type Norm<A, B, C> = Dot<A, B, C, A, B, C>;
type Mix<A, B, T, One> = Add<Mul<A, Sub<One, T>>, Mul<B, T>>;
type Fract<X> = Sub<X, (Floor, X)>;
type Clamp<X, Low, High> = (FMin, (FMax, X, Low), High);
type Hermite<T, Two, Three> = Mul<Mul<T, T>, Sub<Three, Mul<T, Two>>>;
type XorShift<X, By> = (Xor, X, (Shr, X, By));

/// Lists every operation on every mix of operands, and then the fused kernels.
macro_rules! plain_and_fused {
    ($($name:ident($($arg:ident),+))*) => { plain_and_fused!(@ [] $($name($($arg)+))*); };
    (@ [$($done:tt)*] $op:ident($a:ident) $($rest:tt)*) => { plain_and_fused!(@ [$($done)* ($op, R<0>),] $($rest)*); };
    (@ [$($done:tt)*] $op:ident($a:ident $b:ident) $($rest:tt)*) => {
        plain_and_fused!(@ [$($done)* ($op, R<0>, R<1>), ($op, R<0>, U<1>), ($op, U<0>, R<1>),] $($rest)*);
    };
    (@ [$($done:tt)*] $op:ident($a:ident $b:ident $c:ident) $($rest:tt)*) => {
        plain_and_fused!(@ [
            $($done)*
            ($op, R<0>, R<1>, R<2>), ($op, R<0>, R<1>, U<2>), ($op, R<0>, U<1>, R<2>), ($op, R<0>, U<1>, U<2>),
            ($op, U<0>, R<1>, R<2>), ($op, U<0>, R<1>, U<2>), ($op, U<0>, U<1>, R<2>),
        ] $($rest)*);
    };
    (@ [$($plain:tt)*]) => {
        kernels! {
            $($plain)*
            (Copy, U<0>),
            // Products and sums.
            Add<Mul<R<0>, R<1>>, R<2>>,
            Add<Mul<R<0>, R<1>>, U<2>>,
            Add<Mul<R<0>, U<1>>, R<2>>,
            Add<Mul<R<0>, U<1>>, U<2>>,
            Sub<Mul<R<0>, R<1>>, R<2>>,
            Sub<Mul<R<0>, U<1>>, U<2>>,
            Sub<R<0>, Mul<R<1>, R<2>>>,
            Sub<R<0>, Mul<R<1>, U<2>>>,
            Sub<U<0>, Mul<R<1>, R<2>>>,
            Mul<Mul<R<0>, R<1>>, R<2>>,
            Mul<Mul<R<0>, U<1>>, R<2>>,
            Mul<Mul<R<0>, R<1>>, U<2>>,
            Mul<Sub<R<0>, U<1>>, U<2>>,
            Mul<Sub<R<0>, R<1>>, R<2>>,
            Mul<Sub<R<0>, R<1>>, U<2>>,
            Mul<Sub<R<0>, U<1>>, R<2>>,
            Mul<Add<R<0>, R<1>>, R<2>>,
            Mul<Add<R<0>, R<1>>, U<2>>,
            Mul<Add<R<0>, U<1>>, R<2>>,
            Mul<Add<R<0>, U<1>>, U<2>>,
            Add<Add<R<0>, R<1>>, R<2>>,
            Add<Add<R<0>, R<1>>, U<2>>,
            Add<Sub<R<0>, R<1>>, R<2>>,
            Add<(FDiv, R<0>, U<1>), R<2>>,
            Add<Mul<R<0>, R<1>>, Mul<R<2>, R<3>>>,
            Add<Mul<R<0>, U<1>>, Mul<R<2>, U<3>>>,
            Sub<Mul<R<0>, R<1>>, Mul<R<2>, R<3>>>,
            // Dot products, lengths, and the rows of a matrix times a vector.
            Dot<R<0>, R<1>, R<2>, R<3>, R<4>, R<5>>,
            Dot<R<0>, R<1>, R<2>, U<3>, U<4>, U<5>>,
            Add<Dot<R<0>, R<1>, R<2>, U<3>, U<4>, U<5>>, U<6>>,
            Add<Dot<R<0>, R<1>, R<2>, U<3>, U<4>, U<5>>, R<6>>,
            Add<Dot<R<0>, R<1>, R<2>, U<3>, U<4>, U<5>>, Mul<R<6>, U<7>>>,
            Norm<R<0>, R<1>, R<2>>,
            Norm<Sub<U<3>, R<0>>, Sub<U<4>, R<1>>, Sub<U<5>, R<2>>>,
            Norm<Sub<R<0>, U<3>>, Sub<R<1>, U<4>>, Sub<R<2>, U<5>>>,
            (Sqrt, Norm<R<0>, R<1>, R<2>>),
            (Sqrt, Norm<Sub<U<3>, R<0>>, Sub<U<4>, R<1>>, Sub<U<5>, R<2>>>),
            (FDiv, U<6>, (Sqrt, Norm<Sub<U<3>, R<0>>, Sub<U<4>, R<1>>, Sub<U<5>, R<2>>>)),
            (FDiv, U<0>, (Sqrt, R<1>)),
            (FDiv, U<3>, (Sqrt, Norm<R<0>, R<1>, R<2>>)),
            // GLSL's other common functions.
            Mix<R<0>, R<1>, R<2>, U<3>>,
            Mix<U<0>, U<1>, R<2>, U<3>>,
            Mix<R<0>, U<1>, R<2>, U<3>>,
            Clamp<R<0>, U<1>, U<2>>,
            Hermite<Clamp<R<0>, U<1>, U<2>>, U<3>, U<4>>,
            Hermite<R<0>, U<1>, U<2>>,
            Fract<R<0>>,
            Fract<Mul<R<0>, R<1>>>,
            Fract<Mul<R<0>, U<1>>>,
            Fract<Mul<Add<R<0>, R<1>>, R<2>>>,
            Add<Mul<Fract<R<0>>, U<1>>, U<2>>,
            Sub<Mul<Fract<R<0>>, U<1>>, U<2>>,
            Sub<R<0>, Mul<(Floor, (FDiv, R<0>, U<1>)), U<1>>>,
            Sub<Sub<R<0>, Mul<(Floor, (FDiv, R<0>, U<1>)), U<1>>>, U<2>>,
            Mul<Sub<R<0>, U<1>>, Sub<R<0>, U<1>>>,
            Sub<(Sqrt, R<0>), U<1>>,
            Sub<(Sqrt, Add<R<0>, R<1>>), U<2>>,
            Add<Add<Mul<R<0>, R<1>>, R<2>>, R<3>>,
            (FLt, R<0>, Mul<R<1>, U<2>>),
            (FMin, (FMin, R<0>, R<1>), R<2>),
            (FMax, (FMax, R<0>, R<1>), R<2>),
            (Sqrt, Add<Mul<R<0>, R<0>>, Mul<R<1>, R<1>>>),
            Sub<(Sqrt, Add<Mul<R<0>, R<0>>, Mul<R<1>, R<1>>>), U<2>>,
            Sub<(Sqrt, Norm<R<0>, R<1>, R<2>>), U<3>>,
            Sub<(FAbs, R<0>), U<1>>,
            (FAbs, Sub<R<0>, U<1>>),
            (Log2, (FMax, R<0>, U<1>)),
            (AndNot, U<0>, (FLt, R<1>, U<2>)),
            (AndNot, U<0>, (FLe, U<1>, R<2>)),
            (AndNot, U<0>, (FLe, R<1>, U<2>)),
            (And, (FLt, U<0>, R<1>), (FLt, U<2>, R<3>)),
            Mul<(FMax, R<0>, U<1>), R<2>>,
            Mul<Sub<U<0>, R<1>>, R<2>>,
            (FDiv, U<0>, (FMax, R<1>, U<2>)),
            (FDiv, U<0>, Add<Mul<Add<Mul<R<1>, U<2>>, U<3>>, R<1>>, U<4>>),
            Sub<Mul<R<0>, R<1>>, U<2>>,
            Mul<Dot<R<0>, R<1>, R<2>, R<3>, R<4>, R<5>>, U<6>>,
            (FToS, (Floor, R<0>)),
            Hermite<Clamp<Fract<R<0>>, U<1>, U<2>>, U<3>, U<4>>,
            (Select, (FLt, U<0>, R<1>), R<2>, U<3>),
            // Integer hashes.
            (IAdd, (IMul, R<0>, U<1>), R<2>),
            (IAdd, (IMul, R<0>, U<1>), U<2>),
            (IMul, (IAdd, R<0>, U<1>), U<2>),
            XorShift<R<0>, U<1>>,
            (IMul, XorShift<R<0>, U<1>>, U<2>),
            (IMul, XorShift<(IAdd, R<0>, R<1>), U<2>>, U<3>),
            Mul<(UToF, R<0>), U<1>>,
            Mul<(UToF, (Shr, R<0>, U<1>)), U<2>>,
            Mul<(UToF, (Shr, (IMul, XorShift<(IAdd, R<0>, R<1>), U<2>>, U<3>), U<4>)), U<5>>,
        }
    };
}
for_all_ops!(plain_and_fused);
