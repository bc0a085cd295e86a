//! Writing a review into its game.

use crate::rules::pgn::{Node, Record};
use crate::show::text;
use crate::{Color, Judgement, Review, notes};

impl Review {
    /// The game with this review's scores, marks, remarks and better lines, as [`notes`] that a later review replaces.
    /// All else in it is kept. It displays as PGN.
    pub fn annotated(&self) -> Record {
        let mut record = self.record.clone();
        for (node, judgement) in record.line.nodes.iter_mut().zip(&self.moves) {
            notes::add_score(node, &text::for_eval_command(judgement.score_after));
            add_remarks(node, judgement);
            if judgement.is_faulty() {
                notes::add_line(node, &judgement.best_line);
            }
        }
        if !self.moves.is_empty() {
            notes::sign(&mut record, &self.remark());
        }
        record
    }

    /// The note on the whole game: its opening, the accuracies, any ruling, and what made the review.
    pub fn remark(&self) -> String {
        let accuracy = |color| Some(format!("{color} accuracy {:.1}%", self.accuracy(color)?));
        let accuracies: Vec<_> = Color::ALL.into_iter().filter_map(accuracy).collect();
        let sentences = [
            self.opening.map(|opening| format!("{opening}.")),
            Some(accuracies.join(", ") + "."),
            self.ruling_in_words(),
            self.omission_in_words(),
            Some(format!("By {}.", self.provenance)),
        ];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// On a move, and on those of its variations.
fn add_remarks(node: &mut Node, judgement: &Judgement) {
    if let Some(remark) = judgement.remark() {
        notes::add_remark(node, judgement.symbol(), &remark);
    }
    for (variation, judgements) in node.variations.iter_mut().zip(&judgement.variations) {
        variation.nodes.iter_mut().zip(judgements).for_each(|(node, judgement)| add_remarks(node, judgement));
    }
}
