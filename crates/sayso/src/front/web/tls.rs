//! The certificate: the user's own, or one that is generated and kept, so that a browser warns only once.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use rcgen::{CertificateParams, DnType, ExtendedKeyUsagePurpose, KeyPair};
use ring::digest::{SHA256, digest};
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::reach::Reach;
use crate::disk::home::Home;
use crate::disk::settings::Web;
use crate::disk::whole_file;

const MAX_PEM_BYTES: usize = 256 * 1024;
const DAY: Duration = Duration::from_secs(24 * 3600);
/// Apple's systems refuse a certificate that is valid for more than 825 days.
const VALID_DAYS: u32 = 800;
const RENEW_AFTER_DAYS: u32 = 400;

pub struct Identity {
    pub config: Arc<ServerConfig>,
    /// Of a generated certificate, for the user to compare with what the browser shows.
    pub fingerprint: Option<String>,
}

pub fn identity(home: &Home, wanted: &Web, reach: &Reach) -> Result<Option<Identity>> {
    match users_own(wanted)? {
        None if reach.is_tls => generated(home, &reach.names).map(Some),
        own => Ok(own),
    }
}

pub fn users_own(wanted: &Web) -> Result<Option<Identity>> {
    let (Some(cert), Some(key)) = (&wanted.cert, &wanted.key) else { return Ok(None) };
    let advice = || format!("cannot use {} with {}. Both must be PEM files", cert.display(), key.display());
    let loaded = load(&read(cert)?, &read(key)?).with_context(advice)?;
    Ok(Some(Identity { fingerprint: None, ..loaded }))
}

fn read(path: &Path) -> Result<String> {
    whole_file::read(path, MAX_PEM_BYTES)?.with_context(|| format!("{} does not exist", path.display()))
}

fn load(certificates: &str, key: &str) -> Result<Identity> {
    let chain = CertificateDer::pem_slice_iter(certificates.as_bytes()).collect::<Result<Vec<_>, _>>()?;
    let hash = digest(&SHA256, chain.first().context("the first holds no certificate")?);
    let fingerprint = hash.as_ref().iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(":");
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).context("the second holds no unencrypted key")?;
    sayso_http::install_tls_provider();
    let provider = CryptoProvider::get_default().context("no TLS provider is installed")?.clone();
    let builder = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let config = builder.with_no_client_auth().with_single_cert(chain, key)?;
    Ok(Identity { config: Arc::new(config), fingerprint: Some(fingerprint) })
}

/// One file holds the names, the certificate and its key.
fn generated(home: &Home, names: &[String]) -> Result<Identity> {
    let (path, heading) = (home.data_file("web.pem")?, format!("For {}\n", names.join(" ")));
    let _lock = home.lock("web")?;
    let age = path.metadata().and_then(|file| file.modified()).ok().and_then(|made| made.elapsed().ok());
    let is_young = age.is_some_and(|age| age < DAY * RENEW_AFTER_DAYS);
    let kept = read(&path).ok().filter(|pem| is_young && pem.starts_with(&heading));
    if let Some(identity) = kept.and_then(|pem| load(&pem, &pem).ok()) {
        return Ok(identity);
    }
    let now = rcgen::date_time_ymd(1970, 1, 1) + SystemTime::now().duration_since(UNIX_EPOCH)?;
    let mut params = CertificateParams::new(names)?;
    (params.not_before, params.not_after) = (now - DAY, now + DAY * VALID_DAYS);
    params.distinguished_name.push(DnType::CommonName, "sayso");
    params.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
    let key = KeyPair::generate()?;
    let pem = format!("{heading}{}{}", params.self_signed(&key)?.pem(), key.serialize_pem());
    whole_file::replace(&path, &pem)?;
    load(&pem, &pem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generated_certificate_is_kept_until_the_names_change() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path().to_owned());
        let fingerprint = |name: &str| generated(&home, &[name.to_owned()]).unwrap().fingerprint.unwrap();
        let first = fingerprint("192.168.1.5");
        assert_eq!(fingerprint("192.168.1.5"), first);
        assert_ne!(fingerprint("192.168.1.6"), first);
        std::fs::write(folder.path().join("web.pem"), "For 192.168.1.6\nhalf a file").unwrap();
        assert_eq!(fingerprint("192.168.1.6").len(), first.len());
    }
}
