//! Turns what an agent says about a failure into its kind, and the time at which it ends.

use std::sync::LazyLock;
use std::time::Duration;

use jiff::civil::{Date, Time};
use jiff::{Span, SpanRelativeTo, Timestamp, ZonedDateTime};
use regex_lite::Regex;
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
    "hit your limit",
];

const OUT_OF_CREDIT: &[&str] = &[
    "insufficient quota",
    "insufficient credit",
    "insufficient balance",
    "credit balance",
    "out of credit",
    "billing error",
    "payment required",
    "spend limit",
    "spendlimit",
    "quota exceeded. check your plan and billing",
];

pub(crate) fn failure(kind: FailureKind, detail: impl AsRef<str>) -> Failure {
    let detail = tail(detail.as_ref().trim());
    let ends_in = (kind == FailureKind::RateLimited).then(|| stated_end(detail, &ZonedDateTime::now())).flatten();
    Failure { ends_in, ..Failure::new(kind, detail) }
}

/// How long it is until `second` of the Unix epoch.
pub(crate) fn time_until(second: i64) -> Option<Duration> {
    Timestamp::now().duration_until(Timestamp::from_second(second).ok()?).try_into().ok()
}

/// The wait in "try again in 2h10m", or in "try again at Jan 5th, 2027 8:43 AM" by the local clock.
fn stated_end(message: &str, now: &ZonedDateTime) -> Option<Duration> {
    static WAIT: LazyLock<Regex> = LazyLock::new(|| {
        let unit = "days?|hours?|minutes?|seconds?|ms|[dhms]";
        Regex::new(&format!(r"(?i)(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?(?:{unit}),? ?)+)")).expect("valid")
    });
    static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"again at (?:(\w{3} \d+)(?:st|nd|rd|th)?, (\d{4}) )?(\d+:\d\d [AP]M)").expect("valid")
    });
    if let Some(wait) = WAIT.captures(message) {
        let span: Span = wait[1].trim_end_matches([' ', ',']).parse().ok()?;
        return span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok();
    }
    let moment = MOMENT.captures(message)?;
    let date = match moment.get(1).zip(moment.get(2)) {
        Some((day, year)) => Date::strptime("%b %d %Y", format!("{} {}", day.as_str(), year.as_str())).ok()?,
        None => now.date(),
    };
    let end = date
        .to_datetime(Time::strptime("%I:%M %p", &moment[3]).ok()?)
        .to_zoned_datetime(now.time_zone().clone())
        .ok()?;
    now.duration_until(&end).try_into().ok()
}

/// A failure of the kind that `detail` speaks of, or else of the kind `otherwise`.
pub(crate) fn explained(detail: impl AsRef<str>, otherwise: FailureKind) -> Failure {
    failure(kind_in(detail.as_ref()).unwrap_or(otherwise), detail)
}

pub(crate) fn kind_of_status(status: u64) -> Option<FailureKind> {
    match status {
        401 => Some(FailureKind::SignedOut),
        402 => Some(FailureKind::OutOfCredit),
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
    // OpenAI says this of credit. Google says the same of a rate limit, and adds its own address.
    let is_unpaid = mentions(&["exceeded your current quota"]) && !mentions(&["google"]);
    // Some services give the status of a rate limit for this too.
    ((is_unpaid || mentions(OUT_OF_CREDIT)).then_some(FailureKind::OutOfCredit))
        .or(status)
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
            ("Credit balance is too low (HTTP 400)", Some(FailureKind::OutOfCredit)),
            (r#"HTTP 429 {"code":"insufficient_quota"}"#, Some(FailureKind::OutOfCredit)),
            ("You exceeded your current quota, please check your plan", Some(FailureKind::OutOfCredit)),
            ("You exceeded your current quota. See https://ai.google.dev/", Some(FailureKind::RateLimited)),
            ("TypeError at main.js:401:7", None),
            ("connection to port 429 refused", None),
        ];
        for (message, kind) in cases {
            assert_eq!(kind_in(message), kind, "{message}");
        }
    }

    #[test]
    fn the_end_of_a_limit_is_read_from_its_message() {
        let now = "2027-01-02T08:00[+09:00]".parse().unwrap();
        let cases = [
            ("or try again at Jan 5th, 2027 8:43 AM.", Some(3 * 86_400 + 43 * 60)),
            ("Try again at 1:05 PM.", Some(5 * 3_600 + 300)),
            ("Your quota will reset after 2h10m5s.", Some(7_805)),
            ("try again in 2 days 3 hours.", Some(2 * 86_400 + 3 * 3_600)),
            ("Please retry in 34.5s", Some(34)),
            ("Try again at 7:00 AM.", None),
            ("Try again later", None),
        ];
        for (message, seconds) in cases {
            assert_eq!(stated_end(message, &now).map(|wait| wait.as_secs()), seconds, "{message}");
        }
    }
}
