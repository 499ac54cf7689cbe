//! The `halfblock` program.

fn main() -> std::process::ExitCode {
    halfblock::cli::main()
}
