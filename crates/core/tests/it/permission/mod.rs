mod always;
mod corpus;
mod destructive;
mod disk;
mod files;
mod properties;
mod reading;
mod spoken;

use std::path::Path;

use sayso_core::agent::{Action, ChangeKind, FileChange};
use sayso_core::language::Language;
use sayso_core::permission::{Assessment, Workspace, assess};

fn project() -> &'static Path {
    Path::new("/home/kim/shop")
}

/// The project in git, on the disk that `disk` describes.
fn shop() -> Workspace<'static> {
    Workspace { root: project(), disk: &*disk::SHOP }
}

fn command(command: &str) -> Action {
    Action::Command { command: command.to_owned(), directory: None }
}

fn command_in(directory: &str, command: &str) -> Action {
    Action::Command { command: command.to_owned(), directory: Some(project().join(directory)) }
}

fn edit(changes: &[(ChangeKind, &str)]) -> Action {
    let change = |(kind, path): &(ChangeKind, &str)| FileChange {
        path: project().join(path),
        kind: kind.clone(),
        diff: "+new\n".to_owned(),
    };
    Action::Edit { changes: changes.iter().map(change).collect() }
}

fn move_to(path: &str) -> ChangeKind {
    ChangeKind::Move { to: project().join(path) }
}

fn tool(name: &str, arguments: &str) -> Action {
    Action::Other { name: name.to_owned(), arguments: arguments.to_owned() }
}

fn assessed(action: &Action) -> Assessment {
    assess(action, shop(), "Claude", Language::English)
}
