//! The lasting features of a position. Each function gives the squares of one that tells against `victim`.

use tabiya_rules::{Bitboard, Color, File, Position, Rank, Role, Square, attacks};

use super::ending::is_ending;
use crate::analysis::glance::{is_in_danger, reach};

fn beside(squares: Bitboard) -> Bitboard {
    squares.east() | squares.west()
}

fn those(squares: Bitboard, is_wanted: impl Fn(Square) -> bool) -> Bitboard {
    squares.into_iter().filter(|&square| is_wanted(square)).collect()
}

fn rank_for(color: Color, square: Square) -> Rank {
    square.relative_to(color).rank()
}

pub(super) fn doubled_pawns(position: &Position, victim: Color) -> Bitboard {
    let pawns = position.pieces(victim, Role::Pawn);
    those(pawns, |pawn| (pawns & pawn.file().bitboard()).several())
}

/// One that is passed is as much a strength as a weakness.
pub(super) fn isolated_pawns(position: &Position, victim: Color) -> Bitboard {
    let pawns = position.pieces(victim, Role::Pawn);
    those(pawns & !passed_pawns(position, !victim), |pawn| {
        (pawns & beside(pawn.file().bitboard())).is_empty()
    })
}

pub(super) fn passed_pawns(position: &Position, victim: Color) -> Bitboard {
    let guarded = position.pieces(victim, Role::Pawn).front_span(victim);
    let pawns = position.pieces(!victim, Role::Pawn);
    pawns & !(guarded | beside(guarded)) & !pawns.front_span(victim)
}

pub(super) fn passed_pawns_on_sixth(position: &Position, victim: Color) -> Bitboard {
    those(passed_pawns(position, victim), |pawn| rank_for(!victim, pawn) >= Rank::Sixth)
}

pub(super) fn passed_pawns_on_seventh(position: &Position, victim: Color) -> Bitboard {
    those(passed_pawns(position, victim), |pawn| rank_for(!victim, pawn) == Rank::Seventh)
}

pub(super) fn outposts(position: &Position, victim: Color) -> Bitboard {
    let protected = attacks::pawns(!victim, position.pieces(!victim, Role::Pawn));
    let assailable = beside(position.pieces(victim, Role::Pawn).front_span(victim));
    let rim = File::A.bitboard() | File::H.bitboard();
    let knights = position.pieces(!victim, Role::Knight) & protected & !assailable & !rim;
    those(knights, |knight| (Rank::Fifth..=Rank::Sixth).contains(&rank_for(!victim, knight)))
}

pub(super) fn rooks_on_open_files(position: &Position, victim: Color) -> Bitboard {
    let obstacles = position.by_role(Role::Pawn) | position.straight_sliders() & position.by_color(victim);
    those(position.pieces(!victim, Role::Rook), |rook| {
        let file = rook.file().bitboard();
        (file & obstacles).is_empty() && (reach(position, rook) & file).count() >= 4
    })
}

/// The rank is worth having while it holds pawns, or shuts in the king.
pub(super) fn rooks_on_seventh(position: &Position, victim: Color) -> Bitboard {
    let rank = Rank::Second.relative_to(victim).bitboard();
    let has_targets = (position.pieces(victim, Role::Pawn) & rank).any()
        || rank_for(victim, position.king(victim)) == Rank::First;
    those(position.pieces(!victim, Role::Rook) & rank, |_| has_targets)
}

/// Pawns alone leave it two squares ahead at most, and one of those in its way cannot move. A bishop that has not
/// left home is only undeveloped.
pub(super) fn shut_in_bishops(position: &Position, victim: Color) -> Bitboard {
    let pawns = position.by_role(Role::Pawn);
    let unsafe_squares = attacks::pawns(!victim, position.pieces(!victim, Role::Pawn));
    let blocked = position.pieces(victim, Role::Pawn) & pawns.forward(!victim);
    those(position.pieces(victim, Role::Bishop), |bishop| {
        let forward = bishop.rank().bitboard().front_span(victim);
        let sight = attacks::bishop(bishop, pawns) & forward;
        let squares = sight & !position.pieces(victim, Role::Pawn) & !unsafe_squares;
        rank_for(victim, bishop) != Rank::First && squares.count() <= 1 && (sight & blocked).any()
    })
}

pub(super) fn unopposed_bishop_pair(position: &Position, victim: Color) -> Bitboard {
    let has_pair = |color| {
        let bishops = position.pieces(color, Role::Bishop);
        (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any()
    };
    let minors =
        |color| (position.pieces(color, Role::Bishop) | position.pieces(color, Role::Knight)).count();
    let is_edge = has_pair(!victim) && !has_pair(victim) && minors(victim) >= minors(!victim);
    those(position.pieces(!victim, Role::Bishop), |_| is_edge)
}

pub(super) fn invading_king(position: &Position, victim: Color) -> Bitboard {
    let pawns = position.pieces(victim, Role::Pawn);
    those(position.king(!victim).bitboard(), |king| {
        let has_prey = (attacks::king(king) & pawns).into_iter().any(|pawn| is_in_danger(position, pawn));
        is_ending(position) && rank_for(!victim, king) >= Rank::Fifth && has_prey
    })
}

pub(super) fn may_castle(position: &Position, color: Color) -> bool {
    (position.castling_rooks() & position.by_color(color)).any()
}

/// A king that can no longer castle, and stands in the middle or before its own rook, while the queens are on.
pub(super) fn stranded_king(position: &Position, victim: Color) -> Bitboard {
    let is_hunted = position.pieces(!victim, Role::Queen).any() && !is_ending(position);
    those(position.king(victim).bitboard(), |king| {
        !may_castle(position, victim) && is_hunted && (File::D..=File::F).contains(&king.file())
    })
}

pub(super) fn undeveloped_pieces(position: &Position, victim: Color) -> Bitboard {
    let at_home = |color| {
        let minors = position.pieces(color, Role::Knight) | position.pieces(color, Role::Bishop);
        minors & Rank::First.relative_to(color).bitboard()
    };
    those(at_home(victim), |_| at_home(victim).count() >= at_home(!victim).count() + 2)
}

/// The squares that a piece reaches, but for those of its own men and those that an enemy pawn attacks.
pub(super) fn scope(position: &Position, square: Square, color: Color) -> u32 {
    let unsafe_squares = attacks::pawns(!color, position.pieces(!color, Role::Pawn));
    (reach(position, square) & !position.by_color(color) & !unsafe_squares).count()
}
