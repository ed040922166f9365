//! Patterns for codes: `*` for any run of characters, or a regular expression after `@`.

use std::cell::RefCell;
use std::collections::HashMap;

use fancy_regex::{Regex, RegexBuilder};

const MAX_COMPILED: usize = 1024;
const MAX_COMPILED_BYTES: usize = 1 << 20;
const MAX_BACKTRACKS: usize = 100_000;

thread_local! {
    /// One pattern is tried on thousands of variants.
    static COMPILED: RefCell<HashMap<String, Option<Regex>>> = RefCell::default();
}

/// About the time of one try, in the unit of `by_type::effort`.
pub(super) fn effort(pattern: &str) -> usize {
    pattern.len() + if pattern.starts_with('@') { 256 } else { 16 }
}

/// Whether the pattern matches the whole code. A regular expression that is broken, or has once
/// passed a limit, matches nothing.
pub(super) fn matches(pattern: &str, code: &str) -> bool {
    let Some(expression) = pattern.strip_prefix('@') else {
        return matches_wildcard(pattern.as_bytes(), code.as_bytes());
    };
    COMPILED.with_borrow_mut(|compiled| {
        if !compiled.contains_key(expression) {
            if compiled.len() == MAX_COMPILED {
                compiled.extract_if(|_, _| true).take(1).for_each(drop);
            }
            compiled.insert(expression.to_owned(), compile(expression));
        }
        let regex = compiled.get_mut(expression).expect("it has just been compiled");
        let verdict = regex.as_ref().and_then(|regex| regex.is_match(code).ok());
        regex.take_if(|_| verdict.is_none());
        verdict == Some(true)
    })
}

fn compile(expression: &str) -> Option<Regex> {
    // A leading `*` repeats the anchor, which .NET allows: the start is then free.
    let anchored =
        expression.strip_prefix('*').map_or(format!("^{expression}$"), |rest| format!("{rest}$"));
    let mut builder = RegexBuilder::new(&anchored);
    builder.backtrack_limit(MAX_BACKTRACKS).delegate_size_limit(MAX_COMPILED_BYTES).build().ok()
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
