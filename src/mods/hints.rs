//! What a mistyped code or key was likely meant to be.

/// No hint is given for a part shorter than this: `up`, `7` and `ew` are each one letter from other
/// real parts.
const SHORTEST_WORD: usize = 4;
const LONG_WORD: usize = 9;

fn without_game(code: &str) -> &str {
    code.strip_prefix("game:").unwrap_or(code)
}

/// The error for a code that no mod defines.
pub(super) fn unknown<'a>(sort: &str, code: &str, known: impl Iterator<Item = &'a str>) -> String {
    let typed = format!("{code:.80}").to_lowercase();
    match nearest_code(code, known) {
        Some(likely) => format!("no mod defines the {sort} {typed:?}; did you mean {likely}?"),
        None => format!("no mod defines the {sort} {typed:?}"),
    }
}

/// As [`nearest`], for codes in any letter case, whose domain `game` may be left out.
pub(super) fn nearest_code<'a>(
    code: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    nearest(without_game(&format!("{code:.80}").to_lowercase()), known.map(without_game))
}

/// The known word that is most like one which is surely wrong, if any is much like it.
pub(super) fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.map(|word| (strsim::jaro_winkler(typed, word), word));
    let nearest = scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)));
    nearest.filter(|(score, _)| *score > 0.8).map(|(_, word)| word)
}

/// The known key or name that a word is a slip of, apart from letter case, dashes and underscores.
/// The word may be right for another reader, so one slip is allowed, or two in a long name.
pub(super) fn likely_name<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let plain = |name: &str| format!("{name:.200}").to_lowercase().replace(['-', '_', ' '], "");
    let typed = plain(typed);
    let scored = known.into_iter().filter_map(|name| {
        let known = plain(name);
        let allowed =
            [SHORTEST_WORD, LONG_WORD].iter().filter(|least| known.len() >= **least).count();
        let is_opposite =
            known != typed && known.replace("min", "max") == typed.replace("min", "max");
        let may_be_near = !is_opposite && known.len().abs_diff(typed.len()) <= allowed;
        let slips = may_be_near.then(|| strsim::osa_distance(&known, &typed))?;
        (slips <= allowed).then_some((slips, name))
    });
    scored.min().map(|(_, name)| name)
}

/// A known code that is one typo away. This is stricter than [`unknown`], because the typed code
/// may be a real one that no loaded mod defines.
pub(super) fn one_slip_from<'a>(
    code: &str,
    known: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = without_game(code);
    let is_near = |known: &&str| {
        let mut parts = known.split('-').zip(typed.split('-'));
        // The game numbers many variants, as `grown4` beside `grown`.
        let is_misspelt = |(word, typed): (&str, &str)| {
            word.len() >= SHORTEST_WORD
                && word != typed.trim_end_matches(|c: char| c.is_ascii_digit())
        };
        known.len().abs_diff(typed.len()) <= 1
            && parts.find(|(a, b)| a != b).is_some_and(is_misspelt)
            && strsim::osa_distance(known, typed) == 1
    };
    known.map(without_game).filter(is_near).min()
}
