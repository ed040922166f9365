//! Patterns for codes: `*` for any run of characters, or a regular expression after `@`.

use std::cell::RefCell;
use std::collections::HashMap;

use fancy_regex::{Regex, RegexBuilder};
use wildcard::WildcardBuilder;

const MAX_COMPILED: usize = 1024;
const MAX_COMPILED_BYTES: usize = 1 << 20;
const MAX_BACKTRACKS: usize = 100_000;

thread_local! {
    /// Compiled expressions are cached, because one pattern is tried on thousands of variants.
    /// `None` marks a broken one.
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
        if verdict.is_none() {
            *regex = None;
        }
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
    let builder = WildcardBuilder::new(pattern).without_one_metasymbol().without_escape();
    builder.case_insensitive(true).build().is_ok_and(|wildcard| wildcard.is_match(code))
}
