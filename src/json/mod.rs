//! Reads JSON as people write it, and remembers where each value stood.
//!
//! The dialect is the one Vintage Story accepts: comments, trailing commas, bare keys and
//! single quotes. Typed reading ignores the case of keys and takes numbers in quotes.

mod allowance;
mod edit;
mod error;
mod node;
mod parse;
mod text;
mod typed;

pub(crate) use allowance::Allowance;
pub(crate) use edit::Document;
pub use error::InputError;
pub(crate) use node::{Node, Value};
pub(crate) use parse::{MAX_PARSED_MB, parse, parse_asset, parse_noting_repeats, parse_sequence};
pub(crate) use text::{decode, read_bytes, read_text};

#[cfg(test)]
mod tests;
