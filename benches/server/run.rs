//! One run of the real server, and what it cost.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The wanderers of the benchmark's mod come in this many sizes.
const SIZES: u32 = 200;

pub struct Run {
    pub ready: Duration,
    /// Of one core, in the second half of the run. Linux only, as is the next.
    cpu_share: Option<f64>,
    /// The processor time of the builder and the workers, from the start, and in the second half.
    pub navigation_seconds: Option<[f64; 2]>,
    /// What it printed once it was ready.
    pub output: Vec<String>,
    status: Value,
}

/// The processor time of the threads whose names begin with one of these.
fn cpu_seconds(process: u32, names: &[&str]) -> Option<f64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?.flatten();
    let nanoseconds = threads.filter_map(|thread| {
        let read = |file| fs::read_to_string(thread.path().join(file)).ok();
        let name = read("comm")?;
        names.iter().find(|start| name.starts_with(**start))?;
        read("schedstat")?.split(' ').next()?.parse::<f64>().ok()
    });
    Some(nanoseconds.sum::<f64>() / 1e9)
}

/// A mod with a `statue`, and with wanderers: `even` of one size, and `varied` of 200.
fn write_mod(folder: &Path) -> std::io::Result<()> {
    let entities = folder.join("assets/bench/entities");
    fs::create_dir_all(&entities)?;
    let info = json!({"type": "content", "name": "bench", "version": "1.0.0"});
    fs::write(folder.join("modinfo.json"), info.to_string())?;
    fs::write(entities.join("statue.json"), json!({"code": "statue"}).to_string())?;
    let wanderer = |code: String, width: f64, height: f64| {
        let wander =
            json!({"code": "wander", "priority": 1, "wanderChance": 0.05, "movespeed": 0.016});
        let behaviors = json!([
            {"code": "controlledphysics", "stepHeight": 1.1251},
            {"code": "taskai", "aitasks": [wander]},
        ]);
        let size = json!({"x": width, "y": height});
        let entity = json!({"code": code, "hitboxSize": size, "server": {"behaviors": behaviors}});
        fs::write(entities.join(format!("{code}.json")), entity.to_string())
    };
    wanderer("even".into(), 0.6, 1.8)?;
    (0..SIZES).try_for_each(|i| {
        let (width, height) = (0.3 + 0.006 * f64::from(i), 0.4 + 0.01 * f64::from(i * 7 % SIZES));
        wanderer(format!("varied{i}"), width, height)
    })
}

/// The flags that spawn so many wanderers, in all the sizes.
pub fn varied_wanderers(count: u32) -> String {
    (0..SIZES).map(|i| format!(" --spawn varied{i}={}", count / SIZES)).collect()
}

impl Run {
    pub fn new(seconds: u64, flags: &str) -> Self {
        Self::with_config(seconds, flags, &json!({}))
    }

    pub fn with_config(seconds: u64, flags: &str, config: &Value) -> Self {
        Self::with_command(seconds, flags, config, "")
    }

    /// The command is typed when half of the time has passed.
    pub fn with_command(seconds: u64, flags: &str, config: &Value, command: &str) -> Self {
        let data = tempfile::tempdir().expect("there is a temporary folder");
        fs::write(data.path().join("stratum.json"), config.to_string()).expect("it can be written");
        if ["statue", "even", "varied"].iter().any(|code| flags.contains(code)) {
            write_mod(&data.path().join("Mods/bench")).expect("the folder can be written");
        }
        let (report, started) = (data.path().join("report.json"), Instant::now());
        let flags = format!("--listen off --save off --duration {seconds} {flags}");
        let mut process = Command::new(env!("CARGO_BIN_EXE_stratum-host"))
            .args(flags.split_whitespace())
            .args(["--dataPath".as_ref(), data.path(), "--report".as_ref(), &report])
            .env_remove("RUST_LOG")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let output = process.stdout.take().expect("the output is piped");
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        lines.find(|line| line.contains("Server ready")).expect("the server gets ready");
        let ready = started.elapsed();
        let output = std::thread::spawn(move || lines.collect());
        let mut input = process.stdin.take().expect("the input is piped");

        // The world goes on loading for the first seconds. The threads are gone after the last.
        let shares = [0.5, 0.49];
        let cpu_after = |share| {
            std::thread::sleep(Duration::from_secs(seconds).mul_f64(share));
            let navigation = cpu_seconds(process.id(), &["nav-builder", "ai-pathfinding"]);
            cpu_seconds(process.id(), &[""]).zip(navigation)
        };
        let before = cpu_after(shares[0]);
        input.write_all(command.as_bytes()).expect("the server still runs");
        let after = cpu_after(shares[1]);
        assert!(process.wait().expect("the server was started").success());
        let status = serde_json::from_slice(&fs::read(report).expect("there is a report"));
        let both = after.zip(before);
        Self {
            ready,
            cpu_share: both
                .map(|(after, before)| (after.0 - before.0) / (shares[1] * seconds as f64)),
            navigation_seconds: both.map(|(after, before)| [after.1, after.1 - before.1]),
            output: output.join().expect("reading lines does not panic"),
            status: status.expect("the report is JSON"),
        }
    }

    pub fn figure(&self, path: &str) -> f64 {
        self.status.pointer(path).and_then(Value::as_f64).expect("the status has this figure")
    }

    /// The percentage of the ticks' time that went to one of the phases in `/stratum timings`.
    pub fn phase_percent(&self, name: &str) -> f64 {
        let phases = self.status["systems"].as_array().expect("the status lists the phases");
        let seconds = |phase: &Value| phase["seconds"].as_f64().expect("a phase has its time");
        let named = phases.iter().find(|phase| phase["name"] == name).expect("there is that phase");
        100.0 * seconds(named) / phases.iter().map(seconds).sum::<f64>()
    }

    pub fn cpu(&self) -> String {
        self.cpu_share.map_or("not measured".into(), |share| format!("{:.1}%", 100.0 * share))
    }
}
