//! The one executable. Its commands are listed in `lib.rs`.

fn main() -> std::process::ExitCode {
    wandwork::run(std::env::args_os())
}
