//! A creature's `spawnConditions`. The world has one mild climate, and no light but daylight.

use serde::Deserialize;

use crate::entity::TEMPERATURE;
use crate::input::{InputError, JsonNode};
use crate::mods::codes::{split_domain, with_domain};
use crate::mods::pattern;
use crate::util::Random;
use crate::world::Block;

/// The world's value for rain, forest and shrubs.
const MOISTURE: f64 = 0.5;

#[derive(Clone, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct SpawnRule {
    /// The creature's code, with its domain.
    #[serde(skip)]
    pub(crate) code: String,
    /// Whether it applies once, to new terrain, and not all the time around players.
    #[serde(skip)]
    pub(crate) at_worldgen: bool,
    pub(crate) chance: f64,
    pub(crate) max_quantity: f64,
    pub(crate) max_quantity_by_group: Option<GroupLimit>,
    pub(crate) min_distance_to_player: f64,
    pub(crate) tries_per_chunk: Spread,
    pub(crate) try_only_surface: bool,
    pub(crate) companions: Vec<String>,
    herd_size: Option<Spread>,
    group_size: Option<Spread>,
    inside_block_codes: Vec<String>,
    min_light_level: f64,
    max_light_level: f64,
    light_level_type: String,
    #[serde(skip)]
    heights: (f64, f64),
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct GroupLimit {
    code: String,
    pub(crate) max_quantity: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Spread {
    avg: f64,
    var: f64,
}

impl Default for SpawnRule {
    fn default() -> Self {
        Self {
            code: String::new(),
            at_worldgen: false,
            chance: 1.0,
            max_quantity: 20.0,
            max_quantity_by_group: None,
            min_distance_to_player: 18.0,
            tries_per_chunk: Spread::default(),
            try_only_surface: false,
            companions: Vec::new(),
            herd_size: None,
            group_size: None,
            inside_block_codes: vec!["air".into()],
            min_light_level: 0.0,
            max_light_level: 32.0,
            light_level_type: String::new(),
            heights: (0.0, 2.0),
        }
    }
}

impl Spread {
    /// Draws a count, at most 64. It is rounded at random, so that an average of 0.1 gives 1 in one
    /// draw of ten.
    pub(crate) fn draw(self, random: &mut Random) -> u32 {
        (random.between(self.avg - self.var, self.avg + self.var) + random.between(0.0, 1.0))
            .min(64.0) as u32
    }
}

impl GroupLimit {
    pub(crate) fn covers(&self, code: &str) -> bool {
        pattern::matches(split_domain(&self.code).1, split_domain(code).1)
    }
}

impl SpawnRule {
    /// The rules of one creature that the world's climate allows.
    pub(crate) fn read(entity: &JsonNode, code: &str) -> Result<Vec<Self>, InputError> {
        let Some(conditions) =
            entity.given("server").and_then(|server| server.given("spawnConditions"))
        else {
            return Ok(Vec::new());
        };
        let mut rules = Vec::new();
        for (name, at_worldgen) in [("runtime", false), ("worldgen", true)] {
            let Some(node) = conditions.given(name) else { continue };
            let climate = conditions.given("climate").unwrap_or(node);
            let range = |key: &str, min: f64, max: f64| -> Result<_, InputError> {
                Ok((
                    climate.field(&format!("min{key}"))?.unwrap_or(min),
                    climate.field(&format!("max{key}"))?.unwrap_or(max),
                ))
            };
            let mut suits = true;
            for (key, value) in [
                ("Temp", TEMPERATURE),
                ("Rain", MOISTURE),
                ("Forest", MOISTURE),
                ("Shrubs", MOISTURE),
            ] {
                let (min, max) = range(key, value, value)?;
                suits &= (min..=max).contains(&value);
            }
            let mut rule = Self {
                code: code.to_owned(),
                at_worldgen,
                heights: range("Y", 0.0, 2.0)?,
                ..node.read(name)?
            };
            rule.companions
                .iter_mut()
                .for_each(|companion| *companion = with_domain(companion, split_domain(code).0));
            rules.extend(suits.then_some(rule));
        }
        Ok(rules)
    }

    pub(crate) fn herd_size(&self, random: &mut Random) -> u32 {
        self.herd_size.or(self.group_size).map_or(1, |size| size.draw(random).max(1))
    }

    /// `altitude` is 0 at the world's bottom, 1 at sea level and 2 at its top.
    pub(crate) fn allows(&self, inside: &Block, altitude: f64, daylight: f64) -> bool {
        let light = if self.light_level_type.eq_ignore_ascii_case("onlyBlockLight") {
            0.0
        } else {
            daylight
        };
        let is_inside = |wanted: &String| {
            pattern::matches(split_domain(wanted).1, split_domain(inside.code()).1)
        };
        (self.heights.0..=self.heights.1).contains(&altitude)
            && (self.min_light_level..=self.max_light_level).contains(&light)
            && self.inside_block_codes.iter().any(is_inside)
    }
}
