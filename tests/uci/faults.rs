//! Faults that other engines have had.

use tabiya_rules::Game;

use crate::support::{Process, command};

const MATE_IN_ONE: &str = "position fen k7/8/1K6/8/8/8/8/7R w - - 0 1";

#[test]
fn odd_clocks_get_a_scored_legal_move() {
    let mut engine = Process::engine();
    for clocks in [
        "wtime 2000 btime -900",
        "wtime 0 btime 0 movestogo -3",
        "wtime -5",
        "btime 100",
        "movetime 0",
        "nodes 0",
        "depth 0",
    ] {
        engine.go(&format!("position startpos / go {clocks}")).check_line(&Game::default());
    }
}

#[test]
fn an_increment_is_not_spent_before_it_is_received() {
    let search = Process::engine().go("position startpos / go wtime 1 btime 9000 winc 3000 binc 3000");
    search.check_line(&Game::default());
    assert_eq!(search.number("depth"), 1);
}

#[test]
fn an_early_ponderhit_or_stop_is_not_lost() {
    let mut engine = Process::engine();
    for order in ["ponderhit", "stop"].repeat(40) {
        engine.go(&format!("position startpos moves d2d4 d7d5 / go ponder wtime 300 btime 300 / {order}"));
    }
    assert_eq!(engine.finish(), (vec![], 0));
}

#[test]
fn a_found_mate_does_not_end_pondering_or_an_infinite_search() {
    let mut engine = Process::engine();
    for (go, order) in
        [("go ponder wtime 500 btime 500", "ponderhit"), ("go infinite", "stop"), ("go", "stop")]
    {
        engine.send(&format!("{MATE_IN_ONE} / {go}"));
        engine.assert_still_thinking();
        assert_eq!(engine.go(order).best_move(), "h1h8");
    }
}

#[test]
fn a_leftover_stop_does_nothing() {
    let mut engine = Process::engine();
    engine.send("stop / ponderhit / position startpos / go infinite");
    engine.assert_still_thinking();
    engine.go("stop").check_line(&Game::default());
    assert_eq!(engine.finish(), (vec![], 0));
}

#[test]
fn a_new_game_ends_pondering_with_its_own_bestmove() {
    let mut engine = Process::engine();
    let old = engine.go("position startpos / go ponder wtime 900 btime 900 / ucinewgame / position startpos moves g1f3 / go depth 3");
    old.check_line(&Game::default());
    assert!(matches!(&engine.go("").best_move()[1..2], "7" | "8"));
}

#[test]
fn the_end_of_input_ends_an_open_search_but_not_a_limited_one() {
    assert_eq!(Process::engine().finish(), (vec![], 0));
    for (go, last_depth) in
        [("go infinite", "info depth "), ("go ponder", "info depth "), ("go depth 10", "info depth 10 ")]
    {
        let mut engine = Process::engine();
        engine.send_bytes(format!("position startpos\n{go}").as_bytes());
        let (lines, code) = engine.finish();
        assert!(
            matches!(&lines[..], [.., info, last] if info.starts_with(last_depth) && last.starts_with("bestmove"))
                && code == 0
        );
    }
}

#[test]
fn an_impossible_position_is_refused_and_the_previous_one_is_not_searched() {
    let mut engine = Process::engine();
    for position in [
        "fen 8/8/8/8/8/8/8/K6R w - - 0 1",
        "fen 4k3/8/8/8/8/8/8/4RK2 w - - 0 1",
        "fen rnbqkbnr/pppppppp/8/8/8/NNNN4/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
        "startpos moves e2e4 e2e4",
        "",
    ] {
        assert!(engine.sync(&format!("position startpos / position {position}")).has_error());
        assert_eq!(engine.go("go depth 2").best_move(), "(none)");
    }
    engine.go("position startpos moves / go depth 2").check_line(&Game::default());
}

#[test]
fn castling_is_written_as_the_variant_asks() {
    let mut engine = Process::engine();
    for (chess960, written) in [(false, "e1g1"), (true, "e1h1"), (false, "e1g1")] {
        for asked in ["e1g1", "e1h1", "O-O"] {
            let position = "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1";
            let search = engine.go(&format!(
                "setoption name UCI_Chess960 value {chess960} / {position} / go depth 2 searchmoves {asked}"
            ));
            assert_eq!((search.best_move(), search.after("pv")[0]), (written, written));
        }
    }
}

#[test]
fn a_drawn_root_still_gets_a_move() {
    let mut engine = Process::engine();
    engine
        .go("position startpos moves b1c3 b8c6 c3b1 c6b8 b1c3 b8c6 c3b1 c6b8 / go depth 3")
        .check_line(&Game::default());
    for fen in ["4k3/8/8/8/8/8/8/R3K3 w - - 100 90", "4k3/8/8/8/8/8/8/4K3 w - - 0 90"] {
        let search = engine.go(&format!("position fen {fen} / go depth 3"));
        search.check_line(&Game::new(fen.parse().unwrap()));
        assert_eq!(search.number("cp"), 0);
    }
}

#[test]
fn a_draw_that_stands_at_the_root_is_scored_as_one() {
    let mut engine = Process::engine();
    // The loser may claim after two rounds. After four the game is over, even for the winner.
    for (side, round, rounds) in [("b", " h8g8 a1a2 g8h8 a2a1", 2), ("w", " a1a2 h8g8 a2a1 g8h8", 4)] {
        let position = format!("position fen 7k/8/6K1/8/8/8/8/R7 {side} moves{}", round.repeat(rounds));
        assert_eq!(engine.go(&format!("{position} / go depth 6")).number("cp"), 0);
    }
    let search = engine.go("position fen 7k/8/6K1/8/8/8/8/R7 w - - 150 99 / go depth 6");
    assert_eq!((search.after("score")[1], search.best_move()), ("0", "a1a8"));
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut engine = Process::engine();
    for (fen, info) in [
        ("7k/6Q1/6K1/8/8/8/8/8 b", "info depth 0 score mate 0"),
        ("7k/5Q2/6K1/8/8/8/8/8 b", "info depth 0 score cp 0"),
    ] {
        assert_eq!(engine.go(&format!("position fen {fen} / go depth 3")).0, [info, "bestmove (none)"]);
    }
    engine.send("go infinite");
    engine.assert_still_thinking();
}

#[test]
fn option_names_and_values_may_hold_spaces() {
    let mut engine = Process::engine();
    assert_eq!(engine.go("setoption name move overhead value 5000 / go movetime 5000").number("depth"), 1);
    let reply = engine.sync(r"setoption name SyzygyPath value C:\End Games\best value");
    assert!(reply.0[0].contains(r"folder C:\End Games\best value:"), "{:?}", reply.0);
}

#[test]
fn a_new_game_keeps_the_hash_size() {
    let mut engine = Process::engine();
    let small = engine.go("go nodes 200000").number("hashfull");
    let large = engine
        .go("setoption name Hash value 200 / ucinewgame / position startpos / go nodes 200000")
        .number("hashfull");
    assert!(large < small / 3, "{large} and {small}");
}

#[test]
fn the_network_is_found_from_any_folder() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Process::spawn(command(&[]).current_dir(folder.path()));
    for fen in ["4k3/8/8/8/8/8/8/3QK3 w", "4k3/pp6/8/8/8/8/PP6/3QK3 w"] {
        assert!(engine.go(&format!("position fen {fen} / go depth 4")).number("cp") > 300);
    }
}

#[test]
fn the_deepest_search_fits_its_stack() {
    let mut engine = Process::engine();
    let search =
        engine.go("setoption name Threads value 2 / position fen 8/8/8/3k4/8/8/3P4/3K4 w / go nodes 3000000");
    assert!(search.number("depth") > 25);
    assert_eq!(engine.go(&format!("{MATE_IN_ONE} / go depth 1000")).number("depth"), 245);
}

#[test]
fn unclean_bytes_are_understood() {
    let mut engine = Process::spawn(&mut command(&[]));
    engine.send_bytes(b"\xef\xbb\xbfuci\r\nsetoption name EvalFile value caf\xe9\r\n\tisready \r");
    let lines = engine.read_until("readyok");
    assert!(lines.contains(&"uciok".to_owned()) && lines.iter().any(|line| line.contains("network caf?:")));
}
