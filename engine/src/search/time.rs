//! How long to think.

use std::time::Duration;

use super::limits::{Clock, Limits};
use super::params;

/// No move may take more than this share of the clock.
const MAX_SHARE: f64 = 0.75;
/// The end of the clock is kept for the moment when a busy machine stalls the engine or its GUI.
const RESERVE_SECONDS: f64 = 0.12;
/// The share of the clock that may still be used once it is down to the reserve.
const SHARE_IN_RESERVE: f64 = 0.1;
/// What is left to think with, as a share of the clock, once the overhead of the coming moves has eaten it all.
const MIN_SHARE: f64 = 0.004;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Budget {
    /// No iteration starts after this, once scaled by how settled the search is.
    pub soft: Option<Duration>,
    /// The search is cut off here.
    pub hard: Option<Duration>,
}

impl Budget {
    pub(super) fn new(limits: &Limits, overhead: Duration) -> Self {
        let shares = limits.clock.map(|clock| share_out(clock, overhead));
        let fixed = limits.time.map(|time| time.saturating_sub(overhead));
        Self {
            soft: shares.map(|(soft, _)| soft),
            hard: shares.map(|(_, hard)| hard).into_iter().chain(fixed).min(),
        }
    }
}

fn share_out(clock: Clock, overhead: Duration) -> (Duration, Duration) {
    let remaining = clock.remaining.saturating_sub(overhead).as_secs_f64();
    let usable = (remaining - RESERVE_SECONDS).max(SHARE_IN_RESERVE * remaining);
    let longest_period = 1.5 * f64::from(params::time_horizon());
    let moves = match clock.moves_to_go {
        // One spare move keeps something in hand for the last move before the control.
        Some(moves) => (f64::from(moves) + 1.0).min(longest_period),
        None => horizon(usable, clock.increment),
    };
    let income = (moves - 1.0) * (clock.increment.as_secs_f64() - overhead.as_secs_f64());
    let soft = ((usable + income) / moves).max(MIN_SHARE * usable);
    let hard = (soft * f64::from(params::time_hard_percent()) / 100.0).min(MAX_SHARE * usable);
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    (duration(soft.min(hard)), duration(hard))
}

/// The moves to save for. The more the increment pays for, the fewer they are.
fn horizon(usable_seconds: f64, increment: Duration) -> f64 {
    let increments = usable_seconds / increment.as_secs_f64().max(f64::EPSILON);
    let moves =
        f64::from(params::time_short_horizon()) + increments / f64::from(params::time_increments_per_move());
    moves.min(params::time_horizon().into())
}

/// The factor on the soft limit: less time for a best move that is clear, stays, and keeps its score.
pub(super) fn patience(best_move_effort: f64, stable_iterations: i32, score_drop: i32) -> f64 {
    let effort =
        f64::from(params::time_effort_base()) - f64::from(params::time_effort_slope()) * best_move_effort;
    let stability = params::time_stable_percent() + params::time_unstable_percent() / (1 + stable_iterations);
    let trend = (100 + params::time_drop_step() * score_drop / 10).clamp(85, 150);
    effort * f64::from(stability * trend) / 1e6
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
                remaining -= share_out(Clock { remaining, increment, moves_to_go }, overhead).1 + latency;
                assert!(remaining >= stall, "{remaining:?} left of {base:?} after {played} moves");
                remaining += if moves_to_go == Some(1) { base } else { increment };
            }
        }
    }

    #[test]
    fn no_clock_is_overspent() {
        let overhead = Duration::from_millis(10);
        for remaining in [0, 1, 11, 500, 60_000, u64::MAX].map(Duration::from_millis) {
            for increment in [0, 10, 3000, u64::MAX].map(Duration::from_millis) {
                for moves_to_go in [None, Some(1), Some(40), Some(u32::MAX)] {
                    let (soft, hard) = share_out(Clock { remaining, increment, moves_to_go }, overhead);
                    assert!(soft <= hard && hard <= remaining.saturating_sub(overhead));
                    assert_eq!(soft.is_zero(), remaining <= overhead);
                }
            }
        }
    }
}
