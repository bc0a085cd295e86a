//! The arguments that name a position: a FEN, a link, or a game in PGN, and moves from there.

use std::path::Path;

use tabiya::paste::{self, Pasted};
use tabiya::rules::pgn::{Reader, Record, Warning};
use tabiya::rules::{Game, Variant};

use super::arguments::up_to;
use super::failure::Failure;
use super::files::input::{self, EncodingArgument, Input};
use super::terminal;

#[derive(clap::Args, Clone, Default)]
pub(super) struct PositionArguments {
    /// A FEN, quoted or not; a Lichess analysis URL; or a game, as a PGN file or as text [default: the start position]
    #[arg(value_name = "FEN", allow_negative_numbers = true)]
    pub fen: Vec<String>,
    /// Moves to play from there, in SAN or UCI notation, such as "1. e4 e5 2. Nf3"
    #[arg(long)]
    pub moves: Option<String>,
    /// Take the game as it stood after this many half-moves [default: all]
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Take this game of the PGN [default: 1]
    #[arg(long, value_name = "N", value_parser = up_to::<usize>(usize::MAX))]
    pub game: Option<usize>,
    /// Read castling rights as Chess960, and write castling as king-takes-rook
    #[arg(long)]
    pub chess960: bool,
}

impl PositionArguments {
    pub(super) fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }

    /// The PGN file, if one is named.
    pub(super) fn file(&self) -> Option<&Path> {
        let [name] = &self.fen[..] else { return None };
        let is_file = name == "-"
            || (name != "startpos" && Path::new(name).exists())
            || name.to_lowercase().ends_with(".pgn");
        is_file.then_some(Path::new(name))
    }

    pub(super) fn game(&self) -> Result<Game, Failure> {
        Ok(self.game_and_record(EncodingArgument { encoding: None })?.0)
    }

    /// `--ply` counts in the PGN, so that `--moves` can branch off there. Without a PGN it counts in the moves.
    pub(super) fn game_and_record(&self, encoding: EncodingArgument) -> Result<(Game, Record), Failure> {
        let text = if self.fen.is_empty() { "startpos".to_owned() } else { self.fen.join(" ") };
        let number = self.game.unwrap_or(1);
        let pasted = match self.file() {
            Some(path) => {
                let texts = Input::all_of(&[path.to_owned()], encoding, input::GAMES)?;
                let readers = texts.iter().map(|text| text.lines().map(Reader::from_lines));
                let entries = readers.collect::<Result<Vec<_>, _>>()?.into_iter().flatten();
                paste::choose(entries, number).map_err(Failure::cannot("read", path))?
            }
            None => paste::read(&text, self.variant(), number)?,
        };
        if pasted.has_more && self.game.is_none() {
            terminal::tell("note: this is the first of several games; --game N takes another");
        }
        warn(&pasted.record.warnings);
        let mut game = pasted.game(self.ply.filter(|_| pasted.is_pgn))?;
        warn(&paste::play(&mut game, self.moves.as_deref().unwrap_or_default())?);
        if self.ply.is_some() && !pasted.is_pgn {
            game = Pasted::from(&game).game(self.ply)?;
        }
        let mut record = pasted.record;
        record.tags.retain(|_| pasted.is_pgn);
        Ok((game, record))
    }
}

fn warn(warnings: &[Warning]) {
    warnings.iter().for_each(|warning| terminal::tell(format_args!("warning: {warning}")));
}
