use serde::Deserialize;

use super::*;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Sample {
    max_size: u32,
    on: bool,
    names: Vec<String>,
}

fn read(text: &str) -> Result<Sample, String> {
    parse(text, "a.json").and_then(|node| node.read("")).map_err(|error| error.to_string())
}

#[test]
fn the_dialect_reads_like_clean_json() {
    let clean = read(r#"{"maxSize": 16, "on": true, "names": ["it's", "a\nb", "😀"]}"#);
    assert_eq!(clean.as_ref().unwrap().max_size, 16);
    for text in [
        "// note\n{maxSize: 0x10, /* x */ on: True, names: ['it\\'s', 'a\nb', '😀',],}",
        r#"{"MAXSIZE": "16", "On": "TRUE", "names": ["it's", "a\nb", "\ud83d\ude00"]}"#,
        r#"{"maxSize": 1, "maxsize": 16.0, "on": true, "names": ["it's", "a\nb", "😀"], "x": NaN}"#,
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
}

#[test]
fn every_encoding_gives_the_same_text() {
    let saved = "{é\r\n}";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{FEFF}{saved}");
    let files: [Vec<u8>; 5] = [
        saved.into(),
        marked.clone().into(),
        utf16(u16::to_le_bytes, &marked),
        utf16(u16::to_be_bytes, &marked),
        "{é\r}".into(),
    ];
    for bytes in files {
        assert_eq!(decode_file(&bytes, "a"), ("{é\n}".into(), None));
    }
}

#[test]
fn a_bad_byte_spoils_only_itself_and_its_line_is_named() {
    let (text, warning) = decode_file(b"{a: '\xC3\xA9',\r\n// caf\xE9\r\n}", "a.json");
    assert_eq!(text, "{a: 'é',\n// caf\u{FFFD}\n}");
    assert!(
        warning.unwrap().to_string().starts_with("a.json:2: has bytes that are not UTF-8 text")
    );
}

#[test]
fn a_leading_zero_is_octal_in_a_mod_and_draws_a_warning_in_the_config() {
    let text = "[010, 00, 07, -010, 0.10, 0e1, 0x10]";
    let numbers = |node: JsonNode| node.read::<Vec<f64>>("").unwrap();
    assert_eq!(numbers(parse_asset(text, "a", 1).unwrap()), [8.0, 0.0, 7.0, -10.0, 0.1, 0.0, 16.0]);
    for word in ["08", "01.5"] {
        let error = parse_asset(word, "a", 1).unwrap_err().to_string();
        assert!(
            error.contains("octal") && error.starts_with(&format!("a:1:1: {word} ")),
            "{error}"
        );
    }

    let (root, warnings) = parse_with_warnings(text, "a").unwrap();
    assert_eq!(numbers(root), [10.0, 0.0, 7.0, -10.0, 0.1, 0.0, 16.0]);
    assert_eq!(
        Vec::from_iter(warnings.iter().map(ToString::to_string)),
        [
            "a:1:2: 010 is ambiguous: it is taken as 10 here, but Vintage Story reads it as octal 8; \
          write it without the leading zero"
        ]
    );
}

#[test]
fn errors_name_the_place_and_the_cause() {
    for (text, error) in [
        ("", "a.json:1: the file is empty"),
        ("{on: true\n maxSize: 1}", "a.json:2:2: expected a comma or }, but found 'm'"),
        ("{on: true,", "a.json:1:11: expected a key or }, but the file ends here"),
        ("{\n names: ['a", "a.json:2:10: this string never ends"),
        ("{\n maxSize: 'lots'}", "a.json:2:11: maxSize must be a whole number, not \"lots\""),
        ("{maxSize: -1}", "a.json:1:11: maxSize must be from 0 to 4294967295, not -1"),
        ("{names: ['a', {}]}", "a.json:1:15: names[1] must be text in quotes, not an object"),
        ("{on: yes}", "a.json:1:6: yes is not a number, true or false; text needs quotes"),
        (&"[".repeat(100_000), "a.json:1:130: nested deeper than the limit of 128"),
    ] {
        assert_eq!(read(text).unwrap_err(), error);
    }
}

#[test]
fn a_sequence_keeps_each_value_on_its_own_line() {
    let text = "{a: 1}\n\n// skipped\n{a: 2, a: 3},\n[{},\n{}]";
    let (lines, repeats) = parse_sequence(text, "q", |node| Ok(node.error("").line())).unwrap();
    assert_eq!(lines, [1, 4, 5, 6].map(Some));
    assert_eq!(repeats[0].to_string(), "q:4:10: a is written twice, and only this one counts");
}

#[test]
fn values_of_every_kind_count_toward_the_limit_on_memory() {
    for item in ["0,", "'',", "[],", "{},", "{a: 0},"] {
        let list = |count| format!("[{}]", item.repeat(count));
        let each = parse(&list(1), "a").unwrap().items("").unwrap()[0].bytes();
        assert!(parse_asset(&list((1 << 20) / each - 2), "a", 1).is_ok(), "{item}");
        let error = parse_asset(&list((1 << 20) / each + 1), "a", 1).unwrap_err();
        assert_eq!(error.cause(), "its values would take more memory than the limit of 1 MB");
    }
}

#[test]
fn a_keyword_is_read_whatever_its_case_and_spaces() {
    let root = parse("{Type: ' Content '}", "a").unwrap();
    assert_eq!(root.keyword("type").unwrap().as_deref(), Some("content"));
    assert_eq!(root.keyword("side"), Ok(None));
}
