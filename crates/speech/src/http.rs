//! What every HTTP request of this crate shares.

use std::error::Error;
use std::time::Duration;

use reqwest::blocking::{Client, ClientBuilder};

/// Every library in the process that speaks TLS needs this done first.
pub fn install_tls_provider() {
    // Fails only if another part of the process has installed a provider, which serves as well.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc would add a long C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// A client that trusts the platform's certificates.
pub(crate) fn client() -> ClientBuilder {
    install_tls_provider();
    Client::builder().user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION"))).connect_timeout(Duration::from_secs(15))
}

/// The innermost cause, such as "Connection refused". The outer ones only repeat the address.
pub(crate) fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}
