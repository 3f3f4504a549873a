//! Searches the web through Tavily, Brave or SearXNG.

use anyhow::{Context, Result, anyhow, bail};
use reqwest::RequestBuilder;
use sayso_core::outside::Hit;
use sayso_core::research::{MAX_SOURCES, usable};
use serde_json::{Value, json};

use crate::disk::credentials::{self, Secret};
use crate::disk::home::Home;
use crate::disk::settings::{BaseUrl, Research, SearchService};
use crate::outside::exchange;

// Brave's limits. Tavily has the second too.
const QUERY_WORDS: usize = 50;
const QUERY_CHARS: usize = 400;

/// What sets a service apart.
struct Engine {
    service: SearchService,
    name: &'static str,
    /// The names under which its key, or for SearXNG its address, is found.
    variables: &'static [&'static str],
    /// Where the results are in its reply, and what it calls a result's excerpt.
    results: &'static str,
    excerpt: &'static str,
}

/// In order of preference.
const ENGINES: [Engine; 3] = [
    Engine {
        service: SearchService::Tavily,
        name: "Tavily",
        variables: &["TAVILY_API_KEY"],
        results: "/results",
        excerpt: "content",
    },
    Engine {
        service: SearchService::Brave,
        name: "Brave",
        variables: &["BRAVE_SEARCH_API_KEY", "BRAVE_API_KEY"],
        results: "/web/results",
        excerpt: "description",
    },
    Engine {
        service: SearchService::Searxng,
        name: "SearXNG",
        variables: &["SEARXNG_URL"],
        results: "/results",
        excerpt: "content",
    },
];

pub fn is_set_up(home: &Home, settings: &Research) -> bool {
    chosen(home, settings).next().is_some() || unreadable_keys(home, settings).is_some()
}

/// The names of the services that would be asked. Fails if one lacks its key.
pub fn ready(home: &Home, settings: &Research) -> Result<Vec<&'static str>> {
    chosen(home, settings).map(|engine| engine.request(home, settings, "").map(|_| engine.name)).collect()
}

/// The results of the first service that has any, and why those before it failed.
pub async fn search(home: &Home, settings: &Research, query: &str) -> (Vec<Hit>, Vec<String>) {
    let words: Vec<_> = query.split_whitespace().take(QUERY_WORDS).collect();
    let query: String = words.join(" ").chars().take(QUERY_CHARS).collect();
    let mut failures = Vec::from_iter(unreadable_keys(home, settings));
    for engine in chosen(home, settings).collect::<Vec<_>>() {
        match engine.search(home, settings, &query).await {
            Ok(hits) if hits.is_empty() => {}
            Ok(hits) => return (hits, failures),
            Err(error) => failures.push(format!("{}: {error:#}", engine.name)),
        }
    }
    (Vec::new(), failures)
}

/// A slip in the file of keys would otherwise pass for having none.
fn unreadable_keys(home: &Home, settings: &Research) -> Option<String> {
    let mut errors = ENGINES.iter().filter(|_| settings.service.is_none()).filter_map(|it| it.credential(home).err());
    errors.next().map(|error| format!("{error:#}"))
}

/// A user who names one service may not want the others to see their questions.
fn chosen(home: &Home, settings: &Research) -> impl Iterator<Item = &'static Engine> {
    ENGINES.iter().filter(move |engine| match settings.service {
        Some(named) => engine.service == named,
        None if engine.service == SearchService::Searxng && settings.searxng_url.is_some() => true,
        None => engine.credential(home).is_ok_and(|found| found.is_some()),
    })
}

impl Engine {
    fn credential(&self, home: &Home) -> Result<Option<Secret>> {
        self.variables.iter().find_map(|name| credentials::find(home, name).transpose()).transpose()
    }

    fn request(&self, home: &Home, settings: &Research, query: &str) -> Result<RequestBuilder> {
        let (client, credential) = (exchange::client()?, self.credential(home)?);
        let needed = || {
            let missing =
                || format!("put {} in the environment or {}", self.variables[0], home.credentials().display());
            credential.as_ref().map(Secret::expose).with_context(missing)
        };
        let base = |url: &Option<BaseUrl>, usual: &str| url.as_ref().map_or(usual.to_owned(), ToString::to_string);
        Ok(match self.service {
            SearchService::Tavily => client
                .post(format!("{}/search", base(&settings.tavily_url, "https://api.tavily.com")))
                .bearer_auth(needed()?)
                .json(&json!({"query": query, "max_results": MAX_SOURCES, "search_depth": "basic"})),
            SearchService::Brave => client
                .get(format!("{}/res/v1/web/search", base(&settings.brave_url, "https://api.search.brave.com")))
                .header("X-Subscription-Token", needed()?)
                .query(&[("q", query), ("count", &MAX_SOURCES.to_string()), ("text_decorations", "false")]),
            SearchService::Searxng | SearchService::Agent => {
                let from_variable =
                    || BaseUrl::try_from(needed()?.to_owned()).map_err(|error| anyhow!("SEARXNG_URL: {error}"));
                let url = settings.searxng_url.clone().map_or_else(from_variable, Ok)?.to_string();
                // To SearXNG a word that starts with one of these chooses an engine, a language or a redirect.
                let words: Vec<_> = query.split(' ').map(|word| word.trim_start_matches(['!', ':', '<'])).collect();
                let url = format!("{}/search", url.trim_end_matches("/search"));
                client.get(url).query(&[("q", &*words.join(" ")), ("format", "json")])
            }
        })
    }

    async fn search(&self, home: &Home, settings: &Research, query: &str) -> Result<Vec<Hit>> {
        let reply = exchange::send(self.request(home, settings, query)?, settings.timeout.limit()).await?;
        let refusal = reply.refusal(&self.credential(home)?);
        let results = reply.body.pointer(self.results).and_then(Value::as_array);
        let engines_down = reply.body["unresponsive_engines"].as_array().is_some_and(|down| !down.is_empty());
        match (reply.status.as_u16(), results) {
            (200, Some(results)) if results.is_empty() && engines_down => bail!("its engines did not answer"),
            (200, Some(results)) => Ok(usable(results.iter().map(|result| self.hit(result)))),
            // Brave leaves out a section that has nothing in it.
            (200, None) if reply.body["type"] == "search" => Ok(Vec::new()),
            (403, _) if self.service == SearchService::Searxng => {
                bail!("{refusal}. Add json to search.formats in its settings.yml")
            }
            (401 | 403 | 422, _) => bail!("{refusal}. Check {}", self.variables[0]),
            _ => bail!(refusal),
        }
    }

    fn hit(&self, result: &Value) -> Hit {
        let field = |name: &str| result[name].as_str().unwrap_or_default();
        let text = |name| html_escape::decode_html_entities(field(name)).into_owned();
        Hit { title: text("title"), url: field("url").to_owned(), excerpt: text(self.excerpt) }
    }
}
