//! What a review teaches: its explanations, the tactics by name, a player's summary, and puzzles.

use serde_json::{Value, json};
use tabiya::rules::pgn::{Entry, Reader};
use tabiya::{Combination, Motif, Position};

use crate::support::{json, run};

const GAMES: &str = r#"[White "Doe, Jane"]
[Black "Roe"]
[Opening "Italian Game: Early Queen"]

1. e4 {[%clk 0:05:00]} e5 {[%clk 0:05:00]} 2. Bc4 {[%clk 0:02:00]} Nc6 3. Qh5 {[%clk 0:00:20]} Nf6 4. Qf3 {[%clk 0:00:09]} *

[White "Roe"]
[Black "Poe"]

1. d4 d5 *

[White "Poe"]
[Black "Jane Doe"]

1. e4 e5 2. Nf3 Qg5 3. Nxg5 1-0
"#;

fn first_move(fen: &str, san: &str) -> Value {
    let pgn = format!("[FEN \"{fen}\"]\n\n{san} *");
    run(&["review", "-", "--nodes", "20000", "--json"], pgn).records()[0]["moves"][0].clone()
}

#[test]
fn a_defence_that_only_seems_to_hold_moves_no_blame() {
    // Kasparov - Topalov, Wijk aan Zee 1999. Black is lost after 31... Kxa3, whatever he does at move 35.
    let pgn = "[FEN \"3r3r/1R3p1p/p4Qp1/1p6/kPq5/P4PPB/2P4P/1K6 b - - 0 31\"]\n\n\
        31... Kxa3 32. Qxa6+ Kxb4 33. c3+ Kxc3 34. Qa1+ Kd2 35. Qb2+ Kd1 36. Bf1 Rd2 37. Rd7 *";
    let moves = run(&["review", "-", "--json"], pgn).records()[0]["moves"].clone();
    assert!(moves[0]["mark"].is_string(), "{}", moves[0]);
    assert_ne!(moves[8]["mark"], "??");
}

#[test]
fn each_tactic_is_named_in_a_textbook_case_and_no_other_is() {
    use Motif::*;
    for (fen, line, expected) in [
        ("4k3/8/8/3n4/8/8/8/3RK3 w", "Rxd5 Ke7", &[HangingPiece][..]),
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7+ Kd7 Nxa8", &[Fork]),
        ("8/8/8/3k3q/8/8/8/R3K3 w", "Ra5+ Ke6 Rxh5", &[Skewer]),
        ("4k3/8/3p4/4n3/8/8/5P2/K3R3 w", "f4 Kd7 fxe5 dxe5", &[Pin]),
        ("4k3/7q/8/8/8/8/4B3/K3R3 w", "Bd3+ Kd8 Bxh7", &[DiscoveredAttack]),
        ("4k3/7q/8/8/4N3/8/8/K3R3 w", "Nf6+ Kd8 Nxh7", &[Fork, DoubleCheck]),
        ("4k3/8/8/8/8/8/bPP5/2K5 w", "b3 Ke7 Kb2 Kd6 Kxa2", &[TrappedPiece]),
        ("6k1/6pp/5n2/3b2B1/8/8/8/3R2K1 w", "Bxf6 gxf6 Rxd5", &[CapturingDefender]),
        ("3qk3/5p2/8/8/2B5/8/8/3QK3 w", "Bxf7+ Kxf7 Qxd8", &[Deflection]),
        ("6k1/5qp1/8/4p3/5N2/8/8/K6R w", "Rh8+ Kxh8 Ng6+ Qxg6", &[]),
        ("6k1/3q2p1/8/4N3/8/8/8/K6R w", "Rh2 Qd1+", &[]),
        ("6k1/4q1p1/8/8/5N2/8/8/K6R w", "Rh8+ Kxh8 Ng6+ Kh7 Nxe7", &[Fork, Attraction, Sacrifice]),
        ("8/P6k/8/8/8/8/8/K7 w", "a8=Q Kg6", &[Promotion]),
        ("6k1/5ppp/8/8/8/8/8/K3R3 w", "Re8#", &[BackRankMate]),
        ("6rk/6pp/8/6N1/8/8/8/K7 w", "Nf7#", &[SmotheredMate]),
        ("8/4N1pk/8/8/8/R7/8/K7 w", "Rh3#", &[AnastasiaMate]),
        ("7k/R7/5N2/8/8/8/8/K7 w", "Rh7#", &[ArabianMate]),
        ("2kr4/3p4/8/8/5B2/8/4B3/K7 w", "Ba6#", &[BodenMate]),
        ("4k3/8/4p3/3n4/8/2N5/8/4K3 w", "Nxd5 exd5", &[]),
    ] {
        let start: Position = fen.parse().unwrap();
        let play = |position: &mut Position, text| {
            let mv = position.parse_move(text).unwrap_or_else(|error| panic!("{line}: {error}"));
            *position = position.play_unchecked(mv);
            Some(mv)
        };
        let moves: Vec<_> = line.split(' ').scan(start.clone(), play).collect();
        assert_eq!(Combination::of(&start, &moves).motifs(), expected, "{line}");
    }
}

#[test]
fn analyse_names_the_motifs_alone_and_in_a_batch() {
    let fen = "r3k3/pp6/8/3N4/8/8/PP6/4K3 w";
    let in_batch = run(&["analyse", "--file", "-", "--depth", "8", "--json"], fen).records().remove(0);
    assert_eq!(
        [&json(&["analyse", fen, "--depth", "8"])["motifs"], &in_batch["motifs"]],
        [&json!(["fork"]); 2]
    );
}

#[test]
fn a_mistake_is_explained_by_what_its_line_shows() {
    let forked = first_move("r3k3/1p4pp/p7/P2N4/8/8/1P4PP/4K3 b - - 0 18", "h6");
    assert_eq!((&forked["refutation"][0], &forked["motifs"]), (&json!("Nc7+"), &json!(["fork"])));
    let sentence = forked["explanation"].as_str().unwrap();
    assert!(
        sentence.starts_with(
            "Ignores a threat, and allows a fork of the rook on a8 and the king on e8; 19. Nc7+ K"
        ),
        "{sentence}"
    );
    assert!(sentence.ends_with("20. Nxa8 wins a rook."), "{sentence}");

    let mated = first_move("3r2k1/5ppp/8/8/8/8/5PPP/4R1K1 b - - 0 30", "Rd2");
    assert_eq!((&mated["allowed_mate"], &mated["motifs"]), (&json!(1), &json!(["backRankMate"])));
    assert_eq!(mated["explanation"], "Allows mate in 1 (back-rank mate): 31. Re8#.");

    let stalemate = first_move("7k/8/8/8/6Q1/8/8/K7 w - - 0 1", "Qg6");
    assert!(stalemate["mark"] == "??" && stalemate["refutation"] == json!([]), "{stalemate}");
}

#[test]
fn an_even_trade_is_not_called_a_loss_of_material() {
    // The trade throws away a win of the queen, and is answered by a plain recapture.
    let trade = first_move("6k1/1pq2ppp/2n5/1B1N4/8/8/1P3PPP/6K1 w - - 0 1", "Bxc6");
    assert_eq!((&trade["mark"], &trade["motifs"]), (&json!("??"), &json!([])));
    assert!(
        trade["explanation"].as_str().unwrap().starts_with("Misses that the queen on c7 is unprotected"),
        "{trade}"
    );
}

#[test]
fn a_sacrifice_and_an_only_move_are_praised_and_a_recapture_is_not() {
    let fork = first_move("r3k3/pp4pp/8/3N4/8/8/PP4PP/4K3 w - - 0 1", "Nc7+");
    assert_eq!((&fork["praise"], &fork["mark"]), (&json!("only_move"), &json!(null)));
    assert_eq!(first_move("5r1k/pp2N1pp/8/4R3/8/3Q3P/q5PK/q7 w - - 0 1", "Qxh7+")["praise"], "sacrifice");
    let trade =
        run(&["review", "-", "--nodes", "5000", "--json"], "1. e4 d5 2. Nc3 dxe4 3. Nxe4 *").records();
    assert_eq!(trade[0]["moves"][4]["praise"], json!(null));
}

#[test]
fn the_result_does_not_depend_on_the_jobs() {
    let [one, three] =
        ["1", "3"].map(|jobs| run(&["review", "-", "--nodes", "3000", "--jobs", jobs], GAMES).stdout);
    assert!(one == three && one.matches("$4").count() >= 3, "{one}");
}

#[test]
fn a_player_is_summed_up_and_given_puzzles() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.pgn");
    let arguments =
        ["review", "-", "--nodes", "5000", "--player", "jane DOE", "--puzzles", path.to_str().unwrap()];
    let records = run(&[&arguments[..], &["--json"]].concat(), GAMES).records();
    let [first, third, summary] = &records[..] else { panic!("{records:?}") };
    assert_eq!([&first["game"], &third["game"], &summary["games"]], [1, 3, 2]);
    assert_eq!(
        [
            &summary["colors"]["white"]["moves"],
            &summary["colors"]["black"]["moves"],
            &summary["phases"]["opening"]["moves"]
        ],
        [4, 2, 6]
    );
    let openings = &summary["openings"];
    assert_eq!(
        [&openings["Bishop's Opening"]["moves"], &openings["King's Knight Opening"]["losses"]],
        [4, 1]
    );
    assert_eq!(
        [&summary["clock"]["under_tenth"]["moves"], &summary["clock"]["under_tenth"]["blunders"]],
        [2, 1]
    );
    assert_eq!(summary["allowed_motifs"]["hangingPiece"], 1);
    let marks: u64 = ["inaccuracies", "mistakes", "blunders"]
        .map(|mark| summary["overall"][mark].as_u64().unwrap())
        .iter()
        .sum();
    let errors = summary["errors"].as_array().unwrap();
    assert_eq!(errors.iter().map(|theme| theme["count"].as_u64().unwrap()).sum::<u64>(), marks);
    let mate = errors.iter().find(|theme| theme["theme"] == "Missed mate").unwrap();
    assert_eq!([&mate["moves"][0]["game"], &mate["moves"][0]["ply"]], [1, 7]);
    assert_eq!(summary["worst_moments"][0]["mark"], "??");
    let text = run(&arguments, GAMES).stdout;
    assert!(text.starts_with("jane DOE, 2 games\n") && text.contains("\nTo work on\n"), "{text}");

    let puzzles: Vec<_> = Reader::new(std::fs::File::open(&path).unwrap()).map(Result::unwrap).collect();
    let [Entry::Game(puzzle)] = &puzzles[..] else { panic!("{puzzles:?}") };
    assert_eq!(puzzle.line.nodes[0].mv, puzzle.start.parse_move("Qxf7#").ok());
    assert_eq!(puzzle.line.comments, ["White to move. Mate in 1."]);

    let stranger = run(&["review", "-", "--depth", "1", "--player", "Nobody"], GAMES);
    assert!(stranger.code == 2 && stranger.stderr.contains("no game has 'Nobody'"));
}

#[test]
fn a_ruling_is_written_into_the_game() {
    let pgn = "[FEN \"7k/8/8/8/8/8/1q6/7K b\"]\n[Termination \"time forfeit\"]\n\n1... Qc2 2. Kg1 1-0";
    let written = run(&["review", "-", "--depth", "2"], pgn).stdout.replace('\n', " ");
    assert!(written.contains("By the Laws the result is 1/2-1/2, not 1-0"), "{written}");
}

#[test]
fn a_win_that_was_let_go_is_found() {
    let pgn = "[White \"Doe\"]\n[FEN \"7k/8/8/8/6Q1/8/8/K7 w\"]\n\n1. Qg6 1/2-1/2";
    let summary =
        run(&["review", "-", "--nodes", "5000", "--player", "Doe", "--json"], pgn).records().remove(1);
    assert_eq!(summary["wins_thrown_away"][0]["name"], "1. Qg6");
    assert_eq!(summary["overall"]["centipawn_loss"], 1000);
}

#[test]
fn a_puzzle_ends_on_the_move_that_wins_the_material() {
    let record = tabiya::paste::read("[FEN \"r3k3/6pp/8/3N4/8/8/6PP/4K3 w\"] 1. Nc3", Default::default(), 1)
        .unwrap()
        .record;
    let puzzle = tabiya::Engine::new()
        .unwrap()
        .review(record, tabiya::Limits::nodes(20_000))
        .unwrap()
        .puzzles(None)
        .remove(0);
    assert_eq!(puzzle.line.comments, ["White to move. Win material."]);
    assert_eq!(
        (puzzle.line.nodes.len(), puzzle.line.nodes[2].mv.unwrap().to().to_string()),
        (3, "a8".to_owned())
    );
}

#[test]
fn no_verdict_is_given_that_is_not_known() {
    assert_eq!(json(&["status", "8/8/4k3/8/8/2NB4/8/4K3 w"])["proven"], true);
    // Both are dead. The prover's thorough budget shows it for the first.
    let hard = json(&["status", "5k2/5p1p/8/8/8/1p1p4/1P1P1P1P/KRB5 w"]);
    assert_eq!((&hard["status"], &hard["proven"]), (&json!("dead_position"), &json!(true)));
    let open = "3k4/8/8/8/2Bp1p1p/1BpP1P1P/2P1BPBP/3BKBNR w K";
    assert_eq!(json(&["status", open])["proven"], false);
    assert_eq!(json(&["analyse", open, "--depth", "1"])["proven"], false);
    assert!(run(&["status", open], "").stdout.starts_with("It is open whether the position is dead"));
    assert!(run(&["status", open, "--out-of-time", "white"], "").stdout.starts_with("The result is open"));
}
