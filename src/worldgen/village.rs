//! The village: houses with doors and ladders, and fenced pens, on level ground.

use super::{ChunkBuilder, Palette};
use crate::world::{Area, Block, Cell, Village};

pub(super) const VILLAGE_RADIUS: i32 = 26;

pub(super) struct Buildings {
    pub(super) village: Village,
    /// Boxes to fill, in order.
    fills: Vec<(Cell, Cell, Block)>,
}

struct Site<'a> {
    fills: Vec<(Cell, Cell, Block)>,
    palette: &'a Palette<'a>,
    origin: Cell,
}

impl Buildings {
    pub(super) fn plan(centre: Cell, palette: &Palette) -> Self {
        let radius = VILLAGE_RADIUS;
        let mut site = Site { fills: Vec::new(), palette, origin: centre };
        site.fill("cobblestone-granite", [-radius, -1, -1], [radius, -1, 1]);
        site.fill("cobblestone-granite", [-1, -1, -radius], [1, -1, radius]);
        for (x, z) in [(-22, -11), (-11, -11), (5, -11), (16, -11), (-11, -23), (5, -23)] {
            site.origin = centre.offset(x, 0, z);
            site.house();
        }
        let pens = [(-22, 5, 13), (4, 5, 9), (15, 5, 9)].map(|(x, z, side)| {
            site.origin = centre.offset(x, 0, z);
            site.pen(side)
        });
        let village = Village { centre, grounds: Area::around(centre, radius), pens: pens.into() };
        Self { village, fills: site.fills }
    }

    /// Builds what stands in one chunk.
    pub(super) fn raise(&self, chunk: &mut ChunkBuilder) {
        for (from, to, block) in &self.fills {
            if let Some(Area { min, max }) = Area::between(*from, *to).within(chunk.area) {
                let (from, to) =
                    (Cell::new(min[0], from.y, min[1]), Cell::new(max[0], to.y, max[1]));
                from.through(to).for_each(|cell| chunk.put(cell, block));
            }
        }
    }
}

impl Site<'_> {
    fn fill(&mut self, code: &str, from: [i32; 3], to: [i32; 3]) {
        let [from, to] = [from, to].map(|[x, y, z]| self.origin.offset(x, y, z));
        self.fills.push((from, to, self.palette.get(code)));
    }

    fn put(&mut self, code: &str, at: [i32; 3]) {
        self.fill(code, at, at);
    }

    /// Seven blocks square, with a door to the south and a ladder to the loft.
    fn house(&mut self) {
        self.fill("planks-oak-ud", [0, -1, 0], [6, 6, 6]);
        self.fill("cobblestone-granite", [0, 0, 0], [6, 0, 6]);
        self.fill("air", [1, 0, 1], [5, 2, 5]);
        self.fill("air", [1, 4, 1], [5, 6, 5]);
        self.fill("ladder-wood-oak-north", [1, 0, 1], [1, 3, 1]);
        self.put("door-plank-north-down-closed-left", [3, 0, 6]);
        self.put("door-plank-north-up-closed-left", [3, 1, 6]);
        self.put("plankslab-oak-down-free", [5, 0, 1]);
        for rise in 0..3 {
            let y = 7 + rise;
            self.fill("planks-oak-ud", [0, y, rise + 1], [6, y, 5 - rise]);
            self.fill("plankstairs-oak-up-south-free", [0, y, rise], [6, y, rise]);
            self.fill("plankstairs-oak-up-north-free", [0, y, 6 - rise], [6, y, 6 - rise]);
        }
    }

    /// A square of fence with a closed gate to the north.
    fn pen(&mut self, side: i32) -> Area {
        let last = side - 1;
        for edge in [0, last] {
            self.fill("woodenfence-oak-ew-free", [0, 0, edge], [last, 0, edge]);
            self.fill("woodenfence-oak-ns-free", [edge, 0, 1], [edge, 0, last - 1]);
        }
        for (arms, x, z) in [("es", 0, 0), ("sw", last, 0), ("ne", 0, last), ("nw", last, last)] {
            self.put(&format!("woodenfence-oak-{arms}-free"), [x, 0, z]);
        }
        self.put("woodenfencegate-oak-n-closed-left-free", [side / 2, 0, 0]);
        Area::between(self.origin.offset(1, 0, 1), self.origin.offset(last - 1, 0, last - 1))
    }
}
