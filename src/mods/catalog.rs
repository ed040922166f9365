//! Blocks by code: those that mods define, then the base game's families and Minecraft's
//! tables, then a guess.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

use super::assets::Assets;
use super::minecraft::{self, MinecraftShapes, State};
use super::variants::Variant;
use super::{MAX_CODE_BYTES, MAX_JSON_MB, block_type, by_type, pattern, split_domain, with_domain};
use crate::json::{Allowance, InputError, Node};
use crate::world::{Block, Fitting, Shape};

const MINECRAFT_WATER: &str = "minecraft:water";
/// Several times as many as Minecraft has states. Further blocks are made anew each time.
const MAX_KEPT: usize = 1 << 17;

#[derive(Default)]
pub(super) struct Catalog {
    defined: HashMap<String, Definition>,
    families: Vec<Family>,
    pub(super) minecraft: MinecraftShapes,
    /// Each block is made once, so that equal blocks are the same handle.
    made: Mutex<HashMap<String, Block>>,
    guessed: Mutex<BTreeSet<String>>,
}

struct Family {
    /// Patterns for a code up to its first dash, and for the whole of it.
    names: Vec<String>,
    codes: Vec<String>,
    block: Node,
}

#[derive(Clone)]
struct Definition {
    shape: Shape,
    opened_code: Option<String>,
}

impl Definition {
    fn read(root: &Node, domain: &str, variant: &Variant) -> Result<Self, InputError> {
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
    pub(super) fn define(
        &mut self,
        root: &Node,
        domain: &str,
        variant: &Variant,
    ) -> Result<(), InputError> {
        self.defined
            .insert(format!("{domain}:{}", variant.path), Definition::read(root, domain, variant)?);
        Ok(())
    }

    pub(super) fn add_families(&mut self, table: &Node, assets: &Assets) -> Result<(), InputError> {
        let mut memory = Allowance::new(MAX_JSON_MB, "the families");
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
            self.families.push(Family {
                names: row.require("families")?.read("families")?,
                codes,
                block,
            });
        }
        Ok(())
    }

    pub(super) fn codes(&self) -> impl Iterator<Item = &str> {
        self.defined.keys().map(String::as_str)
    }

    fn definition(&self, code: &str) -> Option<Definition> {
        self.defined.get(code).cloned().or_else(|| {
            // The length also bounds how often one door can open into another.
            let (domain, path) = Some(split_domain(code))
                .filter(|(domain, path)| *domain == "game" && path.len() <= MAX_CODE_BYTES)?;
            let family = path.split('-').next()?;
            let matches = |patterns: &[String], text| {
                patterns.iter().any(|pattern| pattern::matches(pattern, text))
            };
            let Family { block, .. } = self
                .families
                .iter()
                .find(|row| matches(&row.names, family) && matches(&row.codes, path))?;
            Definition::read(
                block,
                domain,
                &Variant { path: path.to_owned(), ..Variant::default() },
            )
            .ok()
        })
    }

    /// The block for a code in any letter case, where the domain `game` may be left out.
    /// A Minecraft name may have a `[state]` after it.
    pub(super) fn known(&self, code: &str) -> Option<Block> {
        let code = with_domain(code, "game");
        if code == Block::air().code() {
            return Some(Block::air().clone());
        } else if let Some(block) = self.made.lock().get(&code) {
            return Some(block.clone());
        }
        let block = match self.definition(&code) {
            Some(Definition { shape, opened_code }) => {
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

    fn stated(&self, name: &str, state: &State) -> Option<Block> {
        let (mut shape, opens) = match self.defined.get(name) {
            Some(definition) => (definition.shape.clone(), false),
            None => self.minecraft.shape(name, state)?,
        };
        if opens && state.get("open") != Some(&"true") {
            let mut opened = state.clone();
            opened.insert("open", "true");
            shape = shape.opens_to(self.stated(name, &opened)?);
        }
        Some(self.in_state(name, shape, state))
    }

    fn in_state(&self, name: &str, shape: Shape, state: &State) -> Block {
        if state.is_empty() {
            return Block::new(name, shape);
        }
        let detail = minecraft::state_text(state);
        let block = Block::new(name, shape.fitted(Fitting::Made(detail.into())));
        let is_flooded = state.get("waterlogged") == Some(&"true");
        match is_flooded.then(|| self.known(MINECRAFT_WATER)).flatten() {
            Some(water) => block.flooded(&water),
            None => block,
        }
    }

    /// An unknown code is a cube, and is remembered as a guess.
    pub(super) fn known_or_guessed(&self, code: &str) -> Block {
        self.known(code).unwrap_or_else(|| {
            let code = with_domain(code, "game");
            let (name, state) = minecraft::split_state(&code).unwrap_or((&code, State::new()));
            self.guessed.lock().insert(name.to_owned());
            self.in_state(name, Shape::cube().guessed(), &state)
        })
    }

    pub(super) fn is_guess(&self, code: &str) -> bool {
        self.guessed.lock().contains(code)
    }

    pub(super) fn guessed(&self) -> Vec<String> {
        self.guessed.lock().iter().cloned().collect()
    }
}
