//! Who may ask what. Every request passes here first.
//!
//! A page from another site can make the operator's browser send requests to this port, and by
//! pointing its own name at this address it could read the answers too. So `Origin` and `Host`
//! are checked even on loopback.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};

use super::exchange::Refusal;
use super::incidents::Incident;
use super::{HttpOptions, HttpState};

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn guard(
    State(shared): State<Arc<HttpState>>,
    request: Request,
    next: Next,
) -> Response {
    let only_reads = matches!(*request.method(), Method::GET | Method::HEAD);
    let mut response = match admit(&shared.options, only_reads, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(Refusal(StatusCode::UNAUTHORIZED, cause)) => {
            // A browser asks without the token first, and that is no incident.
            if !only_reads || request.headers().contains_key(header::AUTHORIZATION) {
                shared
                    .incidents
                    .note(Incident::WrongToken, "Refused an HTTP request without the right token");
            }
            let scheme = if only_reads { "Basic realm=\"stratum-host\"" } else { "Bearer" };
            ([(header::WWW_AUTHENTICATE, scheme)], Refusal(StatusCode::UNAUTHORIZED, cause))
                .into_response()
        }
        Err(refusal) => {
            shared
                .incidents
                .note(Incident::Foreign, format_args!("Refused an HTTP request: {}", refusal.1));
            refusal.into_response()
        }
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn admit(options: &HttpOptions, only_reads: bool, headers: &HeaderMap) -> Result<(), Refusal> {
    let text = |name| headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
    let forbidden = |cause| Err(Refusal(StatusCode::FORBIDDEN, cause));
    let host = text(header::HOST).unwrap_or_default().to_lowercase();
    let name = without_port(&host);
    let address = name.parse::<IpAddr>().ok();
    let on_loopback = options.address.ip().is_loopback();
    let is_local = name == "localhost" || address.is_some_and(|address| address.is_loopback());
    let is_allowed = options.host_names.iter().any(|own| name_in(own).eq_ignore_ascii_case(name));
    if !(is_local || is_allowed || address.is_some() && !on_loopback) {
        return forbidden(format!(
            "the Host {name:.80} is not this server's; --allowHost adds a name"
        ));
    }
    if let Some(origin) = text(header::ORIGIN)
        && origin.split_once("://").is_none_or(|(_, site)| !site.eq_ignore_ascii_case(&host))
    {
        return forbidden(format!("the Origin {origin:.80} is another site"));
    }

    let authorization = text(header::AUTHORIZATION).unwrap_or_default();
    let (scheme, offered) = authorization.split_once(' ').unwrap_or_default();
    let has_token = match scheme.to_lowercase().as_str() {
        "bearer" => options.token.is(offered.trim().as_bytes()),
        // A browser cannot open a page with a bearer token, so the token also serves as a password.
        // Browsers resend passwords by themselves, even for other sites' pages, so it only allows reading.
        "basic" if only_reads => {
            password(offered.trim()).is_some_and(|word| options.token.is(&word))
        }
        _ => false,
    };
    if has_token || only_reads && on_loopback && is_local {
        return Ok(());
    }
    Err(Refusal(
        StatusCode::UNAUTHORIZED,
        "this needs the header Authorization: Bearer TOKEN, with the server's token".into(),
    ))
}

/// The host name in an `--allowHost` value, which may be a whole URL copied from a browser.
fn name_in(address: &str) -> &str {
    let site = address.split_once("://").map_or(address, |(_, site)| site);
    without_port(site.split_once('/').map_or(site, |(host, _)| host))
}

fn without_port(host: &str) -> &str {
    match host.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, _)) => address,
        None => host.split_once(':').map_or(host, |(name, _)| name),
    }
}

/// From `user:password` in Base64.
fn password(encoded: &str) -> Option<Vec<u8>> {
    let decoded = BASE64_STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')).ok()?;
    let colon = decoded.iter().position(|byte| *byte == b':')?;
    Some(decoded[colon + 1..].to_vec())
}

#[cfg(test)]
mod tests {
    use super::super::Token;
    use super::*;

    #[test]
    fn off_loopback_and_under_another_name_every_request_needs_the_token() {
        let (bearer, basic) = ("bearer secret", "Basic bWU6c2VjcmV0");
        for (listen, only_reads, host, authorization, status) in [
            ("127.0.0.1:1", true, "LocalHost:9", "", 200),
            ("[::1]:1", true, "[::1]:1", "", 200),
            ("127.0.0.1:1", true, "192.0.2.1:1", bearer, 403),
            ("127.0.0.1:1", true, "", bearer, 403),
            ("127.0.0.1:1", true, "map.example", "", 401),
            ("127.0.0.1:1", true, "map.example", basic, 200),
            ("0.0.0.0:1", true, "localhost:1", "", 401),
            ("0.0.0.0:1", true, "192.0.2.1:1", basic, 200),
            ("0.0.0.0:1", true, "192.0.2.1:1", "Basic bWU6c2VjcmU=", 401),
            ("0.0.0.0:1", false, "192.0.2.1:1", basic, 401),
            ("0.0.0.0:1", false, "192.0.2.1:1", bearer, 200),
            ("0.0.0.0:1", false, "other.example", bearer, 403),
            ("127.0.0.1:1", true, "typed.example", bearer, 200),
            ("127.0.0.1:1", true, "https", bearer, 403),
        ] {
            let options = HttpOptions {
                address: listen.parse().unwrap(),
                token: Token::checked("secret", "").unwrap(),
                max_connections: 1,
                host_names: vec!["Map.example".into(), "https://typed.example/map".into()],
            };
            let headers = [(header::HOST, host), (header::AUTHORIZATION, authorization)];
            let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
            let refusal = admit(&options, only_reads, &headers.into_iter().collect()).err();
            assert_eq!(
                refusal.map_or(200, |refusal| refusal.0.as_u16()),
                status,
                "{listen} {host} {authorization}"
            );
        }
    }
}
