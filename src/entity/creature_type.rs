//! What all creatures of one kind have in common. Mods define these.

use super::{Despawn, Emotion, TaskConfig};
use crate::nav::{Body, Layers};

#[derive(Default)]
pub(crate) struct CreatureType {
    /// With its domain, such as `game:wolf-male`.
    pub(crate) code: String,
    /// The mod that defines it, which need not be its domain.
    pub(crate) modid: String,
    /// Its index in the list of all types. Tasks name their targets by it.
    pub(crate) index: usize,
    pub(crate) body: Body,
    /// The links and regions that it heeds.
    pub(crate) layers: Layers,
    pub(crate) habitat: Habitat,
    pub(crate) emotions: Vec<Emotion>,
    /// Tasks can choose their targets by tags, and by weight in kilograms.
    pub(crate) tags: Vec<String>,
    pub(crate) weight: f64,
    pub(crate) max_health: f64,
    pub(crate) fall_damage_multiplier: f64,
    /// A code that also matches other types, such as `wolf`, does not mean this one.
    pub(crate) needs_own_code: bool,
    pub(crate) is_player: bool,
    pub(crate) exempt_from_far_rule: bool,
    pub(crate) despawn: Vec<Despawn>,
    pub(crate) tasks: Vec<TaskConfig>,
}

impl CreatureType {
    /// Such as `wolf`.
    pub(crate) fn name(&self) -> &str {
        let code = self.code.rsplit(':').next().unwrap_or_default();
        code.split('-').next().unwrap_or_default()
    }

    /// Whether its body can follow paths through its habitat.
    pub(crate) fn has_paths(&self) -> bool {
        let body = &self.body;
        matches!(self.habitat, Habitat::Land | Habitat::Air)
            || body.lives_in_water()
            || body.swims_up
            || body.flies
    }

    /// Gravity does not act on it: it lives under water without swimming.
    pub(super) fn is_weightless(&self) -> bool {
        self.habitat == Habitat::Underwater && !self.has_paths()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habitat {
    #[default]
    Land,
    /// It spawns at the surface.
    Sea,
    Air,
    Underwater,
}
