//! `/stratum timings`.

use std::cmp::Reverse;
use std::fmt::Write;
use std::time::Duration;

use super::Output;
use crate::server::Server;
use crate::threads::Laps;

/// It also takes Stratum's words `start`, `stop` and `report`, though timing is never off.
pub(super) fn timings(server: &mut Server, arguments: &[&str]) -> Output {
    let laps = &mut server.simulation.laps;
    match arguments.first().map(|word| word.to_lowercase()).as_deref() {
        None | Some("report" | "stop") => Ok(table(laps)),
        Some("reset" | "start") => {
            laps.reset();
            Ok("The timings start again now".into())
        }
        Some(_) => Err("usage: /stratum timings [reset]".into()),
    }
}

fn table(laps: &Laps) -> String {
    let millis = |time: Duration| time.as_secs_f64() * 1000.0;
    let mean = |time| millis(time) / laps.ticks.max(1) as f64;
    let total: Duration = laps.accounts.iter().map(|account| account.total).sum();
    let mut accounts: Vec<_> = laps.accounts.iter().collect();
    accounts.sort_by_key(|account| (account.is_mod, Reverse(account.total)));

    let mut text = format!("Timings of {} ticks, {:.3} ms each", laps.ticks, mean(total));
    for group in accounts.chunk_by(|a, b| a.is_mod == b.is_mod) {
        let heading = if group[0].is_mod { "Mod" } else { "System" };
        _ = write!(text, "\n{heading:<26} mean ms  longest ms  share");
        for account in group {
            _ = write!(
                text,
                "\n  {:<24} {:>7.3} {:>11.2} {:>5.0}%",
                account.name,
                mean(account.total),
                millis(account.longest),
                100.0 * account.total.div_duration_f64(total.max(Duration::from_nanos(1))),
            );
        }
    }
    text
}
