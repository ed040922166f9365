//! `GET /metrics`, in Prometheus's text format.

use std::fmt::{Display, Write};
use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::Shared;
use super::exchange::Answered;
use crate::server::Status;
use crate::threads::Percentiles;

#[derive(Default)]
struct Page(String);

pub(super) async fn metrics(State(shared): State<Arc<Shared>>) -> Answered {
    let (status, mut page) = (shared.ask(|server| server.status()).await?, Page::default());
    page.tick(&status);
    page.pathfinding(&status);
    page.world(&status);
    page.admin(&shared);
    Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], page.0)
        .into_response())
}

impl Page {
    fn tick(&mut self, status: &Status) {
        self.one("uptime_seconds", "Time since the first tick.", status.seconds);
        self.one("ticks_total", "Ticks run.", status.ticks);
        self.histogram("tick_duration_seconds", "Time that a tick takes.", &status.tick_ms);
        self.one(
            "resident_memory_bytes",
            "Resident memory.",
            (status.rss_mb * 1_048_576.0).round(),
        );
        for (is_mod, label) in [(false, "system"), (true, "mod")] {
            let parts = status.systems.iter().filter(|part| part.is_mod == is_mod);
            let (name, help) = (format!("{label}_seconds_total"), format!("Tick time by {label}."));
            self.each(&name, &help, label, parts.map(|part| (&part.name, part.seconds)));
        }
        let threads = status.load.iter();
        let ticks = threads.clone().map(|thread| (&thread.name, thread.ticks));
        self.each("thread_ticks_total", "Ticks of each thread.", "thread", ticks);
        let busy = threads.map(|thread| (&thread.name, thread.busy_seconds));
        self.each("thread_busy_seconds_total", "Time in those ticks.", "thread", busy);
    }

    fn pathfinding(&mut self, status: &Status) {
        let searched = status.threads.iter().map(|worker| (&worker.name, worker.searched));
        self.each("thread_searches_total", "Searches by each worker.", "thread", searched);
        let stolen = status.threads.iter().map(|worker| (&worker.name, worker.stolen));
        self.each("thread_stolen_total", "Tasks taken from other workers.", "thread", stolen);

        let (counts, settings) =
            (&status.pathfinding.counts, &status.config["Performance"]["Pathfinding"]);
        self.one("queue_depth", "Tasks that wait.", status.pathfinding.queued);
        self.one("queue_peak_depth", "The most tasks that ever waited.", counts.peak_queued);
        self.one("queue_capacity", "MaxQueued; 0 is no cap.", &settings["MaxQueued"]);
        self.one("tasks_pending", "Tasks that wait or are being searched.", counts.pending);
        self.one("tasks_submitted_total", "Path tasks submitted.", counts.submitted);
        self.one("tasks_searched_total", "Searches that ran to their end.", counts.searched);
        self.one("tasks_found_total", "Searches that found a path.", counts.found);
        self.one("tasks_cancelled_total", "Tasks cancelled by their owners.", counts.cancelled);
        self.one("tasks_failed_total", "Searches that panicked.", counts.failed);
        let dropped = [
            ("stale", counts.dropped.stale),
            ("owner_gone", counts.dropped.owner_gone),
            ("far", counts.dropped.far),
            ("overflow", counts.dropped.overflow),
        ];
        self.each("tasks_dropped_total", "Tasks that the queue shed.", "reason", dropped);
        let latency = &status.pathfinding.latency_ms;
        self.histogram("task_latency_seconds", "From enqueue to the search's end.", latency);
    }

    fn world(&mut self, status: &Status) {
        let Status { navigation, creatures, world, .. } = status;
        self.one(
            "navigation_builds_total",
            "Iterations built and swapped in.",
            navigation.iteration,
        );
        self.one("navigation_edits_total", "Blocks changed.", navigation.edits);
        self.one(
            "navigation_skipped_syncs_total",
            "Syncs put off by a search.",
            navigation.skipped_syncs,
        );
        self.histogram(
            "navigation_sync_seconds",
            "The sync's time on the tick.",
            &navigation.sync_ms,
        );
        let delay = &navigation.edit_to_visible_ms;
        self.histogram("navigation_edit_to_visible_seconds", "Until searches see an edit.", delay);
        self.one("entities", "Creatures and simulated players.", status.entities);
        self.one("players", "Simulated players.", status.players);
        self.one("walks_total", "Paths that a creature began.", creatures.walks);
        self.one("walks_arrived_total", "Walks that arrived.", creatures.arrived);
        self.one("walks_stuck_total", "Walks given up on a valid path.", creatures.stuck);
        self.one("loaded_chunks", "Chunks in memory.", world.loaded_chunks);
        self.one("saves_total", "Saves written.", world.saves);
        self.one("saves_failed_total", "Saves that failed.", world.failed_saves);
    }

    fn admin(&mut self, shared: &Shared) {
        let open = shared.options.max_connections - shared.connections.available_permits();
        self.one("http_connections", "Open HTTP connections.", open);
        self.each(
            "http_refusals_total",
            "Clients turned away.",
            "reason",
            shared.incidents.counts(),
        );
        let lost = ["stdout", "file"].into_iter().zip(shared.log.lost_lines());
        self.each("log_lines_lost_total", "Lines that an outlet had no room for.", "outlet", lost);
    }

    fn describe(&mut self, name: &str, help: &str, kind: &str) {
        _ = writeln!(self.0, "# HELP stratum_{name} {help}\n# TYPE stratum_{name} {kind}");
    }

    fn describe_number(&mut self, name: &str, help: &str) {
        self.describe(name, help, if name.ends_with("_total") { "counter" } else { "gauge" });
    }

    fn one(&mut self, name: &str, help: &str, value: impl Display) {
        self.describe_number(name, help);
        _ = writeln!(self.0, "stratum_{name} {value}");
    }

    fn each(
        &mut self,
        name: &str,
        help: &str,
        label: &str,
        samples: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>,
    ) {
        self.describe_number(name, help);
        for (text, value) in samples {
            let text = text.as_ref().replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
            _ = writeln!(self.0, "stratum_{name}{{{label}=\"{text}\"}} {value}");
        }
    }

    fn histogram(&mut self, name: &str, help: &str, Percentiles { tally, .. }: &Percentiles) {
        self.describe(name, help, "histogram");
        for (bound, count) in tally.cumulative() {
            _ = writeln!(self.0, "stratum_{name}_bucket{{le=\"{bound}\"}} {count}");
        }
        _ = writeln!(self.0, "stratum_{name}_bucket{{le=\"+Inf\"}} {}", tally.count);
        _ = writeln!(self.0, "stratum_{name}_sum {}", tally.sum.as_secs_f64());
        _ = writeln!(self.0, "stratum_{name}_count {}", tally.count);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_cannot_end_its_own_line() {
        let mut page = super::Page::default();
        page.each("x_total", "X.", "mod", [("a\\\"} 1\nb", 2)]);
        assert_eq!(page.0.lines().last(), Some(r#"stratum_x_total{mod="a\\\"} 1\nb"} 2"#));
    }
}
