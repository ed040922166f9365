//! Patterns for codes: `*` for any run of characters, or a regular expression after `@`.

use regex_lite::Regex;

/// Whether the pattern matches the whole code. A broken regular expression matches nothing.
pub(super) fn matches(pattern: &str, code: &str) -> bool {
    match pattern.strip_prefix('@') {
        // A leading `*` repeats the anchor, which .NET allows: the start is then free.
        Some(expression) => {
            let anchored = expression
                .strip_prefix('*')
                .map_or(format!("^{expression}$"), |rest| format!("{rest}$"));
            Regex::new(&anchored).is_ok_and(|regex| regex.is_match(code))
        }
        None => matches_wildcard(pattern.as_bytes(), code.as_bytes()),
    }
}

fn matches_wildcard(pattern: &[u8], code: &[u8]) -> bool {
    let mut parts = pattern.split(|byte| *byte == b'*');
    let first = parts.next().unwrap_or_default();
    let Some(last) = parts.next_back() else { return first.eq_ignore_ascii_case(code) };
    let Some(end) = code.len().checked_sub(last.len()).filter(|end| *end >= first.len()) else {
        return false;
    };
    let mut middle = &code[first.len()..end];
    code[..first.len()].eq_ignore_ascii_case(first)
        && code[end..].eq_ignore_ascii_case(last)
        && parts.filter(|part| !part.is_empty()).all(|part| {
            let found =
                middle.windows(part.len()).position(|window| window.eq_ignore_ascii_case(part));
            found.map(|at| middle = &middle[at + part.len()..]).is_some()
        })
}
