//! What the server does with signals.

use std::io;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::admin::Log;
use crate::server::ServerHandle;

pub(super) struct Signals {
    pub(super) stop: Arc<AtomicBool>,
    /// Empty during the start.
    pub(super) server: Arc<OnceLock<ServerHandle>>,
}

impl Signals {
    pub(super) fn catch(log: &Log) -> io::Result<Self> {
        let signals = Self { stop: Arc::default(), server: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, signals.stop.clone())?;
        }
        #[cfg(unix)]
        signals.listen(log.clone())?;
        Ok(signals)
    }

    #[cfg(unix)]
    fn listen(&self, log: Log) -> io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGXFSZ};

        // With SIGXFSZ caught, passing a file size limit fails the write instead of killing the process.
        let mut caught = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM, SIGXFSZ])?;
        let server = self.server.clone();
        std::thread::Builder::new().name("signals".into()).spawn(move || {
            for signal in caught.forever() {
                match (signal, server.get()) {
                    // If the reload fails, the config thread logs why.
                    (SIGHUP, Some(server)) if server.command("/stratum reload").is_ok() => {
                        log::info!("Reloaded the config on SIGHUP");
                    }
                    // Nothing has happened yet that would have to be saved.
                    (SIGINT | SIGTERM, None) => {
                        log::info!("Stopped the server! It had not finished starting.");
                        log.flush();
                        std::process::exit(0);
                    }
                    _ => {}
                }
            }
        })?;
        Ok(())
    }
}
