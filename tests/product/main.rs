//! Tests of the whole product, through the library and the command. One binary keeps linking short.

mod agreement;
mod animation;
mod commands;
mod common;
mod debugger;
mod debugging_passes;
mod dialects;
mod docs;
mod draw_state;
mod examples;
mod formats;
mod geometry;
mod glib;
mod grading;
mod language;
mod lighting;
#[cfg(target_os = "linux")]
mod limits;
mod models;
mod outputs;
mod passes;
mod pinned;
mod pipeline;
mod rig;
mod samplers;
mod settings;
mod textures;
mod tutorials;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
