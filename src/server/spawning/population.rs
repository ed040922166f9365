//! Spawns the simulated players and the creatures, and replaces those that die or despawn.
//!
//! A member that is dormant or saved still counts, so neither unloading nor a restart adds any.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::MAX_ENTITIES;
use crate::entity::{CreatureType, Entities, Shelter, habitat_point};
use crate::mods::{Content, Herd, HerdPlace};
use crate::nav::Collider;
use crate::server::{Level, ServerOptions, StartError};
use crate::util::Random;
use crate::world::{Area, Cell, EntityId, World};

/// Creatures appear within this share of the active distance from a player, so that they
/// stay active while it walks about.
const SPAWN_SHARE: f64 = 0.5;
const MAX_SPAWN_RANGE: f64 = 96.0;
/// So many players start this near to the world's home, and the rest anywhere in the arena.
const PLAYERS_AT_HOME: u32 = 4;
const HOME_RADIUS: i32 = 24;
/// The arena grows with the crowd in it, within these radii.
const ARENA_RADII: (f64, f64) = (128.0, 512.0);
const COLUMNS_PER_PLAYER: f64 = 10_500.0;
const COLUMNS_PER_CREATURE: f64 = 64.0;
const TRIES_PER_SPAWN: usize = 200;
const RESPAWN_DELAY: Duration = Duration::from_secs(2);
const RESPAWNS_PER_TICK: usize = 16;

pub(in crate::server) struct Population {
    herds: Vec<HerdState>,
    /// For each member that is in the world, its index in `herds`.
    herd_index: FxHashMap<EntityId, usize>,
    /// Where creatures spawn when they have no area of their own and there is no player.
    arena: Area,
    /// The herd of each missing member, and when to replace it.
    vacancies: VecDeque<(usize, Duration)>,
    random: Random,
    colliders: Vec<Collider>,
}

struct HerdState {
    /// Its name in the save, such as `sheep pens`.
    name: Arc<str>,
    kinds: Vec<Arc<CreatureType>>,
    /// How many members it should have.
    count: u32,
    /// How many it has now, counting the dormant, the saved and those that wait to respawn.
    members: u32,
    range: SpawnRange,
    /// Whether `--spawn` gave it.
    asked_for: bool,
}

enum SpawnRange {
    NearPlayers,
    Anywhere,
    Within(Vec<Area>),
}

fn arena(level: &Level, options: &ServerOptions) -> Area {
    let creatures: f64 = options.spawn.iter().map(|(_, count)| f64::from(*count)).sum();
    let columns = match options.bots {
        0 => creatures * COLUMNS_PER_CREATURE,
        bots => f64::from(bots) * COLUMNS_PER_PLAYER,
    };
    let radius = (columns.sqrt() / 2.0).clamp(ARENA_RADII.0, ARENA_RADII.1) as i32;
    Area::around(level.home, radius).within(level.area()).unwrap_or(level.area())
}

impl Population {
    /// `saved` says how many members each herd has already.
    pub(in crate::server) fn new(
        content: &Content,
        level: &Level,
        options: &ServerOptions,
        saved: HashMap<String, u32>,
    ) -> Result<Self, StartError> {
        let asked = options.spawn.iter().map(|(code, count)| Herd {
            code: code.clone(),
            count: *count,
            place: HerdPlace::NearPlayers,
        });
        let wanted = if options.spawn.is_empty() {
            // An installed game has other creatures than the built-in mod.
            content
                .population
                .iter()
                .filter(|herd| content.creatures_matching(&herd.code).is_ok())
                .cloned()
                .collect()
        } else {
            asked.collect::<Vec<_>>()
        };
        let total = wanted.iter().map(|herd| u64::from(herd.count)).sum::<u64>();
        let total = total + u64::from(options.bots);
        if total > MAX_ENTITIES as u64 {
            return Err(StartError::Population(format!(
                "{total} entities are more than the limit of {MAX_ENTITIES}"
            )));
        }

        let mut population = Self {
            herds: Vec::new(),
            herd_index: FxHashMap::default(),
            arena: arena(level, options),
            vacancies: VecDeque::new(),
            random: Random::new(options.seed ^ 0x5EED),
            colliders: Vec::new(),
        };
        let mut add = |code: &str, place: &str, count, range, asked_for| {
            let index = population.herd(&format!("{} {place}", code.to_lowercase()));
            let herd = &mut population.herds[index];
            herd.kinds = content.creatures_matching(code).map_err(StartError::Population)?;
            herd.count += count;
            herd.range = range;
            herd.asked_for = asked_for;
            Ok::<_, StartError>(())
        };
        let at_home = options.bots.min(PLAYERS_AT_HOME);
        let home = Area::around(level.home, HOME_RADIUS);
        add("game:player", "home", at_home, SpawnRange::Within(vec![home]), false)?;
        add("game:player", "arena", options.bots - at_home, SpawnRange::Anywhere, false)?;
        for Herd { code, count, place } in wanted {
            let (place, range) = match (place, &level.world.village) {
                (HerdPlace::Village, Some(village)) => {
                    ("village", SpawnRange::Within(vec![village.grounds]))
                }
                (HerdPlace::Pens, Some(village)) => {
                    ("pens", SpawnRange::Within(village.pens.clone()))
                }
                _ => ("wild", SpawnRange::NearPlayers),
            };
            add(&code, place, count, range, !options.spawn.is_empty())?;
        }
        for (name, members) in saved {
            let index = population.herd(&name);
            population.herds[index].members = members;
        }
        Ok(population)
    }

    /// The index of a herd, which is added if it is new. So a saved herd that this run does not
    /// ask for keeps its name, with a count of 0.
    fn herd(&mut self, name: &str) -> usize {
        self.herds.iter().position(|herd| *herd.name == *name).unwrap_or_else(|| {
            let (name, kinds, range) = (name.into(), Vec::new(), SpawnRange::Anywhere);
            self.herds.push(HerdState {
                name,
                kinds,
                count: 0,
                members: 0,
                range,
                asked_for: false,
            });
            self.herds.len() - 1
        })
    }

    /// The land that [`spawn_all`](Self::spawn_all) needs.
    pub(in crate::server) fn first_area(&self) -> Area {
        // The second herd is that of the players who start anywhere in the arena.
        let has_far_players = self.herds[1].count > 0;
        self.arena.grown(if has_far_players { MAX_SPAWN_RANGE as i32 } else { 0 })
    }

    pub(in crate::server) fn herd_of(&self, id: EntityId) -> Option<Arc<str>> {
        Some(self.herds[*self.herd_index.get(&id)?].name.clone())
    }

    /// For a creature that becomes dormant. Returns its herd.
    pub(in crate::server) fn leave(&mut self, id: EntityId) -> Option<Arc<str>> {
        Some(self.herds[self.herd_index.remove(&id)?].name.clone())
    }

    pub(in crate::server) fn rejoin(&mut self, id: EntityId, herd: &str) {
        let index = self.herd(herd);
        self.herd_index.insert(id, index);
    }

    /// Whether `--spawn` gave a creature.
    pub(in crate::server) fn is_asked_for(&self, id: EntityId) -> bool {
        self.herd_index.get(&id).is_some_and(|herd| self.herds[*herd].asked_for)
    }

    pub(in crate::server) fn retype(&mut self, content: &Content) {
        for herd in &mut self.herds {
            herd.kinds = herd
                .kinds
                .iter()
                .filter_map(|kind| content.creature(&kind.code))
                .cloned()
                .collect();
        }
    }

    pub(in crate::server) fn spawn_all(&mut self, level: &mut Level, now: Duration) {
        level.shelter = Shelter::at(level.world.blocks(), level.home);
        if level.tracker.holds_everything() {
            self.arena = level.area();
        }
        for index in 0..self.herds.len() {
            let lacking = self.herds[index].count.saturating_sub(self.herds[index].members);
            let placed = (0..lacking).take_while(|_| self.spawn(index, level, now)).count() as u32;
            let HerdState { kinds, members, .. } = &mut self.herds[index];
            *members += placed;
            if placed < lacking {
                log::warn!("Only {placed} of {lacking} {} found a place to stand", kinds[0].code);
            }
        }
    }

    pub(in crate::server) fn replace(
        &mut self,
        gone: &[EntityId],
        level: &mut Level,
        now: Duration,
    ) {
        for index in gone.iter().filter_map(|id| self.herd_index.remove(id)) {
            match &mut self.herds[index] {
                HerdState { members, count, .. } if *members > *count => *members -= 1,
                _ => self.vacancies.push_back((index, now + RESPAWN_DELAY)),
            }
        }
        for _ in 0..RESPAWNS_PER_TICK {
            let Some((herd, _)) = self.vacancies.pop_front_if(|(_, due)| *due <= now) else {
                break;
            };
            if !self.spawn(herd, level, now) {
                self.vacancies.push_back((herd, now + RESPAWN_DELAY));
                break;
            }
        }
    }

    fn spawn(&mut self, index: usize, level: &mut Level, now: Duration) -> bool {
        let (
            Self { herds, herd_index, arena, random, colliders, .. },
            Level { world, entities, shelter, .. },
        ) = (self, level);
        let HerdState { kinds, range, .. } = &herds[index];
        // A reload has removed all the herd's types. Success keeps it from being tried again.
        let Some(kind) = random.pick(kinds) else { return true };
        // Nothing appears inside a pen unless it belongs there.
        let pens = world.village.as_ref().map_or(&[][..], |village| &village.pens);
        let is_welcome = |cell: Cell| {
            matches!(range, SpawnRange::Within(areas) if areas == pens)
                || !pens.iter().any(|pen| pen.contains(cell))
        };
        let position = (0..TRIES_PER_SPAWN).find_map(|_| {
            let column = range.pick(*arena, world, entities, random)?;
            habitat_point(world.blocks(), kind, column, *shelter, colliders)
                .filter(|at| is_welcome(Cell::containing((*at).into())))
        });
        let Some(position) = position else { return false };
        herd_index.insert(entities.spawn(kind, position, now), index);
        true
    }
}

impl SpawnRange {
    fn pick(
        &self,
        arena: Area,
        world: &World,
        entities: &Entities,
        random: &mut Random,
    ) -> Option<Cell> {
        let area = match (self, random.pick(entities.players())) {
            (Self::NearPlayers, Some(player)) => {
                let (min, max) = world.bounds();
                let active =
                    Some(entities.settings.active_distance_blocks).filter(|blocks| *blocks > 0);
                let range = active.map_or(MAX_SPAWN_RANGE, |blocks| {
                    MAX_SPAWN_RANGE.min(f64::from(blocks) * SPAWN_SHARE)
                });
                let range = range.min(f64::from((max.x - min.x).max(max.z - min.z)));
                // The square root spreads them evenly over the disc.
                let distance = range * random.between(0.0, 1.0).sqrt();
                let [x, z] = random.offset(distance, distance);
                return Some(Cell::containing((*player + DVec3::new(x, 0.0, z)).into()));
            }
            (Self::Within(areas), _) => *random.pick(areas)?,
            _ => arena,
        };
        Some(Cell::new(
            random.whole(area.min[0]..=area.max[0]),
            0,
            random.whole(area.min[1]..=area.max[1]),
        ))
    }
}
