//! The records of `analyse` and `session`.

use indexmap::IndexMap;
use serde::Serialize;

use super::common::{self, Opening, Score, Standing, Variation};
use super::review::JudgedMove;
use crate::rules::Variant;
use crate::{Combination, Game, Judgement, Move, Provenance, Report, TablebaseVerdict};

/// The result of a search.
#[derive(Serialize)]
pub struct Search {
    #[serde(flatten)]
    standing: Standing,
    bestmove: Option<String>,
    depth: u32,
    nodes: u64,
    lines: Vec<Line>,
    tablebase: Option<Tablebase>,
    motifs: Vec<&'static str>,
    opening: Option<Opening>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engine: Option<common::Engine>,
}

impl Search {
    /// `variant` says how to write castling.
    pub fn new(game: &Game, report: &Report, variant: Variant) -> Self {
        let variant = common::variant_for(game, variant);
        let mut lines: Vec<_> = report.lines.iter().map(|line| Line::new(game, line, variant)).collect();
        if lines.is_empty() {
            lines.push(Line::unscored(game, report.best_move().as_slice(), variant));
        }
        let best = report.lines.first();
        Self {
            standing: Standing::new(game, game.is_proven()),
            bestmove: report.best_move().map(|mv| mv.to_uci(variant)),
            depth: report.depth,
            nodes: report.nodes,
            lines,
            tablebase: best.and_then(|line| line.tablebase).map(Tablebase::new),
            motifs: Combination::of(game.position(), best.map_or(&[], |line| &line.moves)).keys(),
            opening: crate::Opening::of(game).map(Opening::from),
            engine: None,
        }
    }

    /// With what made it.
    pub fn by(self, provenance: &Provenance) -> Self {
        Self { engine: Some(provenance.into()), ..self }
    }
}

/// The analysis of one position.
#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    search: Search,
    threat: Option<Line>,
    earlier: Option<Study>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<JudgedMove>,
    #[serde(skip)]
    variant: Variant,
}

impl Analysis {
    /// `variant` says how to write castling.
    pub fn new(game: &Game, analysis: &crate::Analysis, variant: Variant) -> Self {
        let variant = common::variant_for(game, variant);
        let threat = analysis.threat.as_ref().map(|threat| Line::new(&threat.game, &threat.line, variant));
        let earlier = analysis.earlier.as_ref().map(Study::new);
        Self { search: Search::new(game, &analysis.report, variant), threat, earlier, why: None, variant }
    }

    /// With what made it.
    pub fn by(self, provenance: &Provenance) -> Self {
        Self { search: self.search.by(provenance), ..self }
    }

    /// With the verdict on a move that was asked about.
    pub fn with_why(self, why: Option<&Judgement>) -> Self {
        Self { why: why.map(|judgement| JudgedMove::new(judgement, self.variant)), ..self }
    }
}

/// One result of a session.
#[derive(Serialize)]
pub struct Study {
    fen: String,
    start: String,
    moves: Variation,
    tags: IndexMap<String, String>,
    depth: u32,
    lines: Vec<Line>,
    excluded: Vec<String>,
    backed_up: Option<Line>,
    outdated: bool,
    evaluator: String,
    other_evaluator: bool,
    tables: bool,
}

impl Study {
    /// Its scores are for the side to move, as in any analysis.
    pub fn new(study: &crate::Study) -> Self {
        let game = &study.game;
        let variant = game.start().variant();
        let line = |line: &crate::Line| match study.depth {
            0 => Line::unscored(game, &line.moves, variant),
            _ => Line::new(game, line, variant),
        };
        Self {
            fen: game.position().to_string(),
            start: game.start().to_string(),
            moves: Variation::new(game.start(), game.moves(), variant),
            tags: study.tags.iter().map(|tag| (tag.name().to_owned(), tag.value())).collect(),
            depth: study.depth,
            lines: study.lines.iter().map(line).collect(),
            excluded: common::moves(&study.excluded, variant),
            backed_up: study.backed_up.as_ref().map(line),
            outdated: study.is_outdated,
            evaluator: format!("{:08x}", study.conditions.evaluator),
            other_evaluator: study.is_by_other_evaluator,
            tables: study.conditions.tables != 0,
        }
    }
}

/// The result for one position of a file.
#[derive(Serialize)]
pub struct FiledPosition {
    #[serde(flatten)]
    search: Search,
    line: usize,
    id: Option<String>,
    solved: Option<bool>,
}

impl FiledPosition {
    /// With the number of its line, its name, and whether it passed the test that came with it.
    pub fn new(search: Search, line: usize, id: Option<String>, solved: Option<bool>) -> Self {
        Self { search, line, id, solved }
    }
}

/// A line of a file that holds no position.
#[derive(Serialize)]
pub struct BadLine {
    line: usize,
    error: String,
}

impl BadLine {
    /// With its number, and the cause.
    pub fn new(line: usize, error: String) -> Self {
        Self { line, error }
    }
}

#[derive(Serialize)]
struct Line {
    score: Option<Score>,
    wdl: Option<[u32; 3]>,
    #[serde(flatten)]
    moves: Variation,
    draw: Option<&'static str>,
    tablebase: Option<Tablebase>,
}

impl Line {
    fn new(game: &Game, line: &crate::Line, variant: Variant) -> Self {
        Self {
            score: Some(line.score.into()),
            wdl: Some([line.chances.wins, line.chances.draws, line.chances.losses]),
            moves: Variation::new(game.position(), &line.moves, variant),
            draw: line.drawing_rule(game).map(common::ending),
            tablebase: line.tablebase.map(Tablebase::new),
        }
    }

    fn unscored(game: &Game, moves: &[Move], variant: Variant) -> Self {
        let moves = Variation::new(game.position(), moves, variant);
        Self { score: None, wdl: None, moves, draw: None, tablebase: None }
    }
}

#[derive(Serialize)]
struct Tablebase {
    result: &'static str,
    dtz: Option<u32>,
}

impl Tablebase {
    fn new(verdict: TablebaseVerdict) -> Self {
        Self { result: ["loss", "draw", "win"][verdict.outcome as usize], dtz: verdict.plies_to_zeroing }
    }
}
