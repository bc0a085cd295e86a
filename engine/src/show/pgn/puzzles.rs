//! The mistakes that had one clear answer, each as a chapter for a Lichess study.

use crate::rules::pgn::{Record, Tag, Variation};
use crate::show::names;
use crate::{Color, Fact, Game, Judgement, Move, Reason, Review};

/// From so many centipawns on, the solver is told that there is an advantage to keep.
const ADVANTAGE: i32 = 80;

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
    puzzle.tags.extend([
        Tag::new("ChapterName", &name),
        Tag::new("ChapterMode", "gamebook"),
        Tag::new("Orientation", names::side(mover)),
    ]);

    let chance = judgement.reasons.iter().find(|reason| reason.missed && !reason.line.is_empty());
    puzzle.line = Variation::from_moves(solution(judgement, chance)?);
    puzzle.line.comments.push(format!("{mover} to move. {}", goal(judgement, chance)));
    let mut in_the_game = Variation::from_moves(&[&[judgement.played?], &judgement.refutation[..]].concat());
    in_the_game.nodes[0].nags.push(mark.nag());
    in_the_game.nodes[0]
        .comments
        .extend(judgement.explanation().map(|why| format!("Played in the game. {why}")));
    let answer = &mut puzzle.line.nodes[0];
    answer.nags.push(1);
    answer.comments.extend(chance.and_then(Reason::motif).map(|motif| format!("Theme: {}.", motif.name())));
    answer.variations.push(in_the_game);
    Some(puzzle)
}

/// Up to the move of the solver's that shows the point. A chance that is only positional has many ways to go on.
fn solution<'a>(judgement: &'a Judgement, chance: Option<&'a Reason>) -> Option<&'a [Move]> {
    match chance {
        // What the opponent takes back afterwards is no part of the task.
        Some(Reason { fact: Fact::Material { .. }, line, .. }) => {
            let mut position = judgement.position.clone();
            let mut last = 0;
            for (ply, &mv) in line.iter().enumerate() {
                last = if ply % 2 == 0 && position.is_noisy(mv) { ply } else { last };
                position = position.play_unchecked(mv);
            }
            line.get(..=last)
        }
        Some(Reason { fact: Fact::Mate { .. } | Fact::Draw { .. }, line, .. }) => {
            line.get(..line.len() - 1 + line.len() % 2)
        }
        _ => judgement.best_line.get(..1),
    }
}

fn goal(judgement: &Judgement, chance: Option<&Reason>) -> String {
    let danger = judgement.reasons.iter().find(|reason| !reason.missed);
    match (chance.map(|reason| &reason.fact), danger.map(|reason| &reason.fact)) {
        (Some(Fact::Mate { moves, .. }), _) => format!("Mate in {moves}."),
        (Some(Fact::Material { .. }), _) => "Win material.".to_owned(),
        (Some(Fact::Draw { .. } | Fact::UnclaimedDraw(_)), _) => "Force a draw.".to_owned(),
        (_, Some(Fact::Material { was_threatened: true, .. })) => "Meet the threat.".to_owned(),
        _ if judgement.score_before.for_white(judgement.mover()).centipawns_within(ADVANTAGE)
            == ADVANTAGE =>
        {
            "Find the one move that keeps the advantage.".to_owned()
        }
        _ => "Find the one move that holds the balance.".to_owned(),
    }
}
