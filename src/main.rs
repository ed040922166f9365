//! The `stratum-host` program.

fn main() -> std::process::ExitCode {
    stratum_host::run_command_line()
}
