//! The token that a page must show. It is kept, so that a bookmark and a push's link outlive a restart.

use anyhow::{Result, anyhow, ensure};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};

use crate::disk::credentials;
use crate::disk::home::Home;
use crate::disk::settings::Web;

pub const NAME: &str = Web::TOKEN_VARIABLE;
const SHORTEST: usize = 20;

pub struct Token(String);

impl Token {
    pub fn load(home: &Home, renew: bool) -> Result<Self> {
        ensure!(
            !renew || home.environment().get(NAME).is_none(),
            "--new-token cannot replace {NAME}. Change that variable"
        );
        let _lock = home.lock("web")?;
        if let Some(kept) = credentials::find(home, NAME)?.filter(|_| !renew) {
            let token = kept.expose();
            let is_plain = token.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter));
            ensure!(
                is_plain && token.len() >= SHORTEST,
                "{NAME} must be at least {SHORTEST} letters, digits, dashes, dots or underscores. Remove it to get a new one"
            );
            return Ok(Self(token.to_owned()));
        }
        let random =
            generate::<[u8; 16]>(&SystemRandom::new()).map_err(|_| anyhow!("the system gives no randomness"))?;
        let token = format!("{:032x}", u128::from_le_bytes(random.expose()));
        credentials::save(home, NAME, &token).map(|()| Self(token))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }

    /// Compares hashes, so the time that it takes says nothing about the token.
    pub fn is(&self, offered: &str) -> bool {
        digest(&SHA256, offered.as_bytes()).as_ref() == digest(&SHA256, self.0.as_bytes()).as_ref()
    }
}
