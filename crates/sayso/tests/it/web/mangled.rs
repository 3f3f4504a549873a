//! The page's readers of replies, code and patches, given damaged ones.

#[path = "../../../../../fuzz/mangle.rs"]
mod mangle;

use serde_json::{Value, json};

use super::browser::Browser;
use super::{NO_MODELS, Served};
use crate::desk::Desk;

const TEXTS: [&str; 4] = [
    "See https://example.com/a_(b)를, <img src=x onerror='window.owned = 1'> and </code><script>alert(1)</script>.",
    "/* 한 */ fn wait(a: &'a str) -> u32 { call!(\"\\\"😀\", 'x', 2.5) } // seconds\n# note\n-- note\n<!-- `a` -->\n",
    "@@ -1 +1 @@\n-let wait = 1;\n+let wait = 2;\n😀 no sign\n",
    PATCH,
];
/// Its last file quotes a header.
const PATCH: &str = "diff --git a/a.rs b/a.rs\nindex 1..2 100644\n--- a/a.rs\n+++ b/a.rs\n@@ -1,2 +1,2 @@ fn a\n same\n-old\n\
    +new\n\\ No newline at end of file\ndiff --git \"a/가 b\" \"b/c.py\"\nrename from 가 b\nrename to c.py\n@@ -0,0 +1 @@\n\
    +\rdiff --git a/a.rs b/a.rs\n+diff --git a/a.rs b/a.rs\n";
const KINDS: [&str; 9] = ["p", "a", "codeblock", "code", "heading", "ol", "table", "td", "script"];
const DETAILS: [&str; 9] =
    ["https://example.com/a", "javascript:alert(1)", "diff", "rust", "js", "py", "sql", "html", "3"];

/// Defines `faultsOf`, which names each promise that a case breaks.
const CHECKS: &str = r#"Promise.all(["markup", "code", "patch"].map((it) => import(`./${it}.js`))).then((modules) => {
    const { prose, codeBlock, readPatch } = Object.assign({}, ...modules);
    const tags = "div p a span h2 ol table td pre code ins del button svg path".split(" ");
    const attributes = "class href title target rel start tabindex data-align type aria-label aria-hidden viewBox d";
    const isInert = (node) =>
        tags.includes(node.localName) &&
        node.getAttributeNames().every((name) => attributes.split(" ").includes(name)) &&
        /^https?:\/\//i.test(node.getAttribute("href") ?? "http://");
    const holdsInOrder = (shown, text, at = 0) => [...text].every((it) => (at = shown.indexOf(it, at) + 1) > 0);
    const hasWholeLetters = (node) => (node.data ?? "").isWellFormed() && [...node.childNodes].every(hasWholeLetters);
    window.faultsOf = ({ pieces, code, language, patch }) => {
        const [reply, block] = [prose(pieces), codeBlock(code, language)];
        const files = readPatch({ patch, files: [{ path: "a.rs" }, { path: "c.py" }] });
        const read = files.flatMap((it) => it.lines).map(({ sign, text }) => (sign == "@" ? text : sign + text));
        const isHeader = (line) => /^(diff --git|index|---|\+\+\+|similarity|rename|\w+ file mode) /.test(line);
        const text = pieces.filter((it) => typeof it == "string").join("").replaceAll("\n", "");
        const kept = {
            inert: [reply, block].every((it) => [...it.querySelectorAll("*")].every(isInert)),
            "whole letters": [reply, block].every(hasWholeLetters),
            "all of the reply": holdsInOrder(reply.textContent, text),
            "exact code": block.textContent.replace(/\n+$/, "") == code.replace(/\n+$/, ""),
            "every line": patch.split("\n").every((line) => !line || isHeader(line) || read.includes(line)),
        };
        return Object.keys(kept).filter((name) => !kept[name]);
    };
})"#;

#[test]
fn mangled_replies_code_and_patches_stay_text_and_lose_none_of_it() {
    let (browser, desk) = (Browser::chromium(), Desk::new(NO_MODELS));
    let served = Served::start(&desk);
    let tab = browser.open(&served.link(served.port));
    tab.value(CHECKS);
    for mut dice in mangle::cases(200) {
        let piece = |_| match (dice.below(5), *dice.pick(&TEXTS), *dice.pick(&KINDS), *dice.pick(&DETAILS)) {
            (0, text, ..) => json!(dice.text(text)),
            (1, ..) => Value::Null,
            (2, _, kind, detail) => json!([kind, dice.text(detail)]),
            (_, _, kind, detail) => json!([kind, detail]),
        };
        let pieces = Value::from_iter((0..24).map(piece));
        let (code, language) = (*dice.pick(&TEXTS), *dice.pick(&DETAILS));
        let case = json!({"pieces": pieces, "code": dice.text(code), "language": language, "patch": dice.text(PATCH)});
        assert_eq!(tab.value(&format!("faultsOf({case})")), json!([]), "{case}");
    }
    assert_eq!(tab.value("faults"), json!([]));
}
