//! The senses that make up each command, in any order and in any language.

use super::senses::Sense::{self, *};
use super::senses::Senses;
use crate::changes::Reach;
use crate::command::Command;
use crate::grammar::VoiceCommand;
use crate::voices::Loudness;

pub(super) struct Gist {
    pub command: Command,
    pub when: When,
    /// One sense of each list.
    needs: &'static [&'static [Sense]],
    /// Any sense beyond these and those that it needs makes the words something else.
    allows: &'static [Sense],
}

/// The situation without which the same words would be about the project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    Always,
    Working,
    /// At a question, "don't do that" is a no.
    WorkingUnasked,
    Speaking,
    Queued,
}

/// What may come with any command.
pub(super) const REMARKS: Senses = Senses::of(&[Filler, Cry, Complaint, Aside]);

impl Gist {
    pub fn fits(&self, reading: Senses) -> bool {
        let known = self.needs.iter().fold(Senses::of(self.allows), |known, list| known.and(Senses::of(list)));
        reading.is_within(known.and(REMARKS)) && self.needs.iter().all(|list| reading.has_any(list))
    }
}

pub(super) const fn gist(
    command: Command,
    when: When,
    needs: &'static [&'static [Sense]],
    allows: &'static [Sense],
) -> Gist {
    Gist { command, when, needs, allows }
}

const ASKS: &[Sense] = &[What, Whether, Tell];
const OF_VOICE: &[Sense] = &[You, Me, Speak, Can, Moment, Missed];
const OF_OWN_VOICE: &[Sense] = &[You, Me, It, Speak, Can, Missed, Answer, What, Setting];
const LOUDER: Command = Command::Voice(VoiceCommand::Volume(Loudness::Louder));
const QUIETER: Command = Command::Voice(VoiceCommand::Volume(Loudness::Quieter));

/// The first that fits is taken.
#[rustfmt::skip]
pub(super) const GISTS: &[Gist] = {
    use Command as C;
    use When::*;
    &[
        gist(C::StopListening, Always, &[&[Away]], &[Me, Pause, Moment, Now]),
        gist(C::StopListening, Always, &[&[Listen], &[Off, Not, Halt, Pause]], &[You, Me, Moment, Away, Now]),
        gist(C::StartListening, Always, &[&[Listen], &[On, Again, Begin, Resume]], &[You, Me, Now]),

        gist(C::Stop, Working, &[&[Halt]], &[It, All, You, Work, Act, Now, Pause, Moment, Hush]),
        gist(C::Stop, WorkingUnasked, &[&[Not], &[Act]], &[It, All, You, Work, Pause]),
        gist(C::StopTalking, Always, &[&[Halt], &[Speak]], &[You, Answer, Rest, Moment, Hush]),
        gist(C::StopTalking, Speaking, &[&[Hush]], &[It, All, You, Me, Speak, Answer, Rest, Moment, Now, Halt, Not]),
        gist(C::StopTalking, Speaking, &[&[Halt]], &[You, Answer, Rest, Moment, Now]),
        gist(C::StopTalking, Speaking, &[&[Not], &[Speak, Hear, Rest, Resume]], &[It, All, You, Me, Answer, Hush, Resume, Moment]),
        gist(C::Wait, Always, &[&[Pause]], &[Me, Moment]),
        gist(C::GoOn, Always, &[&[Resume], &[Speak, Answer]], &[You, Me, Rest, Past, What, It]),
        gist(C::GoOn, Always, &[&[Rest], &[Speak, Hear]], &[You, Me, It, Answer, Can, Resume]),

        gist(C::WhatDidYouHear, Always, &[ASKS, &[Hear], &[Past]], &[You, Me, It, Speak]),
        gist(C::WhatDidYouHear, Always, &[&[Again, Missed], &[Hear], &[Me]], &[You, Past]),
        gist(C::Repeat, Always, &[&[Again], &[Speak, Hear, Answer]], &[You, Me, It, Past, What, Can, Missed, All]),
        gist(C::Repeat, Always, &[&[Missed]], &[You, Me, It, Past, What, Speak, Answer, Again, Can, All]),
        gist(C::Repeat, Always, &[&[What], &[Past], &[Speak, Answer]], &[You, It, Again, Tell]),

        gist(C::NormalSpeed, Always, &[&[Normal], &[Pace], &[You, Speak, OwnVoice]], &[Me, Again, Undo, Setting]),
        gist(C::NormalSpeed, Always, &[&[Normal], &[Pace]], &[Again]),
        gist(C::Slower, Always, &[&[Slower, TooFast], &[Speak, OwnVoice]], &[You, Me, It, Pace, Can, Missed, Lower, Answer]),
        gist(C::Slower, Always, &[&[Slower, TooFast, Lower], &[Slower, TooFast, Pace], &[OwnVoice]], OF_OWN_VOICE),
        gist(C::Slower, Always, &[&[Lower], &[Pace], &[Speak, You]], OF_VOICE),
        gist(C::Slower, Speaking, &[&[Slower]], &[You, Me, Pace, TooFast, Missed, Answer, Moment]),
        gist(C::Slower, Speaking, &[&[TooFast], &[You, Me, Missed]], &[It, Slower]),
        gist(C::Faster, Always, &[&[Faster, TooSlow], &[Speak, OwnVoice]], &[You, Me, It, Pace, Can, Raise, Answer]),
        gist(C::Faster, Always, &[&[Faster, TooSlow, Raise], &[Faster, TooSlow, Pace], &[OwnVoice]], OF_OWN_VOICE),
        gist(C::Faster, Always, &[&[Raise], &[Pace], &[Speak, You]], OF_VOICE),
        gist(C::Faster, Speaking, &[&[Faster]], &[You, Me, Pace, TooSlow, Answer]),
        gist(LOUDER, Always, &[&[Louder, Raise], &[Louder, Volume], &[Speak, You, OwnVoice]], OF_VOICE),
        gist(LOUDER, Speaking, &[&[Louder, Raise], &[Louder, Volume]], OF_VOICE),
        gist(QUIETER, Always, &[&[Softer, Lower], &[Softer, Volume], &[Speak, You, OwnVoice]], OF_VOICE),
        gist(QUIETER, Speaking, &[&[Softer, Lower], &[Softer, Volume]], OF_VOICE),

        gist(C::Withdraw { request: None }, Queued, &[&[Remove], &[Nth]], &[It, Me, Past, Request, Queue]),
        gist(C::ClearQueue, Queued, &[&[Remove], &[Queue], &[All]], &[Me, You, It, Past, Request]),
        gist(C::Withdraw { request: None }, Queued, &[&[Remove], &[Queue], &[It]], &[Me, Past, Request]),
        gist(C::ClearQueue, Queued, &[&[Remove], &[Queue]], &[Me, You, Request]),
        gist(C::DoThatNow, Queued, &[&[Now], &[Act, Begin], &[It, Request]], &[Queue, You]),
        gist(C::ShowQueue, Queued, &[ASKS, &[Queue]], &[Me, You, All, Request, Past]),

        gist(C::Status, Working, &[&[What, Whether, Tell, Sum], &[Progress]], &[It, You, Me, Work, All, Past, Now]),
        gist(C::Status, Working, &[&[Whether], &[Work]], &[Now]),
        gist(C::Status, Working, &[&[What, Whether], &[Work], &[You]], &[It, Tell, Now]),
        gist(C::WhatChanged, Always, &[&[What, Whether, Tell, Sum], &[Change]], &[You, All, Past]),
        gist(C::Undo(Reach::Last), Always, &[&[Undo]], &[It, You, All, Change, Before, Past]),
        gist(C::Undo(Reach::Last), Always, &[&[Remove], &[Change], &[It, You, All, Past]], &[]),
        gist(C::ReadError, Always, &[&[Tell, Speak, Hear], &[Error]], &[Me, It, Past, What, Can, Again]),
        gist(C::ReadError, Always, &[&[What], &[Error], &[Past]], &[It, Again]),
        gist(C::ReadCommand, Always, &[&[Tell, Speak, Hear], &[Shell]], &[Me, You, It, Past, What, Can, Again]),
        gist(C::ReadCommand, Always, &[&[What, Tell], &[Shell], &[Past]], &[You, It, Again, Work]),

        gist(C::Spending, Always, &[ASKS, &[Spend], &[Me, Today]], &[You, It, All, Past, Conversation]),
        gist(C::ContextUsed, Always, &[&[Context], &[Fullness]], &[What, Whether, Tell, Me, You, Past, Now]),
        gist(C::Aloud(false), Always, &[&[Text]], &[You, Me, Speak, Not, Halt, Tell, Answer, Moment]),

        gist(C::NewConversation, Always, &[&[Fresh], &[Conversation]], &[Begin, It, You, All, Again]),
        gist(C::RevokeRules, Always, &[&[Remove, Undo], &[Allowed]], &[Me, You, All, Past]),
        gist(C::ListRules, Always, &[ASKS, &[Allowed], &[Me, You, What]], &[All, Past, Request, Can]),
        gist(C::Help, Always, &[ASKS, &[Help]], &[Me, You, All, Can, Speak]),
        gist(C::Help, Always, &[&[What], &[Can], &[Speak]], &[Me, You, Tell]),
    ]
};
