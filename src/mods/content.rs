//! Everything that the loaded mods define.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::assets::Assets;
use super::catalog::Catalog;
use super::variants::{self, Variant};
use super::{by_type, creature_type, pattern, split_domain};
use crate::entity::CreatureType;
use crate::json::{InputError, Node};
use crate::world::{Block, BlockCatalog};

/// The block and creature types of the built-in mod, and of any others.
pub struct Content {
    blocks: Catalog,
    creatures: Vec<Arc<CreatureType>>,
    pub(crate) population: Vec<Herd>,
    /// Files and tasks that were skipped, each with the reason.
    pub(crate) problems: Vec<InputError>,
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
    /// Loads the built-in mod, then the mods in each folder. A broken file is skipped.
    ///
    /// # Errors
    /// One of the folders cannot be read.
    pub fn load(mod_folders: &[PathBuf]) -> Result<Self, InputError> {
        let (mut assets, mut problems) = (Assets::built_in(), Vec::new());
        for folder in mod_folders {
            assets.add_folder(folder, &mut problems)?;
        }

        let mut blocks = Catalog::default();
        each_variant(&assets, "blocktypes", &mut problems, |root, domain, variant| {
            blocks.define(root, domain, variant)
        });
        let families = assets.read("game:config/block-families");
        problems.extend(families.and_then(|table| blocks.add_families(&table, &assets)).err());
        let creatures = creatures(&assets, &mut problems);
        let population =
            population(&assets).map_err(|error| problems.push(error)).unwrap_or_default();

        // The variants of one type all meet the same fault.
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert(problem.to_string()));
        Ok(Self { blocks, creatures, population, problems })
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

    /// Names the codes that world files have asked for and no mod defines, if there are any.
    pub(crate) fn describe_guesses(&self) -> Option<String> {
        let codes = self.blocks.guessed();
        let shown: Vec<_> = codes.iter().take(8).map(|code| format!("{code:.80}")).collect();
        let more = if codes.len() > shown.len() {
            format!(" and {} more", codes.len() - shown.len())
        } else {
            String::new()
        };
        (!codes.is_empty())
            .then(|| format!("Unknown blocks are taken for cubes: {}{more}", shown.join(", ")))
    }

    /// How many block types and creature types there are.
    pub(crate) fn counts(&self) -> (usize, usize) {
        (self.blocks.len(), self.creatures.len())
    }
}

impl BlockCatalog for Content {
    fn block(&self, code: &str) -> Block {
        self.blocks.known_or_guessed(code)
    }
}

fn unknown<'a>(sort: &str, code: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed: String = code.to_lowercase().chars().take(80).collect();
    let scored = known
        .map(|code| code.strip_prefix("game:").unwrap_or(code))
        .map(|code| (strsim::jaro_winkler(&typed, code), code));
    match scored
        .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        .filter(|(score, _)| *score > 0.8)
    {
        Some((_, likely)) => format!("no mod defines the {sort} {typed:?}; did you mean {likely}?"),
        None => format!("no mod defines the {sort} {typed:?}"),
    }
}

/// Visits every variant of every type in a category. The first fault ends that type's file.
fn each_variant(
    assets: &Assets,
    category: &str,
    problems: &mut Vec<InputError>,
    mut visit: impl FnMut(&Node, &str, &Variant) -> Result<(), InputError>,
) {
    for location in assets.locations(category) {
        let loaded = assets.read(location).and_then(|root| {
            let (domain, variants) = variants::expand(&root, split_domain(location).0, assets)?;
            variants.iter().try_for_each(|variant| visit(&root, &domain, variant))
        });
        problems.extend(loaded.err().map(|error| error.followed_by("the file is skipped")));
    }
}

fn creatures(assets: &Assets, problems: &mut Vec<InputError>) -> Vec<Arc<CreatureType>> {
    let mut read = BTreeMap::new();
    each_variant(assets, "entities", problems, |root, domain, variant| {
        let (code, json) = (
            format!("{domain}:{}", variant.path),
            by_type::resolved(root, creature_type::KEYS, variant)?,
        );
        read.insert(code.clone(), (creature_type::read(&json, code)?, json));
        Ok(())
    });
    let codes: Vec<String> = read.keys().cloned().collect();
    let paths: Vec<&str> = codes.iter().map(|code| split_domain(code).1).collect();
    let finished = read.into_values().enumerate().map(|(index, (kind, json))| {
        let tasks =
            creature_type::tasks(&json, &paths, problems).map_err(|error| problems.push(error));
        Arc::new(CreatureType { index, tasks: tasks.unwrap_or_default(), ..kind })
    });
    finished.collect()
}

fn population(assets: &Assets) -> Result<Vec<Herd>, InputError> {
    let table = assets.read("game:config/population")?;
    let herds = table.items("the population")?.iter().map(|row| {
        let place = match row.field::<String>("place")?.map(|place| place.to_lowercase()).as_deref()
        {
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
