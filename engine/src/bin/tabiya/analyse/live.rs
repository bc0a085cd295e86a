//! A search as it goes: redrawn in place on a terminal, and as plain lines elsewhere.

use std::io::{self, IsTerminal};

use indicatif::{HumanCount, MultiProgress, ProgressBar, ProgressStyle};
use tabiya::show::text;
use tabiya::{Limits, Line, Position, Progress, Report};

use super::Options;
use crate::{interrupt::INTERRUPT, terminal};

const BAR_STEPS: u64 = 1000;

pub(super) struct Live<'a> {
    position: &'a Position,
    limits: Limits,
    /// A long analysis is worth following in a log. A short one prints only its result.
    prints_lines: bool,
    /// The lines then change while the depth stays.
    is_expanding: bool,
    depth: u32,
    view: MultiProgress,
    bar: ProgressBar,
    rows: Vec<ProgressBar>,
}

impl<'a> Live<'a> {
    pub(super) fn new(position: &'a Position, options: &Options) -> Self {
        let limits = options.limits();
        let view = MultiProgress::new();
        let bar = terminal::progress_in(
            &view,
            (limits.time.is_some() || limits.nodes.is_some()).then_some(BAR_STEPS),
        );
        let prints_lines =
            (options.infinite || options.session.is_some()) && !options.json && !io::stdout().is_terminal();
        Self {
            position,
            limits,
            prints_lines,
            is_expanding: options.expand,
            depth: 0,
            view,
            bar,
            rows: Vec::new(),
        }
    }

    pub(super) fn follow(&mut self, progress: Progress) {
        match progress {
            Progress::Iteration(report) if report.depth != self.depth || self.is_expanding => {
                self.depth = report.depth;
                self.show_counts(&report);
                self.show_lines(&report);
            }
            Progress::Tick(report) => self.show_counts(&report),
            _ => progress.notice().into_iter().for_each(|notice| self.tell(&format!("warning: {notice}"))),
        }
    }

    fn tell(&self, message: &str) {
        self.view.suspend(|| terminal::tell(message));
    }

    fn counts(&self, report: &Report) -> String {
        if report.nodes == 0 {
            return format!("depth {}", self.depth);
        }
        let nodes = HumanCount(report.nodes);
        let speed = HumanCount(report.nodes_per_second());
        format!(
            "depth {}, {nodes} nodes, {speed} a second, {:.1} s",
            self.depth,
            report.elapsed.as_secs_f64()
        )
    }

    fn show_counts(&self, report: &Report) {
        let by_time = self.limits.time.map_or(0.0, |time| report.elapsed.div_duration_f64(time));
        let by_nodes = self.limits.nodes.map_or(0.0, |nodes| report.nodes as f64 / nodes as f64);
        self.bar.set_position((by_time.max(by_nodes) * BAR_STEPS as f64) as u64);
        self.bar.set_message(self.counts(report));
    }

    fn show_lines(&mut self, report: &Report) {
        let write = |line: &Line| {
            format!(
                "{:>7}  {}",
                line.score.for_white(self.position.side_to_move()),
                text::numbered(self.position, &line.moves)
            )
        };
        let lines: Vec<_> = report.lines.iter().map(write).collect();
        let print = || terminal::print(&format!("{}\n{}\n", self.counts(report), lines.join("\n")));
        // With no reader left, an endless search would never end.
        if self.prints_lines && self.view.suspend(print).is_err() {
            INTERRUPT.stop();
        }
        let style = ProgressStyle::with_template("{wide_msg}").expect("the template is valid");
        self.rows
            .resize_with(lines.len(), || self.view.add(ProgressBar::no_length().with_style(style.clone())));
        self.rows.iter().zip(lines).for_each(|(row, line)| row.set_message(line));
    }
}

impl Drop for Live<'_> {
    fn drop(&mut self) {
        self.rows.iter().chain([&self.bar]).for_each(ProgressBar::finish_and_clear);
    }
}
