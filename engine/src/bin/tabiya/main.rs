//! The command line: one module for each subcommand, and what they share. It uses only the library's public interface.

mod analyse;
mod arguments;
mod batch;
mod bench;
mod explore;
mod failure;
mod files;
mod interrupt;
mod perft;
mod play;
mod position;
mod review;
mod session;
mod solve;
mod status;
mod summary;
mod terminal;

use std::io::{self, Cursor, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use failure::{Failure, Finish};

const EXAMPLES: &str = "\
Examples:
  tabiya                                   speak UCI, for a GUI or a tournament
  tabiya analyse --moves \"e4 e5 Nf3\"       the best lines, in about two seconds
  tabiya review games.pgn -o notes.pgn     annotate whole games
  tabiya play --elo 1200                   play a game in the terminal
  tabiya help analyse                      more on one command";

/// A chess engine that scores by all the draw and mate rules. With no arguments it speaks UCI.
#[derive(Parser)]
#[command(name = "tabiya", version = tabiya::VERSION, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the best lines in a position, or in each position of a file
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Options),
    /// Look through a game or a position on an analysis board in the terminal
    Explore(explore::Options),
    /// List or export the analysis that a session holds
    Session(session::Options),
    /// Annotate the games of a PGN file
    Review(review::Options),
    /// Sum up a player from the parts of a review that was split
    Summary(summary::Options),
    /// Play a game in the terminal
    Play(play::Options),
    /// Say how a game stands by the rules, and why
    Status(status::Options),
    /// Prove the shortest mate and every key move, or that there is none
    Solve(solve::Options),
    /// Count the leaves of the move tree
    Perft(perft::Options),
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench(bench::Options),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  tabiya completions bash > ~/.local/share/bash-completion/completions/tabiya"
    )]
    Completions { shell: clap_complete::Shell },
}

fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::new().filter_or("TABIYA_LOG", "off")).init();
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned()).collect();
    let outcome = match arguments.first() {
        None => speak_uci(io::stdin().lock()),
        Some(first) if ["--version", "-V"].contains(&first.as_str()) => describe_build(),
        // OpenBench passes whole commands as arguments. The end of the list already waits for them and quits.
        Some(first) if first.starts_with("genfens ") => {
            let commands: Vec<_> = arguments.into_iter().take_while(|command| command != "quit").collect();
            speak_uci(Cursor::new(commands.join("\n")))
        }
        Some(_) => Cli::try_parse().map_or_else(|error| explain(&error, &arguments), |cli| run(cli.command)),
    };
    match outcome {
        Ok(finish) => ExitCode::from(finish as u8),
        Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Message(message)) => {
            terminal::tell(format_args!("error: {message}"));
            ExitCode::from(failure::BAD_INPUT)
        }
    }
}

/// The parser would want this before any command, and it takes loading the network.
fn describe_build() -> Result<Finish, Failure> {
    let network = tabiya::Engine::new()?.provenance(Default::default()).network;
    writeln!(
        io::stdout(),
        "tabiya {}\nnetwork {network:08x}\ninstruction set {}",
        tabiya::VERSION,
        tabiya::instruction_set()
    )?;
    Ok(Finish::Complete)
}

/// The parser quotes arguments as they are, and a file's name may hold escape codes.
fn explain(error: &clap::Error, arguments: &[String]) -> Result<Finish, Failure> {
    if !error.use_stderr() || !arguments.concat().contains(char::is_control) {
        error.exit();
    }
    Err(Failure::new(error.to_string().trim_start_matches("error: ").trim_end()))
}

fn speak_uci(input: impl io::BufRead) -> Result<Finish, Failure> {
    interrupt::survive_file_limit();
    let (inbox, runner) = tabiya::uci::connect(|line| {
        // Each line goes out in one write. If nobody is listening any more, the process ends quietly.
        if io::stdout().write_all(format!("{line}\n").as_bytes()).is_err() {
            std::process::exit(0);
        }
    })?;
    std::thread::Builder::new().spawn(|| runner.run())?;
    inbox.read_from(input);
    Ok(Finish::Complete)
}

fn run(command: Command) -> Result<Finish, Failure> {
    match command {
        Command::Analyse(options) => analyse::run(&options),
        Command::Explore(options) => explore::run(&options),
        Command::Session(options) => session::run(&options),
        Command::Review(options) => review::run(&options),
        Command::Summary(options) => summary::run(&options),
        Command::Play(options) => play::run(&options),
        Command::Status(options) => status::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Perft(options) => perft::run(&options),
        Command::Bench(options) => bench::run(&options),
        Command::Completions { shell } => {
            // The generator panics on a closed pipe, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "tabiya", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Finish::Complete)
        }
    }
}
