//! The limits on links and regions.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(super) const MAX_COST: f64 = 10_000.0;
/// For links, and again for regions.
const MAX_COUNT: usize = 4096;
pub(super) const MAX_NAME_BYTES: usize = 200;
const MAX_LAYERS: usize = 32;

/// A link, a region or a request's own cost is beyond a limit.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OverlayError(pub(super) String);

pub(super) fn within(
    name: &str,
    value: f64,
    range: RangeInclusive<f64>,
) -> Result<f64, OverlayError> {
    let (min, max) = (range.start(), range.end());
    let error = || OverlayError(format!("{name} must be from {min} to {max}, not {value}"));
    range.contains(&value).then_some(value).ok_or_else(error)
}

/// Whether there is room for an entry, and its name and layers are within their limits.
pub(in crate::nav) fn check_entry<T>(
    known: &BTreeMap<Arc<str>, T>,
    sort: &str,
    name: &str,
    layers: &[String],
) -> Result<(), OverlayError> {
    let mut names = layers.iter().map(String::as_str).chain([name]);
    let cause = if names.any(|name| name.is_empty() || name.len() > MAX_NAME_BYTES) {
        format!("the name of a {sort} or a layer must be from 1 to {MAX_NAME_BYTES} bytes long")
    } else if layers.len() > MAX_LAYERS {
        format!("a {sort} has at most {MAX_LAYERS} layers, not {}", layers.len())
    } else if known.len() >= MAX_COUNT && !known.contains_key(name) {
        format!("there are {MAX_COUNT} {sort}s, which is the limit")
    } else {
        return Ok(());
    };
    Err(OverlayError(cause))
}
