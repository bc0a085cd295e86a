//! What the page asks beyond UCI, and what it gets. `page/types.d.ts` declares the same.

use serde::{Deserialize, Serialize};
use tabiya::show::json::replay::{ReviewedGame, Step};

use crate::flat::FlatGame;

#[derive(Deserialize)]
pub(crate) struct Envelope {
    pub id: u64,
}

#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub(crate) enum Task {
    Read(Source),
    Write {
        game: FlatGame,
    },
    Look(Line),
    Follow(Line),
    #[serde(untagged)]
    Search(Search),
}

/// A task that takes its time.
#[derive(Deserialize)]
#[serde(tag = "task", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum Search {
    Analyse {
        #[serde(flatten)]
        line: Line,
        seconds: u64,
    },
    Why {
        #[serde(flatten)]
        line: Line,
        r#move: String,
    },
    Review {
        game: FlatGame,
        with_exercises: bool,
    },
    Stop,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Source {
    pub text: String,
    /// Whether each letter of the text stands for a byte of a file.
    pub is_file: bool,
    /// Which of its games, from 1.
    pub number: usize,
}

#[derive(Deserialize)]
pub(crate) struct Line {
    pub fen: String,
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
    Analysis {
        depth: u32,
        lines: Vec<AnalysedLine>,
    },
    /// The first verdict on a move of a review.
    Judged {
        ply: usize,
        share: f64,
        chances: f64,
        note: Option<FirstNote>,
    },
}

#[derive(Serialize)]
pub(crate) struct FirstNote {
    pub kind: &'static str,
    pub symbol: &'static str,
    pub remark: &'static str,
}

/// Its score and chances are White's.
#[derive(Serialize)]
pub(crate) struct AnalysedLine {
    pub score: String,
    pub chances: [u32; 3],
    pub steps: Vec<Step>,
    pub grounds: String,
}

#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Outcome {
    Read { game: FlatGame, warnings: Vec<String>, has_more: bool },
    Text(String),
    Look { standing: String, result: Option<&'static str>, opening: Option<String>, legal: Vec<Step> },
    Followed { fen: String, steps: Vec<Step> },
    Analysed(bool),
    Why { is_good: bool, words: String, verdict: String },
    Review { game: Box<ReviewedGame>, remark: String },
}
