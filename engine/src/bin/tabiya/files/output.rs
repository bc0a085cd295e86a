//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;
use tabiya::Session;

use super::input::{identity, regular};
use super::unpack::PACKINGS;
use crate::failure::Failure;

/// Takes its target's place only on [`Self::commit`].
pub(crate) struct OutputFile {
    sink: Sink,
    path: PathBuf,
}

enum Sink {
    Draft(BufWriter<AtomicWriteFile>),
    /// A device or a pipe cannot be replaced.
    Direct(File),
}

impl OutputFile {
    pub(crate) fn create(path: &Path) -> Result<Self, Failure> {
        Ok(Self { sink: Self::open(path).map_err(Failure::cannot("write", path))?, path: path.to_owned() })
    }

    fn open(path: &Path) -> io::Result<Sink> {
        if PACKINGS
            .iter()
            .any(|&packing| path.extension().is_some_and(|end| end.eq_ignore_ascii_case(packing)))
        {
            return Err(io::Error::other("its name promises compression, and Tabiya writes plain files"));
        }
        refuse_session(path)?;
        match fs::metadata(path) {
            Ok(existing) if !existing.is_file() => return File::create(path).map(Sink::Direct),
            // Replacing a file needs only the right to its folder, so its own protection must be asked for.
            Ok(existing) if existing.permissions().readonly() => {
                return Err(io::Error::other("it is write-protected"));
            }
            Ok(_) => drop(File::options().append(true).open(path)?),
            Err(_) => {}
        }
        Ok(Sink::Draft(BufWriter::new(AtomicWriteFile::open(resolve(path))?)))
    }

    pub(crate) fn replaces_something(&self) -> bool {
        self.path.metadata().is_ok_and(|file| file.len() > 0)
    }

    pub(crate) fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        match &mut self.sink {
            Sink::Draft(draft) => draft.write_all(bytes.as_ref()),
            Sink::Direct(file) => file.write_all(bytes.as_ref()),
        }
        .map_err(Failure::cannot("write", &self.path))
    }

    pub(crate) fn commit(self) -> Result<(), Failure> {
        let Sink::Draft(draft) = self.sink else { return Ok(()) };
        refuse_session(&self.path)
            .and_then(|()| Ok(draft.into_inner()?))
            .and_then(AtomicWriteFile::commit)
            .map_err(Failure::cannot("write", &self.path))
    }
}

fn refuse_session(path: &Path) -> io::Result<()> {
    if Session::is_at(path) {
        Err(io::Error::other("it is a session, whose analysis would be lost"))
    } else {
        Ok(())
    }
}

/// The file that a path leads to, through symbolic links, whether or not it exists yet.
fn resolve(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let end = std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS).last();
    end.and_then(|end| Some(end.parent()?.canonicalize().ok()?.join(end.file_name()?)))
        .unwrap_or(path.to_owned())
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    resolve(a) == resolve(b) || identity(a).is_some_and(|a| Some(a) == identity(b))
}

/// Refuses flags that name one file twice, or name the file of `input` or of stdout.
pub(crate) fn check_distinct(
    outputs: &[(&str, Option<&Path>)],
    input: Option<Handle>,
) -> Result<(), Failure> {
    let given: Vec<_> = outputs.iter().filter_map(|&(flag, path)| Some((flag, path?))).collect();
    let taken = [("the input", input), ("stdout", regular(Handle::stdout()))];
    for (index, &(flag, path)) in given.iter().enumerate() {
        let by_flag =
            given[..index].iter().find(|(_, other)| is_same_file(path, other)).map(|(flag, _)| flag);
        let by_stream =
            taken.iter().find(|(_, file)| file.is_some() && *file == identity(path)).map(|(name, _)| name);
        if let Some(other) = by_flag.or(by_stream) {
            return Err(Failure::new(format_args!(
                "{flag} would overwrite {}, the file of {other}",
                path.display()
            )));
        }
    }
    Ok(())
}
