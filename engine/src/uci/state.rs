//! What each command does, once its turn has come.

use std::time::Instant;

use tabiya_rules::{Color, Game};

use super::command::{self, Command, Go};
use super::genfens;
use super::options::{self, Settings};
use super::output::{self, Printer};
use crate::engine::Engine;
use crate::eval::wdl::Shown;
use crate::search::{Report, Request, Signals, Strength};
use crate::{bench, diagram, perft};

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
    pub(super) fn send(&self) {
        self.printer.conclude(&self.report);
    }
}

pub(super) struct State {
    engine: Engine,
    settings: Settings,
    /// `None` after a bad `position`, so that the previous one is never searched by mistake.
    game: Option<Game>,
    /// Varies the mistakes of limited play from game to game.
    seed: u64,
}

impl State {
    pub(super) fn new(engine: Engine) -> Self {
        Self { engine, settings: Settings::default(), game: Some(Game::default()), seed: fastrand::u64(..) }
    }

    pub(super) fn execute(
        &mut self,
        command: Command,
        signals: &Signals,
        started: Instant,
    ) -> Option<Answer> {
        match command {
            Command::Go(go) => return Some(self.go(&go, signals, started)),
            Command::Uci => identify(),
            Command::IsReady => output::send("readyok"),
            Command::NewGame => {
                self.engine.clear();
                self.seed = fastrand::u64(..);
            }
            Command::SetOption { name, value } => {
                options::set(&mut self.settings, &mut self.engine, &name, &value)
                    .unwrap_or_else(output::error);
            }
            Command::Position(arguments) => {
                self.game = command::read_game(&arguments, self.settings.variant).map_err(output::error).ok();
            }
            Command::TooLong { is_position } => {
                output::error("a line of over 1 MB was refused");
                self.game.take_if(|_| is_position);
            }
            Command::Perft(depth) => self.perft(depth, signals).unwrap_or_else(output::error),
            Command::Display => self.display().unwrap_or_else(output::error),
            Command::Eval => self.eval().unwrap_or_else(output::error),
            Command::Help => HELP.lines().for_each(output::send),
            Command::Bench => {
                bench::run(bench::DEFAULT_DEPTH, signals).map_or_else(output::error, output::send)
            }
            Command::GenFens(arguments) => {
                genfens::run(&mut self.engine, &arguments, signals).unwrap_or_else(output::error)
            }
            Command::Spsa => options::print_spsa_rows(),
            Command::Unknown(word) => output::note(format!("unknown command '{word}'; try help")),
            Command::Stop | Command::PonderHit | Command::Quit | Command::Nothing => {}
        }
        None
    }

    fn game(&self) -> Result<&Game, String> {
        self.game.as_ref().ok_or_else(|| "there is no valid position".to_owned())
    }

    fn go(&mut self, go: &Go, signals: &Signals, started: Instant) -> Answer {
        let Settings { lines, overhead, variant, shows_wdl, limits_strength, elo, .. } = self.settings;
        let mut printer = Printer { variant, shows_wdl };
        let Some(game) = &self.game else {
            output::error("there is no valid position to search");
            return Answer { printer, report: Report::default() };
        };
        if let Some(limit) = &go.unreadable {
            output::error(format!("go {limit} needs a number"));
        }
        let only: Vec<_> =
            go.search_moves.iter().filter_map(|text| game.position().parse_move(text).ok()).collect();
        let limits = go.limits(game.position().side_to_move());
        let strength = limits_strength.then_some(Strength { elo, seed: self.seed });
        let request = Request { game, limits, signals, started, overhead, lines, only: &only, strength };
        Answer { report: self.engine.search(request, &mut printer), printer }
    }

    fn perft(&self, depth: i64, signals: &Signals) -> Result<(), String> {
        let depth = u32::try_from(depth).ok().filter(|&depth| depth <= perft::MAX_DEPTH);
        let depth = depth.ok_or(format!("perft takes a depth from 0 to {}", perft::MAX_DEPTH))?;
        let report = |mv: tabiya_rules::Move, leaves| {
            output::send(format_args!("{}: {leaves}", mv.to_uci(self.settings.variant)))
        };
        match perft::divide(self.game()?.position(), depth, signals, report) {
            Some(total) => output::send(format_args!("Nodes searched: {total}")),
            None => output::note("perft was stopped"),
        }
        Ok(())
    }

    fn display(&self) -> Result<(), String> {
        let game = self.game()?;
        diagram::plain(game.position(), Color::White).into_iter().for_each(output::send);
        output::send(format_args!("Fen: {}", game.position()));
        output::send(format_args!("Key: {:016X}", game.position().key()));
        output::send(format_args!(
            "Status: {}",
            game.ending().map_or("ongoing".to_owned(), |ending| ending.to_string())
        ));
        Ok(())
    }

    fn eval(&self) -> Result<(), String> {
        let position = self.game()?.position();
        let score = self.engine.evaluate(position);
        output::note(format!(
            "static evaluation {} for White",
            Shown::from([score, -score][position.side_to_move()])
        ));
        Ok(())
    }
}

fn identify() {
    output::send(concat!("id name Tabiya ", env!("CARGO_PKG_VERSION")));
    output::send("id author The Tabiya developers");
    options::declare();
    output::send("uciok");
}
