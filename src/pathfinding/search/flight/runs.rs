//! Straight runs, as in jump point search. After a move along one axis, the only move worth trying
//! is the same again, until something beside the line comes to an end. The places before that one
//! need no key and no turn in the queue, and they are nine in ten of all.

use super::airspace::{Airspace, Node, PLACES};
use super::directions::{LAYER, OFFSETS};
use super::labels::Labels;
use super::masks::{Places, SIDE};
use super::paged::Paged;

const LAST: usize = SIDE as usize - 1;
/// The bit of the line itself, among the nine across a run along z.
const MIDDLE: u32 = 1 << 11;
/// The bits of one y and z, for each x of a brick.
const ALONG_X: u128 = 0x40_1004_0100_4010_0401;

/// A direction along one axis.
#[derive(Clone, Copy)]
struct AxisDirection {
    axis: usize,
    is_forward: bool,
}

impl AxisDirection {
    #[inline(always)]
    fn of(direction: usize) -> Self {
        let [x, y, z] = OFFSETS[direction % 32];
        Self { axis: (y.abs() + 2 * z.abs()) as usize, is_forward: x + y + z > 0 }
    }

    /// How many places of its brick lie ahead of a node.
    #[inline(always)]
    fn room(self, node: Node) -> usize {
        let at = node.index() >> self.shift() & LAST;
        if self.is_forward { LAST - at } else { at }
    }

    /// The node so many places ahead, in the same brick.
    #[inline(always)]
    fn advance(self, node: Node, steps: usize) -> Node {
        let change = (steps << self.shift()) as u32;
        Node(if self.is_forward { node.0 + change } else { node.0 - change })
    }

    /// The node of the next brick that follows the last one of this.
    #[inline(always)]
    fn entering(self, brick: usize, last: Node) -> Node {
        Node((brick * PLACES + (last.index() ^ LAST << self.shift())) as u32)
    }

    #[inline(always)]
    fn shift(self) -> usize {
        [3, 0, 6][self.axis % 3]
    }

    /// How far ahead of a node, in its brick, the first place lies that is blocked or has an open
    /// place beside it with a blocked one behind that. The node itself counts.
    #[inline(always)]
    fn first_stop(self, blocked: &Places, node: Node) -> Option<usize> {
        let [x, y, z] = node.within();
        if self.axis == 2 {
            let square = |z: usize| (blocked[z] >> (10 * x + y)) as u32 & LAYER;
            let mut behind = square(if self.is_forward { z } else { z + 2 });
            for steps in 0..self.room(node) + 1 {
                let here = square(if self.is_forward { z + 1 + steps } else { z + 1 - steps });
                if behind & !here | here & MIDDLE != 0 {
                    return Some(steps);
                }
                behind = here;
            }
            return None;
        }
        let (along, across, line) = if self.axis == 0 { (10, 1, ALONG_X) } else { (1, 10, 0xFF) };
        let ends =
            |layer: u128| !layer & if self.is_forward { layer << along } else { layer >> along };
        let ends = ends(blocked[z]) | ends(blocked[z + 1]) | ends(blocked[z + 2]);
        let stops = ends | ends << across | ends >> across | blocked[z + 1];
        let (at, aside) = if self.axis == 0 { (10 * x, y) } else { (y, 10 * x) };
        let stops = stops >> (11 + aside) & line;
        let bits = match self.is_forward {
            true => (stops >> at).trailing_zeros(),
            false => (stops << (127 - at)).leading_zeros(),
        } as usize;
        (bits < 128).then_some(if self.axis == 0 { bits / 10 } else { bits })
    }
}

#[inline(always)]
fn is_blocked(blocked: &Places, node: Node) -> bool {
    let [x, y, z] = node.within();
    blocked[z + 1] >> (10 * x + y + 11) & 1 == 1
}

/// The direction is a constant, so that each axis gets loops of its own.
pub(super) struct Run<const DIRECTION: usize> {
    /// Of one move.
    pub(super) price: u32,
    /// The most moves to make.
    pub(super) longest: usize,
}

impl<const DIRECTION: usize> Run<DIRECTION> {
    /// Labels the places that it passes, the first move being open. Gives its last place and the
    /// cost there, unless it meets a block or a way that is as cheap.
    #[inline(always)]
    pub(super) fn label(
        self,
        air: &mut Airspace,
        labels: &mut Paged<Labels>,
        from: Node,
        cost: u32,
    ) -> Option<(Node, u32)> {
        let course = AxisDirection::of(DIRECTION);
        let (mut node, mut cost) = (air.step(from, DIRECTION), cost.saturating_add(self.price));
        let mut left = self.longest - 1;
        if left == 0 || !air.brick(node.brick()).is_plain {
            return Some((node, cost));
        }
        loop {
            let masks = air.masks(node.brick());
            let stop = match masks {
                Some(masks) => course.first_stop(&masks.blocked, node),
                None => None,
            };
            let steps = stop.unwrap_or(course.room(node)).min(left);
            let labels = labels.entry(node.brick());
            for _ in 0..steps {
                labels.improve(node, cost, DIRECTION).then_some(())?;
                (node, cost) = (course.advance(node, 1), cost + self.price);
            }
            left -= steps;
            if stop.is_some() || left == 0 {
                let is_open = masks.is_none_or(|masks| !is_blocked(&masks.blocked, node));
                return is_open.then_some((node, cost));
            }
            let next = air.neighbour(node.brick(), DIRECTION);
            if !air.brick(next).is_plain {
                return Some((node, cost));
            }
            labels.improve(node, cost, DIRECTION).then_some(())?;
            (node, cost, left) = (course.entering(next, node), cost + self.price, left - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::directions::{BY_LENGTH, HERE, SUCCESSORS, each};
    use super::super::masks::around;
    use super::*;
    use crate::util::Random;

    #[test]
    fn a_run_stops_at_the_first_place_that_is_blocked_or_has_a_turn() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let mut blocked = Places::default();
            for _ in 0..random.whole(1..=30) {
                blocked[random.whole(0..=9) as usize] |= 1 << random.whole(0..=99);
            }
            let node = Node(random.whole(0..=511) as u32);
            for direction in each(BY_LENGTH[0]) {
                let course = AxisDirection::of(direction);
                let must_stop = |steps: &usize| {
                    let around = around(&blocked, course.advance(node, *steps).within());
                    let turns = SUCCESSORS[direction].among(around) & !(1 << direction);
                    turns != 0 || around >> HERE & 1 == 1
                };
                let stop = course.first_stop(&blocked, node);
                assert!(stop.is_none_or(|stop| stop <= course.room(node)));
                let needed = (0..=course.room(node)).find(must_stop);
                assert!(needed.is_none_or(|needed| stop.is_some_and(|stop| stop <= needed)));
            }
        }
    }
}
