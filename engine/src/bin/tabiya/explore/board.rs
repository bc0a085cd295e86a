//! What the keys and the typed words do.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tabiya::{Color, Game, Report, paste};

use super::analyst::{Analyst, News};
use super::tree::{Id, ROOT, Tree};

pub(super) const HELP: &str = "Type moves, or the number of a line to enter it. why judges the last move, and why MOVE \
    any other. Left, Right, Home and End step; Up and Down change the variation; Tab plays the best move. Also: flip, quit.";
const LONGEST_INPUT: usize = 10_000;

pub(super) struct Board {
    pub tree: Tree,
    /// At the cursor.
    pub game: Game,
    pub report: Report,
    pub viewer: Color,
    pub input: String,
    pub words: String,
    pub is_closed: bool,
    pub analyst: Analyst,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

impl Board {
    pub(super) fn new(tree: Tree, analyst: Analyst) -> Self {
        let game = tree.game_at(tree.cursor);
        let (input, words) = (String::new(), HELP.to_owned());
        let mut board = Self {
            tree,
            game,
            report: Report::default(),
            viewer: Color::White,
            input,
            words,
            is_closed: false,
            analyst,
        };
        board.analyst.analyse(board.tree.cursor, board.game.clone(), None);
        board
    }

    /// Whether there was any.
    pub(super) fn take_news(&mut self) -> bool {
        let all: Vec<_> = self.analyst.news.try_iter().collect();
        let has_news = !all.is_empty();
        for news in all {
            match news {
                News::Words(words) => self.words = words,
                News::Lines(id, report) => {
                    report.score().into_iter().for_each(|score| self.tree.set_score(id, score, report.depth));
                    // After a question, the search climbs back to the depth that is shown.
                    if id == self.tree.cursor && report.depth >= self.report.depth {
                        self.report = report;
                    }
                }
            }
        }
        has_news
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        let has_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('c' | 'd') if has_control => self.is_closed = true,
            KeyCode::Enter => self.enter(),
            KeyCode::Char('j') if has_control => self.enter(),
            KeyCode::Char(letter) if !has_control && self.input.len() < LONGEST_INPUT => {
                self.input.push(letter)
            }
            KeyCode::Backspace => drop(self.input.pop()),
            KeyCode::Esc if self.input.is_empty() => self.is_closed = true,
            KeyCode::Esc => self.input.clear(),
            KeyCode::Left => self.go(self.tree.before()),
            KeyCode::Right => self.go(self.tree.after()),
            KeyCode::Up => self.go(self.tree.beside(-1)),
            KeyCode::Down => self.go(self.tree.beside(1)),
            KeyCode::Home => self.go(Some(ROOT)),
            KeyCode::End => self.go(Some(self.tree.end_of_line())),
            KeyCode::Tab => {
                let best = self.report.best_move().map(|mv| self.tree.add(self.tree.cursor, &[mv]));
                self.go(best);
            }
            _ => {}
        }
    }

    fn go(&mut self, id: Option<Id>) {
        let Some(id) = id.filter(|&id| id != self.tree.cursor) else { return };
        self.tree.cursor = id;
        self.game = self.tree.game_at(id);
        self.report = Report::default();
        self.words.clear();
        self.analyst.analyse(id, self.game.clone(), None);
    }

    fn enter(&mut self) {
        let input = std::mem::take(&mut self.input);
        let (word, rest) = input.trim().split_once(' ').unwrap_or((input.trim(), ""));
        let outcome = match word.to_lowercase().as_str() {
            "" => return,
            "quit" | "exit" | "q" => return self.is_closed = true,
            "help" | "?" => return self.words = HELP.to_owned(),
            "flip" => return self.viewer = !self.viewer,
            "why" => self.ask_why(rest.trim().trim_start_matches("not ").trim_end_matches('?')),
            _ => match input.trim().parse() {
                Ok(number) => self.enter_line(number),
                Err(_) => self.play(&input),
            },
        };
        outcome.unwrap_or_else(|error| self.words = format!("Sorry, {error}."));
    }

    fn play(&mut self, words: &str) -> Outcome {
        let mut game = self.game.clone();
        for word in paste::move_words(words) {
            game.play(game.position().parse_move(word)?)?;
        }
        let id = self.tree.add(self.tree.cursor, &game.moves()[self.game.moves().len()..]);
        self.go(Some(id));
        Ok(())
    }

    /// Adds the whole line to the tree, and steps onto its first move.
    fn enter_line(&mut self, number: usize) -> Outcome {
        let line = number
            .checked_sub(1)
            .and_then(|index| self.report.lines.get(index))
            .ok_or(format!("there is no line {number}"))?;
        self.tree.add(self.tree.cursor, &line.moves);
        let first = self.tree.add(self.tree.cursor, &line.moves[..line.moves.len().min(1)]);
        self.go(Some(first));
        Ok(())
    }

    fn ask_why(&mut self, named: &str) -> Outcome {
        let mut game = self.game.clone();
        let mv = match paste::move_words(named).next() {
            Some(word) => game.position().parse_move(word)?,
            None => game.undo().ok_or("no move has been played: name one, as in why e4")?,
        };
        self.words = "Thinking about it...".to_owned();
        self.analyst.analyse(self.tree.cursor, self.game.clone(), Some((game, mv)));
        Ok(())
    }
}
