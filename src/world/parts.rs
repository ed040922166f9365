//! Tells doors, gates and ladders from other blocks, and finds the cells that make up one block.

use serde::Serialize;

use super::{Block, Blocks, Cell, Fitting};

/// How the lower and the upper half of a door are marked, in Vintage Story and in Minecraft.
const HALVES: [(&str, &str); 2] = [("-down-", "-up-"), ("half=lower", "half=upper")];
const SIDES: [[i32; 3]; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

/// A block that lets some bodies through a wall, a fence or a floor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Passage {
    Door,
    Gate,
    Trapdoor,
    Ladder,
}

impl Block {
    /// An open door has no mark in its shape, so the name of its family counts too.
    pub(crate) fn passage(&self) -> Option<Passage> {
        let path = self.owner_code().rsplit(':').next().unwrap_or_default();
        let family = path.split('-').next().unwrap_or_default();
        match self.shape() {
            _ if family.ends_with("trapdoor") => Some(Passage::Trapdoor),
            _ if family.ends_with("gate") => Some(Passage::Gate),
            shape if family.ends_with("door") || shape.opens_to.is_some() => Some(Passage::Door),
            shape => shape.climbable.then_some(Passage::Ladder),
        }
    }
}

impl Blocks {
    /// The cells of the block in `cell`: both halves of a door, or all parts of a multiblock.
    pub(crate) fn whole_block(&self, cell: Cell) -> Vec<Cell> {
        if let Some(half) = self.other_half(cell) {
            return vec![cell, half];
        }
        let owner = self.owner_of(cell).unwrap_or(cell);
        let mut cells = vec![owner];
        let mut next = 0;
        while let Some(&from) = cells.get(next) {
            next += 1;
            for beside in SIDES.map(|[x, y, z]| from.offset(x, y, z)) {
                if self.owner_of(beside) == Some(owner) && !cells.contains(&beside) {
                    cells.push(beside);
                }
            }
        }
        cells
    }

    /// For a part of a multiblock, the cell of its main block, if that is still there.
    fn owner_of(&self, cell: Cell) -> Option<Cell> {
        let part = self.get(cell)?;
        let Fitting::Part([x, y, z]) = Fitting::of_part(part.code().split_once(':')?.1)? else {
            return None;
        };
        let owner = cell.offset(-x, -y, -z);
        (self.get(owner)?.code() == part.owner_code()).then_some(owner)
    }

    fn other_half(&self, cell: Cell) -> Option<Cell> {
        let is_half = |cell, mark| {
            let door = self.get(cell).filter(|block| block.passage() == Some(Passage::Door));
            door.is_some_and(|door| door.stated_code().contains(mark))
        };
        let (above, below) = (cell.offset(0, 1, 0), cell.offset(0, -1, 0));
        HALVES.iter().find_map(|&(lower, upper)| {
            let upward = (is_half(cell, lower) && is_half(above, upper)).then_some(above);
            upward.or_else(|| (is_half(cell, upper) && is_half(below, lower)).then_some(below))
        })
    }
}
