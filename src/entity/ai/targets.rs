//! Whom a task is about.

use std::time::Duration;

use super::{Memory, Senses, is_listed};
use crate::entity::crowd::{Kinds, Sighting};
use crate::json::{InputError, Node};
use crate::world::Aabb;

/// How long an attacker counts as a target.
const GRUDGE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(super) struct Targets {
    /// By the index of the creature type.
    matching: Vec<bool>,
    kinds: Kinds,
    retaliate: bool,
}

impl Targets {
    pub(super) fn read(node: &Node, creatures: &[&str]) -> Result<Self, InputError> {
        let wanted: Vec<String> =
            node.field("entityCodes")?.unwrap_or_else(|| vec!["player".into()]);
        let skipped: Vec<String> = node.field("skipEntityCodes")?.unwrap_or_default();
        let retaliate = node.field("retaliateAttacks")?.unwrap_or(true);
        Ok(Self { retaliate, ..Self::of(&wanted, &skipped, creatures) })
    }

    pub(super) fn of(wanted: &[String], skipped: &[String], creatures: &[&str]) -> Self {
        let is_target = |code: &&str| is_listed(wanted, code) && !is_listed(skipped, code);
        let matching: Vec<_> = creatures.iter().map(is_target).collect();
        let kinds = Kinds::of((0..matching.len()).filter(|index| matching[*index]));
        Self { matching, kinds, retaliate: false }
    }

    /// Whoever has just hurt the creature, or else the nearest match.
    pub(super) fn nearest(&self, range: f64, memory: &Memory, senses: &Senses) -> Option<Sighting> {
        let distance = |other: &Sighting| other.position.distance_squared(senses.own.position);
        let in_range = |other: &&Sighting| distance(other) <= range * range;
        let grudge = memory.attacker.filter(|(_, at)| self.retaliate && senses.now < *at + GRUDGE);
        let attacker = grudge.and_then(|(key, _)| senses.crowd.get(key)).filter(in_range);
        let here = senses.own.position.into();
        let around =
            senses.crowd.of_kinds_over(self.kinds, Aabb { min: here, max: here }.grown(range));
        let matches =
            around.filter(|other| self.matching[other.kind] && other.key != senses.own.key);
        attacker
            .or_else(|| matches.filter(in_range).min_by(|a, b| distance(a).total_cmp(&distance(b))))
            .copied()
    }
}
