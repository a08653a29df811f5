//! Choosing the instruction set at run time.

/// Evaluates an expression with the best instructions that this processor has. Only what is
/// inlined into it gains, which is why the passes' helpers are `#[inline(always)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! tuned {
    ($work:expr) => {
        $crate::dispatch::dispatch(
            #[inline(always)]
            || $work,
        )
    };
}

/// Does `work`, which should be `#[inline(always)]`, with the best instructions available.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
#[allow(unsafe_code)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    cpufeatures::new!(haswell, "avx2", "bmi1", "bmi2", "popcnt");

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    // SAFETY: the processor has just been found to have these features.
    if haswell::get() { unsafe { with_avx2(work) } } else { work() }
}

/// Elsewhere the baseline is used; on 64-bit Arm it has vectors and bit counts already.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn dispatch<T>(work: impl FnOnce() -> T) -> T {
    work()
}
