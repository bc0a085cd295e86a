// The student's way forward, on quantised weights as in the engine.

constexpr int PRODUCTS = WIDTH / 2;
constexpr float PRODUCT_ONE = 128;
// The loss is the trainer's: see `train/loss.rs`.
constexpr float RAW_PULL = 0.002f;
// A lane has so many units of a row.
constexpr int SHARE = 8;
static_assert(WIDTH == SHARE * LANES && WIDTH == BLOCK,
              "a warp has a row, and a block has a thread for each product");

union Row {
    u8 units[WIDTH];
    uint2 shares[LANES];
};

// As in a network's file. Each layer of a head has a unit for each lane.
struct Tail {
    float sparse_bias[LANES];
    float dense[2][LANES][LANES];
    float dense_bias[LANES];
    float output[LANES];
    float shortcut[LANES];
    float output_bias;
    float padding[15];
};

// What a sample leaves for the way back.
struct Trace {
    float sparse[LANES];
    float dense[LANES];
};

// How the loss changes with the output. The curvature is the Gauss-Newton estimate.
struct Slope {
    float gradient;
    float curvature;
};

// Sums over one head's samples.
struct Tally {
    float samples;
    float loss;
    float error;
    Slope slope;
};

__device__ Row quantised_rows[INPUTS];
__device__ float first_bias[WIDTH];
// By quad of products, unit and product.
__device__ alignas(4) signed char quantised_sparse[HEADS][WIDTH / 4][LANES][4];
__device__ Tail tails[HEADS];

__device__ int input_counts[BATCH];
__device__ int batch_inputs[BATCH][2][MOST_INPUTS];
// By sample and view: the clipped units, which the way back replaces with their blames.
__device__ Row units[2 * BATCH];
__device__ Trace traces[BATCH];
__device__ Slope slopes[BATCH];
__device__ float outputs[BATCH];
__device__ Tally tallies[HEADS];

// This lane's share of the sum of at most 256 rows of biased bytes.
__device__ void add_rows(const Row* rows, const int* list, int count, int (&sums)[SHARE]) {
    u32 words[2] = {};
    u32 odd_bytes[2] = {};
    UNROLL_BY(8)
    for (int index = 0; index < count; index++) {
        uint2 share = rows[list[index]].shares[lane_index()];
        words[0] += share.x;
        words[1] += share.y;
        odd_bytes[0] += __byte_perm(share.x, 0, 0x4341);
        odd_bytes[1] += __byte_perm(share.y, 0, 0x4341);
    }
    UNROLL for (int unit = 0; unit < SHARE; unit++) {
        u32 odd = odd_bytes[unit / 4];
        u32 pair = unit % 2 ? odd : words[unit / 4] - (odd << 8);
        sums[unit] = int(pair >> unit / 2 % 2 * 16 & 0xffff) - BYTE_BIAS * count;
    }
}

// Packs this lane's share of a row from `byte(unit)`.
template <class Byte>
__device__ void store_share(Row& row, Byte byte) {
    u32 words[2] = {};
    UNROLL for (int unit = 0; unit < SHARE; unit++)
        words[unit / 4] |= u32(byte(unit)) << unit % 4 * 8;
    row.shares[lane_index()] = {words[0], words[1]};
}

// A warp for each sample.
KERNEL run_first_layer() {
    __shared__ int lists_by_warp[WARPS_IN_BLOCK][2][MOST_INPUTS];
    auto& lists = lists_by_warp[threadIdx.x / LANES];
    int sample = warp_index();
    int count = list_inputs(Board(batch_boards[sample]), lists);
    input_counts[sample] = count;
    for (int viewer = 0; viewer < 2; viewer++) {
        for (int index = lane_index(); index < count; index += LANES)
            batch_inputs[sample][viewer][index] = lists[viewer][index];
        int sums[SHARE];
        add_rows(quantised_rows, lists[viewer], count, sums);
        store_share(units[2 * sample + viewer], [&](int unit) {
            int bias = rintf(first_bias[lane_index() * SHARE + unit] * ACTIVATION_ONE);
            return clamp(sums[unit] + bias, 0, ACTIVATION_ONE);
        });
    }
}

__device__ int product(int first, int second) { return first * second >> 8; }
__device__ float clipped(float unit) { return fminf(fmaxf(unit, 0), 1); }
__device__ float squared(float unit) { return fminf(unit * unit, 1); }
__device__ float chance(float output) { return 1 / (1 + expf(-SHARPNESS * output)); }

// This lane's unit of the sparse layer. Each lane multiplies one quad of either view.
__device__ float sparse_unit(int sample, int head) {
    int sum = 0;
    UNROLL for (int viewer = 0; viewer < 2; viewer++) {
        const u32* words = reinterpret_cast<const u32*>(units[2 * sample + viewer].units);
        u32 first = words[lane_index()];
        u32 second = words[LANES + lane_index()];
        int quad = 0;
        UNROLL for (int shift = 0; shift < 32; shift += 8)
            quad |= product(first >> shift & 255, second >> shift & 255) << shift;
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            int weights =
                *reinterpret_cast<const int*>(quantised_sparse[head][viewer * LANES + lane][lane_index()]);
            sum = __dp4a(from_lane(quad, lane), weights, sum);
        }
    }
    return tails[head].sparse_bias[lane_index()] + sum / (PRODUCT_ONE * SPARSE_WEIGHT_ONE);
}

// A warp for each sample.
KERNEL run_heads() {
    int sample = warp_index();
    int unit = lane_index();
    int head = head_of(batch_boards[sample]);
    const Tail& tail = tails[head];
    float sparse = sparse_unit(sample, head);
    float dense = tail.dense_bias[unit];
    UNROLL for (int input = 0; input < LANES; input++) {
        float value = from_lane(sparse, input);
        dense += clipped(value) * tail.dense[0][input][unit] + squared(value) * tail.dense[1][input][unit];
    }
    dense = fmaxf(dense, 0);
    traces[sample].sparse[unit] = sparse;
    traces[sample].dense[unit] = dense;
    outputs[sample] = tail.output_bias + warp_sum(dense * tail.output[unit] + sparse * tail.shortcut[unit]);
}

// A thread for each sample. Those of a warp must be of one head.
KERNEL judge_outputs() {
    int sample = thread_index();
    float target = batch_scores[sample] / CENTIPAWNS_PER_OUTPUT;
    float predicted = chance(outputs[sample]);
    float miss = predicted - chance(target);
    float spread = predicted * (1 - predicted);
    Slope slope = {2 * miss * spread + RAW_PULL * within(outputs[sample] - target, 1),
                   2 * SHARPNESS * spread * spread + RAW_PULL};
    slopes[sample] = slope;
    auto add = [](float& total, float term) {
        float sum = warp_sum(term);
        if (lane_index() == 0) atomicAdd(&total, sum);
    };
    Tally& tally = tallies[head_of_block[blockIdx.x]];
    add(tally.samples, 1);
    add(tally.loss, miss * miss);
    add(tally.error, fabsf(slope.gradient));
    add(tally.slope.gradient, slope.gradient);
    add(tally.slope.curvature, slope.curvature);
}
