//! Runs the real server under load, prints the tables that `docs/performance.md` holds, and
//! draws its plot. `cargo bench --bench server -- 60` runs each load for 60 seconds, and the
//! word `navigation`, `phases` or `creatures` picks one table.

mod plot;
mod run;

use std::fs;

use run::Run;
use serde_json::json;

const CREATURES: [u32; 5] = [2000, 5000, 10_000, 20_000, 50_000];
/// In percent.
const KINDS: [(&str, u32); 7] = [
    ("wolf", 10),
    ("bear", 4),
    ("drifter", 10),
    ("hare", 26),
    ("chicken", 20),
    ("sheep", 20),
    ("villager", 10),
];

impl Run {
    fn row(&self, creatures: u32) -> String {
        let dropped = ["stale", "far", "overflow"]
            .map(|reason| self.figure(&format!("/pathfinding/dropped/{reason}")));
        format!(
            "| {creatures} | {:.1} | {:.1} | {:.1} | {:.1} | {:.3}% | {:.2} | {:.0} | {} | {:.0} |",
            self.figure("/tps"),
            self.figure("/tick_ms/p50"),
            self.figure("/tick_ms/p99"),
            self.figure("/pathfinding/latency_ms/p99"),
            100.0 * dropped.iter().sum::<f64>() / self.figure("/pathfinding/submitted"),
            self.figure("/navigation/sync_ms/p99"),
            self.figure("/navigation/edit_to_visible_ms/p99"),
            self.cpu(),
            self.figure("/rss_mb"),
        )
    }

    fn navigation_row(&self, name: &str) -> String {
        let paths = self.figure("/pathfinding/searched");
        let [whole, second_half] = self.navigation_seconds.unwrap_or([f64::NAN; 2]);
        format!(
            "| {name} | {} | {paths} | {:.3} | {:.0} | {} | {:.2} | {:.1} | {:.0} |",
            self.figure("/world/loaded_chunks"),
            1e3 * whole / paths,
            1e3 * second_half,
            self.figure("/pathfinding/dropped/stale"),
            self.ready.as_secs_f64(),
            self.figure("/navigation/cache_mb"),
            self.figure("/rss_mb"),
        )
    }
}

fn main() {
    let seconds = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(20);
    let is_named = |table: &str| std::env::args().any(|word| word == table);
    let tables: [(_, fn(u64)); 3] =
        [("navigation", navigation), ("phases", phases), ("creatures", creatures)];
    let wants_all = !tables.iter().any(|(name, _)| is_named(name));
    for (name, table) in tables {
        if wants_all || is_named(name) {
            table(seconds);
        }
    }
}

/// The flags of a busy world with so many creatures.
fn crowd(creatures: u32) -> String {
    let spawn = KINDS.map(|(kind, share)| format!(" --spawn {kind}={}", creatures * share / 100));
    format!("--size 1024 --bots 100 --edits 1000 {}", spawn.concat())
}

/// What navigation costs with more sizes, and with more land.
fn navigation(seconds: u64) {
    println!(
        "| 800 wanderers | loaded chunks | paths | ms a path | second half, ms | stale | start, s | cache, MB | process, MB |"
    );
    println!("|{}", " --- |".repeat(9));
    let world = "--size 1024 --bots 10 --edits 100";
    let one_size = Run::new(seconds, &format!("{world} --spawn even=800"));
    println!("{}", one_size.navigation_row("1 size"));
    let all_sizes = Run::new(seconds, &format!("{world} {}", run::varied_wanderers(800)));
    println!("{}", all_sizes.navigation_row("200 sizes"));
    for distance in [224, 780] {
        let config = json!({"World": {"LoadDistanceBlocks": distance}});
        let flags = "--size 2048 --bots 1 --edits 100 --spawn even=800";
        let run = Run::with_config(seconds, flags, &config);
        println!("{}", run.navigation_row(&format!("1 bot, loading {distance} blocks around")));
    }
    println!();
}

/// What the figures by source cost the tick, and what `UseAsyncIterations` saves it.
fn phases(seconds: u64) {
    const PHASES: [&str; 3] = ["path figures", "path requests", "navigation sync"];
    println!(
        "| creatures | `UseAsyncIterations` | ticks a second | tasks a second | {} |",
        PHASES.join(" | ")
    );
    println!("|{}", " --- |".repeat(7));
    let mut findings = String::new();
    for (creatures, is_async) in [(20_000, true), (20_000, false), (2000, false)] {
        let config = json!({"Performance": {"Navigation": {"UseAsyncIterations": is_async}}});
        let run = Run::with_command(seconds, &crowd(creatures), &config, "/stratum doctor\n");
        println!(
            "| {creatures} | {is_async} | {:.1} | {:.0} | {} |",
            run.figure("/tps"),
            run.figure("/pathfinding/submitted") / run.figure("/seconds"),
            PHASES.map(|name| format!("{:.2}%", run.phase_percent(name))).join(" | "),
        );
        if let Some(line) = run.output.iter().find(|line| line.contains("Ticks take too long")) {
            findings += &format!("The doctor, at {creatures} and {is_async}: {line}\n");
        }
    }
    println!("\n{findings}");
}

fn creatures(seconds: u64) {
    println!(
        "| creatures | ticks a second | tick p50, ms | tick p99, ms | latency p99, ms | shed | sync p99, ms | edit to visible p99, ms | of a core | MB |"
    );
    println!("|{}", " --- |".repeat(10));
    let runs = CREATURES.map(|creatures| {
        let run = Run::new(seconds, &crowd(creatures));
        println!("{}", run.row(creatures));
        run
    });
    let series = |path| std::array::from_fn(|i| (CREATURES[i], runs[i].figure(path)));
    let picture = plot::draw::<5>([
        ("tick p99", series("/tick_ms/p99")),
        ("tick p50", series("/tick_ms/p50")),
        ("path latency p99", series("/pathfinding/latency_ms/p99")),
    ]);
    let file = concat!(env!("CARGO_TARGET_TMPDIR"), "/scale.svg");
    fs::write(file, picture).expect("the target folder can be written");

    let mut starts = [(); 5].map(|()| Run::new(0, "").ready);
    starts.sort();
    println!(
        "\nTen times the creatures: {:.1} times the tick's p50.",
        runs[3].figure("/tick_ms/p50") / runs[0].figure("/tick_ms/p50")
    );
    println!(
        "1,000 creatures that stand still: {} of a core.",
        Run::new(seconds, "--bots 0 --spawn statue=1000").cpu()
    );
    println!(
        "From the start to `Server ready`, on the default world: {:.2} s.",
        starts[2].as_secs_f64()
    );
    println!("The plot is in {file}.");
}
