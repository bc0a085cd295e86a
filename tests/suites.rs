//! Other people's public suites, found through `TABIYA_TEST_DATA`.

use tabiya_rules::{Game, Position, dead};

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
fn no_live_position_is_called_dead_and_nearly_every_dead_one_is() {
    let (mut dead, mut proved) = (0, 0);
    for line in read("suites/winnability.txt").lines() {
        let position = line[3..].parse().unwrap();
        let is_called_dead = dead::is_evident(&position) || dead::is_dead(&position, dead::DEFAULT_BUDGET);
        assert!(line.starts_with("--") || !is_called_dead, "{line}");
        dead += usize::from(line.starts_with("--"));
        proved += usize::from(is_called_dead);
    }
    assert!(dead > 0 && 100 * proved >= 97 * dead, "{proved} of {dead}");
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
    assert!(engine.go("position fen 8/8/8/3k4/8/8/8/KR6 w / go depth 4").number("cp") > 150);
}
