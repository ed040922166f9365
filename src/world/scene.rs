//! Small worlds for tests, drawn or random, from a kit of blocks that needs no mod.

use super::{Block, BlockCatalog, Cell, CreatureKind, Shape, World};
use crate::util::Random;

pub(crate) struct Kit;

impl BlockCatalog for Kit {
    fn block(&self, code: &str) -> Block {
        let layer = |height| Shape::boxes([[0.0, 0.0, 0.0, 1.0, height, 1.0]]);
        let stairs = |upper| Shape::boxes([[0.0, 0.0, 0.0, 1.0, 0.5, 1.0], upper]);
        let door = |closed, opened| {
            Shape::boxes([closed]).opens_to(Block::new("opened", Shape::boxes([opened])))
        };
        let rail = [0.0, 0.0, 0.375, 1.0, 1.5, 0.625];
        let side_panel = [0.0, 0.0, 0.0, 0.125, 1.0, 1.0];
        let shape = match code {
            "air" => return Block::air().clone(),
            "slab" => layer(0.5),
            "top-slab" => Shape::boxes([[0.0, 0.5, 0.0, 1.0, 1.0, 1.0]]),
            "side-slab" => Shape::boxes([[0.0, 0.0, 0.0, 1.0, 1.0, 0.5]]),
            "stairs-east" => stairs([0.5, 0.5, 0.0, 1.0, 1.0, 1.0]),
            "stairs-north" => stairs([0.0, 0.5, 0.0, 1.0, 1.0, 0.5]),
            "snow" => layer(0.125),
            "deep-snow" => layer(0.625),
            "mud" => Shape::cube().with_cost(0.37).with_cost_for(CreatureKind::Humanoid, 2.5),
            "fence" => Shape::boxes([rail, [0.375, 0.0, 0.0, 0.625, 1.5, 1.0]]).unsteppable(),
            "post" => Shape::boxes([[0.375, 0.0, 0.375, 0.625, 1.5, 0.625]]).unsteppable(),
            "barrier" => Shape::cube().unsteppable(),
            "beam" => Shape::boxes([[-0.75, -0.25, 0.25, 1.5, 0.25, 0.75]]),
            "gate" => {
                Shape::boxes([rail]).unsteppable().opens_to(Block::new("opened", Shape::empty()))
            }
            "door" => door([0.0, 0.0, 0.875, 1.0, 1.0, 1.0], side_panel),
            "trapdoor" => door([0.0, 0.875, 0.0, 1.0, 1.0, 1.0], side_panel),
            "ladder" => Shape::empty().climbable(),
            "water" => Shape::water(),
            "scaffolding" => Shape { platform: true, ..Shape::empty().climbable() },
            "thorns" => Shape::empty().with_cost(1.5),
            "lava" => Shape::hazard(),
            _ => Shape::cube(),
        };
        Block::new(code, shape)
    }
}

/// Flat rock with its top at y = 0, from `min` to `max` on x and z.
pub(crate) fn plain(min: i32, max: i32) -> World {
    plain_up_to(min, max, 31)
}

/// With air up to at least `top`.
pub(crate) fn plain_up_to(min: i32, max: i32, top: i32) -> World {
    World::flat([min; 2], Cell::new(max, top, max), &Kit.block("rock"))
}

pub(crate) fn fill(world: &mut World, code: &str, from: [i32; 3], to: [i32; 3]) {
    let block = Kit.block(code);
    for cell in Cell::from(from).through(to.into()) {
        world.set_block(cell, &block);
    }
}

/// A ring of `code`, one block high on the ground, from `min` to `max` on x and z.
pub(crate) fn ring(world: &mut World, code: &str, min: i32, max: i32) {
    fill(world, code, [min, 0, min], [max, 0, max]);
    fill(world, "air", [min + 1, 0, min + 1], [max - 1, 0, max - 1]);
}

/// What the masks describe by themselves.
pub(crate) const CUBE_BLOCKS: &[&str] =
    &["rock", "rock", "rock", "air", "air", "water", "water", "mud", "barrier", "lava"];
pub(crate) const DRY_BLOCKS: &[&str] = &[
    "rock",
    "rock",
    "rock",
    "air",
    "air",
    "slab",
    "top-slab",
    "side-slab",
    "stairs-east",
    "stairs-north",
    "snow",
    "deep-snow",
    "fence",
    "post",
    "mud",
    "barrier",
];
pub(crate) const ALL_BLOCKS: &[&str] = &[
    "rock",
    "rock",
    "rock",
    "air",
    "slab",
    "top-slab",
    "stairs-east",
    "snow",
    "fence",
    "mud",
    "beam",
    "gate",
    "door",
    "trapdoor",
    "ladder",
    "ladder",
    "water",
    "water",
    "water",
    "lava",
    "thorns",
];

/// Fills a small random box with one of `codes`, and returns its corners.
pub(crate) fn random_edit(world: &mut World, codes: &[&str], random: &mut Random) -> (Cell, Cell) {
    let (min, max) = world.bounds();
    let y = *random.pick(&[-3, -2, -1, 0, 0, 0, 0, 1, 1, 2, 3]).unwrap();
    let from = [random.whole(min.x..=max.x), y, random.whole(min.z..=max.z)];
    let to = from.map(|start| start + random.pick(&[0, 0, 0, 1, 2]).unwrap());
    fill(world, random.pick(codes).unwrap(), from, to);
    (from.into(), to.into())
}

/// A cluttered world around the origin, where four tiles meet.
pub(crate) fn random_scene(codes: &[&str], random: &mut Random) -> World {
    let mut world = plain(-7, 6);
    for _ in 0..random.whole(10..=130) {
        random_edit(&mut world, codes, random);
    }
    world
}

/// The seeds of a property test. `STRATUM_HOST_SEEDS=100` runs a hundred times as many.
pub(crate) fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("STRATUM_HOST_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}
