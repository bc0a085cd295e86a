//! `tabiya play`.

use crate::support::run;

fn play(fen: &str, typed: &str) -> String {
    run(&["play", "--fen", fen, "--nodes", "3000"], typed).stdout
}

#[test]
fn a_game_is_explained_undone_ended_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my game.pgn");
    let save = format!("save {}\n", path.display());
    let screen = play(
        "7k/8/6K1/8/8/8/8/R7 w",
        &format!("undo\nKg7\nRa2\nundo\nhint\nresign\nundo\na1a8\nRa1\n{save}{save}"),
    );
    let mut rest = screen.as_str();
    for said in [
        "no move to take back",
        "the king on h8 attacks",
        "Tabiya plays 1... Kg8",
        "Try 1. Ra8#",
        "resignation",
        "checkmate",
        "is over",
    ] {
        rest = rest.split_once(said).unwrap_or_else(|| panic!("{said} in {screen}")).1;
    }
    assert_eq!(std::fs::read_to_string(path).unwrap().matches("1. Ra8# 1-0").count(), 2);
}

#[test]
fn draws_are_offered_announced_and_claimed() {
    assert!(
        play("7k/8/8/8/8/8/r7/4K3 w", "draw\nclaim\n")
            .contains("Tabiya declines the draw.\n> Sorry, there is no draw to claim")
    );
    assert!(play("7k/8/8/8/8/8/R7/4K3 w", "draw\n").contains("drawn by agreement"));
    let screen = play("7k/8/8/8/8/8/r7/4K3 w - - 99 80", "claim\n");
    assert!(screen.contains("White may claim a draw") && screen.contains("drawn by the fifty-move rule"));
}

#[test]
fn a_sparring_partner_has_a_clock_reasons_and_a_review() {
    let arguments = ["play", "--depth", "4", "--clock", "5+3", "--fen", "6k1/5ppp/8/8/8/8/5PPP/R5K1 w"];
    let said = run(&arguments, "hint\nh3\nmoves\nresign\n").stdout;
    for words in [
        "White 5:00, Black 5:00",
        "Try 1. Ra8#, which mates in 1",
        "> 1. h3 ",
        "Missed mate in 1",
        "White  accuracy",
    ] {
        assert!(said.contains(words), "{words} in {said}");
    }

    let mut game = crate::support::Process::spawn(&mut crate::support::command(&["play", "--clock", "1ms"]));
    game.read_until("White 0:01");
    std::thread::sleep(std::time::Duration::from_millis(5));
    game.send("e4");
    game.read_until("The game is over, 0-1, Black wins on time");
}
