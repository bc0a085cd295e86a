//! A review in words.

use std::fmt;

use super::{explanation, text};
use crate::{Color, Fact, Judgement, Limits, Mark, Opening, Praise, Provenance, Review};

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

    /// Why the move is bad or good, if it is either: a sentence for each of its reasons.
    pub fn explanation(&self) -> Option<String> {
        let sentences: Vec<_> = self.reasons.iter().map(|reason| reason.sentence(&self.position)).collect();
        match self.praise {
            Some(Praise::Sacrifice) => Some("A sound sacrifice.".to_owned()),
            Some(Praise::OnlyMove) => Some("The only good move.".to_owned()),
            None if !sentences.is_empty() => Some(sentences.join(" ")),
            None => explanation::deeper(self).filter(|_| self.is_faulty()),
        }
    }

    /// All there is to say about the move: the explanation, and whichever line that leaves out.
    pub fn remark(&self) -> Option<String> {
        let is_claim_told = self.reasons.iter().any(|reason| matches!(reason.fact, Fact::UnclaimedDraw(_)));
        let claim = self.missed_claim.filter(|_| !is_claim_told);
        let sentences = [
            self.mark.map(|mark| format!("{}.", mark.name())),
            self.explanation(),
            self.line_left_out().filter(|_| !is_claim_told),
            claim.map(|claim| format!("A draw could have been claimed by {claim}.")),
        ];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    fn line_left_out(&self) -> Option<String> {
        let missed = self.reasons.iter().filter(|reason| reason.missed).count();
        if missed == 0 {
            let best = self.position.to_san(*self.best_line.first()?)?;
            return self.is_faulty().then(|| format!("{best} was best."));
        }
        let after = self.position.play_unchecked(self.played?);
        let is_untold = missed == self.reasons.len() && !self.refutation.is_empty();
        is_untold.then(|| format!("Now {} is best.", explanation::quote(&after, &self.refutation)))
    }

    /// The whole answer to "why not this move?": its mark, its loss, the reasons, and the refutation.
    pub fn verdict(&self) -> String {
        let Self { score_before, score_after, loss, .. } = self;
        let name = self.title();
        let best = self.best_line.first().filter(|&&best| Some(best) != self.played);
        let Some(best) = best.and_then(|&best| self.position.to_san(best)) else {
            return format!("{name} is the best move, at {score_before}.");
        };
        let figures = format!("{score_after} against {score_before} for {best}");
        if self.is_as_good_as_best() {
            return format!("{name} is as good as the best move: {figures}.");
        }
        let refutation = self.played.filter(|_| !self.refutation.is_empty()).map(|mv| {
            format!("Best play: {}.", text::numbered(&self.position.play_unchecked(mv), &self.refutation))
        });
        let head = format!("{name} is {}: {figures}, {loss:.0} points of winning chances.", self.gravity());
        [Some(head), self.explanation(), refutation].into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn gravity(&self) -> &'static str {
        self.mark.map_or("a little worse", |mark| ["an inaccuracy", "a mistake", "a blunder"][mark as usize])
    }

    /// What to tell someone who tries this move: that it is best, as good, or how much worse and why.
    pub fn answer(&self) -> String {
        let name = self.played.and_then(|mv| self.position.to_san(mv)).unwrap_or("--".to_owned());
        let Self { score_before, score_after, loss, .. } = self;
        if self.played.as_ref() == self.best_line.first() {
            return format!("{name} is the best move.");
        }
        if self.is_as_good_as_best() {
            return format!("{name} is as good as the best move.");
        }
        let verdict = self.gravity();
        // What the move misses would give the answer away.
        let reasons = self.reasons.iter().filter(|reason| !reason.missed);
        let mut sentences = vec![format!(
            "{name} is {verdict}: {score_after} against {score_before}, {loss:.0} points of winning chances."
        )];
        sentences.extend(reasons.map(|reason| reason.sentence(&self.position)));
        if let [_] = sentences[..] {
            sentences.extend(self.hint());
        }
        sentences.join(" ")
    }

    /// Why the move is worse, where no reason tells against it.
    fn hint(&self) -> Option<String> {
        let after = self.position.play_unchecked(self.played?);
        match self.reasons.first().map(|reason| &reason.fact) {
            Some(Fact::Mate { moves, .. }) => Some(format!("There is a mate in {moves}.")),
            Some(Fact::Material { .. }) => Some("There is material to be won.".to_owned()),
            _ if self.refutation.is_empty() => None,
            _ => Some(format!("The answer is {}.", explanation::quote(&after, &self.refutation))),
        }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.eco, self.name)
    }
}

impl Review {
    /// A side's name in the game's tags, or else its colour.
    pub fn player(&self, color: Color) -> String {
        let name = self.record.tag(&color.to_string());
        name.filter(|name| !matches!(name.trim(), "" | "?")).unwrap_or(color.to_string())
    }

    /// The [moves left out](Self::moves_left_out) in a sentence, if there are any.
    pub fn omission_in_words(&self) -> Option<String> {
        let (left_out, limit) = (self.moves_left_out, Self::MAX_SIDE_MOVES);
        (left_out > 0).then(|| {
            format!("{left_out} moves of the variations were not reviewed: the limit is {limit} a game.")
        })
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

impl fmt::Display for Provenance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limits { depth, nodes, time, .. } = self.limits;
        let parts = [
            Some(format!("version {}, network {:08x}", self.version, self.network)),
            depth.map(|depth| format!("depth {depth}")),
            nodes.map(|nodes| format!("{nodes} nodes")),
            time.map(|time| format!("{} ms", time.as_millis())),
            self.has_tables.then(|| "endgame tables".to_owned()),
        ];
        f.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
