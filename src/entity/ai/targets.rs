//! Which creatures a task seeks, flees from or attacks.

use std::ops::RangeInclusive;
use std::time::Duration;

use glam::DVec3;

use super::tags::TagCondition;
use super::{Dialect, Memory, TaskContext, is_listed, millis};
use crate::entity::spatial_grid::{GridEntry, TypeSet};
use crate::input::{InputError, JsonNode};
use crate::world::Aabb;

/// What a task can know of a creature type when it chooses its targets.
#[derive(Default)]
pub(crate) struct TargetType {
    /// Without its domain.
    pub(crate) code: String,
    pub(crate) tags: Vec<String>,
    pub(crate) weight: f64,
}

/// All creature types, by their indices, and the one whose task is being read.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    pub(super) all: &'a [TargetType],
    pub(super) own: usize,
}

#[derive(Default)]
pub(super) struct Targets {
    /// Whether each creature type is a target, by its index.
    matching: Vec<bool>,
    kinds: TypeSet,
    retaliate: bool,
    /// The share of its health that a target must have lost.
    injury: Option<RangeInclusive<f64>>,
    /// The least time between two searches for a target.
    pub(super) search_pause: Duration,
}

impl Targets {
    /// A type is a target by its code, or else by its tags together with its weight.
    pub(super) fn read(
        node: &JsonNode,
        dialect: Dialect,
        types: Candidates,
    ) -> Result<Self, InputError> {
        let tags = node.given("entityTags").map(TagCondition::read).transpose()?.flatten();
        let codes: Vec<String> = match node.field("entityCodes")? {
            Some(codes) => codes,
            None if dialect == Dialect::Rewritten && tags.is_some() => Vec::new(),
            None => vec!["player".into()],
        };
        let skipped: Vec<String> = node.field("skipEntityCodes")?.unwrap_or_default();
        let bound = |key| node.field::<f64>(key).map(|share| share.filter(|share| *share > 0.0));
        let weights = bound("minTargetWeight")?.unwrap_or(0.0)
            ..=bound("maxTargetWeight")?.unwrap_or(f64::INFINITY);
        let own_weight = types.all[types.own].weight.max(f64::MIN_POSITIVE);
        let is_tagged = |other: &TargetType| {
            tags.as_ref().is_some_and(|condition| condition.holds_for(&other.tags))
                && weights.contains(&(other.weight / own_weight))
        };
        let is_target = |other: &TargetType| {
            (is_listed(&codes, &other.code) || is_tagged(other))
                && !is_listed(&skipped, &other.code)
        };
        let injury = node.field("minTargetInjury")?.unwrap_or(0.0)
            ..=node.field("maxTargetInjury")?.unwrap_or(1.0);
        let search_pause = match dialect {
            Dialect::Classic => Duration::ZERO,
            Dialect::Rewritten => millis(node.field("targetSearchCooldownMs")?.unwrap_or(2000.0)),
        };
        Ok(Self {
            retaliate: node.field("retaliateAttacks")?.unwrap_or(true),
            injury: Some(injury).filter(|injury| *injury != (0.0..=1.0)),
            search_pause,
            ..Self::matching(types, is_target)
        })
    }

    pub(super) fn with_codes(codes: &[String], types: Candidates) -> Self {
        Self::matching(types, |other| is_listed(codes, &other.code))
    }

    fn matching(types: Candidates, is_target: impl Fn(&TargetType) -> bool) -> Self {
        let matching: Vec<_> = types.all.iter().map(is_target).collect();
        let kinds = TypeSet::of((0..matching.len()).filter(|index| matching[*index]));
        Self { matching, kinds, ..Self::default() }
    }

    /// Whoever has just hurt the creature, or else the nearest match.
    pub(super) fn nearest(
        &self,
        range: f64,
        memory: &Memory,
        context: &TaskContext,
    ) -> Option<GridEntry> {
        self.nearest_where(range, |_| true, memory, context)
    }

    /// As [`nearest`](Self::nearest), among those whose offset from the creature `is_accepted`.
    pub(super) fn nearest_where(
        &self,
        range: f64,
        is_accepted: impl Fn(DVec3) -> bool,
        memory: &Memory,
        context: &TaskContext,
    ) -> Option<GridEntry> {
        let distance = |other: &GridEntry| other.position.distance_squared(context.own.position);
        let in_range = |other: &&GridEntry| {
            distance(other) <= range * range && is_accepted(other.position - context.own.position)
        };
        let attacker = memory.recent_attacker(context.now).filter(|_| self.retaliate);
        if let Some(attacker) = attacker.and_then(|key| context.grid.get(key)).filter(in_range) {
            return Some(*attacker);
        }
        let is_match = |other: &&GridEntry| {
            self.matching[other.kind]
                && other.key != context.own.key
                && self.injury.as_ref().is_none_or(|injury| injury.contains(&other.injury))
        };
        let here = context.own.position.into();
        let around =
            context.grid.of_kinds_over(self.kinds, Aabb { min: here, max: here }.grown(range));
        around
            .filter(is_match)
            .filter(in_range)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .copied()
    }
}
