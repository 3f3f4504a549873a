// Reads a unified diff into its files and their numbered lines.

/**
 * Each file of a diff event, with its `lines`: a `sign` ("+", "-", " ", or "@" for any other line), the `text`, and its
 * `number` in the new file, or in the old one if it was removed. A part that fits no file is kept under its own header.
 */
export function readPatch({ patch, files }) {
  const known = files.map((file) => ({ ...file, lines: [] }));
  const [byPath, strays] = [new Map(known.map((file) => [file.path, file])), []];
  // A pattern's `^` also matches after a carriage return, which a file's own line may hold.
  const parts = patch.replace(/\n$/, "").split(/\n(?=diff --git )/);
  for (const part of parts.filter(Boolean)) {
    const lines = part.split("\n");
    const first = lines.findIndex((line) => line.startsWith("@@"));
    const header = first < 0 ? lines : lines.slice(0, first);
    const path = pathsIn(header).find((it) => byPath.has(it));
    const file = byPath.get(path) ?? strays[strays.push({ path: lines[0], isStray: true, lines: [] }) - 1];
    const remarks = header.filter(
      (line) => !/^(diff --git|index|---|\+\+\+|similarity|rename|\w+ file mode) /.test(line),
    );
    file.lines = [
      ...file.lines,
      ...remarks.map((text) => ({ sign: "@", text })),
      ...numbered(lines.slice(header.length)),
    ];
  }
  return [...known, ...strays];
}

function pathsIn(header) {
  const named = [
    /^\+\+\+ "?b\/(.*?)"?\t?$/,
    /^rename to "?(.*?)"?$/,
    /^--- "?a\/(.*?)"?\t?$/,
    /^diff --git .* "?b\/(.*?)"?$/,
  ];
  return named.flatMap((pattern) => header.map((line) => line.match(pattern)?.[1])).filter(Boolean);
}

function numbered(lines) {
  let [before, after] = [0, 0];
  return lines.map((line) => {
    const start = line.match(/^@@ -(\d+)\S* \+(\d+)/);
    if (start) [before, after] = [Number(start[1]), Number(start[2])];
    const [sign, text] = [line[0], line.slice(1)];
    if (sign === "-") return { sign, text, number: before++ };
    if (sign === "+") return { sign, text, number: after++ };
    if (sign !== " ") return { sign: "@", text: line };
    before++;
    return { sign, text, number: after++ };
  });
}
