//! One position, explained.

use std::io::{self, Write};

use anstyle::Style;
use indicatif::{HumanCount, ProgressBar};
use serde_json::json;
use tabiya::rules::{Color, Game, Move, Position};
use tabiya::{Analysis, Chances, Limits, Progress, Report, Request, Threat};

use super::Options;
use crate::arguments::move_words;
use crate::failure::{Failure, Finish};
use crate::show::{json, text};
use crate::{interrupt::INTERRUPT, terminal};

const THREAT_PLIES_SHOWN: usize = 6;
const BAR_STEPS: u64 = 1000;

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let game = options.position.game()?;
    let only = root_moves(game.position(), options)?;
    let mut engine = options.engine.build()?;
    let limits = options.limits();
    let request = Request::new(limits).lines(options.lines).only(only).signals(&INTERRUPT);

    let bar = terminal::progress((limits.time.is_some() || limits.nodes.is_some()).then_some(BAR_STEPS));
    let Analysis { report, threat, .. } = engine.analyse(&game, request, |progress| {
        if let Progress::Iteration(report) = progress {
            show_progress(&bar, game.position(), limits, &report);
        }
    });
    bar.finish_and_clear();
    terminal::warn_of_tables(&mut engine);

    if options.json {
        let variant = json::variant_for(&game, options.position.variant());
        let mut object = super::to_json(&game, &report, variant);
        object["threat"] = json!(threat.map(|threat| json::line(&threat.game, &threat.line, variant)));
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

fn show_progress(bar: &ProgressBar, position: &Position, limits: Limits, report: &Report) {
    let by_time = limits.time.map_or(0.0, |time| report.elapsed.div_duration_f64(time));
    let by_nodes = limits.nodes.map_or(0.0, |nodes| report.nodes as f64 / nodes as f64);
    bar.set_position((by_time.max(by_nodes) * BAR_STEPS as f64) as u64);
    if let Some(line) = report.lines.first().filter(|_| !bar.is_hidden()) {
        let (score, moves) =
            (line.score.for_white(position.side_to_move()), text::numbered(position, &line.moves));
        bar.set_message(format!("depth {}  {score}  {moves}", report.depth));
    }
}

fn print(game: &Game, report: &Report, threat: Option<&Threat>) -> io::Result<()> {
    let (position, bold, mut out) = (game.position(), Style::new().bold(), anstream::stdout().lock());
    writeln!(out, "{}\n\n{position}\n{}", terminal::board(position, Color::White), text::standing(game))?;
    if report.best_move().is_none() {
        return Ok(());
    }
    writeln!(out)?;
    if !report.has_score() {
        return writeln!(out, "{}", text::NO_RESULT);
    }
    for line in &report.lines {
        let rule = text::grounds(game, line);
        let (score, moves) =
            (line.score.for_white(position.side_to_move()), text::numbered(position, &line.moves));
        writeln!(out, "{bold}{score:>7}{bold:#}  {moves}{rule}")?;
    }

    let Chances { wins, draws, losses, .. } = report.lines[0].chances;
    let [white, draw, black] = [[wins, draws, losses], [losses, draws, wins]][position.side_to_move()]
        .map(|chance| f64::from(chance) / 10.0);
    writeln!(out, "\nChances  White {white:.1}%, draw {draw:.1}%, Black {black:.1}%")?;
    if let Some(Threat { game: passed, line, .. }) = threat {
        let moves =
            text::numbered(passed.position(), &line.moves[..line.moves.len().min(THREAT_PLIES_SHOWN)]);
        let score = line.score.for_white(passed.position().side_to_move());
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
