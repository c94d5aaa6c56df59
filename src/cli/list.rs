use super::output;
use shadelab::{Backend, LESSONS, Renderer, Result};
use shadelab_scene::{MATERIALS, Shape};

pub fn run() -> Result<()> {
    output::line("Lessons")?;
    for lesson in LESSONS {
        output::line(format!("  {lesson:<9}{}", shadelab_formats::open(lesson)?.settings.title))?;
    }
    output::line(format!("\nShapes\n  {}\n\nMaterials", Shape::WORDS.join(" ")))?;
    for row in MATERIALS.chunks(6) {
        output::line(format!("  {}", Vec::from_iter(row.iter().map(|(name, _)| *name)).join(" ")))?;
    }
    output::line("\nBack ends")?;
    for (name, backend) in [("cpu", Backend::Cpu), ("gl", Backend::Gl)] {
        let device = Renderer::new(backend)
            .map_or_else(|error| format!("{name}, not available: {error}"), |renderer| renderer.device());
        output::line(format!("  {name:<5}{}", device.split_once(", ").map_or("", |(_, rest)| rest)))?;
    }
    Ok(())
}
