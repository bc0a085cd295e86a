//! The kit for training on a graphics card: the teacher, the policy, the games and the numbering of the inputs, as
//! plain arrays in a safetensors file. Each has the name and the layout that `scripts/gpu/kernels` declares for it.

use std::path::PathBuf;

use anyhow::Result;
use bytemuck::{Pod, cast_slice};
use fastrand::Rng;
use safetensors::tensor::{Dtype, TensorView};
use tabiya::training::numbering::{COUPLES, couple_input, families};
use tabiya_rules::{Color, Move, Piece, Position, Square};

use crate::data::{self, Sample};
use crate::label::{LAST_PLY, School, TeacherNetwork, openings};
use crate::yardstick;

const VERSION: u8 = 1;
const INVENTED_STARTS: usize = 400_000;

#[derive(clap::Args)]
pub struct Options {
    /// The teacher's network file.
    #[arg(long)]
    teacher_network: PathBuf,
    /// PGN files of real games, from whose positions most games start.
    #[arg(long, num_args = 1.., required = true)]
    games: Vec<PathBuf>,
    /// The kit to write.
    #[arg(long)]
    output: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let school = School::open(&options.teacher_network, &options.games)?;
    let mut kit = Kit::default();
    kit.add("tabiya_kit_version", [VERSION]);
    kit.add_numbering();
    kit.add_teacher(&school.teacher);
    kit.add_games(&school);
    let yardstick = yardstick::samples();
    kit.add("yardstick_boards", yardstick.iter().map(planes));
    kit.add("yardstick_scores", yardstick.iter().map(|sample| sample.centipawns));
    data::write_atomically(&options.output, &[&kit.file()?])
}

#[derive(Default)]
struct Kit {
    /// The name of each, the size of an item, and the items.
    arrays: Vec<(&'static str, usize, Vec<u8>)>,
}

impl Kit {
    fn add<T: Pod>(&mut self, name: &'static str, items: impl IntoIterator<Item = T>) {
        let items: Vec<T> = items.into_iter().collect();
        self.arrays.push((name, size_of::<T>(), cast_slice(&items).to_vec()));
    }

    fn add_numbering(&mut self) {
        let placements =
            || Piece::ALL.into_iter().flat_map(|piece| Square::ALL.map(|square| (piece, square)));
        let couples = placements().flat_map(|first| {
            placements().map(move |second| couple_input([first.0, second.0], [first.1, second.1]))
        });
        self.add("couple_numbers", couples.map(|input| (input as usize - COUPLES.start) as u16));
        let members = families().into_iter().zip(0_u16..);
        self.add("family_of", members.flat_map(|(inputs, family)| inputs.map(move |_| family)));
    }

    fn add_teacher(&mut self, teacher: &TeacherNetwork) {
        self.add("teacher_biases", teacher.biases.iter().copied());
        self.add("teacher_rows", teacher.rows.iter().flatten().copied());
        self.add("teacher_shortcuts", teacher.shortcuts.iter().copied());
        let heads = || teacher.heads.iter();
        self.add("teacher_first_biases", heads().map(|head| head.first.biases));
        self.add("teacher_first_weights", heads().flat_map(|head| head.first.weights.clone()));
        self.add("teacher_second_biases", heads().map(|head| head.second.biases));
        self.add("teacher_second_weights", heads().flat_map(|head| head.second.weights.clone()));
        self.add("teacher_output_biases", heads().map(|head| head.output_bias));
        self.add("teacher_output_weights", heads().map(|head| head.output));
        self.add("teacher_output_per_pawn", [teacher.shape.output_per_pawn]);
    }

    fn add_games(&mut self, school: &School) {
        let board = |position: &Position| planes(&Sample::new(position, 0));
        let games = &school.library.games;
        self.add("policy_log_strengths", school.policy.strengths.iter().map(|strength| strength.ln()));
        self.add("real_starts", games.iter().map(|game| board(&game.start)));
        self.add(
            "real_moves",
            games.iter().map(|game| moves_as_seen(game.start.side_to_move(), &game.moves)),
        );
        let mut rng = Rng::with_seed(0);
        self.add("invented_starts", (0..INVENTED_STARTS).map(|_| board(&openings::random_start(&mut rng))));
    }

    fn file(&self) -> Result<Vec<u8>> {
        let tensors = self.arrays.iter().map(|(name, size, bytes)| {
            Ok((*name, TensorView::new(Dtype::U8, vec![bytes.len() / size, *size], bytes)?))
        });
        Ok(safetensors::serialize(tensors.collect::<Result<Vec<_>>>()?, None)?)
    }
}

/// The opponent's squares, and the three bits of each piece's role, counted from 1.
fn planes(sample: &Sample) -> [u64; 4] {
    let mut planes = [0; 4];
    for (square, piece) in sample.placements() {
        let code = piece.index() as u64 + 2;
        (0..4).for_each(|plane| planes[plane] |= (code >> plane & 1) << square.index());
    }
    planes
}

/// Each move from its mover's back rank: the origin, the target and the promotion's role. Zeros follow the last.
fn moves_as_seen(mut mover: Color, moves: &[Move]) -> [u16; LAST_PLY] {
    let mut codes = [0; LAST_PLY];
    for (code, mv) in codes.iter_mut().zip(moves) {
        let [from, to] = [mv.from(), mv.to()].map(|square| square.relative_to(mover) as u16);
        *code = from | to << 6 | mv.promotion().map_or(0, |role| role as u16) << 12;
        mover = !mover;
    }
    codes
}
