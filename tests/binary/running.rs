//! A server process in a folder of its own.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;
use tempfile::TempDir;

/// Only keeps a broken server from hanging the tests.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Running {
    pub child: Child,
    pub folder: TempDir,
    lines: Receiver<String>,
    seen: Vec<String>,
}

pub fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stratum-host"));
    command.env_remove("RUST_LOG").env_remove("VINTAGE_STORY").env_remove("STRATUM_HOST_TOKEN");
    command
}

pub fn config(pathfinding: &str) -> String {
    format!(
        "{{\"Logging\": {{\"ThreadReportMs\": 100, \"ReportIdleThreads\": true}}, \"Performance\": {{\"Pathfinding\": {{\n{pathfinding}}}}}}}"
    )
}

/// Asks until there is an answer, for what no line of the log announces.
#[track_caller]
pub fn eventually<T>(mut ask: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(answer) = ask() {
            return answer;
        }
        thread::sleep(Duration::from_millis(20));
    }
    panic!("it never happened");
}

/// Waits for a process to end. One that outlasts the deadline is killed, and fails the test.
#[track_caller]
pub fn exit_status(child: &mut Child) -> ExitStatus {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(status) = child.try_wait().unwrap() {
            return status;
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().ok();
    panic!("the program did not end within {PATIENCE:?}");
}

pub trait RunToEnd {
    /// Like [`Command::output`], with a deadline.
    fn run_to_end(&mut self) -> Output;
}

impl RunToEnd for Command {
    #[track_caller]
    fn run_to_end(&mut self) -> Output {
        fn collect(mut pipe: impl Read + Send + 'static) -> thread::JoinHandle<Vec<u8>> {
            thread::spawn(move || {
                let mut bytes = Vec::new();
                pipe.read_to_end(&mut bytes).unwrap();
                bytes
            })
        }
        let piped = self.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let stdout = collect(child.stdout.take().unwrap());
        let stderr = collect(child.stderr.take().unwrap());
        let status = exit_status(&mut child);
        Output { status, stdout: stdout.join().unwrap(), stderr: stderr.join().unwrap() }
    }
}

impl Running {
    pub fn start(pathfinding: &str, flags: &str) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), pathfinding, flags)
    }

    pub fn start_in(folder: TempDir, pathfinding: &str, flags: &str) -> Self {
        fs::write(folder.path().join("stratum.json"), config(pathfinding)).unwrap();
        let mut child = program()
            .current_dir(&folder)
            .args("--dataPath . --report report.json".split(' ').chain(flags.split_whitespace()))
            .args(["--size", "96"].iter().filter(|_| !flags.contains("--size")))
            .args(
                ["--listen", "off"]
                    .iter()
                    .filter(|_| !flags.contains("--listen") && !flags.contains("--port")),
            )
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        let mut running = Self { child, folder, lines, seen: Vec::new() };
        running.expect("Server ready");
        running
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Reads on to the next line that holds `text`.
    #[track_caller]
    pub fn expect(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        // The time is checked apart, since a server that logs without pause never times a wait out.
        while let Some(left) = deadline.checked_duration_since(Instant::now())
            && let Ok(line) = self.lines.recv_timeout(left)
        {
            self.seen.push(line.clone());
            if line.contains(text) {
                return line;
            }
        }
        panic!(
            "no line holds {text:?}; the last were:\n{}",
            self.seen[self.seen.len().saturating_sub(30)..].join("\n")
        );
    }

    /// Whether a line that has been read so far holds `text`.
    pub fn has_logged(&self, text: &str) -> bool {
        self.seen.iter().any(|line| line.contains(text))
    }

    /// For lines whose order is not fixed.
    #[track_caller]
    pub fn expect_at_any_time(&mut self, text: &str) -> String {
        match self.seen.iter().find(|line| line.contains(text)) {
            Some(line) => line.clone(),
            None => self.expect(text),
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    #[track_caller]
    pub fn command(&mut self, line: &str, answer: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.expect(answer)
    }

    /// Waits for a clean stop, checks that the counts add up, and returns the report.
    #[track_caller]
    pub fn report(mut self) -> Value {
        self.expect("Stopped the server!");
        assert!(exit_status(&mut self.child).success());
        let report: Value =
            serde_json::from_slice(&fs::read(self.path("report.json")).unwrap()).unwrap();
        let tasks = &report["pathfinding"];
        let ended = ["searched", "cancelled", "failed", "pending"].map(|key| &tasks[key]);
        let all = ended.into_iter().chain(tasks["dropped"].as_object().unwrap().values());
        assert_eq!(tasks["submitted"], all.map(|count| count.as_u64().unwrap()).sum::<u64>());
        assert_eq!(tasks["failed"], 0);
        let sources = report["sources"].as_array().unwrap();
        for key in ["submitted", "searched", "found", "cancelled"] {
            let counts = sources.iter().map(|source| source[key].as_u64().unwrap());
            assert_eq!(tasks[key], counts.sum::<u64>(), "the sources' {key}");
        }
        report
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
