//! Running the server.

use std::fs;
use std::net::SocketAddr;

use super::folders::{FolderPaths, MOD_CONFIG};
use super::server_flags::{ServerFlags, try_output};
use super::signals::Signals;
use super::{Failure, cannot};
use crate::admin::{Console, Http, Log};
use crate::config::ServerConfig;
use crate::scripts::Scripts;
use crate::server::Server;

pub(super) fn run(flags: &ServerFlags) -> Result<(), Failure> {
    let log = Log::start()?;
    let result = serve(flags, &log);
    if let Err(failure) = &result {
        log.note_failure(failure);
    }
    log.flush();
    result
}

fn serve(flags: &ServerFlags, log: &Log) -> Result<(), Failure> {
    let signals = Signals::catch(log)?;
    let FolderPaths { mods, data, .. } = flags.folders.paths();
    flags.check_outside_world()?;
    log.add_file(&flags.log_path.clone().unwrap_or_else(|| data.join("Logs")));
    log::info!("stratum-host {}", env!("CARGO_PKG_VERSION"));
    let ServerConfig { tick_time, mod_paths, warnings } = ServerConfig::read(&data)?;
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
    for folder in [&mods, &data.join("Saves"), &data.join(MOD_CONFIG)] {
        fs::create_dir_all(folder).map_err(cannot("created", folder))?;
    }
    let options = flags.options(mod_paths);
    let http = flags.http.options(&data)?;
    if let Some(path) = &flags.report {
        try_output("--report", path, &options)?;
    }

    let mut server = Server::start_with_stop_flag(&options, signals.stop)?;
    if let Some(time) = tick_time {
        log::info!("serverconfig.json sets the tick time to {time:.1?}");
        server.tick_time = time;
    }
    server.add_plugin(Box::new(Scripts::default()));
    signals.server.get_or_init(|| server.handle());

    let http =
        http.map(|options| Http::start(options, server.handle(), log.clone())).transpose()?;
    server.doctor.checkups.push(Box::new(log.checkup()));
    server.doctor.checkups.extend(http.iter().map(|http| Box::new(http.checkup()) as _));
    let console = Console::start(server.handle(), log.clone(), &data.join("console-history"))?;
    announce(http.as_ref().and_then(Http::address));
    let (status, saved) = server.run_and_save();
    drop((http, console));

    if let Some(path) = &flags.report {
        fs::write(path, status + "\n").map_err(cannot("written", path))?;
    }
    log::info!("Stopped the server!");
    saved.map_err(Failure::Message)
}

/// Logs the lines with which the game's server ends its start. Hosting panels wait for them.
fn announce(address: Option<SocketAddr>) {
    let place = match address {
        Some(at) if at.ip().is_unspecified() => format!("{} and all ips", at.port()),
        Some(at) => format!("{} and ip {}", at.port(), at.ip()),
        None => "none, without HTTP".into(),
    };
    log::info!("Entering runphase RunGame");
    log::info!("Dedicated Server now running on Port {place}!");
}
