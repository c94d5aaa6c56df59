//! The transcendental functions against the same in doubles.

use shadelab_vm::{BATCH, Machine};

/// The worst error over random arguments, relative to the result or to `floor`, whichever is larger.
fn worst_error(call: &str, ranges: [(f32, f32); 2], floor: f64, exact: fn(f64, f64) -> f64) -> f64 {
    let compiled =
        crate::compile(&format!("in vec2 v; out float r; void main() {{ float x = v.x, y = v.y; r = {call}; }}"), true)
            .unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let mut batch = || {
        let inputs =
            Vec::from_iter((0..BATCH).map(|_| ranges.map(|(low, high)| (low + random.f32() * (high - low)).to_bits())));
        let outputs = compiled.run(&mut Machine::default(), &[], &inputs).unwrap();
        let error = |(input, output): (&[u32; 2], Option<Vec<u32>>)| {
            let expected = exact(f32::from_bits(input[0]).into(), f32::from_bits(input[1]).into());
            (f64::from(f32::from_bits(output.unwrap()[0])) - expected).abs() / expected.abs().max(floor)
        };
        inputs.iter().zip(outputs).map(error).max_by(f64::total_cmp).unwrap()
    };
    (0..40).map(|_| batch()).max_by(f64::total_cmp).unwrap()
}

#[test]
fn functions_are_within_a_few_units_in_the_last_place() {
    const ULP: f64 = f32::EPSILON as f64;
    type Case = (&'static str, (f32, f32), f64, f64, fn(f64, f64) -> f64);
    // The bounds for exp, exp2, log, log2 and inversesqrt are those of section 4.7.1 of GLSL 4.60, which leaves
    // trigonometry open; those are far inside Vulkan's 2^-11.
    let cases: [Case; 18] = [
        ("exp2(x)", (-1.0, 1.0), 0.0, 3.0, |x, _| x.exp2()),
        ("exp2(x)", (-100.0, 100.0), 0.0, 3.0, |x, _| x.exp2()),
        ("exp(x)", (-10.0, 10.0), 0.0, 23.0, |x, _| x.exp()),
        ("log2(x)", (2.0, 1e6), 0.0, 3.0, |x, _| x.log2()),
        ("log2(x)", (0.5, 2.0), 1.0, 4.0, |x, _| x.log2()),
        ("log(x)", (1e-6, 0.5), 0.0, 3.0, |x, _| x.ln()),
        ("inversesqrt(x)", (1e-3, 1e3), 0.0, 2.0, |x, _| x.sqrt().recip()),
        ("pow(x, y)", (0.1, 3.0), 0.0, 16.0, f64::powf),
        ("sin(x)", (-1000.0, 1000.0), 1.0, 1.0, |x, _| x.sin()),
        ("cos(x)", (-1000.0, 1000.0), 1.0, 1.0, |x, _| x.cos()),
        ("tan(x)", (-1.5, 1.5), 1.0, 4.0, |x, _| x.tan()),
        ("asin(x)", (-1.0, 1.0), 1.0, 4.0, |x, _| x.asin()),
        ("acos(x)", (-1.0, 1.0), 1.0, 4.0, |x, _| x.acos()),
        ("atan(x, y)", (-3.0, 3.0), 1.0, 4.0, f64::atan2),
        ("sinh(x)", (-5.0, 5.0), 1.0, 16.0, |x, _| x.sinh()),
        ("tanh(x)", (-100.0, 100.0), 1.0, 4.0, |x, _| x.tanh()),
        ("asinh(x)", (-50.0, 50.0), 1.0, 4.0, |x, _| x.asinh()),
        ("atanh(x)", (-0.99, 0.99), 1.0, 4.0, |x, _| x.atanh()),
    ];
    for (call, range, floor, ulps, exact) in cases {
        let error = worst_error(call, [range, (-3.0, 3.0)], floor, exact) / ULP;
        assert!(error <= ulps, "{call} over {range:?} is off by {error} units in the last place");
    }
}
