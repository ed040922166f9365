//! What a mistyped code was likely meant to be.

/// Shorter parts of a code, such as `up`, `7` and `ew`, are a letter from others that are real.
const SHORTEST_WORD: usize = 4;

fn without_game(code: &str) -> &str {
    code.strip_prefix("game:").unwrap_or(code)
}

/// The error for a code that no mod defines.
pub(super) fn unknown<'a>(sort: &str, code: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = format!("{code:.80}").to_lowercase();
    let score = |code| strsim::jaro_winkler(without_game(&typed), code);
    let scored = known.map(without_game).map(|code| (score(code), code));
    let nearest = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
    match nearest.filter(|(score, _)| *score > 0.8) {
        Some((_, likely)) => format!("no mod defines the {sort} {typed:?}; did you mean {likely}?"),
        None => format!("no mod defines the {sort} {typed:?}"),
    }
}

/// A known code that differs by one slip of the finger. It is for a code that may well be real.
pub(super) fn one_slip_from<'a>(
    code: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = without_game(code);
    let is_near = |known: &&str| {
        let differing = known.split('-').zip(typed.split('-')).find(|(a, b)| a != b);
        differing.is_some_and(|(word, _)| word.len() >= SHORTEST_WORD)
            && known.len().abs_diff(typed.len()) <= 1
            && strsim::osa_distance(known, typed) == 1
    };
    known.map(without_game).filter(is_near).min()
}
