//! What the rules decide, and scores that are true.

use serde_json::{Value, json};
use tabiya::{Color, Engine, Game, Limits, Position, Request, Strength};

use crate::support::{Process, json, run};

const KNIGHT_AGAINST_QUEEN: &str = "7k/8/8/8/8/8/1q6/6NK w";

fn best_line(fen: &str) -> Value {
    json(&["analyse", fen, "--nodes", "100000"])["lines"][0].take()
}

#[test]
fn a_loss_on_time_or_by_resignation_stands_only_if_the_winner_could_mate() {
    assert_eq!(json(&["status", KNIGHT_AGAINST_QUEEN])["cannot_mate"], json!(["white"]));
    assert!(run(&["status", KNIGHT_AGAINST_QUEEN], "").stdout.contains("White cannot mate"));
    for flag in ["--out-of-time", "--resigns"] {
        assert_eq!(json(&["status", KNIGHT_AGAINST_QUEEN, flag, "black"])["result"], "1/2-1/2");
        assert_eq!(json(&["status", "7k/6Q1/6K1/8/8/8/8/8 b", flag, "white"])["result"], "1-0");
        for fen in [KNIGHT_AGAINST_QUEEN, "8/8/3k4/3n4/8/3P4/8/3K4 w", "startpos"] {
            let ruling = json(&["status", fen, flag, "white"]);
            let moves: Vec<_> =
                ruling["mating_line"]["pv"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
            assert_eq!(ruling["result"], "0-1");
            assert_eq!(json(&["status", fen, "--moves", &moves.join(" ")])["result"], "0-1");
        }
    }
}

#[test]
fn a_review_overturns_a_result_that_the_laws_do_not_allow() {
    let ruling = |tags: &str, moves: &str| {
        let pgn = format!("[FEN \"7k/8/8/8/8/5q2/8/6NK w\"]\n{tags}\n{moves}");
        run(&["review", "-", "--depth", "1", "--json"], pgn).records()[0]["ruling"].take()
    };
    let drawn = |reason, ply| json!({ "result": "1/2-1/2", "reason": reason, "ply": ply });
    assert_eq!(ruling("[Termination \"Time forfeit\"]", "1-0"), drawn("cannot_mate", 0));
    assert_eq!(ruling("", "1. Nxf3 Kg7 2. Nd4 1-0"), drawn("dead_position", 1));
    for (tags, moves) in [("", "0-1"), ("", "1. Nxf3 Kg7 1/2-1/2"), ("[Termination \"abandoned\"]", "1-0")] {
        assert_eq!(ruling(tags, moves), Value::Null, "{moves}");
    }
}

#[test]
fn play_follows_the_same_rules() {
    assert!(run(&["play", "--fen", "7k/8/8/8/8/8/R7/4K3 w"], "resign\n").stdout.contains("1/2-1/2"));
    for side in [&[][..], &["--black"]] {
        assert!(
            run(&[&["play", "--depth", "1"], side].concat(), "draw\n").stdout.contains("before both sides")
        );
    }
}

#[test]
fn a_certain_draw_and_a_side_that_cannot_mate_have_no_winning_chances() {
    for fen in [
        "7k/5Q2/6K1/8/8/8/8/8 b",
        "8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/8 w",
        "6k1/6p1/8/7Q/8/2q5/rr6/7K w",
        "8/8/8/3k4/8/8/3P4/3K4 w",
        "3b1b2/2b1b3/3b1b2/6b1/6kb/7p/8/7K w",
        "7k/7r/8/8/8/8/R7/K7 w - - 150 200",
    ] {
        assert_eq!(best_line(fen)["wdl"], json!([0, 1000, 0]), "{fen}");
    }
    assert_ne!(best_line("7k/7r/7p/8/8/P7/R7/K7 w")["wdl"][1], 1000);
    let search = Process::engine()
        .go("setoption name UCI_ShowWDL value true / position fen 6k1/8/8/8/8/1r6/8/6BK w / go depth 6");
    assert!(search.number("wdl") == 0 && search.after("wdl")[2] != "0", "{:?}", search.0);
}

#[test]
fn a_search_that_was_stopped_before_any_score_gives_none() {
    let melee = "1k6/8/qqqqqqq1/QQQQQQQ1/qqqqqqq1/QQQQQQQ1/8/1K6 w";
    let answer = json(&["analyse", melee, "--nodes", "1"]);
    let search = Process::engine().go(&format!("position fen {melee} / go nodes 1"));
    assert_eq!((&answer["depth"], &answer["lines"][0]["score"]), (&json!(0), &Value::Null));
    assert!(search.after("score").is_empty() && search.best_move() == answer["bestmove"]);
    assert!(run(&["analyse", melee, "--nodes", "1"], "").stdout.contains("No result"));
}

#[test]
fn no_threat_is_shown_for_a_lone_king_or_during_an_exchange() {
    for position in [&["7k/8/8/8/8/8/R7/4K3 w"][..], &["--moves", "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6"]] {
        assert_eq!(json(&[&["analyse", "--depth", "6"], position].concat())["threat"], Value::Null);
    }
}

#[test]
fn every_weak_level_opens_as_club_players_do() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::default());
    for elo in [200, 1350, 2800] {
        let open = |seed| {
            engine
                .search(&game, Request::new(Limits::depth(1)).strength(Strength::new(elo, seed)))
                .best_move()
        };
        let names: Vec<_> = (0..100).flat_map(open).flat_map(|mv| game.position().to_san(mv)).collect();
        let main = names.iter().filter(|name| ["e4", "d4"].contains(&name.as_str())).count();
        assert!(
            (70..98).contains(&main) && names.iter().collect::<std::collections::HashSet<_>>().len() >= 4
        );
    }
}

#[test]
fn a_club_level_mates_with_a_rook() {
    let mut engine = Engine::new().unwrap();
    let mates = |&seed: &u64| {
        let mut game = Game::new("8/8/8/4k3/8/8/8/KR6 w".parse::<Position>().unwrap());
        while game.ending().is_none() && game.claims().is_empty() {
            let strength =
                (game.position().side_to_move() == Color::White).then(|| Strength::new(1200, seed));
            let report = engine.search(&game, Request::new(Limits::nodes(6000)).strength(strength));
            game.play(report.best_move().unwrap()).unwrap();
        }
        game.position().is_checkmate()
    };
    assert!((0..2).filter(mates).count() == 2);
}
