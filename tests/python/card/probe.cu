// Lets the tests see the moves of the first board of a batch.

struct alignas(16) ProbedMove {
    Board after;
    int code;
    int gain;
    float log_odds;
};

__device__ ProbedMove probed_moves[256];
__device__ int probed_count;

KERNEL probe_moves() {
    if (thread_index() > 0) return;
    Board board = batch_boards[0];
    Scene scene(board, NO_SQUARE);
    probed_count = 0;
    for_each_move(board, false, [&](int role, Move move) {
        Board after = board;
        after.play(move);
        probed_moves[probed_count++] = {after, move.code, exchange_gain(board, role, move),
                                        scene.log_odds(role, move)};
    });
}
