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

fn without_checks(games: &Value) -> Value {
    games.to_string().replace(['+', '#'], "").parse().unwrap()
}

#[test]
fn games_are_read_rightly_or_flagged() {
    for row in rows(include_str!("cases/pgn.jsonl")) {
        let output = run(&["review", "-", "--depth", "1", "--json"], row["text"].as_str().unwrap());
        let sans = |game: &Value| -> Option<String> {
            Some(
                game["moves"]
                    .as_array()?
                    .iter()
                    .filter_map(|mv| Some(mv["san"].as_str()?.trim_end_matches(['+', '#'])))
                    .collect::<Vec<_>>()
                    .join(" "),
            )
        };
        let records = output.records();
        let is_right = json!(records.iter().map(sans).collect::<Vec<_>>()) == without_checks(&row["games"])
            && (row["fen"].is_null() || row["fen"] == records[0]["fen"])
            && row["warns"]
                .as_str()
                .map_or(output.stderr.is_empty(), |word| output.stderr.to_lowercase().contains(word));
        let is_flagged = row["flagged"].as_str().is_some_and(|word| output.stderr.contains(word));
        assert!(is_right || is_flagged, "{row}: {}{}", output.stdout, output.stderr);
    }
}

#[test]
fn untidy_epd_and_tables_are_read() {
    for row in rows(include_str!("cases/epd.jsonl")) {
        let output =
            run(&["analyse", "--file", "-", "--depth", "4", "--json"], row["text"].as_str().unwrap());
        let (records, expected) = (output.records(), row["rows"].as_array().unwrap());
        assert_eq!((output.code, records.len()), (0, expected.len()), "{row}");
        for (record, expected) in records.iter().zip(expected) {
            assert!(
                expected.as_object().unwrap().iter().all(|(name, value)| record[name] == *value),
                "{row}"
            );
        }
    }
}
