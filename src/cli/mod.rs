//! The command line: a module for each command.

mod animation;
mod bench;
mod check;
mod compare;
mod explain;
mod grade;
mod input;
mod list;
mod new;
pub mod output;
mod painter;
mod render;
#[cfg(feature = "window")]
mod view;

use clap::{CommandFactory, Parser, Subcommand};
use shadelab::Result;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  shadelab                                     open the window on the first lesson
  shadelab view my.frag                        a lone fragment shader, redrawn at every save
  shadelab render lights                       write lights.png
  shadelab render lights --set spot.on=false   change any setting
  shadelab explain lights --pixel 290,420      why that pixel has its colour
  shadelab check project1.glib                 find undefined results and unset uniforms
  shadelab new disco my-disco                  copy a lesson out, to edit it
  shadelab grade phong submissions/*           mark homework";

/// A lighting and shader lab
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[cfg(feature = "window")]
    View(view::View),
    Render(render::Render),
    Explain(explain::Explain),
    Check(check::Check),
    Compare(compare::Compare),
    Grade(grade::Grade),
    #[command(name = shadelab_grade::worker::COMMAND, hide = true)]
    Worker {
        desk: std::path::PathBuf,
    },
    New(new::New),
    /// List the lessons, shapes and materials, and what each back end would run on
    List,
    Bench(bench::Bench),
    /// Print a script that makes a shell complete shadelab's commands
    #[command(
        after_help = "Example:\n  shadelab completions bash > ~/.local/share/bash-completion/completions/shadelab"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn run() -> Result<ExitCode> {
    #[cfg(feature = "window")]
    let command = Arguments::parse().command.unwrap_or(Command::View(view::View::default()));
    #[cfg(not(feature = "window"))]
    let command = Arguments::parse()
        .command
        .ok_or_else(|| shadelab::Error::input("this build has no window; see `shadelab --help`"))?;
    match command {
        #[cfg(feature = "window")]
        Command::View(view) => view.run()?,
        Command::Render(render) => render.run()?,
        Command::Explain(explain) => explain.run()?,
        Command::Check(check) => return check.run(),
        Command::Compare(compare) => return compare.run(),
        Command::Grade(grade) => grade.run()?,
        Command::Worker { desk } => shadelab_grade::worker::serve(&desk)?,
        Command::New(new) => new.run()?,
        Command::List => list::run()?,
        Command::Bench(bench) => bench.run()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shadelab", &mut script);
            output::bytes(&script)?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
