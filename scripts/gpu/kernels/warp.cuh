// What all kernels use: places in the grid, sums across a warp, and random numbers.

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;

#define KERNEL extern "C" __global__ void
#define PRAGMA(text) _Pragma(#text)
#define UNROLL PRAGMA(unroll)
#define UNROLL_BY(times) PRAGMA(unroll times)

constexpr int WARPS_IN_BLOCK = BLOCK / LANES;
constexpr u32 ALL_LANES = 0xffffffff;

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int warp_index() { return thread_index() / LANES; }
__device__ int warp_count() { return gridDim.x * blockDim.x / LANES; }
__device__ int lane_index() { return threadIdx.x % LANES; }

template <class T>
__device__ T from_lane(T value, int lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}

__device__ float warp_sum(float value) {
    UNROLL for (int distance = 1; distance < LANES; distance *= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

// The sum over this lane and those before it.
__device__ int running_sum(int value) {
    UNROLL for (int distance = 1; distance < LANES; distance *= 2) {
        int earlier = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_index() >= distance ? earlier : 0;
    }
    return value;
}

// Takes room for each lane's items at the end of a list, and returns where this lane's begin.
__device__ int reserve(int* length, int items) {
    int end = running_sum(items);
    int first = lane_index() == LANES - 1 ? atomicAdd(length, end) : 0;
    return from_lane(first, LANES - 1) + end - items;
}

__device__ float within(float value, float limit) { return fminf(fmaxf(value, -limit), limit); }
__device__ int clamp(int value, int low, int high) { return min(max(value, low), high); }

// The generator is SplitMix64, by Steele, Lea and Flood.
struct Rng {
    u64 state;

    __device__ Rng(u32 seed, u32 stream) : state(u64(seed) << 32 | stream) { state = bits(); }

    __device__ u64 bits() {
        u64 mixed = state += 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return mixed ^ mixed >> 31;
    }

    __device__ u32 below(u32 end) { return (bits() >> 32) * end >> 32; }
    __device__ int between(int low, int high) { return low + int(below(high - low + 1)); }
    __device__ bool percent(int chance) { return int(below(100)) < chance; }
    // Neither 0 nor 1.
    __device__ float fraction() { return (u32(bits() >> 41) + 0.5f) / (1 << 23); }
};
