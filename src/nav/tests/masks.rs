//! The answers from the masks against those of the full rules alone.

use super::random_body;
use crate::nav::{Body, DIRECTIONS, JumpChoice, MOVE_COSTS, MoveFinder, Rules, Stance, gather};
use crate::util::Random;
use crate::world::scene::{ALL_BLOCKS, CUBE_BLOCKS, random_edit, random_scene, seeds};
use crate::world::{Aabb, Blocks, CreatureKind};

/// The cheapest move to each stance beside one, in the order of the directions.
fn moves_by_rules(rules: &Rules, body: &Body, from: &Stance) -> Vec<(Stance, u32)> {
    let mut moves: Vec<(Stance, u32)> = Vec::new();
    for ([dx, dz], length) in DIRECTIONS.into_iter().zip(MOVE_COSTS) {
        let [x, z] = body.centre([from.anchor[0] + dx, from.anchor[1] + dz]);
        rules.moves(from.position(body), [x, z], |found| {
            let allowed = |to: &Stance| body.swims || from.afloat || !to.afloat;
            let Some(to) = rules.stance([x, found.landing(), z]).filter(allowed) else { return };
            let cost = length + to.penalty + found.door_cost;
            match moves.iter_mut().find(|(known, _)| *known == to) {
                Some((_, known)) => *known = cost.min(*known),
                None => moves.push((to, cost)),
            }
        });
    }
    moves
}

/// Returns how many stances had only plain moves.
fn check_anchor(blocks: &Blocks, body: &Body, anchor: [i32; 2], context: &str) -> usize {
    let (mut finder, [x, z]) = (MoveFinder::new(blocks, body), body.centre(anchor));
    let space = Aabb { min: [x - 2.5, -99.0, z - 2.5], max: [x + 2.5, 99.0, z + 2.5] };
    let (mut colliders, mut stances, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    gather(blocks, body, &space, &mut colliders);
    let rules = Rules::new(body, &colliders);
    finder.stances(anchor, i32::MIN..i32::MAX, &mut stances);
    assert_eq!(stances, Vec::from_iter(rules.stances([x, z])), "{context}");

    let mut is_plain = |from: &Stance| {
        let expected = moves_by_rules(&rules, body, from);
        finder.moves(from, JumpChoice::All, &mut edges);
        let across = edges.iter().filter(|edge| edge.to.anchor != anchor);
        let found: Vec<_> = across.map(|edge| (edge.to, edge.cost)).collect();
        assert_eq!(found, expected, "{context}, from {from:?}");

        for (to, _) in &expected {
            let mut origins = Vec::new();
            finder.origins(to, |_| false, &mut origins);
            assert!(origins.iter().any(|it| it.is_at(from)), "{context}, {from:?} to {to:?}");
        }

        let Some(feet) = from.whole_feet() else { return false };
        let all = finder.plain_moves(anchor, feet);
        for (direction, way) in DIRECTIONS.into_iter().enumerate() {
            let at = |feet: i32| Stance::at([anchor[0] + way[0], anchor[1] + way[1]], feet.into());
            let free = |feet: i32| (at(feet), MOVE_COSTS[direction]);
            let right = expected.iter().copied().find(|(to, _)| to.anchor == at(0).anchor);
            let one = finder.plain_move(anchor, feet, way).map(free);
            assert!(one.is_none() || one == right, "{context}, from {from:?} by {way:?}");
        }
        if let Some(all) = &all {
            all.list(anchor, &mut edges);
            let own = edges.iter().map(|edge| (edge.to.key(), edge.cost));
            let right = expected.iter().map(|(to, cost)| (to.key(), *cost));
            assert_eq!(Vec::from_iter(own), Vec::from_iter(right), "{context}, from {from:?}");
        }
        all.is_some()
    };
    stances.iter().filter(|from| is_plain(from)).count()
}

#[test]
fn the_masks_give_the_same_stances_and_moves_as_the_full_rules() {
    let mut plain = 0;
    for seed in seeds(100) {
        let mut random = Random::new(seed);
        let codes = if seed % 3 == 0 { &["rock", "rock", "air"] } else { CUBE_BLOCKS };
        let mut world = random_scene(codes, &mut random);
        let mut body = random_body(&mut random);
        match seed % 10 {
            1 => body = body.of_kind(CreatureKind::Humanoid),
            2 => body = body.with_step(9.0).and_then(|body| body.with_fall(40.0)).unwrap(),
            3 => body = body.with_size(body.width, 11.0 + random.between(0.0, 3.0)).unwrap(),
            _ => {}
        }
        // The second round reads masks that edits have changed in place.
        for round in 0..2 {
            for anchor in (0..60).map(|_| [random.whole(-9..=7), random.whole(-9..=7)]) {
                let context = format!("seed {seed}, round {round}, {body:?} at {anchor:?}");
                plain += check_anchor(world.blocks(), &body, anchor, &context);
            }
            (0..8).for_each(|_| _ = random_edit(&mut world, ALL_BLOCKS, &mut random));
        }
    }
    assert!(plain > 500, "too few to mean much: {plain}");
}
