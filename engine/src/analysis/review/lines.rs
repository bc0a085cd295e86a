//! Judging a game's main line, and then its variations.

use std::collections::VecDeque;

use tabiya_rules::pgn::Node;

use super::judgement::{self, Judgement, Step};
use super::survey::{Standing, Survey};
use crate::analysis::probe::{Probe, Stopped};

/// The moves of a line that has been surveyed. `ends_in_a_draw` is what its record says.
pub(super) fn judge(
    probe: &mut Probe,
    survey: &Survey,
    ends_in_a_draw: bool,
) -> Result<Vec<Judgement>, Stopped> {
    let found = &survey.assessments;
    let is_named: Vec<_> = found.iter().map(judgement::is_named).collect();
    let judge = |ply: usize| {
        let step = Step {
            game: &survey.game_at(ply),
            before: &found[ply],
            played: survey.played(ply),
            after: &found[ply + 1],
            ends_in_a_draw: ends_in_a_draw && ply + 2 == found.len(),
            // The list names a gambit sometimes where it is offered, and sometimes only where it is taken.
            is_named: is_named[ply + 1..].iter().take(2).any(|&is_named| is_named),
        };
        Judgement::new(probe, &step)
    };
    (0..found.len() - 1).map(judge).collect()
}

/// Judges the variations of a line, and then theirs, until `budget` moves are spent. Returns how many were left out.
pub(super) fn judge_variations(
    probe: &mut Probe,
    survey: &Survey,
    nodes: &[Node],
    moves: &mut [Judgement],
    mut budget: usize,
) -> Result<usize, Stopped> {
    let mut left_out = 0;
    let mut waiting = VecDeque::from([(survey.clone(), nodes, moves)]);
    while let Some((parent, nodes, moves)) = waiting.pop_front() {
        for (ply, (node, judgement)) in nodes.iter().zip(moves).enumerate() {
            judgement.variations = vec![Vec::new(); node.variations.len()];
            for (variation, judged) in node.variations.iter().zip(&mut judgement.variations) {
                let nodes = &variation.nodes[..];
                let survey = (nodes.len() <= budget)
                    .then(|| Survey::new(parent.game_at(ply), nodes, Standing::SideLine));
                let Some(mut survey) = survey.flatten() else {
                    left_out += count_moves(nodes);
                    continue;
                };
                budget -= nodes.len();
                survey.run(probe, |_| ())?;
                *judged = judge(probe, &survey, true)?;
                if nodes.iter().any(|node| !node.variations.is_empty()) {
                    waiting.push_back((survey, nodes, &mut judged[..]));
                }
            }
        }
    }
    Ok(left_out)
}

fn count_moves(nodes: &[Node]) -> usize {
    let variations = nodes.iter().flat_map(|node| &node.variations);
    nodes.len() + variations.map(|variation| count_moves(&variation.nodes)).sum::<usize>()
}
