//! The JSON dialect, by itself and against `serde_json`.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::input::{self, Document};

type Nested = BTreeMap<String, Vec<(i32, u64, f64, bool, Option<String>)>>;

pub(super) fn read(input: &[u8]) {
    let text = input::decode(input);
    let parsed = input::parse(&text, "file");
    if let Err(error) = &parsed {
        let lines = 1..=text.split('\n').count() as u32;
        assert!(error.line().is_some_and(|line| lines.contains(&line)), "{error}");
    }
    if let Ok(strict) = serde_json::from_str::<Value>(&text) {
        let own = parsed.as_ref().expect("strict JSON is of the dialect").to_json();
        assert!(is_same(&own, &strict), "{own} is not {strict}");
    }
    if let Ok(root) = parsed {
        _ = (root.read::<Nested>("root"), root.read::<Value>("root"));
        let written = root.to_json();
        let again = input::parse(&written.to_string(), "file").expect("what is written is read");
        assert_eq!(again.to_json(), written);
    }
    _ = (input::parse_asset(&text, "file", 1), input::parse_sequence(&text, "file", Ok));
    _ = Document::new(input, "file").map(|document| document.adding(&["a", "b"], "1"));
}

/// The dialect has one kind of number.
fn is_same(own: &Value, strict: &Value) -> bool {
    match (own, strict) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_same(a, b))
        }
        _ => own == strict,
    }
}
