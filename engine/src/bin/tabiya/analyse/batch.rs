//! A file of positions, one result each.

use std::io::{self, Read, Write};
use std::path::Path;

use serde_json::json;
use tabiya::rules::text::{Line, Lines};
use tabiya::rules::{Epd, Game, Move, Variant};
use tabiya::{Engine, Limits, Report, Request};

use super::Options;
use crate::arguments::{move_words, open_input};
use crate::failure::{Failure, Finish};
use crate::{interrupt::INTERRUPT, terminal};
use crate::{pipeline, show::text};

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

pub(super) fn run(path: &Path, options: &Options) -> Result<Finish, Failure> {
    let task = Task {
        limits: options.limits(),
        lines: options.lines,
        variant: options.position.variant(),
        as_json: options.json,
    };
    let work =
        move |engine: &mut Engine, line: io::Result<Line>| line.map(|line| analyse(engine, &line, task));
    let results = pipeline::run(positions(open_input(path)?), options.jobs, &options.engine, work)?;
    let bar = pipeline::progress(path, |input| positions(input).map_while(Result::ok).count());

    let (mut finish, mut solved, mut tests) = (Finish::Complete, 0u64, 0u64);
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
                    json!({ "line": number, "error": error }).to_string()
                } else {
                    format!("{number:>4}  error: {error}")
                }
            }
            Outcome::Interrupted => break,
        };
        bar.suspend(|| writeln!(io::stdout(), "{output}"))?;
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

/// The lines that are neither blank nor comments.
fn positions(input: impl Read) -> impl Iterator<Item = io::Result<Line>> {
    let is_filler =
        |text: &str| text.is_empty() || text.starts_with(['#', '%', ';', '\u{1a}']) || text.starts_with("//");
    Lines::of_file(input)
        .filter(move |line| !line.as_ref().is_ok_and(|line| !line.is_too_long && is_filler(line.text.trim())))
}

fn analyse(engine: &mut Engine, line: &Line, task: Task) -> Outcome {
    let (epd, test) = match read(line, task.variant) {
        Ok(read) => read,
        Err(error) => return Outcome::BadLine(line.number, error),
    };
    // Starting afresh makes the result independent of which job takes the position, and after what.
    engine.clear();
    let game = Game::new(epd.position.clone());
    let report = engine.search(&game, Request::new(task.limits).lines(task.lines).signals(&INTERRUPT));
    if INTERRUPT.is_stopped() {
        return Outcome::Interrupted;
    }

    let (id, passed) = (epd.operands("id").map(|words| words.join(" ")), test.is_passed_by(&report));
    let output = if task.as_json {
        let mut object = super::to_json(&game, &report, task.variant);
        (object["line"], object["id"], object["solved"]) = (json!(line.number), json!(id), json!(passed));
        object.to_string()
    } else {
        let verdict = passed.map_or("", |passed| if passed { "solved  " } else { "missed  " });
        let name = id.map(|id| terminal::harmless(&id) + "  ").unwrap_or_default();
        describe(&game, &report, &format!("{:>4}  {name}{verdict}", line.number))
    };
    Outcome::Analysed(output, passed)
}

fn describe(game: &Game, report: &Report, label: &str) -> String {
    let position = game.position();
    if report.best_move().is_none() {
        return format!("{label}{}", text::standing(game));
    }
    let row = |line: &tabiya::Line| {
        format!(
            "{:>7}  {}",
            line.score.for_white(position.side_to_move()),
            text::numbered(position, &line.moves)
        )
    };
    let rows: Vec<_> = report.lines.iter().map(row).collect();
    format!("{label}{}", rows.join(&format!("\n{}", " ".repeat(label.chars().count()))))
}

fn read(line: &Line, variant: Variant) -> Result<(Epd, Test), String> {
    if line.is_too_long {
        return Err("the line is longer than 1 MB".to_owned());
    }
    let epd = Epd::parse(&line.text, variant).map_err(|error| error.to_string())?;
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
    let test = Test { best: moves("bm")?, avoid: moves("am")?, mate: mate.transpose()? };
    Ok((epd, test))
}

impl Test {
    fn is_passed_by(&self, report: &Report) -> Option<bool> {
        let plays_one_of = |moves: &[Move]| report.best_move().is_some_and(|mv| moves.contains(&mv));
        let finds = |wanted: i32| {
            let found = report.score().moves_to_mate();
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
