//! Decides which of an agent's requests need the user, the same way for every agent.

use sayso_core::agent::{Access, Action};
use sayso_core::language::Language;
use sayso_core::permission;

use crate::conversation::Open;
use crate::driver::{OwnRule, Request};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ruling {
    Allow,
    Ask,
    Refuse,
}

pub(crate) fn rule(request: &Request, access: Access, options: &Open) -> Ruling {
    let Request { action, own_rule, leaves_sandbox, .. } = request;
    if matches!(action, Action::Other { name, .. } if options.is_harmless(name)) {
        return Ruling::Allow;
    }
    let reads = !leaves_sandbox && only_reads(action, options);
    let looks = reads || matches!(action, Action::Read { .. } | Action::Search { .. } | Action::Fetch { .. });
    match own_rule {
        _ if access.is_read_only() && !looks => Ruling::Refuse,
        OwnRule::Unset if reads => Ruling::Allow,
        OwnRule::Allowed if !leaves_sandbox && !is_destructive(action, options) => Ruling::Allow,
        OwnRule::Unset | OwnRule::Allowed | OwnRule::Asked => Ruling::Ask,
    }
}

pub(crate) fn only_reads(action: &Action, options: &Open) -> bool {
    permission::only_reads(action, options.workspace())
}

pub(crate) fn is_destructive(action: &Action, options: &Open) -> bool {
    permission::assess(action, options.workspace(), "", Language::default()).destructive
}

/// An edit of the project's own files, and not of git's or an agent's. A rule can cover only those.
pub(crate) fn is_ordinary_edit(action: &Action, options: &Open) -> bool {
    matches!(action, Action::Edit { .. })
        && !permission::assess(action, options.workspace(), "", Language::default()).rules.is_empty()
}
