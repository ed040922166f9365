//! Blocks by code: those that mods define, then the base game's families, then a guess.

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;

use super::assets::Assets;
use super::variants::Variant;
use super::{block_type, by_type, pattern, split_domain, with_domain};
use crate::json::{InputError, Node};
use crate::world::{Block, Shape};

#[derive(Default)]
pub(super) struct Catalog {
    defined: HashMap<String, Definition>,
    families: Vec<Family>,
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
            shape: block_type::shape(&block)?.fitted(block_type::fitting(&block, &variant.path)?),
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
        for row in table.items("the family table")? {
            let block = match row.field::<String>("like")?.map(|like| with_domain(&like, "game")) {
                Some(like) => assets
                    .stand_in(&like)
                    .or(assets.get(&like))
                    .ok_or_else(|| row.error(format!("{like} is not there")))?
                    .json()?,
                None => row.clone(),
            };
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
            let (domain, path) =
                Some(split_domain(code)).filter(|(domain, _)| *domain == "game")?;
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
    pub(super) fn known(&self, code: &str) -> Option<Block> {
        let code = with_domain(code, "game");
        if code == Block::air().code() {
            return Some(Block::air().clone());
        } else if let Some(block) = self.made.lock().get(&code) {
            return Some(block.clone());
        }
        let Definition { mut shape, opened_code } = self.definition(&code)?;
        if let Some(opened) = opened_code.and_then(|opened| self.known(&opened)) {
            shape = shape.opens_to(opened);
        }
        Some(self.made.lock().entry(code.clone()).or_insert(Block::new(code, shape)).clone())
    }

    /// An unknown code is a cube, and is remembered as a guess.
    pub(super) fn known_or_guessed(&self, code: &str) -> Block {
        self.known(code).unwrap_or_else(|| {
            let code = with_domain(code, "game");
            self.guessed.lock().insert(code.clone());
            Block::new(code, Shape::cube())
        })
    }

    pub(super) fn is_guess(&self, code: &str) -> bool {
        self.guessed.lock().contains(code)
    }

    pub(super) fn guessed(&self) -> Vec<String> {
        self.guessed.lock().iter().cloned().collect()
    }
}
