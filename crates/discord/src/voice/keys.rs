//! The call's end-to-end keys: takes part in DAVE's group as the voice server directs, and encrypts and decrypts frames.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::num::NonZeroU16;

use davey::{DaveSession, MediaType, ProposalsOperationType};

use super::signalling::{KeyNotice, Outbox};
use crate::Id;

type Attempt = Result<(), Box<dyn Error>>;

pub(super) struct Keys {
    user: Id,
    channel: Id,
    /// Those whom the server has said to be in the call. Nobody else is let into the group.
    present: BTreeSet<u64>,
    external_sender: Option<Vec<u8>>,
    session: Option<DaveSession>,
    /// The server has said that the call does without DAVE.
    is_plain: bool,
    /// Whether it will, after each transition that has been announced.
    transitions: HashMap<u16, bool>,
    /// Those whose keys we have.
    members: Vec<u64>,
    /// The last that we have offered.
    own_commit: Vec<u8>,
    /// We have asked to be let in anew, and have not been yet.
    has_complained: bool,
    changes: u64,
}

impl Keys {
    pub fn new(user: Id, channel: Id) -> Self {
        let (external_sender, session, is_plain, transitions, members, changes) = Default::default();
        let (present, own_commit, has_complained) = ([user.0.get()].into(), Vec::new(), false);
        Self {
            user,
            channel,
            present,
            external_sender,
            session,
            is_plain,
            transitions,
            members,
            own_commit,
            has_complained,
            changes,
        }
    }

    pub fn admit(&mut self, users: &[Id]) {
        self.present.extend(users.iter().map(|user| user.0.get()));
    }

    pub fn dismiss(&mut self, user: Id) {
        self.present.remove(&user.0.get());
    }

    pub fn follow(&mut self, notice: KeyNotice, outbox: &Outbox) {
        // If it matters, the packets will show it.
        if let Err(error) = self.try_to_follow(notice, outbox) {
            tracing::warn!(%error, "a step in the exchange of keys failed");
        }
    }

    fn try_to_follow(&mut self, notice: KeyNotice, outbox: &Outbox) -> Attempt {
        match notice {
            KeyNotice::NewGroup { version } => self.start_over(version, outbox)?,
            KeyNotice::ExternalSender(sender) => {
                let sender = self.external_sender.insert(sender);
                self.session.iter_mut().try_for_each(|session| session.set_external_sender(sender))?;
            }
            KeyNotice::Proposals { are_revoked, proposals } => {
                let operation =
                    if are_revoked { ProposalsOperationType::REVOKE } else { ProposalsOperationType::APPEND };
                let present = Vec::from_iter(self.present.iter().copied());
                if let Some(made) = self.session()?.process_proposals(operation, &proposals, Some(&present))? {
                    outbox.commit(&made.commit, &made.welcome.unwrap_or_default());
                    self.own_commit = made.commit;
                }
            }
            // Another has founded the group, or changed one that we are not in. Our way in is a welcome.
            KeyNotice::Commit { commit, .. } if self.members.is_empty() && commit != self.own_commit => {}
            KeyNotice::Commit { transition, commit } => {
                let outcome = self.session()?.process_commit(&commit);
                self.conclude(transition, outcome.map_err(Into::into), outbox)?;
            }
            KeyNotice::Welcome { transition, welcome } => {
                let outcome = self.session()?.process_welcome(&welcome);
                self.conclude(transition, outcome.map_err(Into::into), outbox)?;
            }
            KeyNotice::PrepareTransition { transition, version } => self.prepare(transition, version == 0, outbox),
            KeyNotice::ExecuteTransition(transition) => {
                self.is_plain = self.transitions.remove(&transition).unwrap_or(self.is_plain);
                self.changes += 1;
            }
        }
        Ok(())
    }

    fn session(&mut self) -> Result<&mut DaveSession, &'static str> {
        self.session.as_mut().ok_or("no group has been begun")
    }

    /// Asks to be let into the group, as a stranger to it.
    fn start_over(&mut self, version: u16, outbox: &Outbox) -> Attempt {
        (self.session, self.members, self.is_plain) = (None, Vec::new(), version == 0);
        let Some(version) = NonZeroU16::new(version) else { return Ok(()) };
        let session = self.session.insert(DaveSession::new(version, self.user.0.get(), self.channel.0.get(), None)?);
        self.external_sender.iter().try_for_each(|sender| session.set_external_sender(sender))?;
        outbox.key_package(&session.create_key_package()?);
        Ok(())
    }

    /// After a commit or a welcome. If it did not fit, the server takes us out of the group and puts us back.
    /// Welcomes for the keys that we have just dropped may be on their way, and a complaint of each would never end.
    fn conclude(&mut self, transition: u16, outcome: Attempt, outbox: &Outbox) -> Attempt {
        if outcome.is_ok() {
            self.members = self.session()?.get_user_ids().unwrap_or_default();
            (self.changes, self.has_complained) = (self.changes + 1, false);
            self.prepare(transition, false, outbox);
        } else if !std::mem::replace(&mut self.has_complained, true) {
            outbox.invalid_transition(transition);
            let version = self.session()?.protocol_version();
            self.start_over(version.get(), outbox)?;
        }
        outcome
    }

    /// Transition 0 waits for nobody.
    fn prepare(&mut self, transition: u16, is_plain: bool, outbox: &Outbox) {
        if transition == 0 {
            self.is_plain = is_plain;
        } else {
            self.transitions.insert(transition, is_plain);
            outbox.transition_ready(transition);
        }
    }

    pub fn is_present(&self, user: Id) -> bool {
        self.present.contains(&user.0.get())
    }

    /// Whether this person could hear what the bot says now.
    pub fn reach(&self, user: Id) -> bool {
        self.is_plain || self.members.contains(&user.0.get())
    }

    /// How often new keys have come, or the others have been told to take them up.
    pub fn changes(&self) -> u64 {
        self.changes
    }

    /// `None` while there are no keys.
    pub fn encrypt(&mut self, opus: &[u8]) -> Option<Vec<u8>> {
        if self.is_plain {
            return Some(opus.to_vec());
        }
        Some(self.session.as_mut()?.encrypt_opus(opus).ok()?.into_owned())
    }

    /// Nothing that came without DAVE passes, but for the three bytes of silence.
    pub fn decrypt(&mut self, user: Id, frame: &[u8]) -> Option<Vec<u8>> {
        self.session.as_mut()?.decrypt(user.0.get(), MediaType::AUDIO, frame).ok()
    }
}
