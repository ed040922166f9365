//! The sequence numbers of edits.

/// The sequence number of an edit. A request can wait for the iteration that holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit(pub(super) u64);
