//! One position, explained.

use std::io::{self, Write};

use anstyle::Style;
use indicatif::HumanCount;
use tabiya::paste::move_words;
use tabiya::rules::{Color, Game, Move, Position};
use tabiya::show::{self, json, text};
use tabiya::{Analysis, Chances, Judgement, Opening, Provenance, Request, Session, Threat};

use super::{Options, live::Live};
use crate::failure::{Failure, Finish};
use crate::files::input;
use crate::files::output::{OutputFile, check_distinct};
use crate::{interrupt::INTERRUPT, terminal};

const THREAT_PLIES_SHOWN: usize = 6;

pub(super) fn run(options: &Options) -> Result<Finish, Failure> {
    let (game, record) = options.position.game_and_record(options.encoding)?;
    let only = root_moves(game.position(), options)?;
    let asked = options.why.as_deref().map(|words| asked_move(&game, words)).transpose()?;
    let input = options.position.file().and_then(input::identity_of_input);
    check_distinct(&[("--session", options.session.as_deref()), ("--pgn", options.pgn.as_deref())], input)?;
    let pgn = options.pgn.as_deref().map(OutputFile::create).transpose()?;
    let jobs = if options.expand { options.jobs } else { 1 };
    let mut engines = (0..jobs).map(|_| options.engine.build()).collect::<Result<Vec<_>, _>>()?;
    let open = |path| crate::session::open(&engines[0], path, &record);
    let mut session = options.session.as_deref().map(open).transpose()?;

    let mut live = Live::new(game.position(), options);
    let request = Request::new(options.limits())
        .lines(options.lines.unwrap_or(if options.only.is_empty() { 1 } else { only.len() }))
        .only(only)
        .signals(&INTERRUPT)
        .on_progress(|progress| live.follow(progress));
    let analysis = match &mut session {
        Some(session) if options.expand => session.expand(&mut engines, &game, request).into(),
        session => engines[0].analyse(&game, request.session(session.as_mut())),
    };
    let request = Request::new(options.limits()).signals(&INTERRUPT);
    let why = asked
        .zip(analysis.report.lines.first())
        .and_then(|(mv, best)| engines[0].why(&game, best, mv, request));
    drop(live);
    engines.iter_mut().for_each(terminal::warn_of_tables);

    let provenance = engines[0].provenance(options.limits());

    // Each destination gets the result, whichever of the others fails.
    let saved = session
        .as_mut()
        .zip(options.session.as_deref())
        .map_or(Ok(()), |(session, path)| session.save().map_err(Failure::cannot("save", path)));
    let written = pgn.map_or(Ok(()), |mut file| {
        let studies = session.as_ref().map(Session::studies).unwrap_or_default();
        for (index, mut record) in
            show::pgn::analysis_tree(&game, &analysis.report, &studies).into_iter().enumerate()
        {
            record.line.comments.extend((index == 0).then(|| format!("Tabiya, {provenance}.")));
            file.write(record.to_string())?;
        }
        file.commit()
    });
    saved.and(written).and(show(&game, &analysis, why.as_ref(), &provenance, options))
}

fn show(
    game: &Game,
    analysis: &Analysis,
    why: Option<&Judgement>,
    provenance: &Provenance,
    options: &Options,
) -> Result<Finish, Failure> {
    if options.json {
        let record =
            json::Analysis::new(game, analysis, options.position.variant()).with_why(why).by(provenance);
        writeln!(io::stdout(), "{}", terminal::json(&record))?;
    } else {
        print(game, analysis)?;
        why.map_or(Ok(()), |why| writeln!(io::stdout(), "\n{}", why.verdict()))?;
    }
    Ok(Finish::Complete)
}

fn asked_move(game: &Game, words: &str) -> Result<Move, Failure> {
    if let Some(ending) = game.ending() {
        return Err(Failure::new(format_args!("--why: the game is over, {ending}")));
    }
    let mv = game.position().parse_move(&move_words(words).collect::<Vec<_>>().join(" "));
    mv.map_err(|error| Failure::new(format_args!("--why: {error}")))
}

fn root_moves(position: &Position, options: &Options) -> Result<Vec<Move>, Failure> {
    let read = |flag: &str, lists: &[String]| {
        let moves = lists.iter().flat_map(|list| move_words(list)).map(|word| position.parse_move(word));
        moves.collect::<Result<Vec<_>, _>>().map_err(|error| Failure::new(format_args!("--{flag}: {error}")))
    };
    let only = read("only", &options.only)?;
    let except = read("except", &options.except)?;
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|mv| (options.only.is_empty() || only.contains(mv)) && !except.contains(mv));
    if moves.is_empty() && position.has_legal_move() {
        return Err(Failure::new("--only and --except leave no move to analyse"));
    }
    Ok(moves)
}

fn print(game: &Game, analysis: &Analysis) -> io::Result<()> {
    let Analysis { report, threat, earlier, .. } = analysis;
    let position = game.position();
    let bold = Style::new().bold();
    let mut out = anstream::stdout().lock();
    writeln!(out, "{}\n\n{position}\n{}", terminal::board(position, Color::White), text::standing(game))?;
    if let Some(opening) = Opening::of(game) {
        writeln!(out, "Opening: {opening}")?;
    }
    if report.best_move().is_none() {
        return Ok(());
    }
    writeln!(out)?;
    if report.score().is_none() {
        return writeln!(out, "{}", text::NO_RESULT);
    }
    for line in &report.lines {
        let rule = text::grounds(game, line);
        let score = line.score.for_white(position.side_to_move());
        let moves = text::numbered(position, &line.moves);
        writeln!(out, "{bold}{score:>7}{bold:#}  {moves}{rule}")?;
    }

    let Chances { wins, draws, losses, .. } = report.lines[0].chances.for_white(position.side_to_move());
    let [white, draw, black] = [wins, draws, losses].map(|chance| f64::from(chance) / 10.0);
    writeln!(out, "\nChances  White {white:.1}%, draw {draw:.1}%, Black {black:.1}%")?;
    if let Some(Threat { game: passed, line, .. }) = threat {
        let moves =
            text::numbered(passed.position(), &line.moves[..line.moves.len().min(THREAT_PLIES_SHOWN)]);
        let score = line.score.for_white(passed.position().side_to_move());
        writeln!(out, "Threat   {moves} ({score}), if {} could pass", position.side_to_move())?;
    }
    if let Some(study) = earlier {
        writeln!(out, "Earlier  {}", study.describe())?;
    }
    writeln!(
        out,
        "Search   depth {}, {} nodes, {:.1} s",
        report.depth,
        HumanCount(report.nodes),
        report.elapsed.as_secs_f64()
    )
}
