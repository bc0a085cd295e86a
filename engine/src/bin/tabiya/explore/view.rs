//! Drawing the analysis board, in 80 columns and 24 rows or more.

use anstream::{AutoStream, ColorChoice};
use indicatif::HumanCount;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color as Ink, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph, Wrap};
use tabiya::rules::{Bitboard, File, Rank, Square, diagram};
use tabiya::show::text;
use tabiya::{Color, Opening};

use super::board::Board;
use super::tree::{Id, ROOT, Tree};
use crate::terminal;

const BOARD_COLUMNS: u16 = 29;
const WORDS_ROWS: u16 = 5;
const LAST_MOVE: Ink = Ink::Indexed(143);
/// Deeper variations are indented no further.
const MOST_INDENT: usize = 12;

pub(super) fn draw(frame: &mut Frame, board: &Board, lines: usize) {
    let rows = [Fill(1), Length(lines.min(8) as u16 + 1), Length(WORDS_ROWS + 1), Length(1)];
    let [top, analysis, words, input] = Layout::vertical(rows).areas(frame.area());
    let [left, moves] = Layout::horizontal([Length(BOARD_COLUMNS), Fill(1)]).areas(top);
    frame.render_widget(Paragraph::new(diagram(board)), left);
    draw_tree(frame, board, moves);
    draw_lines(frame, board, analysis);
    let said = Paragraph::new(text::harmless(&board.words)).wrap(Wrap { trim: true });
    frame.render_widget(said.block(Block::new().borders(Borders::TOP)), words);

    let typed = Line::from(format!("> {}", text::harmless(&board.input)));
    let width = typed.width() as u16;
    let hidden = (width + 1).saturating_sub(input.width);
    frame.render_widget(Paragraph::new(typed).scroll((0, hidden)), input);
    frame.set_cursor_position((input.x + width - hidden.min(width), input.y));
}

fn diagram(board: &Board) -> Vec<Line<'static>> {
    let position = board.game.position();
    let turn = Line::from(format!("   {} to move", position.side_to_move()));
    if AutoStream::choice(&std::io::stdout()) == ColorChoice::Never {
        return diagram::plain(position, board.viewer).into_iter().map(Line::from).chain([turn]).collect();
    }
    let mut files = File::ALL;
    let mut ranks = Rank::ALL;
    if board.viewer == Color::White {
        ranks.reverse()
    } else {
        files.reverse()
    }
    let last = board.game.moves().last();
    let cell = |square: Square| {
        let piece = position.piece_at(square);
        let ground = if Bitboard::DARK.contains(square) { terminal::DARK } else { terminal::LIGHT };
        let has_moved = last.is_some_and(|mv| [mv.from(), mv.to()].contains(&square));
        let ink = terminal::INK[piece.map_or(Color::White, |piece| piece.color())];
        let style = Style::new().fg(Ink::Indexed(ink.0)).bg(if has_moved {
            LAST_MOVE
        } else {
            Ink::Indexed(ground.0)
        });
        Span::styled(format!(" {} ", piece.map_or(" ", terminal::figurine)), style)
    };
    let row = |rank: Rank| {
        Line::from_iter(
            [Span::from(format!(" {} ", rank as u8 + 1))]
                .into_iter()
                .chain(files.map(|file| cell(Square::new(file, rank)))),
        )
    };
    let letters = Line::from(format!(
        "   {}",
        files.map(|file| format!(" {} ", char::from(b'a' + file as u8))).concat()
    ));
    ranks.into_iter().map(row).chain([letters, turn]).collect()
}

fn draw_lines(frame: &mut Frame, board: &Board, area: Rect) {
    let Board { game, report, .. } = board;
    let position = game.position();
    let title = match (report.depth, report.nodes) {
        (0, _) => String::new(),
        (depth, 0) => format!(" Depth {depth}, from the session "),
        (depth, nodes) => format!(" Depth {depth}, {} nodes ", HumanCount(nodes)),
    };
    let block = Block::new().borders(Borders::TOP).title(title);
    if game.ending().is_some() {
        return frame.render_widget(
            Paragraph::new(text::standing(game)).wrap(Wrap { trim: true }).block(block),
            area,
        );
    }
    let line = |(index, line): (usize, &tabiya::Line)| {
        let score = format!("{:>7}", line.score.for_white(position.side_to_move()));
        let moves = format!("  {}{}", text::numbered(position, &line.moves), text::grounds(game, line));
        Line::from(vec![Span::from((index + 1).to_string()), score.bold(), Span::from(moves)])
    };
    frame.render_widget(
        Paragraph::new(report.lines.iter().enumerate().map(line).collect::<Vec<_>>()).block(block),
        area,
    );
}

fn draw_tree(frame: &mut Frame, board: &Board, area: Rect) {
    let title = Opening::of(&board.game).map_or("Moves".to_owned(), |opening| opening.to_string());
    let block = Block::new().title(title.bold());
    let inner = block.inner(area);
    let mut page = Page { tree: &board.tree, width: inner.width.into(), rows: Vec::new(), cursor_row: 0 };
    page.add_line(board.tree.node(ROOT).children.first().copied(), 0);
    let height = usize::from(inner.height);
    let first = page.cursor_row.saturating_sub(height / 2).min(page.rows.len().saturating_sub(height));
    frame.render_widget(Paragraph::new(page.rows.split_off(first)).block(block), area);
}

/// The tree as rows of text, with each variation indented on rows of its own.
struct Page<'a> {
    tree: &'a Tree,
    width: usize,
    rows: Vec<Line<'static>>,
    cursor_row: usize,
}

impl Page<'_> {
    fn add_line(&mut self, mut next: Option<Id>, indent: usize) {
        let mut is_new_row = true;
        while let Some(id) = next {
            self.add_move(id, indent, std::mem::take(&mut is_new_row));
            let parent = self.tree.node(id).origin.map_or(ROOT, |(parent, _)| parent);
            if let [first, others @ ..] = &self.tree.node(parent).children[..]
                && *first == id
            {
                others.iter().for_each(|&other| self.add_line(Some(other), (indent + 2).min(MOST_INDENT)));
                is_new_row = !others.is_empty();
            }
            next = self.tree.node(id).children.first().copied();
        }
    }

    fn add_move(&mut self, id: Id, indent: usize, is_new_row: bool) {
        let node = self.tree.node(id);
        let Some((parent, mv)) = node.origin else { return };
        let before = &self.tree.node(parent).position;
        let needs_number = is_new_row || before.side_to_move() == Color::White;
        let name =
            if needs_number { text::numbered(before, &[mv]) } else { before.to_san(mv).unwrap_or_default() };
        let score = node.score.map_or(" ".to_owned(), |(score, _)| format!(" {score} "));
        if is_new_row
            || self.rows.last().is_none_or(|row| row.width() + name.len() + score.len() > self.width)
        {
            self.rows.push(Line::from(" ".repeat(indent)));
        }
        let last = self.rows.len() - 1;
        if id == self.tree.cursor {
            self.cursor_row = last;
        }
        let name = if id == self.tree.cursor { name.reversed() } else { Span::from(name) };
        self.rows[last].extend([name, score.dim()]);
    }
}
