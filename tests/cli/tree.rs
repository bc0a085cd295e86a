//! A session as a tree: what stands, what is backed up, and what never gets lost.

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};
use tabiya::{Engine, Game, Limits, Request};

use super::sessions::{Folder, nodes};
use crate::support::{Process, command, json, run};
use crate::uci::networks::later_file;

fn listed(folder: &Folder) -> Vec<Value> {
    run(&["session", &folder.file("s"), "--json"], "").records()
}

#[test]
fn a_glance_hides_no_deep_work() {
    let folder = Folder::new();
    let deep = folder.analyse(&["--moves", "e4 c5", "--depth", "13"]);
    let best = deep["lines"][0]["san"][0].as_str().unwrap();
    for reply in ["c3", best, "Ba6"] {
        folder.analyse(&["--moves", &format!("e4 c5 {reply}"), "--depth", "4"]);
    }
    let again = folder.analyse(&["--moves", "e4 c5", "--depth", "1", "--pgn", &folder.file("tree.pgn")]);
    assert_eq!((&again["lines"], &again["depth"], nodes(&again)), (&deep["lines"], &json!(13), 0));
    assert!(
        fs::read_to_string(folder.file("tree.pgn"))
            .unwrap()
            .replace('\n', " ")
            .contains(&format!("1. e4 c5 2. {best} "))
    );
}

#[test]
fn a_refuted_move_gives_way_and_a_transposition_is_backed_up() {
    // Whichever of the two moves one ply prefers, the first is mated.
    let (folder, fen) = (Folder::new(), "4r1k1/4rppp/8/q7/8/8/5PPP/R2R2K1 w");
    let first = folder.analyse(&[fen, "--depth", "1", "--only", "Rd7 h3", "--lines", "1"]);
    assert_eq!(first["depth"], 1);
    folder.analyse(&[fen, "--moves", "Rd7", "--depth", "6"]);
    assert_eq!(
        folder.analyse(&[fen, "--depth", "1", "--only", "Rd7 h3", "--lines", "1"])["bestmove"],
        "h2h3"
    );

    let folder = Folder::new();
    folder.analyse(&["--moves", "Nf3 d5", "--depth", "3", "--only", "d4"]);
    let below = folder.analyse(&["--moves", "d4 d5 Nf3", "--depth", "10"]);
    let above = folder.analyse(&["--moves", "Nf3 d5", "--depth", "3", "--only", "d4"]);
    let score = |answer: &Value| answer["lines"][0]["score"]["cp"].as_i64().unwrap();
    assert_eq!((score(&above), &above["depth"], nodes(&above)), (-score(&below), &json!(11), 0));

    // It is no less so at the end of a search that is stopped.
    let (mut engine, signals) = (Engine::new().unwrap(), tabiya::Signals::new());
    let mut session = engine.open_session(folder.file("s")).unwrap();
    let game = tabiya::paste::read("Nf3 d5", Default::default(), 1).unwrap().game(None).unwrap();
    let request =
        Request::new(Limits::default()).only(game.position().parse_move("d4")).session(&mut session);
    let report = engine.search(&game, request.signals(&signals).on_progress(|_| signals.stop()));
    assert_eq!(
        (report.score().unwrap().centipawns(), report.lines[0].moves.len() > 5),
        (Some(score(&above) as i32), true)
    );
}

#[test]
fn a_session_of_the_release_opens_whole_and_stays_so() {
    let folder = Folder::new();
    fs::write(folder.file("s"), include_bytes!("../cases/release.session")).unwrap();
    let figures = || {
        listed(&folder)
            .iter()
            .map(|study| json!([study["depth"], study["lines"][0]["score"]]))
            .collect::<Vec<_>>()
    };
    // As the release printed them.
    let expected = [json!([9, { "cp": 33 }]), json!([5, { "cp": -8 }]), json!([4, { "mate": 2 }])];
    assert_eq!(figures(), expected);
    folder.analyse(&["--moves", "e4 c5", "--depth", "1"]);
    assert_eq!(figures()[..3], expected);
}

#[test]
fn a_result_of_another_network_is_kept_and_shown_as_such() {
    let folder = Folder::new();
    fs::write(folder.file("s"), include_bytes!("../cases/version-1.session")).unwrap();
    let answer = folder.analyse(&["--moves", "d4 f5", "--depth", "1", "--pgn", &folder.file("tree.pgn")]);
    let earlier = &answer["earlier"];
    assert_eq!([&answer["depth"], &earlier["depth"], &earlier["lines"][0]["score"]["cp"]], [1, 6, 53]);
    let tree = fs::read_to_string(folder.file("tree.pgn")).unwrap().replace('\n', " ");
    assert!(tree.contains("+0.53/6 by another network or version"), "{tree}");
}

#[test]
#[cfg(feature = "syzygy")]
#[cfg_attr(not(test_data), ignore = "needs TABIYA_TEST_DATA")]
fn no_answer_comes_from_other_tables() {
    let (folder, fen, tables) =
        (Folder::new(), "8/1r6/k7/8/8/5K2/1Q6/8 w - - 61 1", crate::support::data("syzygy"));
    folder.analyse(&[fen, "--depth", "8"]);
    let with_tables = [fen, "--depth", "2", "--syzygy", tables.to_str().unwrap()];
    let answer = folder.analyse(&with_tables);
    assert_eq!((&answer["tablebase"]["result"], &answer["depth"]), (&json!("win"), &json!(2)));
    assert_eq!(folder.analyse(&with_tables)["lines"], answer["lines"]);
    let mut engine = folder.engine(&format!(
        "setoption name SyzygyPath value {} / setoption name Syzygy50MoveRule value false",
        tables.display()
    ));
    assert!(engine.go(&format!("position fen {fen} / go depth 2")).number("nodes") > 0);
}

#[test]
fn no_stored_depth_falls_and_no_answer_comes_from_other_conditions() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(26));
    fs::write(folder.file("net"), later_file(3, 64, 81_200)).unwrap();
    let mut engines: Vec<_> = (0..4).map(|_| Engine::new().unwrap()).collect();
    engines[1].set_network(Some(folder.file("net").as_ref())).unwrap();
    if cfg!(test_data) {
        for (engine, obeys) in engines[2..].iter_mut().zip([true, false]) {
            engine.tablebases().open(crate::support::data("syzygy").to_str().unwrap());
            engine.tablebases().obeys_fifty_move_rule = obeys;
        }
    }
    let mut deepest = HashMap::new();
    for _ in 0..12 {
        let mut session = engines[0].open_session(folder.file("s")).unwrap();
        for _ in 0..12 {
            let mut game = Game::new(
                rng.choice(["4k3/pp6/8/8/8/8/PP6/R3K3 w", "8/1r6/k7/8/8/5K2/1Q6/8 w - - 61 1"])
                    .unwrap()
                    .parse()
                    .unwrap(),
            );
            for _ in 0..rng.usize(..3) {
                game.play(
                    game.position().legal_moves()[rng.usize(..2) % game.position().count_legal_moves()],
                )
                .ok();
            }
            let engine = &mut engines[rng.usize(..4)];
            let conditions = engine.conditions();
            let is_first = session
                .studies()
                .iter()
                .all(|study| study.conditions != conditions || study.game.start() != game.start());
            let request =
                Request::new(Limits::depth(rng.u32(1..7))).lines(rng.usize(1..3)).session(&mut session);
            let report = engine.search(&game, request);
            assert!(report.nodes > 0 || !is_first, "{}", game.position());

            let mut now = HashMap::new();
            for study in session.studies() {
                let depth = now
                    .entry((study.game.position().to_string(), study.conditions, study.excluded))
                    .or_insert(0);
                *depth = study.depth.max(*depth);
            }
            assert!(deepest.iter().all(|(question, depth)| now.get(question) >= Some(depth)));
            deepest = now;
        }
        // Another test's child may hold the lock for the moment between its fork and its exec.
        drop(session);
        fs::copy(folder.file("s"), folder.file("copy")).unwrap();
        fs::rename(folder.file("copy"), folder.file("s")).unwrap();
    }
    assert!(deepest.len() > 20);
}

#[test]
#[cfg(unix)]
fn a_failed_save_is_told_at_once_and_made_good() {
    let folder = Folder::new();
    let (inner, path) = (folder.file("inner"), folder.file("inner/s"));
    fs::create_dir(&inner).unwrap();
    let mut engine = Process::engine();
    engine.sync(&format!("setoption name Hash File value {path} / setoption name Save Hash to File"));
    engine.go("position startpos moves d2d4 / go depth 5");
    fs::remove_dir_all(&inner).unwrap();
    engine.send("position startpos / go infinite");
    engine.read_until("info string ERROR cannot save the session");
    fs::create_dir(&inner).unwrap();
    engine.read_until("info string the session has been saved");
    engine.send("quit");
    engine.finish();
    assert_eq!(run(&["session", &path, "--json"], "").records().len(), 2);
}

#[test]
#[cfg(unix)]
fn a_session_in_use_is_exported_with_its_tags_and_never_written_over() {
    let folder = Folder::new();
    let (game, session) = (folder.file("game.pgn"), folder.file("s"));
    fs::write(&game, "[White \"Doe\"]\n[Result \"1-0\"]\n\n1. e4 d5 2. Bb5+ 1-0").unwrap();
    let process = Process::spawn(&mut command(&["analyse", &game, "--infinite", "--session", &session]));
    process.read_until("depth 12, ");
    while listed(&folder).is_empty() {}
    let export = run(&["session", &session, "--pgn"], "").stdout;
    assert!(
        export.contains("[White \"Doe\"]")
            && export.contains("1. e4 d5 2. Bb5+ ")
            && export.ends_with("1-0\n\n"),
        "{export}"
    );
    for arguments in
        [&["analyse", "--depth", "1", "--pgn"][..], &["review", &game, "-o"], &["review", &game, "--html"]]
    {
        let output = run(&[arguments, &[&session]].concat(), "");
        assert!(output.code == 2 && output.stderr.contains("it is a session"), "{}", output.stderr);
    }
}

#[test]
fn the_tree_grows_by_itself_within_its_limit() {
    for limit in [["--nodes", "60000"], ["--depth", "8"]] {
        let folder = Folder::new();
        let answer = folder.analyse(&[&["--moves", "d4 d5", "--expand", "--jobs", "2"], &limit[..]].concat());
        let studies = listed(&folder);
        let plies = studies.iter().map(|study| study["moves"]["pv"].as_array().unwrap().len()).max();
        assert!(
            studies.len() > 5 && plies > Some(4) && (limit[0] != "--nodes" || nodes(&answer) < 90_000),
            "{answer}"
        );
    }
    // A mate leaves nothing in doubt.
    let mate = Folder::new().analyse(&["7k/8/8/8/8/8/R7/1R5K w", "--expand", "--nodes", "1000000"]);
    assert!(mate["lines"][0]["score"]["mate"] == 2 && nodes(&mate) < 100_000);
}

#[test]
fn a_move_is_asked_about_and_several_are_compared() {
    let why = json(&["analyse", "--moves", "e4 e5 Nf3", "--why", "Qg5", "--nodes", "10000"])["why"].clone();
    assert_eq!([&why["mark"], &why["refutation"][0], &why["reasons"][0]["kind"]], ["??", "Nxg5", "material"]);
    assert!(run(&["analyse", "--why", "Ke2"], "").stderr.contains("--why"));
    assert_eq!(
        json(&["analyse", "--only", "e4 d4 a3", "--depth", "3"])["lines"].as_array().unwrap().len(),
        3
    );
}
