//! Opening what people have saved: plain or compressed, in any encoding.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use crate::failure::Failure;

pub(crate) type Bytes = Box<dyn Read + Send>;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct EncodingArgument {
    /// The file's code page, such as windows-1251 [default: UTF-8, UTF-16 or Latin-1]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("write a label like windows-1250, iso-8859-2, koi8-r or gbk")
}

/// A file to read, or stdin for `-`.
#[derive(Clone)]
pub(crate) struct Input {
    pub path: PathBuf,
    pub encoding: EncodingArgument,
}

impl Input {
    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Tells the input apart from other files, if it is a regular one.
    pub(crate) fn identity(&self) -> Option<Handle> {
        if self.is_stdin() { regular(Handle::stdin()) } else { identity(&self.path) }
    }

    /// The text, as a stream.
    pub(crate) fn open(&self) -> Result<Bytes, Failure> {
        if self.identity().is_some_and(|input| Some(input) == regular(Handle::stdout())) {
            return Err(Failure::new(format_args!(
                "the output is sent to {}, which is also the input",
                self.path.display()
            )));
        }
        let bytes = self.unpack().map_err(Failure::cannot("read", &self.path))?;
        Ok(match self.encoding.encoding {
            None => bytes,
            encoding => {
                Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).build(bytes))
            }
        })
    }

    fn unpack(&self) -> io::Result<Bytes> {
        let mut bytes = BufReader::new(if self.is_stdin() {
            Box::new(io::stdin()) as Bytes
        } else {
            Box::new(File::open(&self.path)?)
        });
        Ok(match packing(bytes.fill_buf()?) {
            Some("gz") => Box::new(flate2::bufread::MultiGzDecoder::new(bytes)),
            Some("bz2") => Box::new(bzip2::bufread::MultiBzDecoder::new(bytes)),
            Some("zst") => Box::new(zstd::Decoder::with_buffer(bytes)?),
            Some("zip") if !self.is_stdin() && self.path.is_file() => unzip(File::open(&self.path)?)?,
            Some(other) => return Err(io::Error::other(format!("unpack this {other} archive first"))),
            None => Box::new(bytes),
        })
    }
}

pub(crate) const PACKINGS: [&str; 7] = ["gz", "bz2", "zst", "zip", "xz", "7z", "rar"];

/// How a file that begins so is compressed.
pub(crate) fn packing(start: &[u8]) -> Option<&'static str> {
    infer::get(start).map(|kind| kind.extension()).filter(|extension| PACKINGS.contains(extension))
}

/// Tells a regular file apart from others, under any of its names.
pub(crate) fn identity(path: &Path) -> Option<Handle> {
    // Opening a pipe could block for ever.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

pub(crate) fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}

/// The chess files of an archive, or else all its files, one after the other.
fn unzip(file: File) -> io::Result<Bytes> {
    let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
    let (reader, mut writer) = io::pipe()?;
    let copy = move || {
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let name = String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).to_lowercase();
            let is_chess = [".pgn", ".epd", ".fen", ".csv"].iter().any(|end| name.ends_with(end));
            members.extend((!name.starts_with("__macosx/")).then_some((index, is_chess)));
        }
        let has_chess = members.iter().any(|&(_, is_chess)| is_chess);
        for (index, _) in members.into_iter().filter(|&(_, is_chess)| is_chess == has_chess) {
            let member = archive.by_index(index)?;
            let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(member);
            io::copy(&mut text.chain(&b"\n\n"[..]), &mut writer)?;
        }
        Ok(())
    };
    Ok(Box::new(reader.chain(Verdict(Some(thread::Builder::new().spawn(copy)?)))))
}

/// Stands behind what a thread has written, and passes on its error.
struct Verdict(Option<JoinHandle<io::Result<()>>>);

impl Read for Verdict {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0
            .take()
            .map_or(Ok(()), |thread| thread.join().unwrap_or(Err(io::ErrorKind::InvalidData.into())))
            .map(|()| 0)
    }
}
