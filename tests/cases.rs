//! The tables in `cases/`: small inputs with their right answers.

use serde_json::{Value, json};

use crate::support::{json, run};

fn rows(table: &str) -> impl Iterator<Item = Value> {
    table.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn ask(command: &str, row: &Value, flags: &[&str]) -> Value {
    let moves: Vec<_> = row["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    json(&[&[command, row["fen"].as_str().unwrap(), "--moves", &moves.join(" ")], flags].concat())
}

#[test]
fn pasted_fens_are_understood_and_bad_ones_explained() {
    for row in rows(include_str!("cases/fen.jsonl")) {
        let output = run(&["analyse", row["input"].as_str().unwrap(), "--depth", "1", "--json"], "");
        match row["error"].as_str() {
            Some(word) => assert!(
                output.code == 2 && output.stdout.is_empty() && output.stderr.contains(word),
                "{row}: {}",
                output.stderr
            ),
            None => assert_eq!(output.records()[0]["fen"], row["fen"], "{row}"),
        }
    }
}

#[test]
fn status_follows_the_rules() {
    for row in rows(include_str!("cases/status.jsonl")) {
        for answer in [ask("status", &row, &[]), ask("analyse", &row, &["--depth", "1"])] {
            assert_eq!((&answer["status"], &answer["claims"]), (&row["status"], &row["claims"]), "{row}");
        }
    }
}

#[test]
fn the_search_scores_by_the_rules() {
    for row in rows(include_str!("cases/scoring.jsonl")) {
        let answer = ask("analyse", &row, &["--nodes", "200000"]);
        let (score, expected) = (&answer["lines"][0]["score"], &row["expect"]);
        let value = score["cp"].as_i64().unwrap_or_else(|| score["mate"].as_i64().unwrap().signum() * 10_000);
        let is_right = match expected.as_object().unwrap().keys().next().unwrap().as_str() {
            "draw" => value.abs() <= 10,
            "winning" => value >= 150,
            "losing" => value <= -150,
            _ => *score == json!({ "mate": expected["mate"] }),
        };
        let lists_move = |list: &str| row[list].as_array().map(|moves| moves.contains(&answer["bestmove"]));
        assert!(
            is_right && lists_move("best") != Some(false) && lists_move("avoid") != Some(true),
            "{row}: {answer}"
        );
    }
}
