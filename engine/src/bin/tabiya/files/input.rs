//! Opening what people have saved: plain or compressed, in any encoding.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use same_file::Handle;
use tabiya::rules::text::{FileLines, Lines};

use super::unpack::{self, Archive, Bytes, PACKINGS};
use crate::failure::Failure;
use crate::terminal;

/// The members of an archive that hold games, and those that hold positions.
pub(crate) const GAMES: &[&str] = &["pgn", "txt"];
pub(crate) const POSITIONS: &[&str] = &["epd", "fen", "csv", "tsv", "txt"];

#[derive(clap::Args, Clone, Copy, Debug)]
pub(crate) struct EncodingArgument {
    /// The file's code page, such as windows-1251 [default: guessed]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("write a label like windows-1250, iso-8859-2, koi8-r or gbk")
}

/// One text to read: a file, a member of an archive, or stdin for `-`.
#[derive(Clone)]
pub(crate) struct Input {
    pub path: PathBuf,
    member: Option<(usize, String)>,
    encoding: EncodingArgument,
}

impl Input {
    pub(crate) fn all_of(
        paths: &[PathBuf],
        encoding: EncodingArgument,
        extensions: &[&str],
    ) -> Result<Vec<Self>, Failure> {
        let inputs: Result<Vec<_>, _> =
            paths.iter().map(|path| Self::all_in(path, encoding, extensions)).collect();
        Ok(inputs?.concat())
    }

    /// The texts in a file. Of an archive, those with one of these extensions, or all if it has none such.
    fn all_in(path: &Path, encoding: EncodingArgument, extensions: &[&str]) -> Result<Vec<Self>, Failure> {
        let file = Self { path: path.to_owned(), member: None, encoding };
        if file.identity().is_some_and(|input| Some(input) == regular(Handle::stdout())) {
            return Err(Failure::new(format_args!(
                "the output is sent to {}, which is also the input",
                path.display()
            )));
        }
        // A missing file must not wait its turn behind hours of work.
        if !file.is_stdin() {
            path.metadata().map_err(file.cannot_read())?;
        }
        if file.packing().map_err(file.cannot_read())? != Some("zip") {
            return Ok(vec![file]);
        }
        let mut members = file.members().map_err(file.cannot_read())?;
        if members.iter().any(|(_, name)| is_wanted(name, extensions)) {
            for (_, name) in members.extract_if(.., |(_, name)| !is_wanted(name, extensions)) {
                terminal::tell(format_args!("note: {name} in {} is skipped, for its name", path.display()));
            }
        }
        Ok(members.into_iter().map(|member| Self { member: Some(member), ..file.clone() }).collect())
    }

    /// The same file under another name, as stdin may have.
    pub(crate) fn at(&self, path: &Path) -> Self {
        Self { path: path.to_owned(), ..self.clone() }
    }

    pub(crate) fn name(&self) -> PathBuf {
        self.member
            .as_ref()
            .map_or(self.path.clone(), |(_, name)| format!("{}/{name}", self.path.display()).into())
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Whether it can be read more than once.
    pub(crate) fn is_file(&self) -> bool {
        !self.is_stdin() && self.path.is_file()
    }

    /// Tells the input apart from other files, if it is a regular one.
    pub(crate) fn identity(&self) -> Option<Handle> {
        identity_of_input(&self.path)
    }

    /// How the file is compressed, if it is a regular one.
    pub(crate) fn packing(&self) -> io::Result<Option<&'static str>> {
        let mut start = Vec::new();
        if self.is_file() {
            File::open(&self.path)?.take(1 << 13).read_to_end(&mut start)?;
        }
        Ok(unpack::packing(&start))
    }

    pub(crate) fn lines(&self) -> Result<FileLines<Bytes>, Failure> {
        let bytes = self.bytes().and_then(unpack::decompress).map_err(self.cannot_read())?;
        Ok(Lines::of_file_in(bytes, self.encoding.encoding))
    }

    pub(crate) fn cannot_read<E: std::fmt::Display>(&self) -> impl Fn(E) -> Failure + use<E> {
        let name = self.name();
        move |error| Failure::cannot("read", &name)(error)
    }

    fn bytes(&self) -> io::Result<Bytes> {
        match &self.member {
            Some((index, _)) => unpack::member(self.archive()?, *index),
            None if self.is_stdin() => Ok(Box::new(io::stdin())),
            None => Ok(Box::new(File::open(&self.path)?)),
        }
    }

    fn archive(&self) -> io::Result<Archive> {
        Ok(Archive::new(Arc::new(File::open(&self.path)?))?)
    }

    fn members(&self) -> io::Result<Vec<(usize, String)>> {
        let mut archive = self.archive()?;
        let mut members = Vec::new();
        for index in 0..archive.len() {
            let name = String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).into_owned();
            members.extend((!name.starts_with("__MACOSX/") && !name.ends_with('/')).then_some((index, name)));
        }
        Ok(members)
    }
}

pub(crate) fn names(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}

fn is_wanted(name: &str, extensions: &[&str]) -> bool {
    let name = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    let extension = name.rsplit('.').find(|part| !PACKINGS.contains(part)).unwrap_or_default();
    extensions.contains(&extension)
        && !["readme", "licen", "copying"].iter().any(|start| name.starts_with(start))
}

/// Tells a regular file apart from others, under any of its names.
pub(crate) fn identity(path: &Path) -> Option<Handle> {
    // Opening a pipe could block for ever.
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The same where `-` is stdin.
pub(crate) fn identity_of_input(path: &Path) -> Option<Handle> {
    if path == Path::new("-") { regular(Handle::stdin()) } else { identity(path) }
}

pub(crate) fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}
