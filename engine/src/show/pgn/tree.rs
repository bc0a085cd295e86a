//! Analysis as PGN: one game for each starting position, with every analysed line in its place.

use crate::rules::pgn::{Node, Record, Tag, Variation};
use crate::{Game, Line, Move, Report, Study};

use crate::show::text;

const ROSTER: [(&str, &str); 6] = [
    ("Event", "Analysis"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// A result and the [studies](crate::Session::studies) of a session, as one game for each starting position. The
/// result gives the main line.
pub fn analysis_tree(game: &Game, report: &Report, studies: &[Study]) -> Vec<Record> {
    let mut studies: Vec<_> = studies.iter().rev().collect();
    studies.sort_by_key(|study| study.is_outdated);
    let earlier = studies.into_iter().map(|study| (&study.game, study.depth, &study.lines));

    let mut records: Vec<Record> = Vec::new();
    for (game, depth, lines) in [(game, report.depth, &report.lines)].into_iter().chain(earlier) {
        let index = records.iter().position(|record| record.start == *game.start()).unwrap_or_else(|| {
            let tags = ROSTER.map(|(name, value)| Tag::new(name, value)).into();
            records.push(Record::from_game(&Game::new(game.start().clone()), tags));
            records.len() - 1
        });
        lines.iter().for_each(|line| add(&mut records[index].line, game, depth, line));
    }
    records
}

fn add(tree: &mut Variation, game: &Game, depth: u32, line: &Line) {
    let moves = [game.moves(), &line.moves].concat();
    insert(tree, &moves);
    let first = moves.get(..=game.moves().len()).and_then(|way| insert(tree, way));
    if let Some(node) = first.filter(|node| node.comments.is_empty() && depth > 0) {
        let score = line.score.for_white(game.position().side_to_move());
        node.comments.push(format!("[%eval {}] {score}/{depth}", text::for_eval_command(score)));
    }
}

/// Makes sure that the moves are in the tree, and returns the node of the last.
fn insert<'a>(line: &'a mut Variation, moves: &[Move]) -> Option<&'a mut Node> {
    let shared = line.nodes.iter().zip(moves).take_while(|(node, mv)| node.mv == Some(**mv)).count();
    if shared == line.nodes.len() || shared == moves.len() {
        line.nodes.extend(moves[shared..].iter().map(|&mv| Node::new(Some(mv))));
        return line.nodes.get_mut(moves.len().checked_sub(1)?);
    }
    let others = &mut line.nodes[shared].variations;
    let index =
        others.iter().position(|other| other.nodes[0].mv == Some(moves[shared])).unwrap_or_else(|| {
            others.push(Variation::default());
            others.len() - 1
        });
    insert(&mut others[index], &moves[shared..])
}
