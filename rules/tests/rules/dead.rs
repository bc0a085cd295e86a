//! The prover never calls a live position dead.

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, Position as _, fen::Fen};
use tabiya_rules::dead::{self, Liveness};
use tabiya_rules::{Color, File, Piece, Position, Rank, Role, Setup, Square};

/// A pawn wall, often flawed, with a few pieces scattered around it. Such positions are dead or nearly so.
fn walled_position(rng: &mut Rng) -> Option<Position> {
    let mut setup = Setup::default();
    let (base, zigzags) = (rng.usize(1..5), rng.bool());
    for file in File::ALL {
        if (zigzags || file.index() % 2 == 0) && rng.u8(0..16) > 0 {
            let rank = base + file.index() % 2;
            setup.board[Square::new(file, Rank::ALL[rank.max(2) - usize::from(rng.u8(0..12) == 0)])] =
                Some(Piece::WhitePawn);
            setup.board[Square::new(file, Rank::ALL[rank.max(2) + 1])] = Some(Piece::BlackPawn);
        }
    }
    for color in Color::ALL {
        let roles =
            [Role::Bishop, Role::Bishop, Role::Bishop, Role::Bishop, Role::Pawn, Role::Knight, Role::Rook];
        let extras: Vec<_> = (0..rng.u8(0..4)).map(|_| roles[rng.usize(..roles.len())]).collect();
        for role in extras.into_iter().chain([Role::King]) {
            let ranks = if rng.u8(0..8) == 0 { 8 } else { 3 };
            let square =
                Square::new(File::ALL[rng.usize(0..8)], Rank::ALL[rng.usize(0..ranks)].relative_to(color));
            setup.board[square] = Some(Piece::new(color, role));
        }
    }
    setup.side_to_move = Color::ALL[rng.usize(0..2)];
    setup.build().ok()
}

/// Random play on an independent move generator, trying every move along the way for mate.
fn finds_helpmate(position: &Position, rng: &mut Rng) -> bool {
    let start = position.to_string().parse::<Fen>().unwrap().into_position::<Chess>(CastlingMode::Standard);
    let start = start
        .map_or_else(
            |error| {
                error
                    .ignore_too_much_material()
                    .map_or_else(|error| error.ignore_impossible_check().ok(), Some)
            },
            Some,
        )
        .unwrap();
    (0..6).any(|_| {
        let next = |at: &Chess| at.clone().play(rng.choice(at.legal_moves())?).ok();
        let mates_in_one =
            |at: Chess| at.legal_moves().into_iter().any(|mv| at.clone().play(mv).unwrap().is_checkmate());
        std::iter::successors(Some(start.clone()), next).take(250).any(mates_in_one)
    })
}

#[test]
fn no_helpmate_is_found_from_a_position_called_dead() {
    let mut rng = Rng::with_seed(7);
    let (mut dead, mut caught_alive) = (0, 0);
    for _ in 0..5000 {
        let Some(position) = walled_position(&mut rng) else { continue };
        if dead::is_evident(&position) || dead::is_dead(&position, 30_000) {
            assert!(!finds_helpmate(&position, &mut rng), "{position}");
            dead += 1;
        } else if caught_alive < 200 {
            caught_alive += usize::from(finds_helpmate(&position, &mut rng));
        }
    }
    // Otherwise the generator or the helpmate hunt would be too weak to show anything.
    assert!(dead > 150 && caught_alive == 200, "{dead} dead, {caught_alive} alive");
}

#[test]
fn all_three_answers_occur() {
    let prove = |fen: &str, budget| dead::prove(&fen.parse().unwrap(), budget);
    assert_eq!(prove("k7/1R6/8/8/8/8/8/5K2 b", 100), Liveness::Dead);
    assert_eq!(prove("k7/8/1R6/8/8/8/8/5K2 b", dead::DEFAULT_BUDGET), Liveness::Alive);
    assert_eq!(prove("k7/8/1N6/8/8/8/8/4NK2 b", 100), Liveness::Unknown);
}
