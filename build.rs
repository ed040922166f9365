//! The built-in mod is embedded by a macro, which cannot tell Cargo about new files.

fn main() {
    println!("cargo::rerun-if-changed=mods/game");
}
