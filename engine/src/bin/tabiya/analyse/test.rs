//! The tests that come with the positions of a suite.

use tabiya::paste::move_words;
use tabiya::rules::{Epd, Move};
use tabiya::{Report, Score};

/// What an EPD line expects of the engine.
pub(super) struct Test {
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// Negative if the side to move gets mated.
    mate: Option<i32>,
}

pub(super) fn read(epd: &Epd) -> Result<Test, String> {
    let words =
        |opcode| epd.operands(opcode).unwrap_or_default().iter().flat_map(|operand| move_words(operand));
    // Mate suites often write `bm #3` for `dm 3`.
    let mate = words("dm").chain(words("bm").filter_map(|word| word.strip_prefix('#'))).next();
    let mate = mate.map(|word| {
        word.parse().map_err(|_| format!("the length of the mate must be a number, not {word:?}"))
    });
    let moves = |opcode| {
        let moves =
            words(opcode).filter(|word| !word.starts_with('#')).map(|word| epd.position.parse_move(word));
        moves.collect::<Result<Vec<_>, _>>().map_err(|error| format!("{opcode}: {error}"))
    };
    Ok(Test { best: moves("bm")?, avoid: moves("am")?, mate: mate.transpose()? })
}

impl Test {
    pub(super) fn is_passed_by(&self, report: &Report) -> Option<bool> {
        let plays_one_of = |moves: &[Move]| report.best_move().is_some_and(|mv| moves.contains(&mv));
        let finds = |wanted: i32| {
            let found = report.score().and_then(Score::moves_to_mate);
            found.is_some_and(|found| {
                found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs()
            })
        };
        let checks = [
            (!self.best.is_empty()).then(|| plays_one_of(&self.best)),
            (!self.avoid.is_empty()).then(|| !plays_one_of(&self.avoid)),
            self.mate.map(finds),
        ];
        checks.into_iter().flatten().reduce(|all, passed| all && passed)
    }
}
