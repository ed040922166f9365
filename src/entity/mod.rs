//! Creatures and simulated players: their store, physics, path following and AI.
//!
//! Only the tick thread calls in here. Nothing searches: every path comes from the queue.

mod agenda;
mod ai;
mod asking;
mod creature;
mod creature_type;
mod crowd;
mod ground;
mod orders;
mod phases;
mod saved;
mod store;
mod traveller;
mod walking;
mod why;

pub(crate) use ai::{Emotion, ScriptCall, TaskConfig, hour_of_day};
pub(crate) use creature::Entity;
pub(crate) use creature_type::{CreatureType, Despawn, Habitat};
pub(crate) use ground::{dry_point, habitat_point, spawn_point};
pub(crate) use saved::SavedEntity;
pub(crate) use store::{CreatureSettings, CreatureStats, Entities, Happening};

pub(crate) const TICKS_PER_SECOND: u32 = 30;
/// Physics advances by this much each tick, however long the tick took.
const TICK_SECONDS: f64 = 1.0 / TICKS_PER_SECOND as f64;

slotmap::new_key_type! {
    /// An entity's slot. Unlike its id, it means nothing outside one store.
    struct Key;
}

#[cfg(test)]
mod tests;
