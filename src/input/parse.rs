//! The parser. No crate accepts and refuses exactly what the game's reader does: it takes `010`,
//! `undefined` and line breaks in strings, and refuses a missing comma.

use std::sync::Arc;

use indexmap::IndexMap;

use super::{InputError, JsonNode, MemoryBudget, Value};

const MAX_DEPTH: usize = 128;
const MAX_WARNINGS: usize = 20;
/// Room for nearly 14 million numbers.
pub(crate) const MAX_PARSED_MB: usize = 640;
const VALUES: &str = "its values";

/// Parses a file that holds one value. `file` is its name in errors.
pub(crate) fn parse(text: &str, file: &str) -> Result<JsonNode, InputError> {
    parse_with_warnings(text, file).map(|(node, _)| node)
}

/// Like [`parse`], with warnings of repeated keys and ambiguous numbers.
pub(crate) fn parse_with_warnings(
    text: &str,
    file: &str,
) -> Result<(JsonNode, Vec<InputError>), InputError> {
    let mut parser = Parser::new(text, file, MAX_PARSED_MB);
    Ok((parse_whole(&mut parser)?, parser.warnings))
}

/// Parses a mod's file exactly as the game would: `True` is an error, and `010` is octal.
pub(crate) fn parse_asset(text: &str, file: &str, limit_mb: usize) -> Result<JsonNode, InputError> {
    parse_whole(&mut Parser { is_game_file: true, ..Parser::new(text, file, limit_mb) })
}

fn parse_whole(parser: &mut Parser) -> Result<JsonNode, InputError> {
    if parser.next_token()?.is_none() {
        return Err(InputError::new(&parser.file, "the file is empty").on_line(1));
    }
    let node = parser.value(0)?;
    match parser.next_token()? {
        None => Ok(node),
        Some(_) => Err(parser.unexpected("the end of the file")),
    }
}

/// Reads values that follow one another, as in JSON Lines, or that stand in lists. It holds one
/// at a time, and also returns the warnings.
pub(crate) fn parse_sequence<T>(
    text: &str,
    file: &str,
    mut read: impl FnMut(JsonNode) -> Result<T, InputError>,
) -> Result<(Vec<T>, Vec<InputError>), InputError> {
    let (mut parser, mut all) = (Parser::new(text, file, MAX_PARSED_MB), Vec::new());
    let mut entry = |parser: &mut Parser| {
        parser.memory = MemoryBudget::new(MAX_PARSED_MB, VALUES);
        read(parser.value(0)?).map(|one| all.push(one))
    };
    while let Some(first) = parser.next_token()? {
        if first == '[' {
            parser.list(']', &mut entry)?;
        } else {
            entry(&mut parser)?;
        }
        if parser.next_token()? == Some(',') {
            parser.advance();
        }
    }
    Ok((all, parser.warnings))
}

struct Parser<'a> {
    rest: &'a str,
    file: Arc<String>,
    line: u32,
    column: u32,
    memory: MemoryBudget,
    is_game_file: bool,
    warnings: Vec<InputError>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, file: &str, limit_mb: usize) -> Self {
        Self {
            rest: text,
            file: Arc::new(file.to_owned()),
            line: 1,
            column: 1,
            memory: MemoryBudget::new(limit_mb, VALUES),
            is_game_file: false,
            warnings: Vec::new(),
        }
    }

    fn advance(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next()?;
        self.rest = chars.as_str();
        if next == '\n' {
            self.line += 1;
            self.column = 1;
        } else {
            self.column += 1;
        }
        Some(next)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = self.rest;
        while self.rest.starts_with(&wanted) {
            self.advance();
        }
        &start[..start.len() - self.rest.len()]
    }

    /// Skips space and comments, and shows the character after them.
    fn next_token(&mut self) -> Result<Option<char>, InputError> {
        loop {
            self.take_while(|c| c.is_whitespace() || c == '\u{FEFF}');
            if self.rest.starts_with("//") {
                self.take_while(|c| c != '\n');
            } else if let Some(body) = self.rest.strip_prefix("/*") {
                let (_, after) =
                    body.split_once("*/").ok_or_else(|| self.error("this comment never ends"))?;
                while self.rest.len() > after.len() {
                    self.advance();
                }
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<JsonNode, InputError> {
        let first = self.next_token()?;
        let (line, column) = (self.line, self.column);
        if depth > MAX_DEPTH {
            return Err(self.error(format!("nested deeper than the limit of {MAX_DEPTH}")));
        }
        let value = match first {
            Some('{') => self.object(depth)?,
            Some('[') => self.array(depth)?,
            Some(quote @ ('"' | '\'')) => Value::String(self.string(quote)?),
            _ => self.literal()?,
        };
        self.spend(value.own_bytes())?;
        Ok(JsonNode { value, file: self.file.clone(), line, column })
    }

    fn spend(&mut self, bytes: usize) -> Result<(), InputError> {
        self.memory.spend(bytes).map_err(|cause| self.error(cause))
    }

    fn array(&mut self, depth: usize) -> Result<Value, InputError> {
        let mut items = Vec::new();
        self.list(']', |parser| {
            items.push(parser.value(depth + 1)?);
            Ok(())
        })?;
        items.shrink_to_fit();
        Ok(Value::Array(items))
    }

    fn object(&mut self, depth: usize) -> Result<Value, InputError> {
        let mut members = IndexMap::new();
        self.list('}', |parser| {
            let key = parser.key()?;
            parser.spend(Value::key_bytes(&key))?;
            if parser.next_token()? != Some(':') {
                return Err(parser.unexpected("a colon after the key"));
            }
            parser.advance();
            if members.contains_key(&key) && parser.warnings.len() < MAX_WARNINGS {
                parser.warnings.push(
                    parser.error(format!("{key:.80} is written twice, and only this one counts")),
                );
            }
            members.insert(key, parser.value(depth + 1)?);
            Ok(())
        })?;
        members.shrink_to_fit();
        Ok(Value::Object(Box::new(members)))
    }

    fn list(
        &mut self,
        close: char,
        mut entry: impl FnMut(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        self.advance();
        while self.next_token()? != Some(close) {
            entry(self)?;
            match self.next_token()? {
                Some(',') => _ = self.advance(),
                Some(next) if next == close => {}
                _ => return Err(self.unexpected(&format!("a comma or {close}"))),
            }
        }
        self.advance();
        Ok(())
    }

    fn key(&mut self) -> Result<String, InputError> {
        if let Some(quote @ ('"' | '\'')) = self.next_token()? {
            return self.string(quote);
        }
        match self.take_while(|c| c.is_alphanumeric() || c == '_' || c == '$') {
            "" => Err(self.unexpected("a key or }")),
            bare => Ok(bare.to_owned()),
        }
    }

    fn string(&mut self, quote: char) -> Result<String, InputError> {
        let (line, column) = (self.line, self.column);
        self.advance();
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != quote && c != '\\');
            match self.advance() {
                Some('\\') => self.escape(&mut text)?,
                Some(_) => return Ok(text),
                None => {
                    return Err(self
                        .error("this string never ends")
                        .on_line(line)
                        .at_column(column));
                }
            }
        }
    }

    fn escape(&mut self, text: &mut String) -> Result<(), InputError> {
        text.push(match self.advance() {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('b') => '\u{8}',
            Some('f') => '\u{c}',
            Some(plain @ ('"' | '\'' | '\\' | '/')) => plain,
            Some('u') => {
                let mut units = vec![self.hex_unit()?];
                while self.rest.starts_with("\\u") {
                    self.advance();
                    self.advance();
                    units.push(self.hex_unit()?);
                }
                *text += &String::from_utf16_lossy(&units);
                return Ok(());
            }
            _ => return Err(self.error("unknown escape; write a backslash as \\\\")),
        });
        Ok(())
    }

    fn hex_unit(&mut self) -> Result<u16, InputError> {
        (0..4)
            .try_fold(0, |unit, _| Some(unit << 4 | self.advance()?.to_digit(16)? as u16))
            .ok_or_else(|| self.error("\\u must be followed by four hexadecimal digits"))
    }

    fn literal(&mut self) -> Result<Value, InputError> {
        let column = self.column;
        let word = self.take_while(|c| c.is_alphanumeric() || matches!(c, '+' | '-' | '.' | '_'));
        let is = |name: &str| word == name || !self.is_game_file && word.eq_ignore_ascii_case(name);
        if word.is_empty() {
            Err(self.unexpected("a value"))
        } else if is("true") || is("false") {
            Ok(Value::Bool(is("true")))
        } else if is("null") || is("undefined") {
            Ok(Value::Null)
        } else if has_leading_zero(word) && self.is_game_file {
            octal(word).map(Value::Number).ok_or_else(|| {
                let cause =
                    format!("{word:.60} begins with 0, so the game reads it as octal, and fails");
                self.error(cause).at_column(column)
            })
        } else {
            self.warn_if_ambiguous(word, column);
            number(word).map(Value::Number).ok_or_else(|| {
                let shown: String = word.chars().take(60).collect();
                self.error(format!("{shown} is not a number, true or false; text needs quotes"))
                    .at_column(column)
            })
        }
    }

    fn warn_if_ambiguous(&mut self, word: &str, column: u32) {
        if has_leading_zero(word)
            && let (Some(decimal), Some(octal)) = (number(word), octal(word))
            && decimal != octal
            && self.warnings.len() < MAX_WARNINGS
        {
            let cause = format!(
                "{word:.60} is ambiguous: it is taken as {decimal} here, but Vintage Story reads it \
                 as octal {octal}; write it without the leading zero"
            );
            self.warnings.push(self.error(cause).at_column(column));
        }
    }

    fn error(&self, cause: impl std::fmt::Display) -> InputError {
        InputError::new(&self.file, cause).on_line(self.line).at_column(self.column)
    }

    fn unexpected(&self, expected: &str) -> InputError {
        self.error(match self.rest.chars().next() {
            Some(found) => format!("expected {expected}, but found {found:?}"),
            None => format!("expected {expected}, but the file ends here"),
        })
    }
}

fn has_leading_zero(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..])
}

fn octal(word: &str) -> Option<f64> {
    u64::from_str_radix(word, 8).ok().map(|value| value as f64)
}

fn number(word: &str) -> Option<f64> {
    match word.strip_prefix("0x").or_else(|| word.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|value| value as f64),
        None if word.contains(|c: char| c.is_ascii_digit()) => word.parse().ok(),
        None => ["NaN", "Infinity", "-Infinity"].contains(&word).then(|| word.parse().ok())?,
    }
}
