// The optimiser: the trainer's AdamW, whose values `train/adam.rs`, `head.rs` and `tile.rs` explain. A run
// here has many more steps, so the weights decay half as fast.
//
// A weight that must fit a byte is rounded up or down at random, so that it comes to rest at its best value,
// not on the edge between two bytes. At the end, those within `snap` of a byte stay on it, and as that grows,
// the others make up for their errors.

constexpr float MEAN_DECAY = 0.9f;
constexpr float SQUARE_DECAY = 0.995f;
constexpr float EPSILON = 1e-8f;
constexpr float RARE_SQUARE = 30;
constexpr float WEIGHT_DECAY = 0.01f;
constexpr float OWN_DECAY = 0.025f;
constexpr float TAIL_DECAY = 0.005f;
constexpr float PLACEMENT_HASTE = 0.5f;
constexpr float COUPLE_HASTE = 0.75f;
constexpr float SPARSE_HASTE = 1.25f;
constexpr float TAIL_HASTE = 2.5f;
constexpr float WEIGHT_LIMIT = 127.0f / ACTIVATION_ONE;
constexpr float BIAS_LIMIT = 4;
constexpr float TAIL_LIMIT = 8;
constexpr float TYPICAL_BLAME = 22;
constexpr float LARGEST_SCALE = 10000;
constexpr float GAUGE_RATE = 0.1f;
constexpr int SPARSE_WEIGHTS = WIDTH * LANES;
constexpr int TAIL_WEIGHTS = sizeof(Tail) / sizeof(float);

struct Moments {
    float mean;
    float square;

    // The weight after a step. The rate's warm-up stands in for Adam's correction of the first moments.
    __device__ float step(float weight, float gradient, float rate, float decay) {
        mean += (1 - MEAN_DECAY) * (gradient - mean);
        square += (1 - SQUARE_DECAY) * (gradient * gradient - square);
        return weight * (1 - rate * decay) - rate * mean / (sqrtf(square) + EPSILON);
    }
};

struct alignas(16) Share {
    float units[SHARE];
};

// A row has one second moment, and time passes for it only in the batches that use it.
struct RowSquare {
    float square;
    // How far `square` has come from its start at zero.
    float filled;
};

// A row's weights are the sum of its own and its family's.
__device__ Share own_weights[INPUTS][LANES];
__device__ Share own_means[INPUTS][LANES];
__device__ RowSquare own_squares[INPUTS];
__device__ Share family_weights[FAMILIES][LANES];
__device__ Share family_means[FAMILIES][LANES];
__device__ RowSquare family_squares[FAMILIES];
// Whether any board has had the input. If none has, its row stays zero, which costs nothing in a compressed
// file.
__device__ bool is_met[INPUTS];
// What makes the gradients of all units of one scale.
__device__ Share evening[LANES];
__device__ Moments bias_moments[WIDTH];
__device__ Moments sparse_moments[HEADS * SPARSE_WEIGHTS];
__device__ Moments tail_moments[HEADS * TAIL_WEIGHTS];

// These two take a weight on the scale of bytes.
__device__ bool is_snapped(float weight, float snap) { return fabsf(weight - rintf(weight)) < snap; }

__device__ int to_byte(float weight, float snap, u8 dither) {
    return within(is_snapped(weight, snap) ? rintf(weight) : floorf(weight + (dither + 0.5f) / 256), 127);
}

// Takes in a row's gradient, and returns this lane's share of its running mean.
__device__ Share update_means(Share& stored, RowSquare& row, Share gradient) {
    Share factors = evening[lane_index()];
    float square = 0;
    UNROLL for (int unit = 0; unit < SHARE; unit++) {
        gradient.units[unit] *= factors.units[unit];
        square += gradient.units[unit] * gradient.units[unit];
    }
    RowSquare next = row;
    next.square += (1 - SQUARE_DECAY) * (warp_sum(square) / WIDTH - next.square);
    next.filled += (1 - SQUARE_DECAY) * (1 - next.filled);
    __syncwarp();
    row = next;
    float weight = (1 - MEAN_DECAY) / sqrtf(next.square / next.filled + RARE_SQUARE);
    Share means = stored;
    UNROLL for (int unit = 0; unit < SHARE; unit++)
        means.units[unit] = MEAN_DECAY * means.units[unit] + weight * gradient.units[unit];
    return stored = means;
}

// One block, with a thread for each unit.
KERNEL descend_biases(float rate) {
    int unit = threadIdx.x;
    Gauge gauge = gauges[unit];
    // Weighing each blame by its size ignores the zeros of a unit that is seldom on.
    float correction =
        powf(TYPICAL_BLAME * (gauge.sizes + 1) / (gauge.squares + TYPICAL_BLAME / 2), GAUGE_RATE);
    float mean_square =
        gauge.mean_square + GAUGE_RATE * (gauge.squares / (gauge.count + 1) - gauge.mean_square);
    gauges[unit] = {fminf(gauge.scale * correction, LARGEST_SCALE), mean_square};
    evening[unit / SHARE].units[unit % SHARE] = 1 / sqrtf(mean_square + 1);
    first_bias[unit] = within(bias_moments[unit].step(first_bias[unit], gauge.sum, rate, 0), BIAS_LIMIT);
}

// A warp for each family.
KERNEL descend_families(float rate) {
    int family = warp_index();
    if (family >= FAMILIES) return;
    Share gradient;
    float size = 0;
    UNROLL for (int unit = 0; unit < SHARE; unit++) {
        gradient.units[unit] = family_gradients[family][unit][lane_index()];
        family_gradients[family][unit][lane_index()] = 0;
        size += fabsf(gradient.units[unit]);
    }
    if (warp_sum(size) == 0) return;
    Share means = update_means(family_means[family][lane_index()], family_squares[family], gradient);
    UNROLL for (int unit = 0; unit < SHARE; unit++) {
        float& weight = family_weights[family][lane_index()].units[unit];
        weight = within(weight * (1 - rate * WEIGHT_DECAY) - rate * means.units[unit], WEIGHT_LIMIT);
    }
}

__device__ void quantise_row(int input, const Share& own, const Share& family, float snap, u64 dither) {
    store_share(quantised_rows[input], [&](int unit) {
        return BYTE_BIAS
               + to_byte((own.units[unit] + family.units[unit]) * ACTIVATION_ONE, snap, dither >> 8 * unit);
    });
}

// Any number of warps.
KERNEL descend_rows(u32 seed, float rate, float snap) {
    Rng rng(seed, thread_index());
    for (int input = warp_index(); input < INPUTS; input += warp_count()) {
        Span span = runs_of_input[input];
        if (span.count == 0) continue;
        Share gradient = {};
        UNROLL_BY(4)
        for (int run = span.first; run < span.first + span.count; run++) {
            RunShare share = run_gradients[run][lane_index()];
            UNROLL for (int unit = 0; unit < SHARE; unit++)
                gradient.units[unit] += share.sums[unit];
        }
        Share own = own_weights[input][lane_index()];
        Share family = family_weights[family_of[input]][lane_index()];
        Share means = update_means(own_means[input][lane_index()], own_squares[input], gradient);
        float own_rate = rate * (input < OWN_KING ? PLACEMENT_HASTE : COUPLE_HASTE);
        UNROLL for (int unit = 0; unit < SHARE; unit++) {
            float& weight = own.units[unit];
            if (is_snapped((weight + family.units[unit]) * ACTIVATION_ONE, snap)) continue;
            weight =
                within(weight * (1 - own_rate * OWN_DECAY) - own_rate * means.units[unit], 2 * WEIGHT_LIMIT);
        }
        own_weights[input][lane_index()] = own;
        is_met[input] = true;
        quantise_row(input, own, family, snap, rng.bits());
    }
}

// A thread for each weight of the sparse layers.
KERNEL descend_sparse(u32 seed, float rate, float snap) {
    int index = thread_index();
    float& weight = (&sparse_weights[0][0][0][0])[index];
    float& gradient = (&sparse_gradients[0][0][0][0])[index];
    float next = sparse_moments[index].step(weight, gradient, rate * SPARSE_HASTE, WEIGHT_DECAY);
    if (!is_snapped(weight * SPARSE_WEIGHT_ONE, snap)) weight = within(next, 127 / SPARSE_WEIGHT_ONE);
    gradient = 0;
    (&quantised_sparse[0][0][0][0])[index] =
        to_byte(weight * SPARSE_WEIGHT_ONE, snap, Rng(seed, index).bits());
}

// A thread for each weight of the tails.
KERNEL descend_tails(float rate) {
    int index = thread_index();
    if (index >= HEADS * TAIL_WEIGHTS) return;
    int head = index / TAIL_WEIGHTS;
    float& weight = reinterpret_cast<float*>(tails)[index];
    float& gradient = reinterpret_cast<float*>(tail_gradients)[index];
    if (&weight == &tails[head].output_bias) weight += best_shift(head);
    else
        weight =
            within(tail_moments[index].step(weight, gradient, rate * TAIL_HASTE, TAIL_DECAY), TAIL_LIMIT);
    gradient = 0;
}

// Rounds every weight to the nearest byte, for measuring and saving. Any number of warps.
KERNEL round_weights() {
    constexpr float ALWAYS = 1;
    for (int input = warp_index(); input < INPUTS; input += warp_count()) {
        if (is_met[input])
            quantise_row(input, own_weights[input][lane_index()],
                         family_weights[family_of[input]][lane_index()], ALWAYS, 0);
    }
    for (int index = thread_index(); index < HEADS * SPARSE_WEIGHTS; index += warp_count() * LANES) {
        (&quantised_sparse[0][0][0][0])[index] =
            to_byte((&sparse_weights[0][0][0][0])[index] * SPARSE_WEIGHT_ONE, ALWAYS, 0);
    }
}
