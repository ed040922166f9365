//! The HTTP interface: the API, the metrics and the live map.
//!
//! Sockets belong to the `http` thread, and reading and writing large JSON to `http-work`. The
//! tick only gets finished requests, and hands back values without waiting.

mod blocks;
mod connections;
mod exchange;
mod figures;
mod guard;
mod incidents;
mod land;
mod live;
mod metrics;
mod metrics_text;
mod obstacles;
mod page_files;
mod paths;
mod routes;
mod shapes;
mod straight;
mod strokes;
mod terrain;
mod terrain_changes;
mod thinning;
mod token;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, mpsc};
use std::time::Duration;

pub(crate) use live::EntitySummary;
use parking_lot::Mutex;
pub(crate) use token::Token;
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, watch};

use super::Log;
use crate::server::ServerHandle;
use incidents::Incidents;

const WORK_THREADS: usize = 2;
const BIND_AGAIN: Duration = Duration::from_secs(1);
/// How long the exit waits for responses that are on their way.
const EXIT_TIMEOUT: Duration = Duration::from_secs(1);

pub(crate) struct HttpOptions {
    pub(crate) address: SocketAddr,
    pub(crate) token: Token,
    pub(crate) max_connections: usize,
    /// Names under which the server may be asked, besides `localhost` and addresses.
    pub(crate) host_names: Vec<String>,
}

/// Dropping it stops the serving.
pub(crate) struct Http {
    shared: Arc<HttpState>,
    stop: watch::Sender<bool>,
    ended: mpsc::Receiver<()>,
}

/// What every request can reach.
struct HttpState {
    options: HttpOptions,
    server: ServerHandle,
    log: Log,
    /// Where it listens, or why it does not.
    listening: Mutex<Result<SocketAddr, String>>,
    incidents: Incidents,
    connections: Arc<Semaphore>,
    open_paths: Arc<Semaphore>,
    terrain_changes: Mutex<terrain_changes::TerrainChanges>,
    strokes: Mutex<strokes::Strokes>,
    obstacles: Mutex<obstacles::Obstacles>,
}

impl Http {
    /// An address that cannot be bound is logged, and tried again for as long as the server runs.
    pub(crate) fn start(options: HttpOptions, server: ServerHandle, log: Log) -> io::Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(WORK_THREADS)
            .thread_name("http-work")
            .build()?;
        let shared = Arc::new(HttpState {
            connections: Arc::new(Semaphore::new(options.max_connections)),
            open_paths: Arc::new(Semaphore::new(paths::MAX_OPEN)),
            options,
            server,
            log,
            listening: Mutex::new(Err(String::new())),
            incidents: Incidents::default(),
            terrain_changes: Mutex::default(),
            strokes: Mutex::default(),
            obstacles: Mutex::default(),
        });
        let listener = runtime.block_on(shared.bind());
        let (stop, stopping) = watch::channel(false);
        let (alive, ended) = mpsc::channel();
        let http = Self { shared: shared.clone(), stop, ended };
        std::thread::Builder::new().name("http".into()).spawn(move || {
            runtime.block_on(serve(shared, listener, stopping));
            drop(alive);
        })?;
        Ok(http)
    }

    /// `None` while it waits for its port.
    pub(crate) fn address(&self) -> Option<SocketAddr> {
        self.shared.listening.lock().clone().ok()
    }

    /// Its findings for `/stratum doctor`.
    pub(crate) fn checkup(&self) -> impl Fn() -> Vec<String> + Send + use<> {
        let shared = self.shared.clone();
        move || {
            let not_listening = shared.listening.lock().clone().err();
            not_listening.into_iter().chain(shared.incidents.recent()).collect()
        }
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        self.stop.send_replace(true);
        self.ended.recv_timeout(EXIT_TIMEOUT).ok();
    }
}

impl HttpState {
    async fn bind(&self) -> Option<TcpListener> {
        let wanted = self.options.address;
        match TcpListener::bind(wanted).await.and_then(|socket| Ok((socket.local_addr()?, socket)))
        {
            Ok((address, listener)) => {
                *self.listening.lock() = Ok(address);
                log::info!("Listening on http://{address}");
                Some(listener)
            }
            Err(error) => {
                let trouble = format!(
                    "HTTP cannot listen on {wanted}: {error}. The server runs without it and keeps \
                     trying; --port or --listen chooses another address."
                );
                let before = std::mem::replace(&mut *self.listening.lock(), Err(trouble.clone()));
                if before.err().as_ref() != Some(&trouble) {
                    log::error!("{trouble}");
                }
                None
            }
        }
    }
}

async fn serve(
    shared: Arc<HttpState>,
    mut listener: Option<TcpListener>,
    stopping: watch::Receiver<bool>,
) {
    let accept = async {
        loop {
            match listener {
                Some(listener) => return connections::accept(listener, &shared, &stopping).await,
                None => tokio::time::sleep(BIND_AGAIN).await,
            }
            listener = shared.bind().await;
        }
    };
    let mut stopped = stopping.clone();
    tokio::select! {
        () = accept => {}
        () = terrain_changes::forget_when_unwatched(&shared) => {}
        _ = stopped.changed() => {}
    }
    // Each open connection holds a permit, so this waits until all have closed.
    _ = shared.connections.acquire_many(shared.options.max_connections as u32).await;
}
