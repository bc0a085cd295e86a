//! `tabiya analyse`.

use serde_json::json;

use crate::support::{Process, command, json, run};

#[test]
fn text_is_for_white_and_json_for_the_side_to_move() {
    let arguments = ["analyze", "--moves", "1. f3 e5 2.g4", "--depth", "5"];
    let text = run(&arguments, "").stdout;
    assert!(
        text.contains("#-1  2... Qh4#") && text.contains("Black 100.0%") && !text.contains('\x1b'),
        "{text}"
    );
    let answer = json(&arguments);
    assert_eq!((&answer["bestmove"], &answer["lines"][0]["score"]), (&json!("d8h4"), &json!({ "mate": 1 })));
    assert_eq!(answer["lines"][0]["san"], json!(["Qh4#"]));
}

#[test]
fn an_unquoted_fen_and_a_lichess_link_are_understood() {
    let fen = "7k/6Q1/6K1/8/8/8/8/8 b - - 0 1";
    let link = format!("https://lichess.org/analysis/standard/{}", fen.replace(' ', "_"));
    for words in [fen.split(' ').collect(), vec![link.as_str()], vec!["[FEN", &format!("{fen}]")]] {
        let answer = json(&[&["analyse"], &words[..]].concat());
        assert_eq!((&answer["fen"], &answer["bestmove"]), (&json!(fen), &json!(null)));
    }
}

#[test]
fn the_threat_and_the_drawing_rule_are_named() {
    assert_eq!(
        json(&["analyse", "--moves", "e4 e5 Bc4 Nc6 Qh5", "--depth", "5"])["threat"]["san"],
        json!(["Qxf7#"])
    );
    let perpetual = run(&["analyse", "6k1/6p1/8/7Q/8/2q5/rr6/7K w", "--depth", "12"], "").stdout;
    assert!(perpetual.contains("(drawn by threefold repetition)"), "{perpetual}");
}

#[test]
fn root_moves_can_be_chosen_and_left_out() {
    let answer =
        json(&["analyse", "--only", "a3,h3 Na3", "--except", "b1a3", "--lines", "5", "--depth", "4"]);
    let mut first_moves: Vec<_> =
        answer["lines"].as_array().unwrap().iter().map(|line| line["san"][0].as_str().unwrap()).collect();
    first_moves.sort_unstable();
    assert_eq!(first_moves, ["a3", "h3"]);
}

#[test]
fn a_file_gives_the_same_results_in_order_for_any_jobs_and_survives_bad_lines() {
    let tests = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; dm 1; id \"<a> \\\"b\\\"\";\r\n\n8/8 w\n7k/8/6K1/8/8/8/8/R7 w - - am Ra8;\n";
    let input = format!("{tests}{}", include_str!("../../engine/src/benchmark/bench.epd"));
    let [one, three] = ["1", "3"]
        .map(|jobs| run(&["analyse", "--file", "-", "--nodes", "3000", "--json", "--jobs", jobs], &input));
    assert_eq!((one.code, &one.stdout, one.stderr.as_str()), (1, &three.stdout, "Solved 1 of 2.\n"));
    let records = one.records();
    assert_eq!(
        (&records[0]["id"], &records[0]["solved"], &records[2]["solved"]),
        (&json!("<a> \"b\""), &json!(true), &json!(false))
    );
    assert!(records[1]["line"] == 3 && records[1]["error"].as_str().unwrap().contains("ranks"));
    assert_eq!(records.len(), input.lines().count() - 1);
}

#[test]
#[cfg(unix)]
fn results_stream_and_ctrl_c_keeps_them() {
    let mut process = Process::spawn(&mut command(&["analyse", "--file", "-", "--depth", "240", "--json"]));
    process.send("7k/8/6K1/8/8/8/8/R7 w / rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w");
    process.read_until("{");
    process.signal("INT");
    assert_eq!(process.finish(), (vec![], 130));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_prints_the_best_so_far() {
    let process = Process::spawn(&mut command(&["analyse", "--depth", "200", "--json"]));
    // The engine's thread starts after the handler is in place.
    let is_engine = |task: std::fs::DirEntry| {
        std::fs::read(task.path().join("comm")).is_ok_and(|name| name == b"tabiya-search\n")
    };
    while !std::fs::read_dir(format!("/proc/{}/task", process.child.id())).unwrap().flatten().any(is_engine) {
        std::thread::yield_now();
    }
    process.signal("INT");
    let (lines, code) = process.finish();
    assert!(code == 0 && lines[0].contains("\"bestmove\":\""), "{lines:?}");
}

#[test]
fn a_spreadsheet_may_have_titles_and_empty_rows_but_a_bad_first_line_is_still_an_error() {
    let (file, fen) = (tempfile::NamedTempFile::new().unwrap(), "7k/8/6K1/8/8/8/8/R7 w");
    let analyse = |text: String| {
        std::fs::write(file.path(), text).unwrap();
        run(&["analyse", "--file", file.path().to_str().unwrap(), "--depth", "1", "--json"], "")
    };
    let sheet = analyse(format!("sep=;\nMates of 1/2/2024;\n;\nPuzzle Id;FEN\n---;---\nfirst;{fen}\n"));
    assert_eq!((sheet.code, sheet.records().len(), &sheet.records()[0]["id"]), (0, 1, &json!("first")));
    let list = analyse(format!("nonsense\n{fen}\n")).records();
    assert!(list[0]["error"].is_string() && list[1]["bestmove"] == "a1a8");
}
