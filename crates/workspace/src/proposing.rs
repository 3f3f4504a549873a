//! Opens a pull request for the task's own work. The user's uncommitted work, which its tree also holds, stays out.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use sayso_checkpoints::git::{line, output};
use sayso_checkpoints::{Content, Edit, Edits, inside, merge_trees};

use crate::included::copy_all;
use crate::record::Record;
use crate::repository::Repository;
use crate::user_git::UserGit;
use crate::{Error, Result, Tree, conflicts, names, remove_folder};

/// Where a pull request would go.
#[derive(Debug, PartialEq)]
pub struct Destination {
    pub remote: String,
    /// Without any password.
    pub url: String,
    /// The user's branch, if the remote has it. Otherwise the remote's default is used.
    pub base: Option<String>,
    /// The user's own commits that are not on the remote, and that would go along.
    pub unpushed: usize,
}

#[derive(Debug, PartialEq)]
pub struct PullRequest {
    pub branch: String,
    /// Or why there is none, although the branch has been pushed.
    pub url: Result<String, String>,
}

impl Tree {
    pub fn destination(&self) -> Result<Destination> {
        destination(&self.user_git()?)
    }

    /// Commits the work, pushes the branch and runs `gh`. Called again, it adds a commit.
    pub fn pull_request(&self, title: &str, body: &str) -> Result<PullRequest> {
        let git = self.user_git()?;
        let Destination { remote, base, .. } = destination(&git)?;
        // The user may have committed what the work builds on.
        if git.repository.head()?.as_deref() != Some(self.open()?.0.commit()) {
            self.merge(crate::briefly())?;
        }
        let _lock = self.folder.lock()?;
        let (mut record, own) = self.open()?;
        own.recover()?;
        let edits = self.edits(&record, &own, &own.take()?)?;
        let unsettled = conflicts::unsettled(&self.directory, &edits);
        if !unsettled.is_empty() {
            return Err(Error::Conflicts(unsettled));
        }
        let tree = self.own_tree(&git, &record, edits, record.large.changed_by_task(&own, &self.trees.main))?;
        let commit = commit(&git, &record, &tree, &format!("{title}\n\n{body}"))?;

        // The agent's own commits may hold the user's work. They stay in the branch's reflog.
        let (branch, in_task) = (record.branch.clone(), Repository::of(own.layout())?);
        in_task.set_branch(&branch, in_task.tip(&branch)?.as_deref(), &commit)?;
        record.proposed = Some(commit.clone());
        self.folder.write(&record)?;
        if in_task.branch().as_ref() == Some(&branch) {
            in_task.reset_index(own.layout(), &commit)?;
        }

        let by_hand =
            || format!("The work is committed on {branch}, but was not pushed. Try git push {remote} {branch}");
        // With no hook, nothing else would send these.
        if inside(&git.repository.git.folder.join("lfs/objects")).count() > 0 || git.setting("lfs.storage").is_some() {
            git.reach_out("git", &["lfs", "push", &remote, &commit]).with_context(by_hand)?;
        }
        let refspec = format!("{commit}:refs/heads/{branch}");
        let push = ["push", "-q", "--no-verify", "--no-follow-tags", "--no-recurse-submodules", &remote, &refspec];
        git.reach_out("git", &push).with_context(by_hand)?;
        let url = open(&git, &branch, base.as_deref(), title, body).map_err(|error| format!("{error:#}"));
        Ok(PullRequest { branch, url })
    }

    fn user_git(&self) -> Result<UserGit> {
        if !self.trees.layout().has_head() {
            return Err(Error::NoRepository);
        }
        Ok(UserGit::of(self.trees.layout(), &self.trees.environment)?)
    }

    /// The user's commit with the task's edits, which were made on top of the user's uncommitted ones.
    fn own_tree(&self, git: &UserGit, record: &Record, mut edits: Edits, large: BTreeSet<PathBuf>) -> Result<String> {
        let is_inner = |path: &&PathBuf| record.repository_of(path).is_some_and(|(top, _)| top != Path::new(""));
        let inner = names(edits.keys().chain(&large).filter(is_inner));
        if !inner.is_empty() {
            return Err(Error::InSubmodule(inner));
        }
        edits.retain(|path, _| !large.contains(path));
        let before = self.stage(git, record, &edits, |edit| &edit.old, &[])?;
        let after = self.stage(git, record, &edits, |edit| &edit.new, &Vec::from_iter(large))?;

        let stand_in = &git.repository.git;
        let draft = |tree: &str, parent: &[&str]| {
            let mut command = stand_in.command(&["-c", "user.name=sayso", "-c", "user.email=sayso", "commit-tree"]);
            line(command.args(["-m", "draft", tree]).args(parent))
        };
        let (committed, base) = (tree_of(git, record.commit())?, draft(&before, &[])?);
        let sides = [draft(&after, &["-p", &base])?, draft(&committed, &["-p", &base])?];
        match merge_trees(stand_in.command(&[]), [&sides[0], &sides[1]])? {
            (_, conflicts) if !conflicts.is_empty() => Err(Error::BuildsOnUncommitted(names(&conflicts))),
            (tree, _) if tree == committed && record.proposed.is_none() => Err(Error::NothingChanged),
            (tree, _) => Ok(tree),
        }
    }

    /// The user's commit with one side of the edits, and the `large` files, each as `git add` would store it.
    fn stage(
        &self,
        git: &UserGit,
        record: &Record,
        edits: &Edits,
        side: impl Fn(&Edit) -> &Option<Content>,
        large: &[PathBuf],
    ) -> Result<String> {
        let scratch = self.folder.file("staging");
        let (top, paths) = (scratch.join("files"), || edits.keys().chain(large));
        remove_folder(&scratch)?;
        fs::create_dir_all(&top)?;
        for (path, edit) in edits {
            side(edit).iter().try_for_each(|content| content.create(&top.join(path)))?;
        }
        // Attributes that are not yet committed count too, as they may call for encryption.
        let attributes = paths().flat_map(|path| path.ancestors().skip(1)).map(|it| it.join(".gitattributes"));
        let attributes: BTreeSet<_> = attributes.filter(|path| !edits.contains_key(path)).collect();
        copy_all(&self.directory, &top, &attributes.iter().chain(large).collect::<Vec<_>>())?;

        let run = |arguments: &[&str], paths: Vec<&PathBuf>| {
            let mut command = git.command_in(&top, &["-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false"]);
            output(command.args(arguments).env("GIT_INDEX_FILE", scratch.join("index")), |input| {
                paths.iter().try_for_each(|path| input.write_all(&[path.as_os_str().as_bytes(), b"\0"].concat()))
            })
        };
        let is_file = |path: &&PathBuf| top.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let (present, gone) = paths().partition(is_file);
        run(&["read-tree", record.commit()], Vec::new())?;
        run(&["update-index", "--force-remove", "-z", "--stdin"], gone)?;
        run(&["update-index", "--add", "--replace", "-z", "--stdin"], present).context(
            "cannot stage the work. sayso runs no filter that only the repository sets, apart from LFS and git-crypt. \
             Land the task instead, and commit it yourself",
        )?;
        let tree = run(&["write-tree", "--missing-ok"], Vec::new())?;
        remove_folder(&scratch)?;
        Ok(String::from_utf8_lossy(&tree).trim().to_owned())
    }
}

fn destination(git: &UserGit) -> Result<Destination> {
    let (repository, top) = (&git.repository, &git.repository.layout.top);
    let branch = repository.branch().unwrap_or_default();
    let of_branch = |key: &str| git.setting(&format!("branch.{branch}.{key}"));
    let listed = line(&mut git.command_in(top, &["remote"]))?;
    let remotes: Vec<_> = listed.lines().filter(|name| !name.starts_with('-')).collect();
    let only = remotes.first().copied().filter(|_| remotes.len() == 1);
    let chosen =
        [of_branch("pushremote"), git.setting("remote.pushdefault"), of_branch("remote"), Some("origin"), only];
    let remote = chosen.into_iter().flatten().find(|name| remotes.contains(name)).ok_or(Error::NoRemote)?;

    let urls = line(&mut git.command_in(top, &["remote", "get-url", "--push", "--all", remote]))?;
    // A push to a folder runs that repository's hooks.
    let is_inside = |url: &str| {
        let path = url.strip_prefix("file://").unwrap_or(url);
        let places = [top.join(path), top.join(format!("{path}.git"))];
        places.iter().any(|place| place.canonicalize().is_ok_and(|place| place.starts_with(top)))
    };
    if urls.lines().any(is_inside) {
        return Err(anyhow!("The remote {remote} lies inside the project, so sayso does not push to it.").into());
    }
    let upstream = of_branch("merge").filter(|_| of_branch("remote") == Some(remote));
    let base = upstream.and_then(|name| name.strip_prefix("refs/heads/")).unwrap_or(&branch);
    let base = repository.commit(&format!("refs/remotes/{remote}/{base}"))?.map(|_| base.to_owned());
    let commit = repository.head()?.ok_or(Error::NoCommit)?;
    let count = ["rev-list", "--count", &commit, "--not", &format!("--remotes={remote}")];
    let unpushed = line(&mut repository.git.command(&count))?.parse().context("git counted no commits")?;
    let url = urls.lines().map(without_password).collect::<Vec<_>>().join(", ");
    Ok(Destination { remote: remote.to_owned(), url, base, unpushed })
}

/// A token may also stand in the name's place.
fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    let host = rest.split('/').next().unwrap_or_default();
    format!("{scheme}://{}", &rest[host.rfind('@').map_or(0, |at| at + 1)..])
}

/// It follows the last that was proposed, so that no push has to be forced.
fn commit(git: &UserGit, record: &Record, tree: &str, message: &str) -> Result<String> {
    let mut parents = vec![record.commit()];
    if let Some(proposed) = &record.proposed {
        if tree_of(git, proposed)? == tree {
            return Ok(proposed.clone());
        }
        let news = git.repository.git.run(&["rev-list", "-1", record.commit(), "--not", proposed])?;
        parents.retain(|_| !news.is_empty());
        parents.insert(0, proposed);
    }
    let top = &git.repository.layout.top;
    let mut command = git.command_in(top, &["commit-tree", tree]);
    command.args(parents.into_iter().flat_map(|parent| ["-p", parent]));
    if line(&mut git.command_in(top, &["config", "--type=bool", "commit.gpgsign"]))? == "true" {
        command.arg("-S");
    }
    let made = output(&mut command, |input| writeln!(input, "{}", message.trim())).context("cannot commit the work")?;
    Ok(String::from_utf8_lossy(&made).trim().to_owned())
}

fn tree_of(git: &UserGit, commit: &str) -> anyhow::Result<String> {
    line(&mut git.repository.git.command(&["rev-parse", "--verify", &format!("{commit}^{{tree}}")]))
}

/// The address of the branch's pull request, which an earlier call may have opened.
fn open(git: &UserGit, branch: &str, base: Option<&str>, title: &str, body: &str) -> anyhow::Result<String> {
    let options = [("head", Some(branch)), ("base", base), ("title", Some(title)), ("body", Some(body))];
    let options: Vec<_> = options.iter().filter_map(|(name, value)| Some(format!("--{name}={}", (*value)?))).collect();
    let create: Vec<_> = ["pr", "create"].into_iter().chain(options.iter().map(String::as_str)).collect();
    let view = ["pr", "view", branch, "--json=url,state", "--jq=select(.state == \"OPEN\").url"];
    let address = |printed: String| printed.lines().rfind(|line| line.starts_with("http")).map(str::to_owned);
    match git.reach_out("gh", &create) {
        Ok(printed) => address(printed).context("gh gave no address"),
        Err(error) => git.reach_out("gh", &view).ok().and_then(address).ok_or(error),
    }
}
