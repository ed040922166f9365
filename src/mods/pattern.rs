//! Patterns for codes: `*` for any run of characters, or a regular expression after `@`.

use std::cell::RefCell;
use std::collections::HashMap;

use fancy_regex::Regex;

thread_local! {
    /// One pattern is tried on thousands of variants.
    static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default();
}

/// Whether the pattern matches the whole code. A broken regular expression matches nothing.
pub(super) fn matches(pattern: &str, code: &str) -> bool {
    let Some(expression) = pattern.strip_prefix('@') else {
        return matches_wildcard(pattern.as_bytes(), code.as_bytes());
    };
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(expression) {
            // A leading `*` repeats the anchor, which .NET allows: the start is then free.
            let anchored = expression
                .strip_prefix('*')
                .map_or(format!("^{expression}$"), |rest| format!("{rest}$"));
            compiled.insert(expression.to_owned(), Regex::new(&anchored).ok());
        }
        compiled[expression].as_ref().is_some_and(|regex| regex.is_match(code).unwrap_or(false))
    })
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
