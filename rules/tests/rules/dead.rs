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
fn finds_helpmate(position: &Position, winners: &[Color], rng: &mut Rng) -> bool {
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
        let may_win = |at: &Chess| winners.contains(&Color::ALL[usize::from(at.turn().is_black())]);
        let mates_in_one = |at: Chess| {
            may_win(&at) && at.legal_moves().into_iter().any(|mv| at.clone().play(mv).unwrap().is_checkmate())
        };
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
            assert!(!finds_helpmate(&position, &Color::ALL, &mut rng), "{position}");
            dead += 1;
        } else if caught_alive < 200 {
            caught_alive += usize::from(finds_helpmate(&position, &Color::ALL, &mut rng));
        }
    }
    // Otherwise the generator or the helpmate hunt would be too weak to show anything.
    assert!(dead > 150 && caught_alive == 200, "{dead} dead, {caught_alive} alive");
}

/// A minor piece or two against a few of any kind, where all hangs on whether those can hem in their own king.
fn sparse_position(rng: &mut Rng) -> Option<Position> {
    let mut pieces = format!("Kk{}", rng.choice(["N", "B", "BB"])?);
    pieces.extend((0..rng.usize(1..4)).filter_map(|_| rng.choice("qqqrrbnp".chars().collect::<Vec<_>>())));
    let mut squares: Vec<_> = format!("{pieces:1<64}").chars().collect();
    rng.shuffle(&mut squares);
    squares.chunks(8).map(String::from_iter).collect::<Vec<_>>().join("/").parse().ok()
}

#[test]
fn no_side_that_is_said_to_have_no_mate_finds_one_and_every_line_found_is_one() {
    let (mut rng, mut one_sided, mut lines) = (Rng::with_seed(8), 0, 0);
    for generate in [walled_position, sparse_position].repeat(300) {
        let Some(position) = generate(&mut rng) else { continue };
        let cannot = Color::ALL.map(|color| dead::cannot_mate(&position, color, 10_000));
        for color in Color::ALL.into_iter().filter(|&color| !cannot[!color]) {
            let line = dead::find_mate(&position, color, 1000);
            if cannot[color] {
                assert!(
                    line.is_none() && !finds_helpmate(&position, &[color], &mut rng),
                    "{color}: {position}"
                );
                one_sided += 1;
            } else if let Some(line) = line {
                let end = line.iter().try_fold(position.clone(), |at, &mv| at.play(mv)).unwrap();
                assert!(end.is_checkmate() && end.side_to_move() != color, "{position}");
                lines += 1;
            }
        }
    }
    assert!(one_sided > 15 && lines > 50, "{one_sided} one-sided, {lines} lines");
}

#[test]
fn all_three_answers_occur() {
    let prove = |fen: &str, budget| dead::prove(&fen.parse().unwrap(), budget);
    assert_eq!(prove("k7/1R6/8/8/8/8/8/5K2 b", 100), Liveness::Dead);
    assert_eq!(prove("k7/8/1R6/8/8/8/8/5K2 b", dead::DEFAULT_BUDGET), Liveness::Alive);
    assert_eq!(prove("k7/8/1N6/8/8/8/8/4NK2 b", 100), Liveness::Unknown);
}
