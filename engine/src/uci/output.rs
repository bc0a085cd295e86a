//! The lines that go out, and the debug log of both directions.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};

use crate::rules::Variant;
use crate::{Chances, Line, Move, Progress, Report};

/// Notes quote the user's words, which could be a megabyte long.
const MAX_NOTE_CHARS: usize = 1000;

#[derive(Clone)]
pub(super) struct Output {
    sink: Arc<dyn Fn(&str) + Send + Sync>,
    debug_log: Arc<Mutex<Option<File>>>,
}

impl Output {
    pub(super) fn new(sink: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { sink: Arc::new(sink), debug_log: Arc::default() }
    }

    /// Appends to this file from now on, or to none.
    pub(super) fn set_debug_log(&self, path: Option<&str>) -> io::Result<()> {
        #[cfg(unix)]
        if path
            .and_then(|path| std::fs::metadata(path).ok())
            .is_some_and(|file| std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type()))
        {
            return Err(io::Error::other("writing to a pipe could block for ever"));
        }
        let file = path.map(|path| File::options().create(true).append(true).open(path)).transpose()?;
        if let Ok(mut log) = self.debug_log.lock() {
            *log = file;
        }
        Ok(())
    }

    pub(super) fn log(&self, direction: &str, line: &str) {
        if let Ok(mut log) = self.debug_log.lock()
            && let Some(file) = log.as_mut()
            && let Err(error) = file.write_all(format!("{direction} {line}\n").as_bytes())
        {
            log::warn!("closing the debug log: {error}");
            *log = None;
        }
    }

    pub(super) fn send(&self, line: impl Display) {
        let line = line.to_string();
        self.log("<<", &line);
        (self.sink)(&line);
    }

    pub(super) fn note(&self, text: impl Display) {
        let printable = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
        let text: String = text.to_string().chars().take(MAX_NOTE_CHARS).map(printable).collect();
        self.send(format_args!("info string {text}"));
    }

    pub(super) fn error(&self, reason: impl Display) {
        self.note(format_args!("ERROR {reason}"));
    }
}

/// Writes a search's progress and result.
#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub variant: Variant,
    pub shows_wdl: bool,
}

impl Printer {
    fn score(self, line: &Line) -> String {
        let mut text = match line.score.centipawns() {
            Some(centipawns) => format!("score cp {centipawns}"),
            None => format!("score mate {}", line.score.moves_to_mate().unwrap_or(0)),
        };
        if line.is_lower_bound {
            text += " lowerbound";
        }
        if self.shows_wdl {
            let Chances { wins, draws, losses, .. } = line.chances;
            let _ = write!(text, " wdl {wins} {draws} {losses}");
        }
        text
    }

    fn lines(self, out: &Output, report: &Report) {
        let Report { depth, nodes, table_per_mille, tablebase_hits, .. } = *report;
        let speed = report.nodes_per_second();
        let time = report.elapsed.as_millis();
        let send = |rank: usize, selective_depth: usize, score: &str, moves: &[Move]| {
            let moves: Vec<_> = moves.iter().map(|mv| mv.to_uci(self.variant)).collect();
            out.send(format_args!(
                "info depth {depth} seldepth {selective_depth} multipv {rank}{score} nodes {nodes} nps {speed} \
                 hashfull {table_per_mille} tbhits {tablebase_hits} time {time} pv {}",
                moves.join(" "),
            ));
        };
        for (line, rank) in report.lines.iter().zip(1..) {
            send(rank, line.selective_depth, &format!(" {}", self.score(line)), &line.moves);
        }
        if report.lines.is_empty() {
            send(1, 0, "", report.best_move().as_slice());
        }
    }

    /// The lines once more, so that the move always starts the last line printed, and then the move.
    pub(super) fn conclude(self, out: &Output, report: &Report) {
        let Some(best) = report.best_move() else {
            if let Some(line) = report.lines.first() {
                out.send(format_args!("info depth 0 {}", self.score(line)));
            }
            return out.send("bestmove (none)");
        };
        self.lines(out, report);
        let reply = report.lines.first().and_then(|line| line.moves.get(1));
        let reply = reply.map(|reply| format!(" ponder {}", reply.to_uci(self.variant)));
        out.send(format_args!("bestmove {}{}", best.to_uci(self.variant), reply.unwrap_or_default()));
    }

    pub(super) fn follow(self, out: &Output, progress: Progress) {
        match progress {
            Progress::Iteration(report) => self.lines(out, &report),
            Progress::RootMove { depth, mv, number, .. } => {
                out.send(format_args!(
                    "info depth {depth} currmove {} currmovenumber {number}",
                    mv.to_uci(self.variant)
                ));
            }
            Progress::SaveFailed(_) => progress.notice().into_iter().for_each(|notice| out.error(notice)),
            _ => progress.notice().into_iter().for_each(|notice| out.note(notice)),
        }
    }
}
