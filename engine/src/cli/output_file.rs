//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::failure::Failure;

/// Writes beside its target, and takes the target's place only on [`Self::commit`].
pub(super) struct OutputFile {
    writer: BufWriter<File>,
    /// `None` for a device or a pipe, which is written directly.
    draft: Option<TempPath>,
    target: PathBuf,
}

impl OutputFile {
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        Self::open(path).map_err(Failure::cannot("write", path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Ok(Self {
                writer: BufWriter::new(File::create(path)?),
                draft: None,
                target: path.to_owned(),
            });
        }
        // Through a symbolic link, it is the file behind it that is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let (file, draft) = tempfile::Builder::new()
            .prefix(".tabiya")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        existing.map(|existing| file.set_permissions(existing.permissions())).transpose()?;
        Ok(Self { writer: BufWriter::new(file), draft: Some(draft), target })
    }

    pub(super) fn write(&mut self, text: &str) -> Result<(), Failure> {
        self.writer.write_all(text.as_bytes()).map_err(Failure::cannot("write", &self.target))
    }

    pub(super) fn commit(self) -> Result<(), Failure> {
        let Self { writer, draft, target } = self;
        let replace = || -> io::Result<()> {
            let file = writer.into_inner()?;
            let Some(draft) = draft else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            Ok(draft.persist(&target)?)
        };
        replace().map_err(Failure::cannot("write", &target))
    }
}

pub(super) fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    resolve(a) == resolve(b)
}
