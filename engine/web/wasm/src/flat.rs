//! A game as the page keeps it: a list of places, each after its parent and its elder siblings.

use std::error::Error;

use serde::{Deserialize, Serialize};
use tabiya::rules::pgn::{self, Node, Record, Tag, Variation};
use tabiya::show::json::replay::{self, Step};
use tabiya::{Game, Move, Position, notes};

#[derive(Deserialize, Serialize)]
pub(crate) struct FlatGame {
    tags: Vec<(String, String)>,
    result: String,
    places: Vec<Place>,
    #[serde(skip_serializing)]
    remark: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(flatten)]
    step: Step,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    before: Vec<String>,
    comments: Vec<String>,
    nags: Vec<u8>,
    #[serde(skip_serializing)]
    score: Option<String>,
    #[serde(skip_serializing)]
    note: Option<Note>,
}

#[derive(Deserialize)]
struct Note {
    symbol: String,
    remark: String,
    lesson: Option<Lesson>,
}

#[derive(Deserialize)]
struct Lesson {
    best: Vec<Step>,
}

type Fallible<T> = Result<T, Box<dyn Error>>;

impl FlatGame {
    pub(crate) fn new(record: &Record) -> Self {
        let step = Step { name: "Start".to_owned(), uci: None, fen: record.start.to_string() };
        let comments = record.line.comments.clone();
        let start = Place { step, comment: replay::readable(&comments), comments, ..Place::default() };
        let tags = record.tags.iter().map(|tag| (tag.name().to_owned(), tag.value())).collect();
        let mut game = Self { tags, result: record.result.to_owned(), places: vec![start], remark: None };
        game.add_line(0, &record.start, &record.line, &[]);
        game
    }

    fn add_line(&mut self, mut parent: usize, start: &Position, line: &Variation, mut before: &[String]) {
        let mut position = start.clone();
        for node in &line.nodes {
            let Some(next) = node.play(&position) else { break };
            let index = self.places.len();
            self.places.push(Place {
                parent: Some(parent),
                step: Step::new(&position, node.mv, &next),
                comment: replay::readable(&[before, &node.comments].concat()),
                before: std::mem::take(&mut before).to_vec(),
                comments: node.comments.clone(),
                nags: node.nags.clone(),
                ..Place::default()
            });
            node.variations
                .iter()
                .for_each(|variation| self.add_line(parent, &position, variation, &variation.comments));
            parent = index;
            position = next;
        }
        // What has no move to stand on stays as a comment.
        let unread = Some(&line.unread).filter(|unread| !unread.is_empty());
        self.places[parent].comments.extend(before.iter().chain(unread).cloned());
    }

    /// With the review's notes, if there are any.
    pub(crate) fn to_record(&self) -> Fallible<Record> {
        let root = self.places.first().ok_or("the game has no start")?;
        let mut children = vec![Vec::new(); self.places.len()];
        for (index, place) in self.places.iter().enumerate().skip(1) {
            children
                [place.parent.filter(|&parent| parent < index).ok_or("a move comes before its parent")?]
            .push(index);
        }
        let mut record = Record::from_game(&Game::new(root.step.fen.parse()?), Vec::new());
        let kept: Vec<_> = self.tags.iter().map(|(name, value)| Tag::new(name, value)).collect();
        let is_new = |tag: &Tag| kept.iter().all(|known| known.name() != tag.name());
        record.result =
            ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&result| result == self.result).unwrap_or("*");
        let own = record
            .tags
            .drain(..)
            .filter(is_new)
            .map(|tag| if tag.name() == "Result" { Tag::new("Result", record.result) } else { tag });
        record.tags = kept.iter().cloned().chain(own).collect();
        record.line = self.line_from(children[0].first().copied(), &children, &record.start, 0)?;
        record.line.comments.splice(..0, root.comments.iter().cloned());
        if self.places.iter().any(|place| place.score.is_some() || place.note.is_some()) {
            notes::sign(&mut record, self.remark.as_deref().unwrap_or("Not every move has been reviewed."));
        }
        Ok(record)
    }

    fn line_from(
        &self,
        mut next: Option<usize>,
        children: &[Vec<usize>],
        start: &Position,
        nesting: usize,
    ) -> Fallible<Variation> {
        if nesting > pgn::MAX_NESTING {
            return Err(pgn::Fault::Nesting.into());
        }
        let mut line = Variation::default();
        let mut position = start.clone();
        while let Some(index) = next {
            let place = &self.places[index];
            let mut node =
                Node::new(place.step.uci.as_deref().map(|uci| position.parse_move(uci)).transpose()?);
            node.nags.clone_from(&place.nags);
            node.comments.clone_from(&place.comments);
            line.nodes
                .last_mut()
                .map_or(&mut line.comments, |last| &mut last.comments)
                .extend(place.before.iter().cloned());
            if let [first, others @ ..] = &children[place.parent.unwrap_or(0)][..]
                && *first == index
            {
                let variation = |&other| self.line_from(Some(other), children, &position, nesting + 1);
                node.variations = others.iter().map(variation).collect::<Fallible<_>>()?;
            }
            place.add_notes(&mut node, &position, nesting == 0);
            position = node.play(&position).ok_or("a side in check cannot pass")?;
            line.nodes.push(node);
            next = children[index].first().copied();
        }
        Ok(line)
    }
}

impl Place {
    fn add_notes(&self, node: &mut Node, position: &Position, is_main_line: bool) {
        if let Some(score) = self.score.as_deref().filter(|_| is_main_line) {
            notes::add_score(
                node,
                if matches!(score, "1-0" | "0-1") { "#0" } else { score.trim_start_matches('+') },
            );
        }
        let Some(Note { symbol, remark, lesson }) = &self.note else { return };
        // A review that was cancelled leaves marks without words.
        notes::add_remark(node, symbol, if remark.is_empty() { "Not yet explained." } else { remark });
        if let Some(lesson) = lesson.as_ref().filter(|_| is_main_line) {
            let play = |position: &mut Position, step: &Step| {
                let mv = position.parse_move(step.uci.as_deref()?).ok()?;
                *position = position.play_unchecked(mv);
                Some(mv)
            };
            notes::add_line(node, &lesson.best.iter().scan(position.clone(), play).collect::<Vec<Move>>());
        }
    }
}
