//! Takes the files that a page sends.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Deserialize;

use super::Site;
use crate::disk::attachments::keep;

pub const MAX_BYTES: usize = 20 << 20;

#[derive(Deserialize)]
pub struct Upload {
    key: String,
    name: String,
}

/// Answers with the file's path, for the request that is to name it.
pub async fn take(
    State(site): State<Arc<Site>>,
    Query(Upload { key, name }): Query<Upload>,
    bytes: Bytes,
) -> Result<Json<PathBuf>, (StatusCode, String)> {
    let kept = async {
        let room = site.find(Some(&key), None).await?.context("that room is gone")?;
        let folder = site.hub.home().attachments(room.view().room.id);
        tokio::task::spawn_blocking(move || keep(&folder, &name, &bytes)).await?
    };
    let kept: Result<PathBuf> = kept.await;
    kept.map(Json).map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, site.fit_to_show(&format!("{error:#}"))))
}
