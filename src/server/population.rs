//! Spawns the simulated players and the creatures, and replaces those that die or despawn.
//!
//! A member that is dormant or saved still counts, so neither unloading nor a restart adds any.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{ServerOptions, Stage, StartError};
use crate::entity::{CreatureType, Entities, habitat_point};
use crate::mods::{Content, Herd, Place};
use crate::nav::{Body, Piece};
use crate::world::{Area, Cell, EntityId, Random, World};

pub(crate) const MAX_ENTITIES: usize = 200_000;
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

pub(super) struct Population {
    groups: Vec<Group>,
    /// The members that are in the world.
    group_of: FxHashMap<EntityId, usize>,
    /// Where those appear who have no place of their own, and no player to be near.
    arena: Area,
    /// The group of each missing member, and when to replace it.
    vacancies: VecDeque<(usize, Duration)>,
    random: Random,
    pieces: Vec<Piece>,
}

struct Group {
    /// What a save knows it by.
    name: Arc<str>,
    kinds: Vec<Arc<CreatureType>>,
    count: u32,
    /// Wherever they are, and with those that are about to be replaced.
    members: u32,
    range: Range,
    /// Whether `--spawn` gave it.
    asked_for: bool,
}

enum Range {
    NearPlayers,
    Anywhere,
    Within(Vec<Area>),
}

fn arena(stage: &Stage, options: &ServerOptions) -> Area {
    let creatures: f64 = options.spawn.iter().map(|(_, count)| f64::from(*count)).sum();
    let columns = match options.bots {
        0 => creatures * COLUMNS_PER_CREATURE,
        bots => f64::from(bots) * COLUMNS_PER_PLAYER,
    };
    let radius = (columns.sqrt() / 2.0).clamp(ARENA_RADII.0, ARENA_RADII.1) as i32;
    Area::around(stage.home, radius).within(stage.area()).unwrap_or(stage.area())
}

impl Population {
    /// `saved` says how many members each herd has already.
    pub(super) fn new(
        content: &Content,
        stage: &Stage,
        options: &ServerOptions,
        saved: HashMap<String, u32>,
    ) -> Result<Self, StartError> {
        let asked = options.spawn.iter().map(|(code, count)| Herd {
            code: code.clone(),
            count: *count,
            place: Place::NearPlayers,
        });
        let herds = if options.spawn.is_empty() {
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
        let total = herds.iter().map(|herd| u64::from(herd.count)).sum::<u64>();
        let total = total + u64::from(options.bots);
        if total > MAX_ENTITIES as u64 {
            return Err(StartError::Population(format!(
                "{total} entities are more than the limit of {MAX_ENTITIES}"
            )));
        }

        let (groups, group_of, vacancies, pieces) = Default::default();
        let (arena, random) = (arena(stage, options), Random::new(options.seed ^ 0x5EED));
        let mut population = Self { groups, group_of, arena, vacancies, random, pieces };
        let mut add = |code: &str, place: &str, count, range, asked_for| {
            let index = population.group(&format!("{} {place}", code.to_lowercase()));
            let group = &mut population.groups[index];
            group.kinds = content.creatures_matching(code).map_err(StartError::Population)?;
            (group.count, group.range, group.asked_for) = (group.count + count, range, asked_for);
            Ok::<_, StartError>(())
        };
        let (at_home, home) =
            (options.bots.min(PLAYERS_AT_HOME), Area::around(stage.home, HOME_RADIUS));
        add("game:player", "home", at_home, Range::Within(vec![home]), false)?;
        add("game:player", "arena", options.bots - at_home, Range::Anywhere, false)?;
        for Herd { code, count, place } in herds {
            let (place, range) = match (place, &stage.world.village) {
                (Place::Village, Some(village)) => {
                    ("village", Range::Within(vec![village.grounds]))
                }
                (Place::Pens, Some(village)) => ("pens", Range::Within(village.pens.clone())),
                _ => ("wild", Range::NearPlayers),
            };
            add(&code, place, count, range, !options.spawn.is_empty())?;
        }
        for (name, members) in saved {
            let index = population.group(&name);
            population.groups[index].members = members;
        }
        Ok(population)
    }

    /// The index of a group. One that this run lacks is made with no count, to keep its name.
    fn group(&mut self, name: &str) -> usize {
        self.groups.iter().position(|group| *group.name == *name).unwrap_or_else(|| {
            let (name, kinds, range) = (name.into(), Vec::new(), Range::Anywhere);
            self.groups.push(Group { name, kinds, count: 0, members: 0, range, asked_for: false });
            self.groups.len() - 1
        })
    }

    /// The land that [`spawn_all`](Self::spawn_all) needs.
    pub(super) fn first_area(&self) -> Area {
        // The second group is that of the players who start anywhere in the arena.
        let has_far_players = self.groups[1].count > 0;
        self.arena.grown(if has_far_players { MAX_SPAWN_RANGE as i32 } else { 0 })
    }

    pub(super) fn herd_of(&self, id: EntityId) -> Option<Arc<str>> {
        Some(self.groups[*self.group_of.get(&id)?].name.clone())
    }

    /// For a creature that becomes dormant. Returns its herd.
    pub(super) fn leave(&mut self, id: EntityId) -> Option<Arc<str>> {
        Some(self.groups[self.group_of.remove(&id)?].name.clone())
    }

    pub(super) fn rejoin(&mut self, id: EntityId, herd: &str) {
        let index = self.group(herd);
        self.group_of.insert(id, index);
    }

    /// Whether `--spawn` gave a creature.
    pub(super) fn is_asked_for(&self, id: EntityId) -> bool {
        self.group_of.get(&id).is_some_and(|group| self.groups[*group].asked_for)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = Body> {
        self.groups
            .iter()
            .filter(|group| group.count > 0)
            .flat_map(|group| &group.kinds)
            .map(|kind| kind.body)
    }

    pub(super) fn retype(&mut self, content: &Content) {
        for group in &mut self.groups {
            group.kinds = group
                .kinds
                .iter()
                .filter_map(|kind| content.creature(&kind.code))
                .cloned()
                .collect();
        }
    }

    pub(super) fn spawn_all(&mut self, stage: &mut Stage, now: Duration) {
        if stage.residence.holds_everything() {
            self.arena = stage.area();
        }
        for index in 0..self.groups.len() {
            let lacking = self.groups[index].count.saturating_sub(self.groups[index].members);
            let placed = (0..lacking).take_while(|_| self.spawn(index, stage, now)).count() as u32;
            let Group { kinds, members, .. } = &mut self.groups[index];
            *members += placed;
            if placed < lacking {
                log::warn!("Only {placed} of {lacking} {} found a place to stand", kinds[0].code);
            }
        }
    }

    pub(super) fn replace(&mut self, gone: &[EntityId], stage: &mut Stage, now: Duration) {
        for index in gone.iter().filter_map(|id| self.group_of.remove(id)) {
            match &mut self.groups[index] {
                Group { members, count, .. } if *members > *count => *members -= 1,
                _ => self.vacancies.push_back((index, now + RESPAWN_DELAY)),
            }
        }
        for _ in 0..RESPAWNS_PER_TICK {
            let Some((group, _)) = self.vacancies.pop_front_if(|(_, due)| *due <= now) else {
                break;
            };
            if !self.spawn(group, stage, now) {
                self.vacancies.push_back((group, now + RESPAWN_DELAY));
                break;
            }
        }
    }

    fn spawn(&mut self, index: usize, stage: &mut Stage, now: Duration) -> bool {
        let (Self { groups, group_of, arena, random, pieces, .. }, Stage { world, entities, .. }) =
            (self, stage);
        let Group { kinds, range, .. } = &groups[index];
        // A group whose types a reload has removed has nobody to wait for.
        let Some(kind) = random.pick(kinds) else { return true };
        // Nothing appears inside a pen unless it belongs there.
        let pens = world.village.as_ref().map_or(&[][..], |village| &village.pens);
        let is_welcome = |cell: Cell| {
            matches!(range, Range::Within(areas) if areas == pens)
                || !pens.iter().any(|pen| pen.contains(cell))
        };
        let position = (0..TRIES_PER_SPAWN).find_map(|_| {
            let column = range.pick(*arena, world, entities, random)?;
            habitat_point(world.blocks(), kind, column, pieces)
                .filter(|at| is_welcome(Cell::containing((*at).into())))
        });
        position
            .map(|position| group_of.insert(entities.spawn(kind, position, now), index))
            .is_some()
    }
}

impl Range {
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
