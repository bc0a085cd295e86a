//! One position, explained.

use std::io::{self, Write};

use anstyle::Style;
use indicatif::{HumanCount, ProgressBar};
use serde_json::json;
use tabiya_rules::{Color, Game, Move, Position};

use super::Options;
use crate::cli::arguments::move_words;
use crate::cli::failure::{Failure, Finish};
use crate::cli::terminal::{self, INTERRUPT};
use crate::cli::{json, text};
use crate::engine::Engine;
use crate::eval::wdl;
use crate::search::{Limits, Line, Observer, Report, Request};

/// The search for the threat gets this fraction of the time or nodes, and at most these.
const THREAT_SHARE: u32 = 10;
const THREAT_MAX_DEPTH: u32 = 14;
const THREAT_MAX_NODES: u64 = 1_000_000;
const THREAT_PLIES_SHOWN: usize = 6;
const BAR_STEPS: u64 = 1000;

/// The game as it would be after a pass, and the opponent's best line there.
struct Threat(Game, Line);

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let game = options.position.game()?;
    let only = root_moves(game.position(), options)?;
    let mut engine = options.engine.build()?;
    let limits = options.limits();
    let request = Request { lines: options.lines, only: &only, ..Request::new(&game, limits, &INTERRUPT) };

    let bar = terminal::progress((limits.time.is_some() || limits.nodes.is_some()).then_some(BAR_STEPS));
    let threat = find_threat(&mut engine, &game, limits);
    engine.clear();
    let report = engine.search(request, &mut Watcher { bar: &bar, position: game.position(), limits });
    bar.finish_and_clear();

    if options.json {
        let variant = json::variant_for(&game, options.position.variant());
        let mut object = super::to_json(&game, &report, variant);
        object["threat"] = json!(threat.map(|Threat(passed, line)| json::line(&passed, &line, variant)));
        writeln!(io::stdout(), "{object}")?;
    } else {
        print(&game, &report, threat.as_ref())?;
    }
    Ok(Finish::Complete)
}

fn root_moves(position: &Position, options: &Options) -> Result<Vec<Move>, Failure> {
    let read = |flag: &str, lists: &[String]| {
        let moves = lists.iter().flat_map(|list| move_words(list)).map(|word| position.parse_move(word));
        moves.collect::<Result<Vec<_>, _>>().map_err(|error| Failure::new(format_args!("--{flag}: {error}")))
    };
    let (only, except) = (read("only", &options.only)?, read("except", &options.except)?);
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|mv| (options.only.is_empty() || only.contains(mv)) && !except.contains(mv));
    if moves.is_empty() && position.has_legal_move() {
        return Err(Failure::new("--only and --except leave no move to analyse"));
    }
    Ok(moves)
}

fn find_threat(engine: &mut Engine, game: &Game, limits: Limits) -> Option<Threat> {
    let passed = Game::new(game.position().pass().filter(|_| game.ending().is_none())?);
    let limits = Limits {
        depth: Some(limits.depth.map_or(THREAT_MAX_DEPTH, |depth| depth.min(THREAT_MAX_DEPTH))),
        nodes: Some(
            limits
                .nodes
                .map_or(THREAT_MAX_NODES, |nodes| (nodes / u64::from(THREAT_SHARE)).min(THREAT_MAX_NODES)),
        ),
        time: limits.time.map(|time| time / THREAT_SHARE),
        ..limits
    };
    let line = engine.search(Request::new(&passed, limits, &INTERRUPT), &mut ()).lines.pop()?;
    (!line.moves.is_empty()).then_some(Threat(passed, line))
}

struct Watcher<'a> {
    bar: &'a ProgressBar,
    position: &'a Position,
    limits: Limits,
}

impl Observer for Watcher<'_> {
    fn iteration(&mut self, report: &Report) {
        let by_time = self.limits.time.map_or(0.0, |time| report.elapsed.div_duration_f64(time));
        let by_nodes = self.limits.nodes.map_or(0.0, |nodes| report.nodes as f64 / nodes as f64);
        self.bar.set_position((by_time.max(by_nodes) * BAR_STEPS as f64) as u64);
        if let Some(line) = report.lines.first().filter(|_| !self.bar.is_hidden()) {
            let (score, moves) = (
                text::shown_for_white(self.position, line.score),
                text::numbered(self.position, &line.moves),
            );
            self.bar.set_message(format!("depth {}  {score}  {moves}", report.depth));
        }
    }
}

fn print(game: &Game, report: &Report, threat: Option<&Threat>) -> io::Result<()> {
    let (position, bold, mut out) = (game.position(), Style::new().bold(), anstream::stdout().lock());
    writeln!(out, "{}\n\n{position}\n{}", terminal::board(position, Color::White), text::standing(game))?;
    if report.best_move().is_none() {
        return Ok(());
    }
    writeln!(out)?;
    for line in &report.lines {
        let rule = text::drawing_rule(game, line).map(|rule| format!("  ({rule})")).unwrap_or_default();
        let (score, moves) =
            (text::shown_for_white(position, line.score), text::numbered(position, &line.moves));
        writeln!(out, "{bold}{score:>7}{bold:#}  {moves}{rule}")?;
    }

    let [white, draw, black] =
        wdl::per_mille(text::for_white(position, report.score())).map(|chance| f64::from(chance) / 10.0);
    writeln!(out, "\nChances  White {white:.1}%, draw {draw:.1}%, Black {black:.1}%")?;
    if let Some(Threat(passed, line)) = threat {
        let moves =
            text::numbered(passed.position(), &line.moves[..line.moves.len().min(THREAT_PLIES_SHOWN)]);
        let score = text::shown_for_white(passed.position(), line.score);
        writeln!(out, "Threat   {moves} ({score}), if {} could pass", position.side_to_move())?;
    }
    writeln!(
        out,
        "Search   depth {}, {} nodes, {:.1} s",
        report.depth,
        HumanCount(report.nodes),
        report.elapsed.as_secs_f64()
    )
}
