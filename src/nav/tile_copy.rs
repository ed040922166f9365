//! Carries the columns that an edit left alone from a tile's old graph into its new one.

use std::ops::Range;

use super::DIRECTIONS;
use super::columns::Columns;
use super::tile::{ExtraMove, GRID, Graph, neighbour};

impl Graph {
    /// An empty graph whose columns will begin at `starts`.
    pub(super) fn with_room(starts: Vec<u32>) -> Self {
        let count = starts[GRID * GRID] as usize;
        let (nodes, feet, tolls) =
            (Vec::with_capacity(count), Vec::with_capacity(count), Vec::with_capacity(count));
        Self { starts, nodes, feet, tolls, extras: Vec::new() }
    }

    /// How much the indices of a column's nodes have grown.
    fn shift(&self, old: &Self, column: usize) -> u32 {
        self.starts[column].wrapping_sub(old.starts[column])
    }

    /// Appends columns whose steps are as long as they were.
    pub(super) fn copy_columns(&mut self, old: &Self, columns: Range<usize>) {
        let (first, end) = (old.starts[columns.start], old.starts[columns.end]);
        let [first_extra, end_extra] =
            [first, end].map(|node| old.extras.partition_point(|extra| extra.from < node));
        for extra in &old.extras[first_extra..end_extra] {
            let [from, to] = [extra.from, extra.to]
                .map(|node| node.wrapping_add(self.shift(old, old.nodes[node as usize].column())));
            self.extras.push(ExtraMove { from, to, cost: extra.cost });
        }
        let nodes = first as usize..end as usize;
        self.nodes.extend_from_slice(&old.nodes[nodes.clone()]);
        self.feet.extend_from_slice(&old.feet[nodes.clone()]);
        self.tolls.extend_from_slice(&old.tolls[nodes]);
    }

    /// Appends a column whose neighbours may have moved.
    pub(super) fn copy_and_relink_column(&mut self, old: &Self, column: usize) {
        self.copy_columns(old, column..column + 1);
        for index in self.column(column) {
            let mut steps = self.nodes[index as usize].steps;
            for (step, direction) in
                steps.iter_mut().zip(DIRECTIONS).filter(|(step, _)| **step != 0)
            {
                *step += self
                    .shift(old, neighbour(column, direction))
                    .wrapping_sub(self.shift(old, column)) as i16;
            }
            self.nodes[index as usize].steps = steps;
        }
    }

    /// Whether it differs from the graph that all but these columns were copied from.
    pub(super) fn differs_within(&self, old: &Self, columns: Columns) -> bool {
        let differs = |column: usize| {
            let nodes = self.starts[column] as usize..self.starts[column + 1] as usize;
            self.column(column) != old.column(column)
                || self.nodes[nodes.clone()] != old.nodes[nodes.clone()]
                || self.feet[nodes.clone()] != old.feet[nodes.clone()]
                || self.tolls[nodes.clone()] != old.tolls[nodes]
        };
        columns.iter().any(differs) || self.extras != old.extras
    }
}
