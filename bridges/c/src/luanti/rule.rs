//! Where the engine lets a body stand and step.
//!
//! A stance is an open node above a walkable one. A step leads to the next column along x or z.
//! If that is open at the body's height, the body drops to the floor there. If it is walkable, the
//! body jumps to the first open node above, and needs its own column open up to that height.

use super::mapblocks::{Map, Node, Position, Stop};

/// The engine's coordinates have 16 bits, so no greater distance, jump or drop changes anything.
const MAX_DISTANCE: u32 = 1 << 16;

pub(super) const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [-1, 0], [0, 1], [0, -1]];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rule {
    /// The lowest and the highest stance that a path may have.
    min: Position,
    max: Position,
    pub(super) max_jump: i32,
    pub(super) max_drop: i32,
}

impl Rule {
    pub(super) fn new([a, b]: [Position; 2], distance: u32, max_jump: u32, max_drop: u32) -> Self {
        let [distance, max_jump, max_drop] =
            [distance, max_jump, max_drop].map(|value| value.min(MAX_DISTANCE) as i32);
        // The engine's box ends one short on its high sides, and has to hold the floor too.
        let mut min = [0, 1, 2].map(|axis| a[axis].min(b[axis]) - distance);
        min[1] += 1;
        let max = [0, 1, 2].map(|axis| a[axis].max(b[axis]) + distance - 1);
        Self { min, max, max_jump, max_drop }
    }

    pub(super) fn holds(&self, at: Position) -> bool {
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&at[axis]))
    }

    #[inline]
    fn holds_column(&self, x: i32, z: i32) -> bool {
        (self.min[0]..=self.max[0]).contains(&x) && (self.min[2]..=self.max[2]).contains(&z)
    }

    /// The stance that an end comes to, sinking by at most `depth`.
    pub(super) fn sink(
        &self,
        map: &mut Map,
        at: Position,
        depth: i32,
    ) -> Result<Option<Position>, Stop> {
        if map.node(at)? != Node::Open {
            return Ok(None);
        }
        Ok(self.land(map, at, depth)?.filter(|stance| self.holds(*stance)))
    }

    /// Where a body in an open node lands.
    #[inline]
    fn land(&self, map: &mut Map, at: Position, depth: i32) -> Result<Option<Position>, Stop> {
        let [x, mut y, z] = at;
        let lowest = (y - depth).max(self.min[1]);
        while y >= lowest {
            match map.node([x, y - 1, z])? {
                Node::Walkable => return Ok(Some([x, y, z])),
                Node::Open => y -= 1,
                Node::Ignore => break,
            }
        }
        Ok(None)
    }

    /// Where the step from a stance in one direction ends.
    #[inline]
    pub(super) fn step(
        &self,
        map: &mut Map,
        from: Position,
        [dx, dz]: [i32; 2],
    ) -> Result<Option<Position>, Stop> {
        let [x, mut y, z] = [from[0] + dx, from[1], from[2] + dz];
        if !self.holds_column(x, z) {
            return Ok(None);
        }
        let column = map.column([x, y, z])?;
        if column.has_stance(y) {
            return Ok(Some([x, y, z]));
        }
        match column.node(y) {
            Node::Open => return self.land(map, [x, y, z], self.max_drop),
            Node::Ignore => return Ok(None),
            Node::Walkable => {}
        }
        let highest = (y + self.max_jump).min(self.max[1]);
        while y < highest && map.node([from[0], y + 1, from[2]])? == Node::Open {
            y += 1;
            match map.node([x, y, z])? {
                Node::Open => return Ok(Some([x, y, z])),
                Node::Ignore => break,
                Node::Walkable => {}
            }
        }
        Ok(None)
    }

    /// Appends every stance from which a step leads to this one.
    pub(super) fn origins(
        &self,
        map: &mut Map,
        to: Position,
        found: &mut Vec<Position>,
    ) -> Result<(), Stop> {
        let in_own_column = |y| [to[0], y, to[2]];
        let highest = (to[1] + self.max_drop).min(self.max[1]);
        let mut top = to[1];
        while top < highest && map.node(in_own_column(top + 1))? == Node::Open {
            top += 1;
        }
        let lowest = (to[1] - self.max_jump).max(self.min[1]);
        let mut bottom = to[1];
        while bottom > lowest && map.node(in_own_column(bottom - 1))? == Node::Walkable {
            bottom -= 1;
        }
        for [x, z] in DIRECTIONS.map(|[dx, dz]| [to[0] + dx, to[2] + dz]) {
            if !self.holds_column(x, z) {
                continue;
            }
            let mut below = map.node([x, to[1], z])?;
            if below == Node::Open {
                found.extend(self.land(map, [x, to[1], z], to[1] - bottom)?);
            }
            for y in to[1] + 1..=top {
                let node = map.node([x, y, z])?;
                if node == Node::Open && below == Node::Walkable {
                    found.push([x, y, z]);
                }
                below = node;
            }
        }
        Ok(())
    }
}
