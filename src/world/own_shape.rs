//! A block whose shape a client gives, in place of a mod. Its recipe holds the whole shape, so a
//! save opens without that client.

use std::fmt::Write;

use super::{Block, Fitting, Fluid, Shape};

const MARK: &str = "{own";

/// `[x1, y1, z1, x2, y2, z2]`, where the cell runs from 0 to 1.
pub(crate) type Corners = [f64; 6];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OwnShape {
    pub(crate) boxes: Vec<Corners>,
    /// If it is a closed door: its boxes once it is open.
    pub(crate) open_boxes: Option<Vec<Corners>>,
    pub(crate) unsteppable: bool,
    pub(crate) climbable: bool,
    pub(crate) water: bool,
    pub(crate) hazard: bool,
    pub(crate) cost: Option<f64>,
}

impl OwnShape {
    /// The code must hold no `{` or `~`, which begin the other parts of a recipe.
    pub(crate) fn block(&self, code: &str) -> Block {
        let fluid = if self.water { Shape::water() } else { Shape::empty() };
        let mut shape = Shape {
            boxes: Shape::boxes(self.boxes.iter().copied()).boxes,
            steppable: !self.unsteppable,
            climbable: self.climbable,
            fluid: if self.hazard { Fluid::Hazard } else { fluid.fluid },
            ..fluid
        };
        if let Some(cost) = self.cost {
            shape = shape.with_cost(cost);
        }
        if let Some(boxes) = self.open_boxes.clone() {
            shape = shape.opens_to(Self { boxes, open_boxes: None, ..self.clone() }.block(code));
        }
        Block::new(code, shape.fitted(Fitting::Made(self.written().into())))
    }

    /// Such as `{own,boxes=0 0 0 1 0.5 1,cost=2,unsteppable}`.
    fn written(&self) -> String {
        let numbers = |boxes: &[Corners]| {
            boxes.as_flattened().iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
        };
        let values = [
            ("boxes", Some(numbers(&self.boxes))),
            ("open", self.open_boxes.as_deref().map(numbers)),
            ("cost", self.cost.map(|cost| cost.to_string())),
        ];
        let flags = [
            ("unsteppable", self.unsteppable),
            ("climbable", self.climbable),
            ("water", self.water),
            ("hazard", self.hazard),
        ];
        let mut text = MARK.to_owned();
        for (key, value) in values.into_iter().filter_map(|(key, value)| Some((key, value?))) {
            write!(text, ",{key}={value}").expect("a string takes any text");
        }
        for (flag, _) in flags.into_iter().filter(|(_, is_set)| *is_set) {
            write!(text, ",{flag}").expect("a string takes any text");
        }
        text + "}"
    }

    /// The reverse of [`written`](Self::written). `None` for the detail of any other block.
    pub(super) fn parse(detail: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<f64>().ok().filter(|value| value.is_finite());
        let boxes = |text: &str| {
            let numbers: Vec<_> = text.split(' ').filter_map(number).collect();
            numbers.as_chunks().0.to_vec()
        };
        let mut shape = Self::default();
        for field in detail.strip_prefix(MARK)?.trim_end_matches('}').split(',') {
            match field.split_once('=').unwrap_or((field, "")) {
                ("boxes", value) => shape.boxes = boxes(value),
                ("open", value) => shape.open_boxes = Some(boxes(value)),
                ("cost", value) => shape.cost = number(value),
                ("unsteppable", _) => shape.unsteppable = true,
                ("climbable", _) => shape.climbable = true,
                ("water", _) => shape.water = true,
                ("hazard", _) => shape.hazard = true,
                _ => {}
            }
        }
        Some(shape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::BlockCatalog;

    struct NoMods;

    impl BlockCatalog for NoMods {
        fn block(&self, code: &str) -> Block {
            Block::new(code, Shape::cube().guessed())
        }
    }

    #[test]
    fn a_block_is_made_again_from_its_recipe_alone() {
        let boxes = vec![[0.0, 0.0, 0.1, 1.0, 1.5, 1.0 / 3.0], [-0.25, 0.0, 0.0, 0.5, 0.5, 0.5]];
        let plain = OwnShape { boxes, ..OwnShape::default() };
        for shape in [
            OwnShape::default(),
            OwnShape { open_boxes: Some(Vec::new()), unsteppable: true, ..plain.clone() },
            OwnShape { water: true, cost: Some(0.5), climbable: true, ..plain.clone() },
            OwnShape { hazard: true, ..plain },
        ] {
            let block = shape.block("mine:gate[facing=east]");
            for block in [Some(&block), block.shape().opens_to.as_ref()].into_iter().flatten() {
                assert_eq!(Block::from_recipe(&block.recipe(), &NoMods), *block);
            }
        }
    }
}
