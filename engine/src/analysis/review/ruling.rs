//! Recorded results that the Laws overturn.

use tabiya_rules::pgn::Record;
use tabiya_rules::{Color, Ending, Game};

/// How a game really ended, where its record says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// The ending by the Laws.
    pub ending: Ending,
    /// The plies that had been played by then. Any later ones do not count.
    pub ply: usize,
}

/// `endings` has how the game stood before its first move and after each.
pub(super) fn find(
    record: &Record,
    endings: impl Iterator<Item = Option<Ending>>,
    last: Game,
) -> Option<Ruling> {
    let on_board = endings.enumerate().find_map(|(ply, ending)| Some(Ruling { ending: ending?, ply }));
    let ruling = on_board
        .or_else(|| Some(Ruling { ending: given_up(record, last)?, ply: record.line.nodes.len() }))?;
    (record.result != "*" && record.result != ruling.ending.result()).then_some(ruling)
}

/// A decisive game that did not end on the board was lost on time or resigned, unless its tag gives another cause.
fn given_up(record: &Record, mut game: Game) -> Option<Ending> {
    // Where the game really ended is not known.
    if !record.line.unread.is_empty() {
        return None;
    }
    let loser =
        Color::ALL.into_iter().find(|&color| Ending::Resignation(!color).result() == record.result)?;
    let termination = record.tag("Termination").unwrap_or_default().to_lowercase();
    // Chess.com writes the winner's name first, as in "Timea won by resignation".
    let cause = termination.rsplit(" won ").next().unwrap_or_default();
    if ["abandon", "adjudicat", "infraction", "death", "emergency"].iter().any(|other| cause.contains(other))
    {
        return None;
    }
    if cause.contains("time") { game.run_out_of_time(loser) } else { game.resign(loser) }.ok()?;
    game.ending()
}
