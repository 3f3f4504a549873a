//! English commands.

use crate::changes::{Reach, Span};
use crate::grammar::Command::{self, *};
use crate::grammar::DictationCommand;
use crate::grammar::Sensitivity::{Conservative, Normal};
use crate::grammar::VoiceCommand::{CancelSample, ForgetSample, RecordSample, SampleStatus, Volume, Which};
use crate::grammar::meanings::{AGENT_COMMAND, TEAM, TELL_TEAM};
use crate::grammar::meanings::{ASK, CONTINUE_NATIVE, HAND_OVER, PLAN, SPELLING, SWITCH, SWITCH_PROJECT};
use crate::grammar::meanings::{CHANGE_VOICE, PRONOUNCE};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};
use crate::language::Language::{English, Korean};
use crate::outside;
use crate::voices::Loudness::{Louder, Quieter};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("agent", "<name-by-sound> [cli]"),
    // Names that are also everyday words in programming, which loose phrases must not take for an agent.
    ("everyday-name", "cursor !(cli|agent)|echo"),
    ("unmistakable-agent", "!<everyday-name> <name> [cli]"),
    ("switch-to", "(switch|switching|switched|change|swap) [me|us|agent|agents|the agent] [back|over] (to|too|two|2)
        |switched|switch ,|go back to|back to"),
    ("and-then", "[and] then|and"),
    ("next-request", "<order>|<wh-word> ...|(can|could) you ...|<dont> ..."),
    ("the-work", "(the|this|that|my|your) [last] (task|turn|work|run)|the current (job|request|one)
        |(this|that|my) [last] (request|one)"),
    ("the-changes", "[all [of]] (the|your|those|these|that|this) [last|latest|recent] (change|changes|edit|edits)
        |(the|your|that|this) [last|latest] turn|the last (one|thing [you did]|step)
        |(what|everything) you (did|changed)"),
    ("undo", "undo|revert|roll back|rollback"),
    ("aloud", "(out|back|aloud|out loud|to me|again|once more|one more time)*"),
    ("nearly", "[nearly|almost|about|close to]"),
    ("this-work", "<it>|(this|that|the) (one|task|job|work)|the rest|things"),
    ("the-team", "(the|a|your) team"),
    ("the-board", "the [team|teams] board"),
    ("for-the-team", "<it>|(this|that|the) (one|task|job|plan)"),
    ("team-on-it", "(put|get|set) <the-team> [to work] on <for-the-team>
        |(have|let) <the-team> (do|handle|take|work on) <for-the-team>
        |(give|hand) <for-the-team> [over] to <the-team>|(do|run) <for-the-team> (as|with) <the-team>"),
    ("conversation", "conversation|chat"),
    ("set-language", "(change|switch|set) [the|your|my] (language|voice|speech|stt|speech language|recognition) [back]
            [to]|language [to]"),
    ("speak-in", "<set-language>|(speak|talk|answer|reply|respond) [to me] [in]|(continue|carry on) in
        |(switch|change|go) [back|over] to"),
    ("set-sensitivity", "[set|change|switch] [the] [mic|microphone] sensitivity [back] [to]"),
    ("speak", "speak|speaking|talk|talking|go|read|(say|read) (it|that) [again]"),
    ("read-out", "(read|say|tell|give) [me|out|back]"),
    ("the-queue", "[the|my|your] (queue|cue|q)"),
    ("allowed", "(what|everything|all) [that] (i|ive|i have) [always] (allowed|approved) [you to do]
            [so far|here|before]|[all] (my|your) [saved|standing] (permissions|approvals)
        |[all] [the|my] always (rules|permissions|approvals)"),
    ("not-a-project", "<function-word>|level|based|wide|scoped|specific|local|relative|references|root|settings|config
        |view|ids|id|files|structure|layout|mode|directory|folder|new|other|same"),
    ("plan-it", "plan (<it> [out] first|<it> out|first|<before-starting>)|first plan <it> [out]
        |<make-a-plan> <before-starting>|<make-a-plan> first|first <make-a-plan>|start with a plan"),
    ("before-starting", "before (you (start|begin|code|(do|change|touch) anything)|coding|starting
            |(doing|changing) anything)"),
    ("make-a-plan", "(make|write [up|out]|draft|come up with|draw up|put together|(give|make|show|write) me) a plan"),
];

#[rustfmt::skip]
pub(super) const COMMANDS: &[Entry<Command>] = &[
    (Is(Stop), "(stop|cancel|abort|halt) [<it>|everything|it all|all [of] that|there|right there|<the-work>
            |working [on <it>]|doing (that|this)|what (youre|you are) doing|the agent|<unmistakable-agent>]
            [immediately|<a-moment>] [wait|hold on|hang on|<dont> do <it>|(thats|that is|this is) wrong]|/stop
        |/cancel"),
    (Is(StopTalking), "((stop|quit) (talking|speaking|reading [<it>] <aloud>)|shut up|[be|keep] quiet|be silent|silence
            |hush|shush|shh|shhh) [<a-moment>]|[thats|that is|ive heard|i have heard|i heard] enough [talking|reading]
        |no more talking|(no need|you <dont> (need|have)) to read (<it>|the rest) <aloud>
        |<dont> read (the rest|<it> out) <aloud>|/quiet"),
    (Is(GoOn), "go on|(continue|resume|carry on) [reading|talking|speaking|working]
        |keep [on] (going|reading|talking|working)|read on|(read|tell) [me] the rest
        |take (it|that) up again|finish (what you were saying|reading|your sentence)|you were saying|(im|i am) listening
        |(continue|resume|pick up|carry on|go on) [from] where you (left off|stopped|were)|/continue"),
    (Is(Repeat), "(repeat|repeating) [<it>|yourself|what you said|(the|that) last (part|bit|answer|sentence|thing)]
            <aloud>|(say|saying|read) (<it>|(the|that) last (part|bit|sentence)) [to me] (again|one more time|once more)
        |say again|come again|pardon [me]|sorry what|what did you say [again]|what was that [again]
        |i (didnt|did not|couldnt) [quite] (catch|hear|get) (that|you)|i missed (that|it|what you said)|/repeat"),
    (Is(Slower), "[<speak>] [<a-little>] (slower|more slowly)|<speak> slowly|(slow|slowing) down [<a-little>]
        |not so fast|([youre|you are] (talking|speaking|reading|going)|you (talk|speak)) [<a-little>] too (fast|quickly)
        |[thats] too fast <speak> slower|/slower"),
    (Is(Faster), "[<speak>] [<a-little>] (faster|quicker|more quickly)|speed up [<a-little>]
        |([youre|you are] (talking|speaking|reading)|you (talk|speak)) [<a-little>] too (slow|slowly)|/faster"),
    (Is(NormalSpeed), "[[go] back to|<speak> [at]] [the|a|your] (normal|regular|usual) (speed|pace)|<speak> normally
        |reset (your|the speaking|the voice) speed"),
    (Is(Wait), "(wait|hold on|hang on|hold up|pause) [<a-moment>]|[give me] !for <a-moment>"),
    (Is(Status), "(hows|how is|how are) (it|that|things|everything|<the-work>)
            (going|coming [along]|looking|progressing) [so far|over there|there]|status [update|report|check]
        |progress (update|report)|(whats|what is|hows|how is) (the|your|our) (status|progress) [so far]
        |(what are you|whatre you) (doing|working on|up to) [at the moment]|how are (we doing|you getting on)
        |(whats|what is) (happening|going on|taking so long)|where are (we|you) [at] [(with|on) <it>]
        |how far (along are (you|we)|have you got)|how much (longer|is left)
        |any (progress|update|updates|news) [yet|so far]
        |(give me|can i (get|have)) (an update|a [quick] (status|progress) [update|report]|a quick update)
        |are (you|we) (<nearly> (done|finished)|still [there] working [on <it>]|stuck|making progress) [yet]
        |is it done yet|still (working|going)|/status"),
    (Is(SkipToEnd), "<to-the-end>"),
    (Is(Aloud(false)), "<text-only>"),
    (Is(Aloud(true)), "<aloud-again>"),
    (Is(WhatDidIMiss), "<what-missed>"),
    (Is(WhoIsThis), "<who-is-this>"),
    (Is(Spending), "<spending>"),
    (Is(ContextUsed), "<context-used>"),
    (Is(Dictation(DictationCommand::Begin)), "<dictate>"),
    (Is(WalkChanges(Span::Today)), "<todays>"),
    (Is(WalkChanges(Span::Branch)), "<branchs>"),
    (Is(WalkChanges(Span::LastTurn)), "<walk>"),
    (AGENT_COMMAND, "<agents-command>"),
    (Is(DoThatNow), "do (<it>|that one|this one) (now|right now|right away|immediately) [instead]
        |do (that|this) [one] first|(run|start) (that|this) [one] (now|right now)|(skip|jump) <the-queue>"),
    (Is(ShowQueue), "(whats|what is|what else is) [still|left|waiting] (queued [up]|cued [up]|(in|on) <the-queue>)
        |(show|read|list) [me|out] <the-queue>|[is] [there] anything [else|left] (queued [up]|in <the-queue>)
        |what [else] (have you got|do (you|i|we) have|have i) (queued [up]|in <the-queue>)|tell me whats queued
        |/queue"),
    (Is(ClearQueue), "(clear|empty|cancel|forget) [out] <the-queue> [out]
        |(clear|cancel|forget|drop) (everything|whatever|whats) [thats|is] (queued [up]|in <the-queue>)|/queue clear"),
    (Is(WhatDidYouHear), "what did you hear [me say|from me]|what did i say|what (do|did) you think i said
        |what was it you heard|(tell me|repeat|read back|say) what (you heard|i said)"),
    (Is(NotACommand), "(that|it) (was|is) [meant] for the agent|thats for the agent|(send|give|pass) (that|it) [on] to the agent
        |(that|it) (wasnt|was not) a command|(that|it) was a request"),
    (Is(ScratchThat), "(scratch|strike|disregard) (that|(that|the|my) last (one|bit|part|thing|request))|forget that
        |(scratch|forget|ignore|disregard) what i said|forget i said that|(thats|that is) not what i said
        |i didnt say that|you (misheard [me|that]|heard (me|that) wrong)|i take that back"),
    (Is(WhatChanged), "((what|whats|(what|which) files) [has|have|was|were|got] [been] (changed|modified)
            |(what|(what|which) files) (did you (change|edit|modify|touch)|have you (changed|edited|modified|touched))
            |did (anything|any files) change|did you change (anything|any files)) [so far|there|(in|on) the last turn]
        |(show|list) [me] (what (changed|you changed|youve changed)|(the|your) changes) [so far]
        |(show [me]|let me see|can i see|whats) the diff|what are the changes|/diff|/changes"),
    (Is(Undo(Reach::Last)), "<undo> (<it>|all [of] that|it all|<the-changes>)|undo|undue that
        |roll (<it>|<the-changes>) back|(put|change) it back [(the way|how|as) it was]
        |put (that|everything) back (the way|how|as) it was|/undo"),
    (Is(Undo(Reach::Earlier)), "<undo> (the (one|turn|change) before [that]|the previous (one|turn)|(one|1) more
            |another one) [too|as well]|undo (more|further)|/undo more"),
    (Is(Undo(Reach::Redo)), "(undo|revert) (the|that|my) [last] undo|redo [the (change|changes)]
        |(bring|put) (the|those|your) changes back|/redo"),
    (Is(ReadError), "<read-out> (the|that) [last|full|exact|actual] error [message] <aloud>
        |what was (the|that) [exact] error [message] [again]|what (did|does) the error [message] say"),
    (Is(ReadCommand), "<read-out> (the|that) [last|full|exact|actual] command <aloud>
        |(what was|what is|whats) (the|that) [exact|full] command [again]"),
    (Is(SpellIt), "[how do you] spell (<it>|(the|that) (name|word)) <aloud>|(how is|hows) <it> (spelled|spelt)"),
    (Is(Verbose(true)), "([turn|switch|set|put] verbose [mode] [back|to] on
            |(turn [back] on|switch on|enable) verbose [mode]|be [more] verbose) [again]|switch to verbose mode
        |/verbose [on]"),
    (Is(Verbose(false)), "([turn|switch|set|put] verbose [mode] [back|to] (off|of)
            |(turn off|switch off|disable) verbose [mode]) [again]|be less verbose|stop being [so] verbose
        |/verbose off"),
    (Is(Notify(Some(outside::Notify::Always))), "<notify-always>"),
    (Is(Notify(Some(outside::Notify::On))), "<notify-on>"),
    (Is(Notify(Some(outside::Notify::Off))), "<notify-off>"),
    (Is(Notify(None)), "<notify-status>"),
    (Is(SmartProgress(Some(true))), "<smart-progress-on>"),
    (Is(SmartProgress(Some(false))), "<smart-progress-off>"),
    (Is(SmartProgress(None)), "/smart progress|is smart progress on"),
    (Is(SetLanguage(Some(English))), "<speak-in> english [from now on|again|instead]|english please
        |/language (en|english)"),
    (Is(SetLanguage(Some(Korean))), "<speak-in> korean [from now on|again|instead]|korean please
        |/language (ko|korean)"),
    (Is(SetLanguage(None)), "<set-language> (auto|automatic) [detect|detection]|<set-language> autodetect
        |(detect|autodetect) (my|the) language automatically|autodetect [my|the] language|detect my language
        |/language auto"),
    (Is(Voice(Which)), "<which-voice>"),
    (Is(Voice(RecordSample)), "<record-sample>"),
    (Is(Voice(CancelSample)), "<cancel-sample>"),
    (Is(Voice(SampleStatus)), "<sample-status>"),
    (Is(Voice(ForgetSample)), "<forget-sample>"),
    (Is(Voice(Volume(Louder))), "<louder>"),
    (Is(Voice(Volume(Quieter))), "<quieter>"),
    (PRONOUNCE, "<pronounce>"),
    (CHANGE_VOICE, "<change-voice>|/voice (<voice-kind>|<voice-default>|<voice-engine>)"),
    (CHANGE_VOICE, "/voice {...}"),
    (Is(SetSensitivity(Conservative)), "<set-sensitivity> (conservative|low)
        |[switch to|use] (conservative|low) sensitivity|[switch to] (conservative|outdoor) mode [on]|be less sensitive
        |(lower|reduce) (your|the (mic|microphone)) sensitivity|/sensitivity conservative"),
    (Is(SetSensitivity(Normal)), "<set-sensitivity> normal|[switch to|use|[go] back to] normal sensitivity
        |[switch to] indoor mode|conservative mode off|be more sensitive
        |(raise|increase) (your|the (mic|microphone)) sensitivity|/sensitivity normal"),
    (Is(NewConversation), "[start|begin|have|start over with] [a] [brand|completely] (new|fresh) <conversation>
        |start a (new|fresh) session|new session|(reset|clear) (the|this|our) conversation|/new|/clear|slash (clear|new)"),
    (Is(StopListening), "(stop|quit|pause) listening [to me] [<a-moment>]|go to sleep|mute [the|my] (mic|microphone)
        |/mute"),
    (Is(StartListening), "(start|resume) listening [to me] [again]|wake up|listen again
        |unmute [[the|my] (mic|microphone)]|/unmute"),
    (Is(Help), "help|what [else|[kind of|kinds of|sort of] things] can i (say [to you]|ask [you])|tell me what i can say
        |(what|which) [voice] commands (are there|are available|can i (use|say)|do you (know|understand|have))
        |what are (the voice|your) commands|(list|show [me]) (the voice|your|voice) commands|/help"),
    (Is(ListRules), "what (have|did) i [always] (allowed|allow|approved|approve) [you to do] [so far|here]
        |(list|show [me]|tell me|read) <allowed>|(whats|what is) always allowed|what are you allowed to do|/rules"),
    (Is(RevokeRules), "(forget|revoke|clear|reset) <allowed>|/rules clear
        |(stop working|<dont> work) (like (that|this)|(that|this) way) (here|in this (project|repo)) [any more]"),
    (Is(ShowBoard), "(show|read|open) [me|out] <the-board> <aloud>|(whats|what is) on <the-board>
        |what (did|has) the (team|verifier) (say|said)|/board"),
    (Is(ResumeTeam), "(resume|restart) the team|resume the (team|teams) (work|run|task)
        |(let|have) the team (carry on|continue|go on|try again)|put the team back on <it>"),
    (TEAM, "<team-on-it>|use the team|/team"),
    (TEAM, "/team {...}|<team-on-it> (,|and) {...}|(put|get|set) <the-team> to work on {...}
        |put the team on {[...] (bug|issue|ticket|task|refactor|migration|feature)|(fixing|adding|building|making) ...}
        |(have|let) the team {<verb> (<determiner>|a|an|it|all) [...]|(fix|add|implement|refactor|write) ...}
        |(ask|get) the team to {<order>}|{...} (and|but|,) <lead-in>* <team-on-it>"),
    (TELL_TEAM, "(tell|remind) the (team|architect|verifier) [that|to] {...}|let the team know [that] {...}
        |[add|leave] [a] (note|remark) (for|to|on) (the team|<the-board>) [that] {...}
        |(add to|put on|write on) <the-board> [that] {...}|/board {...}"),
    (Is(BackToDefault), "[go|switch|change] back to [the|my] default [agent|one]
        |[switch to|use|return to] [the|my] default agent|switch to default
        |[go|switch] back to (the|my) (usual|normal) agent|/default"),
    (SPELLING, "[its|it is|thats|that is|it should be|the name is] (spelled|spelt) {...}
        |(the spelling is|you spell it) !(<word> $) {...}"),
    (SWITCH, "(<switch-to> <agent>|(use|go with|[let me|can i] (talk|speak) (to|with)|work with) <unmistakable-agent>
            |use <agent> from now on|from now on use <agent>|/switch <agent>)
            [instead|again|from now on|for a while|for (this|that) [one]]"),
    (HAND_OVER, "(let|lets|have) <agent> (finish [off|up] [<this-work>] [off|up]|(handle|do|take) <this-work>|handle
            |take over|continue|carry on) [from here|from now on|instead]
        |(hand|give) [<this-work>] [over|off|back] to <agent>|pass <this-work> [over|on] to <unmistakable-agent>"),
    (SWITCH, "<switch-to> <agent> (<and-then>|,) [(ask|tell) it to|have it|let it] {<order>}
        |<switch-to> <unmistakable-agent> ((<and-then>|,) {<next-request>}|!!(<word> (<determiner>|it)) {<order>})
        |/switch <name> {...}|let <unmistakable-agent> {(finish|handle|do|take over) ...}
        |let <agent> {finish <determiner> ...}"),
    (ASK, "([go] ask|/ask) <agent> [instead|a question|something]"),
    (ASK, "([go [and]] ask|asked|/ask) <agent> (to #order {...}|{(<wh-word>|if|whether|about|for|opinion) [...]}
            |, {...})|ask <unmistakable-agent> {<order>|<auxiliary> ...|<determiner> ...}|/ask <name> {...}
        |check with <unmistakable-agent> {(<wh-word>|if|whether) ...}
        |tell <unmistakable-agent> (to #order {...}|{that ...})
        |(tell <agent> to|get <unmistakable-agent> to|(have|let) <unmistakable-agent>) #order {<order>}
        |{what does <unmistakable-agent> think [...]}"),
    (CONTINUE_NATIVE, "(continue|resume|pick up|reopen) (my|our|the) (last|latest|previous|most recent|recent)
            (<agent> (<conversation>|session)|<conversation> [(with|in|from) <agent>]|session (with|in|from) <agent>)
            [from the terminal]|(continue|resume|pick up) (my|our)
            (<agent> (<conversation>|session)|last session|<conversation> with <agent>)
        |(continue|pick up) where i left off (with|in) <agent>|/resume [<agent>]"),
    (SWITCH_PROJECT, "(<switch-to>|go to|open) [the|my] (project <project>|<project> project)
        |switch (project|projects) to <project>|/project <project>"),
    (SWITCH_PROJECT, "(switch [over|back] to project|switch (project|projects) to)
            {!<not-a-project> <word> [!<not-a-project> !<closing> <word>]}|/project {...}"),
    (PLAN, "[<before-starting>] (<plan-it>|<make-a-plan> [for <it>]|plan <it>) [<before-starting>]
        |[enter|use|switch to|go into] plan mode|/plan"),
    (PLAN, "<plan-it> ((<and-then>|,) {...}|{<order>})|plan <it> first {...}|/plan {...}|plan mode , {...}
        |[first] <make-a-plan> [first] ((to|for) {...} [first]|, {...})|plan [out] {how (to|we|you|youd) ...}
        |plan [out] {<determiner> ...} first|{...} (but|and|,) (<lead-in>)* <plan-it>|{...} (but|, [and]) <make-a-plan>
        |{... !(<negation>|<function-word>|should|must|always|didnt|cant|wont|ever|even|will|ill) <word>} plan <it>
            [out] first"),
    (ASK, "<unmistakable-agent> , !(<name>|and|or) {...}"),
    (crate::grammar::meanings::RESEARCH, "[(have|let) <unmistakable-agent>] <research>"),
];
