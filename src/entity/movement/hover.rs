//! Takes a flier or a fish that is between stances to the nearest one, since gravity will not.

use glam::DVec3;

use crate::nav::{Body, Collider, ColliderKind, MoveFinder, Rules, gather};
use crate::world::Blocks;

/// The nearest stance around a position that the body reaches without entering another box or any
/// fire. What it is already in does not hold it back.
pub(super) fn nearest_stance(
    body: &Body,
    position: DVec3,
    blocks: &Blocks,
    colliders: &mut Vec<Collider>,
) -> Option<DVec3> {
    let bounds = body.bounds(position.into());
    gather(blocks, body, &bounds.grown(1.5), colliders);
    let [x, z] = body.centre(body.anchor(position.into()));
    let middle = DVec3::new(x, position.y.round(), z);
    // Of equally near ones the highest comes first.
    let offset = |i: i32| DVec3::from([i % 3 - 1, 1 - i / 9, i / 3 % 3 - 1].map(f64::from));
    let mut around: [_; 27] = std::array::from_fn(|i| middle + offset(i as i32));
    around.sort_by(|a, b| a.distance_squared(position).total_cmp(&b.distance_squared(position)));

    let holds_back = |collider: &&Collider| {
        let is_unloaded = collider.bounds.top().is_infinite();
        (collider.is_solid_now() || collider.kind == ColliderKind::Hazard)
            && (is_unloaded || !collider.bounds.overlaps(&bounds))
    };
    let (rules, heights) =
        (Rules::new(body, colliders), MoveFinder::new(blocks, body).flight_heights());
    around.into_iter().find(|stance| {
        let there = body.bounds((*stance).into());
        let sweep = bounds.union(&there);
        (!body.flies || heights.contains(&(stance.y as i32)))
            && rules.is_clear(&there)
            && rules.stance((*stance).into()).is_some()
            && !colliders.iter().filter(holds_back).any(|it| it.bounds.overlaps(&sweep))
    })
}
