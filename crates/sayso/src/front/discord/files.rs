//! Fetches what is attached to a message.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::Url;
use sayso_discord::Api;
use sayso_http::{Destination, cause};

const MAX_BYTES: u64 = 50 << 20;
const PATIENCE: Duration = Duration::from_secs(120);

/// No error holds the address, with which anyone could fetch the file.
pub async fn download(api: &Api, url: &str) -> Result<Vec<u8>> {
    let url = Url::parse(url).ok().filter(|url| api.serves_files_at(&url.origin().ascii_serialization()));
    let url = url.context("it is not on Discord's servers")?;
    let failed = |error: reqwest::Error| anyhow!("{}", cause(&error.without_url()));
    let request = Destination::of(&url).client().map_err(failed)?.get(url).timeout(PATIENCE);
    let mut response = request.send().await.map_err(failed)?;
    ensure!(response.status().is_success(), "Discord answered {}", response.status());
    let (mut bytes, promised) = (Vec::new(), response.content_length().unwrap_or(0));
    while let Some(chunk) = response.chunk().await.map_err(failed)? {
        bytes.extend_from_slice(&chunk);
        ensure!(promised.max(bytes.len() as u64) <= MAX_BYTES, "it is over {} MiB", MAX_BYTES >> 20);
    }
    Ok(bytes)
}
