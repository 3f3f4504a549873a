//! Discord's ids.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A user, server, channel or message. Of two messages, the later has the greater id.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub NonZeroU64);

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl FromStr for Id {
    type Err = String;

    /// Takes a mention too, such as `<#123>`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mentioned = text.trim().strip_prefix('<').and_then(|inner| inner.strip_suffix('>'));
        let digits = mentioned.map_or(text.trim(), |inner| inner.trim_start_matches(['#', '@', '!']));
        digits.parse().map(Self).map_err(|_| {
            format!("{text:?} is not a Discord id. Turn on Developer Mode in Discord, then right-click and Copy ID")
        })
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a Discord id, which is a long number")]
        enum Written {
            Number(NonZeroU64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}
