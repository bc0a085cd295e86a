//! The page's tasks, each a few calls to the library.

use std::error::Error;
use std::time::Duration;

use tabiya::rules::Variant;
use tabiya::rules::pgn::Node;
use tabiya::rules::text::Decoder;
use tabiya::show::json::replay::{self, ReviewedGame, Step};
use tabiya::show::text;
use tabiya::{
    Chances, Engine, Game, Limits, Mark, Opening, Position, Progress, Request, Signals, Status, notes, paste,
};

use crate::flat::FlatGame;
use crate::protocol::{AnalysedLine, FirstNote, Line, News, Outcome, Source};

const LINES: usize = 3;
const PLIES_SHOWN: usize = 16;
/// For each search of a question why.
const WHY_NODES: u64 = 150_000;
const PASS: &str = "0000";

pub(crate) type Answer = Result<Option<Outcome>, Box<dyn Error>>;

/// The game at the end of a line, whose history begins after any pass. `visit` sees each move.
fn play_out(line: &Line, mut visit: impl FnMut(&Position, Node, &Position)) -> Result<Game, Box<dyn Error>> {
    let mut game = Game::new(line.fen.parse()?);
    for text in &line.moves {
        let before = game.position().clone();
        let mv = (text != PASS).then(|| before.parse_move(text)).transpose()?;
        match mv {
            Some(mv) => game.play_on(mv)?,
            None => game = Game::new(before.pass().ok_or("a side in check cannot pass")?),
        }
        visit(&before, Node::new(mv), game.position());
    }
    Ok(game)
}

fn game(line: &Line) -> Result<Game, Box<dyn Error>> {
    play_out(line, |_, _, _| ())
}

pub(crate) fn read(Source { text, is_file, number }: &Source) -> Answer {
    let bytes: Vec<_> = text.chars().filter(|_| *is_file).map(|letter| letter as u8).collect();
    let decoded = is_file.then(|| std::io::read_to_string(Decoder::new(&bytes[..], None))).transpose()?;
    let mut pasted = paste::read(decoded.as_ref().unwrap_or(text), Variant::Standard, *number)?;
    notes::remove(&mut pasted.record);
    Ok(Some(Outcome::Read {
        game: FlatGame::new(&pasted.record),
        warnings: pasted.record.warnings.iter().map(ToString::to_string).collect(),
        has_more: pasted.has_more,
    }))
}

pub(crate) fn write(game: &FlatGame) -> Answer {
    Ok(Some(Outcome::Text(game.to_record()?.to_string())))
}

pub(crate) fn follow(line: &Line) -> Answer {
    let mut steps = Vec::new();
    play_out(line, |before, node, after| steps.push(Step::new(before, node.mv, after)))?;
    Ok(Some(Outcome::Followed { fen: line.fen.parse::<Position>()?.to_string(), steps }))
}

pub(crate) fn look(line: &Line) -> Answer {
    let status = Status::new(&game(line)?, None);
    let (game, position) = (&status.game, status.game.position());
    let legal = position.legal_moves().into_iter().filter(|_| game.ending().is_none());
    Ok(Some(Outcome::Look {
        standing: status.describe(),
        result: game.ending().map(|ending| ending.result()),
        opening: Opening::of(game).map(|opening| opening.to_string()),
        legal: legal.flat_map(|mv| replay::steps(position, &[mv])).collect(),
    }))
}

pub(crate) fn analyse(
    engine: &mut Engine,
    line: &Line,
    seconds: u64,
    signals: &Signals,
    tell: impl Fn(News) + Sync,
) -> Answer {
    let game = game(line)?;
    let request = Request::new(Limits::time(Duration::from_secs(seconds))).lines(LINES).signals(signals);
    let follow = |progress| {
        if let Progress::Iteration(report) = progress {
            let lines = report.lines.iter().map(|line| analysed_line(&game, line)).collect();
            tell(News::Analysis { depth: report.depth, lines });
        }
    };
    engine.search(&game, request.on_progress(follow));
    Ok((!signals.is_stopped()).then_some(Outcome::Analysed(true)))
}

fn analysed_line(game: &Game, line: &tabiya::Line) -> AnalysedLine {
    let position = game.position();
    let Chances { wins, draws, losses, .. } = line.chances.for_white(position.side_to_move());
    AnalysedLine {
        score: line.score.for_white(position.side_to_move()).to_string(),
        chances: [wins, draws, losses],
        steps: replay::steps(position, &line.moves[..line.moves.len().min(PLIES_SHOWN)]),
        grounds: text::grounds(game, line),
    }
}

pub(crate) fn why(engine: &mut Engine, line: &Line, words: &str, signals: &Signals) -> Answer {
    let game = game(line)?;
    let mv = game.position().parse_move(&paste::move_words(words).collect::<Vec<_>>().join(" "))?;
    let request = || Request::new(Limits::nodes(WHY_NODES)).signals(signals);
    let best = engine.search(&game, request()).lines.pop();
    let judgement =
        best.and_then(|best| engine.why(&game, &best, mv, request())).filter(|_| !signals.is_stopped());
    Ok(judgement.map(|judged| Outcome::Why {
        is_good: judged.is_as_good_as_best(),
        words: judged.answer(),
        verdict: judged.verdict(),
    }))
}

pub(crate) fn review(
    engine: &mut Engine,
    game: &FlatGame,
    with_exercises: bool,
    signals: &Signals,
    tell: impl Fn(News) + Sync,
) -> Answer {
    let request =
        Request::new(Limits::default()).exercises(with_exercises).signals(signals).on_progress(|progress| {
            if let Progress::Reviewed { done, total, chances, loss, .. } = progress {
                let note = Mark::for_loss(loss).map(|mark| FirstNote {
                    kind: mark.name(),
                    symbol: mark.symbol(),
                    remark: "",
                });
                tell(News::Judged {
                    ply: total - done + 1,
                    share: done as f64 / total as f64,
                    chances,
                    note,
                });
            }
        });
    let review = engine.review(game.to_record()?, request);
    Ok(review.map(|review| Outcome::Review {
        game: Box::new(ReviewedGame::new(&review, None)),
        remark: review.remark(),
    }))
}
