//! Large zeroed allocations that can fail politely, on huge pages where the system has them.
#![allow(unsafe_code)]

use std::alloc::{self, Layout};
use std::mem::MaybeUninit;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;

use super::spread::spread;

const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

/// Like `Box`, for big tables that are read at random and would otherwise thrash the TLB.
pub(crate) struct LargeBox<T: ?Sized> {
    pointer: NonNull<T>,
    /// `None` for large pages of Windows, which do not come from the allocator.
    layout: Option<Layout>,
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

fn allocate_zeroed(layout: Layout) -> Option<(NonNull<u8>, Option<Layout>)> {
    #[cfg(windows)]
    if let Some(start) =
        (layout.size() >= HUGE_PAGE).then(|| super::windows::allocate_large_pages(layout.size())).flatten()
    {
        return Some((start, None));
    }
    let layout =
        if cfg!(target_os = "linux") { layout.align_to(HUGE_PAGE).ok()?.pad_to_align() } else { layout };
    #[cfg(target_os = "linux")]
    if super::room::bytes_left().is_some_and(|left| left < layout.size() as u64) {
        return None;
    }
    if layout.size() == 0 {
        return None;
    }
    // SAFETY: the size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc(layout) })?;
    #[cfg(target_os = "linux")]
    // SAFETY: the range is ours, and the advice changes no contents. A refusal only costs speed.
    unsafe {
        libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE)
    };
    // SAFETY: the range was just allocated, and nothing else refers to it.
    let bytes =
        unsafe { std::slice::from_raw_parts_mut(start.as_ptr().cast::<MaybeUninit<u8>>(), layout.size()) };
    // Writing now keeps page faults off the game clock. Clients often set the hash before the threads, so all cores help.
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    spread(bytes.chunks_mut(HUGE_PAGE), layout.size(), cores, |part| part.fill(MaybeUninit::new(0)));
    Some((start, Some(layout)))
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
        unsafe { std::ptr::from_ref(value).cast::<MaybeUninit<u8>>().read_volatile() };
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
        if let Some(layout) = self.layout {
            // SAFETY: the pointer came from `alloc` with this layout. The contents are plain data.
            unsafe { alloc::dealloc(self.pointer.as_ptr().cast(), layout) };
        }
        #[cfg(windows)]
        if self.layout.is_none() {
            // SAFETY: without a layout, the pointer is to large pages.
            unsafe { super::windows::free_large_pages(self.pointer.cast()) };
        }
    }
}
