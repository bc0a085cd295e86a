//! The mates that have names.

use tabiya_rules::{Bitboard, File, Position, Rank, Role, Square, attacks};

use super::Motif;
use crate::analysis::glance::{attackers, role_at};

pub(super) fn find(position: &Position) -> Option<Motif> {
    let checker = position.checkers().first().filter(|_| position.is_checkmate())?;
    let loser = position.side_to_move();
    let role = role_at(position, checker)?;
    let king = position.king(loser);
    let own = position.by_color(loser);
    let around = attacks::king(king);
    let is_heavy = position.straight_sliders().contains(checker);
    let covering = |square: Square| position.attackers_to(square, position.occupied() ^ king) & !own;
    let covers = |role: Role, square: Square| covering(square) & position.by_role(role);
    let is_on_edge_file = matches!(king.file(), File::A | File::H);
    let is_beside = king.distance(checker) == 1;

    match role {
        Role::Knight => (around & !own).is_empty().then_some(Motif::SmotheredMate),
        Role::Bishop => {
            let bishops = position.pieces(!loser, Role::Bishop);
            let used: Bitboard = ((around & !own) | king).into_iter().map(covering).collect();
            let west = used.into_iter().any(|at| at.file() < king.file());
            let east = used.into_iter().any(|at| at.file() > king.file());
            (used.several() && (used & !bishops).is_empty()).then_some(if west && east {
                Motif::BodenMate
            } else {
                Motif::DoubleBishopMate
            })
        }
        _ if is_heavy && is_behind_own_wall(position, checker) => Some(Motif::BackRankMate),
        _ if is_heavy && is_on_edge_file && checker.file() == king.file() && !is_beside => {
            let inner = around & !king.file().bitboard();
            let is_shut = |square: Square| own.contains(square) || covers(Role::Knight, square).any();
            ((inner & own & king.rank().bitboard()).any()
                && (inner & !own).any()
                && inner.into_iter().all(is_shut))
            .then_some(Motif::AnastasiaMate)
        }
        Role::Rook if is_beside => {
            let knight = covers(Role::Knight, checker).first()?;
            if around.count() == 3 && knight.distance(king) == 2 && attacks::diagonals(king).contains(knight)
            {
                return Some(Motif::ArabianMate);
            }
            (knight.distance(king) == 1 && covers(Role::Pawn, knight).any()).then_some(Motif::HookMate)
        }
        Role::Queen if is_beside && around.count() == 8 && attacks::diagonals(king).contains(checker) => {
            let flights = around & !attacks::queen(checker, Bitboard::EMPTY) ^ checker;
            (flights & !own).is_empty().then_some(Motif::DovetailMate)
        }
        _ => None,
    }
}

fn is_behind_own_wall(position: &Position, checker: Square) -> bool {
    let loser = position.side_to_move();
    let king = position.king(loser);
    let home = Rank::First.relative_to(loser);
    let is_wall = |square: Square| {
        position.by_color(loser).contains(square) && attackers(position, square, !loser).is_empty()
    };
    king.rank() == home
        && checker.rank() == home
        && (attacks::king(king) & !home.bitboard()).into_iter().all(is_wall)
}
