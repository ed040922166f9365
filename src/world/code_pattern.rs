//! Patterns for the codes of blocks, in which `*` stands for any run of characters.

use wildcard::WildcardBuilder;

/// Letter case does not count, nor does the code's domain unless the pattern has one.
pub(crate) fn code_matches(pattern: &str, code: &str) -> bool {
    let path = code.split_once(':').map_or(code, |(_, path)| path);
    let subject = if pattern.contains(':') { code } else { path };
    let builder = WildcardBuilder::new(pattern.as_bytes()).without_one_metasymbol();
    let wildcard = builder.without_escape().case_insensitive(true).build();
    wildcard.is_ok_and(|wildcard| wildcard.is_match(subject.as_bytes()))
}
