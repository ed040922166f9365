//! From mod folders to block and creature types.
//!
//! The built-in mod `game` is embedded in the binary, and is read like any other.

mod assets;
mod block_type;
mod by_type;
mod catalog;
mod content;
mod creature_type;
mod pattern;
mod variants;

pub use content::Content;
pub(crate) use content::{Herd, Place};

/// A code or a file's location, in lower case and with its domain.
fn with_domain(code: &str, default_domain: &str) -> String {
    let code = code.trim().to_lowercase();
    if code.contains(':') { code } else { format!("{default_domain}:{code}") }
}

fn split_domain(code: &str) -> (&str, &str) {
    code.split_once(':').unwrap_or(("game", code))
}

#[cfg(test)]
mod tests;
