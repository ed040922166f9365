//! From the places of a flight to its path.

use super::directions::LENGTHS;
use super::guides::stance_at;
use crate::nav::{BodyView, COST_UNIT, Hop};
use crate::pathfinding::path::Path;
use crate::pathfinding::request::Request;

#[derive(Default)]
pub(super) struct FlightRoute<'a> {
    pub(super) places: Vec<[i32; 3]>,
    /// In order, each with the index of the place that it leads to.
    pub(super) links: Vec<(usize, &'a Hop)>,
    /// With the search's rounded lengths.
    pub(super) cost: u64,
}

impl FlightRoute<'_> {
    pub(super) fn reverse(&mut self) {
        self.places.reverse();
        self.links.reverse();
        self.links.iter_mut().for_each(|(index, _)| *index = self.places.len() - *index);
    }

    pub(super) fn into_path(self, view: BodyView, request: &Request) -> Path {
        let waypoints = self.places.iter().map(|place| stance_at(*place).position(view.body));
        let mut path = Path::new(view, &request.layers, waypoints.collect());
        path.links =
            self.links.iter().map(|(to, hop)| (*to, hop.name.clone(), hop.link.clone())).collect();
        let mut moves_along = [0_u32; 4];
        for (to, pair) in (1..).zip(self.places.windows(2)) {
            if path.link_to(to).is_none() {
                moves_along[(0..3).filter(|&i| pair[0][i] != pair[1][i]).count()] += 1;
            }
        }
        let (mut surcharge, mut length) = (self.cost, 0.0);
        for (axes, count) in moves_along.into_iter().enumerate() {
            surcharge -= u64::from(count) * u64::from(LENGTHS[axes]);
            length += f64::from(count) * (axes as f64).sqrt();
        }
        path.cost = length + surcharge as f64 / f64::from(COST_UNIT);
        path
    }
}
