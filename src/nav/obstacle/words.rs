//! Causes, and the sentence for each.

use std::fmt;

use super::Obstacle;
use crate::nav::rules::JUMP_HEADROOM;
use crate::world::{Aabb, Block, Cell};

/// Blocks that go by the end of their family's name. A longer end comes before its own.
const NOUNS: [(&str, &str); 10] = [
    ("trapdoor", "trapdoor"),
    ("door", "door"),
    ("gate", "gate"),
    ("fence", "fence"),
    ("wattle", "fence"),
    ("stairs", "stair"),
    ("slab", "slab"),
    ("snowlayer", "snow"),
    ("boilingwater", "boiling water"),
    ("microblock", "chiselled block"),
];

/// An end of a request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RequestEnd {
    Start,
    Goal,
}

/// Heights and depths count from the feet, but for that of an unsteppable block.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    Unsteppable {
        height: f64,
    },
    Wall {
        rise: f64,
        step: f64,
        /// The cell of the body's feet, if they are in water.
        water: Option<Cell>,
    },
    Corner {
        other: Cell,
    },
    Drop {
        depth: f64,
    },
    /// Into deep water, for a body that drops farther there than onto land.
    Dive {
        depth: f64,
    },
    Bottomless,
    /// A gap in the ground, in cells, for a body that jumps narrower ones.
    Jump {
        width: i32,
    },
    NoRoomToJump {
        room: f64,
    },
    Gap {
        width: f64,
    },
    Ceiling {
        room: f64,
    },
    NoRoomToRise {
        rise: f64,
    },
    /// The goal is straight above, or below if this is negative.
    Between {
        rise: f64,
    },
    DeepWater,
    Submerged,
    Hazard,
    Door {
        fits_when_open: bool,
    },
    Ladder,
    Region(String),
    Dry,
    /// Water in the way of a flier.
    Wet,
    InTheWay,
    Inside(RequestEnd),
    Outside(RequestEnd),
    Edge,
    Unloaded,
    Budget {
        nodes: u32,
    },
    /// For a start that is between stances, as in a fall.
    NoFooting,
    /// For a move that no one block spoils.
    NoMove,
}

impl Cause {
    /// Whether it may be something that a jump leads over.
    pub(crate) fn is_in_the_ground(&self) -> bool {
        ["drop", "deep-water", "hazard"].contains(&self.word())
    }

    pub(super) fn word(&self) -> &'static str {
        match self {
            Self::Unsteppable { .. } => "unsteppable",
            Self::Wall { .. } => "wall",
            Self::Corner { .. } => "corner",
            Self::Drop { .. } | Self::Dive { .. } | Self::Bottomless => "drop",
            Self::Jump { .. } => "jump",
            Self::Gap { .. } => "gap",
            Self::Ceiling { .. } | Self::NoRoomToRise { .. } | Self::NoRoomToJump { .. } => {
                "ceiling"
            }
            Self::Between { .. } => "floor",
            Self::DeepWater | Self::Submerged => "deep-water",
            Self::Hazard => "hazard",
            Self::Door { .. } => "door",
            Self::Ladder => "ladder",
            Self::Region(_) => "region",
            Self::Dry => "no-water",
            Self::Wet => "water",
            Self::InTheWay | Self::Inside(_) => "solid",
            Self::Edge => "edge",
            Self::Outside(_) | Self::Unloaded => "unloaded",
            Self::Budget { .. } => "budget",
            Self::NoFooting | Self::NoMove => "other",
        }
    }
}

impl fmt::Display for RequestEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Start { "start" } else { "goal" })
    }
}

/// What people call a block: `game:woodenfence-oak-ew-free` is a fence.
fn noun(block: &Block) -> String {
    let path = block.code().rsplit(':').next().unwrap_or_default();
    let family = path.split('-').next().unwrap_or_default();
    match NOUNS.iter().find(|(end, _)| family.ends_with(end)) {
        Some((_, noun)) => (*noun).into(),
        None if block.shape().opens_to.is_some() => "door".into(),
        None if family.is_empty() || family == "multiblock" => "block".into(),
        None => format!("{:.40}", family.replace('_', " ")),
    }
}

/// Two lengths, with as few decimals as tell them apart, from two.
fn contrast(lengths: [f64; 2]) -> [f64; 2] {
    let rounded = |scale: f64| lengths.map(|length| (length * scale).round() / scale);
    [1e2, 1e3, 1e4].map(rounded).into_iter().find(|[a, b]| a != b).unwrap_or(rounded(1e2))
}

fn short(length: f64) -> f64 {
    contrast([length; 2])[0]
}

pub(super) fn sentence(obstacle: &Obstacle, who: &str) -> String {
    let Obstacle { at, block, body, cause, .. } = obstacle;
    let thing = block.as_ref().map_or("block".into(), noun);
    let is_cube = block.as_ref().is_some_and(|block| block.shape().boxes == [Aabb::CUBE]);
    let wall = if is_cube { "wall" } else { &thing };
    let said = match *cause {
        Cause::Unsteppable { height } => {
            format!("the {thing} at {at} is {} high and cannot be stood on", short(height))
        }
        Cause::Wall { rise, step, water: Some(water) } => {
            let [rise, step] = contrast([rise, step]);
            format!(
                "the step out of the water at {water} rises {rise}, to the {wall} at {at}; the {who} steps up {step}"
            )
        }
        Cause::Wall { rise, step, water: None } => {
            let [rise, step] = contrast([rise, step]);
            format!("the {wall} at {at} rises {rise}; the {who} steps up {step}")
        }
        Cause::Corner { other } => {
            format!("the {wall} at {at} meets {other} at a corner, which no body slips through")
        }
        Cause::Drop { depth } => {
            let [depth, fall] = contrast([depth, body.fall]);
            format!("the drop at {at} is {depth} deep; the {who} drops {fall}")
        }
        Cause::Dive { depth } => {
            let [depth, dive] = contrast([depth, body.dive()]);
            format!("the drop into the water at {at} is {depth} deep; the {who} dives {dive}")
        }
        Cause::Jump { width } if body.cells() > 1 => format!(
            "the gap at {at} is {width} wide; the {who} spans {} and jumps {}",
            body.cells() - 1,
            body.jump
        ),
        Cause::Jump { width } => {
            format!("the gap at {at} is {width} wide, and the {who} jumps {}", body.jump)
        }
        Cause::NoRoomToJump { room } => {
            let [room, needed] = contrast([room, body.height + JUMP_HEADROOM]);
            format!(
                "the ceiling at {at} leaves {room} of headroom; the {who} needs {needed} to jump"
            )
        }
        Cause::Bottomless => format!("there is no ground below {at}"),
        Cause::Gap { width } if width >= body.width => format!(
            "the gap at {at} is {} wide but off centre; the {who} is {}",
            short(width),
            short(body.width)
        ),
        Cause::Gap { width } => {
            let [width, own] = contrast([width, body.width]);
            format!("the gap at {at} is {width} wide; the {who} is {own}")
        }
        Cause::Ceiling { room } => {
            let [room, height] = contrast([room, body.height]);
            format!("the ceiling at {at} leaves {room} of headroom; the {who} is {height} high")
        }
        Cause::NoRoomToRise { rise } => format!(
            "the ceiling at {at} leaves no room to step up {}; the {who} is {} high",
            short(rise),
            short(body.height)
        ),
        Cause::Between { rise } => format!(
            "the goal is {} {}, with the {thing} at {at} in between",
            short(rise.abs()),
            if rise > 0.0 { "higher" } else { "lower" }
        ),
        Cause::DeepWater => format!("the water at {at} is deep, and the {who} does not swim"),
        Cause::Submerged if body.swims_up => {
            format!("{at} is under water, where the {who} swims at whole heights only")
        }
        Cause::Submerged => format!("{at} is under water, and the {who} only swims at the surface"),
        Cause::Hazard => format!("the {thing} at {at} is too dangerous to enter"),
        Cause::Door { fits_when_open: true } => {
            format!("the {thing} at {at} is closed, and the {who} does not open it")
        }
        Cause::Door { fits_when_open: false } => {
            format!("the {thing} at {at} is closed, and the {who} would not pass if it were open")
        }
        Cause::Ladder => format!("the way is by the ladder at {at}, and the {who} does not climb"),
        Cause::Region(ref name) => {
            format!("{at} is in the region {name:?}, which is closed to the {who}")
        }
        Cause::Dry => format!("there is no water at {at}, and the {who} only swims"),
        Cause::Wet => format!("there is water at {at}, and the {who} only flies"),
        Cause::InTheWay => format!("the {thing} at {at} is in the way"),
        Cause::Inside(end) => format!("the {end} at {at} is inside the {thing}"),
        Cause::Outside(end) => format!("the {end} at {at} is outside the loaded world"),
        Cause::NoFooting => format!("the {who} has no footing at {at}"),
        Cause::NoMove => format!("no move leads the {who} on from {at}"),
        Cause::Edge => format!("the world ends at {at}"),
        Cause::Unloaded => format!("a path may lead on through {at}, whose chunk is not loaded"),
        Cause::Budget { nodes } => format!(
            "the search had come as near as {at} when its budget of {nodes} {} ran out",
            if nodes == 1 { "node" } else { "nodes" }
        ),
    };
    let said = match obstacle.end {
        Some(end) => format!("the {end} is no place for the {who}: {said}"),
        None => said,
    };
    match &obstacle.guess {
        Some(guess) => format!("{said} (the shape of {:.80} is a guess)", guess.code()),
        None => said,
    }
}
