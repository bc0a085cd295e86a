//! What a reason is.

use serde::{Deserialize, Serialize};
use tabiya_rules::{Claim, Ending, Move, Role, Square};

use crate::analysis::motifs::{Motif, Tactic};
use crate::tablebase::Wdl;

/// One ground for the verdict on a move, with the line that shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reason {
    /// What the line shows.
    pub fact: Fact,
    /// Whether it is a chance that the mover passed up. The fact then tells against the opponent, and else against the
    /// mover.
    pub missed: bool,
    /// The squares concerned. For material, those on which the winner captures; else as each fact says, at the line's end.
    pub squares: Vec<Square>,
    /// From the position before the move. It begins with the best move if the chance was missed, else with that played.
    pub line: Vec<Move>,
}

/// The groups into which the facts fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ReasonKind {
    Mate,
    Material,
    DrawRule,
    KingAttack,
    Ending,
    PawnStructure,
    PassedPawn,
    PieceActivity,
    Development,
}

/// What befalls one side, the *victim*, in a line, and would not have in the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fact {
    /// The victim's king, on the square, is mated.
    #[non_exhaustive]
    Mate {
        /// In so many moves.
        moves: i32,
        /// The mate's name, if it has one.
        pattern: Option<Motif>,
    },
    /// The victim cannot avoid losing material.
    #[non_exhaustive]
    Material {
        /// What stays won, counting 1, 3, 3, 5 and 9.
        gain: i32,
        /// The square of a knight of the winner's that may not get out again. The gain counts it as lost.
        cornered_knight: Option<Square>,
        /// How much of that the other line wins too, as when both take a piece back.
        anyway: i32,
        /// How it is won, where that has a name.
        means: Option<Means>,
        /// Whether the same first move won material before the move, too.
        was_threatened: bool,
    },
    /// A rule draws the game, which the victim would rather play on.
    #[non_exhaustive]
    Draw {
        /// The rule.
        rule: Ending,
        /// Whether it comes about by perpetual check.
        is_perpetual: bool,
    },
    /// The mover could have claimed a draw: at once, or by naming the line's move.
    UnclaimedDraw(Claim),
    /// The king on the first square loses a pawn's cover, and the pieces on the others bear on it.
    OpenedKing,
    /// The pieces on the other squares bear on the king on the first.
    KingAttack,
    /// Exchanges lead to an ending that is clearly worse for the victim, or else level when the game was not.
    #[non_exhaustive]
    Liquidation {
        /// The only kind of piece that is left besides kings and pawns; the pawn if there is none, `None` if several.
        role: Option<Role>,
        /// Whether it is clearly worse.
        is_lost: bool,
    },
    /// A trade, which ends on the square, leaves the victim behind in material with fewer pieces.
    #[non_exhaustive]
    Simplification {
        /// How far behind, counting 1, 3, 3, 5 and 9.
        deficit: i32,
    },
    /// The queens are traded, on the square, when the victim had the better game but no more material.
    QueensOff,
    /// The endgame tables give the mover a worse result than before.
    #[non_exhaustive]
    TableResult {
        /// With the best move.
        before: Wdl,
        /// With the move played.
        after: Wdl,
    },
    /// The king on the first square takes the opposition from the victim's, on the second.
    Opposition,
    /// The king on the first square stands on a key square of its pawn, on the second.
    KeySquare,
    /// In an ending, the king on the square gets at the victim's pawns.
    KingInvasion,
    /// In an ending, the king gets to the square, further up the board than in the other line.
    KingMarch,
    /// In an ending, one of the pawns on the squares has advanced, on a wing where the victim has fewer.
    #[non_exhaustive]
    Majority {
        /// The victim's pawns on that half of the board.
        opposing: usize,
    },
    /// The victim's pawns on the squares are doubled.
    DoubledPawns,
    /// The victim's pawns on the squares are isolated.
    IsolatedPawn,
    /// The pawn on the first square has stepped up to attack a pawn of the victim's. On the others is all that it attacks.
    PawnBreak,
    /// The victim faces a new passed pawn, on the square.
    NewPassedPawn,
    /// A passed pawn comes to the square, within two steps of promotion.
    AdvancedPassedPawn,
    /// A knight settles on the square, where a pawn protects it and none of the victim's can attack it.
    Outpost,
    /// The rook on the square has an open file, which the victim does not contest.
    OpenFile,
    /// The rook on the square stands on the victim's second rank.
    SeventhRank,
    /// The piece on the first square has come into the victim's half, and attacks what stands on the others.
    PieceEntry,
    /// The piece on the first square has attacked the victim's pawn on the second, which the piece on the third has had
    /// to come and defend.
    TiedDown,
    /// The move to the square makes a threat, which the victim can parry only at a price in position.
    #[non_exhaustive]
    Threat {
        /// What would follow if the victim passed.
        moves: Vec<Move>,
        /// What that would win, counting 1, 3, 3, 5 and 9.
        gain: i32,
    },
    /// The piece on the first square pins the victim's on the second to the king or the queen, on the third.
    Pinned,
    /// The move trades the piece that stood on the first square for that on the second, which had fewer squares.
    BadTrade,
    /// The victim's knights, bishops, rooks and queens have far fewer safe squares than the opponent's. The one on the
    /// square has the fewest.
    #[non_exhaustive]
    Cramped {
        /// The squares that the victim's pieces reach, but for those of its own men and those that a pawn attacks.
        scope: u32,
        /// The same for the opponent.
        other_scope: u32,
    },
    /// Pawns shut in the victim's bishop on the square.
    ShutInBishop,
    /// The victim no longer has both bishops, and the opponent has, on the squares.
    BishopPair,
    /// The victim's piece is chased from the first square to the second.
    LostTime,
    /// The victim's piece is back on the first square, after a visit to the second.
    RoundTrip,
    /// The piece on the square has left home by taking back.
    HelpedDevelopment,
    /// The victim's king, on the square, has not castled and no longer may.
    LostCastling,
    /// The victim's knights and bishops on the squares are still at home, two more than the opponent's.
    Undeveloped,
}

/// How material is won.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Means {
    /// By a tactic. Its `ply` counts from the winner's first move.
    Tactic(Tactic),
    /// The winner's first move takes this, which nothing protects.
    Unprotected(Role, Square),
    /// It takes this with something cheaper.
    CheaperAttacker(Role, Square),
    /// It takes this, which has more attackers than defenders.
    Outnumbered(Role, Square),
    /// It takes back this piece, which has just captured something cheaper.
    Recapture(Role, Square),
}

impl Reason {
    /// The group of its fact.
    pub fn kind(&self) -> ReasonKind {
        use Fact::*;
        match self.fact {
            Mate { .. } => ReasonKind::Mate,
            Material { .. } => ReasonKind::Material,
            Draw { .. } | UnclaimedDraw(_) => ReasonKind::DrawRule,
            OpenedKing | KingAttack => ReasonKind::KingAttack,
            Simplification { .. }
            | QueensOff
            | Liquidation { .. }
            | TableResult { .. }
            | Opposition
            | KeySquare
            | KingInvasion
            | KingMarch => ReasonKind::Ending,
            DoubledPawns | IsolatedPawn | PawnBreak | Majority { .. } => ReasonKind::PawnStructure,
            NewPassedPawn | AdvancedPassedPawn => ReasonKind::PassedPawn,
            Outpost
            | OpenFile
            | SeventhRank
            | PieceEntry
            | TiedDown
            | Threat { .. }
            | Pinned
            | BadTrade
            | Cramped { .. }
            | ShutInBishop
            | BishopPair => ReasonKind::PieceActivity,
            LostTime | RoundTrip | HelpedDevelopment | LostCastling | Undeveloped => ReasonKind::Development,
        }
    }

    /// The material that is won, if that is the reason.
    pub fn gain(&self) -> Option<i32> {
        if let Fact::Material { gain, .. } = self.fact { Some(gain) } else { None }
    }

    /// The tactic that its sentence names, if any.
    pub fn motif(&self) -> Option<Motif> {
        match &self.fact {
            Fact::Mate { pattern, .. } => *pattern,
            Fact::Material { means: Some(Means::Tactic(tactic)), .. } => Some(tactic.motif),
            Fact::Material { means: Some(Means::Unprotected(role, _)), .. } if *role != Role::Pawn => {
                Some(Motif::HangingPiece)
            }
            _ => None,
        }
    }
}
