//! A session's file, which is only ever added to. A change counts once the header has taken it in.

use std::io::{self, Seek, SeekFrom, Write};

use super::contents::Contents;
use super::format::{Batch, Extent, HEADER_BYTES};
use crate::platform::HeldFile;

/// The file is written anew, without what has been replaced, once it has doubled and grown by so much.
const LEAST_WASTE: u64 = 4 << 20;

pub(super) struct Journal {
    file: HeldFile,
    extent: Extent,
    /// About what the file would take without waste.
    live_bytes: u64,
    /// Changes that could not be written yet.
    pub unsaved: Batch,
}

impl Journal {
    /// `contents` are the file's. A new file, or one of an earlier version, is written at once.
    pub(super) fn new(file: HeldFile, contents: &Contents) -> io::Result<Self> {
        let extent = contents.extent.unwrap_or_default();
        let live_bytes = contents.notes.bytes() + contents.studies.bytes();
        let mut journal = Self { file, extent, live_bytes, unsaved: Batch::default() };
        if contents.extent.is_none() {
            journal.rewrite(contents)?;
        }
        Ok(journal)
    }

    pub(super) fn save(&mut self) -> io::Result<()> {
        // What goes into a file that has been deleted is lost with the process.
        if !self.file.is_in_place()? {
            self.compact()?;
        }
        if self.unsaved.is_empty() {
            return Ok(());
        }
        let bytes = borsh::to_vec(&self.unsaved)?;
        let extent = self.extent.followed_by(&bytes);
        self.write_at(HEADER_BYTES + self.extent.length, &bytes)?;
        self.write_at(0, &extent.header()?)?;
        self.extent = extent;
        self.unsaved = Batch::default();
        Ok(())
    }

    /// Nothing is lost if this fails.
    pub(super) fn tidy(&mut self) {
        if self.extent.length > 2 * self.live_bytes + LEAST_WASTE {
            self.live_bytes = self.extent.length;
            self.compact().unwrap_or_else(|error| log::warn!("cannot compact the session: {error}"));
        }
    }

    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let file = &mut self.file.file;
        file.seek(SeekFrom::Start(offset))?;
        file.write_all(bytes)?;
        file.sync_data()
    }

    fn compact(&mut self) -> io::Result<()> {
        self.file.file.rewind()?;
        let contents = Contents::read(&self.file.file).map_err(io::Error::other)?;
        self.rewrite(&contents)
    }

    fn rewrite(&mut self, contents: &Contents) -> io::Result<()> {
        let body = contents.to_body()?;
        let extent = Extent::default().followed_by(&body);
        self.file.replace(&[&extent.header()?, &body])?;
        self.extent = extent;
        self.live_bytes = extent.length;
        Ok(())
    }
}
