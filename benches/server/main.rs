//! Runs the real server under load, prints the tables that `docs/performance.md` holds, and
//! draws its plot. `cargo bench --bench server -- 60` runs each load for 60 seconds.

mod plot;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

const CREATURES: [u32; 5] = [1000, 2000, 5000, 10_000, 20_000];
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

struct Run {
    ready: Duration,
    /// Of one core, once it was ready. Linux only.
    cpu_share: Option<f64>,
    status: Value,
}

fn cpu_seconds(process: u32) -> Option<f64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let figures =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    Some(figures.filter_map(|text| text.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() / 1e9)
}

impl Run {
    fn new(seconds: u64, flags: &str) -> Self {
        let data = tempfile::tempdir().expect("there is a temporary folder");
        let statue = data.path().join("Mods/statue");
        fs::create_dir_all(statue.join("assets/statue/entities"))
            .and(fs::write(
                statue.join("modinfo.json"),
                r#"{"type": "content", "name": "statue", "version": "1.0.0"}"#,
            ))
            .and(fs::write(
                statue.join("assets/statue/entities/statue.json"),
                r#"{"code": "statue"}"#,
            ))
            .expect("the folder can be written");
        let (report, started) = (data.path().join("report.json"), Instant::now());
        let mut process = Command::new(env!("CARGO_BIN_EXE_stratum-host"))
            .args(
                format!("--listen off --save off --duration {seconds} {flags}").split_whitespace(),
            )
            .args(["--dataPath".as_ref(), data.path(), "--report".as_ref(), &report])
            .env_remove("RUST_LOG")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let output = process.stdout.take().expect("the output is piped");
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        lines.find(|line| line.contains("Server ready")).expect("the server gets ready");
        let ready = started.elapsed();
        std::thread::spawn(move || lines.count());

        // The world goes on loading for the first seconds, so the second half is measured.
        let [before, after] = [0.5, 0.4].map(|share| {
            std::thread::sleep(Duration::from_secs(seconds).mul_f64(share));
            cpu_seconds(process.id())
        });
        assert!(process.wait().expect("the server was started").success());
        let status = serde_json::from_slice(&fs::read(report).expect("there is a report"));
        let cpu_share =
            after.zip(before).map(|(after, before)| (after - before) / (0.4 * seconds as f64));
        Self { ready, cpu_share, status: status.expect("the report is JSON") }
    }

    fn figure(&self, path: &str) -> f64 {
        self.status.pointer(path).and_then(Value::as_f64).expect("the status has this figure")
    }

    fn cpu(&self) -> String {
        self.cpu_share.map_or("not measured".into(), |share| format!("{:.1}%", 100.0 * share))
    }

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
}

fn main() {
    let seconds = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(20);
    println!(
        "| creatures | ticks a second | tick p50, ms | tick p99, ms | latency p99, ms | shed | sync p99, ms | edit to visible p99, ms | of a core | MB |"
    );
    println!("|{}", " --- |".repeat(10));
    let runs = CREATURES.map(|creatures| {
        let spawn = KINDS
            .map(|(kind, share)| format!(" --spawn {kind}={}", creatures * share / 100))
            .concat();
        let run = Run::new(seconds, &format!("--size 1024 --bots 100 --edits 1000 {spawn}"));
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
        runs[4].figure("/tick_ms/p50") / runs[1].figure("/tick_ms/p50")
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
