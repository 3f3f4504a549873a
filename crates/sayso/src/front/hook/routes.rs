//! What the mod asks: routes, the answers to their dialogs, and `/route`.

use anyhow::Result;
use sayso_core::plugin::{Answered, CONTINUATION, Obeyed, Site, Step};
use sayso_core::routing::Edit;
use serde_json::{Value, json};

use super::Hook;
use super::cache::Roster;
use crate::console::printable;
use crate::disk::routing::{RoutingFile, check};
use crate::protocol::socket::reload_running;

impl Hook<'_> {
    pub(super) fn start_mod(&self, fault: Option<String>) -> Value {
        let routing = self.routing();
        let tool = crate::front::mcp::tools::route(routing.table());
        json!({
            "description": tool.description,
            "schema": tool.input_schema,
            "mark": CONTINUATION,
            "problems": Vec::from_iter(fault.into_iter().chain(routing.problems())),
        })
    }

    pub(super) fn route(&self, site: &Site, can_ask: bool) -> Result<Value> {
        let roster = Roster::load(self.home, &self.at.cwd)?;
        let own_model = self.at.model.as_str();
        Ok(json!(self.decide(&self.routing(), &roster.specialists, |plugin| plugin.route(site, own_model, can_ask))?))
    }

    pub(super) fn answered(&self, site: &Site, step: &Step, answer: Option<&str>) -> Result<Value> {
        let (mut routing, roster) = (self.routing(), Roster::load(self.home, &self.at.cwd)?.specialists);
        let own_model = self.at.model.as_str();
        let edits = match self.decide(&routing, &roster, |plugin| plugin.answer(site, own_model, step, answer))? {
            Answered::Routed(routed) => return Ok(json!(routed)),
            Answered::Write(edits) => edits,
        };
        let Err(error) = self.write(&mut routing, &edits) else {
            let mut routed = self.route(site, false)?;
            routed["problems"] = json!(self.decide(&routing, &roster, |plugin| plugin.moved_meanwhile(&edits))?);
            return Ok(routed);
        };
        let mut routed = json!(self.decide(&routing, &roster, |plugin| plugin.put_off(site, own_model, step))?);
        routed["problems"] = json!([format!("{error:#}")]);
        Ok(routed)
    }

    pub(super) fn obey(&self, arguments: &str) -> Result<Value> {
        let (mut routing, loaded) = (self.routing(), crate::disk::specialists::load(self.home, &self.at.cwd));
        let mut lines = match self.decide(&routing, &loaded.specialists, |plugin| plugin.obey(arguments))? {
            Obeyed::Shown(text) => vec![text],
            Obeyed::Write(edit, done) => {
                vec![self.write(&mut routing, &[edit]).map_or_else(|error| format!("{error:#}"), |()| done)]
            }
            // Every hook reads the files afresh, so it is the rooms that have something to do.
            Obeyed::Reload(done) => {
                let failures = reload_running(self.home).into_iter().map(|error| error.to_string());
                [done].into_iter().chain(failures).chain(loaded.problems).collect()
            }
            Obeyed::Check => {
                return Ok(json!({"text": printable(&check(&routing, &loaded.specialists).lines.join("\n"))}));
            }
        };
        lines.extend(routing.problems());
        Ok(json!({"text": printable(&lines.join("\n"))}))
    }

    fn write(&self, routing: &mut RoutingFile, edits: &[Edit]) -> Result<()> {
        edits.iter().try_for_each(|edit| routing.apply(edit))?;
        // A room that misses this reads the file before it asks anything.
        drop(reload_running(self.home));
        Ok(())
    }
}
