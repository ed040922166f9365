//! The log of a simulated server. Its lines have the simulated time, and none is ever lost.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use env_logger::{Builder, Env, Target};
use log::LevelFilter;
use parking_lot::Mutex;

use crate::admin::escaped;
use crate::threads::stepped_thread_name;

/// Sets the time that the log's lines show.
#[derive(Clone, Default)]
pub(super) struct LogTime(Arc<Mutex<Duration>>);

impl LogTime {
    pub(super) fn set(&self, time: Duration) {
        *self.0.lock() = time;
    }

    /// Installs a logger that writes to standard output what `RUST_LOG` lets through.
    pub(super) fn log_to_standard_output() -> io::Result<Self> {
        let mut builder = Builder::new();
        builder.filter_level(LevelFilter::Info).parse_env(Env::default()).target(Target::Stdout);
        let time = Self::default();
        let shown = time.clone();
        builder.format(move |out, record| {
            writeln!(out, "{:.3} {}", shown.0.lock().as_secs_f64(), line(record))
        });
        builder.try_init().map_err(io::Error::other)?;
        Ok(time)
    }
}

/// Installs a logger that hands each line to `keep`, without a time. `RUST_LOG` does not filter it,
/// so that a test which reads the log passes in any environment.
pub(super) fn log_to(keep: impl Fn(String) + Send + Sync + 'static) -> io::Result<()> {
    let mut builder = Builder::new();
    builder.filter_level(LevelFilter::Info).format(move |_, record| {
        keep(line(record));
        Ok(())
    });
    builder.try_init().map_err(io::Error::other)
}

fn line(record: &log::Record) -> String {
    let thread = stepped_thread_name().unwrap_or_else(|| "main".into());
    format!("{} [{thread}] {}", record.level(), escaped(&record.args().to_string()))
}
