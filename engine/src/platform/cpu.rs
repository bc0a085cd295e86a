//! Run-time choice of instruction set, so that one binary is fast on a new CPU and runs on an old one.
#![allow(unsafe_code)]

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

/// An instruction set that this machine is known to have. Only detection makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cpu(Level);

impl Cpu {
    pub(crate) fn best() -> Self {
        Self::available().pop().unwrap_or(Self(Level::Scalar))
    }

    /// Every instruction set that this machine has, slowest first.
    pub(crate) fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt");
            let is_wanted = std::env::var_os("TABIYA_NO_AVX512").is_none();
            let avx512 = is_wanted && avx2 && has!("avx512bw") && has!("avx512vl") && has!("avx512vnni");
            [avx2.then_some(Level::Avx2), avx512.then_some(Level::Avx512)]
        };
        #[cfg(target_arch = "aarch64")]
        let faster = [std::arch::is_aarch64_feature_detected!("neon").then_some(Level::Neon)];
        #[cfg(target_feature = "simd128")]
        let faster = [Some(Level::Simd128)];
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
        let faster = [None];
        std::iter::once(Level::Scalar).chain(faster.into_iter().flatten()).map(Self).collect()
    }

    #[inline(always)]
    pub(crate) fn level(self) -> Level {
        // A module that was built with it cannot be loaded without it, so it needs no other kernels.
        #[cfg(target_feature = "simd128")]
        return Level::Simd128;
        #[cfg(not(target_feature = "simd128"))]
        self.0
    }

    /// Whether there are 32 registers of 512 bits.
    #[inline(always)]
    pub(crate) fn has_wide_vectors(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Level::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Runs `work` with POPCNT, BMI and AVX2 if the machine has them. `work` is compiled once with and once
    /// without, so it and all that matters inside it must be `#[inline(always)]`.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.0 >= Level::Avx2 {
            // SAFETY: a `Cpu` holds only a level that was detected.
            return unsafe { with_avx2(work) };
        }
        plainly(work)
    }

    /// Like [`Self::run`], with the widest vectors that the machine has. `work` is handed the instruction set as a
    /// constant, so each copy of it keeps only its own kernels.
    #[inline(always)]
    pub(crate) fn run_wide<R>(self, work: impl FnOnce(Self) -> R) -> R {
        match self.level() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Cpu` holds only a level that was detected.
            Level::Avx2 => unsafe {
                with_avx2(
                    #[inline(always)]
                    || work(Self(Level::Avx2)),
                )
            },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Level::Avx512 => unsafe {
                with_avx512(
                    #[inline(always)]
                    || work(Self(Level::Avx512)),
                )
            },
            #[cfg(target_arch = "aarch64")]
            Level::Neon => plainly(|| work(Self(Level::Neon))),
            #[cfg(target_feature = "simd128")]
            Level::Simd128 => plainly(|| work(Self(Level::Simd128))),
            Level::Scalar => plainly(|| work(Self(Level::Scalar))),
        }
    }
}

#[inline(never)]
fn plainly<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni,avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
