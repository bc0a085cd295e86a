//! Judging any move of a position, so that whoever tries one gets a fair answer.

use tabiya_rules::{Game, Move};

use super::assessment::Assessment;
use super::judgement::{self, Judgement, Step};
use crate::analysis::probe::{Probe, Stopped, continued};
use crate::analysis::reasons::LINE_PLIES;

/// The effort for a first look at a move. Most are so bad that it settles them.
const FIRST_LOOK: f64 = 0.1;
/// A move that seems to lose less may be good, and gets the whole effort.
const NEARLY_GOOD: f64 = 8.0;

/// Every legal move. That of the game keeps the verdict which it has.
pub(super) fn alternatives(
    probe: &mut Probe,
    game: &Game,
    before: &Assessment,
    played: &Judgement,
) -> Result<Vec<Judgement>, Stopped> {
    let judge = |mv| match played.played {
        Some(known) if known == mv => Ok(Judgement { variations: Vec::new(), ..played.clone() }),
        _ => judge(probe, game, before, mv, (FIRST_LOOK, FIRST_LOOK)),
    };
    game.position().legal_moves().into_iter().map(judge).collect()
}

/// With an effort for the position after the move, and one for the reasons.
pub(super) fn judge(
    probe: &mut Probe,
    game: &Game,
    before: &Assessment,
    mv: Move,
    (effort, effort_for_reasons): (f64, f64),
) -> Result<Judgement, Stopped> {
    let next = continued(game, &[mv]);
    let mut after = Assessment::new(probe, &next, |probe| probe.best(&next, effort))?;
    if effort < 1.0 && before.loss(Some(mv), &after) < NEARLY_GOOD {
        after = Assessment::new(probe, &next, |probe| probe.best(&next, 1.0))?;
    }
    let is_named = judgement::is_named(&after);
    let step = Step { game, before, played: Some(mv), after: &after, ends_in_a_draw: false, is_named };
    let mut judgement = Judgement::new(&mut probe.scaled(effort_for_reasons), &step)?;
    // Whoever asks about a move wants its answer, mark or no mark.
    if judgement.refutation.is_empty() {
        judgement.refutation = after.best.moves.iter().copied().take(LINE_PLIES).collect();
    }
    Ok(judgement)
}
