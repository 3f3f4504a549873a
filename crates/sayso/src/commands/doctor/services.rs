//! What `sayso serve` needs.

use super::{Finding, State};
use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::front::discord;

pub fn examine(home: &Home, settings: &Settings) -> Vec<Finding> {
    [vec![page(settings)], bots(home, settings)].concat()
}

fn page(settings: &Settings) -> Finding {
    let is_taken = |io: &std::io::Error| io.kind() == std::io::ErrorKind::AddrInUse;
    match crate::front::web::rehearse(settings) {
        Err(error) if error.downcast_ref().is_some_and(is_taken) => {
            Finding::new("page", State::Warning, "its port is in use")
                .with_fix("Unless that is sayso, change web.listen")
        }
        rehearsed => Finding::of("page", rehearsed.map(|url| format!("can be served at {url}"))),
    }
}

fn bots(home: &Home, settings: &Settings) -> Vec<Finding> {
    match discord::configured(home, settings) {
        Ok(Some(sayso_discord::Settings { api, bots, .. })) => bots
            .iter()
            .map(|bot| Finding::of(&format!("discord {}", bot.name), discord::checkup::run(&api, bot)))
            .collect(),
        Ok(None) => vec![Finding::new("discord", State::Skipped, "not set up. See: sayso setup discord")],
        Err(error) => vec![Finding::of("discord", Err(error))],
    }
}
