//! The page: a front end to the hub's rooms for a browser or a phone, over one WebSocket.

mod access;
mod assets;
mod attachments;
mod audio;
mod codec;
mod drawn;
mod inbound;
mod markup;
mod outbound;
mod panels;
mod reach;
mod risks;
mod routes;
mod site;
mod tabs;
mod task_list;
mod tls;
mod watcher;
mod wire;

use std::fs::File;
use std::future::ready;
use std::io::{self, IsTerminal};
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::{Extension, Router};
use axum_server::accept::Accept;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use tokio::net::TcpStream;
use tokio::sync::Semaphore;

use crate::console::print;
use crate::disk::home::Home;
use crate::disk::settings::{Settings, Web};
use crate::hub::{Hub, RoomHandle};
use access::Token;
use reach::Reach;
use site::Site;

/// Connections that have not become a page's socket. Each serves one request.
const MAX_CONNECTIONS: usize = 256;
const REQUEST_PATIENCE: Duration = Duration::from_secs(10);

/// A port that is open, and not yet served. Mistakes in flags and files are found by now.
pub struct Server {
    listener: TcpListener,
    reach: Reach,
    tls: Option<tls::Identity>,
    token: Token,
}

impl Server {
    pub fn bind(home: &Home, wanted: &Web, renew_token: bool) -> Result<Self> {
        let (listener, reach) = Reach::open(wanted)?;
        let tls = tls::identity(home, wanted, &reach)?;
        Ok(Self { listener, reach, tls, token: Token::load(home, renew_token)? })
    }

    pub fn invitation(&self) -> Invitation {
        let fingerprint = self.tls.as_ref().and_then(|identity| identity.fingerprint.as_deref());
        Invitation {
            with_token: self.reach.invitation(self.token.expose(), fingerprint),
            without_token: format!(
                "The page is at {}. Its token is {} in credentials.toml.",
                self.reach.url,
                access::NAME
            ),
        }
    }

    /// Serves until the hub ends. A page joins `room` unless it asks for another; with `None`, the hub's directory's.
    pub async fn run(self, hub: Hub, room: Option<RoomHandle>) -> Result<()> {
        let Self { listener, reach, tls, token } = self;
        let site = Arc::new(Site::new(hub.clone(), reach, token, room));
        let service = routes::router(site.clone()).into_make_service();
        let limit = ConnectionLimit(Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        listener.set_nonblocking(true)?;
        let server = axum_server::from_tcp(listener)?.first_request_timeout(REQUEST_PATIENCE);
        let serving = async {
            match tls {
                Some(identity) => {
                    let acceptor = RustlsAcceptor::new(RustlsConfig::from_config(identity.config));
                    server.acceptor(acceptor.acceptor(limit)).serve(service).await
                }
                None => server.acceptor(limit).serve(service).await,
            }
        };
        tokio::select! {
            served = serving => served.context("cannot serve the page"),
            () = site.keep_rooms_linked() => Ok(()),
            () = hub.ending() => Ok(()),
        }
    }
}

/// Tells the user how to open the page.
#[derive(Clone)]
pub struct Invitation {
    pub with_token: String,
    pub without_token: String,
}

impl Invitation {
    /// It holds the token, unless it is bound for where others can read it.
    pub fn print(self) -> io::Result<()> {
        let is_under_launchd = std::env::var("XPC_SERVICE_NAME").is_ok_and(|name| name.starts_with("sayso"));
        let is_logged = std::env::var_os("JOURNAL_STREAM").is_some() || is_under_launchd;
        let is_public = is_logged && !io::stdout().is_terminal() || make_output_private().is_err();
        print(if is_public { self.without_token } else { self.with_token })
    }
}

/// If standard output is a file, takes away other users' access to it.
fn make_output_private() -> io::Result<()> {
    let output = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let about = output.metadata()?;
    let mode = about.permissions().mode();
    if about.is_file() && mode & 0o077 != 0 {
        output.set_permissions(PermissionsExt::from_mode(mode & 0o700))
    } else {
        Ok(())
    }
}

/// Where the page would be, if its port is free and the user's certificate loads. It writes nothing.
pub fn rehearse(settings: &Settings) -> Result<String> {
    let (_, reach) = Reach::open(&settings.web)?;
    tls::users_own(&settings.web).map(|_| reach.url)
}

/// Counts connections, and sends small frames at once.
#[derive(Clone)]
struct ConnectionLimit(Arc<Semaphore>);

impl Accept<TcpStream, Router> for ConnectionLimit {
    type Stream = TcpStream;
    type Service = Router;
    type Future = std::future::Ready<io::Result<(TcpStream, Router)>>;

    fn accept(&self, stream: TcpStream, router: Router) -> Self::Future {
        let place = self.0.clone().try_acquire_owned().map_err(io::Error::other);
        ready(stream.set_nodelay(true).and(place).map(|place| (stream, router.layer(Extension(Arc::new(place))))))
    }
}
