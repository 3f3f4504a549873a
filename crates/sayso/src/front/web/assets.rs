//! The page's files, which are part of the binary and hold nothing of any room.

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_bytes!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = files! {
    "conversation.css" "icon.png" "icon.svg" "index.html" "layout.css" "lists.css" "manifest.webmanifest" "panels.css"
    "review.css" "theme.css" "access.js" "attachments.js" "audio.js" "board.js" "cards.js" "code.js" "codec.js"
    "comments.js" "composer.js" "connection.js" "conversation.js" "dom.js" "emitter.js" "history.js" "latency.js"
    "list.js" "main.js" "markup.js" "outbox.js" "panels.js" "patch.js" "picker.js" "plan.js" "problem.js"
    "question.js" "queue.js" "resampler.js" "review.js" "rooms.js" "routing.js" "scroller.js" "storage.js" "tasks.js"
    "tools.js" "transcript.js" "unheard.js" "voice-bar.js" "words.js" "worklet.js"
};

/// The type and content of the file at a URL's path.
pub fn find(path: &str) -> Option<(&'static str, &'static [u8])> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, bytes) = FILES.iter().find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webmanifest") => "application/manifest+json",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, *bytes))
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
