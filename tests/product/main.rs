//! Tests of the whole product, through the library and the command. One binary keeps linking short.

mod agreement;
mod commands;
mod common;
mod lighting;
mod settings;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
