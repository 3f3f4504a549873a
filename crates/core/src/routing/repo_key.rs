//! The name that a repository has under `projects`, on every machine and in every clone.

/// `host/path` for a remote's URL, or `None` for a local path or anything that might hide a credential.
///
/// The port is left out, because a server's ssh and https ports always differ.
pub fn repo_key(remote: &str) -> Option<String> {
    let remote = remote.trim();
    let (authority, path) = match remote.split_once("://") {
        Some((scheme, _)) if scheme.eq_ignore_ascii_case("file") || scheme.contains(' ') => return None,
        Some((_, rest)) => rest.split_once('/')?,
        None => remote.split_once(':').filter(|(login, _)| login.contains('@') && !login.contains('/'))?,
    };
    // An `@` after the host means that a password held a separator, and that the "host" is part of it.
    if path.contains('@') || authority.matches('@').count() > 1 {
        return None;
    }
    let address = authority.rsplit('@').next()?.to_lowercase();
    let host = match address.rsplit_once(':') {
        Some((host, port)) if port.chars().all(|digit| digit.is_ascii_digit()) => host,
        _ => &address,
    };
    let is_name = host.chars().all(|character| character.is_alphanumeric() || ".-_".contains(character));
    let is_ipv6 = host.starts_with('[') && host.ends_with(']');
    let path = path.split(['?', '#']).next()?.trim_matches('/');
    let path = path.strip_suffix(".git").unwrap_or(path).trim_end_matches('/');
    if host.is_empty() || !(is_name || is_ipv6) || path.is_empty() || path.contains(char::is_control) {
        return None;
    }
    // These services answer ssh under another name than https.
    Some(match host {
        "ssh.github.com" => format!("github.com/{path}"),
        "altssh.gitlab.com" => format!("gitlab.com/{path}"),
        "ssh.dev.azure.com" => format!("dev.azure.com/{}", path.strip_prefix("v3/").unwrap_or(path)),
        "dev.azure.com" => format!("{host}/{}", path.replacen("/_git/", "/", 1)),
        _ => format!("{host}/{path}"),
    })
}
