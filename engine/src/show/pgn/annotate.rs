//! Writing a review into its game, so that a later review can take it out again and leave the rest.
//!
//! Our notes are recognised by text, not by position, since other programs merge neighbouring comments.

use crate::rules::pgn::{Node, Record, Variation};
use crate::show::text;
use crate::{Color, Judgement, Mark, Review};

const GOOD_MOVE: u8 = 1;
const EVAL: &str = "[%eval";
/// Stands in for `[%eval]` on a move that already has someone else's.
const SECOND_EVAL: &str = "[%tabiya_eval";
/// A remark runs from this to the end of the next signature.
const REMARK: &str = "Tabiya:";
/// Also names the glyph that we added, or marks the end of our variation.
const SIGNATURE: &str = "[%tabiya";
const LINE_SIGNATURE: &str = "[%tabiya_line]";

impl Review {
    /// The game with this review's scores, marks, remarks and better lines, in place of those of an earlier one. All
    /// else in it is kept. It displays as PGN.
    pub fn annotated(&self) -> Record {
        let mut record = self.without_our_notes();
        for (node, judgement) in record.line.nodes.iter_mut().zip(&self.moves) {
            add_notes(node, judgement);
        }
        let accuracy = |color| Some(format!("{color} accuracy {:.1}%", self.accuracy(color)?));
        let accuracies: Vec<_> = Color::ALL.into_iter().filter_map(accuracy).collect();
        if !self.moves.is_empty() {
            let ruling = self.ruling_in_words().map(|ruling| ruling + " ").unwrap_or_default();
            record.line.comments.push(format!("{REMARK} {}. {ruling}{SIGNATURE}]", accuracies.join(", ")));
        }
        record
    }

    /// The game without the notes of an earlier review.
    pub(in crate::show) fn without_our_notes(&self) -> Record {
        let mut record = self.record.clone();
        if remove_remark(&mut record.line.comments).is_some() {
            record.line.nodes.iter_mut().for_each(remove_notes);
        }
        record
    }
}

fn add_notes(node: &mut Node, judgement: &Judgement) {
    let has_eval = node.comments.iter().any(|comment| comment.contains(EVAL));
    let score = text::for_eval_command(judgement.score_after);
    let mut note = format!("{} {score}]", if has_eval { SECOND_EVAL } else { EVAL });
    if let Some(remark) = judgement.remark() {
        // The annotator's own verdict on the move stands.
        let is_unmarked = !node.nags.iter().any(|nag| (1..=6).contains(nag));
        let nag =
            judgement.mark.map(Mark::nag).or(judgement.praise.map(|_| GOOD_MOVE)).filter(|_| is_unmarked);
        node.nags.splice(..0, nag);
        note += &format!(
            " {REMARK} {remark} {SIGNATURE}{}]",
            nag.map(|nag| format!(" {nag}")).unwrap_or_default()
        );
    }
    node.comments.push(note);

    let first_move = |line: &Variation| line.nodes.first().and_then(|first| first.mv);
    let mut line = Variation::from_moves(&judgement.best_line);
    if judgement.has_better_line()
        && !node.variations.iter().any(|known| first_move(known) == first_move(&line))
        && let Some(last) = line.nodes.last_mut()
    {
        last.comments.push(LINE_SIGNATURE.to_owned());
        node.variations.push(line);
    }
}

fn remove_notes(node: &mut Node) {
    if cut(&mut node.comments, SECOND_EVAL, "").is_none() {
        cut(&mut node.comments, EVAL, "");
    }
    let added_nag = remove_remark(&mut node.comments)
        .and_then(|remark| remark.rsplit_once(char::is_whitespace)?.1.trim_end_matches(']').parse().ok());
    node.nags.retain(|&nag| Some(nag) != added_nag);
    node.variations.retain(|line| !is_untouched_line_of_ours(line));
}

/// Once someone has added to our variation, it is theirs.
fn is_untouched_line_of_ours(line: &Variation) -> bool {
    let Some((last, earlier)) = line.nodes.split_last() else { return false };
    line.comments.is_empty()
        && last.comments == [LINE_SIGNATURE]
        && earlier.iter().all(|node| node.comments.is_empty())
        && line.nodes.iter().all(|node| node.nags.is_empty() && node.variations.is_empty())
}

fn remove_remark(comments: &mut Vec<String>) -> Option<String> {
    cut(comments, REMARK, SIGNATURE)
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
