//! Running the binary.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::Value;
use tabiya_rules::Game;

/// Only a hang takes this long. No test asserts a speed.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabiya"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
    command
}

pub fn data(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("TABIYA_TEST_DATA").expect("TABIYA_TEST_DATA is set")).join(name)
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().expect("no crash"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Output {
    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = command(arguments).stderr(Stdio::piped()).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap().into()
}

/// The one object that a successful command prints with `--json`.
pub fn json(arguments: &[&str]) -> Value {
    let output = run(&[arguments, &["--json"]].concat(), "");
    assert_eq!((output.code, output.stderr.as_str()), (0, ""), "{arguments:?}");
    serde_json::from_str(&output.stdout).unwrap()
}

/// A running process, read a line at a time.
pub struct Process {
    pub child: Child,
    stdin: Option<ChildStdin>,
    lines: Receiver<String>,
}

/// What a search printed.
pub struct Search(pub Vec<String>);

impl Search {
    pub fn best_move(&self) -> &str {
        self.0.last().unwrap().split(' ').nth(1).unwrap()
    }

    /// The words after `name` in the last line that has it.
    pub fn after(&self, name: &str) -> Vec<&str> {
        let found = self.0.iter().rev().find_map(|line| line.split_once(&format!(" {name} ")));
        found.map_or(Vec::new(), |(_, rest)| rest.split(' ').collect())
    }

    pub fn number(&self, name: &str) -> i64 {
        self.after(name)
            .first()
            .and_then(|word| word.parse().ok())
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.0))
    }

    pub fn has_error(&self) -> bool {
        self.0.iter().any(|line| line.starts_with("info string ERROR "))
    }

    /// Checks that the move starts the last line, which is legal, stops where the game does, and is a whole
    /// mate if its score says so. Returns that mate.
    pub fn check_line(&self, game: &Game) -> Option<i64> {
        let (mut game, pv) = (game.clone(), self.after("pv"));
        assert_eq!(self.best_move(), pv[0]);
        for (index, text) in pv.iter().enumerate() {
            assert!(
                index == 0 || (game.occurrences() < 3 && game.position().halfmove_clock() < 100),
                "{:?}",
                self.0.last()
            );
            game.play_on(game.position().parse_move(text).unwrap()).unwrap();
        }
        let mate = (self.after("score")[0] == "mate").then(|| self.number("mate"))?;
        assert!(
            game.position().is_checkmate()
                && pv.len() as i64 == if mate > 0 { 2 * mate - 1 } else { -2 * mate },
            "{pv:?}"
        );
        Some(mate)
    }
}

impl Process {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { stdin: child.stdin.take(), child, lines }
    }

    /// An engine that has been through the handshake.
    pub fn engine() -> Self {
        let mut engine = Self::spawn(&mut command(&[]));
        engine.sync("uci");
        engine
    }

    /// Sends lines, separated by ` / `, in one write.
    pub fn send(&mut self, lines: &str) {
        self.send_bytes(format!("{}\n", lines.replace(" / ", "\n")).as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn read_until(&self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| line.starts_with(start)) {
            lines.push(
                self.lines
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|error| panic!("no {start} ({error}) after {lines:?}")),
            );
        }
        lines
    }

    /// What is printed between these lines and the answer to an `isready`.
    pub fn sync(&mut self, lines: &str) -> Search {
        self.send(&format!("{lines} / isready"));
        let mut printed = self.read_until("readyok");
        printed.pop();
        Search(printed)
    }

    pub fn go(&mut self, lines: &str) -> Search {
        self.send(lines);
        Search(self.read_until("bestmove"))
    }

    /// Waits, and checks that the engine is alive and has not moved.
    pub fn assert_still_thinking(&mut self) {
        std::thread::sleep(Duration::from_millis(400));
        assert!(!self.sync("").0.iter().any(|line| line.starts_with("bestmove")));
    }

    /// Closes stdin, and returns the remaining output and the exit code.
    pub fn finish(mut self) -> (Vec<String>, i32) {
        self.stdin = None;
        let mut lines = Vec::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => lines.push(line),
                Err(mpsc::RecvTimeoutError::Timeout) => panic!("no exit after {:?}", lines.last()),
                Err(_) => return (lines, self.child.wait().unwrap().code().expect("no crash")),
            }
        }
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.child.id()))
                .status()
                .unwrap()
                .success()
        );
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
