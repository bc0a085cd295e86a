//! Thousands of random and damaged command sequences.

use fastrand::Rng;

use crate::support::Process;

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "uci", "isready", "ucinewgame", "stop", "ponderhit", "d", "eval", "help", "debug on", "",
    "position startpos", "position startpos moves e2e4 e7e5 g1f3 0000 f1c4",
    "position fen r3k2r/1P4p1/8/2pP3P/8/8/1p4P1/R3K2R w KQkq c6 98 9 moves e1g1",
    "position fen 7k/6Q1/6K1/8/8/8/8/8 b - - 0 1", "position fen k7/8/1K6/8/8/8/8/7R w - - 0 1",
    "position fen R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    "position fen 8/3k4/8/p1p1p1p1/P1P1P1P1/8/4K3/2B5 w - - 0 60",
    "go", "go infinite", "go depth 3", "go nodes 500", "go movetime 1", "go mate 1", "go perft 2",
    "go ponder wtime 30 btime 30", "go wtime 20 btime 20 winc 1 binc 1 movestogo 2", "go searchmoves e2e4 h1h8 depth 2",
    "setoption name Hash value 1", "setoption name MultiPV value 3", "setoption name MultiPV value 1",
    "setoption name UCI_Chess960 value true", "setoption name UCI_ShowWDL value true", "setoption name Clear Hash",
    "setoption name UCI_LimitStrength value true", "setoption name UCI_LimitStrength value false",
    "setoption name UCI_Elo value 400", "setoption name Move Overhead value 0", "setoption name EvalFile value x",
];
const ODD_WORDS: &[&str] =
    &["-1", "0", "99999999999999999999", "1e999", "NaN", "moves", "value", "fen", "ponder", "é", "\0"];

fn mangle(command: &str, rng: &mut Rng) -> Vec<u8> {
    let mut words: Vec<_> = command.split(' ').collect();
    let at = rng.usize(..words.len());
    match rng.u8(0..9) {
        0 => drop(words.remove(at)),
        1 => words[at] = ODD_WORDS[rng.usize(..ODD_WORDS.len())],
        2 => words.insert(at, ODD_WORDS[rng.usize(..ODD_WORDS.len())]),
        3 => rng.shuffle(&mut words),
        _ => {}
    }
    let mut bytes = words.join(if rng.bool() { " " } else { " \t" }).into_bytes();
    if !bytes.is_empty() && rng.u8(0..8) == 0 {
        let at = rng.usize(..bytes.len());
        bytes[at] = if rng.bool() { rng.u8(b'0'..=b'9') } else { rng.u8(0xc0..) };
    }
    bytes
}

/// A `go` line is one whose first known word is `go`. It owes a `bestmove` unless it asks for perft.
fn is_owed_a_move(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let words: Vec<_> = line.split_whitespace().skip_while(|&word| word != "go").collect();
    let last_perft = words.iter().rposition(|&word| word == "perft");
    let is_number = |word: &&str| word.parse::<f64>().is_ok_and(|number| !number.is_nan());
    !words.is_empty() && !last_perft.is_some_and(|at| words.get(at + 1).is_some_and(is_number))
}

#[test]
fn every_go_gets_exactly_one_bestmove_whatever_surrounds_it() {
    let mut rng = Rng::with_seed(11);
    for threads in [1, 2, 1] {
        let mut engine = Process::engine();
        engine.sync(&format!("setoption name Hash value 1 / setoption name Threads value {threads}"));
        for _ in 0..1000 {
            let lines: Vec<_> =
                (0..rng.u8(1..8)).map(|_| mangle(COMMANDS[rng.usize(..COMMANDS.len())], &mut rng)).collect();
            for line in &lines {
                engine.send_bytes(&[line, [&b"\n"[..], b"\r\n"][rng.usize(0..2)]].concat());
                if rng.u8(0..8) == 0 {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
            }
            // An unknown command is answered in its turn, so it marks the end of all that was owed.
            engine.send("stop / marker");
            let printed = engine.read_until("info string unknown command 'marker'");
            let answers = printed.iter().filter(|line| line.starts_with("bestmove")).count();
            let sent: Vec<_> = lines.iter().map(|line| String::from_utf8_lossy(line)).collect();
            assert_eq!(answers, lines.iter().filter(|line| is_owed_a_move(line)).count(), "{sent:?}");
            assert!(printed.iter().all(|line| line.is_ascii() && !line.is_empty()), "{printed:?}");
        }
        assert_eq!(engine.finish(), (vec![], 0));
    }
}
