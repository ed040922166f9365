//! The `stratum-host` program.

/// It asks for huge pages, so a tick that visits thousands of creatures misses the TLB less.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    stratum_host::run_command_line()
}
