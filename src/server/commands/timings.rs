//! `/stratum timings`.

use std::cmp::Reverse;
use std::fmt::Write;
use std::time::Duration;

use super::Output;
use crate::server::Server;
use crate::threads::TickProfiler;

/// Stratum's arguments `start`, `stop` and `report` are accepted too, though timing is always on.
pub(super) fn timings(server: &mut Server, arguments: &[&str]) -> Output {
    let profiler = &mut server.simulation.profiler;
    match arguments.first().map(|word| word.to_lowercase()).as_deref() {
        None | Some("report" | "stop") => Ok(table(profiler)),
        Some("reset" | "start") => {
            profiler.reset();
            Ok("The timings start again now".into())
        }
        Some(_) => Err("usage: /stratum timings [reset]".into()),
    }
}

fn table(profiler: &TickProfiler) -> String {
    let millis = |time: Duration| time.as_secs_f64() * 1000.0;
    let mean = |time| millis(time) / profiler.ticks.max(1) as f64;
    let total: Duration = profiler.entries.iter().map(|entry| entry.total).sum();
    let mut entries: Vec<_> = profiler.entries.iter().collect();
    entries.sort_by_key(|entry| (entry.is_mod, Reverse(entry.total)));

    let mut text = format!("Timings of {} ticks, {:.3} ms each", profiler.ticks, mean(total));
    for group in entries.chunk_by(|a, b| a.is_mod == b.is_mod) {
        let heading = if group[0].is_mod { "Mod" } else { "System" };
        _ = write!(text, "\n{heading:<26} mean ms  longest ms  share");
        for entry in group {
            _ = write!(
                text,
                "\n  {:<24} {:>7.3} {:>11.2} {:>5.0}%",
                entry.name,
                mean(entry.total),
                millis(entry.longest),
                100.0 * entry.total.div_duration_f64(total.max(Duration::from_nanos(1))),
            );
        }
    }
    text
}
