//! Unfinished work, which waits beside its output: a line of JSON that names the format, and one for each result.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::Failure;
use crate::terminal;

const HEADER: &str = "{\"format\":\"tabiya-unfinished\",\"version\":1}\n";
const EXTENSION: &str = ".unfinished";

pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    /// The bytes that hold for this run. What follows them is cut off before anything is added.
    length: u64,
    is_cut: bool,
}

/// The results that a journal holds, in their order.
pub(super) struct Replay(Option<BufReader<File>>);

impl Journal {
    /// Each set of settings has a file of its own, so that a changed command neither uses nor destroys another's work.
    pub(crate) fn beside(output: &Path, settings: &str) -> Result<Self, Failure> {
        let name = output.file_name().unwrap_or_default().to_string_lossy();
        let path =
            output.with_file_name(format!("{name}.{:08x}{EXTENSION}", crc32fast::hash(settings.as_bytes())));
        let folder =
            output.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let is_other = |other: &String| {
            let middle = other.strip_prefix(&*name).and_then(|rest| rest.strip_suffix(EXTENSION));
            middle.is_some_and(|middle| middle.len() == ".12345678".len()) && !path.ends_with(other)
        };
        let neighbours = folder.read_dir().into_iter().flatten().flatten();
        for other in neighbours.map(|entry| entry.file_name().to_string_lossy().into_owned()).filter(is_other)
        {
            terminal::tell(format_args!(
                "warning: {other} holds unfinished work with other settings; it is not used, and you may delete it"
            ));
        }
        Self::open(path.clone()).map_err(Failure::cannot("keep unfinished work in", &path))
    }

    fn open(path: PathBuf) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(&path)?;
        file.try_lock().map_err(|error| match error {
            fs::TryLockError::WouldBlock => io::Error::other("the same command is running already"),
            fs::TryLockError::Error(error) => error,
        })?;
        let mut start = String::new();
        io::Read::read_to_string(&mut io::Read::take(&file, HEADER.len() as u64), &mut start)?;
        let rest = HEADER
            .strip_prefix(&start)
            .ok_or(io::Error::other("it is another kind of file, or of another version"))?;
        file.write_all(rest.as_bytes())?;
        Ok(Self { file, path, length: HEADER.len() as u64, is_cut: false })
    }

    pub(super) fn replay(&self) -> io::Result<Replay> {
        let mut reader = BufReader::new(File::open(&self.path)?);
        reader.seek_relative(HEADER.len() as i64)?;
        Ok(Replay(Some(reader)))
    }

    /// A result that has been replayed stays.
    pub(super) fn confirm(&mut self, bytes: usize) {
        self.length += bytes as u64;
    }

    pub(super) fn add(&mut self, fingerprint: u32, result: &impl Serialize) -> Result<(), Failure> {
        let line = terminal::json(&(fingerprint, result)) + "\n";
        let cut =
            if std::mem::replace(&mut self.is_cut, true) { Ok(()) } else { self.file.set_len(self.length) };
        cut.and_then(|()| self.file.write_all(line.as_bytes())).map_err(Failure::cannot("write", &self.path))
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn has_work(&self) -> bool {
        self.file.metadata().is_ok_and(|file| file.len() > HEADER.len() as u64)
    }

    /// Once the outputs are complete.
    pub(crate) fn remove(self) {
        drop(fs::remove_file(&self.path));
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !self.has_work() {
            drop(fs::remove_file(&self.path));
        }
    }
}

impl Replay {
    pub(super) fn none() -> Self {
        Self(None)
    }

    /// The next result and its bytes, if it is whole and was made from the same item. After the first that is not, none is.
    pub(super) fn next<R: DeserializeOwned>(
        &mut self,
        fingerprint: u32,
        place: impl Fn() -> String,
    ) -> Option<(R, usize)> {
        let mut reader = self.0.take()?;
        let mut line = String::new();
        reader.read_line(&mut line).ok().filter(|_| line.ends_with('\n'))?;
        let (stored, result): (u32, R) = serde_json::from_str(&line).ok()?;
        if stored != fingerprint {
            terminal::tell(format_args!(
                "warning: the input has changed at {}, so the work begins anew there",
                place()
            ));
            return None;
        }
        self.0 = Some(reader);
        Some((result, line.len()))
    }
}
