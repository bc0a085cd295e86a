//! Tabiya's notes in a game of PGN, written so that a later review can take them out and leave all else.
//!
//! Other programs merge comments, strip or show every `[%…]`, and replace `[%eval]`. So a remark is plain text in
//! brackets, a line of ours ends in `[Tabiya]`, and the scores are ours only while they match the checksum in the
//! note on the whole game.
//!
//! ```
//! use tabiya::{Engine, Limits, notes, paste, rules::Variant};
//!
//! let record = paste::read("1. f3 {mine} e5 2. g4", Variant::Standard, 1)?.record;
//! let mut annotated = Engine::new()?.review(&record, Limits::nodes(1000)).unwrap().annotated();
//! assert!(annotated.to_string().contains("[Tabiya: ??"));
//! notes::remove(&mut annotated);
//! assert_eq!(annotated, record);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use tabiya_rules::Move;
use tabiya_rules::pgn::{Node, Record, Variation};

const EVAL: &str = "[%eval";
/// Stands in for `[%eval]` on a move that already has someone else's.
const SECOND_EVAL: &str = "[%tabiya_eval";
const REMARK: &str = "[Tabiya:";
const LINE_END: &str = "[Tabiya]";
const CHECKSUM: &str = "Checksum";
/// The glyphs from number 1 on. A remark begins with the one that came with it.
const GLYPHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];
/// Games that the first releases annotated have `Tabiya: … [%tabiya 4]`, and another end to their lines.
const STORED_REMARK: (&str, &str) = ("Tabiya:", "[%tabiya");
const STORED_LINE_END: &str = "[%tabiya_line]";

/// Adds the score after a move of the main line, as `[%eval]` takes it.
pub fn add_score(node: &mut Node, score: &str) {
    let command = if node.command("eval").is_some() { SECOND_EVAL } else { EVAL };
    node.comments.push(format!("{command} {score}]"));
}

/// Adds a remark, and its glyph unless the annotator has given the move one.
pub fn add_remark(node: &mut Node, glyph: &str, remark: &str) {
    let is_unmarked = !node.nags.iter().any(|nag| (1..=GLYPHS.len() as u8).contains(nag));
    let index = GLYPHS.iter().position(|&known| known == glyph).filter(|_| is_unmarked);
    node.nags.splice(..0, index.map(|index| index as u8 + 1));
    let glyph = index.map(|_| format!("{glyph} ")).unwrap_or_default();
    node.comments.push(format!("{REMARK} {glyph}{remark}]"));
}

/// Adds a line in place of the move, unless one begins so already.
pub fn add_line(node: &mut Node, moves: &[Move]) {
    let first_move = |line: &Variation| line.nodes.first().and_then(|first| first.mv);
    let mut line = Variation::from_moves(moves);
    if !node.variations.iter().any(|known| first_move(known) == first_move(&line))
        && let Some(last) = line.nodes.last_mut()
    {
        last.comments.push(LINE_END.to_owned());
        node.variations.push(line);
    }
}

/// Adds the remark on the whole game, once the scores are in.
pub fn sign(record: &mut Record, remark: &str) {
    let checksum = checksum(&record.line);
    record.line.comments.push(format!("{REMARK} {remark} {CHECKSUM} {checksum}]"));
}

/// Takes out all notes of ours. A line of ours to which someone has added is theirs, and stays.
pub fn remove(record: &mut Record) {
    let checksum = checksum(&record.line);
    let signature = cut_remark(&mut record.line.comments);
    let has_our_scores =
        signature.is_some_and(|remark| remark.split_whitespace().last() == Some(&format!("{checksum}]")));
    for node in &mut record.line.nodes {
        if cut(&mut node.comments, SECOND_EVAL, "").is_none() && has_our_scores {
            cut(&mut node.comments, EVAL, "");
        }
    }
    remove_remarks_and_lines(&mut record.line);
}

fn remove_remarks_and_lines(line: &mut Variation) {
    for node in &mut line.nodes {
        let added = cut_remark(&mut node.comments).and_then(|remark| added_nag(&remark));
        node.nags.retain(|&nag| Some(nag) != added);
        node.variations.retain(|line| !is_untouched_line_of_ours(line));
        node.variations.iter_mut().for_each(remove_remarks_and_lines);
    }
}

/// Of the values that we would take for ours, however another program has spelt them.
fn checksum(line: &Variation) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for node in &line.nodes {
        let score = node.command("tabiya_eval").or(node.command("eval")).unwrap_or_default();
        let plain = score.parse::<f64>().map_or(score.to_owned(), |pawns| (pawns + 0.0).to_string());
        hasher.update(format!("{plain};").as_bytes());
    }
    format!("{:08x}", hasher.finalize())
}

fn added_nag(remark: &str) -> Option<u8> {
    let Some(text) = remark.strip_prefix(REMARK) else {
        return remark.rsplit_once(char::is_whitespace)?.1.trim_end_matches(']').parse().ok();
    };
    let first_word = text.split_whitespace().next()?;
    GLYPHS.iter().position(|&glyph| glyph == first_word).map(|index| index as u8 + 1)
}

fn is_untouched_line_of_ours(line: &Variation) -> bool {
    let Some((last, earlier)) = line.nodes.split_last() else { return false };
    line.comments.is_empty()
        && line.unread.is_empty()
        && (last.comments == [LINE_END] || last.comments == [STORED_LINE_END])
        && earlier.iter().all(|node| node.comments.is_empty())
        && line.nodes.iter().all(|node| node.nags.is_empty() && node.variations.is_empty())
}

fn cut_remark(comments: &mut Vec<String>) -> Option<String> {
    cut(comments, REMARK, "").or_else(|| cut(comments, STORED_REMARK.0, STORED_REMARK.1))
}

/// Cuts out and returns the last text that runs from `start`, through `inner`, to a `]`.
fn cut(comments: &mut Vec<String>, start: &str, inner: &str) -> Option<String> {
    let find = |comment: &str| {
        let from = comment.rfind(start)?;
        let through = from + comment[from..].find(inner)?;
        Some(from..through + comment[through..].find(']')? + 1)
    };
    let (index, range) =
        comments.iter().enumerate().rev().find_map(|(index, comment)| Some((index, find(comment)?)))?;
    let removed = comments[index].drain(range).collect();
    comments[index] = comments[index].trim().to_owned();
    if comments[index].is_empty() {
        comments.remove(index);
    }
    Some(removed)
}
