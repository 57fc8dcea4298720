//! The vector registers of x86-64. A value of either type proves that the processor has them.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

use super::simd::{Simd, Work};

/// Hands the work back on a processor that has neither.
pub fn try_running<W: Work>(work: W) -> Option<W> {
    #[target_feature(enable = "avx512f")]
    fn wide(simd: Avx512, work: impl Work) {
        work.run(simd);
    }
    #[target_feature(enable = "avx2,fma")]
    fn narrow(simd: Avx2, work: impl Work) {
        work.run(simd);
    }
    // SAFETY: each is given the proof that the processor has its features.
    unsafe {
        match (Avx512::detect(), Avx2::detect()) {
            (Some(simd), _) => wide(simd, work),
            (None, Some(simd)) => narrow(simd, work),
            (None, None) => return Some(work),
        }
    }
    None
}

macro_rules! simd {
    ($name:ident, [$($feature:tt),*], $vector:ty, $lanes:literal, $splat:ident, $load:ident, $store:ident, $fused:ident) => {
        #[derive(Clone, Copy)]
        pub struct $name(());

        impl $name {
            pub fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&*).then_some(Self(()))
            }
        }

        impl Simd for $name {
            type Vector = $vector;
            const LANES: usize = $lanes;

            #[inline(always)]
            fn splat(self, value: f32) -> $vector {
                // SAFETY: `self` proves the feature.
                unsafe { $splat(value) }
            }

            #[inline(always)]
            fn load(self, values: &[f32]) -> $vector {
                // SAFETY: `self` proves the feature, and the slice is as long as the vector.
                unsafe { $load(values[..$lanes].as_ptr()) }
            }

            #[inline(always)]
            fn store(self, vector: $vector, values: &mut [f32]) {
                // SAFETY: `self` proves the feature, and the slice is as long as the vector.
                unsafe { $store(values[..$lanes].as_mut_ptr(), vector) }
            }

            #[inline(always)]
            fn fused(self, a: $vector, b: $vector, c: $vector) -> $vector {
                // SAFETY: `self` proves the feature.
                unsafe { $fused(a, b, c) }
            }
        }
    };
}

simd!(
    Avx512,
    ["avx512f"],
    __m512,
    16,
    _mm512_set1_ps,
    _mm512_loadu_ps,
    _mm512_storeu_ps,
    _mm512_fmadd_ps
);
simd!(
    Avx2,
    ["avx2", "fma"],
    __m256,
    8,
    _mm256_set1_ps,
    _mm256_loadu_ps,
    _mm256_storeu_ps,
    _mm256_fmadd_ps
);
