//! From a block's JSON to its shape.

use serde::Deserialize;

use crate::input::{InputError, JsonNode};
use crate::world::{CreatureKind, Fitting, Shape};

/// The members that bear on movement. The rest of a block's JSON is never resolved.
pub(crate) const KEYS: &[&str] = &[
    "class",
    "collisionBox",
    "collisionBoxes",
    "collisionSelectionBox",
    "collisionSelectionBoxes",
    "attributes",
    "behaviors",
    "climbable",
    "matterState",
    "liquidCode",
    "walkSpeedMultiplier",
];
const DOOR_CLASSES: [&str; 3] = ["BlockDoor", "BlockFenceGate", "BlockTrapdoor"];
const FIRE_CLASSES: [&str; 3] = ["BlockFirepit", "BlockCoalPile", "BlockPitkiln"];
/// The greatest cost that is not impassable: a creature goes far round, but is never shut in.
const FIRE_COST: f64 = 10_000.0;
/// A fire without boxes gets these, because only a floor has a cost.
const EMBERS: [f64; 6] = [0.0, 0.0, 0.0, 1.0, 0.0625, 1.0];
const HOT_WATER_COST: f64 = 5.0;
/// The longest side of a door or a multiblock, in cells.
const MAX_STRUCTURE: f64 = 16.0;
pub(crate) const MAX_BOXES: usize = 256;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cuboid {
    x1: f64,
    y1: f64,
    z1: f64,
    x2: Option<f64>,
    y2: Option<f64>,
    z2: Option<f64>,
    rotate_x: f64,
    rotate_y: f64,
    rotate_z: f64,
    origin: Option<RotationOrigin>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct RotationOrigin {
    x: f64,
    y: f64,
    z: f64,
}

impl Cuboid {
    /// The bounds after its rotations. An omitted far corner is `far`.
    fn corners(&self, far: f64) -> [f64; 6] {
        let ends = [(self.x1, self.x2), (self.y1, self.y2), (self.z1, self.z2)]
            .map(|(near, end)| [near, end.unwrap_or(far)]);
        let origin = self.origin.map_or([0.5; 3], |RotationOrigin { x, y, z }| [x, y, z]);
        let mut bounds = [f64::MAX, f64::MAX, f64::MAX, f64::MIN, f64::MIN, f64::MIN];
        for corner in 0..8 {
            let mut point: [f64; 3] =
                std::array::from_fn(|axis| ends[axis][corner >> axis & 1] - origin[axis]);
            for (degrees, a, b) in
                [(self.rotate_z, 0, 1), (self.rotate_y, 2, 0), (self.rotate_x, 1, 2)]
            {
                let (sin, cos) = degrees.to_radians().sin_cos();
                (point[a], point[b]) =
                    (point[a] * cos - point[b] * sin, point[a] * sin + point[b] * cos);
            }
            for axis in 0..3 {
                let value = ((point[axis] + origin[axis]) * 1e4).round() / 1e4;
                (bounds[axis], bounds[axis + 3]) =
                    (bounds[axis].min(value), bounds[axis + 3].max(value));
            }
        }
        bounds
    }
}

fn boxes(block: &JsonNode) -> Result<Vec<[f64; 6]>, InputError> {
    let many = |key| -> Result<_, InputError> {
        let Some(cuboids) = block.field::<Vec<Cuboid>>(key)? else { return Ok(None) };
        if cuboids.len() > MAX_BOXES {
            return Err(block
                .require(key)?
                .error(format!("{key} has more boxes than the limit of {MAX_BOXES}")));
        }
        Ok(Some(cuboids.iter().map(|cuboid| cuboid.corners(0.0)).collect()))
    };
    let selection =
        block.field::<Cuboid>("collisionSelectionBox")?.map(|cuboid| vec![cuboid.corners(0.0)]);
    let single = match block.get("collisionBox") {
        Some(node) => node.read::<Option<Cuboid>>("collisionBox")?,
        None => Some(Cuboid::default()),
    };
    let listed = many("collisionSelectionBoxes")?.or(selection).or(many("collisionBoxes")?);
    Ok(listed.unwrap_or_else(|| single.iter().map(|cuboid| cuboid.corners(1.0)).collect()))
}

/// The shape with the costs of a fire, if it is a burning firepit, coal pile or pit kiln.
pub(crate) fn with_fire(mut shape: Shape, block: &JsonNode, code: &str) -> Shape {
    let class = block.given("class").and_then(JsonNode::as_str).unwrap_or_default();
    let burns = FIRE_CLASSES.iter().any(|fire| class.eq_ignore_ascii_case(fire))
        && code.split('-').any(|part| ["lit", "burning"].contains(&part));
    if !burns {
        return shape;
    } else if !shape.is_solid() {
        shape.boxes = Shape::boxes([EMBERS]).boxes;
    }
    shape
        .with_cost_for(CreatureKind::Land, FIRE_COST)
        .with_cost_for(CreatureKind::Humanoid, FIRE_COST)
}

pub(crate) fn shape(block: &JsonNode) -> Result<Shape, InputError> {
    let text = |key| block.keyword(key).map(Option::unwrap_or_default);
    if text("matterState")? == "liquid" {
        return Ok(match text("liquidCode")?.as_str() {
            "lava" => Shape::hazard(),
            "boilingwater" => {
                Shape::hazard().with_cost_for(CreatureKind::HeatProof, HOT_WATER_COST)
            }
            _ => Shape::water(),
        });
    } else if text("class")? == "blockfire" {
        return Ok(Shape::hazard());
    }
    let slowness = 1.0 - block.field("walkSpeedMultiplier")?.unwrap_or(1.0);
    let mut shape = Shape::boxes(boxes(block)?).with_cost(2.0 * slowness);
    if let Some(attributes) = block.given("attributes") {
        if attributes.field("canStep")? == Some(false) {
            shape = shape.unsteppable();
        }
        if let Some(cost) = attributes.field("humanoidTraversalCost")? {
            shape = shape.with_cost_for(CreatureKind::Humanoid, cost);
        }
    }
    Ok(if block.field("climbable")? == Some(true) { shape.climbable() } else { shape })
}

fn opens_by_hand(block: &JsonNode) -> bool {
    block
        .given("attributes")
        .is_none_or(|attributes| attributes.field("handopenable") != Ok(Some(false)))
}

/// For a closed door, gate or trapdoor: the code that it has when it is open.
pub(crate) fn opened_code(block: &JsonNode, code: &str) -> Option<String> {
    let class = block.given("class")?.as_str()?;
    let mut parts: Vec<&str> = code.split('-').collect();
    *parts.iter_mut().rfind(|part| **part == "closed")? = "opened";
    let is_door = DOOR_CLASSES.iter().any(|door| class.starts_with(door));
    (is_door && opens_by_hand(block)).then(|| parts.join("-"))
}

/// How its shape depends on its block entity and its neighbours.
pub(crate) fn fitting(block: &JsonNode, code: &str) -> Result<Fitting, InputError> {
    let behaviours =
        block.given("behaviors").map_or(Ok(&[][..]), |list| list.items("behaviors"))?;
    let named = |name: &str| {
        behaviours.iter().find(|entry| entry.given("name").and_then(JsonNode::as_str) == Some(name))
    };
    let cells = |object: Option<&JsonNode>, key: &str, default: f64| {
        let count = object.map_or(Ok(None), |object| object.field::<f64>(key))?;
        Ok::<_, InputError>(count.unwrap_or(default).clamp(0.0, MAX_STRUCTURE) as i32)
    };
    let class = block.given("class").and_then(JsonNode::as_str).unwrap_or_default();
    Ok(if named("Door").is_some() {
        let attributes = block.given("attributes");
        Fitting::Door {
            width: cells(attributes, "width", 1.0)?,
            height: cells(attributes, "height", 1.0)?,
            by_hand: opens_by_hand(block),
        }
    } else if named("TrapDoor").is_some() {
        Fitting::Trapdoor { by_hand: opens_by_hand(block) }
    } else if let Some(multiblock) = named("Multiblock") {
        let properties = multiblock.given("properties");
        let own = properties.and_then(|properties| properties.given("cposition"));
        let across = if own.is_some() { 0.0 } else { 1.0 };
        Fitting::Structure {
            size: [
                cells(properties, "sizex", 3.0)?,
                cells(properties, "sizey", 3.0)?,
                cells(properties, "sizez", 3.0)?,
            ],
            own: [cells(own, "x", across)?, cells(own, "y", 0.0)?, cells(own, "z", across)?],
            spans: properties
                .map_or(Ok(None), |properties| properties.field("offsetHitboxes"))?
                .unwrap_or(false),
        }
    } else if ["BlockMicroBlock", "BlockChisel"].contains(&class) {
        Fitting::Chiselled
    } else {
        Fitting::of_part(code).unwrap_or_default()
    })
}
