//! How long to think.

use std::time::Duration;

use tabiya_rules::Move;

use crate::params;
use crate::score::Score;
use crate::search::options::{Clock, Limits};
use crate::search::report::Report;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    /// No iteration starts after this, once scaled by how settled the search is.
    pub soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Option<Duration>,
}

impl Budget {
    pub(crate) fn new(limits: &Limits, overhead: Duration, move_number: u32) -> Self {
        let shares = limits.clock.map(|clock| share_out(clock, overhead, move_number));
        let fixed = limits.time.map(|time| time.saturating_sub(overhead));
        Self {
            soft: shares.map(|(soft, _)| soft),
            hard: shares.map(|(_, hard)| hard).into_iter().chain(fixed).min(),
        }
    }
}

fn share_out(clock: Clock, overhead: Duration, move_number: u32) -> (Duration, Duration) {
    let remaining = clock.remaining.saturating_sub(overhead).as_secs_f64();
    let usable = (remaining - per_mille(params::time_reserve()))
        .max(percent(params::time_share_in_reserve()) * remaining);
    let longest_period = percent(params::time_period_percent()) * f64::from(params::time_horizon());
    let moves = match clock.moves_to_go {
        // One spare move keeps something in hand for the last move before the control.
        Some(moves) => (f64::from(moves) + 1.0).min(longest_period),
        None => {
            let opening_moves = (f64::from(params::time_opening_moves()) - f64::from(move_number)).max(0.0);
            horizon(usable, clock.increment) + percent(params::time_opening_thrift()) * opening_moves
        }
    };
    let income = (moves - 1.0) * (clock.increment.as_secs_f64() - overhead.as_secs_f64());
    let soft = ((usable + income) / moves).max(per_mille(params::time_least_share()) * usable);
    let hard =
        (soft * percent(params::time_hard_percent())).min(percent(params::time_greatest_share()) * usable);
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    (duration(soft.min(hard)), duration(hard))
}

fn percent(parameter: i32) -> f64 {
    f64::from(parameter) / 100.0
}

fn per_mille(parameter: i32) -> f64 {
    f64::from(parameter) / 1000.0
}

/// The moves to save for. The more the increment pays for, the fewer they are.
fn horizon(usable_seconds: f64, increment: Duration) -> f64 {
    let increments = usable_seconds / increment.as_secs_f64().max(f64::EPSILON);
    let moves =
        f64::from(params::time_short_horizon()) + increments / f64::from(params::time_increments_per_move());
    moves.min(params::time_horizon().into())
}

/// How settled the search is.
#[derive(Default)]
pub(super) struct Trend {
    best_move: Option<Move>,
    stable_iterations: i32,
    /// The changes of the best move inside the iterations, of which each counts half as much as the next.
    unrest: f64,
    average_score: Option<Score>,
    last_moves_score: Option<Score>,
}

impl Trend {
    pub(super) fn new(last_moves_score: Option<Score>) -> Self {
        Self { last_moves_score, ..Self::default() }
    }

    /// Takes in an iteration, and gives the factor on the soft limit: less time for a best move that takes most of
    /// the `effort`, stays, and keeps its score.
    pub(super) fn patience_after(&mut self, report: &Report, effort: f64, changes_of_mind: u32) -> f64 {
        let Some(score) = report.score() else { return 1.0 };
        let is_stable = std::mem::replace(&mut self.best_move, report.best_move()) == report.best_move();
        self.stable_iterations = if is_stable { self.stable_iterations + 1 } else { 0 };
        let average = self.average_score.unwrap_or(score);
        self.average_score = Some(score.towards(average, params::time_score_memory()));

        let clarity = f64::from(params::time_effort_base()) - f64::from(params::time_effort_slope()) * effort;
        let stability =
            params::time_stable_percent() + params::time_unstable_percent() / (1 + self.stable_iterations);
        let setback =
            self.last_moves_score.map_or(0, |last| last - score) * params::time_drop_since_last_move();
        let trend = (100 + params::time_drop_step() * (average - score) / 10 + setback / 100)
            .clamp(params::time_least_trend(), params::time_greatest_trend());
        self.unrest = self.unrest / 2.0 + f64::from(changes_of_mind);
        let doubt = 1.0 + percent(params::time_unrest_percent()) * self.unrest;
        clarity * doubt * f64::from(stability * trend) / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_game_of_slowest_moves_leaves_time_for_a_stall() {
        let [overhead, latency, stall] = [10, 1, 60].map(Duration::from_millis);
        for (base, increment, period) in [(1000, 10, None), (3000, 30, None), (2000, 0, Some(40))] {
            let [base, increment] = [base, increment].map(Duration::from_millis);
            let mut remaining = base;
            for played in 0..200 {
                let moves_to_go = period.map(|period| period - played % period);
                remaining -=
                    share_out(Clock { remaining, increment, moves_to_go }, overhead, played + 1).1 + latency;
                assert!(remaining >= stall, "{remaining:?} left of {base:?} after {played} moves");
                remaining += if moves_to_go == Some(1) { base } else { increment };
            }
        }
    }

    #[test]
    fn a_critical_move_may_take_a_third_of_the_clock() {
        let clock = Clock::new(Duration::from_secs(60), Duration::from_millis(600));
        let (usual, most) = share_out(clock, Duration::from_millis(10), 30);
        assert!(usual < clock.remaining / 15 && most > clock.remaining / 3, "{usual:?} and {most:?}");
    }

    #[test]
    fn no_clock_is_overspent() {
        let overhead = Duration::from_millis(10);
        for remaining in [0, 1, 11, 500, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 3000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(1), Some(40), Some(u32::MAX)] {
                    let (soft, hard) = share_out(Clock { remaining, increment, moves_to_go }, overhead, 40);
                    assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
                    assert_eq!(soft.is_zero(), remaining <= overhead);
                }
            }
        }
    }
}
