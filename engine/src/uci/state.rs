//! What each command does, once its turn has come.

use super::command::{self, Command, Go};
use super::genfens;
use super::options::{self, Settings};
use super::output::{Output, Printer};
use crate::rules::diagram;
use crate::{
    BENCH_DEPTH, Color, Engine, Game, MAX_PERFT_DEPTH, Move, Report, Request, Signals, Stopwatch, Strength,
};

const HELP: &str = "\
Tabiya speaks UCI, the protocol of chess GUIs. For analysis at a shell, quit and run: tabiya --help
position startpos|fen <FEN> [moves e2e4 ...]   set the position
go [depth N] [nodes N] [movetime MS] [mate N]  search it; without a limit, until stop
go perft N                                     count the move tree
stop                                           end the search
setoption name <name> value <value>            set an option; uci lists them
d                                              draw the board
eval                                           show the evaluation without a search
bench                                          run the fixed benchmark
quit                                           exit";

/// A finished search, whose `bestmove` may have to wait.
pub(super) struct Answer {
    printer: Printer,
    report: Report,
}

impl Answer {
    pub(super) fn send(&self, out: &Output) {
        self.printer.conclude(out, &self.report);
    }
}

pub(super) struct State {
    engine: Engine,
    settings: Settings,
    out: Output,
    /// `None` after a bad `position`, so that the previous one is never searched by mistake.
    game: Option<Game>,
    /// Varies the mistakes of limited play from game to game.
    seed: u64,
}

impl State {
    pub(super) fn new(engine: Engine, out: Output) -> Self {
        Self {
            engine,
            out,
            settings: Settings::default(),
            game: Some(Game::default()),
            seed: fastrand::u64(..),
        }
    }

    pub(super) fn execute(
        &mut self,
        command: Command,
        signals: &Signals,
        started: Stopwatch,
    ) -> Option<Answer> {
        if let Command::Go(go) = command {
            return Some(self.go(&go, signals, started));
        }
        self.obey(command, signals).unwrap_or_else(|error| self.out.error(error));
        None
    }

    pub(super) fn close(&mut self) {
        self.settings.hash_file.set_path(None, &self.out);
    }

    fn obey(&mut self, command: Command, signals: &Signals) -> Result<(), Box<dyn std::error::Error>> {
        let out = &self.out;
        match command {
            Command::Uci => identify(out),
            Command::IsReady => out.send("readyok"),
            Command::NewGame => {
                self.engine.clear();
                self.settings.node_clock.begin_game();
                self.seed = fastrand::u64(..);
            }
            Command::SetOption { name, value } => {
                options::set(&mut self.settings, &mut self.engine, out, &name, &value)?
            }
            Command::Position(arguments) => {
                self.game = None;
                self.game = Some(command::read_game(&arguments, self.settings.variant)?);
            }
            Command::TooLong { is_position } => {
                self.game.take_if(|_| is_position);
                return Err("a line of over 1 MB was refused".into());
            }
            Command::Perft(depth) => self.perft(depth, signals)?,
            Command::Display => self.display()?,
            Command::Eval => self.eval()?,
            Command::Help => HELP.lines().for_each(|line| out.send(line)),
            Command::Bench => {
                let total = crate::bench(BENCH_DEPTH, signals)?;
                out.send(format_args!("{} nodes {} nps", total.nodes, total.nodes_per_second()));
            }
            Command::GenFens(arguments) => genfens::run(out, &arguments, signals)?,
            Command::Spsa => options::print_spsa_rows(out),
            Command::Unknown(word) => out.note(format!("unknown command '{word}'; try help")),
            Command::Go(_) | Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    fn game(&self) -> Result<&Game, String> {
        self.game.as_ref().ok_or_else(|| "there is no valid position".to_owned())
    }

    fn go(&mut self, go: &Go, signals: &Signals, started: Stopwatch) -> Answer {
        let Settings { lines, overhead, variant, shows_wdl, .. } = self.settings;
        let printer = Printer { variant, shows_wdl };
        let Some(game) = &self.game else {
            self.out.error("there is no valid position to search");
            return Answer { printer, report: Report::default() };
        };
        if let Some(limit) = &go.unreadable {
            self.out.error(format!("go {limit} needs a number"));
        }
        let limits = self.settings.node_clock.limit(go.limits(game.position().side_to_move()));
        let request = Request::new(limits)
            .only(go.search_moves.iter().filter_map(|text| game.position().parse_move(text).ok()))
            .strength(self.settings.level().map(|elo| Strength::new(elo, self.seed)))
            .lines(lines)
            .overhead(overhead)
            .signals(signals)
            .since(started)
            .on_progress(|progress| printer.follow(&self.out, progress));
        let report = self.settings.hash_file.search(&mut self.engine, &self.out, game, request);
        self.settings.node_clock.charge(limits, report.nodes);
        self.engine.tablebases().take_faults().into_iter().for_each(|fault| self.out.error(fault));
        Answer { printer, report }
    }

    fn perft(&self, depth: i64, signals: &Signals) -> Result<(), String> {
        let depth = u32::try_from(depth).ok().filter(|&depth| depth <= MAX_PERFT_DEPTH);
        let depth = depth.ok_or(format!("perft takes a depth from 0 to {MAX_PERFT_DEPTH}"))?;
        let report =
            |mv: Move, leaves| self.out.send(format_args!("{}: {leaves}", mv.to_uci(self.settings.variant)));
        match crate::perft(self.game()?.position(), depth, signals, report) {
            Some(total) => self.out.send(format_args!("Nodes searched: {total}")),
            None => self.out.note("perft was stopped"),
        }
        Ok(())
    }

    fn display(&self) -> Result<(), String> {
        let game = self.game()?;
        diagram::plain(game.position(), Color::White).into_iter().for_each(|line| self.out.send(line));
        self.out.send(format_args!("Fen: {}", game.position()));
        self.out.send(format_args!("Key: {:016X}", game.position().key()));
        self.out.send(format_args!(
            "Status: {}",
            game.ending().map_or("ongoing".to_owned(), |ending| ending.to_string())
        ));
        Ok(())
    }

    fn eval(&self) -> Result<(), String> {
        let position = self.game()?.position();
        let score = self.engine.evaluate(position);
        self.out.note(format!("static evaluation {} for White", score.for_white(position.side_to_move())));
        Ok(())
    }
}

fn identify(out: &Output) {
    out.send(format_args!("id name Tabiya {}", crate::VERSION));
    out.send("id author The Tabiya developers");
    options::declare(out);
    out.send("uciok");
}
