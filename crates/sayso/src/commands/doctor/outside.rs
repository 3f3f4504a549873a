//! Pushes, search and smart progress. Nothing is sent, since each request would count against a quota.

use super::Finding;
use crate::disk::home::Home;
use crate::disk::settings::Settings;
use crate::outside::push::Service;
use crate::outside::research;

pub fn examine(home: &Home, settings: &Settings) -> Vec<Finding> {
    let push = settings.push.service.map(|_| {
        let found = Service::find(home, &settings.push);
        Finding::of(
            "pushes",
            found.map(|service| format!("{} is set up. Try it with: sayso push test", service.name())),
        )
    });
    let search = research::is_set_up(home, &settings.research).then(|| {
        let names = research::ready(home, &settings.research);
        Finding::of("search", names.map(|names| format!("{}, not tried", names.join(", then "))))
    });
    let progress =
        settings.progress.model.as_ref().map(|it| Finding::of("smart progress", Ok(format!("{it}, not tried"))));
    [push, search, progress].into_iter().flatten().collect()
}
