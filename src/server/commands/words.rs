//! From a typed line to its words.

/// The slash is optional, a cell may have spaces around its commas, and double quotes keep
/// spaces within one word.
pub(super) fn split(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut rest = line.trim().trim_start_matches('/').trim_start();
    let mut after_comma = false;
    while !rest.is_empty() {
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let (word, after) =
            quoted.or_else(|| rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        match words.last_mut() {
            Some(last) if quoted.is_none() && (after_comma || word.starts_with(',')) => {
                *last += word;
            }
            _ => words.push(word.into()),
        }
        rest = after.trim_start();
        after_comma = quoted.is_none() && word.ends_with(',');
    }
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn cells_and_quoted_text_are_one_word_each() {
        for (line, words) in [
            (" /fill  air 1, 2 ,3 4 , 5,6 ", &["fill", "air", "1,2,3", "4,5,6"][..]),
            (r#"place "my house, new.json" 1,2,3"#, &["place", "my house, new.json", "1,2,3"]),
            (r#"say "unclosed text"#, &["say", "\"unclosed", "text"]),
            ("/", &[]),
        ] {
            assert_eq!(super::split(line), words);
        }
    }
}
