//! The blocks that clients have defined, by code. Any thread may read and add to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::RwLock;

use crate::world::Block;

const MAX_BLOCKS: usize = 65_536;

/// A clone is another handle to the same blocks.
#[derive(Clone, Default)]
pub(crate) struct OwnBlocks(Arc<RwLock<BTreeMap<String, Block>>>);

impl OwnBlocks {
    /// Codes are the same in any letter case.
    pub(crate) fn normalised(code: &str) -> String {
        code.trim().to_lowercase()
    }

    pub(crate) fn get(&self, code: &str) -> Option<Block> {
        self.0.read().get(&Self::normalised(code)).cloned()
    }

    pub(crate) fn codes(&self) -> Vec<String> {
        self.0.read().keys().cloned().collect()
    }

    /// Adds all or none, and counts the new ones. A code keeps its shape, since the cells that
    /// hold it would not change with it.
    pub(crate) fn define(&self, blocks: Vec<Block>) -> Result<usize, String> {
        let mut known = self.0.write();
        let mut new = BTreeMap::new();
        for block in blocks {
            match known.get(block.code()).or(new.get(block.code())) {
                Some(old) if *old == block => {}
                Some(old) => {
                    return Err(format!(
                        "{} has another shape already; give this one a new code",
                        old.code()
                    ));
                }
                None => _ = new.insert(block.code().to_owned(), block),
            }
        }
        let (added, total) = (new.len(), known.len() + new.len());
        if total > MAX_BLOCKS {
            return Err(format!("{total} shapes are more than the limit of {MAX_BLOCKS}"));
        }
        known.extend(new);
        Ok(added)
    }
}
