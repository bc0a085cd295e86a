//! The library, as a program that embeds it sees it. Tests are built with the search's invariants switched on.

use std::thread;

use tabiya::rules::Variant;
use tabiya::{Color, Engine, Game, Limits, Mark, Progress, Request, Signals, Strength, paste, show};

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

#[test]
fn a_caller_with_a_small_stack_searches_deeply_solves_and_reviews() {
    let work = || {
        let mut engine = Engine::new().unwrap();
        assert_eq!(engine.search(&game("7k/8/6K1/8/8/8/8/R7 w"), Limits::depth(1000)).depth, 245);
        assert!(engine.search(&game("8/8/4k3/p1p1p3/P1P1P3/8/4K3/8 w"), Limits::nodes(300_000)).depth > 20);
        let solution = tabiya::solve(&game("kbK5/pp6/1P6/8/8/8/8/R7 w"), Limits::mate(100));
        assert_eq!(solution.mate, Some(2));

        let mut fools = Game::default();
        for text in ["f3", "e5", "g4", "Qh4"] {
            fools.play(fools.position().parse_move(text).unwrap()).unwrap();
        }
        let review = engine.review(&fools, Limits::nodes(3000)).unwrap();
        assert_eq!(
            (review.moves[2].mark, review.count(Color::Black, Mark::Blunder)),
            (Some(Mark::Blunder), 0)
        );
    };
    thread::Builder::new().stack_size(192 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn two_engines_do_not_disturb_each_other() {
    let search = || Engine::new().unwrap().search(&Game::default(), Limits::depth(10));
    let (alone, signals) = (search(), Signals::new());
    thread::scope(|scope| {
        let request = Request::new(Limits::default()).signals(&signals);
        let other = scope.spawn(|| Engine::new().unwrap().search(&Game::default(), request));
        let beside = search();
        assert_eq!((&beside.lines, beside.nodes, other.is_finished()), (&alone.lines, alone.nodes, false));
        signals.stop();
    });
}

#[test]
fn the_invariants_hold_through_random_games_with_every_kind_of_request() {
    let (mut engine, mut rng) = (Engine::new().unwrap(), fastrand::Rng::with_seed(11));
    engine.set_threads(2).unwrap();
    for start in include_str!("../engine/src/benchmark/bench.epd").lines().step_by(3) {
        let mut game = game(start);
        while game.moves().len() < 12 && game.ending().is_none() {
            let only = rng.choice(game.position().legal_moves()).filter(|_| rng.u8(0..3) == 0);
            let strength = (rng.u8(0..5) == 0).then(|| Strength::new(rng.u32(..3000), 0));
            let request = Request::new(Limits::nodes(rng.u64(..4000)))
                .lines(rng.usize(..4))
                .only(only)
                .strength(strength);
            let best = engine.search(&game, request).best_move().unwrap();
            assert!(only.is_none_or(|only| only == best));
            game.play(best).unwrap();
        }
    }
}

#[test]
fn a_listener_that_panics_does_not_leave_the_search_running() {
    let endless = || {
        let listener =
            |progress| assert!(!matches!(progress, Progress::Iteration(report) if report.depth == 3));
        Engine::new().unwrap().search(&Game::default(), Request::new(Limits::default()).on_progress(listener))
    };
    assert!(thread::spawn(endless).join().is_err());
}

#[test]
fn a_search_that_is_cut_short_before_any_score_has_a_move_and_claims_no_draw() {
    // The captures among these queens outlast the nodes that the first iteration may take.
    let queens = game("1k6/8/qqqqqqq1/QQQQQQQ1/qqqqqqq1/QQQQQQQ1/8/1K6 w");
    let report = Engine::new().unwrap().search(&queens, Limits::nodes(1));
    assert!(queens.position().is_legal(report.best_move().unwrap()));
    assert_eq!((report.score(), report.lines.len()), (None, 0));
}

#[test]
fn a_caller_gets_the_words_the_pgn_and_the_news_of_a_review() {
    let pgn = "[White \"Doe\"]\n\n1. e4 {mine} e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
    let record = paste::read(pgn, Variant::Standard, 1).unwrap().record;
    let mut news = Vec::new();
    let request = Request::new(Limits::nodes(3000)).on_progress(|progress| {
        if let Progress::Reviewed { done, total, .. } = progress {
            news.push((done, total));
        }
    });
    let review = Engine::new().unwrap().review(&record, request).unwrap();
    assert_eq!(news, (1..=7).map(|done| (done, 7)).collect::<Vec<_>>());
    assert_eq!(review.moves[5].title(), "3... Nf6??");
    assert_eq!(review.moves[5].explanation().unwrap(), "Allows mate in 1: 4. Qxf7#.");
    let annotated = review.annotated().to_string();
    assert!(["Doe", "mine", "Nf6 $4"].iter().all(|text| annotated.contains(text)), "{annotated}");
    let json = serde_json::to_value(show::json::Review::new(1, &review)).unwrap();
    assert_eq!(json["moves"][5]["allowed_mate"], 1);
}

#[test]
fn a_proof_that_runs_out_of_nodes_is_not_complete() {
    let mut limits = Limits::mate(9);
    limits.nodes = Some(2000);
    assert!(!tabiya::solve(&Game::default(), limits).is_complete);
}

#[test]
fn settings_out_of_range_are_refused_and_the_old_ones_stay() {
    let mut engine = Engine::new().unwrap();
    for bad in [0, usize::MAX] {
        assert!(engine.set_hash(bad).is_err() && engine.set_threads(bad).is_err());
    }
    assert_eq!((engine.hash_megabytes(), engine.threads()), (Engine::DEFAULT_HASH_MEGABYTES, 1));
}
