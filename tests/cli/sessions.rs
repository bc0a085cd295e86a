//! Analysis that is kept: `--session`, the UCI options for it, and the games that go in and out.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use serde_json::{Value, json};
use tabiya::rules::pgn::{Entry, Reader};
use tabiya::{Engine, Game};
use tempfile::TempDir;

use crate::support::{Process, command, json, run};

pub(super) struct Folder(TempDir);

impl Folder {
    pub(super) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(super) fn file(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub(super) fn analyse(&self, arguments: &[&str]) -> Value {
        json(&[&["analyse", "--session", &self.file("s")], arguments].concat())
    }

    pub(super) fn engine(&self, setup: &str) -> Process {
        let mut engine = Process::engine();
        let load = format!(
            "{setup} / setoption name Hash File value {} / setoption name Load Hash from File",
            self.file("s")
        );
        assert!(!engine.sync(&load).has_error());
        engine
    }
}

pub(super) fn nodes(answer: &Value) -> u64 {
    answer["nodes"].as_u64().unwrap()
}

#[test]
fn a_new_process_shows_the_stored_result_and_goes_on_with_any_hash_and_threads() {
    let folder = Folder::new();
    let first = folder.analyse(&["--depth", "12", "--lines", "2"]);
    let again = folder.analyse(&["--depth", "12", "--lines", "2", "--hash", "1"]);
    assert_eq!((&again["lines"], &again["depth"], nodes(&again)), (&first["lines"], &json!(12), 0));
    let text = run(
        &["analyse", "--session", &folder.file("s"), "--depth", "13", "--hash", "3", "--threads", "2"],
        "",
    )
    .stdout;
    assert!(
        text.starts_with("depth 12\n") && text.contains("\ndepth 13, ") && !text.contains("depth 11"),
        "{text}"
    );
    let restricted = folder.analyse(&["--depth", "5", "--only", "h4"]);
    assert_eq!((&restricted["bestmove"], &restricted["depth"]), (&json!("h2h4"), &json!(5)));
}

#[test]
fn what_a_side_line_proves_reaches_its_parent() {
    // Philidor's smothered mate, which a search of one ply cannot see.
    let (folder, fen) = (Folder::new(), "r6k/pp4pp/7N/3Q4/8/7P/5PPK/1q6 w");
    assert_ne!(folder.analyse(&[fen, "--depth", "1"])["bestmove"], "d5g8");
    assert_eq!(folder.analyse(&[fen, "--moves", "Qg8+", "--depth", "8"])["lines"][0]["score"]["mate"], -1);
    assert_eq!(folder.analyse(&[fen, "--depth", "1"])["lines"][0]["score"]["mate"], 2);
}

#[test]
fn no_score_leaks_into_another_history() {
    let ladder = ["7k/8/8/8/8/8/R7/1R5K w - - 0 1"];
    let late = ["7k/8/8/8/8/8/R7/1R5K w - - 98 90"];
    let lost = ["6k1/8/8/8/8/q7/8/6NK w - - 0 1"];
    let repeated = [lost[0], "--moves", "Nf3 Kh8 Ng1 Kg8 Nf3 Kh8 Ng1 Kg8"];
    let unrepeated = ["6k1/8/8/8/8/q7/8/6NK w - - 8 5"];
    for order in [[0, 1, 2, 3], [3, 2, 1, 0]] {
        let folder = Folder::new();
        for (arguments, is_drawn) in order.map(|index| {
            [(&ladder[..], false), (&late, true), (&repeated, true), (&unrepeated, false)][index]
        }) {
            let answer = folder.analyse(&[arguments, &["--depth", "10"]].concat());
            assert_eq!(answer["lines"][0]["score"] == json!({ "cp": 0 }), is_drawn, "{arguments:?}");
        }
    }
}

#[test]
fn mates_stay_true_and_whole_with_a_loaded_file() {
    let (folder, fen) = (Folder::new(), "8/8/8/7k/8/8/R7/1R5K w - - 0 1");
    let shuffled = "a2a3 h5h6 a3a2 h6h5 a2a3 h5h6 a3a2 h6h5";
    for (saved, asked) in [("", shuffled), (shuffled, ""), ("a2g2", ""), ("", "a2g2 h5h6")] {
        folder.analyse(&[fen, "--moves", saved, "--depth", "9"]);
        let mut game = Game::new(fen.parse().unwrap());
        asked
            .split_whitespace()
            .for_each(|text| game.play(game.position().parse_move(text).unwrap()).unwrap());
        let shortest = tabiya::solve(&game, tabiya::Limits::mate(4)).mate.unwrap();
        let search = folder.engine("").go(&format!("position fen {fen} moves {asked} / go depth 12"));
        assert_eq!(search.check_line(&game), Some(shortest.into()), "{asked}");
    }
}

#[test]
fn the_file_opens_after_a_kill_at_any_moment() {
    let (folder, mut rng, reader) = (Folder::new(), fastrand::Rng::with_seed(15), Engine::new().unwrap());
    let started = Instant::now();
    folder.analyse(&["--nodes", "20000"]);
    let (lifetime, mut kept) = (started.elapsed(), 1);
    for _ in 0..100 {
        let mut game = Game::default();
        for _ in 0..3 {
            game.play(rng.choice(game.position().legal_moves()).unwrap()).unwrap();
        }
        let arguments =
            ["analyse", &game.position().to_string(), "--session", &folder.file("s"), "--nodes", "20000"];
        let mut child = command(&arguments).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(lifetime.mul_f64(1.3 * rng.f64()));
        child.kill().unwrap();
        child.wait().unwrap();
        // Another test's child may hold the lock for the moment between its fork and its exec.
        fs::copy(folder.file("s"), folder.file("copy")).unwrap();
        let studies = reader.open_session(folder.file("copy")).unwrap().studies().len();
        fs::remove_file(folder.file("copy")).unwrap();
        assert!(studies >= kept);
        kept = studies;
    }
    assert!(kept > 1);
}

#[test]
#[cfg(unix)]
fn an_endless_analysis_holds_its_file_and_saves_it_on_a_signal() {
    let (folder, in_check) = (Folder::new(), "e4 d5 Bb5+");
    let process = Process::spawn(&mut command(&[
        "analyse",
        "--moves",
        in_check,
        "--infinite",
        "--session",
        &folder.file("s"),
    ]));
    process.read_until("depth 11, ");
    let second = run(&["analyse", "--session", &folder.file("s")], "");
    assert!(second.code == 2 && second.stderr.contains("in use by another process"), "{}", second.stderr);
    process.signal("TERM");
    assert_eq!(process.finish().1, 0);
    assert!(folder.analyse(&["--moves", in_check, "--depth", "1"])["depth"].as_u64() >= Some(11));
}

#[test]
fn a_file_that_is_no_sound_session_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.analyse(&["--depth", "6"]);
    let sound = fs::read(folder.file("s")).unwrap();
    let changed = |at: usize| [&sound[..at], &[sound[at] ^ 2], &sound[at + 1..]].concat();
    for (bytes, cause) in [
        (b"1. e4 *".to_vec(), "not a Tabiya session"),
        (changed(8), "version is 0"),
        (changed(sound.len() / 2), "damaged"),
        (sound[..sound.len() - 1].to_vec(), "damaged"),
        (sound[..10].to_vec(), "damaged"),
    ] {
        fs::write(folder.file("s"), &bytes).unwrap();
        let output = run(&["analyse", "--session", &folder.file("s")], "");
        assert!(
            output.code == 2 && output.stderr.contains(cause) && output.stderr.contains(&folder.file("s")),
            "{}",
            output.stderr
        );
        assert_eq!(fs::read(folder.file("s")).unwrap(), bytes);
    }
}

#[test]
fn a_gui_saves_and_loads_through_options() {
    let (folder, mut first) = (Folder::new(), Process::engine());
    assert!(first.sync("setoption name Save Hash to File").has_error());
    assert!(
        first
            .sync(&format!(
                "setoption name HashFile value {} / setoption name LoadHashfromFile",
                folder.file("s")
            ))
            .has_error()
    );
    let found = first.go("position startpos moves d2d4 / go depth 11");
    // Making openings searches too, and must not take the place of that analysis.
    first.send("genfens 1 seed 1 book None");
    first.read_until("info string genfens");
    assert!(!first.sync("setoption name SaveHashtoFile").has_error());
    first.finish();

    let mut second = folder.engine("setoption name Hash value 2");
    let resumed = second.go("ucinewgame / position startpos moves d2d4 / go depth 12");
    assert!(
        resumed.0[0].starts_with("info depth 11 ") && resumed.0[0].ends_with(&found.after("pv").join(" "))
    );
    assert!(second.go("go wtime 1000 btime 1000").0[0].starts_with("info depth 1 "));
    second.finish();
    assert_eq!(folder.analyse(&["--moves", "d4", "--depth", "1"])["depth"], 12);
}

#[test]
fn the_analysis_is_written_as_one_tree() {
    let folder = Folder::new();
    folder.analyse(&["--moves", "e4 e5", "--depth", "4"]);
    folder.analyse(&["--moves", "e4 c5", "--depth", "5", "--lines", "3", "--pgn", &folder.file("tree.pgn")]);
    let entries: Vec<_> =
        Reader::new(fs::File::open(folder.file("tree.pgn")).unwrap()).map(Result::unwrap).collect();
    let [Entry::Game(tree)] = &entries[..] else { panic!("{entries:?}") };
    let (reply, analysed) = (&tree.line.nodes[1], &tree.line.nodes[2]);
    assert!(
        analysed.comments[0].starts_with("[%eval ")
            && analysed.comments[0].ends_with("/5")
            && analysed.variations.len() == 2
    );
    assert!(reply.variations[0].nodes[1].comments[0].ends_with("/4"));
}

#[test]
fn a_game_is_taken_from_a_file_or_as_text_with_its_history() {
    let (folder, pgn) = (
        Folder::new(),
        "[Event \"e\"]\n\n1. Nf3 {out} Nf6 (1... d5) 2. Ng1 $2 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2\n",
    );
    let (file, moves) = (folder.file("game.pgn"), pgn.split_once("\n\n").unwrap().1);
    fs::write(&file, pgn).unwrap();
    for arguments in [&[file.as_str()][..], &[pgn], &[moves], &["--moves", moves], &["--moves", pgn]] {
        let answer = |more: &[&str]| json(&[&["analyse", "--depth", "1"], arguments, more].concat());
        assert_eq!(answer(&[])["claims"], json!(["threefold_repetition"]), "{arguments:?}");
        assert_eq!(
            answer(&["--ply", "1"])["fen"],
            "rnbqkbnr/pppppppp/8/8/8/5N2/PPPPPPPP/RNBQKB1R b KQkq - 1 1"
        );
    }
    for (arguments, cause) in [
        (&[&file, "--ply", "9"][..], "the game has 8"),
        (&[&file, "--game", "2"], "the last is game 1"),
        (&[&file, "--pgn", &file], "would overwrite"),
        (&["missing.pgn"], "cannot read missing.pgn"),
        (&["1. e4 e5 2. Ke3"], "White's move 2"),
    ] {
        let output = run(&[&["analyse"], arguments].concat(), "");
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}
