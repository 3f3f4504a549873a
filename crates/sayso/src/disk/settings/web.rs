//! `[web]`: where the page is served, and how it is reached.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;

use reqwest::Url;
use serde::Deserialize;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Web {
    pub listen: Option<Listen>,
    pub cert: Option<PathBuf>,
    pub key: Option<PathBuf>,
    pub proxy: Option<ProxyUrl>,
    pub hosts: Vec<HostName>,
}

impl Web {
    /// The credential that a page must show.
    pub const TOKEN_VARIABLE: &str = "SAYSO_WEB_TOKEN";
}

/// An address, a port, or both.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Listen {
    pub address: IpAddr,
    pub port: Option<u16>,
}

impl Default for Listen {
    fn default() -> Self {
        Self { address: Ipv4Addr::LOCALHOST.into(), port: None }
    }
}

impl FromStr for Listen {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numeric = text.trim().replace("localhost", "127.0.0.1");
        if let Ok(port) = numeric.parse() {
            Ok(Self { port: Some(port), ..Self::default() })
        } else if let Ok(socket) = numeric.parse::<SocketAddr>() {
            Ok(Self { address: socket.ip(), port: Some(socket.port()) })
        } else if let Ok(address) = numeric.trim_matches(['[', ']']).parse() {
            Ok(Self { address, port: None })
        } else {
            Err("expected an IP address, a port or both, such as 0.0.0.0, 8443 or 192.168.1.5:8443".into())
        }
    }
}

/// Where a proxy that provides TLS offers the page. Its path ends in a slash.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct ProxyUrl(pub Url);

impl FromStr for ProxyUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_plain = |url: &Url| url.username().is_empty() && url.query().is_none() && url.fragment().is_none();
        let url = Url::parse(&format!("{}/", text.trim().trim_end_matches('/')));
        let url = url.ok().filter(|url| url.scheme() == "https" && is_plain(url));
        url.map(Self).ok_or_else(|| "expected the proxy's https address, such as https://box.example.ts.net".into())
    }
}

/// In lower case.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct HostName(pub String);

impl FromStr for HostName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let name = text.split('.').all(is_label).then(|| Self(text.to_ascii_lowercase()));
        name.ok_or_else(|| "expected a host name with no scheme or port, such as box.example.com".into())
    }
}

macro_rules! read_from_text {
    ($($kind:ty),*) => {$(
        impl TryFrom<String> for $kind {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                text.parse()
            }
        }
    )*};
}
read_from_text!(Listen, ProxyUrl, HostName);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_or_a_port_may_be_left_out() {
        for (text, address, port) in [
            ("8443", "127.0.0.1", Some(8443)),
            ("localhost:0", "127.0.0.1", Some(0)),
            ("0.0.0.0", "0.0.0.0", None),
            ("[::1]:80", "::1", Some(80)),
            ("[::]", "::", None),
        ] {
            assert_eq!(text.parse(), Ok(Listen { address: address.parse().unwrap(), port }));
        }
        assert!(["", "box:80", "70000", "0.0.0.0:"].iter().all(|text| text.parse::<Listen>().is_err()));
    }

    #[test]
    fn a_proxy_must_provide_tls() {
        assert_eq!("https://Box.example/sayso".parse::<ProxyUrl>().unwrap().0.as_str(), "https://box.example/sayso/");
        for text in ["http://box.example", "box.example", "https://me@box.example", "https://box.example/?a=1"] {
            assert!(text.parse::<ProxyUrl>().is_err(), "{text}");
        }
    }
}
