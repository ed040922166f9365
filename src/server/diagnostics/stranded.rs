//! The doctor's findings on creatures that fail to reach a place again and again.

use std::cmp::Reverse;
use std::sync::Arc;

use super::finding::{Finding, FindingKind};
use crate::entity::{CreatureType, Entity};
use crate::pathfinding::{PathfinderTask, Request, Source, TaskOptions};
use crate::server::simulation::Simulation;
use crate::world::EntityId;

/// Each costs a search.
const MAX_NAMED: usize = 5;

pub(in crate::server) struct Stranded {
    named: Vec<StrandedCreature>,
    unnamed: usize,
}

struct StrandedCreature {
    id: EntityId,
    sentence: String,
    kind: Arc<CreatureType>,
    /// The request for what is in its way, and its task once it has been submitted.
    inquiry: Option<Request>,
    search: Option<PathfinderTask>,
}

impl Stranded {
    /// Picks those that have failed most often, homes first.
    pub(in crate::server) fn find(Simulation { level, clock, .. }: &Simulation) -> Self {
        let trips = level.entities.failed_trips.repeated(clock.now());
        let mut trips: Vec<_> =
            trips.filter_map(|(id, trip)| Some((level.entities.get(id)?, trip))).collect();
        trips.sort_by_key(|(_, trip)| Reverse((trip.is_home, trip.failures)));
        let named = trips.iter().take(MAX_NAMED).map(|(entity, trip)| {
            let place = if trip.is_home { "its home at " } else { "" };
            let sentence = format!(
                "Entity {} {} at {} has failed {} times in a row to reach {place}{}",
                entity.id,
                entity.kind.code,
                entity.cell(),
                trip.failures,
                trip.goal
            );
            let (kind, inquiry) = (entity.kind.clone(), trip.inquiry.clone());
            StrandedCreature { id: entity.id, sentence, kind, inquiry, search: None }
        });
        Self { named: named.collect(), unnamed: trips.len().saturating_sub(MAX_NAMED) }
    }

    /// Submits the searches for what is in their way.
    pub(in crate::server) fn inquire(&mut self, Simulation { level, queue, .. }: &mut Simulation) {
        let (source, latest) = (Source::origin("console"), level.map.latest_edit());
        for creature in &mut self.named {
            let request = creature.inquiry.take().map(|request| request.after(latest));
            creature.search =
                request.map(|request| queue.submit_from(source, request, TaskOptions::default()));
        }
    }

    /// `None` until the searches, if there are any, have ended.
    pub(in crate::server) fn findings(&self) -> Option<Vec<Finding>> {
        let mut findings = Vec::new();
        for StrandedCreature { id, sentence, kind, search, .. } in &self.named {
            let cause = match search {
                Some(task) => Entity::finding(task.ending()?, kind.name()),
                None => String::new(),
            };
            let finding = Finding::new(FindingKind::Creature, format!("{sentence}{cause}."));
            findings.push(finding.about_entity(*id));
        }
        if self.unnamed > 0 {
            let text = format!("{} more creatures fail in that way.", self.unnamed);
            findings.push(Finding::new(FindingKind::Creature, text));
        }
        Some(findings)
    }
}
