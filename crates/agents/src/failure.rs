//! Turns what an agent says about a failure into its kind.

use sayso_core::agent::{Failure, FailureKind};

/// The most that is kept of an error message or of a failed tool's output, in bytes.
pub(crate) const DETAIL_LIMIT: usize = 4096;

const SIGNED_OUT: &[&str] = &[
    "not logged in",
    "please run /login",
    "please log in",
    "unauthorized",
    "unauthenticated",
    "authentication required",
    "authentication failed",
    "authentication error",
    "authenticationerror",
    "invalid api key",
    "incorrect api key",
    "api key not valid",
    "api key is missing",
    "no api key",
    "no llm provider configured",
    "token has expired",
];

const RATE_LIMITED: &[&str] = &[
    "rate limit",
    "ratelimit",
    "too many requests",
    "resource exhausted",
    "usage limit",
    "usagelimit",
    "quota exceeded",
    "exceeded your current quota",
    "insufficient quota",
    "credit balance",
    "hit your limit",
];

pub(crate) fn failure(kind: FailureKind, detail: impl AsRef<str>) -> Failure {
    Failure { kind, detail: tail(detail.as_ref().trim()).to_owned() }
}

/// A failure of the kind that `detail` speaks of, or else of the kind `otherwise`.
pub(crate) fn explained(detail: impl AsRef<str>, otherwise: FailureKind) -> Failure {
    failure(kind_in(detail.as_ref()).unwrap_or(otherwise), detail)
}

pub(crate) fn kind_of_status(status: u64) -> Option<FailureKind> {
    match status {
        401 => Some(FailureKind::SignedOut),
        429 => Some(FailureKind::RateLimited),
        _ => None,
    }
}

pub(crate) fn kind_in(message: &str) -> Option<FailureKind> {
    let message = tail(message).to_lowercase().replace(['_', '-'], " ");
    let words: Vec<&str> =
        message.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    // A bare 401 may be a line number or a port.
    let labelled = |pair: &&[&str]| ["http", "status", "code", "error", "httpstatuscode"].contains(&pair[0]);
    let status = words.windows(2).filter(labelled).find_map(|pair| kind_of_status(pair[1].parse().ok()?));
    let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
    status
        .or_else(|| mentions(RATE_LIMITED).then_some(FailureKind::RateLimited))
        .or_else(|| mentions(SIGNED_OUT).then_some(FailureKind::SignedOut))
}

/// The end of `text`, which is where errors are.
pub(crate) fn tail(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(DETAIL_LIMIT))..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_are_sorted_by_what_they_say() {
        let cases = [
            ("Internal error: Invalid API key", Some(FailureKind::SignedOut)),
            ("Not logged in · Please run /login", Some(FailureKind::SignedOut)),
            ("litellm.AuthenticationError: OpenAIException", Some(FailureKind::SignedOut)),
            (r#"{"error":{"code":429,"message":"Slow down"}}"#, Some(FailureKind::RateLimited)),
            ("API call failed after 3 retries: HTTP 429", Some(FailureKind::RateLimited)),
            (r#"{"errorKind":"rate_limit"}"#, Some(FailureKind::RateLimited)),
            ("TypeError at main.js:401:7", None),
            ("connection to port 429 refused", None),
        ];
        for (message, kind) in cases {
            assert_eq!(kind_in(message), kind, "{message}");
        }
    }
}
