//! A review in brief, as plain text with a graph.

use super::text::harmless;
use crate::{Color, Judgement, Mark, Review};

const GRAPH_ROWS: usize = 8;
const GRAPH_COLUMNS: usize = 70;
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

impl Review {
    /// The players, White's winning chances move by move, the remarks, and each side's figures.
    pub fn summary(&self) -> String {
        let [white, black] = Color::ALL.map(|color| harmless(&self.player(color)));
        let mut lines = vec![format!("{white} - {black}, {}", self.record.result)];
        lines.extend(self.opening.map(|opening| opening.to_string()));
        lines.extend(graph(&self.curve()));
        add_remarks(&mut lines, &self.moves, "");
        lines.extend(self.ruling_in_words());
        for color in Color::ALL {
            let marks =
                Mark::ALL.map(|mark| format!("{} {}", mark.plural(), self.count(color, mark))).join(", ");
            lines.extend(
                self.accuracy(color).map(|accuracy| format!("{color}  accuracy {accuracy:.1}%, {marks}")),
            );
        }
        lines.join("\n") + "\n"
    }
}

/// `indent` goes before each.
fn add_remarks(lines: &mut Vec<String>, moves: &[Judgement], indent: &str) {
    for judgement in moves {
        lines.extend(judgement.remark().map(|remark| format!("{indent}{:<14} {remark}", judgement.title())));
        for variation in &judgement.variations {
            add_remarks(lines, variation, "  in a variation: ");
        }
    }
}

fn graph(curve: &[f64]) -> Vec<String> {
    let columns = GRAPH_COLUMNS.min(2 * curve.len());
    let eighths = |column: usize| {
        (curve[column * (curve.len() - 1) / (columns - 1)] / 100.0 * (8 * GRAPH_ROWS) as f64).round() as usize
    };
    let row = |row: usize| {
        let label = match row {
            0 => "Black",
            _ if row == GRAPH_ROWS / 2 - 1 => "level",
            _ if row == GRAPH_ROWS - 1 => "White",
            _ => "",
        };
        let blocks: String =
            (0..columns).map(|column| BLOCKS[eighths(column).saturating_sub(8 * row).min(8)]).collect();
        format!("{label:>5} │{blocks}│")
    };
    (0..GRAPH_ROWS).rev().filter(|_| columns > 0).map(row).collect()
}
