//! Runs fragment shaders straight on the executor.

mod precision;
mod random;

use shadelab_base::Result;
use shadelab_glsl::{Program, Stage};
use shadelab_vm::{Bindings, Machine, Request, Routine, Slot};

struct Compiled {
    program: Program,
    routine: Routine,
}

/// Compiles a fragment shader for all the components of its first output.
fn compile(source: &str, optimize: bool) -> Result<Compiled> {
    let program = Program::from_texts("void main() {}", source)?;
    let components = program.shader(Stage::Fragment).unwrap().outputs[0].kind.size();
    let outputs = (0..components).map(|component| Slot { varying: 0, vertex: 0, component }).collect();
    let routine = Routine::compile(&program, &Request { optimize, ..Request::new(Stage::Fragment, outputs) })?;
    Ok(Compiled { program, routine })
}

impl Compiled {
    /// Each lane's output for its input, or none if it was discarded.
    fn run(&self, machine: &mut Machine, uniforms: &[u32], inputs: &[[u32; 2]]) -> Result<Vec<Option<Vec<u32>>>> {
        let uniforms = [uniforms.into()];
        let table = self.routine.table(&uniforms, &[]);
        assert!(self.program.shader(Stage::Fragment).unwrap().inputs.len() <= 1);
        machine.prepare(&self.routine);
        for (register, slot) in self.routine.inputs.iter().enumerate() {
            for (lane, input) in machine.input(register).iter_mut().zip(inputs) {
                *lane = input[slot.component];
            }
        }
        machine.run(
            &self.routine,
            Bindings { table: &table, uniforms: &uniforms, textures: &[] },
            inputs.len(),
            &mut |_, _, _| {},
        )?;
        let results = machine.results(&table);
        let kept = |lane| self.routine.discarded.is_none_or(|mask| results(mask).lane(lane) == 0);
        let output = |lane| self.routine.outputs.iter().map(|&output| results(output).lane(lane)).collect();
        Ok((0..inputs.len()).map(|lane| kept(lane).then(|| output(lane))).collect())
    }
}

#[test]
fn an_endless_loop_is_named_by_its_line_and_not_the_loop_inside_it() {
    let source = "in float x; out float y;\nvoid main() {\n  while (x >= 0.0) {\n    for (float i = 0.0; i < x + 3.0; i++) y += i;\n  }\n}";
    let error = compile(source, true).unwrap().run(&mut Machine::default(), &[], &[[0, 0]]).unwrap_err();
    assert_eq!(error.place().unwrap().line, Some(3), "{error}");
}

#[test]
fn work_that_is_the_same_for_all_lanes_is_done_once_per_draw() {
    let source = "uniform float k; in float x; out float y; void main() { for (int i = 0; i < 3; i++) y += sin(k * float(i)); y *= x; }";
    let dump = compile(source, true).unwrap().routine.to_string();
    let (once, each) = dump.split_once("each batch:\n").unwrap();
    assert_eq!((once.matches("Sin").count(), each.lines().count()), (3, 2), "{dump}");
}

#[test]
fn a_costly_branch_is_skipped_and_shared_work_is_done_once() {
    let source = "in vec2 x; out float y; void main() { y = x.x; if (x.y > 0.0) y += sin(x.x) * sin(x.x); }";
    let dump = compile(source, true).unwrap().routine.to_string();
    assert!(dump.find("skip to").unwrap() < dump.find("Sin").unwrap() && dump.matches("Sin").count() == 1, "{dump}");
}

#[test]
fn doubles_keep_the_digits_that_floats_lose() {
    let source = "flat in ivec2 v; out vec2 y;
        double grown(double x, int turns) { for (int i = 0; ; i++) { if (i >= turns) return x; x += 1e-12lf; } }
        void main() { dvec2 d = dvec2(grown(1.0lf, v.x), v.y); y = vec2((d.x - 1.0) * 1e12lf, length(d) > 5.0 ? fract(d.y / 4) : -1.0); }";
    let results = compile(source, true).unwrap().run(&mut Machine::default(), &[], &[[3, 2], [7, 9]]).unwrap();
    let grown = |turns| (((0..turns).fold(1.0, |x, _| x + 1e-12) - 1.0f64) * 1e12) as f32;
    assert_eq!(results, [[grown(3), -1.0], [grown(7), 0.25]].map(|y| Some(y.map(f32::to_bits).to_vec())));
}

/// Mesa 22's llvmpipe gets this wrong, so it is not among the tests of both back ends.
#[test]
fn a_signed_product_keeps_its_high_word() {
    let source = "flat in ivec2 v; out ivec2 y; void main() { imulExtended(v.x, v.y, y.x, y.y); }";
    let pairs = [[65536, 196_608], [-3, 5], [i32::MIN, -7], [123_456_789, -987_654_321]];
    let inputs = pairs.map(|pair| pair.map(i32::cast_unsigned));
    let results = compile(source, true).unwrap().run(&mut Machine::default(), &[], &inputs).unwrap();
    let products = pairs.map(|[a, b]| i64::from(a) * i64::from(b));
    assert_eq!(results, products.map(|product| Some(vec![(product >> 32) as u32, product as u32])));
}
