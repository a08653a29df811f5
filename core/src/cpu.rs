//! Choosing the instruction set at run time.

/// The widest vectors that this processor has.
#[cfg(target_arch = "x86_64")]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Vectors {
    Baseline,
    Avx2,
    Avx512,
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn vectors() -> Vectors {
    cpufeatures::new!(haswell, "avx2", "bmi1", "bmi2", "popcnt");
    // VBMI2 came with the first processors that do not slow down for 512 bits.
    cpufeatures::new!(ice_lake, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi2");
    match (haswell::get(), ice_lake::get()) {
        (true, true) => Vectors::Avx512,
        (true, false) => Vectors::Avx2,
        (false, _) => Vectors::Baseline,
    }
}

/// Defines a function that runs with the best instructions that the processor has.
///
/// Its body is compiled once for each instruction set, and shows in a profile as `name::avx2` and
/// so on. Only what is inlined into it gains, so its helpers are `#[inline(always)]`. On 64-bit Arm
/// the baseline has vectors and bit counts already.
macro_rules! tuned {
    (
        $(#[$attribute:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)?
        $body:block
    ) => {
        $(#[$attribute])*
        #[allow(unsafe_code)]
        $visibility fn $name($($argument: $type),*) $(-> $result)? {
            #[inline(always)]
            fn portable($($argument: $type),*) $(-> $result)? $body

            #[cfg(target_arch = "x86_64")]
            {
                use $crate::cpu::{Vectors, vectors};

                #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
                fn avx2($($argument: $type),*) $(-> $result)? {
                    portable($($argument),*)
                }

                #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
                #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2")]
                fn avx512($($argument: $type),*) $(-> $result)? {
                    portable($($argument),*)
                }

                match vectors() {
                    // SAFETY: the processor has just been found to have these features.
                    Vectors::Avx512 => return unsafe { avx512($($argument),*) },
                    // SAFETY: as above.
                    Vectors::Avx2 => return unsafe { avx2($($argument),*) },
                    Vectors::Baseline => {}
                }
            }
            portable($($argument),*)
        }
    };
}

pub(crate) use tuned;
