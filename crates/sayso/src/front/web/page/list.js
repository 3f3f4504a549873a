// A list whose rows keep their nodes, so that typing, the focus and a tap that is under way all survive a change.

import { GUARD_MS } from "./dom.js";

const rowsOf = new WeakMap();
const guards = new WeakMap();

/** Each item has a `key`. `create` is given a new one, and returns its `node` and an `update(item, items)`. */
export function syncList(list, items, create) {
  const before = [...list.children];
  const known = new Map(before.map((node) => [rowsOf.get(node).key, rowsOf.get(node)]));
  const rows = items.map((item) => known.get(item.key) ?? { key: item.key, ...create(item) });
  const focused = list.contains(document.activeElement) ? document.activeElement : null;
  const focusedAt = before.findIndex((node) => node.contains(focused));
  for (const node of before) if (!rows.includes(rowsOf.get(node))) node.remove();
  for (const [at, row] of rows.entries()) {
    rowsOf.set(row.node, row);
    if (list.children[at] !== row.node) list.insertBefore(row.node, list.children[at] ?? null);
    row.update(items[at], items);
  }
  if (focused) keepFocus(focused, rows[focusedAt]?.node ?? rows.at(-1)?.node);
  if (before.some((node, at) => rows[at] && rows[at].node !== node)) guard(list);
}

/** If the control has gone, the focus goes to its row, or to the one that has taken its place. */
function keepFocus(focused, nearest) {
  const row = focused.isConnected ? focused.closest("li") : nearest;
  if (row) row.tabIndex = -1;
  const heir = focused.isConnected && !focused.matches(":disabled, [hidden]") ? focused : row;
  if (heir !== document.activeElement) heir?.focus({ preventScroll: true });
}

/** Its buttons take no taps for a moment, since a row has moved under the finger. */
function guard(list) {
  clearTimeout(guards.get(list));
  list.classList.add("settling");
  guards.set(
    list,
    setTimeout(() => list.classList.remove("settling"), GUARD_MS),
  );
}
