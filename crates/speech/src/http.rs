//! What every HTTP request of this crate shares.

use std::error::Error;
use std::time::Duration;

use reqwest::Url;
use reqwest::blocking::{Client, ClientBuilder, Response};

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

/// `path` on the server whose address the user gave, with or without that path. `base` is for a bare host.
pub(crate) fn endpoint(url: &str, base: &str, path: &str) -> Option<Url> {
    let mut endpoint = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let given = endpoint.path().trim_end_matches('/').trim_end_matches(path).to_owned();
    endpoint.set_path(&format!("{}{path}", if given.is_empty() { base } else { &given }));
    Some(endpoint)
}

/// This and the next read on from a server's name.
pub(crate) fn unanswered(error: reqwest::Error) -> String {
    format!("did not answer ({}). Check that it is running", cause(&error.without_url()))
}

/// The body of a refusal is left out: some servers quote the key in it.
pub(crate) fn accepted(response: Response) -> Result<Response, String> {
    let advice = match response.status().as_u16() {
        200..300 => return Ok(response),
        401 | 403 => "Check the API key",
        429 => "Wait a little, or check your quota",
        300..500 => "Check its url and the model's name",
        _ => "Check its log, or try again",
    };
    Err(format!("answered {}. {advice}", response.status()))
}

/// The innermost cause, such as "Connection refused". The outer ones only repeat the address.
pub(crate) fn cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}
