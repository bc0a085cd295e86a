//! A review in words.

use super::explanation::{self, Explanation};
use super::text;
use crate::{Color, Judgement, Mark, Praise, Review};

impl Judgement {
    /// The move with its number and mark, such as `12... Nf6?`.
    pub fn title(&self) -> String {
        let name = self.played.map_or("--".to_owned(), |mv| text::numbered(&self.position, &[mv]));
        name + self.symbol()
    }

    /// Its mark or its praise as written after a move, or nothing.
    pub fn symbol(&self) -> &'static str {
        self.mark.map(Mark::symbol).or(self.praise.map(|_| "!")).unwrap_or_default()
    }

    /// Why the move is bad or good, in one sentence, if it is either.
    pub fn explanation(&self) -> Option<String> {
        let praise =
            |praise| if praise == Praise::Sacrifice { "A sound sacrifice." } else { "The only good move." };
        match explanation::explain(self) {
            Some(Explanation::Allows(sentence) | Explanation::Misses(sentence)) => Some(sentence),
            None => self.praise.map(praise).map(str::to_owned),
        }
    }

    pub(super) fn has_better_line(&self) -> bool {
        (self.mark.is_some() || self.missed_mate.is_some()) && !self.best_line.is_empty()
    }

    /// All there is to say about the move: the explanation, and whichever line that leaves out.
    pub fn remark(&self) -> Option<String> {
        let other_line = explanation::explain(self).and_then(|explanation| match explanation {
            Explanation::Allows(_) => {
                Some(format!("{} was best.", self.position.to_san(*self.best_line.first()?)?))
            }
            Explanation::Misses(_) if self.refutation.is_empty() => {
                self.allowed_draw.map(|rule| format!("Now the game is {rule}."))
            }
            Explanation::Misses(_) => {
                let after = self.position.play_unchecked(self.played?);
                Some(format!("Now {} is best.", explanation::quote(&after, &self.refutation)))
            }
        });
        let sentences: Vec<_> = [
            self.mark.map(|mark| format!("{}.", mark.name())),
            self.explanation(),
            other_line,
            self.missed_claim.map(|claim| format!("A draw could have been claimed by {claim}.")),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}

impl Review {
    /// A side's name in the game's tags, or else its colour.
    pub fn player(&self, color: Color) -> String {
        let name = self.record.tag(&color.to_string());
        name.filter(|name| !matches!(name.trim(), "" | "?")).unwrap_or(color.to_string())
    }

    /// The [ruling](Self::ruling) in a sentence, if there is one.
    pub fn ruling_in_words(&self) -> Option<String> {
        let ruling = self.ruling?;
        let late = self.record.line.nodes.len() - ruling.ply;
        let when =
            if late == 0 { String::new() } else { format!(", and its last {late} half-moves do not count") };
        Some(format!(
            "By the Laws the result is {}, not {}: the game was {}{when}.",
            ruling.ending.result(),
            self.record.result,
            ruling.ending
        ))
    }
}
