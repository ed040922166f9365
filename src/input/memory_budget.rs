//! A bound on the memory that input may make its reader take.

/// Counts bytes against a limit. Once that is passed, every later `spend` fails too.
pub(crate) struct MemoryBudget {
    limit_mb: usize,
    spent: usize,
    /// The subject of the refusal, such as "its values".
    what: &'static str,
}

impl MemoryBudget {
    pub(crate) fn new(limit_mb: usize, what: &'static str) -> Self {
        Self { limit_mb, spent: 0, what }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent <= self.limit_mb << 20 {
            return Ok(());
        }
        Err(format!("{} would take more memory than the limit of {} MB", self.what, self.limit_mb))
    }
}
