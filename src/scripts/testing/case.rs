//! A case as its file declares it, and what became of it.

use std::time::Duration;

use mlua::{Error, Table};

use super::case_config;
use crate::scripts::values::Fields;
use crate::worldgen::{MAX_SIZE, MIN_SIZE};

/// In simulated seconds: a day and a quarter.
const DEFAULT_TIMEOUT: f64 = 3600.0;
const MAX_TIMEOUT: f64 = 1e7;
const MAX_BOTS: f64 = 10_000.0;
/// Larger whole numbers are not exact in Luau.
const MAX_SEED: f64 = (1_u64 << 53) as f64;

#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) name: String,
    /// Its file's path below `tests`, without the extension.
    pub(crate) module: String,
    pub(crate) file: String,
    pub(crate) line: usize,
}

#[derive(Clone)]
pub(super) struct CaseOptions {
    /// A path from the mod's folder.
    pub(super) world: Option<String>,
    /// The side of generated terrain. Without it or a world, the land is flat rock.
    pub(super) size: Option<u32>,
    pub(super) seed: u64,
    pub(super) hour: Option<f64>,
    pub(super) bots: u32,
    pub(super) timeout: Duration,
    /// JSON that is laid over the mod's config.
    pub(super) config: Option<String>,
}

pub(crate) struct CaseResult {
    pub(crate) case: Case,
    pub(crate) failure: Option<CaseFailure>,
    /// The simulated time at which it passed or failed.
    pub(crate) simulated: Duration,
    pub(crate) took: Duration,
    pub(crate) log: Vec<String>,
}

pub(crate) struct CaseFailure {
    /// It begins with a file and a line.
    pub(crate) message: String,
    /// What `/entity why` says of each creature that was involved.
    pub(super) creatures: Vec<String>,
}

impl Default for CaseOptions {
    fn default() -> Self {
        let timeout = Duration::from_secs_f64(DEFAULT_TIMEOUT);
        Self { world: None, size: None, seed: 1, hour: None, bots: 0, timeout, config: None }
    }
}

impl CaseOptions {
    pub(super) fn read(table: Table) -> mlua::Result<Self> {
        let keys = ["world", "size", "seed", "hour", "bots", "timeout", "config"];
        let fields = Fields::of(table, "a case's options", &[&keys])?;
        let usual = Self::default();
        let options = Self {
            world: fields.get("world")?,
            config: fields.get::<Option<Table>>("config")?.map(case_config::to_text).transpose()?,
            size: fields.number("size", MIN_SIZE.into()..=MAX_SIZE.into())?.map(|size| size as u32),
            seed: fields
                .number("seed", -MAX_SEED..=MAX_SEED)?
                .map_or(usual.seed, |it| it as i64 as u64),
            hour: fields.number("hour", 0.0..=24.0)?,
            bots: fields.number("bots", 0.0..=MAX_BOTS)?.map_or(usual.bots, |bots| bots as u32),
            timeout: fields
                .number("timeout", 0.0..=MAX_TIMEOUT)?
                .map_or(usual.timeout, Duration::from_secs_f64),
        };
        if options.world.is_some() && options.size.is_some() {
            return Err(Error::runtime(
                "size is for generated terrain, so it cannot go with world",
            ));
        }
        Ok(options)
    }
}

impl Case {
    /// Puts the case's own place before a message.
    pub(super) fn placed(&self, message: &str) -> String {
        format!("{}:{}: {message}", self.file, self.line)
    }
}

impl CaseResult {
    /// The lines that explain a failure.
    pub(crate) fn details(&self) -> Vec<String> {
        let Some(CaseFailure { message, creatures }) = &self.failure else { return Vec::new() };
        let time = format!("after {:.2} simulated seconds", self.simulated.as_secs_f64());
        [message.clone(), time].into_iter().chain(creatures.iter().cloned()).collect()
    }
}
