//! Everything that the loaded mods define.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;

use super::blocks::catalog::Catalog;
use super::codes::split_domain;
use super::creatures::population::Herd;
use super::hints::{nearest_code, one_slip_from, unknown};
use super::overlays::DeclaredOverlays;
use super::{LoadReport, SpawnRule, pattern};
use crate::entity::CreatureType;
use crate::nav::NavMap;
use crate::world::{Block, BlockCatalog};

/// How many creature codes are remembered with the type that each means.
const MAX_REMEMBERED: usize = 1024;

/// The block and creature types of the built-in mod, and of any others.
pub struct Content {
    pub(super) blocks: Catalog,
    pub(super) creatures: Vec<Arc<CreatureType>>,
    pub(super) first_creatures: Mutex<HashMap<String, Arc<CreatureType>>>,
    pub(super) overlays: DeclaredOverlays,
    /// No installed game is loaded.
    pub(super) uses_stand_ins: bool,
    /// The codes in the domain `game` that other mods define.
    pub(super) defined_by_mods: HashSet<String>,
    pub(crate) population: Vec<Herd>,
    pub(crate) spawn_rules: Vec<SpawnRule>,
    pub(crate) scripts: Vec<ScriptSource>,
    pub(crate) report: LoadReport,
}

/// By their paths below `scripts` or `tests`, without the extension: the file's name, and its text.
pub(crate) type Modules = BTreeMap<String, (String, String)>;

/// The Luau files of one mod, and its settings.
#[derive(Clone, PartialEq)]
pub(crate) struct ScriptSource {
    pub(crate) modid: String,
    pub(crate) modules: Modules,
    pub(crate) config: serde_json::Value,
}

impl ScriptSource {
    /// For a mod that has no script.
    pub(crate) fn empty(modid: &str) -> Self {
        Self { modid: modid.into(), modules: BTreeMap::new(), config: serde_json::json!({}) }
    }
}

impl Content {
    pub(crate) fn creature(&self, code: &str) -> Option<&Arc<CreatureType>> {
        self.creatures
            .binary_search_by(|kind| kind.code.as_str().cmp(code))
            .ok()
            .map(|index| &self.creatures[index])
    }

    /// The block for a code that a user has typed, with a warning if only its family gives it a shape.
    /// A code that is surely a mistake is refused, with the nearest real one.
    ///
    /// An installed game has all the codes of its families. The built-in mod has only the common
    /// ones, so there a code is refused only if it is one typo from such a code, or lacks its variant.
    pub(crate) fn typed_block(&self, code: &str) -> Result<(Block, Option<String>), String> {
        let block = self.known_block(code)?;
        let code = block.code();
        if block == *Block::air() || self.blocks.defines(code) {
            return Ok((block, None));
        } else if split_domain(code).0 != "game" {
            let pattern = self.blocks.minecraft.pattern_for(code);
            let warning =
                pattern.map(|like| format!("no table has {code}, so it is shaped like {like}"));
            return Ok((block, warning));
        }
        if let Some(likely) = one_slip_from(code, self.blocks.codes()) {
            return Err(unknown("block", code, [likely].into_iter()));
        }
        let family = family_of(code);
        let mut relatives =
            self.blocks.codes().filter(|known| family_of(known) == family).peekable();
        let lacks_variant = code == family;
        if relatives.peek().is_some() && (lacks_variant || !self.uses_stand_ins) {
            return Err(unknown("block", code, relatives));
        }
        let longer = self.blocks.codes().filter(|known| lacks_variant && known.starts_with(code));
        let hint = longer.min().map(|known| format!("; did you mean {}?", split_domain(known).1));
        let warning = format!(
            "no mod defines {code}, so it is shaped like its family{}",
            hint.unwrap_or_default()
        );
        Ok((block, Some(warning)))
    }

    /// The error for a mistyped code, if one of a client's own is nearer to it than any mod's.
    pub(crate) fn mistyped_own_block(&self, code: &str, own: &[String]) -> Option<String> {
        let own = || own.iter().map(String::as_str);
        let likely = nearest_code(code, own())?;
        let is_nearest = nearest_code(code, self.blocks.codes().chain([likely])) == Some(likely);
        is_nearest.then(|| unknown("block", code, own()))
    }

    /// Whether any block that has been asked for is unknown, or has an estimated shape.
    pub(crate) fn has_guesses(&self) -> bool {
        self.blocks.has_guesses()
    }

    /// Whether the block or creature with this code is the built-in stand-in for the game's own.
    pub(crate) fn is_stand_in(&self, code: &str) -> bool {
        self.uses_stand_ins && code.starts_with("game:") && !self.defined_by_mods.contains(code)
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
        let mut found = attempts
            .find(|found| !found.is_empty())
            .ok_or_else(|| unknown("creature", code, families))?;
        if found.iter().any(|kind| !kind.needs_own_code) {
            found.retain(|kind| !kind.needs_own_code);
        }
        Ok(found)
    }

    /// Brings a map from the links and regions of the `previous` mods to those of these.
    pub(crate) fn apply_overlays(&self, previous: Option<&Self>, map: &mut NavMap) {
        self.overlays.apply(previous.map(|content| &content.overlays), map);
    }

    /// Whether a mod declares a link or a region of this name.
    pub(crate) fn declares(&self, name: &str) -> bool {
        self.overlays.contains(name)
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

/// A code up to its first dash, with its domain.
fn family_of(code: &str) -> &str {
    code.split_once('-').map_or(code, |(family, _)| family)
}
