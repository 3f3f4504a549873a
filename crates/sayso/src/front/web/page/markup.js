// Builds an agent's Markdown from the server's pieces: a string is text, [kind, detail] opens an element, null closes it.

import { codeBlock } from "./code.js";
import { make } from "./dom.js";

const PLAIN = new Set(["p", "blockquote", "ul", "li", "em", "strong", "s", "code", "br", "hr", "tr"]);
const LITERAL = new Set(["a", "code", "codeblock"]);
const MAX_DEPTH = 40;
/** It ends before the punctuation, or the Korean particle, that follows it. */
const ADDRESS = /(https?:\/\/(?:[\w\-.~:/?#@!$&*+,;=%]|\([\w\-.%]*\))*(?:[\w\-~/#=]|\([\w\-.%]*\)))/;

export function prose(pieces) {
  const root = make("div.prose");
  const open = [{ node: root }];
  for (const piece of pieces) {
    const { node } = open.at(-1);
    const isLiteral = () => open.some(({ piece: [kind] = [] }) => LITERAL.has(kind));
    if (typeof piece === "string") node.append(...(isLiteral() ? [piece] : withLinks(piece)));
    else if (piece && open.length > MAX_DEPTH) open.push({ node });
    else if (piece) open.push({ node: node.appendChild(element(...piece)), piece });
    else if (open.length > 1) finish(open.pop());
  }
  return root;
}

/** Anything but a web address stays text. */
export function link(address, ...children) {
  if (!/^https?:\/\//i.test(address)) return make("span", {}, ...children);
  return make("a", { href: address, title: address, target: "_blank", rel: "noopener noreferrer" }, ...children);
}

const withLinks = (text) => text.split(ADDRESS).map((part, at) => (at % 2 ? link(part, part) : part));

function element(kind, detail) {
  switch (kind) {
    case "a":
      return link(detail);
    case "heading":
      return make("h2");
    case "ol":
      return make("ol", { start: detail });
    case "table":
      return make("table", { tabindex: 0 });
    case "th":
    case "td":
      return make(kind, { "data-align": detail || null });
    default:
      return make(PLAIN.has(kind) ? kind : "span");
  }
}

function finish({ node, piece: [kind, detail] = [] }) {
  if (kind === "codeblock") node.replaceWith(codeBlock(node.textContent, detail));
  if (kind === "a" && !node.textContent) node.append(detail);
}
