//! The page's tasks, each a few calls to the library.

use std::error::Error;
use std::time::Duration;

use tabiya::rules::Variant;
use tabiya::show::json::replay::{self, ReviewedGame};
use tabiya::show::text;
use tabiya::{Chances, Engine, Game, Limits, Progress, Request, Signals, Status, paste};

use crate::protocol::{AnalysedLine, Line, News, Outcome, Pasted};

const LINES: usize = 3;
/// A page that is left open must not drain a battery.
const ANALYSIS_TIME: Duration = Duration::from_secs(15);

pub(crate) type Answer = Result<Option<Outcome>, Box<dyn Error>>;

fn game(line: &Line) -> Result<Game, paste::PasteError> {
    let variant = if line.is_chess960 { Variant::Chess960 } else { Variant::Standard };
    let mut game = paste::read(&line.fen, variant, 1)?.game(None)?;
    paste::play(&mut game, &line.moves.join(" "))?;
    Ok(game)
}

pub(crate) fn read(Pasted { text, number }: &Pasted) -> Answer {
    let pasted = paste::read(text, Variant::Standard, *number)?;
    let game = pasted.game(None)?;
    let start = game.start();
    let line = Line {
        fen: start.to_string(),
        is_chess960: start.variant() == Variant::Chess960,
        moves: game.moves().iter().map(|mv| mv.to_uci(start.variant())).collect(),
    };
    Ok(Some(Outcome::Read {
        line,
        steps: replay::steps(start, game.moves()),
        warnings: pasted.record.warnings.iter().map(ToString::to_string).collect(),
        has_more: pasted.has_more,
    }))
}

pub(crate) fn look(line: &Line) -> Answer {
    let game = game(line)?;
    Ok(Some(Outcome::Look {
        fen: game.position().to_string(),
        legal: if game.ending().is_none() { replay::legal_moves(game.position()) } else { Vec::new() },
        standing: Status::new(&game, None).describe(),
        steps: replay::steps(game.start(), game.moves()),
    }))
}

pub(crate) fn analyse(line: &Line, signals: &Signals, tell: impl Fn(News) + Sync) -> Answer {
    let game = game(line)?;
    let request = Request::new(Limits::time(ANALYSIS_TIME)).lines(LINES).signals(signals);
    let follow = |progress| {
        if let Progress::Iteration(report) = progress {
            let lines = report.lines.iter().map(|line| analysed_line(&game, line)).collect();
            tell(News::Analysis { depth: report.depth, speed: report.nodes_per_second(), lines });
        }
    };
    Engine::new()?.search(&game, request.on_progress(follow));
    Ok(None)
}

fn analysed_line(game: &Game, line: &tabiya::Line) -> AnalysedLine {
    let position = game.position();
    let Chances { wins, draws, losses, .. } = line.chances.for_white(position.side_to_move());
    AnalysedLine {
        score: line.score.for_white(position.side_to_move()).to_string(),
        chances: [wins, draws, losses],
        uci: line.moves.first().map(|mv| mv.to_uci(position.variant())),
        text: text::numbered(position, &line.moves) + &text::grounds(game, line),
    }
}

pub(crate) fn review(
    line: &Line,
    pasted: Option<&Pasted>,
    signals: &Signals,
    tell: impl Fn(News) + Sync,
) -> Answer {
    let pasted = pasted.map(|Pasted { text, number }| paste::read(text, Variant::Standard, *number));
    let record = match pasted.transpose()? {
        Some(pasted) if pasted.is_pgn => pasted.record,
        _ => (&game(line)?).into(),
    };
    let request = Request::new(Limits::default()).exercises(true).signals(signals).on_progress(|progress| {
        if let Progress::Reviewed { done, total, .. } = progress {
            tell(News::ShareReviewed(done as f64 / total as f64));
        }
    });
    let review = Engine::new()?.review(record, request);
    Ok(review.map(|review| Outcome::Review(Box::new(ReviewedGame::new(&review, None)))))
}
