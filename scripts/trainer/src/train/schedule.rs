//! How long a run is, and its learning rate on the way.

use std::time::Duration;

use super::batch::BATCH;

const WARM_UP_STEPS: f32 = 100.0;
const FINAL_RATE: f32 = 0.000_005;
/// A step may have to wait for its labels. One that takes longer was suspended, which costs a timed run nothing.
const LONGEST_STEP: Duration = Duration::from_secs(30);
const USUAL_STEP: Duration = Duration::from_millis(200);
/// The weight of the latest step in the estimate of how many are left.
const PACE_SMOOTHING: f64 = 0.0005;

#[derive(clap::Args, Clone, Copy)]
pub struct Schedule {
    /// Samples to train on, in millions.
    #[arg(long, default_value_t = 900)]
    millions: u64,
    /// Train for this long instead.
    #[arg(long, conflicts_with = "millions")]
    minutes: Option<f64>,
    /// The learning rate, until it decays.
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    /// The last part of the run, in percent, over which the rate falls to nothing. With 0 it stays steady.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u8).range(..=100))]
    decay: u8,
}

impl Schedule {
    /// `progress` is the share of the run that is over.
    pub fn rate(&self, steps: u64, progress: f64) -> f32 {
        let warmth = ((steps + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let height = ((1.0 - progress) * 100.0 / f64::from(self.decay)).min(1.0) as f32;
        (FINAL_RATE + (self.rate - FINAL_RATE) * height) * warmth
    }

    pub fn pace(&self) -> Pace {
        Pace { schedule: *self, usual_share: self.share_of_step(USUAL_STEP) }
    }

    fn share_of_step(&self, time: Duration) -> f64 {
        match self.minutes {
            Some(minutes) => time.min(LONGEST_STEP).as_secs_f64() / (60.0 * minutes),
            None => BATCH as f64 / (self.millions as f64 * 1e6),
        }
    }
}

/// How quickly a run goes by.
pub struct Pace {
    schedule: Schedule,
    usual_share: f64,
}

impl Pace {
    /// Takes in a step, and returns its share of the run.
    pub fn count_step(&mut self, time: Duration) -> f64 {
        let share = self.schedule.share_of_step(time);
        self.usual_share += PACE_SMOOTHING * (share - self.usual_share);
        share
    }

    pub fn samples_left(&self, progress: f64) -> usize {
        (BATCH as f64 * (1.0 - progress) / self.usual_share) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rate_stays_steady_until_its_decay() {
        let shares = |decay: u8| {
            let schedule = Schedule { millions: 1, minutes: None, rate: 1.0, decay };
            [0.0, 0.5, 0.9, 0.999].map(|progress| (100.0 * schedule.rate(1000, progress)).round())
        };
        assert_eq!(shares(100), [100.0, 50.0, 10.0, 0.0]);
        assert_eq!(shares(20), [100.0, 100.0, 50.0, 1.0]);
        assert_eq!(shares(0), [100.0; 4]);
    }
}
