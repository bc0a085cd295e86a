//! `tabiya play`: a game in the terminal.

use std::io::{self, Write};
use std::{path::Path, time::Duration};

use tabiya::rules::pgn::{Record, Tag};
use tabiya::rules::text::Lines;
use tabiya::rules::{Color, Game, Move};
use tabiya::show::text;
use tabiya::{Engine, Limits, Report, Request, Score, Strength};

use super::arguments::{EngineArguments, LimitArguments};
use super::failure::{Failure, Finish};
use super::files::{input, output::OutputFile};
use super::position::PositionArguments;
use super::terminal;

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const HELP: &str = "Type a move (Nf3 or g1f3), or one of: undo, hint, draw, claim [MOVE], resign, save FILE, board, help, quit.";

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tabiya play --elo 1200\n  tabiya play --black --fen \"8/8/8/3k4/8/8/8/R3K3 w\""
)]
pub(super) struct Options {
    /// Tabiya's strength [default: full]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(i64::from(Strength::MIN_ELO)..=i64::from(Strength::MAX_ELO)))]
    elo: Option<u32>,
    /// Play the black pieces
    #[arg(long)]
    black: bool,
    /// The position to start from
    #[arg(long, num_args = 1..)]
    fen: Vec<String>,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

struct Table {
    game: Game,
    human: Color,
    engine: Engine,
    limits: Limits,
    strength: Option<Strength>,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let mut table = Table {
        game: PositionArguments {
            fen: options.fen.clone(),
            moves: None,
            chess960: false,
            ..Default::default()
        }
        .game()?,
        human: if options.black { Color::Black } else { Color::White },
        engine: options.engine.build()?,
        limits: options.limits.or(Limits::time(DEFAULT_TIME)),
        strength: options.elo.map(|elo| Strength::new(elo, fastrand::u64(..))),
    };
    let mut out = anstream::stdout();
    writeln!(out, "You play {}. {HELP}", table.human)?;
    writeln!(out, "{}", table.carry_on())?;
    let mut lines = Lines::new(io::stdin().lock());
    loop {
        write!(out, "> ")?;
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { break };
        let (word, argument) = line.text.trim().split_once(' ').unwrap_or((line.text.trim(), ""));
        let reply = match word.to_lowercase().as_str() {
            "" => continue,
            "quit" | "exit" => break,
            "help" | "?" => Ok(HELP.to_owned()),
            "board" => Ok(table.picture()),
            "undo" => table.undo(),
            "hint" => table.hint(),
            "draw" => table.offer_draw(),
            "claim" => table.claim(argument.trim()),
            "resign" => table.game.resign(table.human).map(|()| table.verdict()).map_err(Into::into),
            "save" => table.save(argument.trim().trim_matches('"')),
            _ => table.play(&line.text),
        };
        writeln!(out, "{}", reply.unwrap_or_else(|error| text::harmless(&format!("Sorry, {error}."))))?;
    }
    writeln!(out)?;
    Ok(Finish::Complete)
}

type Reply = Result<String, Box<dyn std::error::Error>>;

impl Table {
    fn think(&mut self, strength: Option<Strength>) -> Report {
        // The weakened search and the true one must not learn from each other.
        if self.strength.is_some() {
            self.engine.clear();
        }
        let report = self.engine.search(&self.game, Request::new(self.limits).strength(strength));
        terminal::warn_of_tables(&mut self.engine);
        report
    }

    fn verdict(&self) -> String {
        format!("{} You can still undo, save or quit.", text::standing(&self.game))
    }

    fn picture(&self) -> String {
        let position = self.game.position();
        let note = match self.game.ending() {
            Some(_) => Some(self.verdict()),
            None => text::open_claims(&self.game).map(|claims| format!("{claims} Type claim to do so.")),
        };
        let check = (position.in_check() && self.game.ending().is_none()).then(|| "Check.".to_owned());
        [Some(format!("\n{}\n", terminal::board(position, self.human))), check, note]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn check_ongoing(&self) -> Result<(), tabiya::rules::GameError> {
        self.game.ending().map_or(Ok(()), |ending| Err(tabiya::rules::GameError::Over(ending)))
    }

    fn read_move(&self, words: &str) -> Result<Move, tabiya::rules::MoveError> {
        self.game.position().parse_move(&tabiya::paste::move_words(words).collect::<Vec<_>>().join(" "))
    }

    fn play(&mut self, words: &str) -> Reply {
        self.check_ongoing()?;
        self.game.play(self.read_move(words)?)?;
        Ok(self.carry_on())
    }

    /// Lets Tabiya move if it is its turn, and shows the board.
    fn carry_on(&mut self) -> String {
        let is_its_turn = self.game.position().side_to_move() != self.human && self.game.ending().is_none();
        let announcement = if is_its_turn { self.take_turn() } else { None };
        announcement.map_or(String::new(), |text| text + "\n") + &self.picture()
    }

    fn take_turn(&mut self) -> Option<String> {
        let report = self.think(self.strength);
        let mv = report.best_move()?;
        let name = text::numbered(self.game.position(), &[mv]);
        if report.score().is_some_and(|score| score <= Score::DRAW) {
            if self.game.claim_draw(None).is_ok() {
                return Some("Tabiya claims a draw.".to_owned());
            }
            if self.game.claim_draw(Some(mv)).is_ok() {
                return Some(format!("Tabiya plays {name} and claims a draw."));
            }
        }
        self.game.play(mv).ok().map(|()| format!("Tabiya plays {name}"))
    }

    /// Goes back to before the human's last move, or takes back a resignation, claim or agreement.
    fn undo(&mut self) -> Reply {
        let mut earlier = Game::new(self.game.start().clone());
        self.game.moves().iter().try_for_each(|&mv| earlier.play_on(mv))?;
        let mut has_gone_back = earlier.ending() != self.game.ending();
        while !has_gone_back || earlier.position().side_to_move() != self.human {
            earlier.undo().ok_or("you have no move to take back")?;
            has_gone_back = true;
        }
        self.game = earlier;
        Ok(self.picture())
    }

    fn hint(&mut self) -> Reply {
        self.check_ongoing()?;
        let mv = self.think(None).best_move().ok_or("there is no move")?;
        Ok(format!("Try {}", text::numbered(self.game.position(), &[mv])))
    }

    fn offer_draw(&mut self) -> Reply {
        if !self.game.may_agree_draw() {
            return Err("no draw can be agreed before both sides have moved".into());
        }
        self.game.offer_draw(self.human)?;
        if self.think(self.strength).score().is_some_and(|for_human| for_human >= Score::DRAW) {
            self.game.accept_draw(!self.human)?;
            return Ok(format!("Tabiya accepts. {}", self.verdict()));
        }
        self.game.decline_draw(!self.human)?;
        Ok("Tabiya declines the draw.".to_owned())
    }

    fn claim(&mut self, named: &str) -> Reply {
        let naming = match named {
            "" if self.game.claims().is_empty() => self.game.claim_by_naming().map(|(mv, _)| mv),
            "" => None,
            named => Some(self.read_move(named)?),
        };
        self.game.claim_draw(naming)?;
        Ok(self.picture())
    }

    fn save(&self, file: &str) -> Reply {
        if file.is_empty() {
            return Err("save needs the name of a file".into());
        }
        let engine =
            self.strength.map_or("Tabiya".to_owned(), |strength| format!("Tabiya ({})", strength.elo()));
        let name = |color| if color == self.human { "Player" } else { &engine };
        let date = chrono::Local::now().format("%Y.%m.%d").to_string();
        let tags = [
            ("Event", "Casual game"),
            ("Site", "?"),
            ("Date", &date),
            ("Round", "-"),
            ("White", name(Color::White)),
            ("Black", name(Color::Black)),
        ];
        let record = Record::from_game(&self.game, tags.map(|(name, value)| Tag::new(name, value)).into());

        // A file may be the player's whole collection, so the game goes after what is there.
        let path = Path::new(file);
        let earlier = if path.is_file() {
            std::fs::read(path).map_err(Failure::cannot("add to", path))?
        } else {
            Vec::new()
        };
        if input::packing(&earlier).is_some() || earlier.contains(&0) {
            return Err(format!("cannot add to {file}: it is compressed, UTF-16 or no text at all").into());
        }
        let mut output = OutputFile::create(path)?;
        let gap = if earlier.is_empty() || earlier.ends_with(b"\n\n") { "" } else { "\n\n" };
        output.write(&earlier)?;
        output.write(format!("{gap}{record}"))?;
        output.commit()?;
        Ok(format!("{} {}.", if earlier.is_empty() { "Saved to" } else { "Added to" }, text::harmless(file)))
    }
}
