//! Random shaders, full of divergent control flow, against a plain interpreter that runs one lane at a time.
//! With and without optimisation, the executor has to give that interpreter's bits.

use fastrand::Rng;
use shadelab_vm::Machine;

/// Scalars 0 to 3 are variables, then come two inputs, two uniforms, and the loops' counters.
const NAMES: [&str; 12] = ["a", "b", "c", "d", "v.x", "v.y", "u.x", "u.y", "i0", "i1", "i2", "i3"];
/// One array is short enough to stay in registers, and one is not.
const ARRAYS: [(&str, u32); 2] = [("few", 3), ("many", 11)];

type Binary = (&'static str, fn(u32, u32) -> u32);
const BINARY: [Binary; 8] = [
    ("(A + B)", u32::wrapping_add),
    ("(A * B)", u32::wrapping_mul),
    ("(A ^ (A >> 3) ^ B)", |a, b| a ^ (a >> 3) ^ b),
    ("min(A, B)", u32::min),
    ("(A / (B | 1u))", |a, b| a / (b | 1)),
    ("(A % 3u == 0u ? A : B)", |a, b| if a % 3 == 0 { a } else { b }),
    ("uint(float(A & 255u) * 0.7 + float(B & 255u))", |a, b| ((a & 255) as f32 * 0.7 + (b & 255) as f32) as u32),
    ("uint(mix(float(A & 63u), 9.0, float(B & 7u) / 8.0))", |a, b| {
        ((a & 63) as f32 * (1.0 - (b & 7) as f32 / 8.0) + 9.0 * ((b & 7) as f32 / 8.0)) as u32
    }),
];

enum Expression {
    Number(u32),
    Scalar(usize),
    Element(usize, Box<Expression>),
    Binary(usize, Box<[Expression; 2]>),
}

enum Statement {
    Assign(usize, Expression),
    Store(usize, Expression, Expression),
    /// `if (x % m == 0 && y % 4 != 0)`
    If(u32, [Expression; 2], [Vec<Statement>; 2]),
    /// A counter, and a bound that is taken modulo 5.
    For(usize, Expression, Vec<Statement>),
    /// Cases 0, default and 1, each falling into the next.
    Switch(Expression, [Vec<Statement>; 3]),
    Call,
    Leave(&'static str),
}

struct Generator(Rng);

impl Generator {
    fn expression(&mut self, depth: u32, loops: usize) -> Expression {
        match self.0.u32(0..if depth == 0 { 5 } else { 11 }) {
            0 => Expression::Number(self.0.u32(0..9)),
            1..5 => Expression::Scalar(self.0.usize(0..8 + loops)),
            5 => Expression::Element(self.0.usize(0..2), Box::new(self.expression(depth - 1, loops))),
            _ => Expression::Binary(
                self.0.usize(0..BINARY.len()),
                Box::new([(); 2].map(|()| self.expression(depth - 1, loops))),
            ),
        }
    }

    fn block(&mut self, depth: u32, loops: usize, leaves: &[&'static str], calls: bool) -> Vec<Statement> {
        let with = |more: &[&'static str]| [leaves, more].concat();
        let statement = |this: &mut Self| match this.0.u32(0..if depth == 0 { 5 } else { 13 }) {
            0 => Statement::Store(this.0.usize(0..2), this.expression(1, loops), this.expression(2, loops)),
            1 if calls => Statement::Call,
            1..5 => Statement::Assign(this.0.usize(0..4), this.expression(3, loops)),
            5..10 => {
                let test = [(); 2].map(|()| this.expression(1, loops));
                let mut arms = [(); 2].map(|()| this.block(depth - 1, loops, leaves, calls));
                arms[this.0.usize(0..2)]
                    .extend(this.0.choice(leaves).filter(|_| this.0.u32(0..3) == 0).map(|word| Statement::Leave(word)));
                Statement::If(this.0.u32(2..9), test, arms)
            }
            10 | 11 => {
                let bound =
                    if this.0.bool() { Expression::Number(3) } else { Expression::Scalar(this.0.usize(4..8 + loops)) };
                Statement::For(
                    8 + loops,
                    bound,
                    this.block(depth - 1, loops + 1, &with(&["break", "continue", "break"]), calls),
                )
            }
            _ => Statement::Switch(
                this.expression(1, loops),
                [(); 3].map(|()| this.block(depth - 1, loops, &with(&["break"]), calls)),
            ),
        };
        (0..self.0.u32(0..4) + u32::from(depth >= 3)).map(|_| statement(self)).collect()
    }
}

impl Expression {
    fn glsl(&self) -> String {
        match self {
            Self::Number(number) => format!("{number}u"),
            Self::Scalar(index) => NAMES[*index].into(),
            Self::Element(array, index) => format!("{}[{} % {}u]", ARRAYS[*array].0, index.glsl(), ARRAYS[*array].1),
            Self::Binary(op, args) => BINARY[*op].0.replace('A', &args[0].glsl()).replace('B', &args[1].glsl()),
        }
    }
}

fn glsl(block: &[Statement]) -> String {
    let statement = |statement: &Statement| match statement {
        Statement::Assign(index, value) => format!("{} = {};\n", NAMES[*index], value.glsl()),
        Statement::Store(array, index, value) => {
            format!("{}[{} % {}u] = {};\n", ARRAYS[*array].0, index.glsl(), ARRAYS[*array].1, value.glsl())
        }
        Statement::If(modulus, [x, y], [yes, no]) => {
            format!("if ({} % {modulus}u == 0u && {} % 4u != 0u) {} else {}", x.glsl(), y.glsl(), glsl(yes), glsl(no))
        }
        Statement::For(counter, bound, body) => {
            format!("for (uint {0} = 0u; {0} < {1} % 5u; {0}++) {2}", NAMES[*counter], bound.glsl(), glsl(body))
        }
        Statement::Switch(value, [a, b, c]) => format!(
            "switch (int({} % 3u)) {{ case 0: {} default: {} case 1: {} break; }}\n",
            value.glsl(),
            glsl(a),
            glsl(b),
            glsl(c)
        ),
        Statement::Call => "helper(a);\n".into(),
        Statement::Leave(word) => format!("{word};\n"),
    };
    format!("{{\n{}}}\n", String::from_iter(block.iter().map(statement)))
}

struct Lane<'a> {
    scalars: [u32; 12],
    arrays: [[u32; 11]; 2],
    helper: &'a [Statement],
}

impl Lane<'_> {
    fn value(&self, expression: &Expression) -> u32 {
        match expression {
            Expression::Number(number) => *number,
            Expression::Scalar(index) => self.scalars[*index],
            Expression::Element(array, index) => self.arrays[*array][(self.value(index) % ARRAYS[*array].1) as usize],
            Expression::Binary(op, args) => BINARY[*op].1(self.value(&args[0]), self.value(&args[1])),
        }
    }

    /// An error is the word that left the block.
    fn run(&mut self, block: &[Statement]) -> Result<(), &'static str> {
        let caught = |result: Result<(), &'static str>, word| {
            result.or_else(|left| if left == word { Ok(()) } else { Err(left) })
        };
        block.iter().try_for_each(|statement| match statement {
            Statement::Assign(index, value) => {
                self.scalars[*index] = self.value(value);
                Ok(())
            }
            Statement::Store(array, index, value) => {
                self.arrays[*array][(self.value(index) % ARRAYS[*array].1) as usize] = self.value(value);
                Ok(())
            }
            Statement::If(modulus, [x, y], arms) => {
                self.run(&arms[usize::from(!self.value(x).is_multiple_of(*modulus) || self.value(y).is_multiple_of(4))])
            }
            Statement::For(counter, bound, body) => {
                let turns = (0..self.value(bound) % 5).try_for_each(|turn| {
                    self.scalars[*counter] = turn;
                    caught(self.run(body), "continue")
                });
                caught(turns, "break")
            }
            Statement::Switch(value, cases) => caught(
                cases[[0, 2, 1][self.value(value) as usize % 3]..].iter().try_for_each(|case| self.run(case)),
                "break",
            ),
            Statement::Call => {
                let before = self.scalars;
                let result = caught(self.run(self.helper), "return");
                self.scalars[8..].copy_from_slice(&before[8..]);
                result
            }
            Statement::Leave(word) => Err(*word),
        })
    }
}

#[test]
fn optimised_and_plain_code_give_the_bits_of_a_plain_interpreter() {
    let mut machine = Machine::default();
    for seed in 0..std::env::var("SHADELAB_SEEDS").map_or(300, |seeds| seeds.parse().unwrap()) {
        let mut generator = Generator(Rng::with_seed(seed));
        let helper = generator.block(2, 0, &["return", "return", "discard"], false);
        let body = generator.block(4, 0, &["return"], true);
        let source = format!(
            "flat in uvec2 v; uniform uvec2 u; out uvec4 result; uint b, c, d, few[3], many[11];\n\
             void helper(inout uint a) {}void body(inout uint a) {}\
             void main() {{ uint a = v.y; body(a); result = uvec4(a, b, c, d + few[1] + many[2]); }}",
            glsl(&helper),
            glsl(&body)
        );
        let versions = [false, true]
            .map(|optimize| crate::compile(&source, optimize).unwrap_or_else(|error| panic!("{error}\n{source}")));
        // In small batches whole branches go unused, and are skipped.
        for lanes in [1, 1, 1, 2, 3, 5, 17, 256] {
            let random = &mut generator.0;
            let uniforms = [random.u32(0..40), random.u32(..)];
            let inputs = Vec::from_iter((0..lanes).map(|_| [random.u32(0..40), random.u32(..)]));
            let interpret = |&[x, y]: &[u32; 2]| {
                let mut lane = Lane {
                    scalars: [y, 0, 0, 0, x, y, uniforms[0], uniforms[1], 0, 0, 0, 0],
                    arrays: [[0; 11]; 2],
                    helper: &helper,
                };
                let kept = lane.run(&body) != Err("discard");
                let [a, b, c, d, ..] = lane.scalars;
                kept.then(|| vec![a, b, c, d.wrapping_add(lane.arrays[0][1]).wrapping_add(lane.arrays[1][2])])
            };
            let expected = Vec::from_iter(inputs.iter().map(interpret));
            for version in &versions {
                let results = version.run(&mut machine, &uniforms, &inputs).unwrap();
                assert!(
                    results == expected,
                    "seed {seed}, {lanes} lanes: {:?} for {:?}\n{source}\n{}",
                    results[0],
                    expected[0],
                    version.routine
                );
            }
        }
    }
}
