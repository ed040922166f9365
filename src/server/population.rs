//! Spawns the simulated players and the creatures, and replaces those that die or despawn.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glam::DVec3;

use super::{ServerOptions, StartError};
use crate::entity::{CreatureType, Entities, habitat_point};
use crate::mods::{Content, Herd, Place};
use crate::nav::{Body, Piece};
use crate::world::{Area, Cell, EntityId, Random, World};

pub(crate) const MAX_ENTITIES: usize = 200_000;
/// Creatures appear within this share of the active distance from a player, so that they
/// stay active while it walks about.
const SPAWN_SHARE: f64 = 0.5;
const MAX_SPAWN_RANGE: f64 = 96.0;
/// So many players start in the middle of the world, and the rest anywhere.
const PLAYERS_IN_THE_MIDDLE: u32 = 4;
const TRIES_PER_SPAWN: usize = 200;
const RESPAWN_DELAY: Duration = Duration::from_secs(2);
const RESPAWNS_PER_TICK: usize = 16;

pub(super) struct Population {
    groups: Vec<Group>,
    group_of: HashMap<EntityId, usize>,
    /// The group of each missing member, and when to replace it.
    vacancies: VecDeque<(usize, Duration)>,
    random: Random,
    pieces: Vec<Piece>,
}

struct Group {
    kinds: Vec<Arc<CreatureType>>,
    count: u32,
    range: Range,
}

enum Range {
    NearPlayers,
    Anywhere,
    Within(Vec<Area>),
}

fn whole(world: &World) -> Area {
    let (min, max) = world.bounds();
    Area::between(min, max)
}

fn middle(world: &World) -> Area {
    let Area { min, max } = whole(world);
    let centre = [0, 1].map(|i| min[i].midpoint(max[i]));
    Area { min: centre.map(|value| value - 24), max: centre.map(|value| value + 24) }
}

impl Population {
    pub(super) fn new(
        content: &Content,
        world: &World,
        options: &ServerOptions,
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
        let group = |code: &str, count, range| {
            Ok::<_, StartError>(Group {
                kinds: content.creatures_matching(code).map_err(StartError::Population)?,
                count,
                range,
            })
        };

        let central = options.bots.min(PLAYERS_IN_THE_MIDDLE);
        let mut groups = vec![
            group("game:player", central, Range::Within(vec![middle(world)]))?,
            group("game:player", options.bots - central, Range::Anywhere)?,
        ];
        for Herd { code, count, place } in herds {
            let range = match (place, &world.village) {
                (Place::Village, Some(village)) => Range::Within(vec![village.grounds]),
                (Place::Pens, Some(village)) => Range::Within(village.pens.clone()),
                _ => Range::NearPlayers,
            };
            groups.push(group(&code, count, range)?);
        }
        let total: u64 = groups.iter().map(|group| u64::from(group.count)).sum();
        if total > MAX_ENTITIES as u64 {
            return Err(StartError::Population(format!(
                "{total} entities are more than the limit of {MAX_ENTITIES}"
            )));
        }
        let (group_of, vacancies, pieces) = Default::default();
        Ok(Self { groups, group_of, vacancies, random: Random::new(options.seed ^ 0x5EED), pieces })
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

    pub(super) fn spawn_all(&mut self, world: &World, entities: &mut Entities, now: Duration) {
        for group in 0..self.groups.len() {
            let count = self.groups[group].count;
            let placed = (0..count).take_while(|_| self.spawn(group, world, entities, now)).count();
            if placed < count as usize {
                log::warn!(
                    "Only {placed} of {count} {} found a place to stand",
                    self.groups[group].kinds[0].code
                );
            }
        }
    }

    pub(super) fn replace(
        &mut self,
        gone: &[EntityId],
        world: &World,
        entities: &mut Entities,
        now: Duration,
    ) {
        let groups = gone.iter().filter_map(|id| self.group_of.remove(id));
        self.vacancies.extend(groups.map(|group| (group, now + RESPAWN_DELAY)));
        for _ in 0..RESPAWNS_PER_TICK {
            let Some((group, _)) = self.vacancies.pop_front_if(|(_, due)| *due <= now) else {
                break;
            };
            if !self.spawn(group, world, entities, now) {
                self.vacancies.push_back((group, now + RESPAWN_DELAY));
                break;
            }
        }
    }

    fn spawn(
        &mut self,
        index: usize,
        world: &World,
        entities: &mut Entities,
        now: Duration,
    ) -> bool {
        let Self { groups, random, pieces, .. } = self;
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
            let column = range.pick(world, entities, random)?;
            habitat_point(world.blocks(), kind, column, pieces)
                .filter(|at| is_welcome(Cell::containing((*at).into())))
        });
        position
            .map(|position| self.group_of.insert(entities.spawn(kind, position, now), index))
            .is_some()
    }
}

impl Range {
    fn pick(&self, world: &World, entities: &Entities, random: &mut Random) -> Option<Cell> {
        let area = match (self, random.pick(entities.players())) {
            (Self::NearPlayers, Some(player)) => {
                let Area { min, max } = whole(world);
                let active =
                    Some(entities.settings.active_distance_blocks).filter(|blocks| *blocks > 0);
                let range = active.map_or(MAX_SPAWN_RANGE, |blocks| {
                    MAX_SPAWN_RANGE.min(f64::from(blocks) * SPAWN_SHARE)
                });
                let range = range.min(f64::from((max[0] - min[0]).max(max[1] - min[1])));
                // The square root spreads them evenly over the disc.
                let distance = range * random.between(0.0, 1.0).sqrt();
                let [x, z] = random.offset(distance, distance);
                return Some(Cell::containing((*player + DVec3::new(x, 0.0, z)).into()));
            }
            (Self::Within(areas), _) => *random.pick(areas)?,
            _ => whole(world),
        };
        Some(Cell::new(
            random.whole(area.min[0]..=area.max[0]),
            0,
            random.whole(area.min[1]..=area.max[1]),
        ))
    }
}
