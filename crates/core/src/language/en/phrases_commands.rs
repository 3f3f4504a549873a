//! English commands.

use crate::grammar::Command::{self, *};
use crate::grammar::Sensitivity::{Conservative, Normal};
use crate::grammar::meanings::{ASK, CONTINUE_NATIVE, HAND_OVER, PLAN, SPELLING, SWITCH, SWITCH_PROJECT};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};
use crate::language::Language::{English, Korean};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("agent", "<name-by-sound> [cli]"),
    // Names that are also everyday words in programming, which loose phrases must not take for an agent.
    ("everyday-name", "cursor !(cli|agent)|echo"),
    ("unmistakable-agent", "!<everyday-name> <name> [cli]"),
    ("switch-to", "(switch|switching|switched|change|swap) [back|over|me|us|agent|agents|the agent] (to|too|two|2)
        |switched|switch ,|go back to|back to"),
    ("and-then", "[and] then|and"),
    ("order", "[please] <verb> [...]"),
    ("this-work", "<it>|(this|that|the) (one|task|job|work)|the rest|things"),
    ("conversation", "conversation|chat"),
    ("set-language", "(change|switch|set) [the|your|my] (language|voice|speech|stt|speech language|recognition) [back] [to]
        |language [to]"),
    ("speak-in", "<set-language>|(speak|talk|answer|reply|respond) [to me] [in]|switch [back] to"),
    ("set-sensitivity", "[set|change|switch] [the] [mic|microphone] sensitivity [back] [to]"),
    ("speak", "speak|talk|read|say (it|that)|read (it|that)"),
    ("read-out", "(read|say|tell|give) [me|out|back]"),
    ("the-queue", "[the|my] (queue|cue|q)"),
    ("allowed", "(what|everything|all) [that] (i|ive|i have) [always] (allowed|approved)
        |[all] (my|your) [saved|standing] (permissions|approvals)|[all] [the|my] always (rules|permissions|approvals)"),
    ("not-a-project", "<function-word>|level|based|wide|scoped|specific|local|relative|references|root|settings|config|view
        |ids|id|files|structure|layout|mode|directory|folder|new|other|same"),
    ("plan-it", "plan (<it> [out] first|<it> out|first|before you (start|begin|do anything|change anything|code))
        |first plan <it> [out]|<make-a-plan> first|first <make-a-plan>|start with a plan"),
    ("make-a-plan", "(make|draft|come up with|draw up|give me|make me) a plan"),
];

#[rustfmt::skip]
pub(super) const COMMANDS: &[Entry<Command>] = &[
    (Is(Stop), "(stop|cancel|abort|halt) [<it>|everything|there|right there|(the|this|that) (task|turn|work)|working [on <it>]
        |doing that|what youre doing|the agent] [wait]|/stop|/cancel"),
    (Is(StopTalking), "(stop|quit) (talking|speaking|reading) [<a-moment>]|shut up|[be|keep] (quiet|silent) [<a-moment>]|silence
        |hush|shush|shh|shhh|[thats|that is] enough [talking]|no more talking|/quiet"),
    (Is(GoOn), "go on|continue [reading|talking|working]|carry on|keep (going|reading|talking|working)|resume|read on
        |(read|tell) [me] the rest|(continue|pick up|carry on|go on) [from] where you (left off|stopped)|/continue"),
    (Is(Repeat), "repeat [<it>|yourself|what you [just] said|the last (part|bit|answer|sentence)] [again]
        |(say|read) <it> (again|one more time|once more)|say again|come again|pardon [me]|what did you [just] say
        |what was that|i didnt (catch|hear) (that|you)|/repeat"),
    (Is(Slower), "[<speak>] [<a-little>] (slower|more slowly)|<speak> slowly|slow down [<a-little>]|not so fast
        |[youre] (talking|speaking) too (fast|quickly)|/slower"),
    (Is(Faster), "[<speak>] [<a-little>] (faster|quicker|more quickly)|speed up [<a-little>]
        |[youre] (talking|speaking) too (slow|slowly)|/faster"),
    (Is(NormalSpeed), "[[go] back to|<speak> [at]] [the|a|your] (normal|regular|usual) (speed|pace)|<speak> normally
        |reset (your|the speaking|the voice) speed"),
    (Is(Wait), "(wait|hold on|hang on|hold up|pause) [<a-moment>]|[give me] !for <a-moment>"),
    (Is(Status), "(hows|how is|how are) (it|that|things|the work) (going|coming [along]|looking) [so far]|status [update|report]
        |(whats|what is) (the|your) (status|progress)|(what are you|whatre you) (doing|working on|up to) [at the moment]
        |(whats|what is) (happening|going on|taking so long)|where are (we|you) [at]|how far along are (you|we)
        |any (progress|update|updates|news) [yet]|(give me|can i get) (an update|a (status|progress) [update|report])
        |are (you|we) (done|finished|nearly done|almost done|still working [on it]) [yet]|/status"),
    (Is(DoThatNow), "do (<it>|that one|this one) (now|right now|right away|immediately)|do (that|this) [one] first
        |(run|start) (that|this) [one] (now|right now)|(skip|jump) <the-queue>"),
    (Is(ShowQueue), "(whats|what is) [still] (queued [up]|cued [up]|(in|on) <the-queue>)|(show|read|list) [me|out] <the-queue>
        |[is] [there] anything (queued [up]|in <the-queue>)|what (have you got|do you have) queued [up]|/queue"),
    (Is(ClearQueue), "(clear|empty|cancel|forget) [out] <the-queue>|(clear|cancel|forget) everything [thats] queued|/queue clear"),
    (Is(WhatDidYouHear), "what did you [just] hear [me say]|what did i [just] say|what do you think i said
        |(tell me|repeat|read back) what (you heard|i [just] said)"),
    (Is(ScratchThat), "(scratch|strike|disregard|forget) that|(scratch|forget|ignore) what i [just] said|forget i said that
        |(thats|that is) not what i said|you misheard [me]|i take that back"),
    (Is(ReadError), "<read-out> (the|that) [last|full|whole|exact] error [message] [out|aloud|out loud|to me|again]
        |what (was|is) the error [message]|whats the error [message]|what (did|does) the error say"),
    (Is(ReadCommand), "<read-out> (the|that) [last|full|whole|exact] command [out|aloud|out loud|to me|again]
        |what (was|is) the command|whats the command"),
    (Is(SpellIt), "spell (<it>|the name|that name) [out]|how do you spell <it>|(how is|hows) <it> (spelled|spelt)"),
    (Is(Verbose(true)), "[turn|switch|set] verbose [mode] [back] on|(turn on|switch on|enable) verbose [mode]|be [more] verbose
        |/verbose [on]"),
    (Is(Verbose(false)), "[turn|switch|set] verbose [mode] [back] (off|of)|(turn off|switch off|disable) verbose [mode]
        |be less verbose|stop being verbose|/verbose off"),
    (Is(SetLanguage(Some(English))), "<speak-in> english [from now on]|/language (en|english)"),
    (Is(SetLanguage(Some(Korean))), "<speak-in> korean [from now on]|/language (ko|korean)"),
    (Is(SetLanguage(None)), "<set-language> (auto|automatic) [detect|detection]|<set-language> autodetect
        |(detect|autodetect) (my|the) language automatically|autodetect [my|the] language|detect my language|/language auto"),
    (Is(SetSensitivity(Conservative)), "<set-sensitivity> (conservative|low)|[switch to|use] (conservative|low) sensitivity
        |[switch to] (conservative|outdoor) mode [on]|be less sensitive|(lower|reduce) (your|the (mic|microphone)) sensitivity"),
    (Is(SetSensitivity(Normal)), "<set-sensitivity> normal|[switch to|use|[go] back to] normal sensitivity|[switch to] indoor mode
        |conservative mode off|be more sensitive|(raise|increase) (your|the (mic|microphone)) sensitivity"),
    (Is(NewConversation), "[start|begin] [a] (new|fresh) <conversation>|start a (new|fresh) session|new session
        |(reset|clear) (the|this|our) conversation|/new"),
    (Is(StopListening), "(stop|quit|pause) listening [to me] [<a-moment>]|go to sleep|mute [the|my] (mic|microphone)|/mute"),
    (Is(StartListening), "(start|resume) listening [to me] [again]|wake up|listen again|unmute [[the|my] (mic|microphone)]|/unmute"),
    (Is(Help), "help|what can i say [to you]|what (commands|voice commands) (are there|can i (use|say)|do you (know|understand))
        |what are (the voice|your) commands|(list|show [me]) (the voice|your|voice) commands|/help"),
    (Is(ListRules), "what (have|did) i [always] (allowed|allow|approved|approve) [so far|here]|(list|show [me]|tell me|read) <allowed>
        |(whats|what is) always allowed|what are you allowed to do|/rules"),
    (Is(RevokeRules), "(forget|revoke|clear|reset) <allowed>|/rules clear"),
    (Is(BackToDefault), "[go|switch|change] back to [the] default [agent]|[switch to|use|return to] [the] default agent
        |switch to default|[go|switch] back to (the|my) (usual|normal) agent|/default"),
    (SPELLING, "[its|it is|thats|that is|it should be|the name is] (spelled|spelt) {...}|the spelling is {...}|you spell it {...}"),
    (SWITCH, "(<switch-to> <agent>|(use|talk to|let me talk to|work with) <unmistakable-agent>|use <agent> from now on
        |from now on use <agent>|/switch <agent>) [instead|again|from now on|for a while|for (this|that) [one]]"),
    (HAND_OVER, "(let|lets|have) <agent> (finish [<this-work>] [off|up]|(handle|do|take) <this-work>|take over|continue|carry on)
            [from here|instead]
        |(hand|pass|give) [<this-work>] [over|off] to <agent>"),
    (SWITCH, "<switch-to> <agent> (<and-then>|,) [(ask|tell) it to|have it|let it] {<order>}
        |<switch-to> <unmistakable-agent> (<and-then> !<name> {...}|, {...}|{<order>})|/switch <name> {...}
        |let <unmistakable-agent> {(finish|handle|do|take over) ...}"),
    (ASK, "(ask|/ask) <agent> [instead|a question|something]"),
    (ASK, "(ask|asked|/ask) <agent> (to {...}|{(<wh-word>|if|whether|about|for|opinion) [...]}|, {...})
        |(ask|/ask) <unmistakable-agent> !(<name>|and|or|users|support) {...}|tell <unmistakable-agent> (to {...}|{that ...})
        |tell <agent> to {<order>}|get <unmistakable-agent> to {<order>}|(have|let) <unmistakable-agent> {<order>}
        |{what does <unmistakable-agent> think [...]}"),
    (CONTINUE_NATIVE, "(continue|resume|pick up|reopen) (my|our|the) (last|latest|previous|most recent|recent)
            (<agent> (<conversation>|session)|<conversation> [(with|in|from) <agent>]|session (with|in|from) <agent>)
            [from the terminal]
        |(continue|resume|pick up) (my|our) (<agent> (<conversation>|session)|last session|<conversation> with <agent>)
        |(continue|pick up) where i left off (with|in) <agent>|/resume [<agent>]"),
    (SWITCH_PROJECT, "(<switch-to>|go to|open) [the|my] (project <project>|<project> project)|switch (project|projects) to <project>
        |/project <project>"),
    (SWITCH_PROJECT, "(switch [over|back] to project|switch (project|projects) to)
            {!<not-a-project> <word> [!<not-a-project> !<closing> <word>]}
        |/project {...}"),
    (PLAN, "<plan-it>|<make-a-plan> [for <it>]|plan <it>|[enter|use|switch to|go into] plan mode|/plan"),
    (PLAN, "<plan-it> ((<and-then>|,) {...}|{<order>})|plan <it> first {...}|/plan {...}|plan mode , {...}
        |[first] <make-a-plan> [first] ((to|for) {...} [first]|, {...})|plan [out] {how (to|we|you|youd) ...}
        |plan [out] {<determiner> ...} first
        |{...} (but|and|,) (<lead-in>)* <plan-it>|{...} (but|, [and]) <make-a-plan>
        |{... !(<negation>|<function-word>|should|must|always|didnt|cant|wont|ever|even|will|ill) <word>} plan <it> [out] first"),
    (ASK, "<unmistakable-agent> , !(<name>|and|or) {...}"),
];
