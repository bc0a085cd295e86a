//! What GUIs and tournament managers rely on.

use tabiya_rules::{Game, Position};

use crate::support::{Process, Search, command, run};

#[test]
fn every_declared_option_takes_its_default_and_refuses_nonsense() {
    let mut engine = Process::engine();
    let declared = engine.sync("uci").0;
    for name in
        ["Move Overhead", "Threads", "Hash", "SyzygyPath", "UCI_ShowWDL", "Ponder", "Clear Hash", "UCI_Elo"]
    {
        assert!(declared.iter().any(|line| line.starts_with(&format!("option name {name} type "))), "{name}");
    }
    for (name, kind) in
        declared.iter().filter_map(|line| line.strip_prefix("option name ")?.split_once(" type "))
    {
        let default = kind.split(' ').nth(2).unwrap_or_default();
        let needs_a_file = kind == "button" && name.ends_with("File");
        let answer = engine.sync(&format!("setoption name {name} value {default}"));
        assert!(if needs_a_file { answer.has_error() } else { answer.0.is_empty() }, "{name}");
        if kind.starts_with("spin") || kind.starts_with("check") {
            assert!(engine.sync(&format!("setoption name {name} value -99999")).has_error(), "{name}");
        }
    }
    assert!(engine.sync("setoption name Contempt value 0").has_error());
    assert!(engine.sync("debug on / register later /  ").0.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn memory_and_threads_that_the_machine_cannot_give_keep_the_old_value() {
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -v 1500000; exec \"$0\"", env!("CARGO_BIN_EXE_tabiya")]);
    let mut engine =
        Process::spawn(limited.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()));
    assert!(
        engine.sync("setoption name Hash value 8 / setoption name Hash value 4000").0[0]
            .ends_with("Hash stays 8")
    );
    assert!(engine.sync("setoption name Threads value 1024").0[0].ends_with("Threads stays 1"));
    engine.go("go depth 5").check_line(&Game::default());
}

#[test]
fn a_new_game_replays_node_for_node() {
    let mut engine = Process::engine();
    let nodes = ["", "ucinewgame", "setoption name Clear Hash", ""]
        .map(|reset| engine.go(&format!("{reset} / go depth 9")).number("nodes"));
    assert!(nodes[0] == nodes[1] && nodes[0] == nodes[2] && nodes[0] != nodes[3], "{nodes:?}");
}

#[test]
fn multipv_sets_are_complete_sorted_and_of_one_depth() {
    let mut engine = Process::engine();
    engine.sync("setoption name MultiPV value 256 / setoption name UCI_ShowWDL value true / setoption name Threads value 2");
    let mut lines = engine.go("go nodes 90000").0;
    lines.pop();
    for set in lines.chunks(20) {
        let set: Vec<_> = set.iter().map(|line| Search(vec![line.clone()])).collect();
        let first_moves: std::collections::HashSet<_> = set.iter().map(|line| line.after("pv")[0]).collect();
        assert!(first_moves.len() == 20 && set.is_sorted_by_key(|line| -line.number("cp")));
        for (line, rank) in set.iter().zip(1..) {
            assert_eq!((line.number("multipv"), line.number("depth")), (rank, set[0].number("depth")));
            assert_eq!(
                line.after("wdl")[..3].iter().map(|part| part.parse::<u32>().unwrap()).sum::<u32>(),
                1000
            );
        }
    }
}

#[test]
fn a_move_that_has_just_failed_high_is_played_and_its_score_is_a_bound() {
    let (mut engine, mut bounds) = (Process::engine(), 0);
    for fen in include_str!("../../engine/src/benchmark/bench.epd").lines() {
        let mut go = |nodes: i64| {
            let search = engine.go(&format!(
                "ucinewgame / position fen {fen} / go wtime 9000000 btime 9000000 nodes {nodes}"
            ));
            let lines = search.0.iter().filter(|line| line.contains(" pv "));
            (lines.map(|line| Search(vec![line.clone()])).collect::<Vec<_>>(), search)
        };
        // The moment is brief, so the stops are spread over the iterations that change the best move.
        let (iterations, _) = go(20_000);
        for pair in iterations.windows(2).filter(|pair| pair[0].after("pv")[0] != pair[1].after("pv")[0]) {
            let (start, end) = (pair[0].number("nodes"), pair[1].number("nodes"));
            for (lines, search) in (1..8).map(|eighth| go(start + (end - start) * eighth / 8)) {
                search.check_line(&Game::new(fen.parse().unwrap()));
                let [earlier @ .., last] = &lines[..] else { panic!("no line") };
                assert!(!earlier.iter().any(|line| line.0[0].contains("bound")));
                if last.0[0].contains(" lowerbound ") {
                    assert_ne!(earlier.last().unwrap().after("pv")[0], search.best_move());
                    bounds += 1;
                }
            }
        }
    }
    assert!(bounds > 0);
}

#[test]
fn searchmoves_drops_what_is_illegal() {
    let mut engine = Process::engine();
    assert_eq!(engine.go("go searchmoves a2a5 h2h3 h2h3 depth 4").best_move(), "h2h3");
    engine.go("go depth 4 searchmoves 0000").check_line(&Game::default());
}

#[test]
fn go_mate_stops_at_a_mate_for_either_side_and_ends_without_one() {
    let mut engine = Process::engine();
    for (fen, mate) in [
        ("7k/8/5K2/8/8/8/8/R7 w", Some(2)),
        ("7k/8/5K2/8/8/8/8/R7 b", Some(-2)),
        ("7k/8/8/4p3/4P3/8/8/K7 w", None),
    ] {
        let search = engine.go(&format!("position fen {fen} / go mate 2"));
        assert_eq!(search.check_line(&Game::new(fen.parse().unwrap())), mate);
    }
}

#[test]
fn a_mate_that_begins_with_a_queen_sacrifice_is_found_early() {
    // Edward Lasker - Thomas, London 1912.
    let fen = "rn3rk1/pbppq1pp/1p2pb2/4N2Q/3PN3/3B4/PPP2PPP/R3K2R w KQ - 7 11";
    let search = Process::engine().go(&format!("position fen {fen} / go nodes 20000"));
    assert!(search.check_line(&Game::new(fen.parse().unwrap())).is_some_and(|mate| mate >= 7));
}

#[test]
fn commands_during_a_search_wait_their_turn_but_isready_does_not() {
    let mut engine = Process::engine();
    engine.send("go infinite / setoption name MultiPV value 2");
    engine.assert_still_thinking();
    assert_eq!(engine.go("stop").number("multipv"), 1);
    assert_eq!(engine.go("go depth 8 / position startpos moves e2e4 / go depth 2").number("depth"), 8);
    assert_eq!(engine.go("").number("multipv"), 2);
}

#[test]
fn a_long_search_announces_its_moves_and_quit_ends_it() {
    let mut engine = Process::engine();
    engine.send("go depth 200");
    while !engine.read_until("info depth")[0].contains(" currmove ") {}
    engine.send("quit");
    let (lines, code) = engine.finish();
    assert!(lines.last().unwrap().starts_with("bestmove") && code == 0);
}

#[test]
fn a_line_over_a_megabyte_is_refused_and_a_long_game_is_not() {
    let mut engine = Process::engine();
    let shuffle = |times| format!("position startpos moves{}", " g1f3 g8f6 f3g1 f6g8".repeat(times));
    assert!(engine.sync(&shuffle(60_000)).has_error());
    assert_eq!(engine.go("go depth 1").best_move(), "(none)");
    assert_ne!(engine.go(&format!("{} / go depth 3", shuffle(50_000))).best_move(), "(none)");
}

#[test]
fn the_debug_log_holds_both_directions() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), Process::engine());
    let path = folder.path().join("uci.log");
    engine.sync(&format!("setoption name Debug Log File value {}", path.display()));
    assert!(engine.sync("d / help").0.contains(&format!("Fen: {}", Position::start())));
    let log = std::fs::read_to_string(path).unwrap();
    assert!(log.contains(">> d\n") && log.contains("<< Fen: "));
}

#[test]
fn limited_strength_searches_little_and_varies_from_game_to_game() {
    let mut engine = Process::engine();
    engine.sync("setoption name UCI_LimitStrength value true / setoption name UCI_Elo value 600");
    let searches: Vec<_> = (0..30).map(|_| engine.go("ucinewgame / go wtime 60000 btime 60000")).collect();
    assert!(
        searches
            .iter()
            .all(|search| search.number("nodes") < 500 && search.check_line(&Game::default()).is_none())
    );
    assert!(searches.iter().any(|search| search.best_move() != searches[0].best_move()));
}

#[test]
fn genfens_depends_only_on_its_seed() {
    let generate = |seed| run(&[&format!("genfens 5 seed {seed} book None extra"), "quit"], "").stdout;
    let fens = generate(7);
    assert!(fens == generate(7) && fens != generate(8) && fens.lines().count() == 5);
    for fen in fens.lines().map(|line| line.strip_prefix("info string genfens ").unwrap()) {
        assert!(fen.split(' ').count() == 6 && fen.parse::<Position>().unwrap().has_legal_move());
    }
}

#[test]
fn a_closed_stdout_ends_the_engine_quietly() {
    let mut child = command(&[]).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(&mut stdin, b"go infinite\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn the_same_threads_serve_every_search() {
    let mut engine = Process::engine();
    let tasks = format!("/proc/{}/task", engine.child.id());
    let threads =
        || std::fs::read_dir(&tasks).unwrap().map(|task| task.unwrap().file_name()).collect::<Vec<_>>();
    let alone = threads().len();
    engine.sync("setoption name Threads value 3");
    let idle = threads();
    engine.send("go depth 5 / go infinite");
    engine.read_until("bestmove");
    engine.read_until("info depth 3");
    assert_eq!((idle.len(), threads()), (alone + 2, idle));
}

#[test]
fn genfens_reads_games_and_keeps_chess960_castling_rights() {
    let folder = tempfile::tempdir().unwrap();
    let from_book = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        let output = run(&[&format!("genfens 6 seed 1 book {}", path.display()), "quit"], "").stdout;
        let position = |line: &str| line.strip_prefix("info string genfens ").unwrap().parse().unwrap();
        output.lines().map(position).collect::<Vec<Position>>()
    };
    let shuffled = from_book("a b.epd", "bnrqkrnb/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1");
    assert!(shuffled.iter().any(|position| position.castling_rooks().count() == 4));
    let played = from_book("book.PGN", "[Event \"?\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *");
    assert!(played.len() == 6 && played.iter().all(|position| position.fullmove_number() == 6));
}

#[test]
fn the_options_of_stockfishs_clients_take_effect() {
    let mut engine = Process::engine();
    let mut nodes = |setup: &str, limits: &str| {
        assert!(!engine.sync(&format!("setoption name {setup}")).has_error(), "{setup}");
        engine
            .go(&format!("ucinewgame / position startpos moves a2a3 h7h6 h2h3 / go {limits}"))
            .number("nodes")
    };
    let by_skill = [0, 5, 20].map(|skill| nodes(&format!("Skill Level value {skill}"), "nodes 30000"));
    assert!(
        by_skill[0] < 200 && by_skill[0] < by_skill[1] && by_skill[1] < 2000 && by_skill[2] > 10_000,
        "{by_skill:?}"
    );
    assert!((500..=2000).contains(&nodes("nodestime value 1", "wtime 50000 btime 50000")));
    assert!(
        nodes("UCI_LimitStrength value true / setoption name UCI_Elo value 3190", "nodes 30000") > 10_000
    );
    assert!(!engine.sync("setoption name NumaPolicy value none").has_error());
    assert!(engine.sync("setoption name NumaPolicy value 0-3").has_error());
}

#[test]
fn a_build_says_what_it_is() {
    let name = Process::spawn(&mut command(&[])).sync("uci").0.remove(0);
    assert!(name.starts_with(concat!("id name Tabiya ", env!("CARGO_PKG_VERSION"), "-dev")), "{name}");
    let version = crate::support::run(&["--version"], "").stdout;
    assert!(version.contains("\nnetwork ") && version.contains(&tabiya::instruction_set()), "{version}");
}
