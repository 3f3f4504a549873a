//! `[push]`, `[research]` and `[progress]`: services outside the machine. Their keys are credentials, not settings.

use std::fmt;

use anyhow::{Result, ensure};
use reqwest::Url;
use sayso_core::outside::Notify;
use serde::Deserialize;

use super::Seconds;

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Push {
    pub service: Option<PushService>,
    pub url: Option<BaseUrl>,
    pub notify: Notify,
    pub task_after: Seconds,
    pub question_after: Seconds,
    pub debounce: Seconds,
    pub details: bool,
}

impl Default for Push {
    fn default() -> Self {
        Self {
            service: None,
            url: None,
            notify: Notify::On,
            task_after: Seconds::new(60),
            question_after: Seconds::new(60),
            debounce: Seconds::new(30),
            details: true,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PushService {
    Ntfy,
    Pushover,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Research {
    /// `None` tries each one that has a key or an address.
    pub service: Option<SearchService>,
    pub tavily_url: Option<BaseUrl>,
    pub brave_url: Option<BaseUrl>,
    pub searxng_url: Option<BaseUrl>,
    pub timeout: Seconds,
}

impl Default for Research {
    fn default() -> Self {
        Self { service: None, tavily_url: None, brave_url: None, searxng_url: None, timeout: Seconds::new(10) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchService {
    Tavily,
    Brave,
    Searxng,
    Agent,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Progress {
    /// `None` is on if there is a model to word it.
    pub verbose: Option<bool>,
    pub url: Option<BaseUrl>,
    pub model: Option<String>,
    pub api_key_env: String,
    pub timeout: Seconds,
}

impl Default for Progress {
    fn default() -> Self {
        let api_key_env = "SMART_PROGRESS_API_KEY".to_owned();
        Self { verbose: None, url: None, model: None, api_key_env, timeout: Seconds::millis(1_500) }
    }
}

impl Progress {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(self.url.is_some() == self.model.is_some(), "progress.url and progress.model go together. Set both");
        Ok(())
    }
}

/// Where a service's paths start.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct BaseUrl(String);

impl TryFrom<String> for BaseUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let is_base = |url: &Url| ["http", "https"].contains(&url.scheme()) && url.query().or(url.fragment()).is_none();
        let url = Url::parse(text.trim()).ok().filter(is_base);
        let url = url.ok_or("expected an address that starts with http:// or https://, with no ? or # in it")?;
        Ok(Self(url.as_str().trim_end_matches('/').to_owned()))
    }
}

impl fmt::Display for BaseUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
