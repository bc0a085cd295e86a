//! A file that one process holds for itself, and replaces whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(crate) struct HeldFile {
    /// The lock lasts as long as this is open, however the process ends.
    pub file: File,
    path: PathBuf,
}

#[cfg(not(target_family = "wasm"))]
impl HeldFile {
    /// Makes an empty file if there is none. Fails with `WouldBlock` if another process holds it.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        match path.metadata() {
            Ok(existing) if !existing.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::Error::other("it is write-protected"));
            }
            _ => {}
        }
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock()?;
        // The holder may have replaced the file, and let go of this one, since we opened it.
        if same_file::Handle::from_file(file.try_clone()?)? != same_file::Handle::from_path(path)? {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        Ok(Self { file, path: path.canonicalize()? })
    }

    pub(crate) fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        let mut draft = atomic_write_file::AtomicWriteFile::open(&self.path)?;
        draft.write_all(bytes)?;
        let successor = draft.as_file().try_clone()?;
        successor.try_lock()?;
        draft.commit()?;
        self.file = successor;
        Ok(())
    }
}

#[cfg(target_family = "wasm")]
impl HeldFile {
    /// There are no files, so this fails as all of `std::fs` does.
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::open(path)?, path: path.to_owned() })
    }

    pub(crate) fn replace(&mut self, bytes: &[u8]) -> io::Result<()> {
        File::create(&self.path)?.write_all(bytes)
    }
}
