//! A network that is ready to run. All threads share its weights, and each has a forward pass of its own.

use std::{io::Read, sync::Arc};

use bytemuck::Zeroable;
use once_cell::sync::Lazy;
use tabiya_rules::Position;

use super::accumulator::Accumulators;
use super::first_layer::FirstLayer;
use super::format::{self, Contents, NetworkError, version_1};
use super::head::{self, ReadyHead};
use super::path::Path;
use super::shape::{HEADS, OUTPUT_ONE, TILE, head_index};
use super::wdl;
use super::weights::Weights;
use crate::platform::{cpu::Cpu, memory::LargeBox, network_file};

/// One thread's way through a network.
pub(crate) trait Forward: Send {
    /// The output for `position`, which is the end of `path`, in the search's units.
    fn units(&mut self, path: &mut Path, position: &Position) -> i32;
}

/// A checked network, of any version and width.
#[derive(Clone)]
pub(crate) struct Network {
    new_forward: Arc<NewForward>,
    checksum: u32,
}

type NewForward = dyn Fn(Cpu) -> Box<dyn Forward> + Send + Sync;

impl Network {
    /// The network inside the binary.
    pub(crate) fn embedded() -> Self {
        static NETWORK: Lazy<Network> = Lazy::new(|| {
            Network::from_bytes(&network_file()).expect("the binary was built with a sound network")
        });
        NETWORK.clone()
    }

    pub(crate) fn load(path: &std::path::Path) -> Result<Self, NetworkError> {
        // Opening a pipe could block for ever.
        if !path.metadata()?.is_file() {
            return Err(NetworkError::NotANetwork);
        }
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(format::MOST_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (contents, checksum) = format::read(bytes)?;
        let new_forward: Arc<NewForward> = match contents {
            Contents::Version1(weights) => {
                let weights = Arc::new(weights);
                Arc::new(move |_| Box::new(weights.clone()))
            }
            Contents::Current(weights) => match weights.width() / TILE {
                1 => prepare::<1>(&weights)?,
                2 => prepare::<2>(&weights)?,
                4 => prepare::<4>(&weights)?,
                6 => prepare::<6>(&weights)?,
                _ => unreachable!("the formats admit only the widths in `shape`"),
            },
        };
        Ok(Self { new_forward, checksum })
    }

    /// Tells one network from another.
    pub(crate) fn checksum(&self) -> u32 {
        self.checksum
    }

    pub(super) fn forward(&self, cpu: Cpu) -> Box<dyn Forward> {
        (self.new_forward)(cpu)
    }
}

/// The weights, laid out for speed.
#[derive(Zeroable)]
struct Layers<const TILES: usize> {
    first: FirstLayer<TILES>,
    heads: [ReadyHead<TILES>; HEADS],
}

fn prepare<const TILES: usize>(weights: &Weights) -> Result<Arc<NewForward>, NetworkError> {
    let mut layers = LargeBox::<Layers<TILES>>::zeroed().ok_or(NetworkError::Memory)?;
    layers.first.set(weights);
    for (ready, head) in layers.heads.iter_mut().zip(&weights.heads) {
        *ready = ReadyHead::new(head);
    }
    let layers = Arc::new(layers);
    Ok(Arc::new(move |cpu| {
        Box::new(Incremental { accumulators: Accumulators::new(&layers.first), layers: layers.clone(), cpu })
    }))
}

struct Incremental<const TILES: usize> {
    layers: Arc<LargeBox<Layers<TILES>>>,
    accumulators: Accumulators<TILES>,
    cpu: Cpu,
}

impl<const TILES: usize> Forward for Incremental<TILES> {
    fn units(&mut self, path: &mut Path, position: &Position) -> i32 {
        self.cpu.run_wide(
            #[inline(always)]
            |cpu| {
                let Layers { first, heads } = &**self.layers;
                let sums = self.accumulators.sums(cpu, first, path, position);
                let us = position.side_to_move();
                let products = head::multiply([&sums[us], &sums[!us]]);
                let output = heads[head_index(position.occupied().count())].apply(cpu, &products);
                (output * OUTPUT_ONE as f32) as i32
            },
        )
    }
}

impl Forward for Arc<LargeBox<version_1::Weights>> {
    fn units(&mut self, _: &mut Path, position: &Position) -> i32 {
        wdl::units_of(self.centipawns(position))
    }
}
