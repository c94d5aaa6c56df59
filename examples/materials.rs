//! Renders the `lights` lesson's sphere in three materials, and says what one pixel of each is made of.

use shadelab::{Backend, Renderer, Scene};

fn main() -> shadelab::Result<()> {
    let mut scene = Scene::open("lights")?;
    let mut renderer = Renderer::new(Backend::Auto)?;
    for material in ["jade", "ruby", "chrome"] {
        scene.set("sphere.material", material)?;
        renderer.render(&mut scene)?.save(format!("{material}.png"))?;

        let why = scene.explain(290, 420)?;
        println!("{material}.png: pixel 290,420 is {:?}", why.color);
        for light in &why.lights {
            println!("  {:<5} adds {:.2?}", light.name, light.sum);
        }
    }
    Ok(())
}
