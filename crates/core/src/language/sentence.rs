//! Names for all that a room says to the user and writes to agents. Each language must word every one.

use super::{Language, fill};

macro_rules! sentences {
    ($($name:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Sentence { $($name,)* }

        #[cfg(test)]
        const ALL: &[Sentence] = &[$(Sentence::$name,)*];
    };
}

sentences! {
    // Answers
    AgentSays, OfferMore, EmptyAnswer, AnswerOnScreen, EndedEarly, EditsUnasked, AnswerCut, ServersUnconfined, FormDeclined, HistoryLost,
    WorksElsewhere, HooksSkipped, ApprovesItself, StoppedWaiting, SubAgentUnseen,

    // Failures
    NotInstalled, SignedOut, RateLimited, LimitedFor, OutOfCredit, Blocked, Incomplete, TimedOut, Crashed, NoReadOnly, Failed, Retrying, RetryingLimited,
    RunThis, HowToRaiseChat, HowToRaiseTask, NoAgent, HowToInstall, SilentMicrophone, AllowMicrophoneOnMac, NoSpeaker, NoMicrophone, NoAudio, DeviceLost,
    DeviceRestored, Unheard, TooLong, SpokeTooLong, SpeechJoined, MayHaveMissedPart, SayItAllAgain,
    SomethingWrong, VoiceFailed,

    // Listening
    Attending, Listening, NotListening, FailedMeanwhile, ManyFinishedMeanwhile, FinishedMeanwhile, Dozing, NotAddressed, OwnVoice, SensitivityNormal, SensitivityLow,
    LanguageSet, LanguageDetected,

    // Voices
    VoiceChanged, OtherVoiceChanged, English, Korean, VoiceLoading, VoiceNotChanged, KeepingVoice, NoSuchVoice,
    HowToListVoices, VoiceInUse, OtherVoices, VoiceReplaced, HowToRetryVoice, VoiceIsCloud, VoiceLicence,
    VoiceLicenceNonCommercial, BetterVoice, UseThisVoice, HowToChooseLater, VoiceNeedsSample, IsVoiceYours,
    SampleStaysHere, SampleNeedsMicrophone, SampleGoAhead, SampleTooShort, SampleTooLong, SampleOfAnother, SampleSaved, SampleNotSaved,
    SampleCancelled, SampleNeverCame, SampleLength, NoSample, SampleNeedsSpokenYes, SampleForgotten, SampleNotForgotten,
    VoiceHasOwnSample,
    Louder, Quieter, VolumeLimit,
    PronunciationKept, PronunciationForgotten, PronunciationUsual, PronunciationUnfit,

    // Questions
    ShallILetIt, LeavesSandbox, SayConfirm, NeedsConfirm, OptionYes, OptionNo, OptionForTask, OptionAlways,
    OptionConfirm, OptionApprove, OptionCancel, OptionYouDecide, Reminder, HearItFirst, TalkedOverYou, AskingAgain, NotUnderstood,
    PlainAnswerPlease, NothingToAnswer, WasThatAYes, ItReads, ItTakesOut, ItPutsIn, ItLastSaid, NoReasonGiven, BriefAndRoutine, OfferRoutine, ShallI, OptionRoutine, OptionOnce, HowToKeepRoutine, KeepRoutine, GrantedAlways, GrantedForTask, OnlyThisOnce, AllowedByRule,
    RefusedAndPassedOn, RefusedUnattended, Rules, NoRules, Revoked, UseInstead, NotSending, ProjectHasHooks,
    TooManyQuestions, AsideAskLater, RulesForTask,
    DoYouTrustIt, Trusted, NotTrusted, HowToTrust, LeftUnfinished, OneMoreWaits, MoreWait, TakeItUp,
    LeavingUnfinished,

    // Work and the queue
    Stopped, AllRight, NothingRunning, NothingToGoOn, InterruptedFiles, InterruptedMany, InterruptedOutput, TakingUpThis, TakingUp, PassedOn,
    ShallIStop, Withdrawn, WithdrawWhich, StopItFirst, Queued, QueuedHeld, QueueFull, QueueHeld, QueueEmpty, KeptForNextTime, QueueCleared, OneWaits, ManyWait, RestOnScreen,
    DoingNow, DoingNowThenBack, StillWorking, StatusWorking, OneSecond, Seconds, OneMinute, Minutes, Hours, Days, RanOneCommand,
    RanCommands, ChangedOneFile, ChangedFiles, StatusWaiting, StatusLatest, StatusThinking, StatusWriting, VerboseOn,
    VerboseOff,

    // Sub-agents and background work
    OneSubAgent, SubAgents, InBackground, StopAgain, BackgroundEnded, ScheduledCheck, AboutEarlier, BackgroundTask, BoardCommandEnded, PromptWaitForResults, PromptNoLaterMessage,

    // The better recogniser
    BetterRecognizer, FetchRecognizer, RecognizerCosts, FetchingRecognizer, KeepingRecognizer, RecognizerProgress, RecognizerFetched, RecognizerNotFetched,

    // Looking back
    NothingToRepeat, IHeard, HeardNothing, NoError, NoCommand, NothingToSpell, Scratched, ScratchedTooLate,
    NoCommandToSend,
    NothingToScratch, Learned, Slower, Faster, NormalSpeed, SpeedLimit, Help, HelpOnScreen,

    // Corrections
    AddedToQueued, QueuedGoesTo, RouteMoved, OfferEarlier,

    // What changed, and undo
    NoChanges, NothingChangedYet, LastTurnChangedNothing, ChangesOfEarlier, ChangesOfUndo, OneFileChanged,
    FilesChanged, FilesEdited, FilesAdded, FilesDeleted, FilesRenamed, AndLastFile, AndMoreFiles, OneLine, Lines,
    LinesAdded, LinesRemoved, LinesAddedAndRemoved, DiffOnScreen, BeyondFiles, BeyondCommits, BeyondCommands,
    UndoAbout, RedoAbout, WouldRestore, WouldDelete, EditedSince, Unexplained, ShallIUndo, NotUndoing,
    NothingToUndo, NothingToRedo, RestoredOne, RestoredMany, RestoreFailed, ListRestore, ListDelete,
    ListEditedSince, ListBeyond, UndoLimits, NoRepository, CheckpointsFailed, NoCheckpoint, WaitingForWriter,
    TakingCheckpoint, AsideUndone, AsideRedone,
    ChangesOfLoss, UndoLoss, BeyondRepository, OnAnotherBranch, BranchChangedMeanwhile, PartlyExplained,
    MayBeLastCopy, Irreplaceable, CopyDamaged, CheckpointsDamaged, UndoResumed, UndoNotResumed,
    UndoWithinTurn, ListDamaged, ListIrreplaceable, AsideRestored,

    // Routes
    Switched, BackToDefault, NotSentTo, AsideYouAre, WhatShallIAsk, PickingUpNative, NewConversation, NowInProject, NoSuchProject, SecondRoom, SwitchFailed,
    HowToAddProject,

    // Pushes, research and smart progress
    NotifyOn, NotifyOff, NotifyAlways, NoPushService, HowToSetUpPush, PushNotSent, PushFinished, PushFailed, PushAsks,
    PushPermission, PushSeeAnswer, PushSeeError, PushSeeQuestion, LookingItUp, SearchTrouble, SearchEmpty, SearchFailed,
    NoSources, TradeQuery, PromptResearch, PromptResults, PromptUseResults, PromptOwnSearch, SmartProgressOn, SmartProgressOff,
    NoSummaryService, HowToSetUpSummaries, NoSummary,

    // Plans
    WhatShallIPlan, WillPlanQueued, Planning, ChangeNotApplied, NoLongerPlanning, NoPlan, PlanUnchanged, PlanStillOpen, PlanHasOneStep, PlanHasSteps, PlanTooLong,
    PlanStep, ShallIStart, AnOption, LastOption, Decided, LeftToAgent, ChoiceMissing, StepSkipped, StepAddedFirst,
    StepAddedAfter, StepChanged, StepMovedFirst, StepMovedAfter, NoSuchStep, PlanWouldBeEmpty, PlanHeld,
    PlanComesFirst, PlanRestored, PlanCancelled, CarryingOut,

    // Teams
    TeamLacksLeave,
    TheTeam, WhatShallTheTeamDo, TeamWillTakeQueued, TeamWillTakePlan, TeamIsOnIt, NoTeam, TeamFraming, TeamAdvising,
    TeamDeveloping, TeamMending, TeamChecking, TeamVerifying, TeamVerifyingAlone, TeamFailedRound, TeamNoVerdict,
    TeamVerifierWrote, TeamOnTrust, TeamHasNoDiff, TeamHasNoCheck, HowToSetCheck, TeamCheckFromNowOn, ArchitectAsks,
    TeamStatus, TeamPassed, TeamCheckFailed, OneRound, Rounds, TeamOutOfRounds, TeamOutOfTime, TeamOutOfCost,
    TeamArchitectFailed, TeamDeveloperFailed, TeamUnverified, TeamNoRoute, HowToRaiseRounds, HowToRaiseCost, Delegating,
    DelegateUnavailable, DelegateTimedOut, DelegateOutOfQuota, DelegateEmptyDiff, DelegateBadDiff,
    DelegateUnsure, DiffNotApplied, DiffBeyondUndo, HowToReadBoard, HowToResumeTeam,
    DelegateForbiddenDiff, DiffApplied, RemarkAdded, RemarkKept, BoardFull, NoBoard, BoardOnScreen, BoardFromUser,
    BoardFromArchitect, BoardFromDeveloper, BoardFromVerifier, BoardFromSayso, BoardExit, BoardTimedOut,
    BoardNotStarted, BoardNoCommand, BoardYouDecide, PromptArchitect, PromptFrame, PromptAdvise, PromptDeveloper,
    PromptDevelop, PromptAsDiff, PromptVerifier, PromptDiff, PromptNothingChanged, PromptNoDiff, PromptVerify,

    // Dispatch
    GoesTo, TheSpecialist, TheSkill, ThePhase, OwnModel, AtEffort, KeepThat, GoAheadWith, WhichScope, TakenAsLater, OthersFit,
    NameAnother, NoFit, NobodyFits, NoSuchSpecialist, OneFits, EitherFits, NothingToReassign, NotNow, OptionLater, OptionKeep,
    OptionThisTime, OptionKeepRoute, OptionOtherPhase, OptionOtherSpecialist, NamePhase, AsideMayChange, OptionEverywhere, OptionThisProject, OptionAnyway, OptionNoSpecialist, OptionCreate, OptionAsProposed, RoutingChanged,
    ModelPinned, ModelUnpinned, ModelNotPinned,
    RoutingNotWritten, RoutingOn, RoutingOff, Reloaded, OnScreen, RouteUnknown, ModelForbidden, ModelNotOffered,
    SteppedDown, InterviewJob, InterviewScope, InterviewRedLines, Researching, NoDraft, SaveDraft, SpecialistSaved,
    SpecialistNotSaved, PromptRole, PromptSkill, PromptDraft,

    // Agents' questions, and visitors
    AgentAsks, AnAgent, NameSeveral, WantsToAsk, WantsWithdrawn, WantsQueueCleared, WantsTextOnly, AskedUnattended, PhaseDeclared, AsideAnswer, AsideInPhase,

    // In Claude Code's own terminal
    TheSubAgent, OptionChange, OptionMore, WhichPhase, ScopeOf, NoMods, NetCaught, TerminalFinished, TerminalAsks,
    TerminalAwaitsPermission, PromptProposal, PromptAskFirst, PromptDelegate, PromptReadRole, PromptDeclare, PromptNet,

    // Review by ear
    ReviewFile, ReviewNewFile, ReviewDeletedFile, ReviewRenamedFile, InFunction, AtLine, LinesNotShown, LastChange, FirstChange, LastFile, FirstFile, NoReview, NoChangesToday, NoChangesOnBranch, UndoPartOf, AsideReviewing,

    // Dictating, skipping, checks and attachments
    Dictating, NothingDictated, DeletedFromDictation, DictationDropped, DictationFull, TextOnly, AloudAgain, NoSpeakerHere, SkippingToEnd, NothingToSkip, LastTestsFailed, EarlierTestsFailed, LastBuildFailed, LastCheckFailed, Attaching, NoScreenshot, AsideScreenshot, AsideAttached, CommandDone, NoSuchCommand,

    // How things stand
    MissedNothing, TalkingTo, RunsOn, InRole, ContextFull, ContextHolds, ContextUnknown, SpentNothing, SpentACent, SpentCents, SpentDollars, SpentTokens, SpendingUnknown,

    // Side tasks
    MainTask, NamedTask, OfTask, StateStarting, StateWorking, StateWaiting, StateDone, StateStopped, StateFailed,
    StateLanding, StateLanded, StateDiscarded, TasksInState, OneSideTask, SideTasks, NoSideTasks, NoSuchTask, WhichTask,
    TaskStarted, WhatShallItDo, GoAheadAndAsk, TooManyTasks, TooManySideQuestions, TaskNeedsGit, NoWorktree,
    WorktreeLost, TaskDone, TaskDoneSilently, TaskDoneFailing, TaskHasQuestion, HowToLand, TasksFromBefore, TaskIs,
    NowOnTask, OthersStillWork, StoppedEverything, MainIsNoSideTask, TaskChangedNothing, OneFile, SomeFiles,
    LandAfterCheck, LandUnchecked, WouldPropose, WouldDiscard, ConfirmToGoAhead, LeftAsItIs, Checking, Verifying,
    LandingWaits, TaskLanded, TaskLandedBefore, ChangedWhileLanding, TaskDiscarded, SnapshotKept, TaskProposed, OnlyPushed, TaskConflicts,
    TaskCheckFailed, WorktreeTrouble, WorktreeNotRemoved, LandingStep, PromptSideTask, AsideUnderWay, AsideSideQuestion,
    AsideLanded, AsideVerified, PromptResolve, PromptFixCheck, PromptVerifyTask, CheckPassed, CheckDidNotPass,
    CheckNotSet,
    SideQuestion, WithYourCommits,
    // Written to agents
    PromptListening, PromptContext, PromptContinue, PromptPlan, PromptPlanFormat, PromptRevise, PromptDiscuss,
    PromptCarryOut, PromptDecisions, PromptYouDecide, AsideGoOn, AsideAdded, AsideWholeRequest, AsideHeardUpTo,
    AsideRefused, AsideCondition, AsideDisregard, AsideSpelling, AsideSideChat, AsideLanguage, AsidePlanCancelled, HandoffHeading, RecapHeading,
    HandoffDecisions, HandoffUtterances, HandoffFiles, HandoffWork, HandoffAnswer, HandoffEnd,
}

impl Sentence {
    pub fn with(self, language: Language, slots: &[(&str, &str)]) -> String {
        fill(self.template(language), slots)
    }

    pub fn plain(self, language: Language) -> String {
        self.with(language, &[])
    }

    fn template(self, language: Language) -> &'static str {
        (language.pack().sentences)(self)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn slots(template: &str) -> BTreeSet<&str> {
        template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)).collect()
    }

    #[test]
    fn every_language_fills_the_same_slots() {
        for sentence in ALL {
            for language in Language::ALL {
                assert_eq!(
                    slots(sentence.template(language)),
                    slots(sentence.template(Language::English)),
                    "{sentence:?}"
                );
            }
        }
    }
}
