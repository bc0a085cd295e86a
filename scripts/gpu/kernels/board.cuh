// A board in four words, always turned so that the mover is White, and the squares that pieces attack.

enum Role { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, ROLES };

constexpr u64 FILE_A = 0x0101010101010101;
constexpr u64 RANK_1 = 0xff;

__device__ u64 only(int square) { return u64(1) << square; }
__device__ int has(u64 squares, int square) { return squares >> square & 1; }
__device__ int first_square(u64 squares) { return __ffsll(squares) - 1; }
__device__ u64 above(int square) { return ~u64(1) << square; }
__device__ u64 east(u64 squares) { return squares << 1 & ~FILE_A; }
__device__ u64 west(u64 squares) { return (squares & ~FILE_A) >> 1; }
__device__ u64 beside(u64 squares) { return east(squares) | west(squares); }
__device__ u64 forward(u64 squares, bool is_theirs) { return is_theirs ? squares >> 8 : squares << 8; }

#define FOR_EACH_SQUARE(square, squares) \
    for (u64 rest = (squares), square; square = first_square(rest), rest; rest &= rest - 1)

// The squares ahead of these.
__device__ u64 span(u64 squares, bool is_theirs) {
    squares = forward(squares, is_theirs);
    for (int shift = 8; shift <= 32; shift *= 2) squares |= is_theirs ? squares >> shift : squares << shift;
    return squares;
}

__device__ u64 turned(u64 squares) {
    return u64(__byte_perm(squares, 0, 0x0123)) << 32 | __byte_perm(squares >> 32, 0, 0x0123);
}

// The two straight lines through a square, and then the two diagonal ones.
__device__ u64 line(int square, int direction) {
    if (direction == 0) return FILE_A << square % 8;
    if (direction == 1) return RANK_1 << (square & 56);
    u64 longest = direction == 2 ? 0x8040201008040201 : 0x0102040810204080;
    int ranks = square / 8 - (direction == 2 ? square % 8 : 7 - square % 8);
    return ranks > 0 ? longest << 8 * ranks : longest >> -8 * ranks;
}

// A subtraction's borrow runs up to the first blocker.
__device__ u64 slide(int square, int direction, u64 occupied) {
    u64 others = line(square, direction) ^ only(square);
    u64 upwards = (occupied & others) - only(square);
    u64 downwards = __brevll(__brevll(occupied & others) - only(63 - square));
    return (upwards ^ downwards) & others;
}

__device__ u64 pawn_attacks(u64 pawns, bool is_theirs) { return beside(forward(pawns, is_theirs)); }

// For any role but the pawn's.
__device__ u64 attacks(int role, int square, u64 occupied) {
    u64 here = only(square);
    u64 near = beside(here);
    u64 far = east(east(here)) | west(west(here));
    if (role == KNIGHT) return near << 16 | near >> 16 | far << 8 | far >> 8;
    if (role == KING) return near | (near | here) << 8 | (near | here) >> 8;
    u64 straight = role == BISHOP ? 0 : slide(square, 0, occupied) | slide(square, 1, occupied);
    u64 diagonal = role == ROOK ? 0 : slide(square, 2, occupied) | slide(square, 3, occupied);
    return straight | diagonal;
}

// The origin, the target and a promotion's role. Castling goes to the rook's square.
struct Move {
    u16 code;

    __device__ static Move of(int from, int to, int promotion = 0) {
        return {u16(from | to << 6 | promotion << 12)};
    }
    __device__ bool exists() const { return code != 0; }
    __device__ int from() const { return code % 64; }
    __device__ int to() const { return code / 64 % 64; }
    __device__ int promotion() const { return code >> 12; }
};

struct alignas(16) Board {
    u64 theirs;
    // Of each piece's role, counted from 1.
    u64 bits[3];

    __device__ u64 occupied() const { return bits[0] | bits[1] | bits[2]; }
    __device__ u64 ours() const { return occupied() ^ theirs; }
    __device__ u64 side(bool is_theirs) const { return is_theirs ? theirs : ours(); }
    __device__ int piece_count() const { return __popcll(occupied()); }
    __device__ int king(bool is_theirs) const { return first_square(all(KING) & side(is_theirs)); }
    __device__ u64 straight_sliders() const { return bits[2] & ~bits[1]; }
    __device__ u64 diagonal_sliders() const { return bits[0] & (bits[1] | bits[2]); }

    __device__ u64 all(int role) const {
        u64 squares = ~u64(0);
        UNROLL for (int bit = 0; bit < 3; bit++)
            squares &= (role + 1) >> bit & 1 ? bits[bit] : ~bits[bit];
        return squares;
    }

    // ROLES for an empty square.
    __device__ int role_at(int square) const {
        int code = has(bits[0], square) | has(bits[1], square) << 1 | has(bits[2], square) << 2;
        return code == 0 ? ROLES : code - 1;
    }

    // Both sides' pieces that attack a square, if only `occupied` is.
    __device__ u64 attackers(int square, u64 occupied) const {
        u64 pawns =
            (pawn_attacks(only(square), true) & ~theirs) | (pawn_attacks(only(square), false) & theirs);
        u64 steppers = (pawns & all(PAWN)) | (attacks(KNIGHT, square, 0) & all(KNIGHT))
                       | (attacks(KING, square, 0) & all(KING));
        u64 sliders = (attacks(BISHOP, square, occupied) & diagonal_sliders())
                      | (attacks(ROOK, square, occupied) & straight_sliders());
        return (steppers | sliders) & occupied;
    }

    __device__ bool in_check() const { return attackers(king(false), occupied()) & theirs; }

    __device__ void clear(int square) {
        theirs &= ~only(square);
        UNROLL for (int bit = 0; bit < 3; bit++)
            bits[bit] &= ~only(square);
    }

    __device__ void put(int role, int square) {
        UNROLL for (int bit = 0; bit < 3; bit++)
            bits[bit] |= u64((role + 1) >> bit & 1) << square;
    }

    // Makes a move, and turns the board.
    __device__ void play(Move move) {
        int from = move.from();
        int to = move.to();
        int role = role_at(from);
        bool is_castling = has(ours(), to);
        bool is_en_passant = role == PAWN && from % 8 != to % 8 && !has(theirs, to);
        clear(from);
        clear(is_en_passant ? to - 8 : to);
        if (is_castling) {
            put(ROOK, to > from ? 5 : 3);
            to = to > from ? 6 : 2;
        }
        put(move.promotion() ? move.promotion() : role, to);
        theirs = turned(ours());
        UNROLL for (int bit = 0; bit < 3; bit++)
            bits[bit] = turned(bits[bit]);
    }
};
