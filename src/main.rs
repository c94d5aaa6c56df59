//! The `shadelab` command.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Without a handler, an interrupt only leaves a temporary file at worst.
    drop(ctrlc::set_handler(|| shadelab_base::outputs::exit_between_writes(130)));
    match cli::run() {
        Ok(status) => status,
        Err(error) => {
            cli::output::error(&error);
            ExitCode::from(2)
        }
    }
}
