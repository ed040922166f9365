//! The village: houses with doors and ladders, and fenced pens, on level ground.

use super::Palette;
use crate::world::{Cell, World};

pub(super) const VILLAGE_RADIUS: i32 = 26;

#[derive(Clone, Debug)]
pub(crate) struct Village {
    pub(crate) centre: Cell,
    pub(crate) grounds: Area,
    /// The inside of each pen.
    pub(crate) pens: Vec<Area>,
}

/// A rectangle of columns, its edges included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Area {
    pub(crate) min: [i32; 2],
    pub(crate) max: [i32; 2],
}

impl Area {
    pub(crate) fn between(min: Cell, max: Cell) -> Self {
        Self { min: [min.x, min.z], max: [max.x, max.z] }
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        (self.min[0]..=self.max[0]).contains(&cell.x)
            && (self.min[1]..=self.max[1]).contains(&cell.z)
    }
}

struct Site<'a> {
    world: &'a mut World,
    palette: &'a Palette<'a>,
    origin: Cell,
}

pub(super) fn build(world: &mut World, centre: Cell, palette: &Palette) -> Village {
    let radius = VILLAGE_RADIUS;
    let mut site = Site { world, palette, origin: centre };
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
    let grounds =
        Area::between(centre.offset(-radius, 0, -radius), centre.offset(radius, 0, radius));
    Village { centre, grounds, pens: pens.into() }
}

impl Site<'_> {
    fn fill(&mut self, code: &str, from: [i32; 3], to: [i32; 3]) {
        let block = self.palette.get(code);
        for cell in Cell::from(from).through(to.into()) {
            self.world.set_block(self.origin.offset(cell.x, cell.y, cell.z), &block);
        }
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
