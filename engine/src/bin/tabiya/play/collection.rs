//! Adding a game to a file of the player's.

use std::error::Error;
use std::path::Path;

use tabiya::rules::pgn::Record;
use tabiya::show::text;

use crate::failure::Failure;
use crate::files::{output::OutputFile, unpack};

pub(super) fn add(file: &str, record: &Record) -> Result<String, Box<dyn Error>> {
    if file.is_empty() {
        return Err("save needs the name of a file".into());
    }
    // A file may be the player's whole collection, so the game goes after what is there.
    let path = Path::new(file);
    let earlier = if path.is_file() {
        std::fs::read(path).map_err(Failure::cannot("add to", path))?
    } else {
        Vec::new()
    };
    if unpack::packing(&earlier).is_some() || earlier.contains(&0) {
        return Err(format!("cannot add to {file}: it is compressed, UTF-16 or no text at all").into());
    }
    let mut output = OutputFile::create(path)?;
    let gap = if earlier.is_empty() || earlier.ends_with(b"\n\n") { "" } else { "\n\n" };
    output.write(&earlier)?;
    output.write(format!("{gap}{record}"))?;
    output.commit()?;
    Ok(format!("{} {}.", if earlier.is_empty() { "Saved to" } else { "Added to" }, text::harmless(file)))
}
