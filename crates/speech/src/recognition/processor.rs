//! The processor features that whisper.cpp was compiled for, and whether this machine has them.

use whisper_rs_sys as ggml;

/// An instruction set that the program cannot run without.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InstructionSet {
    pub name: &'static str,
    pub is_present: bool,
}

#[cfg(target_arch = "x86_64")]
pub fn instruction_sets() -> Vec<InstructionSet> {
    let sets: [(_, unsafe extern "C" fn() -> _, _); 6] = [
        ("AVX", ggml::ggml_cpu_has_avx, is_x86_feature_detected!("avx")),
        ("AVX2", ggml::ggml_cpu_has_avx2, is_x86_feature_detected!("avx2")),
        ("FMA", ggml::ggml_cpu_has_fma, is_x86_feature_detected!("fma")),
        ("F16C", ggml::ggml_cpu_has_f16c, is_x86_feature_detected!("f16c")),
        ("BMI2", ggml::ggml_cpu_has_bmi2, is_x86_feature_detected!("bmi2")),
        ("AVX-512", ggml::ggml_cpu_has_avx512, is_x86_feature_detected!("avx512f")),
    ];
    // SAFETY: each only returns a constant that was fixed when it was compiled.
    let used = sets.into_iter().filter(|(_, is_used, _)| unsafe { is_used() } != 0);
    used.map(|(name, _, is_present)| InstructionSet { name, is_present }).collect()
}

/// Packages for other processors use only what all of them have.
#[cfg(not(target_arch = "x86_64"))]
pub fn instruction_sets() -> Vec<InstructionSet> {
    Vec::new()
}
