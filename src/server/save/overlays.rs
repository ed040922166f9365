//! Links and regions as a save spells them.

use serde::{Deserialize, Serialize};

use crate::nav::{Link, LinkKind, OverlayError, Region};
use crate::world::Cell;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedLink {
    from: [i32; 3],
    to: [i32; 3],
    cost: f64,
    two_way: bool,
    kind: SavedKind,
    layers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SavedKind {
    Teleport,
    Rope,
    Jump,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRegion {
    min: [i32; 3],
    max: [i32; 3],
    enter_cost: f64,
    travel_cost: f64,
    layers: Vec<String>,
}

fn numbers((first, second): (Cell, Cell)) -> [[i32; 3]; 2] {
    [first, second].map(|Cell { x, y, z }| [x, y, z])
}

impl SavedLink {
    pub(super) fn of(link: &Link) -> Self {
        let kind = match link.kind() {
            LinkKind::Teleport => SavedKind::Teleport,
            LinkKind::Rope => SavedKind::Rope,
            LinkKind::Jump => SavedKind::Jump,
        };
        let ([from, to], layers) = (numbers(link.ends()), link.layers().to_vec());
        Self { from, to, cost: link.cost(), two_way: link.is_two_way(), kind, layers }
    }

    pub(super) fn link(self) -> Result<Link, OverlayError> {
        let kind = match self.kind {
            SavedKind::Teleport => LinkKind::Teleport,
            SavedKind::Rope => LinkKind::Rope,
            SavedKind::Jump => LinkKind::Jump,
        };
        let link = Link::new(self.from.into(), self.to.into(), self.cost)?;
        Ok(if self.two_way { link } else { link.one_way() }.of_kind(kind).with_layers(self.layers))
    }
}

impl SavedRegion {
    pub(super) fn of(region: &Region) -> Self {
        let ([min, max], layers) = (numbers(region.bounds()), region.layers().to_vec());
        Self {
            min,
            max,
            enter_cost: region.enter_cost(),
            travel_cost: region.travel_cost(),
            layers,
        }
    }

    pub(super) fn region(self) -> Result<Region, OverlayError> {
        let region = Region::new(self.min.into(), self.max.into()).with_layers(self.layers);
        region.with_enter_cost(self.enter_cost)?.with_travel_cost(self.travel_cost)
    }
}
