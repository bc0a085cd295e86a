//! The only writer to stdout under UCI, and the debug log of both directions.

use std::fmt::{Display, Write as _};
use std::fs::File;
use std::io::{self, Write};
use std::sync::Mutex;

use tabiya_rules::{Move, Variant};

use crate::eval::wdl::{self, Shown};
use crate::search::{Observer, Report};

/// Notes quote the user's words, which could be a megabyte long.
const MAX_NOTE_CHARS: usize = 1000;

static DEBUG_LOG: Mutex<Option<File>> = Mutex::new(None);

/// Appends to this file from now on, or to none.
pub(super) fn set_debug_log(path: Option<&str>) -> io::Result<()> {
    #[cfg(unix)]
    if path
        .and_then(|path| std::fs::metadata(path).ok())
        .is_some_and(|file| std::os::unix::fs::FileTypeExt::is_fifo(&file.file_type()))
    {
        return Err(io::Error::other("writing to a pipe could block for ever"));
    }
    let file = path.map(|path| File::options().create(true).append(true).open(path)).transpose()?;
    if let Ok(mut log) = DEBUG_LOG.lock() {
        *log = file;
    }
    Ok(())
}

pub(super) fn log_traffic(direction: &str, line: &str) {
    if let Ok(mut log) = DEBUG_LOG.lock()
        && let Some(file) = log.as_mut()
        && let Err(error) = file.write_all(format!("{direction} {line}\n").as_bytes())
    {
        log::warn!("closing the debug log: {error}");
        *log = None;
    }
}

/// Sends one line in one write. If nobody is listening any more, the process ends quietly.
pub(super) fn send(line: impl Display) {
    let mut line = line.to_string();
    log_traffic("<<", &line);
    line.push('\n');
    let mut stdout = io::stdout().lock();
    if stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush()).is_err() {
        std::process::exit(0);
    }
}

pub(super) fn note(text: impl Display) {
    let printable = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
    send(format!(
        "info string {}",
        text.to_string().chars().take(MAX_NOTE_CHARS).map(printable).collect::<String>()
    ));
}

pub(super) fn error(reason: impl Display) {
    note(format!("ERROR {reason}"));
}

/// Writes a search's progress and result.
#[derive(Clone, Copy)]
pub(super) struct Printer {
    pub variant: Variant,
    pub shows_wdl: bool,
}

impl Printer {
    fn score(self, score: crate::score::Score) -> String {
        let mut text = match Shown::from(score) {
            Shown::Centipawns(centipawns) => format!("score cp {centipawns}"),
            Shown::Mate(moves) => format!("score mate {moves}"),
        };
        if self.shows_wdl {
            let [wins, draws, losses] = wdl::per_mille(score);
            let _ = write!(text, " wdl {wins} {draws} {losses}");
        }
        text
    }

    fn lines(self, report: &Report) {
        let Report { depth, nodes, table_per_mille, tablebase_hits, .. } = *report;
        let (speed, time) = (report.nodes_per_second(), report.elapsed.as_millis());
        for (line, rank) in report.lines.iter().zip(1..) {
            let moves: Vec<_> = line.moves.iter().map(|mv| mv.to_uci(self.variant)).collect();
            send(format_args!(
                "info depth {depth} seldepth {} multipv {rank} {} nodes {nodes} nps {speed} hashfull {table_per_mille} \
                 tbhits {tablebase_hits} time {time} pv {}",
                line.selective_depth,
                self.score(line.score),
                moves.join(" "),
            ));
        }
    }

    /// The lines once more, so that the move always starts the last line printed, and then the move.
    pub(super) fn conclude(self, report: &Report) {
        let Some(best) = report.best_move() else {
            if !report.lines.is_empty() {
                send(format_args!("info depth 0 {}", self.score(report.score())));
            }
            return send("bestmove (none)");
        };
        self.lines(report);
        let reply =
            report.lines[0].moves.get(1).map(|reply| format!(" ponder {}", reply.to_uci(self.variant)));
        send(format_args!("bestmove {}{}", best.to_uci(self.variant), reply.unwrap_or_default()));
    }
}

impl Observer for Printer {
    fn iteration(&mut self, report: &Report) {
        self.lines(report);
    }

    fn root_move(&mut self, depth: i32, mv: Move, number: i32) {
        send(format_args!("info depth {depth} currmove {} currmovenumber {number}", mv.to_uci(self.variant)));
    }
}
