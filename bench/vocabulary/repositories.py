#!/usr/bin/env python3
"""The repositories that the vocabulary benchmark's requests are about.

repositories.py fetch DIR     unpack each pinned source package into DIR/NAME
repositories.py draw DIR      print the identifiers that the requests have to name

The draw shares no code with sayso's indexer and knows nothing of what is easy to hear.
"""

import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
PER_REPOSITORY = {"function": 10, "type": 6, "constant": 2, "file": 5, "dependency": 3}
DECLARATIONS = {
    "function": r"\b(?:fn|def|function) +([a-z]\w+) *[(<]",
    "type": r"^\s*(?:pub\S* |export )?(?:struct|enum|trait|class) +([A-Z]\w+)",
    "constant": r"^\s*(?:pub\S* |export )?(?:const |static |var )?([A-Z][A-Z0-9_]+) *[:=]",
}
LEFT_OUT = {"test", "tests", "benches", "examples", "docs", "dist"}


def fetch(repository: dict[str, str], target: Path) -> None:
    name, version = repository["name"], repository["version"]
    with tempfile.TemporaryDirectory() as scratch:

        def run(*command: str) -> None:
            subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)

        if repository["registry"] == "crates":
            run("cargo", "info", "--quiet", f"{name}@{version}")
            cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
            archive = next(cargo_home.glob(f"registry/cache/*/{name}-{version}.crate"))
        else:
            if repository["registry"] == "pypi":
                run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name, f"{name}=={version}")
            else:
                run("npm", "pack", "--silent", "--ignore-scripts", f"{name}@{version}")
            archive = next(Path(scratch).glob("*gz"))
        with tarfile.open(archive) as packed:
            packed.extractall(Path(scratch) / "unpacked", filter="data")
        shutil.move(next((Path(scratch) / "unpacked").iterdir()), target)
    # A checkout has one, and sayso reads more of a repository than of any other folder.
    (target / ".git").mkdir()


def dependencies(root: Path) -> list[str]:
    if (root / "Cargo.toml").exists():
        return list(tomllib.loads((root / "Cargo.toml").read_text())["dependencies"])
    if (root / "package.json").exists():
        return list(json.loads((root / "package.json").read_text()).get("dependencies", []))
    manifest = tomllib.loads((root / "pyproject.toml").read_text())
    if "project" not in manifest:
        return [name for name in manifest["tool"]["poetry"]["dependencies"] if name != "python"]
    requirements = manifest["project"].get("dependencies", [])
    return [re.split(r"[^\w-]", requirement)[0] for requirement in requirements]


def draw(root: Path) -> list[tuple[str, str]]:
    """Of each kind, the names with the lowest SHA-256. A symbol has two to five parts: one word needs no restoring."""
    sources = [
        path
        for path in root.rglob("*")
        if path.suffix in (".rs", ".py", ".js") and not LEFT_OUT & set(path.relative_to(root).parts)
    ]
    code = "\n".join(path.read_text() for path in sources)
    code = re.sub(r"(?ms)^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", "", code)
    found = {"file": {path.name for path in sources}, "dependency": set(dependencies(root))}
    for kind, pattern in DECLARATIONS.items():
        names = re.findall(pattern, code, re.MULTILINE)
        found[kind] = {name for name in names if 2 <= len(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)) <= 5}
    return [
        (kind, name)
        for kind, count in PER_REPOSITORY.items()
        for name in sorted(found[kind], key=lambda name: hashlib.sha256(name.encode()).digest())[:count]
    ]


def main() -> None:
    if len(sys.argv) != 3 or sys.argv[1] not in ("fetch", "draw"):
        sys.exit(__doc__)
    folder = Path(sys.argv[2]).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for repository in csv.DictReader((HERE / "repositories.tsv").read_text().splitlines(), delimiter="\t"):
        root = folder / repository["name"]
        if not root.exists():
            fetch(repository, root)
        if sys.argv[1] == "draw":
            for kind, name in draw(root):
                print(repository["set"], repository["name"], kind, name, sep="\t")


if __name__ == "__main__":
    main()
