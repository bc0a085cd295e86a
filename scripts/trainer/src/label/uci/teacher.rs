//! A UCI engine that scores positions.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use tabiya_rules::{Move, Position};

pub struct Teacher {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    depth: u32,
    reply: String,
}

/// One of the teacher's lines, other than a mate.
pub struct Line {
    pub first_move: Move,
    /// For the side to move at the start of the line.
    pub centipawns: i32,
    /// Where the line ends, which is the position that the score describes.
    pub leaf: Position,
}

impl Teacher {
    pub fn start(program: &Path, lines: usize, depth: u32) -> Result<Self> {
        let mut process = Command::new(program)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start the teacher {}", program.display()))?;
        let input = process.stdin.take().expect("stdin is piped");
        let output = BufReader::new(process.stdout.take().expect("stdout is piped"));
        let mut teacher = Self { process, input, output, depth, reply: String::new() };
        teacher.send("uci\n")?;
        while teacher.receive()? != "uciok" {}
        for (name, value) in [("Hash", "1"), ("UCI_Chess960", "true"), ("MultiPV", &lines.to_string())] {
            teacher.send(&format!("setoption name {name} value {value}\n"))?;
        }
        Ok(teacher)
    }

    pub fn forget(&mut self) -> Result<()> {
        self.send("ucinewgame\nisready\n")?;
        while self.receive()? != "readyok" {}
        Ok(())
    }

    pub fn score_lines(&mut self, position: &Position) -> Result<Vec<Line>> {
        // A running clock would make the teacher damp its scores.
        let mut setup = position.to_setup();
        setup.halfmove_clock = 0;
        self.send(&format!("position fen {}\ngo depth {}\n", setup.build()?.to_shredder_fen(), self.depth))?;
        let prefix = format!("info depth {} ", self.depth);
        let mut lines = Vec::new();
        while !self.receive()?.starts_with("bestmove") {
            lines.extend(self.reply.strip_prefix(&prefix).and_then(|info| read_line(info, position)));
        }
        Ok(lines)
    }

    fn send(&mut self, commands: &str) -> Result<()> {
        self.input.write_all(commands.as_bytes()).context("the teacher has stopped reading")
    }

    fn receive(&mut self) -> Result<&str> {
        self.reply.clear();
        ensure!(self.output.read_line(&mut self.reply)? > 0, "the teacher has exited");
        Ok(self.reply.trim_end())
    }
}

impl Drop for Teacher {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn read_line(info: &str, root: &Position) -> Option<Line> {
    let (fields, pv) = info.split_once(" pv ").filter(|(fields, _)| !fields.contains("bound"))?;
    let centipawns = fields.split_once("score cp ")?.1.split(' ').next()?.parse().ok()?;
    let mut first_move = None;
    let mut leaf = root.clone();
    for text in pv.split_ascii_whitespace() {
        let mv = leaf.parse_move(text).ok()?;
        first_move.get_or_insert(mv);
        leaf = leaf.play_unchecked(mv);
    }
    Some(Line { first_move: first_move?, centipawns, leaf })
}
