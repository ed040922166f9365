//! Codes such as `game:wolf-male`, and locations of files such as `game:entities/wolf`.

pub(crate) const MAX_CODE_BYTES: usize = 512;

/// A code or a file's location, in lower case and with its domain.
pub(crate) fn with_domain(code: &str, default_domain: &str) -> String {
    let code = code.trim().to_lowercase();
    if code.contains(':') { code } else { format!("{default_domain}:{code}") }
}

/// The location that a reference to a file means.
pub(crate) fn location_of(reference: &str, default_domain: &str) -> String {
    let location = with_domain(reference, default_domain);
    location.strip_suffix(".json").unwrap_or(&location).to_owned()
}

pub(crate) fn split_domain(code: &str) -> (&str, &str) {
    code.split_once(':').unwrap_or(("game", code))
}
