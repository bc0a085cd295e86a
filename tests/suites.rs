//! Other people's public suites, found through `TABIYA_TEST_DATA`.

use tabiya_rules::{Color, Game, Position, dead};

use crate::support::{Process, data, json};

/// Deeper counts would take hours. `TABIYA_PERFT_LEAVES` raises the limit.
const PERFT_LEAVES: u64 = 20_000_000;

fn read(name: &str) -> String {
    std::fs::read_to_string(data(name)).unwrap()
}

fn mates() -> Vec<(Position, i64)> {
    let row = |line: &str| (line.parse().unwrap(), line.split(['#', ';']).nth(1).unwrap().parse().unwrap());
    read("suites/mates.epd").lines().map(row).collect()
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn perft_matches_both_suites() {
    let limit = std::env::var("TABIYA_PERFT_LEAVES").map_or(PERFT_LEAVES, |limit| limit.parse().unwrap());
    let mut engine = Process::engine();
    for line in (read("perft/standard.epd") + "\n" + &read("perft/chess960.epd"))
        .lines()
        .filter(|line| !line.is_empty())
    {
        let (fen, counts) = line.split_once(" ;D").unwrap();
        for (depth, leaves) in counts.split(";D").map(|count| count.trim().split_once(' ').unwrap()) {
            if leaves.parse::<u64>().unwrap() <= limit {
                engine.send(&format!("position fen {fen} / go perft {depth}"));
                assert_eq!(
                    engine.read_until("Nodes").pop().unwrap(),
                    format!("Nodes searched: {leaves}"),
                    "{fen}"
                );
            }
        }
    }
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn no_side_that_can_mate_is_said_not_to_and_nearly_every_other_is() {
    let (mut dead, mut proved, mut one_sided, mut proved_one_sided) = (0, 0, 0, 0);
    for line in read("suites/winnability.txt").lines() {
        let position = line[3..].parse().unwrap();
        for color in Color::ALL.into_iter().filter(|_| !line.starts_with("--")) {
            let is_true = line.as_bytes()[color as usize] == b'-';
            let is_proved = dead::cannot_mate(&position, color, dead::DEFAULT_BUDGET);
            assert!(is_true || !is_proved, "{line}");
            (one_sided, proved_one_sided) =
                (one_sided + usize::from(is_true), proved_one_sided + usize::from(is_proved));
        }
        let is_called_dead = dead::is_evident(&position) || dead::is_dead(&position, dead::DEFAULT_BUDGET);
        assert!(line.starts_with("--") || !is_called_dead, "{line}");
        assert!(!line.starts_with("--") || is_called_dead || !Game::new(position).is_proven(), "{line}");
        dead += usize::from(line.starts_with("--"));
        proved += usize::from(is_called_dead);
    }
    assert!(dead > 0 && 100 * proved >= 97 * dead, "{proved} of {dead}");
    assert!(one_sided > 0 && 100 * proved_one_sided >= 97 * one_sided, "{proved_one_sided} of {one_sided}");
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn mates_are_true_and_whole_with_threads_lines_and_sudden_stops() {
    let (mut engine, mut rng, mut found) = (Process::engine(), fastrand::Rng::with_seed(4), 0);
    for (position, known) in mates().into_iter().step_by(5) {
        let options = format!(
            "setoption name Threads value {} / setoption name MultiPV value {}",
            rng.u8(1..3),
            rng.u8(0..4).max(2) - 1
        );
        let search =
            engine.go(&format!("{options} / position fen {position} / go nodes {}", rng.u32(1..100_000)));
        let first_line = search.0.iter().rfind(|line| line.contains(" multipv 1 ")).unwrap();
        let search = crate::support::Search(vec![first_line.clone(), search.0.last().unwrap().clone()]);
        if let Some(mate) = search.check_line(&Game::new(position.clone())) {
            assert!(mate * known > 0 && mate.abs() >= known.abs(), "{position}: {mate}, not {known}");
            found += 1;
        }
    }
    assert!(found > 80, "{found}");
}

#[test]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn solve_confirms_the_short_mates() {
    for (position, known) in mates().into_iter().filter(|(_, known)| (1..=4).contains(known)) {
        assert_eq!(json(&["solve", &position.to_string(), "--mate", "4"])["mate"], known, "{position}");
    }
}

#[test]
#[cfg(feature = "syzygy")]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn tablebases_are_probed_and_damaged_ones_survived() {
    let mut engine = Process::engine();
    assert!(
        !engine.sync(&format!("setoption name SyzygyPath value {}", data("syzygy").display())).has_error()
    );
    let in_tree = engine.go("position fen 8/8/8/3k4/8/1r6/2P2Q2/6K1 w / go depth 6");
    assert!(in_tree.number("tbhits") > 0 && in_tree.number("cp") > 19_754);
    // Only one move wins, and it must lead the lines however little is searched.
    let ranked =
        engine.go("setoption name MultiPV value 3 / position fen 8/8/1R6/2n5/8/8/7k/3K4 w / go depth 1");
    assert_eq!((ranked.best_move(), ranked.number("multipv"), ranked.number("cp")), ("d1e2", 3, 0));
    engine.sync("setoption name MultiPV value 1");
    // With no time left, none is spent on ranking the moves.
    let rook_ending = "position fen 8/8/8/3k4/8/8/8/KR6 w";
    assert!(engine.go(&format!("{rook_ending} / go wtime 600000 depth 1")).number("tbhits") > 0);
    assert_eq!(engine.go(&format!("{rook_ending} / go wtime 1")).number("tbhits"), 0);
    let far_from_mate = "position fen 8/8/8/3k4/8/8/8/KBN5 w - - 80 1 / go depth 3";
    assert_eq!(engine.go(far_from_mate).number("cp"), 0);
    assert!(
        engine.go(&format!("setoption name Syzygy50MoveRule value false / {far_from_mate}")).number("cp")
            > 19_754
    );
    assert_eq!(
        engine.go(&format!("setoption name SyzygyProbeLimit value 3 / {far_from_mate}")).number("tbhits"),
        0
    );

    let folder = tempfile::Builder::new().prefix("End Games ").tempdir().unwrap();
    // The second length passes the size check that the format offers.
    for (name, length) in [("KQvK.rtbw", 100), ("KRvK.rtbw", 80), ("KRvK.rtbz", 80)] {
        std::fs::write(
            folder.path().join(name),
            &std::fs::read(data("syzygy").join(name)).unwrap()[..length],
        )
        .unwrap();
    }
    assert!(engine.sync(&format!("setoption name SyzygyPath value {}", folder.path().display())).has_error());
    let searches = [(); 2].map(|()| engine.go("position fen 8/8/8/3k4/8/8/8/KR6 w / go depth 4"));
    assert!(searches[0].number("cp") > 150 && searches[0].has_error() && !searches[1].has_error());
}

#[test]
#[cfg(all(unix, feature = "syzygy"))]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn tablebase_wins_are_named_also_from_the_result_tables_alone() {
    let (fen, tables, folder) = ("3K1k2/1R6/8/8/8/8/8/2n5 w", data("syzygy"), tempfile::tempdir().unwrap());
    let arguments = ["analyse", fen, "--depth", "1", "--syzygy", tables.to_str().unwrap()];
    let text = crate::support::run(&arguments, "").stdout;
    assert!(
        text.contains("tablebase win for White, distance to zeroing") && !text.contains("199."),
        "{text}"
    );
    assert!(json(&arguments)["lines"][0]["tablebase"]["dtz"].as_u64() > Some(1));

    for name in ["KRvKN.rtbw", "KRvK.rtbw", "KNvK.rtbw"] {
        std::fs::copy(tables.join(name), folder.path().join(name)).unwrap();
    }
    let answer = json(&["analyse", fen, "--depth", "1", "--syzygy", folder.path().to_str().unwrap()]);
    assert!(answer["bestmove"] == "b7e7" && answer["tablebase"]["result"] == "win", "{answer}");

    let mut few_files = std::process::Command::new("sh");
    few_files.args([
        "-c",
        "ulimit -n 6; exec \"$0\" \"$@\"",
        env!("CARGO_BIN_EXE_tabiya"),
        "analyse",
        "8/P6p/8/8/k7/8/8/K6N w",
    ]);
    let output: crate::support::Output =
        few_files.args(["--depth", "12"]).args(&arguments[4..]).output().unwrap().into();
    assert!(output.code == 0 && output.stderr.is_empty(), "{}", output.stderr);
    assert!(output.stdout.contains("tablebase win"), "{}", output.stdout);
}

#[test]
#[cfg(feature = "syzygy")]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn a_rounded_distance_claims_no_win_that_comes_a_ply_too_late() {
    let tables = data("syzygy");
    let result = |clock: u32| {
        let fen = format!("4K3/8/8/1p6/1P3k2/8/8/8 w - - {clock} 1");
        json(&["analyse", &fen, "--depth", "4", "--syzygy", tables.to_str().unwrap()])["tablebase"]["result"]
            .clone()
    };
    assert_eq!([95, 96].map(result), ["win", "draw"]);
}
