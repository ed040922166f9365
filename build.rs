//! The built-in mod and the page are embedded by a macro, which cannot tell Cargo about new files.

fn main() {
    println!("cargo::rerun-if-changed=mods/game");
    println!("cargo::rerun-if-changed=src/admin/http/page");
}
