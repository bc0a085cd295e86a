//! Long runs: stopped and taken up again, split, and joined.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use tabiya::Game;
use tabiya::rules::pgn::{Record, Tag};

use super::files::Folder;
use crate::support::{Process, command};

fn games(count: usize) -> Vec<Game> {
    let mut rng = fastrand::Rng::with_seed(27);
    let play = |_| {
        let mut game = Game::default();
        for _ in 0..8 {
            game.play(rng.choice(game.position().legal_moves()).unwrap()).unwrap();
        }
        game
    };
    (0..count).map(play).collect()
}

fn pgn(count: usize) -> String {
    let text =
        |game: &Game| format!("% between\n{}", Record::from_game(game, vec![Tag::new("White", "Doe")]));
    games(count).iter().map(text).collect::<String>() + "% the end\n"
}

fn epd(count: usize) -> String {
    games(count).iter().map(|game| format!("{}\n", game.position())).collect()
}

fn names(folder: &Folder) -> Vec<String> {
    folder
        .0
        .path()
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

#[test]
fn a_run_that_is_killed_at_any_moment_ends_as_an_unbroken_one() {
    let mut rng = fastrand::Rng::with_seed(27);
    for (input, line, outputs) in [
        (
            pgn(24),
            "review in --nodes 300 --player Doe -o out --html page --puzzles tasks --jobs 2",
            &["out", "page", "tasks"][..],
        ),
        (epd(300), "analyse --file in --nodes 1000 --csv -o out --jobs 2", &["out"]),
    ] {
        let (whole, broken) = (Folder::with("in", &input), Folder::with("in", &input));
        let started = Instant::now();
        let expected = whole.shell(&format!("tabiya {line}")).stdout;
        let lifetime = started.elapsed();
        for _ in 0..6 {
            let mut run = command(&line.split(' ').collect::<Vec<_>>());
            let mut child =
                run.current_dir(broken.0.path()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(lifetime.mul_f64(0.25 * rng.f64()));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert_eq!(broken.shell(&format!("tabiya {line}")).stdout, expected);
        assert!(outputs.iter().all(|name| broken.read(name) == whole.read(name)), "{line}");
        assert_eq!(names(&broken).len(), 1 + outputs.len());
    }
}

#[test]
#[cfg(unix)]
fn unfinished_work_replaces_nothing_is_used_again_and_notices_changes() {
    let folder = Folder::with("out", "finished");
    let interrupt = || {
        let mut run = command(&["review", "-", "--depth", "1", "--json", "-o", "out"]);
        let mut process = Process::spawn(run.current_dir(folder.0.path()));
        process.send_bytes(pgn(2).as_bytes());
        (0..2).for_each(|_| drop(process.read_until("{")));
        process.signal("INT");
        assert_eq!(process.finish().1, 130);
        folder.0.path().join(names(&folder).into_iter().find(|name| name.ends_with(".unfinished")).unwrap())
    };
    let journal = interrupt();
    assert_eq!(folder.read("out"), b"finished");
    // A result that shows where it is from, and a last line that was cut short.
    fs::write(&journal, fs::read_to_string(&journal).unwrap().replace("accuracy", "kept accuracy") + "[12,{")
        .unwrap();
    fs::write(folder.0.path().join("in"), pgn(4)).unwrap();
    assert!(folder.shell("tabiya review in --depth 2 --json -o out").stderr.contains("other settings"));
    assert_eq!(folder.shell("review in --json -o out").stdout.matches("kept accuracy").count(), 4);
    assert!(!journal.exists());

    interrupt();
    let changed = folder.shell("sed s/Doe/Roe/ in > changed; review changed --json -o out");
    assert!(changed.stderr.contains("the input has changed at number 1"), "{}", changed.stderr);
    assert_eq!(folder.read("out"), folder.shell("review changed").stdout.as_bytes());
}

#[test]
fn the_parts_are_exactly_the_whole() {
    let folder = Folder::with("g", pgn(5));
    fs::write(folder.0.path().join("p"), epd(7)).unwrap();
    for line in ["review g g", "review g --games 2-4 --json", "tabiya analyse --depth 1 --json --file p p"] {
        let whole = folder.shell(line).stdout;
        for parts in [1, 3, 16] {
            let joined = folder
                .shell(&format!("for k in $(seq {parts}); do {line} --shard $k/{parts} || exit 9; done"));
            assert_eq!((joined.code, &joined.stdout), (0, &whole), "{line} in {parts}");
        }
    }
    let taken = folder.shell("review g g --games 5-6 --json").records();
    assert_eq!(taken.iter().map(|game| game["game"].clone()).collect::<Vec<_>>(), [5, 6]);
    assert_eq!(taken[0]["engine"]["depth"], 1);
    folder.assert_refuses("review g --games 2 -o g", "other games", "g");
    folder.assert_refuses("review g --games 9-", "no game", "g");
    folder.assert_refuses("cat g | review - --shard 1/2", "must be a file", "g");
}
