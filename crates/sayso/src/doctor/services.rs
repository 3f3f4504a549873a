//! What `sayso serve` needs.

use super::{Finding, State};
use crate::home::Home;
use crate::settings::Settings;

pub fn examine(_home: &Home, settings: &Settings) -> Vec<Finding> {
    vec![page(settings)]
}

fn page(settings: &Settings) -> Finding {
    let is_taken = |io: &std::io::Error| io.kind() == std::io::ErrorKind::AddrInUse;
    match crate::web::rehearse(settings) {
        Err(error) if error.downcast_ref().is_some_and(is_taken) => {
            Finding::new("page", State::Warning, "its port is in use")
                .with_fix("Unless that is sayso, change web.listen")
        }
        rehearsed => Finding::of("page", rehearsed.map(|url| format!("can be served at {url}"))),
    }
}
