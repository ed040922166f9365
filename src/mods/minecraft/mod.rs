//! The shapes of Minecraft's blocks, from the tables `config/minecraft-blocks.json`.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::block_type::MAX_BOXES;
use super::{pattern, with_domain};
use crate::json::{InputError, Node};
use crate::world::Shape;

/// A box as `[x1, y1, z1, x2, y2, z2]` in sixteenths, for a block that faces north.
type Corners = [f64; 6];
pub(super) type State<'a> = BTreeMap<&'a str, &'a str>;

/// In the order of a turn to the right.
const SIDES: [&str; 4] = ["north", "east", "south", "west"];
const MAX_STATE_BYTES: usize = 1024;

#[derive(Default)]
pub(super) struct MinecraftShapes {
    /// The first that matches counts, so a later mod's come first.
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Row {
    names: Vec<String>,
    boxes: Option<Vec<Corners>>,
    #[serde(default)]
    states: Vec<Case>,
    arm: Option<Corners>,
    flip: Option<String>,
    fluid: Option<Fluid>,
    can_step: Option<bool>,
    #[serde(default)]
    climbable: bool,
    #[serde(default)]
    opens: bool,
    #[serde(default)]
    cost: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    when: String,
    boxes: Vec<Corners>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
enum Fluid {
    Water,
    Hazard,
}

impl TryFrom<String> for Fluid {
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
pub(super) fn split_state(code: &str) -> Option<(&str, State<'_>)> {
    let Some((name, state)) = code.split_once('[') else { return Some((code, State::new())) };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:=, ".contains(&byte);
    let state = state.strip_suffix(']')?;
    (state.len() <= MAX_STATE_BYTES && state.bytes().all(is_plain)).then_some(())?;
    let pairs = state.split(',').filter(|pair| !pair.trim().is_empty());
    let pairs = pairs.map(|pair| pair.split_once('=').map(|(a, b)| (a.trim(), b.trim())));
    Some((name, pairs.collect::<Option<_>>()?))
}

/// What follows the name, with the properties in order.
pub(super) fn state_text(state: &State) -> String {
    let pairs: Vec<_> = state.iter().map(|(key, value)| format!("{key}={value}")).collect();
    if pairs.is_empty() { String::new() } else { format!("[{}]", pairs.join(",")) }
}

/// Whether a state meets a condition such as `open=true,hinge=left|none`.
fn meets(state: &State, condition: &str) -> bool {
    condition.split(',').all(|part| {
        let (key, values) = part.split_once('=').unwrap_or_default();
        state.get(key.trim()).is_some_and(|own| values.split('|').any(|one| one.trim() == *own))
    })
}

fn turned(corners: Corners, quarter_turns: usize) -> Corners {
    let turn = |[x1, y1, z1, x2, y2, z2]: Corners, _| [16.0 - z2, y1, x1, 16.0 - z1, y2, x2];
    (0..quarter_turns).fold(corners, turn)
}

impl MinecraftShapes {
    pub(super) fn add(&mut self, table: &Node) -> Result<(), InputError> {
        let rows = table.items("the table of Minecraft blocks")?.iter().map(Row::read);
        self.rows.splice(..0, rows.collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// The shape without any water that it stands in, and whether a door opener can open it.
    pub(super) fn shape(&self, name: &str, state: &State) -> Option<(Shape, bool)> {
        let is_named = |row: &&Row| row.names.iter().any(|own| pattern::matches(own, name));
        self.rows.iter().find(is_named).map(|row| (row.shape(state), row.opens))
    }
}

impl Row {
    fn read(node: &Node) -> Result<Self, InputError> {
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
        let mut lists = row.states.iter().map(|case| &case.boxes).chain(&row.boxes);
        if lists.any(|boxes| boxes.len() > MAX_BOXES) {
            return Err(node.error(format!("a shape has more boxes than the limit of {MAX_BOXES}")));
        }
        Ok(row)
    }

    fn shape(&self, state: &State) -> Shape {
        let case = self.states.iter().find(|case| meets(state, &case.when));
        let unlisted = [[0.0, 0.0, 0.0, 16.0, 16.0, 16.0]];
        let unlisted = if self.fluid.is_some() { &[][..] } else { &unlisted };
        let listed = case.map(|case| &case.boxes).or(self.boxes.as_ref());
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
            Some(Fluid::Water) => Shape::water(),
            Some(Fluid::Hazard) => Shape::hazard(),
            None => Shape::empty(),
        };
        shape.boxes = Shape::boxes(boxes).boxes;
        (shape.climbable, shape.steppable) = (self.climbable, self.can_step.unwrap_or(true));
        if self.cost > 0.0 { shape.with_cost(self.cost) } else { shape }
    }
}

#[cfg(test)]
mod tests;
