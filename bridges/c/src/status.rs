//! Status codes, the last error's text, and the guard that keeps panics inside the library.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Rises when a program built against an older header would no longer work.
pub const STRATUM_ABI_VERSION: u32 = 1;

/// STRATUM_OK, or one of the negative STRATUM_ERROR_ values.
pub type StratumStatus = i32;
/// The call did its work.
pub const STRATUM_OK: StratumStatus = 0;
/// A pointer is null, a struct's size is wrong, or a value is out of range.
pub const STRATUM_ERROR_ARGUMENT: StratumStatus = -1;
/// The handle is zero, destroyed, or of another kind.
pub const STRATUM_ERROR_HANDLE: StratumStatus = -2;
/// One of the library's limits was reached, or the system refused a thread.
pub const STRATUM_ERROR_LIMIT: StratumStatus = -3;
/// A bug in the library. Please report it, and destroy the handle that it happened with.
pub const STRATUM_ERROR_PANIC: StratumStatus = -4;

pub(crate) struct Error {
    status: StratumStatus,
    text: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn argument(text: impl Display) -> Self {
        Self { status: STRATUM_ERROR_ARGUMENT, text: text.to_string() }
    }

    pub(crate) fn handle(text: impl Display) -> Self {
        Self { status: STRATUM_ERROR_HANDLE, text: text.to_string() }
    }

    pub(crate) fn limit(text: impl Display) -> Self {
        Self { status: STRATUM_ERROR_LIMIT, text: text.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> StratumStatus {
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return STRATUM_OK,
        Ok(Err(error)) => error,
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            Error { status: STRATUM_ERROR_PANIC, text: format!("the library panicked: {message}") }
        }
    };
    // This fails only while the thread is ending, when nobody can ask for the text.
    _ = LAST_ERROR.try_with(|last| last.replace(c_text(&error.text)));
    error.status
}

/// The library's STRATUM_ABI_VERSION. Use the library only if that equals the header's.
///
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_abi_version() -> u32 {
    STRATUM_ABI_VERSION
}

/// Why this thread's latest failed call failed. It is never null, and lasts until the thread's
/// next failure.
///
/// Threads: any. Each has its own text.
#[unsafe(no_mangle)]
pub extern "C" fn stratum_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_text() {
        assert_eq!(guard(|| panic!("fault {}", 7)), STRATUM_ERROR_PANIC);
        LAST_ERROR.with_borrow(|text| assert_eq!(**text, *c"the library panicked: fault 7"));
    }
}
