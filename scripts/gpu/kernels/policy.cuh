// Plausible moves without a search. The kit's strengths were fitted to the traits of `label/direct/traits.rs`
// in the trainer, which explains them, so these must be the same.

constexpr int PHASES = 4;
constexpr int DANGERS = 8;
constexpr int NO_SQUARE = 64;

__device__ float policy_log_strengths[1 << 16];

__device__ int distance(int first, int second) {
    return max(abs(first % 8 - second % 8), abs(first / 8 - second / 8));
}

// The squares that one side attacks.
struct Reach {
    u64 once;
    u64 twice;
    u64 by_cheaper[ROLES];

    __device__ Reach(const Board& board, bool is_theirs) {
        u64 ahead = forward(board.all(PAWN) & board.side(is_theirs), is_theirs);
        once = beside(ahead);
        twice = east(ahead) & west(ahead);
        by_cheaper[PAWN] = 0;
        for (int role = KNIGHT; role < ROLES; role++) {
            by_cheaper[role] = role == KING ? 0 : role == BISHOP ? by_cheaper[KNIGHT] : once;
            FOR_EACH_SQUARE (from, board.all(role) & board.side(is_theirs)) {
                u64 squares = attacks(role, from, board.occupied());
                twice |= once & squares;
                once |= squares;
            }
        }
    }
};

// The squares from which each of the mover's roles would attack a target.
struct Attacking {
    u64 by_role[ROLES];

    __device__ Attacking(const Board& board, int target) {
        by_role[PAWN] = pawn_attacks(only(target), true);
        UNROLL for (int role = KNIGHT; role < ROLES; role++)
            by_role[role] = attacks(role, target, board.occupied());
    }
};

// What is gathered once for all the moves of a position.
struct Scene {
    Board board;
    int last_target;
    Reach theirs;
    Reach ours;
    Attacking checks;
    u64 threats[ROLES] = {};
    u64 beyond_pawns;
    u64 open_files;

    __device__ Scene(const Board& board, int last_target)
        : board(board),
          last_target(last_target),
          theirs(board, true),
          ours(board, false),
          checks(board, board.king(true)) {
        u64 their_men = board.theirs & ~board.all(KING);
        u64 unguarded = their_men & ~theirs.once;
        FOR_EACH_SQUARE (target, unguarded | (their_men & board.straight_sliders())) {
            int prey = board.role_at(target);
            Attacking attacking(board, target);
            UNROLL for (int role = PAWN; role < ROLES; role++) {
                if (role != prey && (role < prey || has(unguarded, target)))
                    threats[role] |= attacking.by_role[role];
            }
        }
        threats[PAWN] |= pawn_attacks(their_men & ~board.all(PAWN), true);
        u64 their_span = span(board.all(PAWN) & board.theirs, true);
        u64 our_pawns = board.all(PAWN) & board.ours();
        beyond_pawns = ~(their_span | beside(their_span));
        open_files = ~(our_pawns | span(our_pawns, false) | span(our_pawns, true));
    }

    __device__ int danger(int role, int square, u64 defended) const {
        return has(theirs.once, square) + 2 * has(theirs.by_cheaper[role], square)
               + 4 * has(defended, square);
    }

    __device__ int ground(int square) const {
        return has(beyond_pawns, square) + 2 * has(open_files, square);
    }

    __device__ float log_odds(int role, Move move) const {
        int from = move.from();
        int to = move.to();
        int victim = board.role_at(to);
        int mirror = board.king(false) % 8 < 4 ? 7 : 0;
        int their_king = board.king(true);
        int mover = (board.piece_count() - 1) / 8 * ROLES + role;
        u64 defended = role == PAWN && victim == ROLES ? ours.once : ours.twice;
        int exchange = danger(role, to, defended) * (ROLES + 1) + victim;
        int effects =
            has(checks.by_role[role], to) + 2 * has(threats[role], to) + 4 * has(threats[role], from);

        float sum = 0;
        const float* strengths = policy_log_strengths;
        auto add = [&](int value, int values) {
            sum += strengths[value];
            strengths += values;
        };
        constexpr int MOVERS = PHASES * ROLES;
        constexpr int EXCHANGES = DANGERS * (ROLES + 1);
        add((role * 64 + (from ^ mirror)) * 64 + (to ^ mirror), ROLES * 64 * 64);
        add(mover * 64 + (from ^ mirror), MOVERS * 64);
        add(mover * 64 + (to ^ mirror), MOVERS * 64);
        add((mover * EXCHANGES + exchange) * 2 + (last_target == to), MOVERS * EXCHANGES * 2);
        add((role * DANGERS + danger(role, from, ours.once)) * 4 + ground(from), ROLES * DANGERS * 4);
        add((mover * 8 + distance(their_king, from)) * 8 + distance(their_king, to), MOVERS * 8 * 8);
        add((mover * 8 + effects) * 4 + ground(to), MOVERS * 32);
        add(exchange * 2, EXCHANGES * 2);
        return sum;
    }
};

// Draws N different moves, or as many as there are, by adding Gumbel's noise to their odds. With a `trust` of
// 0, all are as likely.
template <int N>
__device__ void draw_moves(const Scene& scene, float trust, Rng& rng, Move (&drawn)[N]) {
    float keys[N];
    UNROLL for (int rank = 0; rank < N; rank++) {
        drawn[rank] = {};
        keys[rank] = -1e30f;
    }
    for_each_move(scene.board, false, [&](int role, Move move) {
        float key = trust * scene.log_odds(role, move) - logf(-logf(rng.fraction()));
        UNROLL for (int rank = N - 1; rank >= 0; rank--) {
            bool goes_higher = rank > 0 && key > keys[max(rank - 1, 0)];
            if (key > keys[rank]) {
                drawn[rank] = goes_higher ? drawn[max(rank - 1, 0)] : move;
                keys[rank] = goes_higher ? keys[max(rank - 1, 0)] : key;
            }
        }
    });
}
