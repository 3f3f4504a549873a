//! The one place where HTTP clients are made, so that every request follows the same rules:
//!
//! - What is meant for this machine never goes to a proxy.
//! - No redirect is followed, since it could take a key, speech or text to a host that the user did not choose.
//! - Certificates are checked against the platform's.

use std::error::Error;
use std::net::IpAddr;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, Url, blocking};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// Where a client's requests go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    ThisMachine,
    Elsewhere,
}

impl Destination {
    pub fn of(url: &Url) -> Self {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        let address = host.trim_matches(['[', ']']).parse().map(|address: IpAddr| address.to_canonical());
        // Servers print `0.0.0.0` as their address, and people copy it.
        let is_own = address.is_ok_and(|address| address.is_loopback() || address.is_unspecified());
        if is_own || host == "localhost" || host.ends_with(".localhost") { Self::ThisMachine } else { Self::Elsewhere }
    }

    pub fn client(self) -> reqwest::Result<Client> {
        self.builder().build()
    }

    /// `patience` is for an answer, and then for each read of it.
    pub fn blocking_client(self, patience: Duration) -> reqwest::Result<blocking::Client> {
        blocking::ClientBuilder::from(self.builder()).timeout(patience).build()
    }

    fn builder(self) -> ClientBuilder {
        install_tls_provider();
        let builder = Client::builder()
            .user_agent(concat!("sayso/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(CONNECT_TIMEOUT)
            .redirect(Policy::none());
        if self == Self::ThisMachine { builder.no_proxy() } else { builder }
    }
}

/// Every library in the process that speaks TLS needs this done first.
pub fn install_tls_provider() {
    // Fails only if another part of the process has installed a provider, which serves as well.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but aws-lc would add a long C build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The innermost cause, such as "Connection refused". The outer ones repeat the address, which may hold a password.
pub fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_machine_is_known_by_all_of_its_names_and_no_others() {
        let of = |host: &str| Destination::of(&format!("http://{host}:8000/v1").parse().unwrap());
        for host in
            "localhost LocalHost. tts.localhost 127.0.0.1 127.9 0.0.0.0 [::1] [::] [::ffff:127.0.0.1]".split(' ')
        {
            assert_eq!(of(host), Destination::ThisMachine, "{host}");
        }
        for host in ["localhost.example.com", "127.0.0.1.example.com", "localhost@example.com", "192.0.2.1"] {
            assert_eq!(of(host), Destination::Elsewhere, "{host}");
        }
    }
}
