//! A file of positions, one result each.

use std::io::{self, Write};

use tabiya::paste::move_words;
use tabiya::rules::{Epd, Game, Move, Variant};
use tabiya::show::{json, text};
use tabiya::{Engine, Limits, Report, Request, Score};

use super::Options;
use super::positions::{Positions, Row};
use crate::failure::{Failure, Finish};
use crate::files::input::Input;
use crate::pipeline;
use crate::{interrupt::INTERRUPT, terminal};

#[derive(Clone, Copy)]
struct Task {
    limits: Limits,
    lines: usize,
    variant: Variant,
    as_json: bool,
}

enum Outcome {
    /// The output, and whether the position's test was passed, if it has one.
    Analysed(String, Option<bool>),
    BadLine(usize, String),
    Interrupted,
}

/// What an EPD line expects of the engine.
struct Test {
    best: Vec<Move>,
    avoid: Vec<Move>,
    /// Negative if the side to move gets mated.
    mate: Option<i32>,
}

pub(super) fn run(input: &Input, options: &Options) -> Result<Finish, Failure> {
    let path = &input.path;
    let task = Task {
        limits: options.limits(),
        lines: options.lines.unwrap_or(1),
        variant: options.position.variant(),
        as_json: options.json,
    };
    let work = move |engine: &mut Engine, row: io::Result<Row>| row.map(|row| analyse(engine, row, task));
    let results = pipeline::run(
        Positions::new(input.open()?, task.variant, !input.is_stdin()),
        options.jobs,
        &options.engine,
        work,
    )?;
    let bar = pipeline::progress(input, |bytes| {
        Positions::new(bytes, task.variant, true).map_while(Result::ok).count()
    });

    let mut finish = Finish::Complete;
    let mut solved = 0u64;
    let mut tests = 0u64;
    let mut is_empty = true;
    for result in results {
        is_empty = false;
        let output = match result.map_err(Failure::cannot("read", path))? {
            Outcome::Analysed(output, passed) => {
                tests += u64::from(passed.is_some());
                solved += u64::from(passed == Some(true));
                output
            }
            Outcome::BadLine(number, error) => {
                finish = Finish::Partial;
                if task.as_json {
                    terminal::json(&json::BadLine::new(number, error))
                } else {
                    format!("{number:>4}  error: {error}")
                }
            }
            Outcome::Interrupted => break,
        };
        bar.suspend(|| terminal::print(&(output + "\n")))?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    if is_empty && !INTERRUPT.is_stopped() {
        return Err(Failure::new(format_args!("there is no position in {}", path.display())));
    }

    let summary = format!("Solved {solved} of {tests}.");
    match (tests, task.as_json) {
        (0, _) => {}
        (_, true) => terminal::tell(summary),
        (_, false) => writeln!(io::stdout(), "{summary}")?,
    }
    Ok(if INTERRUPT.is_stopped() { Finish::Interrupted } else { finish })
}

fn analyse(engine: &mut Engine, (number, epd): Row, task: Task) -> Outcome {
    let (test, epd) = match epd.and_then(|epd| Ok((read_test(&epd)?, epd))) {
        Ok(read) => read,
        Err(error) => return Outcome::BadLine(number, error),
    };
    // Starting afresh makes the result independent of which job takes the position, and after what.
    engine.clear();
    let game = Game::new(epd.position.clone());
    let report = engine.search(&game, Request::new(task.limits).lines(task.lines).signals(&INTERRUPT));
    if INTERRUPT.is_stopped() {
        return Outcome::Interrupted;
    }

    let id = epd.operands("id").map(|words| words.join(" "));
    let passed = test.is_passed_by(&report);
    let output = if task.as_json {
        let search = json::Search::new(&game, &report, task.variant);
        terminal::json(&json::FiledPosition::new(search, number, id, passed))
    } else {
        let verdict = passed.map_or("", |passed| if passed { "solved  " } else { "missed  " });
        let name = id.map(|id| text::harmless(&id) + "  ").unwrap_or_default();
        describe(&game, &report, &format!("{number:>4}  {name}{verdict}"))
    };
    Outcome::Analysed(output, passed)
}

fn describe(game: &Game, report: &Report, label: &str) -> String {
    let position = game.position();
    if report.best_move().is_none() {
        return format!("{label}{}", text::standing(game));
    }
    if report.score().is_none() {
        return format!("{label}{}", text::NO_RESULT);
    }
    let row = |line: &tabiya::Line| {
        format!(
            "{:>7}  {}{}",
            line.score.for_white(position.side_to_move()),
            text::numbered(position, &line.moves),
            line.tablebase.map_or(String::new(), |_| text::grounds(game, line))
        )
    };
    let rows: Vec<_> = report.lines.iter().map(row).collect();
    format!("{label}{}", rows.join(&format!("\n{}", " ".repeat(label.chars().count()))))
}

fn read_test(epd: &Epd) -> Result<Test, String> {
    let words =
        |opcode| epd.operands(opcode).unwrap_or_default().iter().flat_map(|operand| move_words(operand));
    // Mate suites often write `bm #3` for `dm 3`.
    let mate = words("dm").chain(words("bm").filter_map(|word| word.strip_prefix('#'))).next();
    let mate = mate.map(|word| {
        word.parse().map_err(|_| format!("the length of the mate must be a number, not {word:?}"))
    });
    let moves = |opcode| {
        let moves =
            words(opcode).filter(|word| !word.starts_with('#')).map(|word| epd.position.parse_move(word));
        moves.collect::<Result<Vec<_>, _>>().map_err(|error| format!("{opcode}: {error}"))
    };
    Ok(Test { best: moves("bm")?, avoid: moves("am")?, mate: mate.transpose()? })
}

impl Test {
    fn is_passed_by(&self, report: &Report) -> Option<bool> {
        let plays_one_of = |moves: &[Move]| report.best_move().is_some_and(|mv| moves.contains(&mv));
        let finds = |wanted: i32| {
            let found = report.score().and_then(Score::moves_to_mate);
            found.is_some_and(|found| {
                found.signum() == wanted.signum() && found.unsigned_abs() <= wanted.unsigned_abs()
            })
        };
        let checks = [
            (!self.best.is_empty()).then(|| plays_one_of(&self.best)),
            (!self.avoid.is_empty()).then(|| !plays_one_of(&self.avoid)),
            self.mate.map(finds),
        ];
        checks.into_iter().flatten().reduce(|all, passed| all && passed)
    }
}
