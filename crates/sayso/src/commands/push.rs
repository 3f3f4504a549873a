//! `sayso push`.

use anyhow::{Context, Result, anyhow};
use ring::rand::{SystemRandom, generate};
use sayso_core::outside::{Occasion, Push};

use super::converse::runtime;
use crate::commands::cli::PushAction;
use crate::console::print;
use crate::disk::credentials;
use crate::disk::home::Home;
use crate::disk::settings::{self, BaseUrl, Settings};
use crate::outside::push::{NTFY_TOPIC, Pusher, Service};

pub fn run(home: &Home, action: PushAction) -> Result<()> {
    match action {
        PushAction::Setup { url } => set_up(home, url),
        PushAction::Test => test(home),
    }
}

fn set_up(home: &Home, url: Option<String>) -> Result<()> {
    let url = url.map(BaseUrl::try_from).transpose().map_err(|error| anyhow!("--url: {error}"))?;
    if credentials::find(home, NTFY_TOPIC)?.is_none() {
        // On an open server, whoever can guess the topic can read it.
        let random: [u8; 12] = generate(&SystemRandom::new()).ok().context("the system has no randomness")?.expose();
        let digits: Vec<_> = random.iter().map(|byte| format!("{byte:02x}")).collect();
        credentials::save(home, NTFY_TOPIC, &format!("sayso-{}", digits.concat()))?;
    }
    let mut changes = vec![("push.service", "ntfy".into())];
    changes.extend(url.map(|url| ("push.url", url.to_string().into())));
    settings::set(home, &changes)?;
    if let Service::Ntfy { url, topic, .. } = Service::find(home, &Settings::load(home)?.push)? {
        print(format!("In the ntfy app, subscribe to the topic {} on {url}", topic.expose()))?;
        print("Keep the topic to yourself: on an open server it is the only secret. Then run: sayso push test")?;
    }
    Ok(())
}

fn test(home: &Home) -> Result<()> {
    let (title, body) = ("sayso".to_owned(), "Pushes work.".to_owned());
    let push = Push { occasion: Occasion::Finished, title, body, only_if_unattended: false };
    runtime()?.block_on(Pusher::default().send(home, &Settings::load(home)?.push, push, None))?;
    Ok(print("The service has taken the push.")?)
}
