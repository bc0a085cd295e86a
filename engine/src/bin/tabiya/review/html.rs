//! The report as one self-contained page, written a game at a time.

use tabiya::rules::pgn::Record;
use tabiya::rules::{Bitboard, Color, File, Move, Rank, Square};

use super::summary::player;
use crate::show::review::{JudgementWords, MARKS, MarkWords};
use crate::{show::text, terminal::figurine};
use tabiya::{Judgement, Mark, Review};

pub(super) const HEAD: &str = include_str!("report.html");
pub(super) const FOOT: &str = concat!(
    "<footer>Reviewed by Tabiya ",
    env!("CARGO_PKG_VERSION"),
    ". The graph shows White's winning chances, and scores are for White. Red is the move played, green the best.</footer>\n</body>\n</html>\n"
);

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

pub(super) fn faulty_game(fault: &str) -> String {
    format!("<section><h2>Not reviewed</h2><p>{}</p></section>\n", escape(fault))
}

pub(super) fn game(number: usize, record: &Record, review: &Review) -> String {
    let [white, black] = Color::ALL.map(|color| escape(&player(record, color)));
    let details = ["Event", "Site", "Date", "Opening"].into_iter().filter_map(|name| record.tag(name));
    let details: Vec<_> = details
        .filter(|value| value.chars().any(char::is_alphanumeric))
        .chain([record.result.to_owned()])
        .collect();
    let points: String =
        turning_points(review).map(|(ply, judgement)| figure(number, ply, judgement)).collect();
    format!(
        "<section>\n<h2>{white} – {black}</h2>\n<p class=\"soft\">{}</p>\n{}\n{}\n<div class=\"points\">\n{points}</div>\n</section>\n",
        escape(&details.join(" · ")),
        table([&white, &black], review),
        graph(number, review),
    )
}

/// The moves with a remark, by their ply from 1.
fn turning_points(review: &Review) -> impl Iterator<Item = (usize, &Judgement)> {
    (1..).zip(&review.moves).filter(|(_, judgement)| judgement.remark().is_some())
}

fn class(judgement: &Judgement) -> &'static str {
    judgement.mark.map_or("Missed", Mark::name)
}

fn table(names: [&str; 2], review: &Review) -> String {
    let heading = |mark: Mark| {
        format!("<th><b class=\"{}\" title=\"{}\">{}</b></th>", mark.name(), mark.plural(), mark.symbol())
    };
    let row = |color: Color| {
        let accuracy = review.accuracy(color).map_or("–".to_owned(), |accuracy| format!("{accuracy:.1}%"));
        let counts = MARKS.map(|mark| format!("<td>{}</td>", review.count(color, mark))).concat();
        format!("<tr><th>{}</th><td>{accuracy}</td>{counts}</tr>", names[color])
    };
    format!(
        "<table><thead><tr><th>Player</th><th>Accuracy</th>{}</tr></thead>{}</table>",
        MARKS.map(heading).concat(),
        Color::ALL.map(row).concat()
    )
}

/// Placed in percentages, so that the curve stretches with the page while dots and numbers keep their shape.
fn graph(number: usize, review: &Review) -> String {
    let plies = review.moves.len();
    if plies == 0 {
        return String::new();
    }
    let x = |ply: usize| 100.0 * ply as f64 / plies as f64;
    let y = |chances: f64| 96.0 - 0.92 * chances;
    let curve: String = review
        .curve()
        .into_iter()
        .enumerate()
        .map(|(ply, chances)| format!(" {:.2},{:.1}", x(ply), y(chances)))
        .collect();
    let curve_points = review.curve();
    let moves_per_tick = 5 * plies.div_ceil(80) as u32;
    let is_tick = |judgement: &Judgement| {
        judgement.mover() == Color::White
            && judgement.position.fullmove_number().is_multiple_of(moves_per_tick)
    };
    let tick = |(ply, judgement): (usize, &Judgement)| {
        let (x, label) = (x(ply), judgement.position.fullmove_number());
        format!(
            "<line x1=\"{x:.2}%\" x2=\"{x:.2}%\" y2=\"100%\" stroke=\"#8884\"/><text x=\"{x:.2}%\" dx=\"-3\" y=\"97%\" text-anchor=\"end\">{label}</text>"
        )
    };
    let dot = |(ply, judgement): (usize, &Judgement)| {
        let (class, x, y, title) = (class(judgement), x(ply), y(curve_points[ply]), judgement.title());
        format!(
            "<a href=\"#g{number}p{ply}\"><circle class=\"{class}\" cx=\"{x:.2}%\" cy=\"{y:.1}%\" r=\"5\"><title>{title}</title></circle></a>"
        )
    };
    format!(
        "<svg class=\"graph\" role=\"img\" aria-label=\"White's winning chances, move by move\">\
         <svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\"><polygon fill=\"#fbfaf7\" points=\"0,100{curve} 100,100\"/></svg>\
         <line x2=\"100%\" y1=\"50%\" y2=\"50%\" stroke=\"#888\" stroke-dasharray=\"4\"/>{}{}</svg>",
        (1..).zip(&review.moves).filter(|(_, judgement)| is_tick(judgement)).map(tick).collect::<String>(),
        turning_points(review).map(dot).collect::<String>(),
    )
}

fn figure(number: usize, ply: usize, judgement: &Judgement) -> String {
    let best_line = if judgement.has_better_line() { &judgement.best_line[..] } else { &[] };
    format!(
        "<figure id=\"g{number}p{ply}\">{}<figcaption><p><b class=\"{}\">{}</b> <span class=\"soft\">{} → {}</span></p>\
         <p>{}</p><p class=\"soft\">{}</p></figcaption></figure>\n",
        board(judgement, best_line.first().copied()),
        class(judgement),
        judgement.title(),
        judgement.score_before,
        judgement.score_after,
        judgement.remark().unwrap_or_default(),
        text::numbered(&judgement.position, best_line).replace(". ", ".&nbsp;"),
    )
}

/// The top left corner of a square, on a board of 80 by 80.
fn corner(square: Square) -> (i32, i32) {
    (10 * square.file() as i32, 70 - 10 * square.rank() as i32)
}

fn board(judgement: &Judgement, best: Option<Move>) -> String {
    let position = &judgement.position;
    let dark: String =
        Bitboard::DARK.into_iter().map(corner).map(|(x, y)| format!("M{x} {y}h10v10h-10z")).collect();
    let label = |x: f64, y: f64, letter: char| {
        format!("<text class=\"coordinate\" x=\"{x}\" y=\"{y}\">{letter}</text>")
    };
    let files =
        File::ALL.map(|file| label(10.0 * f64::from(file as u8) + 8.5, 79.5, file.to_char())).concat();
    let ranks =
        Rank::ALL.map(|rank| label(0.25, 72.25 - 10.0 * f64::from(rank as u8), rank.to_char())).concat();
    let draw_piece = |(square, piece): (Square, tabiya::rules::Piece)| {
        let (x, y) = corner(square);
        format!(
            "<text class=\"piece {}\" x=\"{}\" y=\"{}\">{}</text>",
            piece.color(),
            x + 5,
            y + 8,
            figurine(piece)
        )
    };
    let pieces: String = position.placements().map(draw_piece).collect();
    let arrows: String = [(judgement.played, "played"), (best, "best")]
        .into_iter()
        .filter_map(|(mv, class)| Some(arrow(mv?, class)))
        .collect();
    format!(
        "<svg viewBox=\"0 0 80 80\" role=\"img\" aria-label=\"{position}\"><path fill=\"#ecdab9\" d=\"M0 0h80v80H0z\"/>\
         <path fill=\"#b88f68\" d=\"{dark}\"/>{files}{ranks}{pieces}{arrows}</svg>"
    )
}

fn arrow(mv: Move, class: &str) -> String {
    let ((x, y), (to_x, to_y)) = (corner(mv.from()), corner(mv.to()));
    let (across, down) = (f64::from(to_x - x), f64::from(to_y - y));
    let (shaft, angle) = (across.hypot(down) - 4.0, down.atan2(across).to_degrees());
    let place = format!("translate({} {}) rotate({angle:.1})", x + 5, y + 5);
    format!(
        "<path class=\"{class}\" transform=\"{place}\" d=\"M2 -.8H{shaft:.1}v-1.6l4 2.4-4 2.4v-1.6H2z\"/>"
    )
}
