//! Blocks by code: those that mods define, then the base game's families and Minecraft's
//! tables, then a guess.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

use super::block_type;
use super::minecraft::{self, BlockState, MinecraftShapes, StateShape, is_waterlogged};
use crate::input::{InputError, JsonNode, MemoryBudget};
use crate::mods::assets::store::Assets;
use crate::mods::codes::{MAX_CODE_BYTES, split_domain, with_domain};
use crate::mods::packages::package::MAX_JSON_MB;
use crate::mods::pattern;
use crate::mods::types::by_type;
use crate::mods::types::variants::Variant;
use crate::world::{Block, Fitting, Shape};

const MINECRAFT_WATER: &str = "minecraft:water";
/// How many blocks are cached: several times the number of Minecraft states. Beyond that, a block
/// is made anew on each call.
const MAX_KEPT: usize = 1 << 17;

#[derive(Default)]
pub(crate) struct Catalog {
    defined: HashMap<String, BlockDefinition>,
    families: Vec<BlockFamily>,
    pub(crate) minecraft: MinecraftShapes,
    /// Each block is made once, so that equal blocks are the same handle.
    made: Mutex<HashMap<String, Block>>,
    guessed: Mutex<BTreeSet<String>>,
}

struct BlockFamily {
    /// Patterns for a code up to its first dash, and for the whole of it.
    names: Vec<String>,
    codes: Vec<String>,
    block: JsonNode,
    /// Its sizes are estimates, which explanations then say.
    guess: bool,
}

#[derive(Clone)]
struct BlockDefinition {
    shape: Shape,
    opened_code: Option<String>,
}

impl BlockDefinition {
    fn read(root: &JsonNode, domain: &str, variant: &Variant) -> Result<Self, InputError> {
        let block = by_type::resolved(root, block_type::KEYS, variant)?;
        let opened_code =
            block_type::opened_code(&block, &variant.path).map(|path| format!("{domain}:{path}"));
        Ok(Self {
            shape: block_type::with_fire(block_type::shape(&block)?, &block, &variant.path)
                .fitted(block_type::fitting(&block, &variant.path)?),
            opened_code,
        })
    }
}

impl Catalog {
    pub(crate) fn define(
        &mut self,
        root: &JsonNode,
        domain: &str,
        variant: &Variant,
    ) -> Result<(), InputError> {
        self.defined.insert(
            format!("{domain}:{}", variant.path),
            BlockDefinition::read(root, domain, variant)?,
        );
        Ok(())
    }

    pub(crate) fn add_families(
        &mut self,
        table: &JsonNode,
        assets: &Assets,
    ) -> Result<(), InputError> {
        let mut memory = MemoryBudget::new(MAX_JSON_MB, "the families");
        for row in table.items("the family table")? {
            let block = match row.field::<String>("like")?.map(|like| with_domain(&like, "game")) {
                Some(like) => assets
                    .stand_in(&like)
                    .or(assets.get(&like))
                    .ok_or_else(|| row.error(format!("{like} is not there")))?
                    .json()?,
                None => row.clone(),
            };
            memory.spend(block.bytes()).map_err(|cause| row.error(cause))?;
            let codes = row.field("codes")?.unwrap_or_else(|| vec!["*".into()]);
            self.families.push(BlockFamily {
                names: row.require("families")?.read("families")?,
                codes,
                block,
                guess: row.field("guess")?.unwrap_or(false),
            });
        }
        Ok(())
    }

    pub(crate) fn defines(&self, code: &str) -> bool {
        self.defined.contains_key(code)
    }

    pub(crate) fn codes(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }

    /// What a mod defines for a code, or else what its family in the base game gives it.
    fn definition(&self, code: &str) -> Option<BlockDefinition> {
        self.defined.get(code).cloned().or_else(|| {
            // The length limit also ends a chain of doors that each open into a longer code.
            let (domain, path) = Some(split_domain(code))
                .filter(|(domain, path)| *domain == "game" && path.len() <= MAX_CODE_BYTES)?;
            let family = path.split('-').next()?;
            let matches = |patterns: &[String], text| {
                patterns.iter().any(|pattern| pattern::matches(pattern, text))
            };
            let BlockFamily { block, guess, .. } = self
                .families
                .iter()
                .find(|row| matches(&row.names, family) && matches(&row.codes, path))?;
            let variant = Variant { path: path.to_owned(), ..Variant::default() };
            let mut definition = BlockDefinition::read(block, domain, &variant).ok()?;
            definition.shape.guessed = *guess;
            Some(definition)
        })
    }

    /// The block for a code in any letter case, where the domain `game` may be left out.
    /// A Minecraft name may have a `[state]` after it.
    pub(crate) fn known(&self, code: &str) -> Option<Block> {
        let code = with_domain(code, "game");
        if code == Block::air().code() {
            return Some(Block::air().clone());
        } else if let Some(block) = self.made.lock().get(&code) {
            return Some(block.clone());
        }
        let block = match self.definition(&code) {
            Some(BlockDefinition { shape, opened_code }) => {
                let opened = opened_code.and_then(|opened| self.known(&opened));
                Block::new(&code, opened.into_iter().fold(shape, Shape::opens_to))
            }
            None if split_domain(&code).0 == "game" => return None,
            None => {
                minecraft::split_state(&code).and_then(|(name, state)| self.stated(name, &state))?
            }
        };
        let mut made = self.made.lock();
        Some(if made.len() < MAX_KEPT { made.entry(code).or_insert(block).clone() } else { block })
    }

    /// The block for a Minecraft name and state, with its opened form if it is a door.
    fn stated(&self, name: &str, state: &BlockState) -> Option<Block> {
        let StateShape { mut shape, opens, waterlogged } = match self.defined.get(name) {
            Some(definition) => StateShape {
                shape: definition.shape.clone(),
                opens: false,
                waterlogged: is_waterlogged(state),
            },
            None => self.minecraft.shape(name, state)?,
        };
        if opens && state.get("open") != Some(&"true") {
            let mut opened = state.clone();
            opened.insert("open", "true");
            shape = shape.opens_to(self.stated(name, &opened)?);
        }
        Some(self.in_state(name, shape, state, waterlogged))
    }

    /// Makes a block that remembers its state, and holds water if it is waterlogged.
    fn in_state(
        &self,
        name: &str,
        mut shape: Shape,
        state: &BlockState,
        waterlogged: bool,
    ) -> Block {
        if !state.is_empty() {
            shape = shape.fitted(Fitting::Made(minecraft::state_text(state).into()));
        }
        let block = Block::new(name, shape);
        match waterlogged.then(|| self.known(MINECRAFT_WATER)).flatten() {
            Some(water) => block.flooded(&water),
            None => block,
        }
    }

    /// An unknown code is a cube, and is remembered as a guess.
    pub(crate) fn known_or_guessed(&self, code: &str) -> Block {
        self.known(code).unwrap_or_else(|| {
            let code = with_domain(code, "game");
            let (name, state) = minecraft::split_state(&code).unwrap_or((&code, BlockState::new()));
            self.guessed.lock().insert(name.to_owned());
            self.in_state(name, Shape::cube().guessed(), &state, is_waterlogged(&state))
        })
    }

    pub(crate) fn is_guess(&self, code: &str) -> bool {
        self.guessed.lock().contains(code)
    }

    /// Whether any block that has been asked for is unknown, or has an estimated shape.
    pub(crate) fn has_guesses(&self) -> bool {
        !self.guessed.lock().is_empty()
            || self.made.lock().values().any(|block| block.shape().is_guessed())
    }

    pub(crate) fn guessed(&self) -> Vec<String> {
        self.guessed.lock().iter().cloned().collect()
    }
}
