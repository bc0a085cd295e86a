//! What the page asks beyond UCI, as JSON in and out. `page/types.d.ts` declares the fields.

use std::cell::{Cell, RefCell};
use std::error::Error;
use std::time::Duration;

use serde_json::{Value, json};
use tabiya::rules::{Variant, pgn::Record};
use tabiya::{Engine, Game, Limits, Line, Progress, Report, Request, Signals};

use crate::pasted;
use crate::show::{json, replay, text};

const LINES: usize = 3;
/// A page that is left open must not drain a battery.
const ANALYSIS_TIME: Duration = Duration::from_secs(15);
const REVIEW_NODES: u64 = 50_000;

type Answer = Result<Value, Box<dyn Error>>;

thread_local! {
    /// Only the latest search matters: it stops the one that is running, and replaces one that is waiting.
    static WAITING: Cell<Option<Value>> = const { Cell::new(None) };
    static RUNNING: RefCell<Signals> = RefCell::default();
}

/// Answers a quick task at once, and leaves a search for [`run_waiting`].
pub(crate) fn take(message: &str, reply: impl Fn(&Value)) {
    let task: Value = serde_json::from_str(message).unwrap_or_default();
    match task["task"].as_str() {
        Some("read") => reply(&last_answer(&task, read(&task))),
        Some("look") => reply(&last_answer(&task, look(&task))),
        Some("analyse" | "review" | "stop") => {
            RUNNING.take().stop();
            WAITING.replace(Some(task)).inspect(|dropped| reply(&last_answer(dropped, Ok(Value::Null))));
        }
        _ => reply(&last_answer(&task, Err("there is no such task".into()))),
    }
}

/// Says whether there was one.
pub(crate) fn run_waiting(reply: impl Fn(&Value)) -> bool {
    let Some(task) = WAITING.take() else { return false };
    let signals = RUNNING.with_borrow(Signals::clone);
    let tell = |news: Value| reply(&json!({ "id": task["id"], "news": news }));
    let answer = match task["task"].as_str() {
        Some("analyse") => analyse(&task, &signals, tell),
        Some("review") => review(&task, &signals, tell),
        _ => Ok(Value::Null),
    };
    reply(&last_answer(&task, answer));
    true
}

fn last_answer(task: &Value, answer: Answer) -> Value {
    answer.map_or_else(
        |error| json!({ "id": task["id"], "error": error.to_string() }),
        |result| json!({ "id": task["id"], "result": result }),
    )
}

/// The pasted game, whether more follow it, or none if the text is no PGN.
fn pasted_game(task: &Value) -> Result<Option<(Record, bool)>, String> {
    let (text, number) = (task["text"].as_str().unwrap_or_default(), task["number"].as_u64().unwrap_or(1));
    let is_pgn = pasted::is_pgn(text) || !(text.contains('/') || matches!(text, "" | "startpos"));
    is_pgn
        .then(|| {
            pasted::read_pgn(text.as_bytes(), number as usize)
                .map_err(|cause| format!("this is neither a FEN nor a sound PGN: {cause}"))
        })
        .transpose()
}

fn game(task: &Value) -> Result<Game, Box<dyn Error>> {
    let variant = if task["isChess960"] == true { Variant::Chess960 } else { Variant::Standard };
    let mut game = pasted::read_fen(task["fen"].as_str().unwrap_or("startpos"), variant)?;
    for text in task["moves"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        game.play_on(game.position().parse_move(text)?)?;
    }
    Ok(game)
}

fn read(task: &Value) -> Answer {
    let (game, warnings, has_more) = match pasted_game(task)? {
        Some((record, has_more)) => (pasted::play_out(&record, None)?, record.warnings, has_more),
        None => (
            pasted::read_fen(task["text"].as_str().unwrap_or_default(), Variant::Standard)?,
            Vec::new(),
            false,
        ),
    };
    let (start, warnings) = (game.start(), warnings.iter().map(ToString::to_string).collect::<Value>());
    let line = json!({ "fen": start.to_string(), "isChess960": start.variant() == Variant::Chess960, "moves": json::moves(game.moves(), start.variant()) });
    Ok(
        json!({ "line": line, "steps": replay::line(start, game.moves()), "warnings": warnings, "hasMore": has_more }),
    )
}

fn look(task: &Value) -> Answer {
    let game = game(task)?;
    Ok(json!({
        "fen": game.position().to_string(),
        "standing": text::standing_in_full(&game),
        "legal": if game.ending().is_none() { replay::legal_moves(game.position()) } else { json!([]) },
        "steps": replay::line(game.start(), game.moves()),
    }))
}

fn analyse(task: &Value, signals: &Signals, tell: impl Fn(Value)) -> Answer {
    let game = game(task)?;
    let position = game.position();
    let line = |line: &Line| {
        let (score, chances) = (line.score.for_white(position.side_to_move()), line.chances);
        let chances =
            [[chances.wins, chances.draws, chances.losses], [chances.losses, chances.draws, chances.wins]]
                [position.side_to_move()];
        let uci = line.moves.first().map(|mv| mv.to_uci(position.variant()));
        json!({ "score": score.to_string(), "chances": chances, "uci": uci, "text": text::numbered(position, &line.moves) + &text::grounds(&game, line) })
    };
    let news = |report: &Report| json!({ "depth": report.depth, "speed": report.nodes_per_second(), "lines": report.lines.iter().map(line).collect::<Value>() });
    let request = Request::new(Limits::time(ANALYSIS_TIME)).lines(LINES).signals(signals);
    Engine::new()?.search_with(&game, request, |progress| {
        if let Progress::Iteration(report) = progress {
            tell(news(&report));
        }
    });
    Ok(Value::Null)
}

fn review(task: &Value, signals: &Signals, tell: impl Fn(Value)) -> Answer {
    let record = match pasted_game(task)? {
        Some((record, _)) => record,
        None => Record::from_game(&game(task)?, Vec::new()),
    };
    let (request, mut done) = (Request::new(Limits::nodes(REVIEW_NODES)).signals(signals), 0.0);
    let review = Engine::new()?.review_record(&record, request, || {
        done += 1.0;
        tell(json!(done / record.line.nodes.len() as f64));
    });
    Ok(json!(review.map(|review| replay::game(&record, &review))))
}
