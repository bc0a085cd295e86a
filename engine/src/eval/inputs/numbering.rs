//! Which row of weights belongs to which input, as one side sees the board.

use std::ops::Range;

use tabiya_rules::{Color, File, Piece, Role, Square};

use super::board::Board;

/// The number of a row of weights.
pub type Input = u32;

/// The squares that a king has on one wing. Each has its own weights for the placements of all other pieces.
pub const KING_BUCKETS: usize = 32;

/// The rows of one piece on one square: one for each bucket, and a spare. With a power of two, all the rows of a
/// bucket would compete for a few sets of the cache.
pub const PLACEMENT_STRIDE: usize = KING_BUCKETS + 1;

// The kinds of input, in the order of their numbers.
/// Any piece but the viewer's king: by piece, square and king bucket.
pub const PLACEMENTS: Range<usize> = 0..11 * 64 * PLACEMENT_STRIDE;
/// The viewer's king, by square.
pub const OWN_KING: Range<usize> = PLACEMENTS.end..PLACEMENTS.end + 64;
/// Links and pairs of pawns: by geometry, the two pieces, and edge.
pub const COUPLES: Range<usize> = OWN_KING.end..OWN_KING.end + first_inputs().1;
/// A passed pawn and a king: by whose each is, the pawn's rank, the king's, and the files between them.
pub const PASSERS: Range<usize> = COUPLES.end..COUPLES.end + 2 * 2 * 6 * 8 * 8;
/// All inputs.
pub const INPUTS: usize = PASSERS.end;

/// One side's way of looking at the board: from its own back rank, with its king on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    color: Color,
    /// XORed onto a square's index, to flip the ranks and mirror the files.
    flip: u8,
    bucket: u8,
}

impl View {
    #[inline(always)]
    pub(crate) fn new(color: Color, king: Square) -> Self {
        let flip = 56 * color as u8 + if king.file() >= File::E { 7 } else { 0 };
        let seen = king as u8 ^ flip;
        Self { color, flip, bucket: seen / 8 * 4 + seen % 4 }
    }

    /// Whether one side's two views have the king on different wings, and so have no input in common.
    #[inline(always)]
    pub(crate) fn mirrors(self, other: Self) -> bool {
        self.flip != other.flip
    }

    #[inline(always)]
    fn square(self, square: Square) -> usize {
        usize::from(square as u8 ^ self.flip) % 64
    }

    #[inline(always)]
    fn piece(self, piece: Piece) -> usize {
        piece.index() ^ self.color.index()
    }

    #[inline(always)]
    fn is_theirs(self, color: Color) -> usize {
        color.index() ^ self.color.index()
    }

    /// The input for a piece on a square.
    #[inline(always)]
    pub(super) fn placement(self, piece: Piece, square: Square) -> Input {
        const KING: usize = Piece::WhiteKing.index();
        let piece = self.piece(piece);
        let square = self.square(square);
        let in_bucket = (piece.min(KING) * 64 + square) * PLACEMENT_STRIDE + usize::from(self.bucket);
        (if piece == KING { OWN_KING.start + square } else { in_bucket }) as Input
    }

    /// The input for the two pieces on the squares of `couple`.
    #[inline(always)]
    pub(super) fn couple(self, couple: Couple, pieces: [Piece; 2]) -> Input {
        let edge = EDGES[usize::from(couple.0 ^ (u16::from(self.flip) * 65)) % EDGES.len()];
        let first =
            FIRST_INPUTS[usize::from(edge >> EDGE_BITS) % 8][self.piece(pieces[0])][self.piece(pieces[1])];
        COUPLES.start as Input + Input::from(first + edge % (1 << EDGE_BITS))
    }

    /// The input for a passed pawn and a king, each with its colour.
    #[inline(always)]
    pub(super) fn passer(self, (owner, pawn): (Color, Square), (color, king): (Color, Square)) -> Input {
        let sides = 2 * self.is_theirs(owner) + self.is_theirs(color);
        let rank = |square: Square| square.rank().relative_to(owner).index();
        let files = pawn.file().index().abs_diff(king.file().index());
        (PASSERS.start + ((sides * 6 + rank(pawn) - 1) * 8 + rank(king)) * 8 + files) as Input
    }
}

/// The squares of two pieces that are linked or paired, in either order.
#[derive(Clone, Copy, Default)]
pub(super) struct Couple(u16);

impl Couple {
    /// `second` is a square's index, or 64 for a couple that will not be read.
    #[inline(always)]
    pub(super) fn new(are_pawns: bool, first: Square, second: u32) -> Self {
        Self((u16::from(are_pawns) << 12 | (first as u16) << 6) + second as u16)
    }

    #[inline(always)]
    pub(super) fn pieces(self, board: &Board) -> [Piece; 2] {
        let piece = |bits: u16| board.piece(Square::from_index(usize::from(bits % 64)).unwrap_or(Square::A1));
        [piece(self.0 >> 6), piece(self.0)]
    }
}

/// How two squares lie to each other.
#[derive(Clone, Copy)]
enum Geometry {
    Straight,
    Diagonal,
    Leap,
    NearFiles,
}

impl Geometry {
    const ALL: [Self; 4] = [Self::Straight, Self::Diagonal, Self::Leap, Self::NearFiles];

    const fn joins(self, low: usize, high: usize) -> bool {
        let files = (low % 8).abs_diff(high % 8);
        let ranks = high / 8 - low / 8;
        match self {
            Self::Straight => files == 0 || ranks == 0,
            Self::Diagonal => files == ranks,
            Self::Leap => files * ranks == 2,
            Self::NearFiles => files <= 1 && low >= 8 && high < 56,
        }
    }

    /// Whether these pieces, on the lower square and the higher one, can be a couple.
    const fn suits(self, low: Piece, high: Piece) -> bool {
        use Role::{Bishop, King, Knight, Pawn, Queen, Rook};
        match (self, low.role(), high.role()) {
            (_, King, _) | (_, _, King) => false,
            (Self::Straight, Rook | Queen, _) | (Self::Straight, _, Rook | Queen) => true,
            (Self::Diagonal, Bishop | Queen, _) | (Self::Diagonal, _, Bishop | Queen) => true,
            (Self::Diagonal, Pawn, Knight | Rook) => matches!(low.color(), Color::White),
            (Self::Diagonal, Knight | Rook, Pawn) => matches!(high.color(), Color::Black),
            (Self::Leap, Knight, _) | (Self::Leap, _, Knight) | (Self::NearFiles, Pawn, Pawn) => true,
            _ => false,
        }
    }
}

/// An edge is two squares. Its low bits number it among those of its geometry. Its high bits are twice the
/// geometry, plus one if the higher square comes first.
const EDGE_BITS: u16 = 9;
/// By [`Couple`].
static EDGES: [u16; 2 * 64 * 64] = edges().0;
const EDGE_COUNTS: [u16; 4] = edges().1;
/// By an edge's high bits and its two pieces: the couple of edge 0.
static FIRST_INPUTS: [[[u16; 16]; 16]; 8] = first_inputs().0;

const fn edges() -> ([u16; 2 * 64 * 64], [u16; 4]) {
    let mut table = [0; 2 * 64 * 64];
    let mut counts = [0; 4];
    let mut case = 0;
    while case < 4 * 64 * 64 {
        let geometry = case / 4096;
        let low = case / 64 % 64;
        let high = case % 64;
        if low < high && Geometry::ALL[geometry].joins(low, high) {
            let half = (geometry == Geometry::NearFiles as usize) as usize * 4096;
            let edge = (2 * geometry as u16) << EDGE_BITS | counts[geometry];
            table[half + low * 64 + high] = edge;
            table[half + high * 64 + low] = edge | 1 << EDGE_BITS;
            counts[geometry] += 1;
        }
        case += 1;
    }
    (table, counts)
}

const fn first_inputs() -> ([[[u16; 16]; 16]; 8], usize) {
    let mut table = [[[0; 16]; 16]; 8];
    let mut next = 0;
    let mut case = 0;
    while case < 4 * 12 * 12 {
        let geometry = case / 144;
        let low = case / 12 % 12;
        let high = case % 12;
        if Geometry::ALL[geometry].suits(Piece::ALL[low], Piece::ALL[high]) {
            table[2 * geometry][low][high] = next;
            table[2 * geometry + 1][high][low] = next;
            next += EDGE_COUNTS[geometry];
        }
        case += 1;
    }
    (table, next as usize)
}

/// The input for two pieces as the viewer sees them. It means nothing unless they are linked or paired.
#[cfg(feature = "training")]
pub fn couple_input(pieces: [Piece; 2], [first, second]: [Square; 2]) -> Input {
    let are_pawns = pieces.iter().all(|piece| piece.role() == Role::Pawn);
    View::new(Color::White, Square::A1).couple(Couple::new(are_pawns, first, second as u32), pieces)
}

/// All inputs, in runs that mean nearly the same: one placement in each king bucket, or one couple on each edge.
#[cfg(feature = "training")]
pub fn families() -> Vec<Range<usize>> {
    let couples = FIRST_INPUTS.iter().step_by(2).flatten().flatten().filter(|&&first| first > 0);
    let starts: Vec<_> = (PLACEMENTS.step_by(PLACEMENT_STRIDE))
        .chain([OWN_KING.start, COUPLES.start])
        .chain(couples.map(|&first| COUPLES.start + usize::from(first)))
        .chain(PASSERS.step_by(8 * 8))
        .chain([INPUTS])
        .collect();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}
