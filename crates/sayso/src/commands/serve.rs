//! `serve`: rooms for the web page and Discord, with no terminal view.

use std::process::ExitCode;

use anyhow::Result;

use super::converse::{exit_code, open_hub, runtime};
use crate::commands::cli::Serve;
use crate::console::{print, warn};
use crate::disk::home::Home;
use crate::front::{discord, web};
use crate::host::Ending;
use crate::hub::Hub;

pub fn run(home: Home, flags: &Serve) -> Result<ExitCode> {
    let hub = open_hub(home, &flags.conversation)?;
    let page = web::Server::bind(hub.home(), &flags.page.over(&hub.settings().web), flags.page.new_token)?;
    print(page.invitation())?;
    let runtime = runtime()?;
    let ending = runtime.block_on(async {
        hub.end_on_signals()?;
        warm_up(hub.clone());
        let served = tokio::try_join!(page.run(hub.clone(), None), discord::serve(hub.clone()));
        let ending = hub.shut_down(Ending::Done).await;
        served.map(|_| ending)
    });
    runtime.shutdown_background();
    Ok(exit_code(ending?, ExitCode::SUCCESS))
}

/// Typing works meanwhile, and also if this fails. Whoever first takes a room's audio waits for it, or tries again.
fn warm_up(hub: Hub) {
    std::thread::spawn(move || {
        if let Err(error) = hub.engines().warm(hub.settings(), true) {
            warn(format!("sayso: cannot speak or listen yet: {error:#}"));
        }
    });
}
