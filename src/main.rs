//! The `shadelab` command.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(status) => status,
        Err(error) => {
            cli::output::error(&error);
            ExitCode::from(2)
        }
    }
}
