//! Checkpoints: all that a run needs to go on. `docs/network.md` describes the format.

mod version_1;
mod version_2;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use bytemuck::{bytes_of_mut, cast_slice_mut};
use tabiya::training::{HEADS, TILE, WIDTHS};

use super::head::LearningHead;
use super::model::Model;
use super::tile::Tile;
use crate::data::write_atomically;

pub const MAGIC: &[u8; 8] = b"TABIYACK";
const VERSION: u32 = 3;

pub enum Checkpoint {
    Trainable(Box<Model>),
    Version1 { network: Vec<u8> },
}

impl Checkpoint {
    pub fn into_model(self) -> Result<Model> {
        match self {
            Self::Trainable(model) => Ok(*model),
            Self::Version1 { .. } => {
                bail!("it holds a version 1 network, of another shape; `convert` makes a network file of it")
            }
        }
    }
}

/// All that is learnt, in the order of the file.
fn state(model: &mut Model) -> Vec<&mut [u8]> {
    let mut parts = vec![
        bytes_of_mut(&mut model.steps),
        bytes_of_mut(&mut model.samples),
        bytes_of_mut(&mut model.progress),
    ];
    for head in &mut model.heads {
        parts.extend([cast_slice_mut(&mut head.sparse), bytes_of_mut(&mut head.tail)]);
    }
    parts.extend(model.tiles.iter_mut().flat_map(Tile::state));
    parts
}

pub fn save(model: &mut Model, path: &Path) -> Result<()> {
    // A resumed run starts with all its rows freshly rounded, and this one must not differ from it.
    model.tiles.iter_mut().for_each(Tile::quantise);
    let fields = [VERSION, model.width() as u32].map(u32::to_le_bytes);
    let mut parts = vec![&MAGIC[..], fields.as_flattened()];
    parts.extend(state(model).into_iter().map(|part| &*part));
    write_atomically(path, &parts)
}

pub fn load(path: &Path) -> Result<Model> {
    let load = || read(&std::fs::read(path)?)?.into_model();
    load().with_context(|| format!("cannot resume from {}", path.display()))
}

pub fn read(file: &[u8]) -> Result<Checkpoint> {
    let header = file.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    let (&version, body) = header.context("it is not a Tabiya checkpoint")?;
    let trainable = |mut model: Model| {
        model.tiles.iter_mut().for_each(Tile::quantise);
        Checkpoint::Trainable(Box::new(model))
    };
    let checkpoint = match u32::from_le_bytes(version) {
        1 => version_1::network(body).map(|network| Checkpoint::Version1 { network }),
        2 => version_2::model(body).map(trainable),
        VERSION => current_model(body).map(trainable),
        other => bail!("its format version is {other}, and this trainer reads 1 to {VERSION}"),
    };
    checkpoint.context("it is damaged: its size is wrong")
}

fn current_model(body: &[u8]) -> Option<Model> {
    let (&width, mut rest) = body.split_first_chunk()?;
    let tiles = WIDTHS.into_iter().find(|&known| known == u32::from_le_bytes(width) as usize)? / TILE;
    let heads = vec![LearningHead::blank(tiles); HEADS];
    let mut model = Model::new((0..tiles).map(|_| Tile::blank()).collect(), heads);
    state(&mut model).into_iter().try_for_each(|part| rest.read_exact(part)).ok()?;
    rest.is_empty().then_some(model)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use tabiya::training::write_weights;

    use super::*;
    use crate::train::model::tests::counted_positions;

    #[test]
    fn a_checkpoint_resumes_exactly_and_a_short_one_is_refused() {
        let mut rng = Rng::with_seed(2);
        let (_, samples) = counted_positions(300, &mut rng);
        let mut model = Model::random(128, &mut rng);
        let file = tempfile::NamedTempFile::new().unwrap();
        model.learn(&samples, 0.01);
        save(&mut model, file.path()).unwrap();
        let mut resumed = load(file.path()).unwrap();
        model.learn(&samples, 0.01);
        resumed.learn(&samples, 0.01);
        assert!(write_weights(&model.weights()) == write_weights(&resumed.weights()));

        let bytes = std::fs::read(file.path()).unwrap();
        assert!(read(&bytes[..bytes.len() - 1]).is_err_and(|error| error.to_string().contains("damaged")));
    }
}
