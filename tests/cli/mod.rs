//! The subcommands.

mod analyse;
#[cfg(unix)]
mod batch;
mod files;
mod lessons;
mod play;
mod reasons;
mod review;
mod sessions;
mod tree;
mod verdicts;

use serde_json::json;

use crate::support::{command, json, run};

#[test]
fn solve_gives_every_key_of_the_shortest_mate_or_proves_that_there_is_none() {
    for (fen, mate, keys) in [
        ("7k/8/5K2/8/8/8/8/R7 w", json!(2), &["f6f7", "f6g6"][..]),
        ("8/5P1k/5K2/8/8/8/8/8 w", json!(2), &["f7f8r"]),
        ("7k/8/5K2/8/8/8/8/R7 w - - 97 120", json!(2), &["f6f7", "f6g6"]),
        ("7k/8/5K2/8/8/8/8/R7 w - - 98 120", json!(null), &[]),
        ("startpos", json!(null), &[]),
    ] {
        let answer = json(&["solve", fen, "--mate", "3"]);
        let mut found: Vec<_> =
            answer["keys"].as_array().unwrap().iter().map(|key| key.as_str().unwrap()).collect();
        found.sort_unstable();
        assert_eq!((&answer["mate"], &found[..]), (&mate, keys), "{fen}");
    }
}

#[test]
fn solve_gives_the_threat_the_variations_and_the_duals() {
    // Morphy's problem: the rook must be taken, or let through.
    let morphy = run(&["solve", "kbK5/pp6/1P6/8/8/8/8/R7 w", "--mate", "2"], "").stdout;
    for part in ["1. Ra6! zugzwang\n", "    1... bxa6 2. b7#\n", "/Bc7", " 2. Rxa7#"] {
        assert!(morphy.contains(part), "{part} in {morphy}");
    }
    let ladder = json(&["solve", "7k/8/8/8/8/8/R7/1R5K w", "--mate", "2"]);
    assert_eq!(
        (&ladder["play"][0]["san"], &ladder["play"][1]["san"]),
        (&ladder["san"][0], &ladder["san"][1])
    );
    let after_ra7 = ladder["play"].as_array().unwrap().iter().find(|key| key["san"] == "Ra7").unwrap();
    assert_eq!((&after_ra7["threats"], &after_ra7["defences"]), (&json!(["Rb8#"]), &json!([])));
    assert!(run(&["solve", "k7/8/2K5/8/8/8/8/7Q w", "--mate", "2"], "").stdout.contains("(dual: "));
}

#[test]
fn solve_out_of_time_is_unknown() {
    let output = run(&["solve", "--mate", "30", "--time", "50ms", "--json"], "");
    assert_eq!((output.code, &output.records()[0]["result"]), (3, &json!("unknown")));
    assert!(run(&["solve", "--mate", "30", "--time", "50ms"], "").stdout.starts_with("Unknown"));
}

#[test]
fn status_gives_its_reason_in_words() {
    assert!(
        run(&["status", "8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/8", "w"], "")
            .stdout
            .contains("the pawns are locked")
    );
    assert!(
        run(&["status", "--moves", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"], "")
            .stdout
            .contains("by naming the move Ng8")
    );
}

#[test]
fn perft_counts_and_bench_repeats() {
    assert!(run(&["perft", "4"], "").stdout.ends_with("Nodes searched: 197281\n"));
    let bench = || {
        run(&["bench", "6"], "")
            .stdout
            .lines()
            .last()
            .unwrap()
            .split(' ')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let (first, second) = (bench(), bench());
    assert_eq!([&first[0], &first[1], &first[3]], [&second[0], "nodes", "nps"]);
}

#[test]
fn bad_input_is_explained_with_exit_code_2() {
    for (arguments, cause) in [
        (&["analyse", "--moves", "e4 e4"][..], "Black's move 1"),
        (&["analyse", "--time", "soon"], "2s"),
        (&["analyse", "--only", "e4", "--except", "e4"], "no move"),
        (&["analyse", "--file", "missing.epd"], "missing.epd"),
        (&["analyse", "--syzygy", "missing"], "Syzygy"),
        (&["analyse", "--file", "-"], "no position"),
        (&["review", "-"], "no game"),
        (&["perft", "1000"], "1000"),
        (&["play", "--elo", "1"], "200"),
    ] {
        let output = run(arguments, "");
        assert!(
            output.code == 2 && output.stdout.is_empty() && output.stderr.contains(cause),
            "{}",
            output.stderr
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for arguments in [
        &["analyse", "--depth", "8"][..],
        &["perft", "5"],
        &["completions", "zsh"],
        &["bench", "4"],
        &["play"],
    ] {
        let mut child = command(arguments).stderr(std::process::Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}");
    }
}
