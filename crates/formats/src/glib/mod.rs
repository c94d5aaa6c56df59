//! Reads glman's GLIB files into the same [`Scene`] as TOML. `docs/glib.md` describes the format.
//!
//! A file is a list of commands that change OpenGL-like state. Each shape becomes an object that has the state at
//! its line as its keys.

mod arguments;
mod lines;
mod marks;
mod passes;
mod programs;
mod shapes;
mod state;
mod write;

pub(crate) use write::write;

use shadelab_base::Result;
use shadelab_scene::{Origin, Scene};

/// The scene that the file's commands make, as glman would, and where its uniforms' values stand.
fn read_commands(origin: &Origin) -> Result<(Scene, Vec<programs::Written>)> {
    let mut state = state::State::new(origin);
    for words in lines::commands(origin)? {
        state.run(&words).map_err(|error| error.at(origin.at(words[0].span.start)))?;
    }
    state.finish()
}

pub(crate) fn read(origin: Origin) -> Result<Scene> {
    let (mut scene, _) = read_commands(&origin)?;
    marks::apply(&mut scene)?;
    Ok(scene)
}
