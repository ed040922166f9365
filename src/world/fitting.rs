//! Marks the blocks whose shape differs from cell to cell: doors, trapdoors, chiselled blocks, and
//! the parts of blocks that are larger than a cell. `placement` gives them their shapes.

use std::sync::Arc;

const PART: &str = "multiblock-monolithic-";

/// How a block's shape depends on the cell that it is placed in.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Fitting {
    #[default]
    Fixed,
    /// A door that does not open `by_hand` is opened by nobody.
    Door {
        width: i32,
        height: i32,
        by_hand: bool,
    },
    Trapdoor {
        by_hand: bool,
    },
    Chiselled,
    /// The main block of a multiblock of `size` cells, in which it stands at `own`. If `spans` is
    /// set, its boxes cover the whole structure, and each part gets its share.
    Structure {
        size: [i32; 3],
        own: [i32; 3],
        spans: bool,
    },
    /// One of those parts, at this offset from its owner.
    Part([i32; 3]),
    /// A block that has been given its shape. The text is what its recipe holds after the code.
    Made(Arc<str>),
}

impl Fitting {
    /// Whether a block entity or an owner has yet to give the block its shape.
    pub(crate) fn depends_on_its_cell(&self) -> bool {
        matches!(self, Self::Door { .. } | Self::Trapdoor { .. } | Self::Chiselled | Self::Part(_))
    }

    /// For a code such as `multiblock-monolithic-n1-p2-0`.
    pub(crate) fn of_part(path: &str) -> Option<Self> {
        let offsets = path
            .strip_prefix(PART)?
            .split('-')
            .map(|part| part.replace('n', "-").replace('p', "").parse::<i8>().ok().map(i32::from));
        Some(Self::Part(offsets.collect::<Option<Vec<_>>>()?.try_into().ok()?))
    }
}

/// The reverse of [`Fitting::of_part`].
pub(super) fn part_code(offset: [i32; 3]) -> String {
    let [x, y, z] = offset.map(|cells| match cells {
        ..0 => format!("n{}", -cells),
        0 => "0".to_owned(),
        _ => format!("p{cells}"),
    });
    format!("game:{PART}{x}-{y}-{z}")
}
