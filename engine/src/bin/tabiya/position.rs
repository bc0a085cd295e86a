//! The arguments that name a position: a FEN, a link, or a game in PGN, and moves from there.

use std::path::Path;

use tabiya::rules::pgn::Record;
use tabiya::rules::{Game, Variant};

use super::arguments::up_to;
use super::failure::Failure;
use super::files::input::{EncodingArgument, Input};
use super::{lichess, pasted, terminal};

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
    pub(super) fn input(&self, encoding: EncodingArgument) -> Option<Input> {
        let [name] = &self.fen[..] else { return None };
        let is_file = name == "-"
            || (name != "startpos" && Path::new(name).exists())
            || name.to_lowercase().ends_with(".pgn");
        is_file.then(|| Input { path: name.into(), encoding })
    }

    pub(super) fn game(&self) -> Result<Game, Failure> {
        self.game_in(EncodingArgument { encoding: None })
    }

    /// `--ply` counts in the PGN, so that `--moves` can branch off there. Without a PGN it counts in the moves.
    pub(super) fn game_in(&self, encoding: EncodingArgument) -> Result<Game, Failure> {
        let text = if self.fen.is_empty() { "startpos".to_owned() } else { self.fen.join(" ") };
        let (number, moves) = (self.game.unwrap_or(1), self.moves.as_deref().unwrap_or_default());
        let (record, has_more) = if let Some(input) = self.input(encoding) {
            pasted::read_pgn(input.open()?, number).map_err(Failure::cannot("read", &input.path))?
        } else if lichess::read_url(&text).is_none() && pasted::is_pgn(&text) {
            pasted::read_pgn(text.as_bytes(), number).map_err(bad_pgn)?
        } else {
            let game = play_moves(self.start(&text)?, moves)?;
            if self.ply.is_none() {
                return Ok(game);
            }
            return pasted::play_out(&Record::from_game(&game, Vec::new()), self.ply).map_err(Failure::new);
        };
        if has_more && self.game.is_none() {
            terminal::tell("note: this is the first of several games; --game N takes another");
        }
        play_moves(play_out(&record, self.ply)?, moves)
    }

    fn start(&self, text: &str) -> Result<Game, Failure> {
        let Some(link) = lichess::read_url(text).transpose().map_err(Failure::new)? else {
            return pasted::read_fen(text, self.variant()).map_err(Failure::new);
        };
        let variant = if link.is_chess960 { Variant::Chess960 } else { self.variant() };
        let words: Vec<_> = move_words(&link.moves).take(link.ply.unwrap_or(usize::MAX)).collect();
        play_moves(pasted::read_fen(&link.fen, variant).map_err(Failure::new)?, &words.join(" "))
    }
}

fn bad_pgn(cause: String) -> Failure {
    Failure::new(format_args!("bad PGN: {cause}"))
}

fn play_out(record: &Record, plies: Option<usize>) -> Result<Game, Failure> {
    record.warnings.iter().for_each(|warning| terminal::tell(format_args!("warning: {warning}")));
    pasted::play_out(record, plies).map_err(Failure::new)
}

/// The moves in a list, without move numbers, commas or a result.
pub(super) fn move_words(list: &str) -> impl Iterator<Item = &str> {
    let is_number_mark = |c| c == '.' || c == '…';
    let words = list.split(|c: char| c.is_whitespace() || c == ',').map(move |word| {
        let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.starts_with(is_number_mark) { rest.trim_start_matches(is_number_mark) } else { word }
    });
    words.filter(|word| !matches!(*word, "" | "e.p." | "*" | "1-0" | "0-1" | "1/2-1/2"))
}

fn play_moves(mut game: Game, list: &str) -> Result<Game, Failure> {
    if list.contains(['{', '(', '[', '$']) {
        return play_annotated_moves(game, list);
    }
    for word in move_words(list) {
        let position = game.position();
        let (number, side) = (position.fullmove_number(), position.side_to_move());
        let mv = position
            .parse_move(word)
            .map_err(|error| Failure::new(format_args!("{side}'s move {number}: {error}")))?;
        game.play_on(mv).map_err(Failure::new)?;
    }
    Ok(game)
}

fn play_annotated_moves(mut game: Game, text: &str) -> Result<Game, Failure> {
    let is_whole_game = text.trim_start().starts_with('[');
    let tag = if is_whole_game { String::new() } else { format!("[FEN \"{}\"] ", game.position()) };
    let (record, _) = pasted::read_pgn((tag + text).as_bytes(), 1).map_err(bad_pgn)?;
    let sequel = play_out(&record, None)?;
    if sequel.start().key() != game.position().key() {
        return Ok(sequel);
    }
    sequel.moves().iter().try_for_each(|&mv| game.play_on(mv)).map_err(Failure::new)?;
    Ok(game)
}
