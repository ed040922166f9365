//! How one cell's block is written down, so that it can be made again from the mods of the day.
//!
//! A recipe is a code, then a Minecraft `[state]`, a `{placement}` or an `{own}` shape, then `~`
//! and a liquid. Saves hold recipes, so every form must stay readable.

use std::fmt::Write;

use super::{Block, BlockCatalog, Fitting, OwnShape, Placement, Shape};

const BARRIER: &str = "game:barrier";

impl Block {
    /// The wall of a Moving AI map. No mod defines it, so its recipe is known here.
    pub(crate) fn barrier() -> Self {
        Self::new(BARRIER, Shape::cube().unsteppable())
    }

    /// The text from which [`Block::from_recipe`] makes this block.
    pub(crate) fn recipe(&self) -> String {
        // A damaged file can put anything into a code, and a recipe is one line.
        [self.code(), self.detail()].concat().replace(char::is_control, "?")
    }

    /// A block that the catalog does not know becomes its guess, and keeps its recipe.
    pub(crate) fn from_recipe(recipe: &str, catalog: &dyn BlockCatalog) -> Self {
        match recipe.rsplit_once('~') {
            Some((block, liquid)) => {
                without_liquid(block, catalog).standing_in(&catalog.block(liquid))
            }
            None => without_liquid(recipe, catalog),
        }
    }

    /// The code, with a Minecraft block's state: what a person can type to get this block.
    pub(crate) fn stated_code(&self) -> String {
        let state = self.detail().split_inclusive(']').next();
        [self.code(), state.filter(|state| state.starts_with('[')).unwrap_or_default()].concat()
    }

    /// For a part of a door or a multiblock, the code of its main block. Otherwise its own.
    pub(crate) fn owner_code(&self) -> &str {
        let owner = self.detail().split_once("of=").and_then(|(_, rest)| rest.split_once('}'));
        owner.map_or(self.code(), |(code, _)| code)
    }

    /// What follows the code in the recipe.
    fn detail(&self) -> &str {
        match &self.shape().fitting {
            Fitting::Made(detail) => detail,
            _ => "",
        }
    }

    /// The code of the liquid that it was put into.
    pub(crate) fn liquid_code(&self) -> Option<&str> {
        Some(self.detail().rsplit_once('~')?.1)
    }

    /// Like [`Block::flooded`], and the recipe names the liquid.
    pub(crate) fn standing_in(&self, liquid: &Self) -> Self {
        let own = self.detail().split('~').next().unwrap_or_default();
        let detail = format!("{own}~{}", liquid.liquid_code().unwrap_or(liquid.code()));
        let mut shape = self.flooded(liquid).shape().clone();
        shape.opens_to = self.shape().opens_to.as_ref().map(|opened| opened.standing_in(liquid));
        Self::new(self.code(), shape.fitted(Fitting::Made(detail.into())))
    }
}

fn without_liquid(recipe: &str, catalog: &dyn BlockCatalog) -> Block {
    let Some((code, detail)) = recipe.find('{').map(|brace| recipe.split_at(brace)) else {
        return match recipe {
            BARRIER => Block::barrier(),
            _ if recipe == Block::outside().code() => Block::outside().clone(),
            _ => catalog.block(recipe),
        };
    };
    if let Some(shape) = OwnShape::parse(detail) {
        return shape.block(code);
    }
    let (placement, owner) = Placement::parse(detail);
    let offset = code.split_once(':').and_then(|(_, path)| Fitting::of_part(path));
    let block = match (owner, offset) {
        (Some(owner), Some(Fitting::Part(offset))) => {
            placement.part(code, &without_liquid(owner, catalog), offset)
        }
        _ => placement.apply(&catalog.block(code)),
    };
    if block.detail() == detail {
        return block;
    }
    Block::new(code, Shape::clone(block.shape()).fitted(Fitting::Made(detail.into())))
}

impl Placement {
    /// Such as `{turns=1,opened=1}`. A part of a larger block names its owner's code.
    pub(super) fn written(&self, owner: Option<&str>) -> String {
        let numbers = [
            ("turns", self.turns),
            ("face", self.face),
            ("degrees", self.degrees),
            ("inverted", self.inverted.into()),
            ("opened", self.opened.into()),
        ];
        let mut fields: Vec<String> = numbers
            .iter()
            .filter(|(_, value)| *value != 0)
            .map(|(key, value)| format!("{key}={value}"))
            .collect();
        if !self.cuboids.is_empty() {
            fields.push(self.cuboids.iter().fold("cuboids=".to_owned(), |mut text, bits| {
                // The top byte is the material, which does not bear on the shape.
                write!(text, "{:06x}", bits & 0xff_ffff).expect("a string takes any text");
                text
            }));
        }
        fields.extend(owner.map(|code| format!("of={code}")));
        format!("{{{}}}", fields.join(","))
    }

    /// The reverse of [`Placement::written`]. It passes over what it does not understand.
    fn parse(text: &str) -> (Self, Option<&str>) {
        let (mut placement, mut owner) = (Self::default(), None);
        let fields = text.trim_matches(['{', '}']).split(',');
        for (key, value) in fields.filter_map(|field| field.split_once('=')) {
            let number = value.parse().unwrap_or(0);
            match key {
                "turns" => placement.turns = number % 4,
                "face" => placement.face = number,
                "degrees" => placement.degrees = number % 360,
                "inverted" => placement.inverted = number != 0,
                "opened" => placement.opened = number != 0,
                "cuboids" => {
                    let digits = (0..).map_while(|i| value.get(6 * i..6 * i + 6));
                    placement.cuboids =
                        digits.filter_map(|hex| u32::from_str_radix(hex, 16).ok()).collect();
                }
                "of" if !value.contains('{') => owner = Some(value),
                _ => {}
            }
        }
        (placement, owner)
    }
}
