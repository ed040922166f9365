//! Clients without the right, beyond the limits, or too slow.

use std::io::Write;
use std::net::TcpListener;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::json;

use crate::client::Client;
use crate::running::{Running, eventually};

#[test]
fn nothing_changes_without_the_token_or_from_another_site() {
    let mut server = Running::start("", "--port 0 --bots 0 --spawn wolf=0");
    let client = Client::of(&mut server);
    let (edit, token) =
        (r#"[{"at": [1, 200, 1], "block": "rock-granite"}]"#, &client.authorization);
    let description = client.get("/api/openapi.json");
    let posts =
        description["paths"].as_object().unwrap().iter().filter(|(_, one)| one["post"].is_object());
    for (path, _) in posts {
        let body = if path == "/api/command" { r#"{"line": "/stop"}"# } else { edit };
        for (headers, status) in [
            (String::new(), 401),
            ("Authorization: Bearer \r\n".into(), 401),
            (token.replace("\r\n", "0\r\n"), 401),
            (format!("{token}Origin: http://other.example\r\n"), 403),
            (format!("{token}Origin: http://localhost:1\r\n"), 403),
            (format!("{token}Origin: null\r\n"), 403),
            (format!("{token}Host: localhost.other.example\r\n"), 403),
        ] {
            assert_eq!(
                client.send(&format!("POST {path}"), &headers, body).0,
                status,
                "{path} {headers}"
            );
        }
    }
    assert_eq!(client.send("GET /api/status", "Host: other.example\r\n", "").0, 403);
    assert_eq!(client.send("GET /api/blocks", "", edit).0, 405);
    assert_eq!(client.get("/api/status")["navigation"]["edits"], 0);
    server.expect("Refused an HTTP request without the right token");
    let own_page = format!("{token}Origin: http://localhost\r\n");
    assert_eq!(client.send("POST /api/blocks", &own_page, edit), (200, r#"{"changed":1}"#.into()));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(server.path("http-token").metadata().unwrap().permissions().mode() & 0o77, 0);
    }
}

#[test]
fn bodies_batches_and_volumes_have_limits() {
    let mut server = Running::start("", "--port 0 --bots 0 --spawn wolf=0");
    let client = Client::of(&mut server);
    let list = |count| format!("[{}]", "{},".repeat(count));
    client.expect_refusal("/api/path", &" ".repeat((8 << 20) + 1), 413, "limit of 8 MB");
    client.expect_refusal("/api/path", &list(10_001), 413, "limit of 10000");
    client.expect_refusal("/api/blocks", &list(65_537), 413, "limit of 65536");
    client.expect_refusal(
        "/api/volume",
        "{from: [0, 0, 0], to: [64, 63, 63]}",
        413,
        "limit of 262144",
    );
    client.expect_refusal("/api/path", &"[".repeat(1000), 400, "limit of 128");
    for (line, limit) in
        [("/fill air 0,0,0 95,255,95".into(), "262144"), ("x".repeat(5000), "4096")]
    {
        let answer = client.post("/api/command", &json!({"line": line}));
        assert!(answer["ok"] == false && answer["output"].as_str().unwrap().contains(limit));
    }
}

#[test]
fn clients_that_stall_are_reported_and_lose_their_places() {
    let mut server = Running::start("", "--port 0 --maxclients=2 --bots 0 --spawn wolf=0");
    let client = Client::of(&mut server);
    let _half_asked = client.open("GET /api/status HTTP/1.1\r\nHost: loc");
    let mut never_reading = client.open("");
    let refusal = client.send("GET /api/status", "", "");
    assert!(refusal.0 == 503 && refusal.1.contains("limit of 2"), "{refusal:?}");
    server.expect("--maxclients raises that limit");
    let requests = "GET /api/openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(2000);
    // The server ends this write, if it is still going on, by closing the connection.
    never_reading.write_all(requests.as_bytes()).ok();

    server.command("/stratum status", "Up ");
    server.expect_at_any_time("stalled for 5s, and was disconnected");
    eventually(|| client.send("GET /metrics", "", "").1.contains("\"stalled\"} 2").then_some(()));
    server.command("/stratum doctor", "- The HTTP client ");
}

#[test]
fn a_taken_port_is_reported_and_taken_over_once_it_is_free() {
    let squatter = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = squatter.local_addr().unwrap();
    let mut server = Running::start("", &format!("--listen {address} --bots 0 --spawn wolf=0"));
    assert!(
        server.expect_at_any_time(&format!("HTTP cannot listen on {address}")).contains("ERROR")
    );
    assert!(server.expect("[main] ").contains(" ticks"));
    server.command("/stratum doctor", "- HTTP cannot listen");
    drop(squatter);
    assert!(Client::of(&mut server).get("/api/status")["ticks"].as_u64().unwrap() > 0);
}

#[test]
fn a_flood_of_requests_sheds_nothing_and_the_creatures_walk_on() {
    let settings = "\"MaxQueued\": 64, \"MaxTaskAgeMs\": 0, \"PriorityEnabled\": false";
    let mut server = Running::start(settings, "--port 0 --bots 1 --spawn hare=20");
    let client = Client::of(&mut server);
    let batch = json!(vec![
        json!({"from": [48, 250, 48], "fleeFrom": [48, 0, 48], "fleeDistance": 25});
        300
    ]);
    let (has_walked, count) = (AtomicBool::new(false), |part: &str| {
        client.get("/api/status").pointer(part).unwrap().as_u64().unwrap()
    });
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                // Bounded, so that a failure below ends the test.
                for _ in (0..1000).take_while(|_| !has_walked.load(Ordering::Relaxed)) {
                    assert_eq!(client.post("/api/path", &batch)[299]["outcome"], "found");
                }
            });
        }
        eventually(|| (count("/pathfinding/searched") > 300).then_some(()));
        let before = count("/creatures/walks");
        eventually(|| (count("/creatures/walks") >= before + 10).then_some(()));
        assert!(count("/pathfinding/searched") > 600, "the flood was still running");
        has_walked.store(true, Ordering::Relaxed);
    });
    assert_eq!(count("/pathfinding/dropped/overflow"), 0);
    assert!(count("/pathfinding/peak_queued") < 64);
}
