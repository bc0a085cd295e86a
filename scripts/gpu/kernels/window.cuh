// The window: for each head, a ring of the latest samples, from which batches are drawn.

struct Window {
    Board* boards;
    short* scores;
    // Where each head's ring begins, and then the end of the last.
    u64 starts[HEADS + 1];
    // The samples that each has had.
    u64 arrivals[HEADS];

    __device__ u64 size(int head) const { return starts[head + 1] - starts[head]; }
};

__device__ Window window;

__device__ int head_of(const Board& board) { return min((board.piece_count() - 2) / 4, HEADS - 1); }

__device__ void add_to_window(const Board& board, int score) {
    int head = head_of(board);
    u64 slot = window.starts[head] + atomicAdd(&window.arrivals[head], u64(1)) % window.size(head);
    window.boards[slot] = board;
    window.scores[slot] = score;
}

// The head whose samples fill each block of a batch.
__device__ u8 head_of_block[BATCH / BLOCK];
__device__ Board batch_boards[BATCH];
__device__ short batch_scores[BATCH];

// A thread for each sample.
KERNEL draw_batch(u32 seed) {
    int head = head_of_block[blockIdx.x];
    u64 slot =
        window.starts[head] + Rng(seed, thread_index()).below(min(window.arrivals[head], window.size(head)));
    batch_boards[thread_index()] = window.boards[slot];
    batch_scores[thread_index()] = window.scores[slot];
}
