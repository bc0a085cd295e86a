//! Progress with an ETA: a bar on a terminal, a line now and then in a log file.

use std::fmt::Write;
use std::time::Duration;

use indicatif::{FormattedDuration, HumanDuration, ProgressBar, ProgressState, ProgressStyle};

pub struct Progress {
    bar: ProgressBar,
    work: Work,
}

#[derive(Clone, Copy)]
struct Work {
    /// By earlier runs.
    done_before: u64,
    total: u64,
}

impl Work {
    /// By the mean pace of this run. Work comes in bursts, so the latest pace would mislead.
    fn time_left(self, done: u64, elapsed: Duration) -> Option<Duration> {
        let ratio = self.total.saturating_sub(done) as f64 / (done - self.done_before) as f64;
        Duration::try_from_secs_f64(ratio * elapsed.as_secs_f64()).ok()
    }

    fn describe(self, done: u64, elapsed: Duration) -> String {
        let percent = 100.0 * done as f64 / self.total.max(1) as f64;
        let eta =
            self.time_left(done, elapsed).map_or("unknown".into(), |left| HumanDuration(left).to_string());
        format!("{percent:.1}% after {}, ETA {eta}", FormattedDuration(elapsed))
    }
}

impl Progress {
    pub fn new(done: u64, total: u64) -> Self {
        let work = Work { done_before: done, total };
        let describe = move |state: &ProgressState, line: &mut dyn Write| {
            _ = line.write_str(&work.describe(state.pos(), state.elapsed()));
        };
        let style = ProgressStyle::with_template("{wide_bar} {work} {msg}").expect("the template is valid");
        let bar = ProgressBar::new(total).with_position(done).with_style(style.with_key("work", describe));
        Self { bar, work }
    }

    pub fn advance(&self, amount: u64) {
        self.bar.inc(amount);
    }

    pub fn note(&self, message: &str) {
        if self.bar.is_hidden() {
            eprintln!("{}: {message}", self.work.describe(self.bar.position(), self.bar.elapsed()));
        } else {
            self.bar.set_message(message.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eta_follows_the_mean_pace_of_this_run_alone() {
        let work = Work { done_before: 500, total: 1000 };
        let hour = Duration::from_secs(3600);
        assert_eq!(work.describe(600, hour), "60.0% after 01:00:00, ETA 4 hours");
        assert_eq!(work.describe(500, hour), "50.0% after 01:00:00, ETA unknown");
    }
}
