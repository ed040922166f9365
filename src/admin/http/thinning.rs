//! Chooses the entities that the map draws when too many are in view.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::entity::Entity;

/// How many entities of one type, in one task, are in view but not in the frame.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct LeftOut {
    code: String,
    task: String,
    count: usize,
}

/// Keeps at most `room`, from the rarest type up, so that a swarm hides no other creature.
pub(super) fn thin_out(entities: Vec<&Entity>, mut room: usize) -> (Vec<&Entity>, Vec<LeftOut>) {
    if entities.len() <= room {
        return (entities, Vec::new());
    }
    let mut by_type = FxHashMap::<_, Vec<_>>::default();
    for entity in entities {
        by_type.entry(Arc::as_ptr(&entity.kind)).or_default().push(entity);
    }
    let mut types: Vec<_> = by_type.into_values().collect();
    // The rarest come last: they are served first, and drawn on top.
    types.sort_by_key(|members| std::cmp::Reverse((members.len(), members[0].id.0)));
    let mut left_out = Vec::new();
    for (commoner_types, members) in types.iter_mut().enumerate().rev() {
        let quota = members.len().min(room / (commoner_types + 1));
        room -= quota;
        left_out.extend(count_by_task(&members[quota..]));
        members.truncate(quota);
    }
    left_out.sort_unstable();
    (types.concat(), left_out)
}

fn count_by_task(of_one_type: &[&Entity]) -> Vec<LeftOut> {
    let mut counts = FxHashMap::<_, usize>::default();
    for entity in of_one_type {
        *counts.entry(entity.task()).or_default() += 1;
    }
    let rows = counts.into_iter().map(|(task, count)| LeftOut {
        code: of_one_type[0].kind.code.to_string(),
        task: task.into(),
        count,
    });
    rows.collect()
}
