//! Large zeroed allocations that can fail politely, on huge pages where the system has them.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;

const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

/// Like `Box`, for big tables that are read at random and would otherwise thrash the TLB.
pub(crate) struct LargeBox<T: ?Sized> {
    pointer: NonNull<T>,
    layout: Layout,
}

// SAFETY: the box owns its contents, exactly as `Box` does.
unsafe impl<T: ?Sized + Send> Send for LargeBox<T> {}
// SAFETY: as above; a shared box gives out only shared references.
unsafe impl<T: ?Sized + Sync> Sync for LargeBox<T> {}

impl<T: Zeroable> LargeBox<T> {
    pub(crate) fn zeroed() -> Option<Self> {
        let (start, layout) = allocate_zeroed(Layout::new::<T>())?;
        Some(Self { pointer: start.cast(), layout })
    }
}

impl<T: Zeroable> LargeBox<[T]> {
    pub(crate) fn zeroed_slice(length: usize) -> Option<Self> {
        let (start, layout) = allocate_zeroed(Layout::array::<T>(length).ok()?)?;
        Some(Self { pointer: NonNull::slice_from_raw_parts(start.cast(), length), layout })
    }
}

fn allocate_zeroed(layout: Layout) -> Option<(NonNull<u8>, Layout)> {
    let layout =
        if cfg!(target_os = "linux") { layout.align_to(HUGE_PAGE).ok()?.pad_to_align() } else { layout };
    if layout.size() == 0 || !has_room_for(layout.size()) {
        return None;
    }
    // SAFETY: the size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc(layout) })?;
    #[cfg(target_os = "linux")]
    // SAFETY: the range is ours, and the advice changes no contents. A refusal only costs speed.
    unsafe {
        libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE)
    };
    // SAFETY: the range was just allocated. Writing now also keeps page faults off the game clock.
    unsafe { start.write_bytes(0, layout.size()) };
    Some((start, layout))
}

/// Linux promises memory that it does not have and later kills the process, so ask first.
pub(crate) fn has_room_for(bytes: usize) -> bool {
    let field = |path: &str, name: &str| -> Option<u64> {
        let text = std::fs::read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
    };
    let in_machine = field("/proc/meminfo", "MemAvailable:").map(|kilobytes| kilobytes.saturating_mul(1024));
    let in_container = field("/sys/fs/cgroup/memory.max", "")
        .map(|limit| limit.saturating_sub(field("/sys/fs/cgroup/memory.stat", "anon ").unwrap_or(0)));
    [in_machine, in_container].into_iter().flatten().all(|available| bytes as u64 <= available)
}

/// WebAssembly has only real loads. They pay only for what is sure to be read, and several at a time.
pub(crate) const PREFETCH_WAITS: bool = cfg!(target_family = "wasm");

/// Starts loading `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_family = "wasm")]
    if size_of::<T>() > 0 {
        // SAFETY: the byte is part of `value`, may hold anything, and has no other thread to write it.
        unsafe { std::ptr::from_ref(value).cast::<std::mem::MaybeUninit<u8>>().read_volatile() };
    }
    #[cfg(not(any(target_arch = "x86_64", target_family = "wasm")))]
    let _ = value;
}

/// Starts loading each cache line of `values`.
#[inline(always)]
pub(crate) fn prefetch_all<T, const N: usize>(values: &[T; N]) {
    for line in 0..size_of_val(values).div_ceil(CACHE_LINE) {
        prefetch(&values[line * CACHE_LINE / size_of::<T>()]);
    }
}

impl<T: ?Sized> Deref for LargeBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the memory is ours, aligned for `T`, and began as zeros, which `Zeroable` makes a valid `T`.
        unsafe { self.pointer.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for LargeBox<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`, and `&mut self` makes the access exclusive.
        unsafe { self.pointer.as_mut() }
    }
}

impl<T: ?Sized> Drop for LargeBox<T> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `alloc` with this layout. The contents are plain data.
        unsafe { alloc::dealloc(self.pointer.as_ptr().cast(), self.layout) };
    }
}
