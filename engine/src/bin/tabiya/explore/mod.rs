//! `tabiya explore`: an analysis board in the terminal.

mod analyst;
mod board;
mod tree;
mod view;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use tabiya::{Limits, Request, Session};

use super::arguments::{EngineArguments, LimitArguments, up_to};
use super::failure::{Failure, Finish};
use super::files::input::EncodingArgument;
use super::interrupt::{self, INTERRUPT};
use super::position::PositionArguments;
use analyst::Analyst;
use board::Board;
use tree::{ROOT, Tree};

/// How long a key is waited for before the engine's news is drawn.
const FRAME: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tabiya explore --moves \"e4 c5\"
  tabiya explore game.pgn --ply 40 --session game.tabiya")]
pub(super) struct Options {
    #[command(flatten)]
    position: PositionArguments,
    #[command(flatten)]
    encoding: EncodingArgument,
    /// How many best lines to show
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = up_to::<usize>(Request::MAX_LINES))]
    lines: usize,
    /// Keep the analysis in this file, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    session: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitArguments,
    #[command(flatten)]
    engine: EngineArguments,
}

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let (game, record) = options.position.game_and_record(options.encoding)?;
    if !io::stdout().is_terminal() {
        return Err(Failure::new("explore needs a terminal; analyse prints the same lines anywhere"));
    }
    let engine = options.engine.build()?;
    let session =
        options.session.as_deref().map(|path| crate::session::open(&engine, path, &record)).transpose()?;
    let mut tree = Tree::new(game.start().clone());
    tree.add_record(&record);
    tree.cursor = tree.add(ROOT, game.moves());
    for study in session.iter().flat_map(Session::studies).filter(|study| study.game.start() == game.start())
    {
        let id = tree.add(ROOT, study.game.moves());
        if study.conditions == engine.conditions() && study.excluded.is_empty() && study.depth > 0 {
            tree.set_score(id, study.backed_up.as_ref().unwrap_or(&study.lines[0]).score, study.depth);
        }
    }

    interrupt::catch();
    let mut board = Board::new(
        tree,
        Analyst::start(engine, session, options.limits.or(Limits::default()), options.lines)?,
    );
    // This also has a panic restore the terminal.
    let shown =
        ratatui::try_init().and_then(|mut terminal| follow_keys(&mut terminal, &mut board, options.lines));
    let restored = ratatui::try_restore();
    if let (Err(error), Some(path)) = (board.analyst.finish(), &options.session) {
        return Err(Failure::cannot("save", path)(error));
    }
    shown.and(restored)?;
    Ok(Finish::Complete)
}

fn follow_keys(terminal: &mut DefaultTerminal, board: &mut Board, lines: usize) -> io::Result<()> {
    let mut has_changed = true;
    while !board.is_closed && !INTERRUPT.is_stopped() {
        if board.take_news() || has_changed {
            terminal.draw(|frame| view::draw(frame, board, lines))?;
        }
        has_changed = event::poll(FRAME)?;
        if has_changed
            && let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
        {
            board.press(key);
        }
    }
    Ok(())
}
