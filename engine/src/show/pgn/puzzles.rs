//! The mistakes that had one clear answer, each as a chapter for a Lichess study.

use crate::rules::pgn::{Record, Tag, Variation};
use crate::show::names;
use crate::{Color, Game, Judgement, Motif, Review};

impl Review {
    /// The mistakes that had one clear answer, as puzzles: those of one side or, for `None`, of both.
    pub fn puzzles(&self, side: Option<Color>) -> Vec<Record> {
        let is_wanted = |judgement: &&Judgement| {
            judgement.has_clear_answer && side.is_none_or(|side| side == judgement.mover())
        };
        self.moves.iter().filter(is_wanted).filter_map(|judgement| puzzle(self, judgement)).collect()
    }
}

fn puzzle(review: &Review, judgement: &Judgement) -> Option<Record> {
    let mark = judgement.mark?;
    let mover = judgement.mover();
    let [white, black] = Color::ALL.map(|color| review.player(color));
    let name = format!("{white} - {black}, move {}", judgement.position.fullmove_number());
    let copied = |name, unknown: &str| Tag::new(name, &review.record.tag(name).unwrap_or(unknown.to_owned()));
    let roster = vec![
        Tag::new("Event", &name),
        copied("Site", "?"),
        copied("Date", "????.??.??"),
        copied("Round", "?"),
        copied("White", "?"),
        copied("Black", "?"),
    ];
    let mut puzzle = Record::from_game(&Game::new(judgement.position.clone()), roster);
    puzzle.tags.extend([Tag::new("ChapterName", &name), Tag::new("Orientation", names::side(mover))]);

    let solution = judgement.best_line.get(..judgement.missed.moves.len().max(1))?;
    puzzle.line = Variation::from_moves(solution);
    puzzle.line.comments.push(format!("{mover} to move. Find the best move."));
    let mut in_the_game = Variation::from_moves(&[&[judgement.played?], &judgement.refutation[..]].concat());
    in_the_game.nodes[0].nags.push(mark.nag());
    in_the_game.nodes[0]
        .comments
        .extend(judgement.explanation().map(|why| format!("Played in the game. {why}")));
    let tactics: Vec<_> = judgement.missed.motifs().into_iter().map(Motif::name).collect();
    let answer = &mut puzzle.line.nodes[0];
    answer.nags.push(1);
    answer.comments.extend((!tactics.is_empty()).then(|| format!("Theme: {}.", tactics.join(", "))));
    answer.variations.push(in_the_game);
    Some(puzzle)
}
