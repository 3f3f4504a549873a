//! What a room has its host look up on this machine. The answer comes before any other input.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::context::Context;
use crate::language::Sentence;
use crate::memory::RequestId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lookup {
    Spending,
    /// The newest, for this request.
    Screenshot(RequestId),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Spending(Result<Spending, String>),
    Screenshot(RequestId, Option<Screenshot>),
}

/// What agents have reported since midnight, in all rooms.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spending {
    pub dollars: f64,
    /// Of the turns whose agent gave no price.
    pub unpriced_tokens: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Screenshot {
    pub path: PathBuf,
    pub age: Duration,
}

/// Whether it is named as an image that agents can be shown.
pub fn is_image(file: &Path) -> bool {
    file.extension().is_some_and(|it| ["png", "jpg", "jpeg"].iter().any(|kind| it.eq_ignore_ascii_case(kind)))
}

pub(crate) fn say_spending(cx: &mut Context, spending: Result<Spending, String>) {
    let Spending { dollars, unpriced_tokens } = match spending {
        Ok(spending) => spending,
        Err(reason) => return cx.complain(cx.text(Sentence::SpendingUnknown, &[]), &[&reason]),
    };
    let cents = (dollars * 100.0).round() as u64;
    let priced = match cents {
        _ if dollars <= 0.0 => None,
        0 | 1 => Some(cx.text(Sentence::SpentACent, &[])),
        2..100 => Some(cx.text(Sentence::SpentCents, &[("cents", &cents.to_string())])),
        _ => Some(cx.text(Sentence::SpentDollars, &[("dollars", &format!("{dollars:.2}"))])),
    };
    let tokens = (unpriced_tokens > 0).then(|| rounded(unpriced_tokens));
    let unpriced = tokens.map(|tokens| cx.text(Sentence::SpentTokens, &[("tokens", &tokens)]));
    let parts: Vec<_> = priced.into_iter().chain(unpriced).collect();
    cx.inform(if parts.is_empty() { cx.text(Sentence::SpentNothing, &[]) } else { parts.join(" ") });
}

/// To two figures, which is all that the ear takes in.
pub(crate) fn rounded(count: u64) -> String {
    let unit = 10_u64.pow(count.max(1).ilog10().saturating_sub(1));
    (count.saturating_add(unit / 2) / unit * unit).to_string()
}
