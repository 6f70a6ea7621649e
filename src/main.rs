//! The `tablet` program.

fn main() -> std::process::ExitCode {
    tablet::cli::main()
}
