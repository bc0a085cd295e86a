//! Seeded random games, compared move by move with shakmaty.

use std::collections::BTreeSet;

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position as _, fen::Fen, san::SanPlus};
use tabiya_rules::{Move, MoveList, MoveSet, Position, Variant};

fn positions(seed: u64, games: usize) -> Vec<Position> {
    let (mut rng, mut positions) = (Rng::with_seed(seed), Vec::new());
    for game in 0..games {
        let start = match game % 3 {
            0 => Position::start(),
            1 => Position::chess960(rng.u16(0..960)).unwrap(),
            _ => "r3k2r/1Pp1p1p1/3q4/Q2P1P2/1p3p2/3B4/P1P1P1p1/R3K2R w KQkq".parse().unwrap(),
        };
        let next = |position: &Position| Some(position.play(rng.choice(position.legal_moves())?).unwrap());
        positions.extend(std::iter::successors(Some(start), next).take(160));
    }
    positions
}

fn oracle(position: &Position) -> Chess {
    let position =
        position.to_shredder_fen().parse::<Fen>().unwrap().into_position::<Chess>(CastlingMode::Chess960);
    position.unwrap_or_else(|error| error.ignore_too_much_material().unwrap())
}

#[test]
fn moves_notation_and_endings_match() {
    for position in positions(1, 90) {
        let theirs = oracle(&position);
        let our_view = |mv: Move| {
            (
                mv.to_uci(Variant::Chess960),
                position.to_san(mv).unwrap(),
                position.play(mv).unwrap().to_x_fen(),
            )
        };
        let their_view = |mv: shakmaty::Move| {
            let fen = Fen::from_position(&theirs.clone().play(mv).unwrap(), EnPassantMode::Legal);
            (
                mv.to_uci(CastlingMode::Chess960).to_string(),
                SanPlus::from_move(theirs.clone(), mv).to_string(),
                fen.to_string(),
            )
        };
        let ours: BTreeSet<_> = position.legal_moves().into_iter().map(our_view).collect();
        assert_eq!(ours, theirs.legal_moves().into_iter().map(their_view).collect(), "{position}");
        assert_eq!(position.count_legal_moves(), ours.len());
        assert_eq!(
            (position.is_checkmate(), position.is_stalemate(), position.has_insufficient_material()),
            (theirs.is_checkmate(), theirs.is_stalemate(), theirs.is_insufficient_material()),
        );
    }
}

#[test]
fn text_reads_back_with_the_same_keys() {
    for position in positions(2, 30) {
        assert_eq!(position.to_string().parse(), Ok(position.clone()));
        assert_eq!(Position::from_fen(&position.to_x_fen(), Variant::Chess960), Ok(position.clone()));
        for mv in position.legal_moves() {
            for text in
                [position.to_san(mv).unwrap(), mv.to_uci(Variant::Standard), mv.to_uci(Variant::Chess960)]
            {
                assert_eq!(position.parse_move(&text), Ok(mv), "{position}");
            }
        }
    }
}

#[test]
fn of_all_sixteen_bit_moves_exactly_the_generated_ones_are_legal() {
    for position in positions(3, 24).into_iter().step_by(3) {
        let mut generated = Vec::new();
        for (set, is_noisy) in [(MoveSet::Noisy, true), (MoveSet::Quiet, false)] {
            let mut moves = MoveList::new();
            position.generate(set, &mut moves);
            assert!(moves.iter().all(|&mv| position.is_noisy(mv) == is_noisy), "{position}");
            generated.extend(moves);
        }
        generated.sort_by_key(|mv| mv.to_bits());
        let legal: Vec<_> =
            (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| position.is_legal(mv)).collect();
        assert_eq!(legal, generated, "{position}");
        assert_eq!(legal.len(), position.legal_moves().len());
    }
}

#[test]
fn the_960_start_positions_are_distinct_and_numbered_as_published() {
    let fens: Vec<_> = (0..).map_while(Position::chess960).map(|start| start.to_x_fen()).collect();
    assert_eq!(fens.iter().collect::<BTreeSet<_>>().len(), 960);
    assert_eq!([0, 518, 959].map(|number| &fens[number][..8]), ["bbqnnrkr", "rnbqkbnr", "rkrnnqbb"]);
    // X-FEN is recognised without being told the variant.
    assert!(fens.iter().all(|fen| fen.parse::<Position>().unwrap().castling_rooks().count() == 4));
}
