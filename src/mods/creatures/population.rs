//! The table `config/population.json`: the creatures that the server keeps alive.

use crate::input::{InputError, JsonNode};

/// Part of the population that the server keeps alive.
#[derive(Clone, Debug)]
pub(crate) struct Herd {
    pub(crate) code: String,
    pub(crate) count: u32,
    pub(crate) place: HerdPlace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HerdPlace {
    NearPlayers,
    Village,
    Pens,
}

impl Herd {
    pub(crate) fn read_all(table: &JsonNode) -> Result<Vec<Self>, InputError> {
        let herds = table.items("the population")?.iter().map(|row| {
            let place = match row.keyword("place")?.as_deref() {
                None | Some("wild") => HerdPlace::NearPlayers,
                Some("village") => HerdPlace::Village,
                Some("pens") => HerdPlace::Pens,
                Some(other) => {
                    return Err(
                        row.error(format!("place must be wild, village or pens, not {other:?}"))
                    );
                }
            };
            Ok(Herd {
                code: row.require("code")?.read("code")?,
                count: row.require("count")?.read("count")?,
                place,
            })
        });
        herds.collect()
    }
}
