//! What Windows gives only to those who ask: large pages, and processors past the first group of 64.
#![allow(unsafe_code)]

use std::ptr::{self, NonNull};

use windows_sys::Win32::Foundation::CloseHandle;
use windows_sys::Win32::Security::{
    AdjustTokenPrivileges, LookupPrivilegeValueW, SE_LOCK_MEMORY_NAME, SE_PRIVILEGE_ENABLED,
    TOKEN_ADJUST_PRIVILEGES, TOKEN_PRIVILEGES,
};
use windows_sys::Win32::System::Memory::{
    GetLargePageMinimum, MEM_COMMIT, MEM_LARGE_PAGES, MEM_RELEASE, MEM_RESERVE, PAGE_READWRITE, VirtualAlloc,
    VirtualFree,
};
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorCount, GetActiveProcessorGroupCount, GetCurrentProcess, GetCurrentThread,
    OpenProcessToken, SetThreadGroupAffinity,
};

/// Zeroed memory on large pages, if the user has the right to lock pages and enough of them are free.
pub(super) fn allocate_large_pages(bytes: usize) -> Option<NonNull<u8>> {
    enable_locking();
    // SAFETY: it takes nothing, and gives 0 where there are no large pages.
    let page = unsafe { GetLargePageMinimum() };
    let bytes = bytes.checked_next_multiple_of(page)?;
    // SAFETY: a new range is asked for, so no memory of ours is touched.
    NonNull::new(
        unsafe {
            VirtualAlloc(ptr::null(), bytes, MEM_RESERVE | MEM_COMMIT | MEM_LARGE_PAGES, PAGE_READWRITE)
        }
        .cast(),
    )
}

/// # Safety
/// The pointer must come from [`allocate_large_pages`], and not be used again.
pub(super) unsafe fn free_large_pages(start: NonNull<u8>) {
    // SAFETY: by the contract.
    unsafe { VirtualFree(start.as_ptr().cast(), 0, MEM_RELEASE) };
}

/// A right that a user has is still off until a process turns it on. If that fails, so does the allocation.
fn enable_locking() {
    let mut token = ptr::null_mut();
    let mut wanted = TOKEN_PRIVILEGES { PrivilegeCount: 1, ..Default::default() };
    wanted.Privileges[0].Attributes = SE_PRIVILEGE_ENABLED;
    // SAFETY: each pointer is to a live local or null where that is allowed, and the token is closed only if it was opened.
    unsafe {
        if LookupPrivilegeValueW(ptr::null(), SE_LOCK_MEMORY_NAME, &mut wanted.Privileges[0].Luid) != 0
            && OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &mut token) != 0
        {
            AdjustTokenPrivileges(token, 0, &wanted, 0, ptr::null_mut(), ptr::null_mut());
            CloseHandle(token);
        }
    }
}

/// Before Windows 11 a process's threads all stay in one group. This moves the calling one, with its number from 0,
/// to the group that it fills, unless all of them fit into any group.
pub(crate) fn take_place(number: usize, threads: usize) {
    // SAFETY: these only read counts, of groups that exist.
    let sizes: Vec<_> = unsafe {
        (0..GetActiveProcessorGroupCount()).map(|group| GetActiveProcessorCount(group) as usize).collect()
    };
    if sizes.len() < 2 || sizes.iter().all(|&size| threads <= size) {
        return;
    }
    let places = sizes.iter().zip(0..).flat_map(|(&size, group)| std::iter::repeat_n((group, size), size));
    let Some((group, size)) = places.cycle().nth(number) else { return };
    let affinity = GROUP_AFFINITY {
        Mask: usize::MAX >> (usize::BITS as usize).saturating_sub(size),
        Group: group,
        Reserved: [0; 3],
    };
    // SAFETY: the affinity is a live local, and the old one is not asked for. A refusal only costs speed.
    unsafe { SetThreadGroupAffinity(GetCurrentThread(), &affinity, ptr::null_mut()) };
}
