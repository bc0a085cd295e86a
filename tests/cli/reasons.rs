//! The reasons for marks, held to their boards by code that shares nothing with the review's.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tabiya::rules::{Role, Square};
use tabiya::{Color, Engine, Fact, Game, Judgement, Limits, Move, Position, Reason, Request, Review};

use crate::support::run;

fn review(pgn: &str) -> Value {
    run(&["review", "-", "--json"], pgn).records().remove(0)
}

/// Checks that a row's last move gets nothing untrue. Returns the kinds of reason that it should have, and lacks.
fn unfound_kinds(row: &Value, nodes: u64) -> Vec<Value> {
    let pgn = format!("[FEN {}]\n\n{} *", row["fen"], row["moves"].as_str().unwrap());
    let game = run(&["review", "-", "--json", "--nodes", &nodes.to_string()], pgn).records().remove(0);
    let last = game["moves"].as_array().unwrap().last().unwrap();
    let reasons = last["reasons"].as_array().unwrap();
    let kind = |reason: &Value| {
        let missed = if reason["missed"] == true { "missed " } else { "" };
        json!(format!("{missed}{}", reason["kind"].as_str().unwrap()))
    };
    let kinds: Vec<_> = reasons.iter().map(kind).collect();
    let listed = |name: &str| row[name].as_array().cloned().unwrap_or_default();
    assert!(!listed("lacks").iter().any(|kind| kinds.contains(kind)), "{row}: {last}");
    let most_gain = row["most_gain"].as_i64().unwrap_or(i64::MAX);
    assert!(reasons.iter().all(|reason| reason["gain"].as_i64() <= Some(most_gain)), "{row}: {last}");
    assert!(row["unmarked"] != true || (last["mark"].is_null() && last["praise"].is_null()), "{row}: {last}");
    assert!(row["opening"].is_null() || row["opening"] == game["opening"]["name"], "{row}: {game}");
    listed("has").into_iter().filter(|kind| !kinds.contains(kind)).collect()
}

#[test]
fn the_table_of_cases_holds() {
    for row in include_str!("../cases/reasons.jsonl").lines().map(|line| line.parse::<Value>().unwrap()) {
        // A claim that a short search cannot bear out is dropped, so a longer one may have to find it.
        if !unfound_kinds(&row, Review::DEFAULT_NODES).is_empty() {
            let unfound = unfound_kinds(&row, 4 * Review::DEFAULT_NODES);
            assert!(unfound.is_empty(), "{row}: {unfound:?}");
        }
    }
}

#[test]
fn a_sentence_says_nothing_that_the_board_belies() {
    for (fen, san, untrue) in [
        ("r1bqr1k1/pp4p1/2n1pbQ1/3n2N1/3PN2P/P7/1P3PP1/R1B1K2R b KQ - 0 18", "Bxg5", "castle"),
        ("r2q1rk1/pp2b1p1/1nn3p1/2pp2P1/8/2NPB3/PPPQBP2/2KR2R1 w - - 0 18", "d4", "back where"),
        ("b2r2k1/5pp1/ppnqp2p/8/1PPB1P2/P2Q4/6PP/2RR2K1 w - - 0 26", "Bxb6", "gain of time"),
        ("r2qkb1r/pp3pp1/2n1pn1p/5bN1/8/1QN1P3/PP3PPP/R1B1KB1R w KQkq - 0 10", "Bb5", "wins a bishop"),
        ("r2q1rk1/p3bp1p/2p3b1/3p3n/3P1Q2/2N2N1P/PPP3P1/R1B2RK1 w - - 0 16", "Qg4", "more than the best"),
        ("r2qk1nr/pppb1ppp/1bnp4/1B6/3PP3/2N2N2/PP3PPP/R1BQ1RK1 b kq - 0 8", "Nf6", "king's cover"),
        ("rnbq1rk1/bpp3pp/p2p1n2/4pp2/1PPP4/2N1P1P1/P3NPBP/R1BQ1RK1 b - - 0 9", "Be6", "discovered"),
        ("r2q2k1/1ppb1npp/p7/3Q4/8/2NB3P/PP4P1/R5K1 w - - 0 20", "Bxh7+", "weaken the pawns"),
        ("rnbq1rk1/ppp1ppbp/3p1np1/1N2P3/3P1B2/8/PPP2PPP/R2QKBNR b KQ - 0 6", "c6", "lies deeper"),
        ("rnbq1rk1/pppp2pp/4PB2/2b5/8/1P6/P1PP1PPP/RN1QKBNR b KQ - 0 6", "Rxf6", "lies deeper"),
        ("4r1k1/2Rb1qbp/3Q2p1/p4p2/8/5P2/6PP/6K1 b - - 0 26", "Ra8", "trade while ahead"),
        ("rn2nr2/6k1/2p1Pqp1/1p1p4/p2Q1Pb1/3BBN2/PPP5/2K4R w - - 0 21", "e7", "Loses time"),
    ] {
        let notes = run(&["review", "-"], format!("[FEN \"{fen}\"]\n\n{san} *")).stdout.replace('\n', " ");
        assert!(notes.contains(&format!("{san} $")) && !notes.contains(untrue), "{notes}");
    }
}

#[test]
fn a_knight_that_is_shut_in_a_corner_is_counted_as_lost() {
    for (fen, san, is_shut_in) in [
        ("r3k3/pp4pp/8/3N4/8/8/PP4PP/4K3 b - - 0 18", "g6", true),
        ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - - 0 18", "g5", true),
        ("r3k1n1/pp3ppp/8/3N4/8/8/PP3PPP/4KB2 b - - 0 18", "h5", true),
        ("3k4/pp4pp/8/8/4n3/8/PP4PP/3K3R w - - 0 18", "b3", true),
        // The way out by b6 is open.
        ("r3k3/1p4pp/p7/P2N4/8/8/1P4PP/4K3 b - - 0 18", "h6", false),
    ] {
        let reason = &review(&format!("[FEN \"{fen}\"]\n\n{san} *"))["moves"][0]["reasons"][0];
        // The knight may sell itself for a pawn.
        assert_eq!(reason["gain"] == 2 || reason["gain"] == 3, is_shut_in, "{reason}");
        assert_eq!(reason["sentence"].as_str().unwrap().ends_with("wins a rook."), !is_shut_in, "{reason}");
    }
}

#[test]
fn a_mate_is_named_only_where_the_score_is_one() {
    for (fen, san) in [
        ("4r1k1/8/p2qPpN1/5P2/2Pp4/1R1P2p1/P4bK1/5R2 w - - 0 39", "Rb7"),
        ("8/p7/kp4R1/2pP3P/2r5/6P1/5K2/8 b - - 0 36", "Rg4"),
        ("7R/5pk1/4p2p/p2p4/5p2/2P2P1P/r5PK/8 w - - 0 55", "Rg8+"),
    ] {
        let judged = &review(&format!("[FEN \"{fen}\"]\n\n{san} *"))["moves"][0];
        assert_eq!(judged["reasons"][0]["kind"] == "mate", judged["score"]["mate"].is_i64(), "{judged}");
    }
}

#[test]
fn an_opening_is_named_through_a_transposition() {
    let moves = "1. Nf3 Nc6 2. e4 e5 3. Bb5 Rb8";
    let expected = json!({ "eco": "C60", "name": "Ruy Lopez", "ply": 5 });
    assert_eq!(run(&["review", "-", "--json", "--depth", "2"], moves).records()[0]["opening"], expected);
    assert_eq!(crate::support::json(&["analyse", "--moves", moves, "--depth", "1"])["opening"], expected);
}

#[test]
fn a_variation_is_reviewed_and_leaves_the_accuracy_alone() {
    let pgn = "1. e4 e5 2. Nf3 (2. Qh5 Nf6 (2... Nc6 3. Qxf7+) 3. a3) Nc6 *";
    let (game, plain) = (review(pgn), review("1. e4 e5 2. Nf3 Nc6 *"));
    assert_eq!((&game["white"], &game["black"]), (&plain["white"], &plain["black"]));
    let variation = &game["moves"][2]["variations"][0];
    assert_eq!([&variation[2]["mark"], &variation[1]["variations"][0][1]["mark"]], ["??", "??"]);

    let once = run(&["review", "-", "--nodes", "5000"], pgn).stdout;
    assert!(once.contains("a3 $4"), "{once}");
    assert_eq!(run(&["review", "-", "--nodes", "5000"], &once).stdout, once);
}

#[test]
fn variations_past_the_budget_are_counted() {
    let pgn = format!("1. e4 {}*", "(1. Nf3 Nf6 2. Ng1 Ng8 3. d4 d5 4. c4 e6 5. Nc3 Nf6) ".repeat(203));
    let output = run(&["review", "-", "--json", "--nodes", "1", "--hash", "1"], pgn);
    assert_eq!(output.records()[0]["moves_left_out"], 30);
    assert!(output.stderr.contains("30 moves of the variations were not reviewed"), "{}", output.stderr);
}

/// A position as one side sees it: files and ranks from 0, with its own home rank first.
struct View<'a>(&'a Position, Color);

type Spot = (i32, i32);

impl View<'_> {
    fn spot(&self, square: Square) -> Spot {
        (
            square.file() as i32,
            if self.1 == Color::White { square.rank() as i32 } else { 7 - square.rank() as i32 },
        )
    }

    fn all(&self, color: Color, role: Role) -> Vec<Spot> {
        self.0.pieces(color, role).into_iter().map(|square| self.spot(square)).collect()
    }

    /// Where a fact that tells against this side holds, for those that can be read off one board.
    fn spots(&self, fact: &Fact) -> Option<Vec<Spot>> {
        let (us, them) = (self.1, !self.1);
        let (ours, theirs) = (self.all(us, Role::Pawn), self.all(them, Role::Pawn));
        let on_file = |pawns: &[Spot], file: i32| pawns.iter().filter(|pawn| pawn.0 == file).count();
        let is_passed =
            |&(file, rank): &Spot| !ours.iter().any(|pawn| (pawn.0 - file).abs() <= 1 && pawn.1 < rank);
        let those = |color, role, is_wanted: &dyn Fn(&Spot) -> bool| {
            self.all(color, role).into_iter().filter(is_wanted).collect()
        };
        Some(match fact {
            Fact::DoubledPawns => those(us, Role::Pawn, &|pawn| on_file(&ours, pawn.0) > 1),
            Fact::IsolatedPawn => {
                those(us, Role::Pawn, &|pawn| on_file(&ours, pawn.0 - 1) + on_file(&ours, pawn.0 + 1) == 0)
            }
            Fact::NewPassedPawn => those(them, Role::Pawn, &is_passed),
            Fact::AdvancedPassedPawn => those(them, Role::Pawn, &|pawn| is_passed(pawn) && pawn.1 <= 2),
            Fact::Outpost => those(them, Role::Knight, &|&(file, rank)| {
                let is_protected = theirs.iter().any(|pawn| (pawn.0 - file).abs() == 1 && pawn.1 == rank + 1);
                is_protected && !ours.iter().any(|pawn| (pawn.0 - file).abs() == 1 && pawn.1 < rank)
            }),
            Fact::OpenFile => {
                those(them, Role::Rook, &|rook| on_file(&ours, rook.0) + on_file(&theirs, rook.0) == 0)
            }
            Fact::SeventhRank => those(them, Role::Rook, &|rook| rook.1 == 1),
            Fact::BishopPair => those(them, Role::Bishop, &|_| {
                self.all(them, Role::Bishop).len() == 2 && self.all(us, Role::Bishop).len() < 2
            }),
            Fact::LostCastling => {
                those(us, Role::King, &|_| (self.0.castling_rooks() & self.0.by_color(us)).is_empty())
            }
            Fact::Undeveloped => {
                [Role::Knight, Role::Bishop].map(|role| those(us, role, &|piece| piece.1 == 0)).concat()
            }
            Fact::ShutInBishop => those(us, Role::Bishop, &|&(file, rank)| {
                ours.iter().any(|pawn| pawn.1 > rank && (pawn.0 - file).abs() == pawn.1 - rank)
            }),
            Fact::KingInvasion => those(them, Role::King, &|king| {
                ours.iter().any(|pawn| (pawn.0 - king.0).abs().max((pawn.1 - king.1).abs()) == 1)
            }),
            _ => return None,
        })
    }
}

fn after(start: &Position, moves: &[Move]) -> Position {
    moves.iter().fold(start.clone(), |position, &mv| position.play(mv).unwrap())
}

fn balance(position: &Position, side: Color) -> i32 {
    let worth = |role: Role| [1, 3, 3, 5, 9, 0][role];
    position
        .placements()
        .map(|(_, piece)| worth(piece.role()) * if piece.color() == side { 1 } else { -1 })
        .sum()
}

fn check(judgement: &Judgement, reason: &Reason) {
    let start = &judgement.position;
    let context = format!("{start}: {}", reason.sentence(start));
    let victim = if reason.missed { !judgement.mover() } else { judgement.mover() };
    let played = [&[judgement.played.unwrap()], &judgement.refutation[..]].concat();
    let (shown, other) =
        if reason.missed { (&judgement.best_line, &played) } else { (&played, &judgement.best_line) };
    assert!(reason.line.is_empty() || reason.line[0] == shown[0], "{context}");
    let end = after(start, &reason.line);
    let attacks = |from, to| end.attackers_to(to, end.occupied()).contains(from);
    match (&reason.fact, &reason.squares[..]) {
        (Fact::Mate { .. }, _) => assert!(end.is_checkmate() && end.side_to_move() == victim, "{context}"),
        (&Fact::Material { gain, .. }, _) => {
            assert!(balance(start, victim) - balance(&end, victim) >= gain, "{context}")
        }
        (Fact::PawnBreak | Fact::PieceEntry, &[attacker, ref targets @ ..]) => {
            assert!(
                targets
                    .iter()
                    .all(|&target| attacks(attacker, target) && end.by_color(victim).contains(target)),
                "{context}"
            );
        }
        (Fact::KingAttack | Fact::OpenedKing, &[king, ref attackers @ ..]) => {
            let bears = |&from: &Square| {
                (!tabiya::rules::Bitboard::EMPTY)
                    .into_iter()
                    .any(|to| to.distance(king) <= 1 && attacks(from, to))
            };
            assert!(king == end.king(victim) && attackers.iter().all(bears), "{context}");
        }
        (Fact::LostTime, &[from, to]) => {
            let before = after(start, &reason.line[..reason.line.len() - 1]);
            let chasers = before.attackers_to(from, before.occupied()) & before.by_color(!victim);
            assert!(chasers.any() && before.piece_at(from) == end.piece_at(to), "{context}");
        }
        (Fact::TiedDown, &[attacker, pawn, defender]) => {
            assert!(end.pieces(victim, Role::Pawn).contains(pawn), "{context}");
            assert!(attacks(attacker, pawn) && end.by_color(!victim).contains(attacker), "{context}");
            assert!(attacks(defender, pawn) && end.by_color(victim).contains(defender), "{context}");
        }
        (Fact::Pinned, &[pinner, pinned, behind]) => {
            let sees_through = end.attackers_to(behind, end.occupied() ^ pinned).contains(pinner);
            assert!(attacks(pinner, pinned) && !attacks(pinner, behind) && sees_through, "{context}");
        }
        (&Fact::Simplification { deficit, .. }, _) => {
            let pieces = |position: &Position| (position.occupied() ^ position.by_role(Role::Pawn)).count();
            assert!(balance(&end, !victim) == deficit && pieces(&end) + 2 <= pieces(start), "{context}");
        }
        (Fact::Threat { moves, gain, .. }, _) => {
            let carried_out = after(&end.pass().unwrap(), moves);
            assert!(balance(&end, victim) - balance(&carried_out, victim) >= *gain, "{context}");
        }
        (Fact::QueensOff, _) => {
            assert!(start.by_role(Role::Queen).several() && end.by_role(Role::Queen).is_empty(), "{context}");
        }
        (Fact::RoundTrip, &[home, away]) => {
            let mover = start.piece_at(home);
            let stays = |plies| after(start, &reason.line[..plies]).piece_at(away) == mover;
            assert!((1..reason.line.len()).all(stays) && end.piece_at(home) == mover, "{context}");
        }
        (Fact::LostCastling, _) => {
            let rights = |position: &Position| position.castling_rooks() & position.by_color(victim);
            assert!(rights(start).any() && !rights(&end).any(), "{context}");
        }
        (fact, squares) => {
            let view = View(&end, victim);
            let Some(spots) = view.spots(fact) else { return };
            assert!(
                !squares.is_empty() && squares.iter().all(|&square| spots.contains(&view.spot(square))),
                "{context}"
            );
            // Beside another reason, the other line may have been mended since it was compared.
            if judgement.reasons.len() == 1 && judgement.mark.is_some() && *fact == Fact::DoubledPawns {
                assert!(
                    View(&after(start, other), victim).spots(fact).unwrap().len() < spots.len(),
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn each_claim_holds_on_the_board() {
    let (mut engine, mut rng) = (Engine::new().unwrap(), fastrand::Rng::with_seed(25));
    let mut seen = BTreeSet::new();
    for _ in 0..12 {
        // Any of the four best moves keeps the game sensible, and full of small errors.
        let mut game = Game::default();
        while game.moves().len() < 70 && game.ending().is_none() {
            let lines = engine.search(&game, Request::new(Limits::depth(2)).lines(4)).lines;
            game.play(rng.choice(&lines).unwrap().moves[0]).unwrap();
        }
        for judgement in engine.review(&game, Limits::nodes(1500)).unwrap().moves {
            for reason in &judgement.reasons {
                check(&judgement, reason);
                seen.insert(format!("{:?}", reason.fact).split([' ', '(']).next().unwrap().to_owned());
            }
        }
    }
    assert!(seen.len() >= 12 && seen.contains("DoubledPawns"), "{seen:?}");
}
