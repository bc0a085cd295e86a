//! The input, when the annotated games are to take its place.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8};

use crate::failure::Failure;
use crate::files::input::Input;

pub(super) struct Original {
    path: PathBuf,
    stamp: Option<(u64, SystemTime)>,
    /// A code page is only ever guessed, so the file stays in it. Its letters then stay even if the guess is wrong.
    encoding: &'static Encoding,
}

impl Original {
    pub(super) fn new(path: &Path, input: &Input) -> Result<Self, Failure> {
        let refusal = Failure::cannot("replace", path);
        if input.at(path).packing().map_err(input.cannot_read())?.is_some() {
            return Err(refusal("it is compressed, and Tabiya writes plain files"));
        }
        let stamp = stamp(path);
        let mut lines = input.at(path).lines()?;
        let mut is_writable = true;
        while let Some(line) = lines.next().transpose().map_err(input.cannot_read())? {
            is_writable &= !lines.encoding().encode(&line.text).2;
        }
        Ok(Self {
            path: path.to_owned(),
            stamp,
            encoding: if is_writable { lines.encoding().output_encoding() } else { UTF_8 },
        })
    }

    pub(super) fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        // The only letters of ours beyond ASCII are in the names of openings, where they can be spared.
        let is_writable = |letter: &char| !self.encoding.encode(letter.encode_utf8(&mut [0; 4])).2;
        match self.encoding.encode(text) {
            (bytes, _, false) => bytes,
            _ => {
                self.encoding.encode(&text.replace(|letter| !is_writable(&letter), "?")).0.into_owned().into()
            }
        }
    }

    pub(super) fn check_unchanged(&self) -> Result<(), Failure> {
        let refusal = Failure::cannot("replace", &self.path);
        if stamp(&self.path) == self.stamp {
            Ok(())
        } else {
            Err(refusal("another program has changed it during the review"))
        }
    }
}

fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}
