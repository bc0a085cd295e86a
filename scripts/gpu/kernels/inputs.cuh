// The student's inputs, numbered as in `engine/src/eval/inputs/numbering.rs`.

constexpr int PLACEMENT_STRIDE = 33;
constexpr int OWN_KING = 11 * 64 * PLACEMENT_STRIDE;
constexpr int COUPLES = OWN_KING + 64;
constexpr int PASSERS = INPUTS - 2 * 2 * 6 * 8 * 8;
// No board of a game comes near this.
constexpr int MOST_INPUTS = 192;

// By each piece and its square, as the viewer sees them.
__device__ u16 couple_numbers[12 * 64][12 * 64];

// One side's way of looking at the board: from its own back rank, with its king on files a to d.
struct View {
    Board board;
    int viewer;
    int flip;
    int bucket;

    __device__ View(const Board& board, int viewer) : board(board), viewer(viewer) {
        int king = board.king(viewer);
        flip = 56 * viewer + (king % 8 >= 4 ? 7 : 0);
        bucket = (king ^ flip) / 8 * 4 + (king ^ flip) % 4;
    }

    __device__ int piece(int square) const {
        return 2 * board.role_at(square) + (has(board.theirs, square) ^ viewer);
    }
    __device__ int seen(int square) const { return piece(square) * 64 + (square ^ flip); }
    __device__ int couple(int first, int second) const {
        return COUPLES + couple_numbers[seen(first)][seen(second)];
    }

    __device__ int placement(int square) const {
        if (piece(square) == 2 * KING) return OWN_KING + (square ^ flip);
        return (min(piece(square), 2 * KING) * 64 + (square ^ flip)) * PLACEMENT_STRIDE + bucket;
    }

    __device__ int passer(int pawn, int king_side) const {
        int owner = has(board.theirs, pawn);
        int king = board.king(king_side);
        int sides = 2 * (owner ^ viewer) + (king_side ^ viewer);
        return PASSERS + ((sides * 6 + (pawn / 8 ^ 7 * owner) - 1) * 8 + (king / 8 ^ 7 * owner)) * 8
               + abs(pawn % 8 - king % 8);
    }
};

// The pieces with which the one on `square` makes a couple.
__device__ u64 partners_of(const Board& board, int square) {
    u64 occupied = board.occupied();
    u64 pawns = board.all(PAWN);
    // One of a kind is linked to all that it reaches, and any other piece to those of the kind.
    auto kin = [&](u64 kind) { return has(kind, square) ? occupied : kind; };
    u64 partners = (attacks(ROOK, square, occupied) & kin(board.straight_sliders()))
                   | (attacks(BISHOP, square, occupied) & kin(board.diagonal_sliders()))
                   | (attacks(KNIGHT, square, 0) & kin(board.all(KNIGHT)));
    UNROLL for (int side = 0; side < 2; side++) {
        u64 own = pawns & board.side(side);
        partners |= pawn_attacks(own & only(square), side) | (pawn_attacks(only(square), !side) & own);
    }
    u64 file = line(square, 0);
    if (has(pawns, square)) partners |= (file | beside(file)) & pawns;
    return has(board.all(KING), square) ? 0 : partners & occupied & ~board.all(KING);
}

__device__ bool is_passed_pawn(const Board& board, int square) {
    bool is_theirs = has(board.theirs, square);
    u64 ahead = span(only(square), is_theirs);
    return has(board.all(PAWN), square)
           && !((ahead | beside(ahead)) & board.all(PAWN) & board.side(!is_theirs));
}

// Lists the inputs in both views, with a lane for each piece, and returns how many each has.
__device__ int list_inputs(const Board& board, int (&lists)[2][MOST_INPUTS]) {
    int* squares = lists[0];
    for (int square = lane_index(); square < 64; square += LANES) {
        if (has(board.occupied(), square)) squares[__popcll(board.occupied() & (only(square) - 1))] = square;
    }
    __syncwarp();
    bool has_piece = lane_index() < board.piece_count();
    int square = squares[has_piece ? lane_index() : 0];
    __syncwarp();

    u64 partners = partners_of(board, square) & above(square);
    bool is_passed = is_passed_pawn(board, square);
    int count = has_piece ? 1 + __popcll(partners) + 2 * is_passed : 0;
    int end = running_sum(count);
    if (has_piece) {
        View views[2] = {{board, 0}, {board, 1}};
        int next = end - count;
        auto add = [&](auto input) {
            UNROLL for (int viewer = 0; viewer < 2; viewer++)
                lists[viewer][min(next, MOST_INPUTS - 1)] = input(views[viewer]);
            next++;
        };
        add([&](const View& view) { return view.placement(square); });
        FOR_EACH_SQUARE (partner, partners)
            add([&](const View& view) { return view.couple(square, partner); });
        for (int king = 0; king < 2 * is_passed; king++)
            add([&](const View& view) { return view.passer(square, king); });
    }
    __syncwarp();
    return min(from_lane(end, LANES - 1), MOST_INPUTS);
}
