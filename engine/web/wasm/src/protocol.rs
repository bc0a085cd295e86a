//! What the page asks beyond UCI, and what it gets. `page/types.d.ts` declares the same.

use serde::{Deserialize, Serialize};
use tabiya::show::json::replay::{LegalMove, ReviewedGame, Step};

#[derive(Deserialize)]
pub(crate) struct Envelope {
    pub id: u64,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub(crate) enum Task {
    Read(Pasted),
    Look(Line),
    #[serde(untagged)]
    Search(Search),
}

/// A task that takes its time.
#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub(crate) enum Search {
    Analyse(Line),
    /// Of the pasted game if there is one, and else of the line.
    Review {
        #[serde(flatten)]
        line: Line,
        #[serde(flatten)]
        pasted: Option<Pasted>,
    },
    Stop,
}

#[derive(Deserialize)]
pub(crate) struct Pasted {
    pub text: String,
    /// Which of its games, from 1.
    pub number: usize,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Line {
    pub fen: String,
    pub is_chess960: bool,
    pub moves: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct Reply {
    pub id: u64,
    #[serde(flatten)]
    pub body: Body,
}

/// A task has any amount of news, and then a result or an error.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Body {
    News(News),
    Result(Option<Outcome>),
    Error(String),
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum News {
    Analysis { depth: u32, speed: u64, lines: Vec<AnalysedLine> },
    ShareReviewed(f64),
}

/// Its score and chances are White's.
#[derive(Serialize)]
pub(crate) struct AnalysedLine {
    pub score: String,
    pub chances: [u32; 3],
    pub uci: Option<String>,
    pub text: String,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Outcome {
    Read { line: Line, steps: Vec<Step>, warnings: Vec<String>, has_more: bool },
    Look { fen: String, standing: String, legal: Vec<LegalMove>, steps: Vec<Step> },
    Review(Box<ReviewedGame>),
}
