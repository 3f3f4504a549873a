//! The commands that are destructive.

use super::Danger::{self, *};

/// Programs, the subcommand, and flags of which one must be given. Either of the last two may be empty.
///
/// In a subcommand, `a|b` is either word, a closing `*` is any ending, and `…` skips any words. Flags after a
/// `!` make the command harmless.
pub(super) const COMMANDS: &[(Danger, &str, &str, &str)] = &[
    (Deletes, "rm rmdir unlink shred srm trash trash-put rimraf del-cli truncate", "", ""),
    (Deletes, "find", "", "-delete"),
    (Deletes, "rsync", "", "--del --delete* --remove-source-files"),
    (Deletes, "tar", "", "--remove-files --delete"),
    (Deletes, "mv cp", "… /dev/null", ""),
    (Deletes, "git", "rm", "!--cached"),
    (Deletes, "crontab", "", "-r"),
    (RewritesRemote, "git", "push", "-f --force* --mirror"),
    (RewritesRemote, "git", "push … +*", ""),
    (DeletesRemote, "git", "push", "-d --delete --prune"),
    (DeletesRemote, "git", "push … :*", ""),
    (DiscardsWork, "git", "reset", "--hard --merge"),
    (DiscardsWork, "git", "clean", "!--dry-run -n"),
    (DiscardsWork, "git", "checkout", "-- -f -p --force --patch --ours --theirs --pathspec-from-file"),
    (DiscardsWork, "git", "restore", "!--staged -S"),
    (DiscardsWork, "git", "restore", "-W --worktree"),
    (DiscardsWork, "git", "switch", "-f --force --discard-changes"),
    (DiscardsWork, "git", "stash drop|clear", ""),
    (DiscardsWork, "git", "worktree remove", ""),
    (DiscardsWork, "git", "submodule|checkout-index|mv", "-f --force"),
    (DiscardsWork, "git", "read-tree", "--reset"),
    (RewritesHistory, "git", "branch", "-D -M -C -f --force"),
    (RewritesHistory, "git", "checkout|switch", "-B -C --force-create"),
    (RewritesHistory, "git", "tag|update-ref", "-d -f --delete --force"),
    (RewritesHistory, "git", "filter-branch|filter-repo|prune", ""),
    (RewritesHistory, "git", "reflog expire|delete", ""),
    (RewritesHistory, "git", "gc", "--prune"),
    (Disk, "mkfs* mke2fs mkswap newfs* fdisk sfdisk gdisk sgdisk parted wipefs blkdiscard lvremove vgremove", "", ""),
    (Disk, "dd", "… of=*", ""),
    (Disk, "diskutil", "erase*|partition*|zero*|secure*|reformat", ""),
    (Disk, "zfs zpool cryptsetup", "destroy|erase|luksFormat", ""),
    (Permissions, "chmod chown chgrp chattr setfacl", "", "-R --recursive"),
    (Database, "dropdb dropuser", "", ""),
    (Database, "mysqladmin sqlx diesel", "… drop|reset", ""),
    (Database, "redis-cli valkey-cli", "… del|DEL|unlink|UNLINK", ""),
    (Database, "pg_restore mongorestore", "", "-c --clean --drop"),
    (Database, "prisma supabase", "migrate|db reset", ""),
    (Database, "prisma", "", "--force-reset --accept-data-loss"),
    (
        Database,
        "rails rake mix php",
        "… db:drop*|db:reset|db:purge|db:wipe|ecto.drop|ecto.reset|migrate:fresh|migrate:reset",
        "",
    ),
    (Database, "manage.py django-admin", "flush|reset_db", ""),
    (
        Infrastructure,
        "terraform tofu terragrunt pulumi cdk serverless sls sam vagrant",
        "… destroy|delete|remove|rm|down",
        "",
    ),
    (Infrastructure, "terraform tofu terragrunt pulumi", "… apply|up", ""),
    (Infrastructure, "kubectl oc helm kind minikube eksctl", "delete|drain|uninstall", ""),
    (
        Infrastructure,
        "aws gcloud gsutil az doctl fly flyctl heroku vercel netlify firebase wrangler rclone gh glab",
        "… delete*|batch-delete*|terminate*|destroy|purge*|rm|rb|remove|apps:destroy|pg:reset",
        "",
    ),
    (Infrastructure, "aws", "s3 sync", "--delete"),
    (Infrastructure, "rclone", "sync", ""),
    (Infrastructure, "docker podman docker-compose", "rm|rmi", ""),
    (
        Infrastructure,
        "docker podman",
        "system|volume|container|image|network|compose|stack|service rm|remove|prune",
        "",
    ),
    (Infrastructure, "docker podman docker-compose", "… down", "-v --volumes --rmi"),
    (Infrastructure, "curl http https xh gh", "… DELETE|delete", ""),
    (Infrastructure, "curl gh", "", "-XDELETE --request=DELETE --method=DELETE"),
    (
        Publishes,
        "cargo npm pnpm yarn bun deno poetry uv flit hatch vsce lerna changeset",
        "publish|unpublish|yank|deprecate",
        "!--dry-run",
    ),
    (Publishes, "yarn", "npm publish", ""),
    (Publishes, "npm pnpm yarn bun", "run publish*|release*|deploy*", ""),
    (Publishes, "twine gem docker podman helm nuget", "upload|push|yank", ""),
    (Publishes, "docker podman dotnet", "image|compose|nuget push", ""),
    (Publishes, "docker", "build|buildx", "--push"),
    (Publishes, "mvn mvnw gradle gradlew make just", "… deploy*|publish*", ""),
    (Publishes, "gh glab", "release create|upload", ""),
    (Publishes, "fly flyctl vercel netlify firebase wrangler serverless sls cdk sam gcloud pnpm yarn", "… deploy", ""),
    (Publishes, "vercel", "", "--prod"),
    (Stops, "shutdown reboot halt poweroff killall pkill", "", ""),
    (Stops, "systemctl", "poweroff|reboot|halt", ""),
];

/// What is destructive in a database client's arguments or input.
pub(super) const STATEMENTS: &str =
    r"(?i)\b(drop(\s|/\*)|truncate\b|delete(\s|/\*)|flush(all|db)\b)|\.(drop\w*|delete(many|one)|remove)\(";
/// The same in a script or a tool's arguments, where the bare words may be prose.
pub(super) const EMBEDDED_STATEMENTS: &str = r"(?i)\b(drop\s+(table|database|schema|index|view|column)|truncate\s+table|delete\s+from)\b|\bTRUNCATE\b\s+\w+\s*(;|\x22)";
/// What deletes files in a script that is handed to an interpreter.
pub(super) const DELETING_CODE: &str = r"\b(rmtree|rm_rf?|rmSync|rmdir(Sync)?|unlink(Sync)?|os\.remove\w*|fs\w*\.rm|(File|Deno)\.(delete|remove)\w*|Remove-Item)\b|\brm['\x22 ,]+-";
/// Words in the name of a tool.
pub(super) const DESTRUCTIVE_VERBS: &str =
    "delete remove destroy drop truncate purge wipe erase terminate rm publish deploy";
