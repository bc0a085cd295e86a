//! Choosing among the results of several threads. The weights of the votes follow Stockfish's.

use crate::params;
use crate::score::Score;
use crate::search::report::Report;

/// The report to play from. The first is the main thread's, and wins ties.
pub(crate) fn elect(reports: Vec<Report>) -> Option<Report> {
    let scored: Vec<_> = reports.iter().filter_map(|report| Some((report, report.score()?))).collect();
    let lowest = scored.iter().map(|&(_, score)| score).min()?;
    let votes_for = |candidate: &Report| -> i64 {
        let backers = scored.iter().filter(|(report, _)| report.best_move() == candidate.best_move());
        backers
            .map(|&(report, score)| i64::from(score - lowest + params::base_vote()) * i64::from(report.depth))
            .sum()
    };
    // Proof beats opinion: the quickest win, else the quickest loss, which the others have not yet seen.
    let merit = |&&(report, score): &&(&Report, Score)| match score {
        _ if score.is_win() => (2, score.units().into(), 0),
        _ if score.is_loss() => (1, (-score.units()).into(), 0),
        _ => (0, votes_for(report), report.depth),
    };
    scored.iter().rev().max_by_key(merit).map(|&(report, _)| report.clone())
}

#[cfg(test)]
mod tests {
    use tabiya_rules::{Move, Square};

    use super::*;
    use crate::search::Line;

    fn winner(results: &[(Square, Score)]) -> Square {
        let report = |&(to, score): &(Square, Score)| {
            let line = Line::new(score, vec![Move::normal(Square::A1, to)], 1);
            Report { depth: 10, lines: vec![line], ..Report::default() }
        };
        elect(results.iter().map(report).chain([Report::default()]).collect())
            .unwrap()
            .best_move()
            .unwrap()
            .to()
    }

    #[test]
    fn a_majority_wins_unless_someone_has_a_mate() {
        let a = Square::A2;
        let b = Square::B1;
        let level = Score::DRAW;
        assert_eq!(winner(&[(a, level), (b, level)]), a);
        assert_eq!(winner(&[(a, level + 5), (b, level), (b, level)]), b);
        assert_eq!(winner(&[(a, Score::mate_in(9)), (a, Score::mate_in(9)), (b, Score::mate_in(7))]), b);
    }
}
