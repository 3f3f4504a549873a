//! The page's files, which are part of the binary and hold nothing of any room.

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "icon.svg" "theme.css" "layout.css" "conversation.css" "panels.css"
    "main.js" "audio.js" "code.js" "composer.js" "connection.js" "conversation.js" "dom.js" "latency.js" "markup.js"
    "panels.js" "plan.js" "question.js" "resampler.js" "routing.js" "unheard.js" "voice-bar.js" "words.js" "worklet.js"
};

/// The type and text of the file at a URL's path.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_file_of_the_page_is_served() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/front/web/page")).unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            assert!(name.starts_with('.') || super::find(&format!("/{name}")).is_some(), "{name}");
        }
    }
}
