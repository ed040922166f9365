//! Reads JSON as people write it, and remembers where each value stood.
//!
//! The dialect is the one Vintage Story accepts: comments, trailing commas, bare keys and
//! single quotes. Typed reading ignores the case of keys and takes numbers in quotes.

mod edit;
mod error;
mod lookups;
mod memory_budget;
mod node;
mod parse;
mod text;
mod typed;

pub(crate) use edit::Document;
pub use error::InputError;
pub(crate) use lookups::{FilePosition, Lookups, ObjectLookups};
pub(crate) use memory_budget::MemoryBudget;
pub(crate) use node::{JsonNode, Value};
pub(crate) use parse::{MAX_PARSED_MB, parse, parse_asset, parse_sequence, parse_with_warnings};
pub(crate) use text::{MAX_FILE_MB, decode, decode_file, read_bytes, read_text};

#[cfg(test)]
mod tests;
