//! Analysis as PGN: one game for each starting position, with every analysed line in its place.

use std::cmp::Reverse;

use crate::rules::pgn::{self, Node, Record, Tag, Variation};
use crate::show::text;
use crate::{Game, Line, Move, Report, Study};

const ROSTER: [(&str, &str); 6] = [
    ("Event", "Analysis"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];
/// These follow from the start position.
const SET_UP_TAGS: [&str; 3] = ["SetUp", "FEN", "Variant"];

/// A result and the [studies](crate::Session::studies) of a session, as one game for each starting position. The
/// result gives the main line.
pub fn analysis_tree(game: &Game, report: &Report, studies: &[Study]) -> Vec<Record> {
    let tags = studies.iter().find(|study| study.game.start() == game.start()).map(|study| &study.tags[..]);
    let mut record = begin(game, tags.unwrap_or_default());
    report.lines.iter().for_each(|line| add(&mut record.line, game, line, &format!("/{}", report.depth)));
    with_studies(vec![record], studies)
}

/// The studies alone. The deepest of those nearest to the start gives the main line.
pub fn session_tree(studies: &[Study]) -> Vec<Record> {
    with_studies(Vec::new(), studies)
}

fn with_studies(mut records: Vec<Record>, studies: &[Study]) -> Vec<Record> {
    let mut studies: Vec<_> = studies.iter().collect();
    studies.sort_by_key(|study| {
        (study.game.moves().len(), study.is_outdated, !study.excluded.is_empty(), Reverse(study.depth))
    });
    for study in studies {
        let index =
            records.iter().position(|record| record.start == *study.game.start()).unwrap_or_else(|| {
                records.push(begin(&study.game, &study.tags));
                records.len() - 1
            });
        let tree = &mut records[index].line;
        let origin = study.origin().map(|origin| format!(" {origin}")).unwrap_or_default();
        if let Some(line) = &study.backed_up {
            add(tree, &study.game, line, &format!(" backed up{origin}"));
        }
        for line in &study.lines {
            match study.depth {
                0 => drop(insert(tree, &[study.game.moves(), &line.moves].concat(), 0)),
                depth => add(tree, &study.game, line, &format!("/{depth}{origin}")),
            }
        }
    }
    records
}

fn begin(game: &Game, kept: &[Tag]) -> Record {
    let mut record = Record::from_game(&Game::new(game.start().clone()), Vec::new());
    let is_kept = |name: &str| kept.iter().any(|tag| tag.name() == name);
    let missing =
        ROSTER.into_iter().filter(|(name, _)| !is_kept(name)).map(|(name, value)| Tag::new(name, value));
    let own = record.tags.drain(..).filter(|tag| SET_UP_TAGS.contains(&tag.name()) || !is_kept(tag.name()));
    record.tags = missing
        .chain(kept.iter().filter(|tag| !SET_UP_TAGS.contains(&tag.name())).cloned())
        .chain(own)
        .collect();
    let result = record.tag("Result");
    record.result =
        ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&known| result.as_deref() == Some(known)).unwrap_or("*");
    record
}

/// The first score to come for a move is its `[%eval]`. `grounds` follow the score in words.
fn add(tree: &mut Variation, game: &Game, line: &Line, grounds: &str) {
    let moves = [game.moves(), &line.moves].concat();
    insert(tree, &moves, 0);
    let Some(node) = moves.get(..=game.moves().len()).and_then(|way| insert(tree, way, 0)) else { return };
    let score = line.score.for_white(game.position().side_to_move());
    let words = format!("{score}{grounds}");
    if node.comments.is_empty() {
        node.comments.push(format!("[%eval {}] {words}", text::for_eval_command(score)));
    } else if !node.comments.iter().any(|known| known.contains(&words)) {
        node.comments.push(words);
    }
}

/// Makes sure that the moves are in the tree, and returns the node of the last, unless no reader would nest so deep.
fn insert<'a>(line: &'a mut Variation, moves: &[Move], nesting: usize) -> Option<&'a mut Node> {
    let shared = line.nodes.iter().zip(moves).take_while(|(node, mv)| node.mv == Some(**mv)).count();
    if shared == line.nodes.len() || shared == moves.len() {
        line.nodes.extend(moves[shared..].iter().map(|&mv| Node::new(Some(mv))));
        return line.nodes.get_mut(moves.len().checked_sub(1)?);
    }
    if nesting == pgn::MAX_NESTING {
        return None;
    }
    let others = &mut line.nodes[shared].variations;
    let index =
        others.iter().position(|other| other.nodes[0].mv == Some(moves[shared])).unwrap_or_else(|| {
            others.push(Variation::default());
            others.len() - 1
        });
    insert(&mut others[index], &moves[shared..], nesting + 1)
}
