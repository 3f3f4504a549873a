// What the browser keeps. It may be set to keep nothing, and a value then lasts until the page is closed.

function shelf(area, read, write) {
  const unkept = new Map();
  return {
    get(name) {
      try {
        return unkept.has(name) ? unkept.get(name) : read(window[area].getItem(`sayso.${name}`));
      } catch {
        return null;
      }
    },
    /** Null removes it. */
    set(name, value) {
      try {
        if (value == null) window[area].removeItem(`sayso.${name}`);
        else window[area].setItem(`sayso.${name}`, write(value));
        unkept.delete(name);
      } catch {
        unkept.set(name, value);
      }
    },
  };
}

/** Strings, for every tab and for good. */
export const kept = shelf("localStorage", (text) => text, String);
/** Any value, for this tab and across its reloads. */
export const stash = shelf("sessionStorage", JSON.parse, JSON.stringify);
