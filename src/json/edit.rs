//! Changes one value in a file's text, and leaves every other byte as it is.

use super::text::Encoding;
use super::{InputError, Node, Value, parse};

/// A JSON file, held so that it can be written back exactly.
pub(crate) struct Document {
    encoding: Encoding,
    text: String,
    pub(crate) root: Node,
}

impl Document {
    /// `file` is its name in errors.
    pub(crate) fn new(bytes: &[u8], file: &str) -> Result<Self, InputError> {
        let encoding = Encoding::of(bytes);
        let text = encoding.decode(bytes);
        if encoding.encode(&text) != bytes {
            return Err(InputError::new(
                file,
                "holds bytes that are not text, which would be lost",
            ));
        }
        Ok(Self { root: parse(&super::decode(bytes), file)?, encoding, text })
    }

    /// The file with `value` in place of `node`, which is neither a list nor an object.
    pub(crate) fn replacing(&self, node: &Node, value: &str) -> Vec<u8> {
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

        // It goes first, on a line of its own if the brace ends one.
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

    fn offset(&self, node: &Node) -> usize {
        let mut line = self.text.as_str();
        for _ in 1..node.line {
            let end = &line[line.find(['\r', '\n']).unwrap_or(line.len())..];
            line = end.strip_prefix("\r\n").or(end.get(1..)).unwrap_or_default();
        }
        let before: usize = line.chars().take(node.column as usize - 1).map(char::len_utf8).sum();
        self.text.len() - line.len() + before
    }

    fn splice(&self, start: usize, length: usize, new: &str) -> Vec<u8> {
        self.encoding.encode(&[&self.text[..start], new, &self.text[start + length..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, after: &str) {
        let utf16 = |text: &str| -> Vec<u8> {
            format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        };
        let forms: [fn(&str) -> Vec<u8>; 5] = [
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
