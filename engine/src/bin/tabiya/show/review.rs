//! A review in words.

use tabiya::rules::pgn::Record;
use tabiya::{Color, Judgement, Mark, Praise, Ruling};

use super::explanation::{self, Explanation};
use super::text;

pub(crate) const MARKS: [Mark; 3] = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

pub(crate) trait MarkWords: Copy {
    fn nag(self) -> u8;
    fn symbol(self) -> &'static str;
    fn name(self) -> &'static str;
    fn plural(self) -> &'static str;
}

impl MarkWords for Mark {
    fn nag(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }

    fn plural(self) -> &'static str {
        ["inaccuracies", "mistakes", "blunders"][self as usize]
    }
}

pub(crate) trait JudgementWords {
    fn title(&self) -> String;
    fn symbol(&self) -> &'static str;
    fn has_better_line(&self) -> bool;
    fn explanation(&self) -> Option<String>;
    fn remark(&self) -> Option<String>;
}

impl JudgementWords for Judgement {
    /// The move with its number and mark, such as `12... Nf6?`.
    fn title(&self) -> String {
        let name = self.played.map_or("--".to_owned(), |mv| text::numbered(&self.position, &[mv]));
        name + self.symbol()
    }

    fn symbol(&self) -> &'static str {
        self.mark.map(Mark::symbol).or(self.praise.map(|_| "!")).unwrap_or_default()
    }

    fn explanation(&self) -> Option<String> {
        let praise =
            |praise| if praise == Praise::Sacrifice { "A sound sacrifice." } else { "The only good move." };
        match explanation::explain(self) {
            Some(Explanation::Allows(sentence) | Explanation::Misses(sentence)) => Some(sentence),
            None => self.praise.map(praise).map(str::to_owned),
        }
    }

    fn has_better_line(&self) -> bool {
        (self.mark.is_some() || self.missed_mate.is_some()) && !self.best_line.is_empty()
    }

    /// All there is to say about the move: the explanation, and whichever line that leaves out.
    fn remark(&self) -> Option<String> {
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

/// The name in the game's tag, or else the colour.
pub(crate) fn player(record: &Record, color: Color) -> String {
    record
        .tag(&color.to_string())
        .filter(|name| !matches!(name.trim(), "" | "?"))
        .unwrap_or(color.to_string())
}

pub(crate) fn ruling(ruling: Ruling, record: &Record) -> String {
    let late = record.line.nodes.len() - ruling.ply;
    let when =
        if late == 0 { String::new() } else { format!(", and its last {late} half-moves do not count") };
    format!(
        "By the Laws the result is {}, not {}: the game was {}{when}.",
        ruling.ending.result(),
        record.result,
        ruling.ending
    )
}
