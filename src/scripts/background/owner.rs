//! A script's side of its background systems: `host.add_system` and `host.send`.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use mlua::{Error, Function, Lua, Table, Value};

use super::channel::{Channel, SystemMessage};
use super::system::{BackgroundSystem, SystemSetup};
use crate::mods::ScriptSource;
use crate::scripts::api::options::Bodies;
use crate::scripts::binding::{Api, checked_name, simulation, state};
use crate::scripts::json;
use crate::scripts::sandbox::module_key;
use crate::scripts::values::Fields;
use crate::server::BackgroundSystemStatus;
use crate::threads::{ServerThreads, ThreadHandle};

const MAX_SYSTEMS: usize = 4;
/// A tick takes no more of one system's messages once it has this many bytes of them, so that a
/// backlog does not use up the script's time.
const BYTES_PER_TICK: usize = 64 << 10;

pub(in crate::scripts) struct OwnSystems {
    /// With the config in force.
    source: ScriptSource,
    by_name: BTreeMap<String, OwnSystem>,
}

struct OwnSystem {
    channel: Arc<Channel>,
    on_message: Option<Function>,
    /// Until the end of the tick in which it was added. So a script that fails to start leaves no
    /// thread behind.
    unstarted: Option<SystemSetup>,
    thread: Option<ThreadHandle>,
}

pub(in crate::scripts) fn define(api: &Api, source: &ScriptSource) -> mlua::Result<()> {
    api.lua.set_app_data(OwnSystems { source: source.clone(), by_name: BTreeMap::new() });
    api.define("add_system", add_system)?;
    api.define("send", |lua, (name, value): (String, Value)| {
        let after = simulation(lua, |simulation| Ok(simulation.level.map.latest_edit()))?;
        let message = SystemMessage::new(&value, after)?;
        state(lua, |systems: &mut OwnSystems| match systems.by_name.get(&name) {
            Some(system) => Ok(system.channel.to_system.lock().put(message)),
            None => Err(Error::runtime(format!("the script has no background system {name:.80}"))),
        })
    })
}

fn add_system(lua: &Lua, (name, table): (String, Table)) -> mlua::Result<()> {
    let fields = Fields::of(table, "a background system", &[&["script", "on_message"]])?;
    let (name, on_message) = (checked_name(name)?, fields.get("on_message")?);
    let module = module_key(&fields.get::<String>("script")?);
    let source = state(lua, |systems: &mut OwnSystems| systems.source.clone());
    let setup = simulation(lua, |it| Ok(SystemSetup::new(source, module.clone(), it)))?;
    state(lua, |OwnSystems { source, by_name }| {
        let cause = if by_name.contains_key(&name) {
            format!("the script has a background system {name} already")
        } else if by_name.len() >= MAX_SYSTEMS {
            format!("more background systems than the limit of {MAX_SYSTEMS}")
        } else if !source.modules.contains_key(&module) {
            format!("the mod has no scripts/{module:.80}.luau")
        } else {
            let channel = setup.channel.clone();
            by_name.insert(
                name,
                OwnSystem { channel, on_message, unstarted: Some(setup), thread: None },
            );
            return Ok(());
        };
        Err(Error::runtime(cause))
    })
}

/// Passes on what the systems have sent. The fault of one is the script's own.
pub(in crate::scripts) fn deliver(lua: &Lua) -> mlua::Result<()> {
    let systems: Vec<_> = state(lua, |systems: &mut OwnSystems| {
        let all = systems.by_name.iter();
        all.map(|(name, it)| (name.clone(), it.channel.clone(), it.on_message.clone())).collect()
    });
    for (name, channel, on_message) in systems {
        // Read first, so that what the system sent before its fault still arrives.
        let fault = channel.fault.get();
        let (mut messages, mut bytes) = (Vec::new(), 0);
        let mut mailbox = channel.to_tick.lock();
        while let Some(message) = mailbox.take_if(|_| bytes < BYTES_PER_TICK) {
            bytes += message.text.len();
            messages.push(message);
        }
        drop(mailbox);
        if let Some(handler) = on_message {
            let mut texts = messages.iter().map(|message| &message.text);
            texts.try_for_each(|text| handler.call::<()>(json::from_text(lua, text)?))?;
        }
        if let Some(cause) = fault {
            return Err(Error::runtime(format!("its background system {name} failed: {cause}")));
        }
    }
    Ok(())
}

impl OwnSystems {
    fn thread_name(modid: &str, name: &str) -> String {
        format!("{modid}:{name}")
    }

    /// Starts the systems that are new, and wakes those for which something waits.
    pub(in crate::scripts) fn tend_threads(&mut self, threads: &mut ServerThreads) {
        for (name, own) in &mut self.by_name {
            if let Some(setup) = own.unstarted.take() {
                let name = Self::thread_name(&self.source.modid, name);
                match threads.add_thread(&name, BackgroundSystem::new(setup)) {
                    Ok(thread) => own.thread = Some(thread),
                    Err(error) => _ = own.channel.fault.set(format!("it got no thread: {error}")),
                }
            }
            let has_mail = !own.channel.to_system.lock().waiting.is_empty();
            if has_mail || own.channel.reloaded.lock().is_some() {
                own.thread.iter().for_each(ThreadHandle::wake);
            }
        }
    }

    pub(in crate::scripts) fn reload(&mut self, config: &serde_json::Value, bodies: &Bodies) {
        self.source.config = config.clone();
        for own in self.by_name.values() {
            *own.channel.reloaded.lock() = Some((config.clone(), bodies.clone()));
        }
    }

    /// Ends each system's turn and its thread, and waits for neither.
    pub(in crate::scripts) fn stop(&self) {
        for own in self.by_name.values() {
            own.channel.watchdog.cancel();
            own.thread.iter().for_each(ThreadHandle::remove);
        }
    }

    pub(in crate::scripts) fn status(&self) -> Vec<BackgroundSystemStatus> {
        let modid = &self.source.modid;
        let status = |(name, own): (&String, &OwnSystem)| {
            let (to_system, to_tick) = (own.channel.to_system.lock(), own.channel.to_tick.lock());
            BackgroundSystemStatus {
                name: Self::thread_name(modid, name),
                modid: modid.clone(),
                searched: own.channel.searched.load(Ordering::Relaxed),
                received: to_system.taken,
                sent: to_tick.taken,
                waiting: to_system.waiting.len() + to_tick.waiting.len(),
                refused: to_system.refused + to_tick.refused,
            }
        };
        self.by_name.iter().map(status).collect()
    }
}

impl Drop for OwnSystems {
    fn drop(&mut self) {
        self.stop();
    }
}
