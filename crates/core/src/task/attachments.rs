//! The files of a request: those that were sent with it, and the one that "look at my last screenshot" finds.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::Task;
use crate::context::Context;
use crate::grammar;
use crate::language::Sentence;
use crate::lookup::{Lookup, Screenshot, is_image};
use crate::memory::{Request, RequestId};
use crate::output::Output;

/// More than can be queued and paused together.
const MOST_KEPT: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Attachments {
    awaited: Vec<RequestId>,
    /// `None` where there was no screenshot.
    found: VecDeque<(RequestId, Option<PathBuf>)>,
    sent: VecDeque<(RequestId, PathBuf)>,
}

impl Attachments {
    /// Once for each request.
    pub fn look_for(&mut self, cx: &mut Context, request: &Request) {
        let is_new = !self.is_awaited(request.id) && self.found.iter().all(|(id, _)| *id != request.id);
        let has_files = !cx.files.is_empty() || self.sent.iter().any(|(id, _)| *id == request.id);
        if is_new && !has_files && grammar::names_screenshot(request.gist()) {
            self.awaited.push(request.id);
            cx.output(Output::Look(Lookup::Screenshot(request.id)));
        }
    }

    pub fn claim(&mut self, cx: &mut Context, request: RequestId) {
        self.sent.extend(cx.files.drain(..).map(|file| (request, file)));
        self.sent.drain(..self.sent.len().saturating_sub(MOST_KEPT));
    }

    pub fn images_of(&self, request: RequestId) -> Vec<PathBuf> {
        let sent = self.sent.iter().filter(|(id, _)| *id == request).map(|(_, file)| file);
        self.of(request).into_iter().chain(sent.filter(|file| is_image(file))).cloned().collect()
    }

    pub fn is_awaited(&self, request: RequestId) -> bool {
        self.awaited.contains(&request)
    }

    /// What tells an agent of it.
    pub fn aside(&self, cx: &Context, request: RequestId) -> Option<String> {
        Some(cx.text(Sentence::AsideScreenshot, &[("path", &self.of(request)?.to_string_lossy())]))
    }

    fn of(&self, request: RequestId) -> Option<&PathBuf> {
        self.found.iter().find(|(id, _)| *id == request)?.1.as_ref()
    }
}

impl Task {
    /// The request's own text names the files, so that a restart, a team or another agent does not lose them.
    pub fn submit_with(&mut self, cx: &mut Context, mut text: String, files: Vec<PathBuf>) {
        for file in &files {
            text = format!("{text}\n\n{}", cx.text(Sentence::AsideAttached, &[("path", &file.to_string_lossy())]));
        }
        // Comments name their own lines, which need not be those that a review by ear has got to.
        self.review = Default::default();
        cx.files = files;
        self.submit_words(cx, text);
    }

    pub fn awaits_screenshot(&self, request: RequestId) -> bool {
        self.attachments.is_awaited(request)
    }

    pub fn attach(&mut self, cx: &mut Context, request: RequestId, screenshot: Option<Screenshot>) {
        match &screenshot {
            Some(Screenshot { path, age }) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                cx.reply(Sentence::Attaching, &[("name", &name), ("age", &cx.language.span(*age))]);
            }
            None => cx.reply(Sentence::NoScreenshot, &[]),
        }
        let Attachments { awaited, found, .. } = &mut self.attachments;
        awaited.retain(|id| *id != request);
        found.push_front((request, screenshot.map(|screenshot| screenshot.path)));
        found.truncate(MOST_KEPT);
        // A team has begun without waiting, and passes only text among its members.
        let is_begun = self.running().is_some_and(|running| running.id == request);
        if let Some(aside) = self.attachments.aside(cx, request).filter(|_| is_begun) {
            self.steer(cx, &aside);
        }
    }
}
