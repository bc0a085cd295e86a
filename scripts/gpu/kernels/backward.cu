// The way back: from each sample's error to the gradients of the heads, and to the blames of the first
// layer's units. The trainer's `train/loss.rs` and `train/tile.rs` give the reasons for the shift, the
// thinning and the bytes.

constexpr float SHIFT_INERTIA = 2;
constexpr float LEAST_KEPT_ERROR = 1.3f;

// What is known of the size of one unit's blames.
struct Gauge {
    // Takes them to bytes.
    float scale;
    // The mean square of those bytes.
    float mean_square;
    // Over this batch: of the bytes, their sizes and their squares, and how many there are.
    float sum;
    float sizes;
    float squares;
    float count;
};

__device__ float sparse_weights[HEADS][WIDTH / 4][LANES][4];
__device__ float sparse_gradients[HEADS][WIDTH / 4][LANES][4];
__device__ Tail tail_gradients[HEADS];
__device__ Gauge gauges[WIDTH];

__device__ bool is_kept[BATCH];
__device__ float4 sparse_blames[BATCH][LANES / 4];

// The shift of a head's outputs that removes their mean error.
__device__ float best_shift(int head) {
    return -tallies[head].slope.gradient / (tallies[head].slope.curvature + SHIFT_INERTIA);
}

// A sample's error once shifted, or 0 if it is dropped.
__device__ float thinned_error(int sample, int head, Rng& rng) {
    float error = slopes[sample].gradient + best_shift(head) * slopes[sample].curvature;
    float least = LEAST_KEPT_ERROR * tallies[head].error / tallies[head].samples;
    return fabsf(error) > least * rng.fraction() ? copysignf(fmaxf(fabsf(error), least), error) : 0;
}

// A thread for each sample. A warp takes its samples in turn, with a lane for each unit.
KERNEL pass_back_tails(u32 seed) {
    int head = head_of_block[blockIdx.x];
    int unit = lane_index();
    const Tail& tail = tails[head];
    // The dense layer by its own units, as the way back reads it, and then its gradient. The padding spreads
    // the banks.
    __shared__ float dense[2][LANES][LANES + 1];
    auto for_each_weight = [](auto visit) {
        for (int index = threadIdx.x; index < 2 * LANES * LANES; index += BLOCK)
            visit(index / LANES / LANES, index / LANES % LANES, index % LANES);
    };
    for_each_weight([&](int kind, int input, int output) {
        dense[kind][input][output] = tail.dense[kind][input][output];
    });
    __syncthreads();

    Rng rng(seed, thread_index());
    float own_error = thinned_error(thread_index(), head, rng);
    is_kept[thread_index()] = own_error != 0;
    float dense_sums[2][LANES] = {};
    float sparse_bias_sum = 0, dense_bias_sum = 0, output_sum = 0, shortcut_sum = 0;
    for (int lane = 0; lane < LANES; lane++) {
        float error = from_lane(own_error, lane);
        if (error == 0) continue;
        int sample = warp_index() * LANES + lane;
        float sparse = traces[sample].sparse[unit];
        float dense_blame = traces[sample].dense[unit] > 0 ? error * tail.output[unit] : 0;
        float by_clipped = 0, by_squared = 0;
        UNROLL for (int output = 0; output < LANES; output++) {
            float blame = from_lane(dense_blame, output);
            by_clipped += blame * dense[0][unit][output];
            by_squared += blame * dense[1][unit][output];
            dense_sums[0][output] += blame * clipped(sparse);
            dense_sums[1][output] += blame * squared(sparse);
        }
        float blame = error * tail.shortcut[unit] + (sparse > 0 && sparse < 1 ? by_clipped : 0)
                      + (sparse * sparse < 1 ? 2 * sparse * by_squared : 0);
        reinterpret_cast<float*>(sparse_blames[sample])[unit] = blame;
        sparse_bias_sum += blame;
        dense_bias_sum += dense_blame;
        output_sum += error * traces[sample].dense[unit];
        shortcut_sum += error * sparse;
    }

    Tail& gradient = tail_gradients[head];
    atomicAdd(&gradient.sparse_bias[unit], sparse_bias_sum);
    atomicAdd(&gradient.dense_bias[unit], dense_bias_sum);
    atomicAdd(&gradient.output[unit], output_sum);
    atomicAdd(&gradient.shortcut[unit], shortcut_sum);
    for (int warp = 0; warp < WARPS_IN_BLOCK; warp++) {
        __syncthreads();
        if (threadIdx.x / LANES != warp) continue;
        UNROLL for (int index = 0; index < 2 * LANES; index++) {
            float& total = dense[index / LANES][unit][index % LANES];
            total = (warp == 0 ? 0 : total) + dense_sums[index / LANES][index % LANES];
        }
    }
    __syncthreads();
    for_each_weight([&](int kind, int input, int output) {
        atomicAdd(&gradient.dense[kind][input][output], dense[kind][input][output]);
    });
}

// A thread for each sample. A block takes its samples in turn, with a thread for each product.
KERNEL pass_back_products() {
    int head = head_of_block[blockIdx.x];
    int index = threadIdx.x;
    int factors[2] = {index % PRODUCTS, PRODUCTS + index % PRODUCTS};
    __shared__ float4 blames[BLOCK][LANES / 4];
    __shared__ int samples[BLOCK];
    __shared__ int kept;
    if (index == 0) kept = 0;
    __syncthreads();
    int slot = reserve(&kept, is_kept[thread_index()]);
    if (is_kept[thread_index()]) {
        samples[slot] = thread_index();
        UNROLL for (int quad = 0; quad < LANES / 4; quad++)
            blames[slot][quad] = sparse_blames[thread_index()][quad];
    }
    __syncthreads();

    float weights[LANES];
    float weight_sums[LANES] = {};
    UNROLL for (int unit = 0; unit < LANES; unit++)
        weights[unit] = sparse_weights[head][index / 4][unit][index % 4];
    Gauge own[2] = {{gauges[factors[0]].scale}, {gauges[factors[1]].scale}};
    for (slot = 0; slot < kept; slot++) {
        u8* row = units[2 * samples[slot] + index / PRODUCTS].units;
        int values[2] = {row[factors[0]], row[factors[1]]};
        float value = product(values[0], values[1]) / PRODUCT_ONE;
        float product_blame = 0;
        UNROLL for (int quad = 0; quad < LANES / 4; quad++) {
            float4 four = blames[slot][quad];
            float blame[4] = {four.x, four.y, four.z, four.w};
            UNROLL for (int unit = 0; unit < 4; unit++) {
                product_blame += blame[unit] * weights[4 * quad + unit];
                weight_sums[4 * quad + unit] += blame[unit] * value;
            }
        }
        UNROLL for (int half = 0; half < 2; half++) {
            bool is_free = values[half] > 0 && values[half] < ACTIVATION_ONE;
            float blame =
                is_free ? rintf(within(values[1 - half] * product_blame * own[half].scale, 127)) : 0;
            row[factors[half]] = BYTE_BIAS + int(blame);
            own[half].sum += blame;
            own[half].sizes += fabsf(blame);
            own[half].squares += blame * blame;
        }
    }

    UNROLL for (int unit = 0; unit < LANES; unit++)
        atomicAdd(&sparse_gradients[head][index / 4][unit][index % 4], weight_sums[unit]);
    UNROLL for (int half = 0; half < 2; half++) {
        Gauge& gauge = gauges[factors[half]];
        atomicAdd(&gauge.sum, own[half].sum);
        atomicAdd(&gauge.sizes, own[half].sizes);
        atomicAdd(&gauge.squares, own[half].squares);
        atomicAdd(&gauge.count, float(kept));
    }
}
