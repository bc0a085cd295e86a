//! A game against Tabiya, and what each command does to it.

use std::time::Duration;

use tabiya::rules::pgn::{Record, Tag};
use tabiya::rules::{Color, Game, Move};
use tabiya::show::text;
use tabiya::{Engine, Limits, Report, Request, Score, Strength};

use super::clocks::Clocks;
use crate::terminal;

/// For a move, where there is neither a clock nor a limit, and for a hint.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

pub(super) struct Table {
    pub game: Game,
    pub human: Color,
    pub engine: Engine,
    /// As the player gave them.
    pub limits: Limits,
    pub strength: Option<Strength>,
    pub clocks: Option<Clocks>,
}

pub(super) type Reply = Result<String, Box<dyn std::error::Error>>;

impl Table {
    fn untimed_limits(&self) -> Limits {
        if self.limits == Limits::default() { Limits::time(DEFAULT_TIME) } else { self.limits }
    }

    fn think(&mut self, request: Request) -> Report {
        // The weakened search and the true one must not learn from each other.
        if self.strength.is_some() {
            self.engine.clear();
        }
        let report = self.engine.search(&self.game, request);
        terminal::warn_of_tables(&mut self.engine);
        report
    }

    pub(super) fn verdict(&self) -> String {
        format!("{} You can still undo, review, save or quit.", text::standing(&self.game))
    }

    pub(super) fn picture(&self) -> String {
        let position = self.game.position();
        let note = match self.game.ending() {
            Some(_) => Some(self.verdict()),
            None => text::open_claims(&self.game).map(|claims| format!("{claims} Type claim to do so.")),
        };
        let check = (position.in_check() && self.game.ending().is_none()).then(|| "Check.".to_owned());
        [
            Some(format!("\n{}\n", terminal::board(position, self.human))),
            self.clocks.as_ref().map(Clocks::to_string),
            check,
            note,
        ]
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

    pub(super) fn play(&mut self, words: &str) -> Reply {
        self.check_ongoing()?;
        self.game.play(self.read_move(words)?)?;
        self.clocks.iter_mut().for_each(|clocks| clocks.add_increment(self.human));
        Ok(self.carry_on())
    }

    /// Lets Tabiya move if it is its turn, and shows the board.
    pub(super) fn carry_on(&mut self) -> String {
        let is_its_turn = self.game.position().side_to_move() != self.human && self.game.ending().is_none();
        let announcement = if is_its_turn { self.take_turn() } else { None };
        announcement.map_or(String::new(), |text| text + "\n") + &self.picture()
    }

    fn take_turn(&mut self) -> Option<String> {
        let us = !self.human;
        let mut limits = if self.clocks.is_some() { self.limits } else { self.untimed_limits() };
        limits.clock = self.clocks.as_ref().map(|clocks| clocks.of(us));
        let report = self.think(Request::new(limits).strength(self.strength));
        if self.has_flag_fallen(us) {
            return None;
        }
        self.clocks.iter_mut().for_each(|clocks| clocks.add_increment(us));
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

    /// Goes back to before the human's last move, or takes back a resignation, claim or agreement. After a fallen flag, the
    /// game goes on without clocks.
    pub(super) fn undo(&mut self) -> Reply {
        if self
            .clocks
            .as_ref()
            .is_some_and(|clocks| Color::ALL.iter().any(|&color| clocks.of(color).remaining.is_zero()))
        {
            self.clocks = None;
        }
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

    /// Charges a side for the time that has passed, and ends the game if it has none left.
    pub(super) fn has_flag_fallen(&mut self, color: Color) -> bool {
        let is_out =
            self.game.ending().is_none() && self.clocks.as_mut().is_some_and(|clocks| !clocks.charge(color));
        is_out && self.game.run_out_of_time(color).is_ok()
    }

    /// The best move, and what the next best would miss or allow.
    pub(super) fn hint(&mut self) -> Reply {
        self.check_ongoing()?;
        let limits = self.untimed_limits();
        let lines = self.think(Request::new(limits).lines(2)).lines;
        let best = lines.first().ok_or("there was no time to find a move")?;
        let rival = lines.get(1).and_then(|rival| self.engine.why(&self.game, best, rival.moves[0], limits));
        Ok(text::hint(self.game.position(), best, rival.as_ref()))
    }

    pub(super) fn moves(&self) -> String {
        let moves = text::numbered(self.game.start(), self.game.moves());
        if moves.is_empty() { "No move has been played.".to_owned() } else { moves }
    }

    pub(super) fn review(&mut self) -> Reply {
        if self.game.moves().is_empty() {
            return Err("there is no move to review".into());
        }
        let bar = terminal::progress(Some(self.game.moves().len() as u64));
        let record = self.record();
        let mut limits = self.limits;
        limits.time = None;
        let review = self.engine.review(record, Request::new(limits).on_progress(|_| bar.inc(1)));
        bar.finish_and_clear();
        Ok(review.ok_or("the review was stopped")?.summary())
    }

    pub(super) fn offer_draw(&mut self) -> Reply {
        if !self.game.may_agree_draw() {
            return Err("no draw can be agreed before both sides have moved".into());
        }
        self.game.offer_draw(self.human)?;
        if self
            .think(Request::new(self.untimed_limits()).strength(self.strength))
            .score()
            .is_some_and(|for_human| for_human >= Score::DRAW)
        {
            self.game.accept_draw(!self.human)?;
            return Ok(format!("Tabiya accepts. {}", self.verdict()));
        }
        self.game.decline_draw(!self.human)?;
        Ok("Tabiya declines the draw.".to_owned())
    }

    pub(super) fn claim(&mut self, named: &str) -> Reply {
        let naming = match named {
            "" if self.game.claims().is_empty() => self.game.claim_by_naming().map(|(mv, _)| mv),
            "" => None,
            named => Some(self.read_move(named)?),
        };
        self.game.claim_draw(naming)?;
        Ok(self.picture())
    }

    pub(super) fn record(&self) -> Record {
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
        Record::from_game(&self.game, tags.map(|(name, value)| Tag::new(name, value)).into())
    }
}
