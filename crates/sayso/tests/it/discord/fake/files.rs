//! The server for attachments, which takes a signed link and no token.

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use super::{Shared, World};

impl World {
    /// Returns the attachment, for a message.
    pub fn upload(&mut self, name: &str, bytes: &[u8]) -> Value {
        let id = self.new_id();
        self.files.insert(id, (name.to_owned(), bytes.to_vec()));
        let url =
            format!("http://{}/attachments/{id}/file?ex=65d903de&is=65c68ede&hm=2481f30dd67f503f54d020ae", self.http);
        json!({"id": id.to_string(), "filename": name, "size": bytes.len(), "url": url, "proxy_url": url})
    }
}

pub(super) async fn serve(
    State(world): State<Shared>,
    Path((id, _)): Path<(u64, String)>,
    headers: HeaderMap,
) -> Result<Vec<u8>, StatusCode> {
    let mut are_slow = world.lock().files_are_slow.subscribe();
    are_slow.wait_for(|are_slow| !are_slow).await.map(drop).unwrap();
    let mut world = world.lock();
    if headers.contains_key("authorization") {
        world.offences.push("a token was sent to the server for attachments".to_owned());
    }
    let (name, bytes) = world.files.get(&id).cloned().ok_or(StatusCode::NOT_FOUND)?;
    world.fetched.push(name);
    Ok(bytes)
}
