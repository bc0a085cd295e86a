// Many games side by side. In each round, the policy offers every game a few moves, and the teacher picks one
// by its score after the captures that follow. Those contenders become samples, and so do branches: short
// walks by the policy alone, which stray as a search does.

// The shares of the games that start anywhere in a real game, and in its opening. The rest are invented.
constexpr int REAL_PERCENT = 35;
constexpr int OPENING_PERCENT = 40;
constexpr int FIRST_PLY = 6;
constexpr int LAST_OPENING_PLY = 24;
// A real game may be shorter than the ply that is drawn for it.
constexpr int START_TRIES = 32;

constexpr int CONTENDERS = 4;
// How far they follow the policy's odds.
constexpr float CONTENDER_TRUST = 0.7f;
constexpr int SHORTEST_BRANCH = 2;
constexpr int LONGEST_BRANCH = 8;
// The share of a branch's moves that are picked blindly, and of the branches that may end with a capture
// pending.
constexpr int BLIND_PERCENT = 5;
constexpr int UNSETTLED_PERCENT = 30;
constexpr int SETTLING_PLIES = 6;

// Contenders are much alike, so only this share become samples.
constexpr int CONTENDER_PERCENT = 50;
// A sample with this score is half as likely to be kept as a level one.
constexpr int LOPSIDED_CP = 800;
// Larger scores say more about tactics than about the board.
constexpr int MAX_CP = 2500;

// A game avoids scores beyond a limit of its own, or few would reach an open ending. Some have a far wider
// one.
constexpr int LEAST_CP = 60;
constexpr int MOST_CP = 350;
constexpr int WIDE_PERCENT = 10;
constexpr int WIDE_CP = 1200;
// By how much that limit has widened when the board is empty.
constexpr int WIDENING_PERCENT = 120;

// Shallow play opens the position and wins pawns, where good players would keep pressing. So each game has a
// taste, up to these: for each two pawns that block each other, against each pawn's worth of a lead in
// material, and for the part of the score that such a lead does not explain.
constexpr int RAM_CP = 80;
constexpr int LEAD_CP = 80;
constexpr int SHARP_PERCENT = 120;
constexpr int PAWN_CP = 100;
constexpr int MOST_PAWNS_EXPLAINED = 3;

// A game ends after so many rounds without a fit contender, or so many plies without a capture or a pawn's
// move.
constexpr int SETBACKS = 6;
constexpr int STALLED_PLIES = 24;
// A drawn ending also ends, with this chance in each round.
constexpr int DRAW_PERCENT = 15;
constexpr int ENDING_PIECES = 10;
constexpr int DRAWN_CP = 30;

// How a board came about.
struct Trail {
    u8 last_target;
    u8 stalled_plies;
    // Whether the side to move has changed since the round began.
    bool is_turned;
    bool is_usable;
};

struct Walk {
    Board board;
    Trail trail;

    __device__ static Walk from(const Board& board) { return {board, {NO_SQUARE, 0, false, true}}; }

    __device__ void play(Move move) {
        bool makes_progress = has(board.all(PAWN), move.from()) || has(board.theirs, move.to());
        trail.stalled_plies = makes_progress ? 0 : trail.stalled_plies + 1;
        trail.last_target = move.to() ^ 56;
        trail.is_turned = !trail.is_turned;
        board.play(move);
    }

    // Plays a move of the policy's, if there is one.
    __device__ void stray(float trust, Rng& rng) {
        Move drawn[1];
        draw_moves(Scene(board, trail.last_target), trust, rng, drawn);
        trail.is_usable = drawn[0].exists();
        if (trail.is_usable) play(drawn[0]);
    }

    // Plays on until no check and no winning capture is pending.
    __device__ void settle(Rng& rng) {
        for (int ply = 0; ply <= SETTLING_PLIES && trail.is_usable; ply++) {
            Move capture = best_capture(board);
            if (capture.exists()) play(capture);
            else if (board.in_check()) stray(1, rng);
            else return;
        }
        trail.is_usable = false;
    }
};

struct Game {
    Walk walk;
    short decided_cp;
    // With none, the game is over.
    short setbacks_left;
    short ram_cp;
    short lead_cp;
    short sharp_percent;

    __device__ int taste_for(const Board& board, int score) const {
        int lead = 0;
        UNROLL for (int role = PAWN; role < KING; role++) {
            lead += WORTH[role]
                    * (__popcll(board.all(role) & board.ours()) - __popcll(board.all(role) & board.theirs));
        }
        int rams = __popcll((board.all(PAWN) & board.ours()) << 8 & board.all(PAWN) & board.theirs);
        int unexplained = score - PAWN_CP * clamp(lead, -MOST_PAWNS_EXPLAINED, MOST_PAWNS_EXPLAINED);
        return ram_cp * rams - lead_cp * abs(lead) + sharp_percent * abs(unexplained) / 100;
    }
};

__device__ Board real_starts[REAL_GAMES];
__device__ Move real_moves[REAL_GAMES][LAST_PLY];
__device__ Board invented_starts[INVENTED_STARTS];
__device__ Game games[GAMES];
// Candidates lie by their slot and then by their game, with the contenders in the first slots.
__device__ Move contender_moves[CONTENDERS * GAMES];
__device__ Trail candidate_trails[CANDIDATES];

__device__ Walk real_start(int first_ply, int last_ply, Rng& rng) {
    int game, plies;
    for (int tries = 0; tries < START_TRIES; tries++) {
        game = rng.below(REAL_GAMES);
        plies = rng.between(first_ply, last_ply);
        if (real_moves[game][plies].exists()) break;
    }
    Walk walk = Walk::from(real_starts[game]);
    for (int ply = 0; ply < plies && real_moves[game][ply].exists(); ply++) walk.play(real_moves[game][ply]);
    return walk;
}

__device__ Game new_game(Rng& rng) {
    int kind = rng.below(100);
    Walk walk = Walk::from(invented_starts[rng.below(INVENTED_STARTS)]);
    if (kind < REAL_PERCENT + OPENING_PERCENT) {
        walk = real_start(FIRST_PLY, kind < REAL_PERCENT ? LAST_PLY - 1 : LAST_OPENING_PLY, rng);
    }
    walk.trail.stalled_plies = 0;
    short decided_cp = rng.between(LEAST_CP, rng.percent(WIDE_PERCENT) ? WIDE_CP : MOST_CP);
    auto taste = [&](int most) { return short(rng.between(0, most)); };
    return {walk, decided_cp, SETBACKS, taste(RAM_CP), taste(LEAD_CP), taste(SHARP_PERCENT)};
}

// A thread for each game.
KERNEL offer_moves(u32 seed) {
    Rng rng(seed, thread_index());
    Game& game = games[thread_index()];
    if (game.setbacks_left == 0) game = new_game(rng);
    game.walk.trail.is_turned = false;
    Move drawn[CONTENDERS];
    draw_moves(Scene(game.walk.board, game.walk.trail.last_target), CONTENDER_TRUST, rng, drawn);
    UNROLL for (int slot = 0; slot < CONTENDERS; slot++)
        contender_moves[slot * GAMES + thread_index()] = drawn[slot];
}

// A thread for each candidate.
KERNEL make_candidates(u32 seed) {
    int candidate = thread_index();
    Rng rng(seed, candidate);
    Walk walk = games[candidate % GAMES].walk;
    bool is_branch = candidate >= CONTENDERS * GAMES;
    if (is_branch) {
        // One length for a whole warp keeps its threads busy.
        int plies = Rng(~seed, warp_index()).between(SHORTEST_BRANCH, LONGEST_BRANCH);
        for (int ply = 0; ply < plies && walk.trail.is_usable; ply++)
            walk.stray(!rng.percent(BLIND_PERCENT), rng);
    } else {
        walk.trail.is_usable = contender_moves[candidate].exists();
        if (walk.trail.is_usable) walk.play(contender_moves[candidate]);
    }
    if (!is_branch || !rng.percent(UNSETTLED_PERCENT) || walk.board.in_check()) walk.settle(rng);
    candidate_boards[candidate] = walk.board;
    candidate_trails[candidate] = walk.trail;
}

// A thread for each candidate.
KERNEL keep_samples(u32 seed) {
    int candidate = thread_index();
    Rng rng(seed, candidate);
    int score = candidate_scores[candidate];
    float lopsidedness = float(score) / LOPSIDED_CP;
    bool is_kept = candidate_trails[candidate].is_usable && abs(score) <= MAX_CP
                   && (candidate >= CONTENDERS * GAMES || rng.percent(CONTENDER_PERCENT))
                   && rng.fraction() * (1 + lopsidedness * lopsidedness) < 1;
    if (is_kept) add_to_window(candidate_boards[candidate], score);
}

// A thread for each game.
KERNEL pick_moves(u32 seed) {
    Game& game = games[thread_index()];
    int pieces = game.walk.board.piece_count();
    int decided_cp = game.decided_cp + game.decided_cp * WIDENING_PERCENT * (32 - pieces) / (32 * 100);
    int best = -1;
    int best_merit = 0;
    for (int candidate = thread_index(); candidate < CONTENDERS * GAMES; candidate += GAMES) {
        Trail trail = candidate_trails[candidate];
        int score = trail.is_turned ? -candidate_scores[candidate] : candidate_scores[candidate];
        int merit = score + game.taste_for(candidate_boards[candidate], candidate_scores[candidate]);
        if (trail.is_usable && abs(score) <= decided_cp && (best < 0 || merit > best_merit)) {
            best = candidate;
            best_merit = merit;
        }
    }
    if (best < 0) {
        game.setbacks_left--;
        return;
    }
    game.walk = {candidate_boards[best], candidate_trails[best]};
    bool is_drawn = pieces <= ENDING_PIECES && abs(candidate_scores[best]) <= DRAWN_CP;
    bool is_agreed = is_drawn && Rng(seed, thread_index()).percent(DRAW_PERCENT);
    if (is_agreed || game.walk.trail.stalled_plies >= STALLED_PLIES) game.setbacks_left = 0;
}
