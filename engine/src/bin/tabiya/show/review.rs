//! A review in words.

use tabiya::{Judgement, Mark};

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
    fn has_better_line(&self) -> bool;
    fn remark(&self) -> Option<String>;
}

impl JudgementWords for Judgement {
    /// The move with its number and mark, such as `12... Nf6?`.
    fn title(&self) -> String {
        let name = self.played.map_or("--".to_owned(), |mv| text::numbered(&self.position, &[mv]));
        name + self.mark.map_or("", Mark::symbol)
    }

    fn has_better_line(&self) -> bool {
        (self.mark.is_some() || self.missed_mate.is_some()) && !self.best_line.is_empty()
    }

    /// What is wrong with the move, if anything.
    fn remark(&self) -> Option<String> {
        let best = self
            .best_line
            .first()
            .filter(|_| self.has_better_line())
            .and_then(|&mv| self.position.to_san(mv));
        let sentences: Vec<_> = [
            self.mark.map(|mark| format!("{}.", mark.name())),
            self.missed_mate.map(|moves| format!("Missed mate in {moves}.")),
            best.map(|san| format!("{san} was best.")),
            self.missed_claim.map(|claim| format!("A draw could have been claimed by {claim}.")),
        ]
        .into_iter()
        .flatten()
        .collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }
}
