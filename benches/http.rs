//! Starts the real server with its default world and creatures, asks it for short paths over
//! loopback, and prints the table that `docs/performance.md` holds.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

const TOKEN: &str = "benchmark";
const REQUESTS: usize = 10_000;
const MEASURE_FOR: Duration = Duration::from_secs(4);
/// About one near goal in eight lies beyond water or a cliff, and costs more than this to reach.
const SHORT: f64 = 40.0;
/// Each with its greatest cost, and the connections and batch sizes to try.
const WORKLOADS: [(&str, f64, &[Load]); 2] = [
    ("short", SHORT, &[(1, 1), (1, 100), (1, 1000), (4, 1000)]),
    ("with detours", f64::INFINITY, &[(4, 1000)]),
];

type Load = (usize, usize);

struct Server {
    process: Child,
    address: String,
}

struct Connection(BufReader<TcpStream>);

impl Server {
    fn start(data: &tempfile::TempDir) -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_stratum-host"))
            .args(["--listen", "127.0.0.1:0", "--save", "off", "--dataPath"])
            .arg(data.path())
            .env("STRATUM_HOST_TOKEN", TOKEN)
            .env_remove("RUST_LOG")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
            .expect("the server starts");
        let output = process.stdout.take().expect("the output is piped");
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let address =
            lines.find_map(|line| Some(line.split_once("Listening on http://")?.1.to_owned()));
        thread::spawn(move || lines.count());
        Self { process, address: address.expect("the server listens") }
    }

    fn connect(&self) -> Connection {
        let socket = TcpStream::connect(&self.address).expect("the server accepts");
        socket.set_nodelay(true).expect("the socket is open");
        Connection(BufReader::new(socket))
    }

    fn json(&self, request: &str, body: &Value) -> Value {
        serde_json::from_str(&self.connect().send(request, &body.to_string()))
            .expect("it answers JSON")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Connection {
    fn send(&mut self, request: &str, body: &str) -> String {
        let request = format!(
            "{request} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        self.0.get_mut().write_all(request.as_bytes()).expect("the server reads");
        let head: Vec<_> = (&mut self.0)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty())
            .collect();
        assert!(head[0].ends_with("200 OK"), "{head:?}");
        let length =
            head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut answer = vec![0; length.expect("the answer has a length")];
        self.0.read_exact(&mut answer).expect("the answer is whole");
        String::from_utf8(answer).expect("the answer is text")
    }
}

/// Requests of a wolf, to goals 8 to 32 blocks away that it can reach.
fn requests(server: &Server, most_cost: f64) -> Vec<Value> {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    let mut between =
        |low: f64, high: f64| low + (high - low) * f64::from(random.next_u32()) / 2f64.powi(32);
    let mut requests = Vec::new();
    while requests.len() < REQUESTS {
        let candidates = (0..1000).map(|_| {
            let (x, z, distance) = (between(40.0, 470.0), between(40.0, 470.0), between(8.0, 32.0));
            let (sin, cos) = between(0.0, std::f64::consts::TAU).sin_cos();
            let [from, to] =
                [0.0, distance].map(|away| [(x + cos * away) as i32, 255, (z + sin * away) as i32]);
            json!({"from": from, "to": to, "creature": "wolf"})
        });
        let answers = server.json("POST /api/path", &candidates.collect());
        for answer in answers.as_array().into_iter().flatten() {
            // Ends on the ground, as a game would send them.
            let cell =
                |point: &Value| [0, 1, 2].map(|axis| point[axis].as_f64().unwrap_or(0.0) as i32);
            if let Some([first, .., last]) = answer["waypoints"].as_array().map(Vec::as_slice)
                && answer["cost"].as_f64().is_some_and(|cost| cost <= most_cost)
            {
                requests.push(json!({"from": cell(first), "to": cell(last), "creature": "wolf"}));
            }
        }
    }
    requests.truncate(REQUESTS);
    requests
}

/// How many paths were found. Bots build meanwhile, so a few goals may be lost.
fn flood(mut connection: Connection, bodies: &[String], began: Instant) -> usize {
    let sent = bodies.iter().cycle().take_while(|_| began.elapsed() < MEASURE_FOR);
    let answers = sent.map(|body| connection.send("POST /api/path", body));
    answers.map(|answer| answer.matches(r#""outcome":"found""#).count()).sum()
}

/// The last three cells of a row.
fn measure(server: &Server, requests: &[Value], (connections, batch): Load) -> String {
    let status = || server.json("GET /api/status", &Value::Null);
    let bodies: Vec<_> = requests.chunks(batch).map(|part| json!(part).to_string()).collect();
    let (before, began) = (status(), Instant::now());
    let found: usize = thread::scope(|scope| {
        let clients =
            (0..connections).map(|_| scope.spawn(|| flood(server.connect(), &bodies, began)));
        clients.collect::<Vec<_>>().into_iter().map(|client| client.join().expect("it ends")).sum()
    });
    let (rate, after) = (found as f64 / began.elapsed().as_secs_f64(), status());
    let gain = |field: &str| {
        let read =
            |status: &Value| status.pointer(field).and_then(Value::as_f64).expect("a number");
        read(&after) - read(&before)
    };
    let dropped =
        ["stale", "far", "overflow"].map(|why| gain(&format!("/pathfinding/dropped/{why}")));
    format!(
        "{rate:.0} | {:.1} | {}",
        gain("/ticks") / gain("/seconds"),
        dropped.iter().sum::<f64>()
    )
}

fn main() {
    let data = tempfile::tempdir().expect("there is a folder for temporary files");
    let server = Server::start(&data);
    println!("| paths | connections | batch | found a second | ticks a second | tasks dropped |");
    println!("| --- | --- | --- | --- | --- | --- |");
    for (name, most_cost, loads) in WORKLOADS {
        let requests = requests(&server, most_cost);
        for &load in loads {
            println!(
                "| {name} | {} | {} | {} |",
                load.0,
                load.1,
                measure(&server, &requests, load)
            );
        }
    }
}
