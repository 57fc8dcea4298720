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
    ["avx512f", "avx512bw"],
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

/// Arithmetic on words of 32 bits, each one number or a pair of 16-bit ones.
pub trait Paired: Simd {
    type Words: Copy;

    fn splat_word(self, word: i32) -> Self::Words;
    /// Takes the first `LANES` words of four weights apart. The first and third weight make a pair,
    /// and the second and fourth, for that needs only shifts.
    fn pairs(self, words: &[u32]) -> [Self::Words; 2];
    /// Adds both products of each two pairs to `sums`.
    fn dot(self, a: Self::Words, b: Self::Words, sums: Self::Words) -> Self::Words;
    fn floats(self, words: Self::Words) -> Self::Vector;
}

macro_rules! paired {
    ($name:ident, $words:ty, $splat:ident, $xor:ident, $left:ident, $right:ident, $products:ident, $add:ident, $floats:ident) => {
        impl Paired for $name {
            type Words = $words;

            #[inline(always)]
            fn splat_word(self, word: i32) -> $words {
                // SAFETY: `self` proves the feature.
                unsafe { $splat(word) }
            }

            #[inline(always)]
            fn pairs(self, words: &[u32]) -> [$words; 2] {
                // SAFETY: `self` proves the feature, and the slice is as long as the vector.
                unsafe {
                    let stored = words[..Self::LANES].as_ptr().cast::<$words>().read_unaligned();
                    // Flipping each byte's top bit takes the weights' offset out.
                    let signed = $xor(stored, $splat(i32::from_le_bytes([0x80; 4])));
                    [$right::<8>($left::<8>(signed)), $right::<8>(signed)]
                }
            }

            #[inline(always)]
            fn dot(self, a: $words, b: $words, sums: $words) -> $words {
                // SAFETY: `self` proves the feature.
                unsafe { $add(sums, $products(a, b)) }
            }

            #[inline(always)]
            fn floats(self, words: $words) -> Self::Vector {
                // SAFETY: `self` proves the feature.
                unsafe { $floats(words) }
            }
        }
    };
}

paired!(
    Avx512,
    __m512i,
    _mm512_set1_epi32,
    _mm512_xor_si512,
    _mm512_slli_epi16,
    _mm512_srai_epi16,
    _mm512_madd_epi16,
    _mm512_add_epi32,
    _mm512_cvtepi32_ps
);
paired!(
    Avx2,
    __m256i,
    _mm256_set1_epi32,
    _mm256_xor_si256,
    _mm256_slli_epi16,
    _mm256_srai_epi16,
    _mm256_madd_epi16,
    _mm256_add_epi32,
    _mm256_cvtepi32_ps
);
