//! Just enough HTTP to talk to a running server, well or badly.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

use crate::running::{PATIENCE, Running};

#[derive(Clone)]
pub struct Client {
    pub address: String,
    /// The header's whole line.
    pub authorization: String,
}

impl Client {
    pub fn of(server: &mut Running) -> Self {
        let line = server.expect_at_any_time("Listening on http://");
        let token = fs::read_to_string(server.path("http-token")).unwrap();
        Self {
            address: line.rsplit('/').next().unwrap().into(),
            authorization: format!("Authorization: Bearer {}\r\n", token.trim()),
        }
    }

    /// Connects, and sends this much.
    pub fn open(&self, text: &str) -> TcpStream {
        let mut socket = TcpStream::connect(&self.address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.write_all(text.as_bytes()).unwrap();
        socket
    }

    /// `request` is a method and a path. Returns the status and the body.
    pub fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        let mut socket = self.open(&format!(
            "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        let mut response = String::new();
        socket.read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        json_of(self.send(&format!("GET {path}"), "", ""))
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &Value) -> Value {
        json_of(self.send(&format!("POST {path}"), &self.authorization, &body.to_string()))
    }

    #[track_caller]
    pub fn expect_refusal(&self, path: &str, body: &str, status: u16, cause: &str) {
        let refusal = self.send(&format!("POST {path}"), &self.authorization, body);
        assert!(refusal.0 == status && refusal.1.contains(cause), "{refusal:?}");
    }
}

#[track_caller]
fn json_of((status, body): (u16, String)) -> Value {
    assert_eq!(status, 200, "{body}");
    serde_json::from_str(&body).unwrap()
}
