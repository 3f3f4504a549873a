//! HTTP: who is let in, and what a browser may do with what it gets.

use std::sync::Arc;

use axum::Router;
use axum::extract::ws::WebSocket;
use axum::extract::{DefaultBodyLimit, Query, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures_util::StreamExt;
use tokio::sync::mpsc;

use super::inbound::{Inbound, Parting};
use super::outbound::{self, Outbound};
use super::watcher::Watcher;
use super::wire::{Joining, MAX_MESSAGE_BYTES, Outgoing, ToPage};
use super::{Site, assets, attachments};

const PROTOCOL: &str = "sayso";
/// A browser can set no header on a WebSocket but the list of protocols, so the token is offered as one.
const TOKEN_PROTOCOL: &str = "token.";
/// More than the sound that may be under way, so that the player never waits here.
const OUTGOING: usize = 256;

/// Trusted Types with no policy leave the page no way to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("permissions-policy", "microphone=(self), camera=(), geolocation=()"),
    ("cache-control", "no-store"),
];

pub fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/socket", get(socket))
        // A browser does not tell a page why its WebSocket was refused.
        .route("/access", get(access))
        .route("/attachments", post(attachments::take).layer(DefaultBodyLimit::max(attachments::MAX_BYTES)))
        .route_layer(middleware::from_fn_with_state(site.clone(), require_token))
        .fallback(get(file))
        .layer(middleware::from_fn_with_state(site.clone(), guard))
        .with_state(site)
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let host = text(request.headers(), header::HOST).to_owned();
    let origin = request.headers().get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default().to_owned());
    let mut response = if !site.reach.answers_to(&host) {
        let advice = "sayso does not answer to this name. Add it to web.hosts, or give a proxy's address with --proxy.";
        (StatusCode::FORBIDDEN, advice).into_response()
    } else if origin.is_some_and(|origin| !site.reach.is_own_page(&origin, &host)) {
        (StatusCode::FORBIDDEN, "Only sayso's own page may connect. Behind a proxy, give --proxy.").into_response()
    } else {
        next.run(request).await
    };
    let closing = (response.status() != StatusCode::SWITCHING_PROTOCOLS).then_some(("connection", "close"));
    for (name, value) in HEADERS.into_iter().chain(closing) {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn require_token(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_known = {
        let protocols = text(request.headers(), header::SEC_WEBSOCKET_PROTOCOL);
        let offered = protocols.split(',').find_map(|protocol| protocol.trim().strip_prefix(TOKEN_PROTOCOL));
        let bearer = text(request.headers(), header::AUTHORIZATION).strip_prefix("Bearer ");
        offered.or(bearer).is_some_and(|token| site.token.is(token))
    };
    if !is_known {
        return (StatusCode::UNAUTHORIZED, "Open the link that sayso printed as it started.").into_response();
    }
    next.run(request).await
}

fn text(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

async fn file(uri: Uri) -> Response {
    match assets::find(uri.path()) {
        Some((kind, bytes)) => ([(header::CONTENT_TYPE, kind)], bytes).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn access(State(site): State<Arc<Site>>) -> StatusCode {
    if site.seats.available_permits() == 0 { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NO_CONTENT }
}

async fn socket(State(site): State<Arc<Site>>, Query(joining): Query<Joining>, upgrade: WebSocketUpgrade) -> Response {
    let Ok(seat) = site.seats.clone().try_acquire_owned() else {
        return (StatusCode::SERVICE_UNAVAILABLE, "Too many pages are open. Close one.").into_response();
    };
    let upgrade = upgrade.protocols([PROTOCOL]).max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    upgrade.read_buffer_size(4096).on_upgrade(move |socket| async move {
        converse(site, joining, socket).await;
        drop(seat);
    })
}

/// The two directions run side by side, so "stop" gets through while a slow page is being written to.
async fn converse(site: Arc<Site>, joining: Joining, socket: WebSocket) {
    let (mut sink, stream) = socket.split();
    let (outgoing, to_write) = mpsc::channel(OUTGOING);
    let found = site.find(joining.key.as_deref(), joining.room).await.unwrap_or_else(|error| {
        let message = site.fit_to_show(&format!("{error:#}"));
        let _ = outgoing.try_send(Outgoing::Tell(ToPage::Refused { id: None, message, refusal: None }));
        None
    });
    let room = match if let Some(room) = found { Ok(room) } else { site.first_room().await } {
        Ok(room) => room,
        Err(error) => return outbound::part(&mut sink, Some(error)).await,
    };
    let hold = room.presence().hold();
    room.presence().linger();
    let ((acknowledgements, to_follow), (watched, to_show)) = (mpsc::channel(OUTGOING), mpsc::channel(1));
    let ended = tokio::select! {
        ended = Inbound::new(site.clone(), room.clone(), joining.tab, outgoing, acknowledgements).run(stream) => ended,
        ended = Outbound::new(site.clone(), room.clone(), &mut sink).run(&joining, to_write, to_show) => {
            ended.map(|()| Parting::Dropped)
        }
        ended = Watcher::new(site.clone(), room.clone(), watched).run(to_follow) => ended.map(|()| Parting::Dropped),
        () = site.hub.dismissed() => Ok(Parting::Dropped),
    };
    drop(hold);
    if ended.as_ref().is_ok_and(|parting| *parting == Parting::Left) {
        site.close_if_unused(&room).await;
    }
    outbound::part(&mut sink, ended.err()).await;
}
