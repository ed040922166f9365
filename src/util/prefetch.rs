//! Hints that memory is about to be read.

const LINE_BYTES: usize = 64;

/// Starts loading the cache line of an address. A search is mostly waiting for nodes that it
/// has never touched: in `cargo bench` this makes it about 1.3 times as fast.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
    #[cfg(target_arch = "x86_64")]
    #[expect(unsafe_code, reason = "stable Rust has no safe prefetch")]
    // SAFETY: a prefetch is only a hint, and never faults on any address. It needs SSE, which
    // every x86-64 processor has.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}

/// Starts loading every line of a value.
#[inline]
pub(crate) fn prefetch_whole<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    let skew = start.addr() % LINE_BYTES;
    for offset in (0..skew + size_of_val(value)).step_by(LINE_BYTES) {
        prefetch(start.wrapping_add(offset).wrapping_sub(skew));
    }
}
