//! An ACP agent's requests for permission: what its own rules say of each, and the option that answers it.

use agent_client_protocol_schema::v1::{
    PermissionOption, PermissionOptionKind, RequestPermissionOutcome, RequestPermissionResponse,
    SelectedPermissionOutcome, ToolCallUpdate,
};
use sayso_core::agent::{Action, Verdict};
use serde_json::Value;

use super::Acp;
use crate::catalog::Leniency;
use crate::driver::rpc::name_of;
use crate::driver::{Outbox, OwnRule, Request};
use crate::guard;

/// A permission request that waits for its answer.
pub(super) struct Question {
    pub id: Value,
    pub options: Vec<PermissionOption>,
    /// Its tool call, until there is a turn to ask in.
    pub held: Option<ToolCallUpdate>,
    pub searches_web: bool,
}

impl Question {
    pub fn name(&self) -> String {
        name_of(&self.id)
    }
}

impl Acp {
    pub(super) fn ask(&mut self, index: usize, call: ToolCallUpdate, out: &mut Outbox) {
        let Some(turn) = &mut self.turn else { return };
        let (tool, action, searches_web) = turn.asked_about(call);
        let read_only = turn.access.is_read_only();
        self.questions[index].searches_web = searches_web;
        let question = &self.questions[index];
        let own_rule = match self
            .policy
            .as_ref()
            .map_or(OwnRule::Unset, |policy| policy.own_rule(&tool, &action, &self.options))
        {
            OwnRule::Unset if !read_only && self.own_mode_allows(&action) => OwnRule::Allowed,
            // It is no search of the project, which would pass unasked.
            OwnRule::Unset if searches_web => OwnRule::Asked,
            own_rule => own_rule,
        };
        let leaves_sandbox = self.policy.as_ref().is_some_and(|it| it.leaves_sandbox(&action, &question.options));
        out.request(Request { id: question.name(), action, own_rule, leaves_sandbox });
    }

    /// The agent is kept in the mode in which it asks, so that nothing destructive slips by. Its own mode lives on here.
    fn own_mode_allows(&self, action: &Action) -> bool {
        match self.session.leniency() {
            Some(Leniency::All) => true,
            Some(Leniency::Edits) => guard::is_ordinary_edit(action, &self.options),
            None => false,
        }
    }

    pub(super) fn choose(&mut self, request: &Value, options: &[PermissionOption], verdict: &Verdict) {
        // The ids differ in every agent. An "always" option is never chosen: it would outlast this answer.
        let kind = match verdict {
            Verdict::Allow => PermissionOptionKind::AllowOnce,
            Verdict::Deny { .. } => PermissionOptionKind::RejectOnce,
        };
        let outcome = match options.iter().find(|option| option.kind == kind) {
            Some(option) => {
                RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(option.option_id.clone()))
            }
            None => RequestPermissionOutcome::Cancelled,
        };
        self.rpc.respond(request, RequestPermissionResponse::new(outcome));
    }

    pub(super) fn withdraw_questions(&mut self) {
        for question in self.questions.drain(..) {
            self.rpc.respond(&question.id, RequestPermissionResponse::new(RequestPermissionOutcome::Cancelled));
        }
    }
}
