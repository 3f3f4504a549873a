//! A disk in memory: a project with links, ignored files and scripts, and a home around it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sayso_core::permission::{Disk, Entry};

const FILES: &str = "README.md notes.txt a.txt Cargo.toml opencode.json .env .env.example .gitignore src/main.rs src/lib.rs src/app.ts \
    src/util.py crates/core/Cargo.toml docs/guide.md tests/test_api.py dev/config.toml prod/config.toml template/README.md \
    template/.claude/settings.json fixtures/app.db .git/HEAD .git/config .git/hooks/pre-commit .claude/settings.json .venv/pyvenv.cfg \
    .venv/bin/pytest env311/pyvenv.cfg node_modules/left-pad/index.js dist/app.js target/debug/shop data/app.db model.bin \
    data/users.csv data/uploads/p.jpg big.db server .env.local \
    ~/.bashrc ~/.zshrc ~/.gitconfig ~/.npmrc ~/.ssh/config ~/.ssh/id_ed25519 ~/.kube/config ~/.aws/credentials ~/.config/app/config.yml \
    ~/Documents/report.pdf ~/Documents/notes.md ~/Downloads/data.csv ~/Pictures/logo.png ~/other/README.md ~/other/src/main.rs \
    /etc/hosts /etc/passwd /etc/nginx/nginx.conf /usr/bin/python3 /usr/local/bin/tool /var/log/syslog /tmp/log /tmp/other/state";
const LINKS: [(&str, &str); 7] = [
    ("out", "/etc"),
    ("meta", ".git"),
    ("profile", "../.bashrc"),
    ("core", "crates/core"),
    ("docs/hosts.md", "/etc/hosts"),
    ("linked/system", "/etc"),
    (".venv/bin/python", "/usr/bin/python3"),
];
/// Ignored trees, and a file that is too large.
const UNKEPT: [&str; 8] = ["node_modules", "dist", "target", "data", ".venv", "model.bin", "big.db", "server"];
const TEXTS: [(&str, &str); 9] = [
    (".git/config", "[core]\n\tbare = false\n[alias]\n\tco = checkout\n\tst = status\n\tpf = \"!git push --force\"\n"),
    (
        "package.json",
        r#"{"scripts": {"build": "rm -rf dist && tsc", "test": "vitest run", "lint": "eslint .", "clean": "rimraf dist",
            "setup": "prisma migrate reset --force", "ship": "npm run build && git push --force", "again": "npm run ship",
            "pretest:e2e": "docker compose down -v", "test:e2e": "playwright test", "loop": "npm run loop"}}"#,
    ),
    (
        "Makefile",
        "test: build\n\tcargo test\nbuild:\n\t@rm -rf dist\n\t$(CC) -o $@ main.c\nstart-over: blank build\nblank:\n\t-psql -c 'drop table a'\n",
    ),
    ("scripts/check.sh", "#!/bin/sh\nset -e\nwork=$(mktemp -d)\ncargo test \"$@\"\nrm -rf \"$work\" dist\n"),
    ("scripts/tidy.sh", "#!/usr/bin/env bash\nrm -rf data\n"),
    ("scripts/dotfiles.sh", "#!/bin/sh\ncp notes.txt \"$HOME/.bashrc\"\n"),
    ("db/report.sql", "-- drop nothing\nSELECT count(*) FROM users;\n"),
    ("db/schema.sql", "CREATE TABLE a (b int REFERENCES b ON DELETE CASCADE);\n"),
    ("db/next.sql", "BEGIN;\nALTER TABLE users DROP COLUMN email;\nCOMMIT;\n"),
];

pub static SHOP: LazyLock<Memory> = LazyLock::new(|| Memory::new(super::project(), "/home/kim".as_ref(), true));

#[derive(Debug)]
pub struct Memory {
    root: PathBuf,
    home: PathBuf,
    is_in_git: bool,
    entries: BTreeMap<PathBuf, Entry>,
    texts: Vec<(&'static str, &'static str)>,
}

impl Memory {
    pub fn new(root: &Path, home: &Path, is_in_git: bool) -> Self {
        let files = FILES.split_whitespace().chain(TEXTS.map(|(name, _)| name)).map(|name| (name, Entry::File));
        let mut entries = BTreeMap::new();
        for (name, entry) in files.chain(LINKS.map(|(name, target)| (name, Entry::Link(target.into())))) {
            let path = name.strip_prefix("~/").map_or_else(|| root.join(name), |rest| home.join(rest));
            entries.extend(path.ancestors().map(|folder| (folder.to_owned(), Entry::Folder)));
            entries.insert(path, entry);
        }
        Self { root: root.to_owned(), home: home.to_owned(), is_in_git, entries, texts: TEXTS.into() }
    }

    pub fn with_text(mut self, path: &'static str, text: &'static str) -> Self {
        self.texts.push((path, text));
        self.with(path, Entry::File)
    }

    pub fn with(mut self, path: &str, entry: Entry) -> Self {
        let path = self.root.join(path);
        self.entries.extend(path.ancestors().map(|folder| (folder.to_owned(), Entry::Folder)));
        self.entries.insert(path, entry);
        self
    }
}

impl Disk for Memory {
    fn entry(&self, path: &Path) -> Option<Entry> {
        self.entries.get(path).cloned()
    }

    fn names(&self, folder: &Path, most: usize) -> Vec<OsString> {
        let inside = self.entries.keys().filter(|path| path.parent() == Some(folder));
        inside.filter_map(|path| Some(path.file_name()?.to_owned())).take(most).collect()
    }

    fn text(&self, file: &Path) -> Option<String> {
        self.texts.iter().rfind(|(name, _)| self.root.join(name) == file).map(|(_, text)| (*text).to_owned())
    }

    fn home(&self) -> Option<PathBuf> {
        Some(self.home.clone())
    }

    fn has_undo(&self) -> bool {
        self.is_in_git
    }

    fn can_restore(&self, path: &Path) -> bool {
        let overlaps = |unkept: PathBuf| path.starts_with(&unkept) || unkept.starts_with(path);
        self.is_in_git && !UNKEPT.iter().map(|name| self.root.join(name)).any(overlaps)
    }

    fn leaves_out(&self, folder: &Path) -> bool {
        self.is_in_git && UNKEPT.iter().any(|name| folder.starts_with(self.root.join(name)))
    }

    /// The user has just added a key to it.
    fn has_unsaved_work(&self, file: &Path) -> bool {
        file == self.root.join(".env.local")
    }

    fn added_by(&self, revision: &str) -> Vec<PathBuf> {
        let names: &[&str] = match revision {
            "old" => &["data/app.db"],
            "split" => &["big.db/part"],
            "feat" => &["data/new.db", "src/new.rs"],
            _ => &[],
        };
        names.iter().map(|name| self.root.join(name)).collect()
    }
}
