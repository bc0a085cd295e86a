//! The two clocks of a game.

use std::time::{Duration, Instant};

use tabiya::{Clock, Color};

use crate::arguments::parse_duration;

pub(super) struct Clocks {
    clocks: [Clock; 2],
    turn_began: Instant,
}

/// Reads `5+3` as players mean it, in minutes and seconds, or times with their units, as in `90s+500ms`.
pub(super) fn parse_time_control(text: &str) -> Result<Clock, String> {
    const LONGEST: Duration = Duration::from_secs(100 * 86_400);
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    let unit = if base.trim().parse::<f64>().is_ok() { "m" } else { "" };
    let times = parse_duration(&format!("{}{unit}", base.trim())).ok().zip(parse_duration(increment).ok());
    let times = times.filter(|&(base, increment)| !base.is_zero() && base.max(increment) <= LONGEST);
    times
        .map(|(base, increment)| Clock::new(base, increment))
        .ok_or("write minutes and seconds like 5+3, or times like 90s+1s".to_owned())
}

impl Clocks {
    pub(super) fn new(clock: Clock) -> Self {
        Self { clocks: [clock; 2], turn_began: Instant::now() }
    }

    pub(super) fn of(&self, color: Color) -> Clock {
        self.clocks[color]
    }

    /// Takes the time since the last charge from a side. False if that was all it had.
    pub(super) fn charge(&mut self, color: Color) -> bool {
        let spent = std::mem::replace(&mut self.turn_began, Instant::now()).elapsed();
        let remaining = &mut self.clocks[color].remaining;
        *remaining = remaining.saturating_sub(spent);
        !remaining.is_zero()
    }

    /// Lets the time since the last charge count for nobody.
    pub(super) fn resume(&mut self) {
        self.turn_began = Instant::now();
    }

    pub(super) fn add_increment(&mut self, color: Color) {
        let clock = &mut self.clocks[color];
        clock.remaining += clock.increment;
    }
}

impl std::fmt::Display for Clocks {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [white, black] = self.clocks.map(|clock| {
            let seconds = clock.remaining.as_secs_f64().ceil() as u64;
            format!("{}:{:02}", seconds / 60, seconds % 60)
        });
        write!(f, "White {white}, Black {black}")
    }
}
