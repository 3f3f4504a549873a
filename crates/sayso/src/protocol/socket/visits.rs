//! Both ends of a visit. It lasts as long as its connection, so a question ends when whoever asked it goes away.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, anyhow, bail};
use sayso_core::visit::{Answer, Visit, VisitId, Visitor};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::sync::{mpsc, oneshot};

use super::{Call, Line, PATIENCE};

const GONE: &str = "That conversation in sayso has ended.";

/// Waits without limit for the answer to a question. Dropping the future withdraws it.
pub async fn visit(socket: &Path, visitor: Visitor, visit: Visit) -> Result<String> {
    visit.check().map_err(|fault| anyhow!(fault))?;
    let waits_for_user = matches!(visit, Visit::Ask(_));
    let exchange = async {
        let mut stream = UnixStream::connect(socket).await.ok().context(GONE)?;
        stream.write_all(format!("{}\n", serde_json::to_string(&Line::Visit { visitor, visit })?).as_bytes()).await?;
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line).await?;
        serde_json::from_str::<Answer>(&line).ok().context(GONE)?.map_err(|refusal| anyhow!(refusal))
    };
    tokio::select! {
        answer = exchange => answer,
        () = tokio::time::sleep(PATIENCE * 5), if !waits_for_user => bail!("sayso does not answer. It may be suspended."),
    }
}

/// `hung_up` resolves when the visitor closes its connection.
pub(super) async fn receive(
    visitor: Visitor,
    visit: Visit,
    calls: &mpsc::Sender<Call>,
    hung_up: impl Future,
) -> Result<Answer> {
    static VISITS: AtomicU64 = AtomicU64::new(0);
    let (id, (reply, replied)) = (VisitId(VISITS.fetch_add(1, Ordering::Relaxed)), oneshot::channel());
    calls.send(Call::Visit(id, visitor, visit, reply)).await.ok().context(GONE)?;
    tokio::select! {
        answer = replied => return Ok(answer?),
        _ = hung_up => {}
    }
    let _ = calls.send(Call::VisitorLeft(id)).await;
    bail!("the visitor has left")
}
