//! Judges a request over HTTP by its method, its address and its body.

use super::Danger;
use super::database::is_destroying_statement;
use super::verbs::{DESTROYING, PUBLISHING, parts};
use crate::permission::call::Call;
use crate::permission::listed;
use crate::permission::shell::Word;

const BODY_FLAGS: &str =
    "-d -F -f --data --data-raw --data-binary --data-urlencode --json --form --post-data --field --raw-field";

pub(super) fn danger(call: &Call) -> Option<Danger> {
    let is_request = call.is("curl wget http https xh") || call.is("gh glab az") && call.has_word("api rest");
    if !is_request {
        return None;
    }
    let named = call.values("-X --request --method").pop().or_else(|| {
        let is_method = |word: &&Word| listed("GET POST PUT PATCH DELETE", &word.text.to_uppercase());
        call.operands("").first().copied().filter(is_method).cloned()
    });
    if named.as_ref().is_some_and(Word::is_opaque) {
        return Some(Danger::UnknownArgument);
    }
    let bodies =
        call.values(if call.is("curl") { BODY_FLAGS.replace(" -f ", " ") } else { BODY_FLAGS.to_owned() }.as_str());
    let implied = match () {
        () if call.is("curl") && call.has_word("-T --upload-file") => "PUT",
        () if !bodies.is_empty() => "POST",
        () => "GET",
    };
    let addresses: Vec<&str> =
        call.texts().into_iter().filter(|it| it.contains('/') && !it.contains([' ', '{'])).collect();
    let is_local = call.texts().iter().any(|it| ["localhost", "127.0.0.1", "[::1]"].iter().any(|host| is_at(it, host)));
    let speaks_of = |verbs: &str| {
        let path = |address: &&str| {
            parts(address.split_once("://").map_or(*address, |(_, rest)| rest.split_once('/').map_or("", |it| it.1)))
        };
        addresses.iter().flat_map(path).any(|part| listed(verbs, &part))
    };
    let mutates =
        |body: &Word| body.text.contains("mutation") && parts(&body.text).iter().any(|it| listed(DESTROYING, it));
    match named.map_or(implied.to_owned(), |word| word.text.to_uppercase()).as_str() {
        "DELETE" => Some(Danger::Infrastructure),
        "PUT" | "PATCH" if !is_local => Some(Danger::Suspect),
        "GET" | "HEAD" | "OPTIONS" => None,
        _ if bodies.iter().any(|body| is_destroying_statement(&body.text)) => Some(Danger::Database),
        _ if speaks_of(DESTROYING) || bodies.iter().any(mutates) => Some(Danger::Suspect),
        _ => (!is_local && speaks_of(PUBLISHING)).then_some(Danger::Publishes),
    }
}

fn is_at(address: &str, host: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.strip_prefix(host).is_some_and(|rest| (rest.is_empty() || rest.starts_with([':', '/'])) && !rest.contains('@'))
}

/// Whether these words give a request a method or a body, so that its path says what it acts on.
pub(in crate::permission) fn changes_something(words: &[Word]) -> bool {
    words.iter().any(|word| {
        listed("-X* --request* --method* -d -F -T --data* --json --form --post-data* POST PUT PATCH DELETE", &word.text)
    })
}
