//! Compressed files, and the members of an archive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use flate2::bufread::GzDecoder;

pub(crate) type Bytes = Box<dyn Read + Send>;
pub(super) type Archive = zip::ZipArchive<Arc<File>>;

pub(crate) const PACKINGS: [&str; 7] = ["gz", "bz2", "zst", "zip", "xz", "7z", "rar"];
/// As `zstd --long=30` makes it: a window of 1 GB.
const LARGEST_WINDOW_LOG: u32 = 30;

/// How a file that begins so is compressed.
pub(crate) fn packing(start: &[u8]) -> Option<&'static str> {
    infer::get(start).map(|kind| kind.extension()).filter(|extension| PACKINGS.contains(extension))
}

/// The bytes themselves, if they are not compressed.
pub(super) fn decompress(bytes: Bytes) -> io::Result<Bytes> {
    let mut bytes = BufReader::new(bytes);
    Ok(match packing(bytes.fill_buf()?) {
        Some("gz") => Box::new(PaddedGz(Some(GzDecoder::new(bytes)))),
        Some("bz2") => Box::new(bzip2::bufread::MultiBzDecoder::new(bytes)),
        Some("zst") => {
            let mut decoder = zstd::Decoder::with_buffer(bytes)?;
            decoder.window_log_max(LARGEST_WINDOW_LOG)?;
            Box::new(decoder)
        }
        Some(other) => return Err(io::Error::other(format!("unpack this {other} archive first"))),
        None => Box::new(bytes),
    })
}

/// The members of a gzip file, which tapes and some servers fill up with zeros.
struct PaddedGz(Option<GzDecoder<BufReader<Bytes>>>);

impl Read for PaddedGz {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                self.0 = Some(member);
                return Ok(count);
            }
            let mut rest = member.into_inner();
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            self.0 = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// A member borrows its archive, so a thread holds both and passes the bytes on.
pub(super) fn member(mut archive: Archive, index: usize) -> io::Result<Bytes> {
    let (reader, mut writer) = io::pipe()?;
    let copy = move || io::copy(&mut archive.by_index(index)?, &mut writer).map(drop);
    Ok(Box::new(reader.chain(Verdict(Some(thread::Builder::new().spawn(copy)?)))))
}

/// Stands behind what a thread has written, and passes on its error.
struct Verdict(Option<JoinHandle<io::Result<()>>>);

impl Read for Verdict {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        let outcome = self.0.take().map_or(Ok(Ok(())), JoinHandle::join);
        outcome.unwrap_or(Err(io::ErrorKind::InvalidData.into())).map(|()| 0)
    }
}
