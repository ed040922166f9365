//! `GET /metrics`, in Prometheus's text format.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::HttpState;
use super::exchange::{HttpResult, on_work_thread};
use super::metrics_text::{MetricsText, label};
use crate::pathfinding::{Source, Tally};
use crate::server::{BackgroundSystemStatus, Status, with_others};

/// The first so many sources have labels of their own. Later ones count as `other` of their mods.
const MAX_SOURCES: usize = 256;
/// The costliest places and entities are labelled by rank, since their names never stop changing.
const RANKS: usize = 5;

pub(super) async fn metrics(State(shared): State<Arc<HttpState>>) -> HttpResult {
    let status = shared.ask(|server| server.status()).await?;
    on_work_thread(move || {
        let mut page = MetricsText::default();
        page.tick(&status);
        page.pathfinding(&status);
        page.sources(&status);
        page.last_minute(&status);
        page.background_systems(&status.background_systems);
        page.world(&status);
        page.admin(&shared);
        let kind = [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];
        (kind, page.0).into_response()
    })
    .await
}

impl MetricsText {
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
        let (dropped, outcomes) = (counts.dropped.named(), counts.outcomes.named());
        self.each("tasks_dropped_total", "Tasks that the queue shed.", "reason", dropped);
        self.each("task_outcomes_total", "Searches by their outcomes.", "outcome", outcomes);
        let latency = &status.pathfinding.latency_ms;
        self.histogram("task_latency_seconds", "From enqueue to the search's end.", latency);
    }

    fn sources(&mut self, status: &Status) {
        let sources = with_others(status.sources.totals(), MAX_SOURCES);
        let labelled = sources.into_iter().map(|(Source { modid, creature, task }, tally)| {
            let labels = [
                label("mod", modid.unwrap_or_default()),
                label("creature", creature.unwrap_or_default()),
                label("task", task),
            ];
            (labels.join(","), tally)
        });
        self.tallies("source", "_total", "each source", &Vec::from_iter(labelled));
    }

    fn last_minute(&mut self, Status { last_minute: recent, .. }: &Status) {
        self.one("recent_ticks_per_second", "Ticks a second in the last minute.", recent.tps);
        let peak = recent.peak_queued;
        self.one("recent_queue_peak_depth", "The most tasks that waited in the last minute.", peak);

        let rank = |index: usize| label("rank", &(index + 1).to_string());
        let places = recent.top.places(RANKS);
        let ranked = || places.iter().enumerate().map(|(index, row)| (rank(index), row));
        let tallies: Vec<_> = ranked().map(|(rank, row)| (rank, row.tasks.tally)).collect();
        self.tallies("top_place", "", "the last minute's costliest places", &tallies);
        self.labelled(
            "top_place_x",
            "Their lowest x.",
            ranked().map(|(rank, row)| (rank, row.key.x)),
        );
        self.labelled(
            "top_place_z",
            "Their lowest z.",
            ranked().map(|(rank, row)| (rank, row.key.z)),
        );

        let entities = recent.top.entities(RANKS);
        let ranked = || entities.iter().enumerate().map(|(index, row)| (rank(index), row));
        let tallies: Vec<_> = ranked().map(|(rank, row)| (rank, row.tasks.tally)).collect();
        self.tallies("top_entity", "", "the last minute's costliest entities", &tallies);
        let ids = ranked().map(|(rank, row)| (rank, row.key.entity));
        self.labelled("top_entity_id", "Their ids.", ids);
    }

    /// The metrics of a tally, each with a sample for every set of labels.
    fn tallies(&mut self, prefix: &str, suffix: &str, whose: &str, rows: &[(String, Tally)]) {
        let name = |middle: &str| format!("{prefix}_{middle}{suffix}");
        let tasks = rows.iter().map(|(labels, tally)| (labels, tally.submitted));
        self.labelled(&name("tasks"), &format!("Path tasks of {whose}."), tasks);
        let seconds = rows.iter().map(|(labels, tally)| (labels, tally.seconds()));
        self.labelled(&name("search_seconds"), &format!("Search time of {whose}."), seconds);
        let dropped = rows.iter().map(|(labels, tally)| (labels, tally.drops().total()));
        self.labelled(&name("dropped"), &format!("Shed tasks of {whose}."), dropped);
        let cancelled = rows.iter().map(|(labels, tally)| (labels, tally.cancelled));
        self.labelled(&name("cancelled"), &format!("Cancelled tasks of {whose}."), cancelled);
        let searches = rows.iter().map(|(labels, tally)| (labels, tally.searched()));
        self.labelled(&name("searches"), &format!("Finished searches of {whose}."), searches);
        let latency = rows.iter().map(|(labels, tally)| (labels, tally.latency_seconds()));
        self.labelled(&name("latency_seconds"), &format!("Summed latency of {whose}."), latency);
        let outcomes = rows.iter().flat_map(|(labels, tally)| {
            let named = tally.outcomes().named();
            named.map(|(outcome, count)| (format!("{labels},{}", label("outcome", outcome)), count))
        });
        self.labelled(&name("outcomes"), &format!("Searches of {whose}, by outcome."), outcomes);
    }

    fn background_systems(&mut self, systems: &[BackgroundSystemStatus]) {
        let mut each = |name: &str, help, figure: fn(&BackgroundSystemStatus) -> u64| {
            let samples = systems.iter().map(|system| (&system.name, figure(system)));
            self.each(&format!("background_{name}"), help, "thread", samples);
        };
        each("searches_total", "Searches by each background system.", |it| it.searched);
        each("messages_received_total", "Messages that it has taken.", |it| it.received);
        each("messages_sent_total", "Its messages that the tick has taken.", |it| it.sent);
        each("messages_waiting", "Messages that wait, either way.", |it| it.waiting as u64);
        each("messages_refused_total", "Messages that found no room.", |it| it.refused);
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
        self.one(
            "navigation_builder_panics_total",
            "Restarts of the builder.",
            navigation.builder_panics,
        );
        self.one("navigation_cached_tiles", "Tiles in the cache.", navigation.cached_tiles);
        self.one(
            "navigation_cache_bytes",
            "Memory of the cached tiles and landmarks.",
            navigation.cache_mb * f64::from(1 << 20),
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

    fn admin(&mut self, shared: &HttpState) {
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
}
