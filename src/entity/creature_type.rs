//! What all creatures of one kind have in common. Mods define these.

use std::time::Duration;

use super::{Emotion, TaskConfig};
use crate::nav::{Body, Layers};

#[derive(Default)]
pub(crate) struct CreatureType {
    /// With its domain, such as `game:wolf-male`.
    pub(crate) code: String,
    /// Its place among all types, by which tasks know their targets.
    pub(crate) index: usize,
    pub(crate) body: Body,
    /// The links and regions that it heeds.
    pub(crate) layers: Layers,
    pub(crate) habitat: Habitat,
    pub(crate) emotions: Vec<Emotion>,
    pub(crate) max_health: f64,
    pub(crate) fall_damage_multiplier: f64,
    pub(crate) is_player: bool,
    pub(crate) exempt_from_far_rule: bool,
    pub(crate) despawn: Option<Despawn>,
    pub(crate) tasks: Vec<TaskConfig>,
}

impl CreatureType {
    /// Such as `wolf`.
    pub(crate) fn name(&self) -> &str {
        let code = self.code.rsplit(':').next().unwrap_or_default();
        code.split('-').next().unwrap_or_default()
    }

    /// It stays where it is put.
    pub(super) fn is_weightless(&self) -> bool {
        matches!(self.habitat, Habitat::Air | Habitat::Underwater) && !self.body.lives_in_water()
    }
}

/// A creature goes once every player has been at least `distance` away for `after`.
#[derive(Clone, Copy)]
pub(crate) struct Despawn {
    pub(crate) distance: f64,
    pub(crate) after: Duration,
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
