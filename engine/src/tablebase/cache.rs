//! A small cache of the tables' pages.
//!
//! Tables run to a thousand files, so only those in use are kept open.
//!
//! The prober reads a few bytes at a time, and a system call for each would take most of its time. Mapping
//! the files instead would end the process if one were truncated or its drive removed.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

const PAGE_BYTES: usize = 2048;
const SLOTS: usize = 2048;
/// A quarter of the 1,024 that a process usually may have, and half of what macOS allows.
const MOST_OPEN_FILES: usize = if cfg!(target_os = "macos") { 128 } else { 256 };

#[derive(Default)]
struct Slot {
    /// The number of the file, and of the page in it.
    holds: Option<(u64, u64)>,
    bytes: Vec<u8>,
}

struct Disk {
    system: OsFilesystem,
    /// The only lasting hold on each open file, the oldest first.
    open: Mutex<VecDeque<Arc<dyn RandomAccessFile>>>,
}

impl Disk {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn RandomAccessFile>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        // The limit may be lower than usual, or the rest of the process may have used it up.
        let file = Arc::from(self.system.open(path).or_else(|_| {
            open.clear();
            self.system.open(path)
        })?);
        if open.len() == MOST_OPEN_FILES {
            open.pop_front();
        }
        open.push_back(Arc::clone(&file));
        Ok(file)
    }
}

pub(super) struct CachedFiles {
    disk: Arc<Disk>,
    slots: Arc<[Mutex<Slot>]>,
    opened: AtomicU64,
}

impl CachedFiles {
    pub(super) fn new() -> Self {
        let slots = (0..SLOTS).map(|_| Mutex::default()).collect();
        Self {
            disk: Arc::new(Disk {
                system: OsFilesystem::new().with_advise_random(true),
                open: Mutex::default(),
            }),
            slots,
            opened: AtomicU64::new(0),
        }
    }
}

impl Filesystem for CachedFiles {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        self.disk.system.regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        self.disk.system.read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let size = self.regular_file_size(path)?;
        Ok(Box::new(CachedFile {
            disk: self.disk.clone(),
            path: path.to_owned(),
            size,
            number: self.opened.fetch_add(1, Relaxed),
            slots: self.slots.clone(),
            handle: Mutex::default(),
        }))
    }
}

struct CachedFile {
    disk: Arc<Disk>,
    path: PathBuf,
    size: u64,
    number: u64,
    slots: Arc<[Mutex<Slot>]>,
    /// Lets threads read an open file without the lock that all files share.
    handle: Mutex<Option<Weak<dyn RandomAccessFile>>>,
}

impl CachedFile {
    fn on_disk(&self) -> io::Result<Arc<dyn RandomAccessFile>> {
        let mut handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = handle.as_ref().and_then(Weak::upgrade) {
            return Ok(file);
        }
        let file = self.disk.open(&self.path)?;
        *handle = Some(Arc::downgrade(&file));
        Ok(file)
    }
}

impl RandomAccessFile for CachedFile {
    /// Reads no further than the end of a page.
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        let page = offset / PAGE_BYTES as u64;
        let skipped = offset % PAGE_BYTES as u64;
        let index = (self.number.wrapping_mul(0x9e37_79b9) ^ page) as usize % SLOTS;
        let mut slot = self.slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        if slot.holds != Some((self.number, page)) {
            let start = offset - skipped;
            slot.holds = None;
            slot.bytes.resize(self.size.saturating_sub(start).min(PAGE_BYTES as u64) as usize, 0);
            self.on_disk()?.read_exact_at(&mut slot.bytes, start, hint)?;
            slot.holds = Some((self.number, page));
        }
        io::Read::read(&mut slot.bytes.get(skipped as usize..).unwrap_or_default(), buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_match_the_files_and_truncation_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let files = CachedFiles::new();
        let mut rng = fastrand::Rng::with_seed(1);
        let size = SLOTS * PAGE_BYTES + 777;
        let tables = ["a", "b"].map(|name| {
            let path = folder.path().join(name);
            let mut bytes = vec![0; size];
            rng.fill(&mut bytes);
            std::fs::write(&path, &bytes).unwrap();
            (files.open(&path).unwrap(), bytes)
        });
        for (file, bytes) in tables.iter().cycle().take(5000) {
            let start = rng.usize(..size);
            let mut read = vec![0; rng.usize(1..3 * PAGE_BYTES)];
            let result = file.read_exact_at(&mut read, start as u64, ReadHint::Data);
            assert_eq!(result.ok().map(|()| &read[..]), bytes.get(start..start + read.len()));
        }

        let path = folder.path().join("a");
        let file = files.open(&path).unwrap();
        std::fs::write(&path, []).unwrap();
        assert!(file.read_u8_at(0, ReadHint::Data).is_err());
    }

    #[test]
    fn an_open_file_is_read_while_another_is_being_opened() {
        let table = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&table, [7; 2 * PAGE_BYTES]).unwrap();
        let files = CachedFiles::new();
        let file = files.open(table.path()).unwrap();
        file.read_u8_at(0, ReadHint::Data).unwrap();

        let opening = files.disk.open.lock().unwrap();
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(file.read_u8_at(PAGE_BYTES as u64, ReadHint::Data).ok()));
        assert_eq!(receiver.recv_timeout(std::time::Duration::from_secs(60)), Ok(Some(7)));
        drop(opening);
    }
}
