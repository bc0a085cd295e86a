//! Judging any move of a position, so that whoever tries one gets a fair answer.

use tabiya_rules::{Game, Move};

use super::assessment::Assessment;
use super::judgement::{self, Judgement, Step};
use crate::analysis::probe::{Probe, Stopped, continued};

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
        _ => judge(probe, game, before, mv, FIRST_LOOK),
    };
    game.position().legal_moves().into_iter().map(judge).collect()
}

pub(super) fn judge(
    probe: &mut Probe,
    game: &Game,
    before: &Assessment,
    mv: Move,
    effort: f64,
) -> Result<Judgement, Stopped> {
    let next = continued(game, &[mv]);
    let mut after = Assessment::new(probe, &next, |probe| probe.best(&next, effort))?;
    if effort < 1.0 && before.loss(Some(mv), &after) < NEARLY_GOOD {
        after = Assessment::new(probe, &next, |probe| probe.best(&next, 1.0))?;
    }
    let is_named = judgement::is_named(&after);
    let step = Step { game, before, played: Some(mv), after: &after, ends_in_a_draw: false, is_named };
    Judgement::new(&mut probe.scaled(effort), &step)
}
