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

    /// False if the file has been deleted. Fails if another has taken its name, which is not ours to replace.
    pub(crate) fn is_in_place(&self) -> io::Result<bool> {
        if !self.path.try_exists()? {
            return Ok(false);
        }
        let is_ours = same_file::Handle::from_file(self.file.try_clone()?)?
            == same_file::Handle::from_path(&self.path)?;
        if is_ours { Ok(true) } else { Err(io::Error::other("another file has taken its name")) }
    }

    pub(crate) fn replace(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        let mut draft = atomic_write_file::AtomicWriteFile::options().read(true).open(&self.path)?;
        parts.iter().try_for_each(|part| draft.write_all(part))?;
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

    pub(crate) fn is_in_place(&self) -> io::Result<bool> {
        self.path.try_exists()
    }

    pub(crate) fn replace(&mut self, parts: &[&[u8]]) -> io::Result<()> {
        File::create(&self.path)?.write_all(&parts.concat())
    }
}
