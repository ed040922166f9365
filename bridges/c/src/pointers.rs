//! All reading and writing through the caller's pointers.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;

use crate::status::{Error, Result};

/// A size above this is taken for a struct whose `size` was never set.
const MAX_STRUCT_SIZE: usize = 1024;
const MAX_TEXT_BYTES: usize = 200;

/// A struct that begins with its size, and may grow at its end in later versions.
///
/// # Safety
/// It is `repr(C)`, begins with a `u32`, and any bytes are a value of it.
pub(crate) unsafe trait Versioned: Copy + Default {
    const NAME: &str;
    /// Its size in the first version of this ABI. When it first grows, pin this to the offset of
    /// the new field.
    const FIRST_SIZE: usize = size_of::<Self>();
}

fn check_pointer<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() {
        return Err(Error::argument(format_args!("{name} is null")));
    }
    if !pointer.is_aligned() {
        return Err(Error::argument(format_args!("{name} is not aligned")));
    }
    Ok(())
}

unsafe fn declared_size<T: Versioned>(pointer: *const T) -> Result<usize> {
    check_pointer(pointer, T::NAME)?;
    // SAFETY: the struct is there, and begins with its size.
    let size = unsafe { pointer.cast::<u32>().read() } as usize;
    if (T::FIRST_SIZE..=MAX_STRUCT_SIZE).contains(&size) {
        return Ok(size);
    }
    Err(Error::argument(format_args!("{}.size is {size}; set it to the struct's sizeof", T::NAME)))
}

/// Fields that an older caller lacks get their defaults. A newer caller's extra fields must be
/// zero, since ignoring one would give a wrong answer.
pub(crate) unsafe fn read_struct<T: Versioned>(pointer: *const T) -> Result<T> {
    // SAFETY: the caller's struct has `size` bytes, and any bytes are a `T`.
    unsafe {
        let (size, bytes) = (declared_size(pointer)?, pointer.cast::<u8>());
        if (size_of::<T>()..size).any(|offset| bytes.add(offset).read() != 0) {
            return Err(Error::argument(format_args!(
                "{} sets fields that this version of the library does not have",
                T::NAME
            )));
        }
        let mut value = T::default();
        bytes.copy_to_nonoverlapping((&raw mut value).cast(), size.min(size_of::<T>()));
        Ok(value)
    }
}

/// A struct of the caller's that has been checked, so that filling it after the work cannot fail.
pub(crate) struct OutStruct<'a, T> {
    bytes: *mut u8,
    size: usize,
    target: PhantomData<&'a mut T>,
}

impl<T: Versioned> OutStruct<'_, T> {
    pub(crate) unsafe fn new(pointer: *mut T) -> Result<Self> {
        // SAFETY: the caller's pointer.
        let size = unsafe { declared_size(pointer) }?;
        Ok(Self { bytes: pointer.cast(), size, target: PhantomData })
    }

    /// Keeps the caller's `size`, and zeroes the fields that only the caller knows.
    pub(crate) fn write(self, value: T) {
        let shared = self.size.min(size_of::<T>());
        // SAFETY: `new` found `size` bytes there, and both structs have `shared` bytes.
        unsafe {
            self.bytes.copy_from_nonoverlapping((&raw const value).cast(), shared);
            self.bytes.add(shared).write_bytes(0, self.size - shared);
            self.bytes.cast::<u32>().write(self.size as u32);
        }
    }
}

pub(crate) unsafe fn write_defaults<T: Versioned>(pointer: *mut T) -> Result<()> {
    // SAFETY: the caller's pointer.
    unsafe { OutStruct::new(pointer) }.map(|out| out.write(T::default()))
}

pub(crate) unsafe fn out_value<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut std::mem::MaybeUninit<T>> {
    check_pointer(pointer, name)?;
    // SAFETY: the caller has room for one value there.
    Ok(unsafe { &mut *pointer.cast() })
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(
    pointer: *const T,
    count: u32,
    max_count: u32,
    name: &str,
) -> Result<&'a [T]> {
    if count > max_count {
        return Err(Error::limit(format_args!(
            "there are {count} {name}; the most is {max_count}"
        )));
    }
    if count == 0 {
        return Ok(&[]);
    }
    check_pointer(pointer, name)?;
    // SAFETY: the caller has `count` values there.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count as usize) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check_pointer(pointer, name)?;
    // SAFETY: the caller's text ends with a zero byte.
    match unsafe { CStr::from_ptr(pointer) }.to_str() {
        Ok(text) if text.len() <= MAX_TEXT_BYTES => Ok(text),
        _ => Err(Error::argument(format_args!(
            "{name} must be UTF-8 of at most {MAX_TEXT_BYTES} bytes"
        ))),
    }
}

/// Null for an empty slice, whose own pointer leads nowhere.
pub(crate) fn first<T>(values: &[T]) -> *const T {
    if values.is_empty() { std::ptr::null() } else { values.as_ptr() }
}
