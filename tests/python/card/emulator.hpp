// As much of CUDA as the trainer's kernels use, on one processor core. A block's threads take turns as
// coroutines.

// A fortified jump refuses to change stacks.
#undef _FORTIFY_SOURCE
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#define __device__
#define __global__
#define __launch_bounds__(...)
#define __shared__ thread_local

using std::abs, std::max, std::min;

struct int2 {
    int x, y;
};
struct alignas(8) uint2 {
    unsigned x, y;
};
struct alignas(16) int4 {
    int x, y, z, w;
};
struct alignas(16) float4 {
    float x, y, z, w;
};
struct {
    int x;
} threadIdx, blockIdx, blockDim, gridDim;

thread_local int4 tile_rows[227 * 1024 / sizeof(int4)];

namespace emulator {
constexpr int MOST_THREADS = 1024;

// Where each thread waits, and the scheduler. Unlike `swapcontext`, a jump makes no system call.
jmp_buf threads[MOST_THREADS], scheduler;
alignas(16) char stacks[MOST_THREADS][32 * 1024];
bool is_running[MOST_THREADS];
std::function<void()> kernel;

[[gnu::noinline]] void hand_over(jmp_buf from, jmp_buf to) {
    if (!_setjmp(from)) _longjmp(to, 1);
}

struct Barrier {
    int waiting = 0;
    unsigned passed = 0;

    void wait(int threads_in_all) {
        unsigned turn = passed;
        if (++waiting == threads_in_all) {
            waiting = 0;
            passed++;
        }
        while (passed == turn) hand_over(threads[threadIdx.x], scheduler);
    }
} block_barrier, warp_barriers[MOST_THREADS / 32];

void serve() {
    for (;;) {
        hand_over(threads[threadIdx.x], scheduler);
        kernel();
        is_running[threadIdx.x] = false;
    }
}

[[gnu::noinline]] void start_thread() {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = stacks[threadIdx.x];
    context.uc_stack.ss_size = sizeof stacks[0];
    makecontext(&context, serve, 0);
    if (!_setjmp(scheduler)) setcontext(&context);
}

void launch(int blocks, int block, std::function<void()> body) {
    kernel = body;
    gridDim.x = blocks;
    blockDim.x = block;
    for (threadIdx.x = 0; threadIdx.x < block; threadIdx.x++) start_thread();
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
        std::fill_n(is_running, block, true);
        while (std::count(is_running, is_running + block, true)) {
            for (threadIdx.x = 0; threadIdx.x < block; threadIdx.x++) {
                if (is_running[threadIdx.x]) hand_over(scheduler, threads[threadIdx.x]);
            }
        }
    }
}
}  // namespace emulator

void __syncthreads() { emulator::block_barrier.wait(blockDim.x); }
void __syncwarp() { emulator::warp_barriers[threadIdx.x / 32].wait(32); }

template <class T>
T __shfl_sync(unsigned, T value, int lane) {
    // With two sets in turn, a quick lane cannot overwrite what a slow one has yet to read.
    static T sets[2][emulator::MOST_THREADS];
    T* values = sets[emulator::warp_barriers[threadIdx.x / 32].passed % 2];
    values[threadIdx.x] = value;
    __syncwarp();
    return values[threadIdx.x / 32 * 32 + lane];
}

template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int bits) {
    return __shfl_sync(lanes, value, threadIdx.x % 32 ^ bits);
}

template <class T>
T __shfl_up_sync(unsigned lanes, T value, int distance) {
    int lane = threadIdx.x % 32;
    return __shfl_sync(lanes, value, lane >= distance ? lane - distance : lane);
}

template <class T>
T atomicAdd(T* sum, T term) {
    T before = *sum;
    *sum += term;
    return before;
}

int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
int __ffsll(unsigned long long bits) { return __builtin_ffsll(bits); }

unsigned long long __brevll(unsigned long long bits) {
    bits = (bits >> 1 & 0x5555555555555555) | (bits & 0x5555555555555555) << 1;
    bits = (bits >> 2 & 0x3333333333333333) | (bits & 0x3333333333333333) << 2;
    bits = (bits >> 4 & 0x0f0f0f0f0f0f0f0f) | (bits & 0x0f0f0f0f0f0f0f0f) << 4;
    return __builtin_bswap64(bits);
}

unsigned __byte_perm(unsigned low, unsigned high, unsigned selectors) {
    unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int byte = 0; byte < 4; byte++)
        result |= (bytes >> 8 * (selectors >> 4 * byte & 7) & 255) << 8 * byte;
    return result;
}

int __dp4a(int first, int second, int sum) {
    for (int shift = 0; shift < 32; shift += 8)
        sum += (signed char)(first >> shift) * (signed char)(second >> shift);
    return sum;
}
