//! Everything that the loaded mods define.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use super::catalog::Catalog;
use super::hints::{one_slip_from, unknown};
use super::overlays::Declared;
use super::{Loader, ModSources, Report, SpawnRule, pattern, split_domain};
use crate::entity::CreatureType;
use crate::json::{InputError, Node};
use crate::world::{Block, BlockCatalog};

/// How many creature codes are remembered with the type that each means.
const MAX_REMEMBERED: usize = 1024;

/// The block and creature types of the built-in mod, and of any others.
pub struct Content {
    pub(super) blocks: Catalog,
    pub(super) creatures: Vec<Arc<CreatureType>>,
    pub(super) first_creatures: Mutex<HashMap<String, Arc<CreatureType>>>,
    pub(super) overlays: Declared,
    pub(crate) population: Vec<Herd>,
    pub(crate) spawn_rules: Vec<SpawnRule>,
    pub(crate) scripts: Vec<ScriptSource>,
    pub(crate) report: Report,
}

/// The Luau files of one mod, and its settings.
#[derive(Clone, PartialEq)]
pub(crate) struct ScriptSource {
    pub(crate) modid: String,
    /// By their paths below `scripts`, without the extension: the file's name, and its text.
    pub(crate) modules: BTreeMap<String, (String, String)>,
    pub(crate) config: serde_json::Value,
}

/// Part of the population that the server keeps alive.
#[derive(Clone, Debug)]
pub(crate) struct Herd {
    pub(crate) code: String,
    pub(crate) count: u32,
    pub(crate) place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    NearPlayers,
    Village,
    Pens,
}

impl Content {
    /// Loads the built-in mod, then the mods at each path, which is a mod or a folder of them.
    /// A broken mod or file is skipped.
    ///
    /// # Errors
    /// One of the paths cannot be read.
    pub fn load(mod_paths: &[PathBuf]) -> Result<Self, InputError> {
        Ok(Loader::open(&ModSources { paths: mod_paths.to_vec(), ..ModSources::default() })?
            .finish())
    }

    pub(crate) fn creature(&self, code: &str) -> Option<&Arc<CreatureType>> {
        self.creatures
            .binary_search_by(|kind| kind.code.as_str().cmp(code))
            .ok()
            .map(|index| &self.creatures[index])
    }

    /// A remark for a code that no mod defines, though its family gives it a shape: it may be a typo.
    pub(crate) fn remark_on(&self, block: &Block) -> String {
        let has_families = split_domain(block.code()).0 == "game";
        if !has_families
            || block == Block::air()
            || self.blocks.codes().any(|code| code == block.code())
        {
            return String::new();
        }
        let likely = one_slip_from(block.code(), self.blocks.codes());
        let hint = likely.map(|code| format!("; did you mean {code}?")).unwrap_or_default();
        format!(" (no mod defines it, so it is shaped like its family{hint})")
    }

    pub(crate) fn is_guess(&self, code: &str) -> bool {
        self.blocks.is_guess(code)
    }

    /// The block for a code, unless its shape would be a guess.
    pub(crate) fn known_block(&self, code: &str) -> Result<Block, String> {
        self.blocks.known(code).ok_or_else(|| unknown("block", code, self.blocks.codes()))
    }

    /// The creature types that a code means: itself, or else its variants or what its
    /// wildcards match. Without a domain, `game` comes first, and then any other.
    pub(crate) fn creatures_matching(&self, code: &str) -> Result<Vec<Arc<CreatureType>>, String> {
        let path = split_domain(code).1;
        let patterns = if code.contains(':') {
            vec![code.to_owned()]
        } else {
            vec![format!("game:{path}"), format!("*:{path}")]
        };
        let mut attempts = patterns
            .iter()
            .flat_map(|exact| [exact.clone(), format!("{exact}-*")])
            .map(|attempt| {
                self.creatures
                    .iter()
                    .filter(|kind| pattern::matches(&attempt, &kind.code))
                    .cloned()
                    .collect::<Vec<_>>()
            });
        let families = self.creatures.iter().filter_map(|kind| kind.code.split('-').next());
        attempts.find(|found| !found.is_empty()).ok_or_else(|| unknown("creature", code, families))
    }

    pub(crate) fn creature_types(&self) -> &[Arc<CreatureType>] {
        &self.creatures
    }

    pub(crate) fn block_codes(&self) -> impl Iterator<Item = &str> {
        self.blocks.codes()
    }

    /// The first type that a code means. It is remembered, because every request may ask.
    pub(crate) fn first_creature(&self, code: &str) -> Result<Arc<CreatureType>, String> {
        if let Some(known) = self.first_creatures.lock().get(code) {
            return Ok(known.clone());
        }
        let first = self.creatures_matching(&format!("{code:.200}"))?.swap_remove(0);
        let mut known = self.first_creatures.lock();
        if known.len() < MAX_REMEMBERED && code.len() <= 200 {
            known.insert(code.to_owned(), first.clone());
        }
        Ok(first)
    }

    /// Names the codes that world files have asked for and no mod defines, if there are any.
    pub(crate) fn describe_guesses(&self) -> Option<String> {
        let codes = self.blocks.guessed();
        let shown: Vec<_> = codes.iter().take(8).map(|code| format!("{code:.80}")).collect();
        let more = if codes.len() > shown.len() {
            format!(" and {} more (`world info --json` lists them)", codes.len() - shown.len())
        } else {
            String::new()
        };
        (!codes.is_empty())
            .then(|| format!("Unknown blocks are taken for cubes: {}{more}", shown.join(", ")))
    }
}

impl BlockCatalog for Content {
    fn block(&self, code: &str) -> Block {
        self.blocks.known_or_guessed(code)
    }
}

impl Herd {
    pub(super) fn read_all(table: &Node) -> Result<Vec<Self>, InputError> {
        let herds = table.items("the population")?.iter().map(|row| {
            let place = match row.keyword("place")?.as_deref() {
                None | Some("wild") => Place::NearPlayers,
                Some("village") => Place::Village,
                Some("pens") => Place::Pens,
                Some(other) => {
                    return Err(
                        row.error(format!("place must be wild, village or pens, not {other:?}"))
                    );
                }
            };
            Ok(Herd {
                code: row.require("code")?.read("code")?,
                count: row.require("count")?.read("count")?,
                place,
            })
        });
        herds.collect()
    }
}
