//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::failure::Failure;

/// Takes its target's place only on [`Self::commit`].
pub(super) struct OutputFile {
    sink: Sink,
    path: PathBuf,
}

enum Sink {
    Draft(BufWriter<AtomicWriteFile>),
    /// A device or a pipe cannot be replaced.
    Direct(File),
}

impl OutputFile {
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        let sink = if path.exists() && !path.is_file() {
            File::create(path).map(Sink::Direct)
        } else {
            // Through a symbolic link, it is the file behind it that is replaced.
            AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))
                .map(BufWriter::new)
                .map(Sink::Draft)
        };
        Ok(Self { sink: sink.map_err(Failure::cannot("write", path))?, path: path.to_owned() })
    }

    pub(super) fn write(&mut self, text: &str) -> Result<(), Failure> {
        match &mut self.sink {
            Sink::Draft(draft) => draft.write_all(text.as_bytes()),
            Sink::Direct(file) => file.write_all(text.as_bytes()),
        }
        .map_err(Failure::cannot("write", &self.path))
    }

    pub(super) fn commit(self) -> Result<(), Failure> {
        let Sink::Draft(draft) = self.sink else { return Ok(()) };
        draft
            .into_inner()
            .map_err(io::Error::from)
            .and_then(AtomicWriteFile::commit)
            .map_err(Failure::cannot("write", &self.path))
    }
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    resolve(a) == resolve(b)
}
