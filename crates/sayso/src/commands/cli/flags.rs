//! The flags of the commands that host or reach a room.

use std::path::PathBuf;

use clap::Args;

use crate::disk::settings::{self, LanguageSetting, Listen, ProxyUrl, Settings};

#[derive(Debug, Args)]
pub struct Talk {
    /// Use standard input and output for audio: raw 16 kHz mono s16le
    #[arg(long, conflicts_with_all = ["input", "output"])]
    pub pipe: bool,
    /// The microphone, by part of its name
    #[arg(long, value_name = "NAME")]
    pub input: Option<String>,
    /// The speaker, by part of its name
    #[arg(long, value_name = "NAME")]
    pub output: Option<String>,
    /// Also serve the page, for talking through a browser or a phone
    #[arg(long, conflicts_with = "pipe")]
    pub web: bool,
    #[command(flatten)]
    pub page: Web,
    #[command(flatten)]
    pub conversation: Conversation,
}

impl Talk {
    pub(crate) fn wants_page(&self) -> bool {
        self.web || self.page != Web::default()
    }

    /// The settings, with the flags for devices and the page winning.
    pub(crate) fn over(&self, settings: &Settings) -> Settings {
        let mut settings = Settings { web: self.page.over(&settings.web), ..settings.clone() };
        settings.speech.input = self.input.clone().or(settings.speech.input);
        settings.speech.output = self.output.clone().or(settings.speech.output);
        settings
    }
}

#[derive(Debug, Args)]
pub struct Serve {
    #[command(flatten)]
    pub page: Web,
    #[command(flatten)]
    pub conversation: Conversation,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Web {
    /// The page's IP address, port or both. Beyond loopback it is served with TLS [default: 127.0.0.1:7297]
    #[arg(long, value_name = "ADDRESS")]
    pub listen: Option<Listen>,
    /// The page's certificate chain, as PEM [default: generated when needed]
    #[arg(long, value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// That certificate's key, as PEM
    #[arg(long, value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// State that a proxy offers the page, with TLS, at this address
    #[arg(long, value_name = "URL")]
    pub proxy: Option<ProxyUrl>,
    /// Replace the page's token, so that every earlier link stops working
    #[arg(long)]
    pub new_token: bool,
}

impl Web {
    /// The settings, with these flags winning.
    pub(crate) fn over(&self, settings: &settings::Web) -> settings::Web {
        let Self { listen, cert, key, proxy, .. } = self;
        settings::Web {
            listen: listen.or(settings.listen),
            cert: cert.clone().or_else(|| settings.cert.clone()),
            key: key.clone().or_else(|| settings.key.clone()),
            proxy: proxy.clone().or_else(|| settings.proxy.clone()),
            hosts: settings.hosts.clone(),
        }
    }
}

#[derive(Debug, Args)]
pub struct Conversation {
    /// The default agent for this run
    #[arg(long, value_name = "NAME")]
    pub agent: Option<String>,
    /// The language for this run
    #[arg(long)]
    pub language: Option<LanguageSetting>,
    /// Append events to this file, one JSON object a line
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Mcp {
    /// The room, as `sayso status` names it [default: this directory's, or the only one]
    #[arg(long)]
    pub room: Option<String>,
    /// For an agent that a room has started: that room's socket
    #[arg(long, hide = true, requires = "conversation", conflicts_with = "room")]
    pub socket: Option<PathBuf>,
    #[arg(long, hide = true, requires = "socket")]
    pub conversation: Option<u64>,
}
