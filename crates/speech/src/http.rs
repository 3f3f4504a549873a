//! What the recogniser's server and the voices' have in common.

use reqwest::Url;
use reqwest::blocking::Response;
use sayso_http::cause;

/// `path` on the server whose address the user gave, with or without that path. `base` is for a bare host.
pub(crate) fn endpoint(url: &str, base: &str, path: &str) -> Option<Url> {
    let mut endpoint = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let given = endpoint.path().trim_end_matches('/').trim_end_matches(path).to_owned();
    endpoint.set_path(&format!("{}{path}", if given.is_empty() { base } else { &given }));
    Some(endpoint)
}

/// This and the next read on from a server's name.
pub(crate) fn unanswered(error: reqwest::Error) -> String {
    format!("did not answer ({}). Check that it is running", cause(&error.without_url()))
}

/// The body of a refusal is left out: some servers quote the key in it.
pub(crate) fn accepted(response: Response) -> Result<Response, String> {
    let advice = match response.status().as_u16() {
        200..300 => return Ok(response),
        401 | 403 => "Check the API key",
        429 => "Wait a little, or check your quota",
        300..400 => "It has moved, so set its new url",
        400..500 => "Check its url and the model's name",
        _ => "Check its log, or try again",
    };
    Err(format!("answered {}. {advice}", response.status()))
}
