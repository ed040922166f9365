//! Changes one value in a file's text, and leaves every other byte as it is.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::{InputError, JsonNode, Value, decode, parse};

/// A JSON file. An edit is spliced into its original bytes, so even those that are not text stay.
pub(crate) struct Document {
    bytes: Vec<u8>,
    /// With the file's own line ends.
    text: String,
    pub(crate) root: JsonNode,
}

impl Document {
    /// `file` is its name in errors.
    pub(crate) fn new(bytes: &[u8], file: &str) -> Result<Self, InputError> {
        let text = UTF_8.decode(bytes).0.into_owned();
        Ok(Self { root: parse(&decode(bytes), file)?, bytes: bytes.to_vec(), text })
    }

    /// The file with `value` in place of `node`, which is neither a list nor an object.
    pub(crate) fn replacing(&self, node: &JsonNode, value: &str) -> Vec<u8> {
        let start = self.offset(node);
        let rest = &self.text[start..];
        let length = match rest.chars().next() {
            Some(quote @ ('"' | '\'')) => {
                let mut is_escaped = false;
                let end = rest[1..].find(|c| {
                    let is_end = c == quote && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    is_end
                });
                end.map(|end| end + 2)
            }
            _ => rest.find(|c: char| !c.is_alphanumeric() && !"+-._".contains(c)),
        };
        self.splice(start, length.unwrap_or(rest.len()), value)
    }

    /// The file with a member that it lacks, and with the objects on the way to it.
    pub(crate) fn adding(&self, path: &[&str], value: &str) -> Vec<u8> {
        let (mut object, mut path) = (&self.root, path);
        while let [name, rest @ ..] = path
            && let Some(inner) = object.get(name)
        {
            (object, path) = (inner, rest);
        }
        let nested = |names: &[&str]| {
            names.iter().rfold(value.to_owned(), |inner, name| format!("{{ \"{name}\": {inner} }}"))
        };
        let (Value::Object(members), [name, rest @ ..]) = (&object.value, path) else {
            return self.replacing(object, &nested(path));
        };
        let comma = if members.is_empty() { "" } else { "," };
        let member = format!("\"{name}\": {}{comma}", nested(rest));

        // The new member goes first in its object. If the brace ends a line, it gets a line of its own.
        let inside = self.offset(object) + 1;
        let after = &self.text[inside..];
        let (line, below) = after.split_at(after.find(['\r', '\n']).unwrap_or(after.len()));
        if !line.trim().is_empty() && !line.trim().starts_with("//") {
            return self.splice(inside, 0, &format!(" {member} "));
        }
        let line_end = if below.starts_with("\r\n") { "\r\n" } else { &below[..1] };
        let next = below.trim_start_matches(['\r', '\n']);
        let indent = &next[..next.len() - next.trim_start_matches([' ', '\t']).len()];
        let deeper = if members.is_empty() { "  " } else { "" };
        self.splice(inside + line.len(), 0, &format!("{line_end}{indent}{deeper}{member}"))
    }

    /// Where a value begins in the text.
    fn offset(&self, node: &JsonNode) -> usize {
        let mut line = self.text.as_str();
        for _ in 1..node.line {
            let end = &line[line.find(['\r', '\n']).unwrap_or(line.len())..];
            line = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        }
        let before: usize = line.chars().take(node.column as usize - 1).map(char::len_utf8).sum();
        self.text.len() - line.len() + before
    }

    /// The file's bytes, with `new` in place of `length` bytes of the text from `start`.
    fn splice(&self, start: usize, length: usize, new: &str) -> Vec<u8> {
        let (encoding, mark) = Encoding::for_bom(&self.bytes).unwrap_or((UTF_8, 0));
        let body = &self.bytes[mark..];
        let [start, end] = [start, start + length].map(|offset| {
            let before = &self.text[..offset];
            let bytes = match encoding == UTF_8 {
                true => utf8_sizes(body).take(before.chars().count()).sum(),
                false => 2 * before.encode_utf16().count(),
            };
            mark + bytes
        });
        let new: Vec<u8> = match encoding {
            _ if encoding == UTF_8 => new.into(),
            _ if encoding == UTF_16BE => new.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => new.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        [&self.bytes[..start], &new, &self.bytes[end..]].concat()
    }
}

/// How many bytes each decoded character came from. An invalid sequence is one character.
fn utf8_sizes(bytes: &[u8]) -> impl Iterator<Item = usize> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid().len()).filter(|size| *size > 0);
        chunk.valid().chars().map(char::len_utf8).chain(invalid)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        let utf16 = |text: &str| -> Vec<u8> {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        };
        let forms: [fn(&str) -> Vec<u8>; 7] = [
            // UTF-8 with cut-off characters, and UTF-16 with half of a surrogate pair.
            |text| {
                text.split('é')
                    .map(str::as_bytes)
                    .collect::<Vec<_>>()
                    .join(&b"\xC3\xA9\xE2\x82\xFF"[..])
            },
            |text| {
                let units = format!("\u{FEFF}{text}").encode_utf16().collect::<Vec<_>>();
                units
                    .into_iter()
                    .flat_map(|unit| if unit == 0xE9 { 0xD800 } else { unit }.to_be_bytes())
                    .collect()
            },
            |text| text.into(),
            |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
            |text| text.replace('\n', "\r").into(),
            |text| text.chars().map(|c| c as u8).collect(),
            utf16,
        ];
        for saved in forms {
            let document = Document::new(&saved(before), "file").unwrap();
            let edited = match document.root.get("A").and_then(|section| section.get("B")) {
                Some(node) => document.replacing(node, "7"),
                None => document.adding(&["A", "B"], "7"),
            };
            assert_eq!(edited, saved(after), "{}", String::from_utf8_lossy(&edited));
        }
    }

    #[test]
    fn only_the_value_changes_however_the_file_is_saved() {
        check("{\n/* é */ a: {b: -1.5e3/* B: 2 */},\n}", "{\n/* é */ a: {b: 7/* B: 2 */},\n}");
        check("// B: 1\n{A: {B: 'it\\'s', C: 1}}", "// B: 1\n{A: {B: 7, C: 1}}");
    }

    #[test]
    fn a_missing_member_is_added_in_the_manner_of_the_file() {
        check("{A: { // é\n\t// c\n\tC: 1\n}}", "{A: { // é\n\t\"B\": 7,\n\t// c\n\tC: 1\n}}");
        check("{\n}", "{\n  \"A\": { \"B\": 7 }\n}");
        check("{C: 1}", "{ \"A\": { \"B\": 7 }, C: 1}");
        check("{A: null}", "{A: { \"B\": 7 }}");
    }
}
