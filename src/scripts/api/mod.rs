//! The `host` table that scripts call. `mods/host.luau` declares its types.

pub(super) mod commands;
pub(super) mod config;
mod costs;
mod data;
mod entity_data;
pub(super) mod entity_events;
pub(super) mod find_blocks;
pub(super) mod handlers;
pub(super) mod logging;
pub(super) mod maps;
mod navigation;
pub(super) mod options;
pub(super) mod queries;
pub(super) mod requests;
pub(super) mod tasks;
pub(super) mod time;
pub(super) mod world;

use std::sync::Arc;

use super::binding::{Api, ModId};
use crate::mods::ScriptSource;
use crate::threads::Clock;
use options::Bodies;

/// Defines the calls that work on any thread.
pub(super) fn install_common(
    api: &Api,
    source: &ScriptSource,
    clock: &Arc<dyn Clock>,
    bodies: Bodies,
) -> mlua::Result<()> {
    api.lua.set_app_data(ModId(source.modid.as_str().into()));
    api.lua.set_app_data(bodies);
    requests::define(api, clock);
    config::define(api, &source.config)?;
    find_blocks::define(api)?;
    logging::define(api, &source.modid)?;
    time::define(api, clock)
}

/// Defines the calls that need the tick thread.
pub(super) fn install_for_tick(api: &Api, modid: &str) -> mlua::Result<()> {
    handlers::define(api)?;
    tasks::define(api);
    world::define(api, modid)?;
    navigation::define(api)?;
    queries::define(api)?;
    commands::define(api)?;
    data::define(api, modid)?;
    entity_data::define(api, modid)
}
