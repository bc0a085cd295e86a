// The teacher's scores for many boards, exactly as `label/direct/evaluator.rs` in the trainer computes them.
//
// Its first layer is far larger than any cache, but one tile of it, for one place of the king, fits in a
// block's shared memory. So each side's view of each board is sorted by that place.

constexpr int KING_PLACES = 32;
constexpr int TEACHER_HEADS = 8;
constexpr int TEACHER_UNITS = 16;
constexpr int TEACHER_ONE = 127;
constexpr int TEACHER_WEIGHT_ONE = 64;
// The first layer's last unit skips the other layers, and this is its 1 in the output.
constexpr long long TEACHER_OUTPUT_ONE = 9600;
// A tile has 64 products, and these lanes share them.
constexpr int TEAM = 8;
// By the king's place, the viewer and the number of pieces.
constexpr int BINS = KING_PLACES * 2 * 32;

// Of the first factors, and then of the second. A word has two: 65,536 times the later, plus the earlier.
__device__ int4 teacher_biases[TEACHER_TILES][2 * TEAM];
__device__ int4 teacher_rows[KING_PLACES][TEACHER_TILES][INPUTS_PER_KING * 2 * TEAM];
__device__ int teacher_shortcuts[KING_PLACES][INPUTS_PER_KING][TEACHER_HEADS];
__device__ int teacher_first_biases[TEACHER_HEADS][TEACHER_UNITS];
// A word has the weights of four inputs.
__device__ int teacher_first_weights[TEACHER_HEADS][2][TEACHER_TILES][TEAM][2][TEACHER_UNITS];
__device__ int teacher_second_biases[TEACHER_HEADS][2 * TEACHER_UNITS];
__device__ int teacher_second_weights[TEACHER_HEADS][TEACHER_UNITS / 2][2 * TEACHER_UNITS];
__device__ int teacher_output_biases[TEACHER_HEADS];
__device__ signed char teacher_output_weights[TEACHER_HEADS][2 * TEACHER_UNITS];
__device__ float teacher_output_per_pawn;

__device__ Board candidate_boards[CANDIDATES];
__device__ short candidate_scores[CANDIDATES];

// Two inputs to a word. Input 0 pads the list: no board has a pawn on a1, and its row is made zero.
struct alignas(16) TeacherView {
    u32 pairs[16];
};

__device__ int bin_sizes[BINS];
__device__ int bin_starts[BINS + 1];
// By candidate and viewer: first the place in the view's bin, and then that among all views.
__device__ int view_places[CANDIDATES][2];
__device__ int view_shortcuts[CANDIDATES][2];
__device__ TeacherView sorted_views[2 * CANDIDATES];
__device__ int view_sums[2 * CANDIDATES][TEACHER_UNITS];

extern __shared__ int4 tile_rows[];

__device__ int teacher_head(int pieces) { return (pieces - 1) / 4; }

struct TeacherViewpoint {
    int flip;
    int place;
    int bin;

    __device__ TeacherViewpoint(const Board& board, int viewer) {
        int king = board.king(viewer);
        flip = 56 * viewer + (king % 8 < 4 ? 7 : 0);
        place = KING_PLACES - 1 - ((king ^ flip) / 8 * 4 + (king ^ flip) % 4);
        bin = (place * 2 + viewer) * 32 + board.piece_count() - 1;
    }
};

// A thread for each view.
KERNEL count_views() {
    int candidate = thread_index() / 2;
    int viewer = thread_index() % 2;
    view_places[candidate][viewer] =
        atomicAdd(&bin_sizes[TeacherViewpoint(candidate_boards[candidate], viewer).bin], 1);
}

// One block.
KERNEL place_bins() {
    if (warp_index() > 0) return;
    int total = 0;
    for (int bin = lane_index(); bin < BINS; bin += LANES) {
        bin_starts[bin + 1] = total + running_sum(bin_sizes[bin]);
        bin_sizes[bin] = 0;
        total = from_lane(bin_starts[bin + 1], LANES - 1);
    }
}

// A thread for each view.
KERNEL sort_views() {
    int candidate = thread_index() / 2;
    int viewer = thread_index() % 2;
    Board board = candidate_boards[candidate];
    TeacherViewpoint viewpoint(board, viewer);
    TeacherView view = {};
    int shortcut = 0;
    u64 squares = board.occupied();
    UNROLL for (int slot = 0; slot < 32; slot++) {
        if (!squares) break;
        int square = first_square(squares);
        squares &= squares - 1;
        int role = board.role_at(square);
        bool is_theirs = role != KING && has(board.theirs, square) != viewer;
        int input = (2 * role + is_theirs) * 64 + (square ^ viewpoint.flip);
        view.pairs[slot / 2] |= input << slot % 2 * 16;
        shortcut += teacher_shortcuts[viewpoint.place][input][teacher_head(board.piece_count())];
    }
    view_shortcuts[candidate][viewer] = shortcut;
    sorted_views[view_places[candidate][viewer] += bin_starts[viewpoint.bin]] = view;
}

// Clips two pairs of factors, and gives their products as two bytes.
__device__ u32 multiply_pairs(int first, int second) {
    auto earlier = [](int word) { return clamp(short(word), 0, TEACHER_ONE); };
    auto later = [](int word) { return clamp((word + 0x8000) >> 16, 0, TEACHER_ONE); };
    return (earlier(first) * earlier(second) >> 7) | (later(first) * later(second) >> 7) << 8;
}

// This lane's eight products of a view, as two words.
__device__ int2 teacher_products(const TeacherView& view, int pieces, const int4* biases, int member) {
    int4 factors[2] = {biases[member], biases[TEAM + member]};
    UNROLL for (int pair = 0; pair < 16; pair++) {
        if (2 * pair >= pieces) break;
        UNROLL for (int half = 0; half < 2; half++) {
            int4 a = tile_rows[(view.pairs[pair] & 0xffff) * 2 * TEAM + half * TEAM + member];
            int4 b = tile_rows[(view.pairs[pair] >> 16) * 2 * TEAM + half * TEAM + member];
            int4& sum = factors[half];
            sum = {sum.x + a.x + b.x, sum.y + a.y + b.y, sum.z + a.z + b.z, sum.w + a.w + b.w};
        }
    }
    auto [first, second] = factors;
    return {int(multiply_pairs(first.x, second.x) | multiply_pairs(first.y, second.y) << 16),
            int(multiply_pairs(first.z, second.z) | multiply_pairs(first.w, second.w) << 16)};
}

// Adds up a team's sums by halves. Each member is left with two, of the units `member` and `TEAM + member`.
__device__ void sum_over_team(int (&sums)[2][TEAM], int member) {
    UNROLL for (int half = TEAM / 2; half >= 1; half /= 2) {
        bool is_upper = member & half;
        UNROLL for (int group = 0; group < 2; group++) {
            UNROLL for (int unit = 0; unit < half; unit++) {
                int kept = is_upper ? sums[group][half + unit] : sums[group][unit];
                int given = is_upper ? sums[group][unit] : sums[group][half + unit];
                sums[group][unit] = kept + __shfl_xor_sync(ALL_LANES, given, half);
            }
        }
    }
}

// Adds one tile's part to the sums of some views of one bin.
__device__ void add_tile_to_views(int tile, int bin, int first, int end) {
    int member = threadIdx.x % TEAM;
    int pieces = bin % 32 + 1;
    int weights[2][TEACHER_UNITS];
    UNROLL for (int index = 0; index < 2 * TEACHER_UNITS; index++) {
        weights[index / TEACHER_UNITS][index % TEACHER_UNITS] =
            teacher_first_weights[teacher_head(pieces)][bin / 32 % 2][tile][member][index / TEACHER_UNITS]
                                 [index % TEACHER_UNITS];
    }
    for (int start = first + threadIdx.x / LANES * (LANES / TEAM); start < end; start += blockDim.x / TEAM) {
        int place = start + lane_index() / TEAM;
        TeacherView view = sorted_views[min(place, end - 1)];
        int2 products = teacher_products(view, pieces, teacher_biases[tile], member);
        int sums[2][TEAM];
        UNROLL for (int unit = 0; unit < TEACHER_UNITS; unit++) {
            sums[unit / TEAM][unit % TEAM] =
                __dp4a(products.x, weights[0][unit], __dp4a(products.y, weights[1][unit], 0));
        }
        sum_over_team(sums, member);
        if (place < end) {
            atomicAdd(&view_sums[place][member], sums[0][0]);
            atomicAdd(&view_sums[place][TEAM + member], sums[1][0]);
        }
    }
}

// A block for each tile of each VIEWS_IN_BLOCK views.
KERNEL __launch_bounds__(TEACHER_BLOCK, 1) add_tiles() {
    int tile = blockIdx.x % TEACHER_TILES;
    int first = blockIdx.x / TEACHER_TILES * VIEWS_IN_BLOCK;
    int bin = 0;
    for (int step = BINS / 2; step >= 1; step /= 2) bin += bin_starts[bin + step] <= first ? step : 0;
    for (int loaded = -1; bin < BINS && bin_starts[bin] < first + VIEWS_IN_BLOCK; bin++) {
        if (bin_starts[bin] == bin_starts[bin + 1]) continue;
        int place = bin / (BINS / KING_PLACES);
        if (place != loaded) {
            __syncthreads();
            for (int index = threadIdx.x; index < INPUTS_PER_KING * 2 * TEAM; index += TEACHER_BLOCK) {
                tile_rows[index] = teacher_rows[place][tile][index];
            }
            __syncthreads();
            loaded = place;
        }
        add_tile_to_views(tile, bin, max(first, bin_starts[bin]),
                          min(first + VIEWS_IN_BLOCK, bin_starts[bin + 1]));
    }
}

// A thread for each candidate.
KERNEL finish_scores() {
    int candidate = thread_index();
    int head = teacher_head(candidate_boards[candidate].piece_count());
    auto clip = [](int sum) { return clamp(sum / TEACHER_WEIGHT_ONE, 0, TEACHER_ONE); };
    auto first_sum = [&](int unit) {
        const int* places = view_places[candidate];
        return teacher_first_biases[head][unit] + view_sums[places[0]][unit] + view_sums[places[1]][unit];
    };
    constexpr int LAST = TEACHER_UNITS - 1;
    int quads[TEACHER_UNITS / 2] = {};
    UNROLL for (int unit = 0; unit < LAST; unit++) {
        long long sum = first_sum(unit);
        quads[unit / 4] |= int(min(sum * sum >> 19, (long long)TEACHER_ONE)) << unit % 4 * 8;
        quads[(LAST + unit) / 4] |= clip(sum) << (LAST + unit) % 4 * 8;
    }
    int output =
        teacher_output_biases[head] + (view_shortcuts[candidate][0] - view_shortcuts[candidate][1]) / 2;
    output += first_sum(LAST) * TEACHER_OUTPUT_ONE / (TEACHER_ONE * TEACHER_WEIGHT_ONE);
    for (int unit = 0; unit < 2 * TEACHER_UNITS; unit++) {
        int sum = teacher_second_biases[head][unit];
        UNROLL for (int quad = 0; quad < TEACHER_UNITS / 2; quad++) {
            sum = __dp4a(quads[quad], teacher_second_weights[head][quad][unit], sum);
        }
        output += clip(sum) * teacher_output_weights[head][unit];
    }
    candidate_scores[candidate] = short(roundf(100.0f * output / teacher_output_per_pawn));
}
