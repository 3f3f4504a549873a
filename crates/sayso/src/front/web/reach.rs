//! Where the page is served, the names that it answers to, and how the user is told.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, UdpSocket};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};
use reqwest::Url;

use crate::disk::settings::Web;

const USUAL_PORTS: RangeInclusive<u16> = 7297..=7306;

#[derive(Debug)]
pub struct Reach {
    pub bound: SocketAddr,
    pub is_tls: bool,
    proxy: Option<Url>,
    /// The host names that lead here, and the addresses that a link may use.
    pub names: Vec<String>,
    /// The page's address, without the token.
    pub url: String,
}

impl Reach {
    pub fn open(wanted: &Web) -> Result<(TcpListener, Self)> {
        ensure!(
            wanted.cert.is_some() == wanted.key.is_some(),
            "a certificate needs its key. Give both --cert and --key"
        );
        let listen = wanted.listen.unwrap_or_default();
        let bind = |port| TcpListener::bind((listen.address, port));
        let is_taken = |bound: &std::io::Result<_>| bound.as_ref().is_err_and(|it| it.kind() == ErrorKind::AddrInUse);
        let listener = match listen.port {
            Some(port) => bind(port),
            None => USUAL_PORTS.map(bind).find(|bound| !is_taken(bound)).unwrap_or_else(|| bind(0)),
        };
        let listener = listener.with_context(|| {
            let place = SocketAddr::new(listen.address, listen.port.unwrap_or(*USUAL_PORTS.start()));
            format!("cannot serve the page on {place}. Name another address or port with --listen")
        })?;
        let reach = Self::new(wanted, listener.local_addr()?);
        Ok((listener, reach))
    }

    pub(super) fn new(wanted: &Web, bound: SocketAddr) -> Self {
        let proxy = wanted.proxy.clone().map(|proxy| proxy.0);
        let is_loopback = bound.ip().is_loopback();
        let is_tls = wanted.cert.is_some() || (!is_loopback && proxy.is_none());
        let address = if bound.ip().is_unspecified() { outward_address() } else { bound.ip() };
        let mut names: Vec<_> = wanted.hosts.iter().map(|name| name.0.clone()).collect();
        names.extend([address.to_string(), "localhost".to_owned()]);
        if let Some(name) = machine_name().filter(|_| !is_loopback) {
            names.extend([format!("{}.local", name.trim_end_matches(".local")), name]);
        }
        let host = if names[0].contains(':') { format!("[{}]", names[0]) } else { names[0].clone() };
        let own = || format!("{}://{host}:{}/", if is_tls { "https" } else { "http" }, bound.port());
        Self { url: proxy.as_ref().map_or_else(own, Url::to_string), bound, is_tls, proxy, names }
    }

    /// Whether what the page shows may leave this machine.
    pub fn is_remote(&self) -> bool {
        !self.bound.ip().is_loopback() || self.proxy.is_some()
    }

    /// A foreign name that resolves to us is how a web site gets around the browser's rules. An address cannot be
    /// made to. The port is left alone, since a tunnel may change it.
    pub fn answers_to(&self, host: &str) -> bool {
        let Ok(url) = Url::parse(&format!("http://{host}")) else { return false };
        let name = url.host_str().unwrap_or_default();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains(['@', '/', '\\', '?', '#']) => false,
            _ if self.proxy.as_ref().is_some_and(|proxy| proxy.host_str() == Some(name)) => true,
            Ok(address) => address.is_loopback() || !self.bound.ip().is_loopback(),
            Err(_) => self.names.iter().any(|known| known == name),
        }
    }

    /// Whether `origin` is our own page, as reached through `host` or the proxy.
    pub fn is_own_page(&self, origin: &str, host: &str) -> bool {
        let own = format!("{}://{host}", if self.is_tls { "https" } else { "http" });
        origin.eq_ignore_ascii_case(&own)
            || self.proxy.as_ref().is_some_and(|proxy| proxy.origin().ascii_serialization() == origin)
    }

    /// `fingerprint` is that of a generated certificate.
    pub fn invitation(&self, token: &str, fingerprint: Option<&str>) -> String {
        // A browser sends no fragment, so the token stays out of any proxy's log.
        let link = format!("{}#token={token}", self.url);
        let port = self.bound.port();
        let mut lines = vec!["Open this in a browser. Whoever has the link can run your agents.".to_owned()];
        lines.push(format!("\n    {link}\n"));
        if self.proxy.is_some() {
            lines.push(format!("The proxy must pass requests and WebSockets on to {}.", self.bound));
        }
        if let Some(fingerprint) = fingerprint {
            lines.push("The certificate is sayso's own, so the browser will warn once. Its SHA-256 is".to_owned());
            lines.push(format!("    {fingerprint}"));
        }
        if self.is_remote() {
            lines.extend(qr_code(&link));
        } else {
            lines.push(format!("From another computer, first run there: ssh -L {port}:{} THIS-MACHINE", self.bound));
            lines.push("For a phone, add --listen 0.0.0.0, or use Tailscale with --proxy.".to_owned());
        }
        lines.join("\n")
    }
}

/// Drawn for light text on a dark ground. Phones also read it inverted.
fn qr_code(link: &str) -> Option<String> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    Some(code.render::<Dense1x2>().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build())
}

/// The address on the interface of the default route. Connecting a UDP socket only looks the route up.
fn outward_address() -> IpAddr {
    let routed = UdpSocket::bind("0.0.0.0:0").and_then(|socket| socket.connect("192.0.2.1:9").and(socket.local_addr()));
    routed.map_or(Ipv4Addr::LOCALHOST.into(), |address| address.ip())
}

fn machine_name() -> Option<String> {
    let mut bytes = [0_u8; 256];
    // SAFETY: the pointer and the length describe `bytes`.
    let failed = unsafe { libc::gethostname(bytes.as_mut_ptr().cast(), bytes.len()) } != 0;
    let name = std::ffi::CStr::from_bytes_until_nul(&bytes).ok().filter(|_| !failed)?.to_str().ok()?;
    name.parse().ok().map(|crate::disk::settings::HostName(name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reach(settings: &str, bound: &str) -> Reach {
        Reach::new(&toml_edit::de::from_str(settings).unwrap(), bound.parse().unwrap())
    }

    #[test]
    fn loopback_answers_only_to_loopback() {
        let reach = reach("", "127.0.0.1:7297");
        assert!(!reach.is_tls && !reach.is_remote());
        for host in ["localhost:7297", "LOCALHOST:9000", "127.0.0.1:7297", "[::1]:7297"] {
            assert!(reach.answers_to(host), "{host}");
        }
        for host in ["", "evil.example", "localhost.evil.example", "evil.example@localhost", "192.168.1.5:7297"] {
            assert!(!reach.answers_to(host), "{host}");
        }
        assert!(reach.is_own_page("http://localhost:7297", "localhost:7297"));
        for origin in ["http://localhost:3000", "https://localhost:7297", "null", "http://evil.example"] {
            assert!(!reach.is_own_page(origin, "localhost:7297"), "{origin}");
        }
    }

    #[test]
    fn another_address_has_tls_and_a_code_for_the_phone() {
        let reach = reach("", "192.168.1.5:7297");
        assert!(reach.is_tls && reach.answers_to("100.64.0.7:7297") && !reach.answers_to("evil.example"));
        let invitation = reach.invitation("abc", None);
        assert!(invitation.contains("https://192.168.1.5:7297/#token=abc") && invitation.contains('█'));
    }

    #[test]
    fn links_use_the_proxy_or_the_first_host() {
        let proxied = reach("proxy = 'https://box.example/sayso'", "192.168.1.5:7297");
        assert_eq!((proxied.is_tls, proxied.url.as_str()), (false, "https://box.example/sayso/"));
        assert!(proxied.answers_to("box.example") && proxied.is_own_page("https://box.example", "192.168.1.5:7297"));
        let named = reach("hosts = ['Box.example']", "192.168.1.5:443");
        assert!(named.url == "https://box.example:443/" && named.answers_to("box.example"));
    }
}
