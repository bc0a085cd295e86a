// Legal moves, and the captures that win material.
//
// The network sees no rights, so a king and a rook on their usual squares may always castle. There is no
// capture en passant, and a pawn promotes only to a queen.

constexpr int KING_HOME = 4;
// In pawns, by role, and for an empty square.
__device__ const int WORTH[ROLES + 1] = {1, 3, 3, 5, 9, 100, 0};

// Where the piece on `from` may go without leaving its king in check.
__device__ u64 shielding_squares(const Board& board, int from) {
    int king = board.king(false);
    u64 steppers =
        (pawn_attacks(only(king), false) & board.all(PAWN)) | (attacks(KNIGHT, king, 0) & board.all(KNIGHT));
    u64 allowed = steppers & board.theirs ? steppers & board.theirs : ~u64(0);
    UNROLL for (int direction = 0; direction < 4; direction++) {
        u64 sliders = board.theirs & (direction < 2 ? board.straight_sliders() : board.diagonal_sliders());
        u64 seen = slide(king, direction, board.occupied() ^ only(from));
        if (seen & above(king) & sliders) allowed &= seen & above(king);
        if (seen & ~above(king) & sliders) allowed &= seen & ~above(king);
    }
    return allowed;
}

// The squares of the rooks with which the king can castle, given those to which it can step.
__device__ u64 castling_rooks(const Board& board, u64 steps) {
    if (board.king(false) != KING_HOME || board.in_check()) return 0;
    u64 rooks = board.all(ROOK) & board.ours() & slide(KING_HOME, 1, board.occupied()) & (only(0) | only(7));
    FOR_EACH_SQUARE (rook, rooks) {
        int step = rook > KING_HOME ? 1 : -1;
        bool is_attacked = board.attackers(KING_HOME + 2 * step, board.occupied()) & board.theirs;
        if (is_attacked || !has(steps, KING_HOME + step)) rooks ^= only(rook);
    }
    return rooks;
}

__device__ u64 legal_targets(const Board& board, int role, int from, bool only_noisy) {
    u64 empty = ~board.occupied();
    u64 targets;
    if (role == PAWN) {
        u64 pushes = only(from) << 8 & empty;
        pushes |= (pushes & RANK_1 << 16) << 8 & empty;
        targets =
            (pawn_attacks(only(from), false) & board.theirs) | (only_noisy ? pushes & RANK_1 << 56 : pushes);
    } else {
        targets = attacks(role, from, ~empty) & (only_noisy ? board.theirs : ~board.ours());
    }
    if (role != KING) return targets ? targets & shielding_squares(board, from) : 0;
    FOR_EACH_SQUARE (to, targets) {
        if (board.attackers(to, ~empty ^ only(from)) & board.theirs) targets ^= only(to);
    }
    return only_noisy ? targets : targets | castling_rooks(board, targets);
}

// Calls `visit(role, move)`. Going by role keeps the threads of a warp on one path.
template <class Visit>
__device__ void for_each_move(const Board& board, bool only_noisy, Visit visit) {
    for (int role = PAWN; role < ROLES; role++) {
        FOR_EACH_SQUARE (from, board.all(role) & board.ours()) {
            FOR_EACH_SQUARE (to, legal_targets(board, role, from, only_noisy)) {
                visit(role, Move::of(from, to, role == PAWN && to >= 56 ? QUEEN : 0));
            }
        }
    }
}

// What a move wins, in pawns, if both sides go on taking on its square for as long as that pays.
__device__ int exchange_gain(const Board& board, int role, Move move) {
    int exposed = WORTH[move.promotion() ? move.promotion() : role];
    int balance = WORTH[board.role_at(move.to())] + exposed - WORTH[role];
    // What the mover can get by stopping, and what the opponent can hold it to.
    int floor = -2 * WORTH[KING];
    int ceiling = balance;
    u64 occupied = board.occupied() ^ only(move.from());
    for (bool is_theirs = true;; is_theirs = !is_theirs) {
        u64 takers = board.attackers(move.to(), occupied) & board.side(is_theirs);
        if (!takers) return is_theirs ? ceiling : floor;
        int taker = PAWN;
        while (!(takers & board.all(taker))) taker++;
        occupied ^= only(first_square(takers & board.all(taker)));
        balance += is_theirs ? -exposed : exposed;
        exposed = WORTH[taker];
        if (is_theirs) floor = max(floor, balance);
        else ceiling = min(ceiling, balance);
        if (floor >= ceiling) return is_theirs ? ceiling : floor;
    }
}

// The capture or promotion that wins most, if any wins something.
__device__ Move best_capture(const Board& board) {
    Move best = {};
    int most = 0;
    for_each_move(board, true, [&](int role, Move move) {
        int gain = exchange_gain(board, role, move);
        if (gain > most) {
            best = move;
            most = gain;
        }
    });
    return best;
}
