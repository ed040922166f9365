//! The shapes of Minecraft's blocks, from the tables `config/minecraft-blocks.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::block_type::MAX_BOXES;
use crate::input::{InputError, JsonNode};
use crate::mods::codes::with_domain;
use crate::mods::pattern;
use crate::world::Shape;

/// A box as `[x1, y1, z1, x2, y2, z2]` in sixteenths, for a block that faces north.
type BoxInSixteenths = [f64; 6];
pub(crate) type BlockState<'a> = BTreeMap<&'a str, &'a str>;

/// In the order of a turn to the right.
const SIDES: [&str; 4] = ["north", "east", "south", "west"];
const MAX_STATE_BYTES: usize = 1024;

#[derive(Default)]
pub(crate) struct MinecraftShapes {
    /// The first that matches counts, so a later mod's come first.
    rows: Vec<ShapeRow>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ShapeRow {
    names: Vec<String>,
    boxes: Option<Vec<BoxInSixteenths>>,
    #[serde(default)]
    states: Vec<StateCase>,
    arm: Option<BoxInSixteenths>,
    flip: Option<String>,
    fluid: Option<RowFluid>,
    can_step: Option<bool>,
    #[serde(default)]
    climbable: bool,
    #[serde(default)]
    opens: bool,
    #[serde(default)]
    cost: f64,
    /// Anybody stands on its top, and passes through it from every other side.
    #[serde(default)]
    platform: bool,
    #[serde(default)]
    guess: bool,
    /// The values of the properties that a state leaves out, such as `waterlogged=true`.
    #[serde(default)]
    defaults: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StateCase {
    when: String,
    boxes: Option<Vec<BoxInSixteenths>>,
    cost: Option<f64>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum RowFluid {
    Water,
    Hazard,
}

impl TryFrom<String> for RowFluid {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        match name.trim().to_lowercase().as_str() {
            "water" => Ok(Self::Water),
            "hazard" => Ok(Self::Hazard),
            _ => Err(format!("must be water or hazard, not {name:?}")),
        }
    }
}

/// The name and the properties of such as `minecraft:oak_slab[type=top]`.
pub(crate) fn split_state(code: &str) -> Option<(&str, BlockState<'_>)> {
    let Some((name, state)) = code.split_once('[') else { return Some((code, BlockState::new())) };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:=, ".contains(&byte);
    let state = state.strip_suffix(']')?;
    if state.len() > MAX_STATE_BYTES || !state.bytes().all(is_plain) {
        return None;
    }
    Some((name, properties(state)?))
}

/// Reads such as `half=top,open=true`.
fn properties(state: &str) -> Option<BlockState<'_>> {
    let pairs = state.split(',').filter(|pair| !pair.trim().is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').map(|(a, b)| (a.trim(), b.trim())));
    pairs.collect()
}

/// A state as it is written after the name, such as `[half=top,open=true]`, sorted by key.
pub(crate) fn state_text(state: &BlockState) -> String {
    let pairs: Vec<_> = state.iter().map(|(key, value)| format!("{key}={value}")).collect();
    if pairs.is_empty() { String::new() } else { format!("[{}]", pairs.join(",")) }
}

/// Whether a state meets a condition such as `open=true,hinge=left|none`.
fn meets(state: &BlockState, condition: &str) -> bool {
    condition.split(',').all(|part| {
        let (key, values) = part.split_once('=').unwrap_or_default();
        state.get(key.trim()).is_some_and(|own| values.split('|').any(|one| one.trim() == *own))
    })
}

fn turned(corners: BoxInSixteenths, quarter_turns: usize) -> BoxInSixteenths {
    let turn =
        |[x1, y1, z1, x2, y2, z2]: BoxInSixteenths, _| [16.0 - z2, y1, x1, 16.0 - z1, y2, x2];
    (0..quarter_turns).fold(corners, turn)
}

pub(crate) fn is_waterlogged(state: &BlockState) -> bool {
    state.get("waterlogged") == Some(&"true")
}

pub(crate) struct StateShape {
    /// Without the water that it stands in.
    pub(crate) shape: Shape,
    /// Whether a door opener can open it.
    pub(crate) opens: bool,
    pub(crate) waterlogged: bool,
}

impl MinecraftShapes {
    pub(crate) fn add(&mut self, table: &JsonNode) -> Result<(), InputError> {
        let rows = table.items("the table of Minecraft blocks")?.iter().map(ShapeRow::read);
        self.rows.splice(..0, rows.collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// The pattern that gives a name its shape, such as `minecraft:*_planks`, unless a row has the
    /// name itself.
    pub(crate) fn pattern_for(&self, name: &str) -> Option<&str> {
        let mut names = self.rows.iter().flat_map(|row| &row.names);
        names.find(|own| pattern::matches(own, name)).filter(|own| *own != name).map(String::as_str)
    }

    /// What the first row for a name says about a state.
    pub(crate) fn shape(&self, name: &str, state: &BlockState) -> Option<StateShape> {
        let is_named = |row: &&ShapeRow| row.names.iter().any(|own| pattern::matches(own, name));
        let row = self.rows.iter().find(is_named)?;
        let mut complete: BlockState = properties(&row.defaults).unwrap_or_default();
        complete.extend(state);
        Some(StateShape {
            shape: row.shape(&complete),
            opens: row.opens,
            waterlogged: is_waterlogged(&complete),
        })
    }
}

impl ShapeRow {
    fn read(node: &JsonNode) -> Result<Self, InputError> {
        let mut row: Self = node.read("a row of Minecraft blocks")?;
        for name in &mut row.names {
            *name = with_domain(name, "minecraft");
        }
        let conditions = row.states.iter_mut().map(|case| &mut case.when).chain(&mut row.flip);
        for condition in conditions {
            *condition = condition.to_lowercase();
            if !condition.split(',').all(|part| part.contains('=')) {
                let form = "a condition has the form half=top,shape=inner_left|outer_left";
                return Err(node.error(format!("{form}, not {condition:?}")));
            }
        }
        row.defaults = row.defaults.to_lowercase();
        if properties(&row.defaults).is_none() {
            return Err(node.error("defaults has the form waterlogged=true,facing=up"));
        }
        let mut lists = row.states.iter().flat_map(|case| &case.boxes).chain(&row.boxes);
        if lists.any(|boxes| boxes.len() > MAX_BOXES) {
            return Err(node.error(format!("a shape has more boxes than the limit of {MAX_BOXES}")));
        }
        Ok(row)
    }

    fn shape(&self, state: &BlockState) -> Shape {
        let case = self.states.iter().find(|case| meets(state, &case.when));
        let unlisted = [[0.0, 0.0, 0.0, 16.0, 16.0, 16.0]];
        let unlisted = if self.fluid.is_some() { &[][..] } else { &unlisted };
        let listed = case.and_then(|case| case.boxes.as_ref()).or(self.boxes.as_ref());
        let facing = SIDES.iter().position(|side| state.get("facing") == Some(side)).unwrap_or(0);
        let own = listed.map_or(unlisted, Vec::as_slice).iter().map(|own| turned(*own, facing));
        let is_joined =
            |side: &usize| !matches!(state.get(SIDES[*side]), None | Some(&("false" | "none")));
        let arms = (0..4).filter(is_joined).filter_map(|side| Some(turned(self.arm?, side)));
        let is_flipped = self.flip.as_ref().is_some_and(|condition| meets(state, condition));
        let boxes = own.chain(arms).map(|mut corners| {
            if is_flipped {
                (corners[1], corners[4]) = (16.0 - corners[4], 16.0 - corners[1]);
            }
            corners.map(|sixteenths| sixteenths / 16.0)
        });

        let mut shape = match self.fluid {
            Some(RowFluid::Water) => Shape::water(),
            Some(RowFluid::Hazard) => Shape::hazard(),
            None => Shape::empty(),
        };
        shape.boxes = Shape::boxes(boxes).boxes;
        shape.climbable = self.climbable;
        shape.platform = self.platform;
        shape.steppable = self.can_step.unwrap_or(true);
        shape.guessed = self.guess;
        let cost = case.and_then(|case| case.cost).unwrap_or(self.cost);
        if cost > 0.0 { shape.with_cost(cost) } else { shape }
    }
}

#[cfg(test)]
mod tests;
