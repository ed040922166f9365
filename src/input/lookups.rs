//! Which keys the readers of JSON have asked for.
//!
//! `check` learns from this which keys of a mod have no effect, and which keys they resemble. The
//! readers are the only list of their keys, so its report cannot fall behind them. The record is
//! kept for one thread, and only inside [`Lookups::record`].

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use super::InputError;

thread_local! {
    static RECORD: RefCell<Option<Lookups>> = const { RefCell::new(None) };
}

/// Where a value begins. Copies of a value, such as each variant's, have the same position.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct FilePosition {
    pub(super) file: Arc<String>,
    pub(super) line: u32,
    pub(super) column: u32,
}

#[derive(Default)]
pub(crate) struct Lookups(IndexMap<FilePosition, ObjectLookups>);

/// What has been asked of one object, in all its copies.
#[derive(Default)]
pub(crate) struct ObjectLookups {
    /// As the readers spell them, whether the object has them or not.
    pub(crate) asked: Vec<String>,
    /// The keys that it has, as the file spells them, and the positions of their values.
    pub(crate) members: IndexMap<String, FilePosition>,
    /// It was passed on as a whole, as to a script.
    pub(crate) is_passed_on: bool,
}

impl FilePosition {
    pub(crate) fn file(&self) -> &str {
        &self.file
    }

    pub(crate) fn error(&self, cause: impl fmt::Display) -> InputError {
        InputError::new(&self.file, cause).on_line(self.line).at_column(self.column)
    }
}

impl Lookups {
    pub(crate) fn record<T>(read: impl FnOnce() -> T) -> (T, Self) {
        let outer = RECORD.replace(Some(Self::default()));
        let result = read();
        (result, RECORD.replace(outer).unwrap_or_default())
    }

    /// Changes an object's entry, if a record is being kept.
    pub(super) fn note(
        object: impl FnOnce() -> FilePosition,
        change: impl FnOnce(&mut ObjectLookups),
    ) {
        RECORD.with_borrow_mut(|record| {
            if let Some(Self(objects)) = record {
                change(objects.entry(object()).or_default());
            }
        });
    }

    /// `None` if no reader has looked into the object.
    pub(crate) fn of(&self, object: &FilePosition) -> Option<&ObjectLookups> {
        self.0.get(object)
    }

    /// In the order in which they were first read.
    pub(crate) fn objects(&self) -> impl Iterator<Item = &ObjectLookups> {
        self.0.values()
    }
}

impl ObjectLookups {
    pub(crate) fn was_asked(&self, key: &str) -> bool {
        self.asked.iter().any(|asked| asked.eq_ignore_ascii_case(key))
    }
}
