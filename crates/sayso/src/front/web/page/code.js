// Code and diffs in colour. One scanner serves all languages, which differ here only in their comments and quotes.

import { iconButton, make, setIcon } from "./dom.js";
import { words } from "./words.js";

/** Beyond these, text is shown plain, since a node for each word would make the page slow. */
const [MAX_COLOURED, MAX_DIFF_LINES] = [40_000, 3000];

const KEYWORDS = new Set(
  `and as async await break case catch class const continue def default defer del do done elif else end enum esac except
  export extends fi finally fn for from fun func function go if impl implements import in interface is lambda let loop
  match mod module mut namespace new not or package pass private protected pub public raise return static struct switch
  then throw trait try type typeof unsafe use val var void when where while with yield`.split(/\s+/),
);
const SQL_KEYWORDS = new Set(
  `add alter and as by create delete drop from group having in index inner insert into join key left limit not null on or
  order primary select set table update values where with`.split(/\s+/),
);
const CONSTANTS = new Set("true false null nil None True False undefined self this".split(" "));

const DOUBLE = String.raw`"(?:\\.|[^"\\\n])*"`;
const QUOTES = String.raw`"""[^]*?"""|${DOUBLE}|'(?:\\.|[^'\\\n])*'|\x60[^\x60]*\x60`;
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const scanner = (comment, string = QUOTES) =>
  new RegExp(String.raw`(${comment})|(${string})|(\b\d\w*(?:\.\d\w*)?)|([A-Za-z_$][\w$]*)(?=(!?\()?)`, "g");
const FAMILIES = [
  ["rust rs", scanner(SLASHES, String.raw`${DOUBLE}|'(?:\\.|[^'\\])'`)],
  [
    "js mjs jsx javascript ts tsx typescript json jsonc c h cpp cc cs java kt kotlin go swift php css scss",
    scanner(SLASHES),
  ],
  ["py python sh bash shell zsh console rb ruby toml yaml yml ini make dockerfile", scanner(String.raw`\B#.*`)],
  ["sql lua", scanner("--.*")],
  ["html xml svg vue", scanner("<!--[^]*?(?:-->|$)", DOUBLE)],
];

export function highlight(code, language) {
  const pattern = FAMILIES.find(([names]) => names.split(" ").includes(language))?.[1];
  if (!pattern || code.length > MAX_COLOURED) return [code];
  const nodes = [];
  let shown = 0;
  for (const { 0: token, 1: comment, 2: string, 3: number, 5: call, index } of code.matchAll(pattern)) {
    const isKeyword = language === "sql" ? SQL_KEYWORDS.has(token.toLowerCase()) : KEYWORDS.has(token);
    const kinds = {
      comment,
      string,
      number: number || CONSTANTS.has(token),
      keyword: isKeyword,
      call,
      type: /^[A-Z][a-z]/.test(token),
    };
    const kind = Object.keys(kinds).find((name) => kinds[name]);
    if (!kind) continue;
    nodes.push(code.slice(shown, index), make(`span.${kind}`, {}, token));
    shown = index + token.length;
  }
  return [...nodes, code.slice(shown)];
}

export const isDiff = (text) => /^(@@ |diff --git |--- .*\n\+\+\+ )/m.test(text);

/** Every line is kept, so that nothing can hide in what the user approves. */
function diffLines(patch, language) {
  const lines = patch.split("\n");
  const rest = lines.splice(MAX_DIFF_LINES).join("\n");
  let fileLanguage = language;
  const drawn = lines.map((line, index) => {
    const opensPair = (at) => lines[at]?.startsWith("--- ") && lines[at + 1]?.startsWith("+++ ");
    if (opensPair(index) || opensPair(index - 1) || /^(diff --git|index|(new|deleted) file|rename) /.test(line)) {
      fileLanguage = line.match(/^\+\+\+ .*\.(\w+)/)?.[1] ?? fileLanguage;
      return make("span.line.file", {}, `${line}\n`);
    }
    if (line.startsWith("@@")) return make("span.line.hunk", {}, `${line}\n`);
    const [sign = ""] = line;
    const tag = { "+": "ins", "-": "del" }[sign] ?? "span";
    return make(`${tag}.line`, {}, sign, highlight(line.slice(sign.length), fileLanguage), "\n");
  });
  return [...drawn, rest && make("span.line", {}, rest)];
}

/** `language` may also be "diff". With `asDiff` it is that of the changed file. */
export function codeBlock(text, language = "", asDiff = ["diff", "patch"].includes(language)) {
  const code = text.replace(/\n$/, "");
  const copy = iconButton("copy", words("copy"), {
    onclick: async () => {
      await navigator.clipboard.writeText(code);
      setIcon(copy, "check");
      setTimeout(() => setIcon(copy, "copy"), 1500);
    },
  });
  const content = make("code", {}, asDiff ? diffLines(code, language) : highlight(code, language));
  return make(
    asDiff ? "div.code.diff" : "div.code",
    {},
    make("pre", { tabindex: 0 }, content),
    navigator.clipboard && copy,
  );
}

/** A question's exact command or diff. The `parts` of a destructive command say which of them make it so. */
export function detailOf({ kind, detail, parts }) {
  const block = codeBlock(detail, kind === "permission" && !isDiff(detail) ? "sh" : "", isDiff(detail));
  if (!parts?.some(([, isDestructive]) => isDestructive) || isDiff(detail)) return block;
  const drawn = parts.flatMap(([text, isDestructive]) =>
    isDestructive ? make("mark", {}, text) : highlight(text, "sh"),
  );
  block.querySelector("code").replaceChildren(...drawn);
  return block;
}
