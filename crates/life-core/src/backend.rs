//! The choice of vector instructions, made at run time.

use fearless_simd::Level;

use crate::EngineOptions;

/// The vector instructions that kernels use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// 512-bit vectors on x86.
    Avx512,
    /// 256-bit vectors on x86.
    Avx2,
    /// What every processor of the target has: SSE2 on x86, NEON on Arm, or plain integers.
    Portable,
}

impl Backend {
    /// The back ends that this processor can run, fastest first.
    pub fn available() -> Vec<Self> {
        [Self::Avx512, Self::Avx2, Self::Portable].into_iter().filter(|backend| backend.level().is_some()).collect()
    }

    fn level(self) -> Option<Level> {
        match self {
            Self::Portable => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
            _ => None,
        }
    }
}

/// What to hand to `fearless_simd::dispatch!`.
pub(crate) fn level(options: EngineOptions) -> Level {
    options.backend.and_then(Backend::level).unwrap_or_else(Level::new)
}

#[cfg(target_arch = "aarch64")]
#[test]
fn every_back_end_on_arm_is_neon() {
    for backend in [None, Some(Backend::Portable), Some(Backend::Avx2), Some(Backend::Avx512)] {
        assert!(matches!(level(EngineOptions { backend, ..EngineOptions::default() }), Level::Neon(_)));
    }
}
