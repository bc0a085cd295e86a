//! `tabiya review`.

use std::fs;

use serde_json::json;

use crate::support::{Output, Process, command, run};

const SCHOLAR: &str = "[Event \"e\"]\n\n1. e4 { [%clk 0:05:00] } e5! 2. Bc4 ( 2. Nf3 $14 ) Nc6 { [%eval 9.99] } 3. Qh5 Nf6 4. Qf3 *\n";

fn review(pgn: &str, flags: &[&str]) -> Output {
    run(&[&["review", "-", "--nodes", "5000"], flags].concat(), pgn)
}

#[test]
fn mistakes_are_marked_and_the_input_is_kept() {
    let output = review(SCHOLAR, &[]).stdout.replace('\n', " ");
    for part in [
        "Nf6 $4",
        "[%eval #1]",
        "Missed mate in 1: 4. Qxf7#.",
        "Allows mate in 1: 4. Qxf7#.",
        "( 4. Qxf7#",
        "White accuracy",
        "[%clk 0:05:00]",
        "e5 $1",
        "Nf3 $14",
        "[%eval 9.99]",
    ] {
        assert!(output.contains(part), "{part} in {output}");
    }
    assert_eq!(output.matches("[%eval ").count(), 7);
}

#[test]
fn a_second_review_changes_nothing_even_after_comments_were_merged() {
    let once = review(SCHOLAR, &[]).stdout;
    assert_eq!(review(&once, &[]).stdout, once);
    let merged = review(&once.replace('\n', " ").replace(" } { ", " "), &[]).stdout;
    assert!(merged.split_whitespace().eq(once.split_whitespace()), "{merged}");
}

#[test]
fn a_missed_draw_claim_is_noticed_from_the_history() {
    let game =
        "[FEN \"8/8/3k4/8/8/8/8/R3K3 w - - 0 1\"]\n\n1. Ra2 Ke6 2. Ra1 Kd6 3. Ra2 Ke6 4. Ra1 Kf6 5. Ra5 1-0";
    let moves = &review(game, &["--json"]).records()[0]["moves"];
    assert_eq!(
        (&moves[7]["missed_claim"], &moves[7]["mark"]),
        (&json!("threefold_repetition"), &json!("??"))
    );
    assert_eq!(moves[3]["missed_claim"], json!(null));
}

#[test]
fn an_unreadable_game_passes_through_and_the_others_are_reviewed() {
    let bad = "[Event \"bad\"]\n\n1. e4   e5\n2. Kz3 1-0";
    let output = review(&format!("{SCHOLAR}\n{bad}\n\n{SCHOLAR}"), &["--jobs", "2"]);
    assert!(
        output.code == 1
            && output.stdout.contains(bad)
            && output.stdout.matches("White accuracy").count() == 2
    );
    assert!(
        output.stderr.contains("game 2, line 8: White's move 2: 'Kz3' is not a move"),
        "{}",
        output.stderr
    );
}

#[test]
fn names_and_comments_stay_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "<script>alert(\"{x}\")</script>");
    let (html, pgn) = (folder.path().join("r.html"), folder.path().join("r.pgn"));
    let tags = format!("[White \"{0}\"]\n[Event \"{0}\"]\n", name.replace('"', "\\\""));
    let input = format!("{tags}\n1. e4 ; }} {name}\ne5 *\n\n1. e4 <script> *");
    let output =
        review(&input, &["--json", "--html", html.to_str().unwrap(), "--output", pgn.to_str().unwrap()]);
    assert_eq!(output.records()[0]["tags"]["White"], name);
    let (html, pgn) = (fs::read_to_string(html).unwrap(), fs::read_to_string(pgn).unwrap());
    assert!(!html.contains("<script>") && html.contains("&#60;script&#62;alert(&#34;{x}&#34;)"));
    assert!(pgn.starts_with(&tags) && pgn.contains(&format!("; }} {name}\n")));
}

#[test]
fn a_failure_leaves_the_output_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let (name, contents) = (path.to_str().unwrap(), format!("{SCHOLAR}\n{}", "(".repeat(2 << 20)));
    fs::write(&path, &contents).unwrap();
    for flag in ["--output", "--html"] {
        assert_eq!(run(&["review", name, "--depth", "1", flag, name], "").code, 2);
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), contents);
}

#[test]
#[cfg(unix)]
fn no_signal_while_reviewing_in_place_touches_the_file() {
    // Under `nohup`, the engine would inherit the order to ignore a hangup. A handler is not inherited.
    signal_hook::flag::register_conditional_default(
        signal_hook::consts::SIGHUP,
        std::sync::Arc::new(true.into()),
    )
    .unwrap();
    ["INT", "TERM", "HUP"].into_iter().for_each(review_in_place_until);
}

#[test]
#[cfg(unix)]
fn under_nohup_a_hangup_stops_nothing() {
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_tabiya"), "analyse", "--file", "-", "--depth", "3", "--json"]);
    let mut process =
        Process::spawn(nohup.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()));
    for _ in 0..2 {
        process.send("7k/8/6K1/8/8/8/8/R7 w");
        process.read_until("{");
        process.signal("HUP");
    }
    assert_eq!(process.finish().1, 0);
}

#[cfg(unix)]
fn review_in_place_until(signal: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    let name = path.to_str().unwrap();
    fs::write(
        &path,
        format!("[FEN \"7k/8/6K1/8/8/8/8/R7 w\"]\n\n1. Ra8# 1-0\n\n{}", format!("{SCHOLAR}\n").repeat(50)),
    )
    .unwrap();
    let process =
        Process::spawn(&mut command(&["review", name, "--output", name, "--depth", "240", "--json"]));
    process.read_until("{");
    process.signal(signal);
    assert_eq!(process.finish().1, 130);
    let saved = fs::read_to_string(&path).unwrap();
    assert_eq!((saved.matches("accuracy").count(), saved.matches("4. Qf3").count()), (0, 50));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn our_notes_are_known_again_after_other_programs_have_had_them() {
    let review = |pgn: &str| run(&["review", "-", "--nodes", "3000"], pgn).stdout.replace('\n', " ");
    let once = review("1. f3 {Tabiya: my own words} e5 2. g4 {[%clk 0:01:00]} *");

    // A Lichess study merges comments, and strips every command.
    let mut stripped = once.replace("} {", "");
    while let Some(start) = stripped.find("[%") {
        stripped.replace_range(start..=start + stripped[start..].find(']').unwrap(), "");
    }
    let again = review(&stripped);
    for text in ["[Tabiya:", "[Tabiya]", "$4", "Tabiya: my own words", "[%eval"] {
        assert_eq!(again.matches(text).count(), once.matches(text).count(), "{text} in {again}");
    }

    let foreign = review(&once.replace("[%eval #-1]", "[%eval -99.5]"));
    assert!(foreign.contains("[%eval -99.5]") && foreign.contains("[%tabiya_eval #-1]"), "{foreign}");
    assert_eq!(review(&foreign), foreign);

    let stored = "{ Tabiya: White accuracy 9%. [%tabiya] } 1. e4 $4 { Tabiya: Blunder. [%tabiya 4] } ( 1. d4 { [%tabiya_line] } ) *";
    assert_eq!(review(stored), review("1. e4 *"));
}

#[test]
fn a_game_is_reviewed_up_to_an_illegal_move_and_keeps_the_rest() {
    let once =
        review("1. e4 e5 (1... d5 2. Ke3 {odd} (2. d4) Nf6) 2. Nf3 Ke6 {board} 3. d4 ; last\n1-0", &[]);
    assert!(once.code == 0 && once.stderr.matches("is illegal").count() == 2, "{}", once.stderr);
    for text in ["2. Ke3 {odd} (2. d4) Nf6\n)", "2... Ke6 {board} 3. d4 ; last\n1-0"] {
        assert!(once.stdout.contains(text), "{}", once.stdout);
    }
    assert_eq!(review(&once.stdout, &[]).stdout, once.stdout);
}

#[test]
fn a_winners_name_is_no_cause_and_a_strangers_variant_no_error() {
    for (termination, words) in
        [("Timea won by resignation", "resignation"), ("DeathStar won on time", "out of time")]
    {
        let pgn = format!("[FEN \"7k/8/8/8/8/8/1q6/7K b\"]\n[Termination \"{termination}\"]\n\n1... Qc2 1-0");
        assert!(review(&pgn, &[]).stdout.replace('\n', " ").contains(words), "{termination}");
    }
    let games = "[White \"Roe\"]\n[Variant \"Atomic\"]\n\n1. e4 *\n\n[White \"Doe\"]\n\n1. d4 *";
    assert_eq!(
        ["Doe", "Roe"].map(|name| review(games, &["--player", name]).stderr.contains("Atomic")),
        [false, true]
    );
}
