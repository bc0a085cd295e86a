//! Progress with an ETA: a bar on a terminal, a line now and then in a log file.

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new(done: u64, total: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len}, ETA {eta} {msg}");
        let bar =
            ProgressBar::new(total).with_style(style.expect("the template is valid")).with_position(done);
        // Without the tick, the work of an earlier run would count towards this one's rate.
        bar.tick();
        bar.reset_eta();
        Self(bar)
    }

    pub fn advance(&self, amount: u64) {
        self.0.inc(amount);
    }

    pub fn note(&self, message: &str) {
        let bar = &self.0;
        if bar.is_hidden() {
            let done = bar.position();
            let total = bar.length().unwrap_or(0);
            eprintln!("{done}/{total}, {:.0}/s, ETA {}: {message}", bar.per_sec(), HumanDuration(bar.eta()));
        } else {
            bar.set_message(message.to_owned());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_work_does_not_count_towards_the_rate() {
        let progress = Progress::new(1 << 50, 1 << 51);
        std::thread::sleep(std::time::Duration::from_millis(2));
        progress.advance(1);
        progress.0.tick();
        assert!(progress.0.per_sec() < 1e6, "{}", progress.0.per_sec());
    }
}
