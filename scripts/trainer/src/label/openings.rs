//! Where labelling games start. Variety of games counts for more than the number of positions.

use fastrand::Rng;
use tabiya_rules::{Color, File, Piece, Position, Rank, Role, Setup, Square};

const ENDINGS_PERCENT: u32 = 25;

/// An opening or an ending.
pub fn random_start(rng: &mut Rng) -> Position {
    if rng.u32(0..100) >= ENDINGS_PERCENT {
        return random_opening(rng);
    }
    loop {
        if let Some(position) = ending(rng) {
            return position;
        }
    }
}

pub fn random_opening(rng: &mut Rng) -> Position {
    loop {
        let start = match rng.u32(0..10) {
            0..8 => random_plies(Position::start(), rng.u32(0..=3), rng),
            8 => {
                Position::chess960(rng.u16(0..960)).and_then(|start| random_plies(start, rng.u32(0..=4), rng))
            }
            _ => thinned_army(rng).and_then(|start| random_plies(start, rng.u32(4..=10), rng)),
        };
        if let Some(position) = start {
            return position;
        }
    }
}

fn random_plies(start: Position, plies: u32, rng: &mut Rng) -> Option<Position> {
    (0..plies)
        .try_fold(start, |position, _| Some(position.play_unchecked(rng.choice(position.legal_moves())?)))
}

/// The start position less a few like pieces a side: open middlegames, which quick games seldom reach level.
fn thinned_army(rng: &mut Rng) -> Option<Position> {
    let mut setup = Position::start().to_setup();
    for _ in 0..rng.u32(2..=7) {
        let role = random_role(rng);
        for color in Color::ALL {
            let piece = Some(Piece::new(color, role));
            let squares: Vec<_> =
                Square::ALL.into_iter().filter(|&square| setup.board[square] == piece).collect();
            setup.board[rng.choice(squares)?] = None;
        }
    }
    setup.build().ok()
}

/// A few pieces and pawns placed at random, mostly in near balance.
fn ending(rng: &mut Rng) -> Option<Position> {
    let mut setup = Setup::default();
    setup.side_to_move = Color::ALL[rng.usize(0..2)];
    let shared: Vec<_> = (0..rng.u32(1..=8)).map(|_| random_role(rng)).collect();
    for color in Color::ALL {
        let extra = rng.bool().then(|| random_role(rng));
        for role in shared.iter().copied().chain(extra).chain([Role::King]) {
            // The lower of two draws keeps an army mostly in its own half.
            let ranks = if role == Role::Pawn { 1..7 } else { 0..8 };
            let rank = Rank::ALL[rng.usize(ranks.clone()).min(rng.usize(ranks))].relative_to(color);
            setup.board[Square::new(File::ALL[rng.usize(0..8)], rank)] = Some(Piece::new(color, role));
        }
    }
    // Some teachers refuse more material than promotions can explain, or a check that no move can give.
    let position = setup.build().ok().filter(|position| !position.in_check())?;
    let is_usual = |role| position.by_role(role).count() <= if role == Role::Pawn { 14 } else { 4 };
    Role::ALL.into_iter().all(is_usual).then_some(position)
}

fn random_role(rng: &mut Rng) -> Role {
    match rng.u32(0..20) {
        0..12 => Role::Pawn,
        12..14 => Role::Knight,
        14..16 => Role::Bishop,
        16..19 => Role::Rook,
        _ => Role::Queen,
    }
}
