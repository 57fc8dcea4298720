//! The vector registers of x86-64. A value of either type proves that the processor has them.

#![expect(unsafe_code)]

use std::arch::x86_64::*;

pub trait Simd: Copy {
    type Vector: Copy;
    const LANES: usize;

    fn splat(self, value: f32) -> Self::Vector;
    /// These take the first `LANES` values, and panic if there are fewer.
    fn load(self, values: &[f32]) -> Self::Vector;
    fn store(self, vector: Self::Vector, values: &mut [f32]);
    /// `a * b + c`.
    fn fused(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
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
