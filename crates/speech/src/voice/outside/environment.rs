//! What an engine inherits of sayso's environment, which also holds the user's tokens.

use std::env;
use std::ffi::OsString;

/// What programs need to run, reach a model hub and use a GPU. A name that ends in `*` stands for all that begin so.
const INHERITED: &str = "PATH HOME USER LOGNAME SHELL LANG LANGUAGE LC_* TZ TMPDIR XDG_* DBUS_SESSION_BUS_ADDRESS \
    LD_LIBRARY_PATH DYLD_* NIX_* HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_* REQUESTS_CA_BUNDLE \
    CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS SSH_AUTH_SOCK DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG PYTHON* VIRTUAL_ENV \
    CONDA_* PYENV_* UV_* PIPX_* ASDF_* MISE_* CUDA_* NVIDIA_* HIP_* HSA_* ROCM_* OMP_* MKL_* OPENBLAS_* MLX_* TORCH_* \
    PYTORCH_* HF_* TRANSFORMERS_* NLTK_DATA ESPEAK_* PHONEMIZER_* SUPERTONIC_*";
/// These stay behind whatever the name begins with, as in `HF_TOKEN`.
const SECRET_WORDS: [&str; 6] = ["TOKEN", "KEY", "SECRET", "PASSWORD", "CREDENTIALS", "PASSPHRASE"];

pub(super) fn inherited() -> impl Iterator<Item = (OsString, OsString)> {
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited))
}

fn is_inherited(name: &str) -> bool {
    // The proxies are as often in lower case.
    let name = name.to_ascii_uppercase();
    let fits = |pattern: &str| pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start));
    INHERITED.split(' ').any(fits) && !name.split('_').any(|word| SECRET_WORDS.contains(&word))
}
