//! The error for anything wrong in a user's file.

use std::fmt;

/// A fault in an input file. It prints as `file:line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError {
    file: String,
    line: Option<u32>,
    column: Option<u32>,
    cause: String,
    /// Where in `cause` its consequence begins.
    consequence_at: Option<usize>,
}

impl InputError {
    pub(crate) fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            line: None,
            column: None,
            cause: cause.to_string(),
            consequence_at: None,
        }
    }

    pub(crate) fn on_line(mut self, line: u32) -> Self {
        self.line = Some(line);
        self
    }

    pub(crate) fn at_column(mut self, column: u32) -> Self {
        self.column = Some(column);
        self
    }

    /// Adds to the cause what follows from it, such as the value that stays in force.
    pub(crate) fn followed_by(mut self, consequence: impl fmt::Display) -> Self {
        self.consequence_at = Some(self.cause.len());
        self.cause = format!("{}; {consequence}", self.cause);
        self
    }

    /// For when what [`followed_by`](Self::followed_by) has added does not come about.
    pub(crate) fn without_consequence(mut self) -> Self {
        self.cause.truncate(self.consequence_at.take().unwrap_or(self.cause.len()));
        self
    }

    pub(crate) fn cause(&self) -> &str {
        &self.cause
    }

    /// The file at fault.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, counted from 1, unless the fault concerns the whole file.
    pub fn line(&self) -> Option<u32> {
        self.line
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        for number in [self.line, self.column].into_iter().flatten() {
            write!(f, ":{number}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for InputError {}
