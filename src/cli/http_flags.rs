//! The flags that say where HTTP is served, in this project's words and in the game's.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use clap::{Args, value_parser};

use crate::admin::{HttpOptions, Token};
use crate::input::InputError;

/// Not the game's 42420, which its own server may need on the same machine.
const DEFAULT: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 42480);
const DEFAULT_CONNECTIONS: u32 = 256;

#[derive(Args)]
#[command(next_help_heading = "HTTP")]
pub(super) struct HttpFlags {
    /// The address of the map and the API, or `off`; port 0 picks one [default: 127.0.0.1:42480]
    #[arg(long, value_name = "ADDR", value_parser = parse_listen)]
    listen: Option<Listen>,
    /// The port of that address
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Its IP address; 0.0.0.0 is all of them
    #[arg(long, value_name = "IP", value_parser = parse_ip)]
    ip: Option<IpAddr>,
    /// The most connections at once; 0 is the default
    #[arg(long = "maxclients", alias = "maxClients", value_name = "N", default_value_t = DEFAULT_CONNECTIONS)]
    #[arg(value_parser = value_parser!(u32).range(..=65_536))]
    max_clients: u32,
    /// A name under which clients reach the server, besides localhost and addresses; repeatable
    #[arg(long = "allowHost", value_name = "NAME")]
    host_names: Vec<String>,
}

#[derive(Clone, Copy)]
enum Listen {
    Off,
    At(SocketAddr),
}

fn parse_ip(text: &str) -> Result<IpAddr, &'static str> {
    match text.trim().trim_matches(['[', ']']) {
        name if name.is_empty() || name.eq_ignore_ascii_case("localhost") => Ok(DEFAULT.ip()),
        address => address.parse().map_err(|_| "expected an IP address, such as 127.0.0.1"),
    }
}

fn parse_listen(text: &str) -> Result<Listen, &'static str> {
    if text.trim().eq_ignore_ascii_case("off") {
        return Ok(Listen::Off);
    }
    let text = text.trim().trim_start_matches("http://").trim_end_matches('/');
    let (ip, port) = text.rsplit_once(':').unwrap_or(("", text));
    let with_port = || Some(SocketAddr::new(parse_ip(ip).ok()?, port.parse().ok()?));
    let alone = parse_ip(text).ok().map(|ip| SocketAddr::new(ip, DEFAULT.port()));
    alone
        .or_else(with_port)
        .map(Listen::At)
        .ok_or("expected off, or an address such as 127.0.0.1:8080")
}

impl HttpFlags {
    pub(super) fn names_an_address(&self) -> bool {
        self.listen.is_some() || self.port.is_some() || self.ip.is_some()
    }

    /// `None` is off.
    pub(super) fn options(&self, data_folder: &Path) -> Result<Option<HttpOptions>, InputError> {
        let Listen::At(address) = self.listen.unwrap_or(Listen::At(DEFAULT)) else {
            return Ok(None);
        };
        let connections =
            if self.max_clients == 0 { DEFAULT_CONNECTIONS } else { self.max_clients };
        Ok(Some(HttpOptions {
            address: SocketAddr::new(
                self.ip.unwrap_or(address.ip()),
                self.port.unwrap_or(address.port()),
            ),
            token: Token::find(data_folder)?,
            max_connections: connections as usize,
            host_names: self.host_names.clone(),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_without_an_ip_stays_on_loopback() {
        for (typed, meant) in [
            ("8080", "127.0.0.1:8080"),
            (":0", "127.0.0.1:0"),
            ("http://localhost:81/", "127.0.0.1:81"),
            ("0.0.0.0", "0.0.0.0:42480"),
            ("[::1]:9", "[::1]:9"),
            ("::1", "[::1]:42480"),
        ] {
            assert!(
                matches!(parse_listen(typed), Ok(Listen::At(at)) if at.to_string() == meant),
                "{typed}"
            );
        }
        assert!(
            parse_listen("example.org:80").is_err() && parse_listen("127.0.0.1:99999").is_err()
        );
    }
}
