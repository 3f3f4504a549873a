"""Prints the licence of every crate that is linked into sayso, for a package to carry."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def texts(folder: Path) -> list[str]:
    """A crate's own licence files, and those of a library that it bundles."""
    files = [file for depth in ("*", "*/*") for file in sorted(folder.glob(depth))]
    is_licence = [file for file in files if file.name.upper().startswith(("LICEN", "COPYING", "NOTICE", "UNLICENSE"))]
    return [file.read_text(encoding="utf-8", errors="replace").strip() for file in is_licence if file.is_file()]


def main() -> None:
    tree = cargo("tree", "--package=sayso", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = subprocess.run(["rustc", "--print=host-tuple"], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()
    users: defaultdict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={host}"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            print(f"{crate['name']} {crate['version']}: {crate['license']} {crate['repository'] or ''}")
            for text in texts(Path(crate["manifest_path"]).parent):
                users[text].append(crate["name"])
    for text, names in users.items():
        print(f"\n{'=' * 80}\n{', '.join(dict.fromkeys(names))}\n\n{text}")


if __name__ == "__main__":
    main()
