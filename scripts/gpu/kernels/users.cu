// The first layer's gradients. The views that were kept are sorted by their inputs, so that each input reads
// its users' blames; adding each view's blames to its inputs would take far more atomic operations.

// A common input is counted in several places, or all threads would wait for one.
constexpr int COUNTERS = 8;
// So many bytes can be added up in sixteen bits.
constexpr int LONGEST_RUN = 256;
constexpr int MOST_USES = 2 * BATCH * MOST_INPUTS;
constexpr int MOST_RUNS = INPUTS + MOST_USES / LONGEST_RUN;
static_assert(2 * BATCH / COUNTERS <= 1 << 16, "a rank has sixteen bits");

struct Span {
    int first;
    int count;
};

// Some users of one input.
struct Run {
    int input;
    Span users;
};

struct alignas(16) RunShare {
    short sums[SHARE];
};

struct Totals {
    int uses;
    int runs;
};

__device__ u16 family_of[INPUTS];

__device__ int use_counts[COUNTERS][INPUTS];
__device__ int use_starts[COUNTERS][INPUTS];
__device__ u16 use_ranks[BATCH][2][MOST_INPUTS];
__device__ Totals totals;
__device__ int users[MOST_USES];
__device__ Run runs[MOST_RUNS];
__device__ Span runs_of_input[INPUTS];
__device__ RunShare run_gradients[MOST_RUNS][LANES];
__device__ float family_gradients[FAMILIES][SHARE][LANES];

// Calls `visit(view, counter, input, rank)` for each input of this warp's sample, if that was kept.
template <class Visit>
__device__ void for_each_use(Visit visit) {
    int sample = warp_index();
    int count = is_kept[sample] ? input_counts[sample] : 0;
    for (int use = lane_index(); use < 2 * count; use += LANES) {
        int viewer = use >= count;
        int index = use - viewer * count;
        visit(2 * sample + viewer, sample % COUNTERS, batch_inputs[sample][viewer][index],
              use_ranks[sample][viewer][index]);
    }
}

// A warp for each sample.
KERNEL count_uses() {
    for_each_use(
        [](int, int counter, int input, u16& rank) { rank = atomicAdd(&use_counts[counter][input], 1); });
}

// A thread for each input.
KERNEL plan_runs() {
    int input = thread_index();
    int counts[COUNTERS];
    int uses = 0;
    UNROLL for (int counter = 0; counter < COUNTERS; counter++) {
        counts[counter] = input < INPUTS ? use_counts[counter][input] : 0;
        uses += counts[counter];
    }
    int run_count = (uses + LONGEST_RUN - 1) / LONGEST_RUN;
    int first_use = reserve(&totals.uses, uses);
    int first_run = reserve(&totals.runs, run_count);
    if (input >= INPUTS) return;
    runs_of_input[input] = {first_run, run_count};
    for (int run = 0; run < run_count; run++) {
        runs[first_run + run] = {input,
                                 {first_use + run * LONGEST_RUN, min(uses - run * LONGEST_RUN, LONGEST_RUN)}};
    }
    UNROLL for (int counter = 0; counter < COUNTERS; counter++) {
        use_starts[counter][input] = first_use;
        use_counts[counter][input] = 0;
        first_use += counts[counter];
    }
}

// A warp for each sample.
KERNEL sort_uses() {
    for_each_use(
        [](int view, int counter, int input, u16& rank) { users[use_starts[counter][input] + rank] = view; });
}

// Any number of warps.
KERNEL sum_runs() {
    for (int index = warp_index(); index < totals.runs; index += warp_count()) {
        Run run = runs[index];
        int sums[SHARE];
        add_rows(units, users + run.users.first, run.users.count, sums);
        RunShare share;
        UNROLL for (int unit = 0; unit < SHARE; unit++) {
            share.sums[unit] = sums[unit];
            atomicAdd(&family_gradients[family_of[run.input]][unit][lane_index()], float(sums[unit]));
        }
        run_gradients[index][lane_index()] = share;
    }
}
