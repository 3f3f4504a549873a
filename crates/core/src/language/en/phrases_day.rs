//! English for reviewing, dictating, skipping, and asking how things stand.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("a-hunk", "hunk|chunk|change|edit|one|bit|part"),
    ("the-diff", "[all] [the|your|those|these|that] [last|latest] (diff|changes|edits|hunks)|what (you|youve|you have) (changed|did|done)
        |what [has] changed"),
    ("walk-through", "(walk|take|talk|step|run) [me] through|(go|step) (through|over)|read [me|out]|(let me|ill|i will|i want to) review
        |(start|begin) (reviewing|a review of)"),
    ("stepwise", "one by one|one at a time|file by file|hunk by hunk|by ear|with me|together"),
    ("walk", "<walk-through> <the-diff> (<stepwise>|<aloud>)*|review <the-diff> <stepwise>+|<walk-through> it (file by file|hunk by hunk)
        |lets review <the-diff>"),
    ("changes-of", "<walk-through> (<the-diff>|everything [that] [has|you|we] [changed|did]) [(you|we) made|from]
        |(whats|what [has|have]|(what|which) files [have]|what (did|have) (you|we|i)) [been] (changed|change|touched|touch|modified)
        |(show|list|tell) [me] (<the-diff>|everything [that|you|we] (changed|did)) [from]|what are <the-diff>"),
    ("todays", "<changes-of> [so far] (today|since this morning)|(<walk-through>|show [me]) [all] todays (changes|diff|edits)|/diff today"),
    ("branchs", "<changes-of> (on|in|of|for) (this|the|my|our) branch|(<walk-through>|show [me]) (this|the) (branch|branchs) (diff|changes)
        |(whats|what is|what has) (different|changed) (from|since|against|compared to) (main|master)|(walk|take) me through (this|the) branch|/diff branch"),
    ("in-review", "(<opening>|[<it>|<it-is>] [looks|seems|sounds] (good|fine|right|great|okay|ok) [to me]|lgtm|got it|makes sense)* (((go|move|skip|jump) [on] to|on to|show [me]|read [me]) the|the)* ((next|following) file #next-file
            |(previous|last) file #previous-file|next [<a-hunk>] #next|(previous [<a-hunk>]|one before [that]) #back
            |(skip (this|that|the|the rest of (this|the)) file|skip file) #next-file|(skip [<it>] [<a-hunk>]|move on|moving on|keep going|continue|carry on|go on) #next
            |[go] back [one|up|a <a-hunk>] #back|[go] back (a|one) file #previous-file
            |(<read-out> [the|those|these] [actual|exact|changed] (lines|code)|read (<it> [<a-hunk>]|the <a-hunk>)
                |what (are the lines|does it say|exactly changed)) <aloud> #lines
            |((<undo>|restore|discard) [only] (this|that|the) [one] file [only]|<undo> [only] this [<a-hunk>]|(roll|put) [only] (this|that|the) file back) #undo
            |((end|stop|quit|close|finish) (the review|reviewing)|[im] done [reviewing|with the review]|enough reviewing) #end) <closing>*"),

    ("dictate", "[ill|i will|let me|im going to|im gonna|i am going to] dictate [<it> [one]|something|(a|the|my) [long|longer|next] (one|request|message|prompt)]
        |[this is a long one] (wait|<dont> send [<it>|anything]) (until|till) i (say|tell you) [to] (send [it]|so|im done)
        |(start|begin|take) [a] (dictation|dictating)|dictation [mode] [on]|/dictate"),
    ("a-sentence", "(that|this|[the|my|that] last) (sentence|line|bit|part)"),
    ("the-dictation", "[the|this|my] (dictation|draft)|dictating|it all|all [of] (it|that)|everything|the thing"),
    ("in-dictation", "<opening>* (<dictate> #begin
            |([(thats (it|all)|im done|done|finished)] (send|submit) [<it>|<the-dictation>] [off|over]|end [of] dictation|[im] (done|finished) dictating|/send) #send
            |((read|play) (<it>|<the-dictation>|back) [back] <aloud>|(read back|repeat) what (i have|ive got|i said) [so far]
                |what (have i got|do i have|have i said|did i say) [so far]) #read
            |((delete|remove|scratch|strike|drop|erase|undo|forget) <a-sentence>|(scratch|strike|delete) that) #delete
            |((cancel|discard|scrap|forget|delete|clear|drop) <the-dictation>|stop dictating|never mind|throw (it|it all|that) away|cancel) #discard) <closing>*"),

    ("skip-ahead", "<opening>* (skip [<it> [bit|part|one|sentence]|ahead|forward|on])+ <closing>*"),
    ("to-the-end", "(skip|jump|go|get|cut|fast forward) [ahead|straight|right] to the (end|ending|conclusion|last (part|bit|sentence)|point|chase)
        |(read|tell|give) [me] [only] the (end|ending|conclusion|bottom line)|whats the bottom line|/skip"),
    ("text-only", "[switch to|go|use] (text only|silent) [mode] [on] [from now on]|(answer|reply|respond) (in|with|by) text [only] [from now on]
        |(mute|turn off|switch off) your voice|(turn|switch) your voice off|voice off|<dont> (speak|talk) (anymore|any more|out loud|aloud)
        |no more (voice|speech)|/text"),
    ("aloud-again", "(speak|talk) [to me] [aloud|out loud] again|(speak|talk) (aloud|out loud)|start (speaking|talking) again|voice [back] on
        |(turn|switch) (your voice [back] on|the voice back on|[back] on your voice)|unmute your voice|text only [mode] off|/speak"),
    ("what-missed", "(what (did|have)|did|have) i (miss|missed) [anything] [while i was (away|gone|out|on the phone)]|catch me up|fill me in
        |bring me up to (date|speed)|anything i missed|(what|anything) (happened|happen) while i was (away|gone|out|on the phone)|/missed"),
    ("who-is-this", "(who|(which|what) (agent|model|specialist)) (am i (talking|speaking) (to|with)|is (this|answering|speaking|active|on (it|this)))
        |(which|what) (agent|model) (are (you|we) [using|on|running [on]]|am i (using|on))|whos (this|answering|speaking|on [the line])
        |(is (this|that)|am i (talking|speaking) (to|with)) [still] <unmistakable-agent> [or <agent>]|/who"),
    ("spending", "(how (much [money]|many (tokens|dollars))|what) (have|did|has) (i|we|you|<it>|today) [all] (spent|spend|used|cost [me|us]|burned|burnt)
            [so far] [today] [so far|in total]|how much (is|does) this (costing|cost) [me|us]|(whats|what is) (my|our|todays) (spend|spending|bill|cost) [so far] [today]
        |(whats|what is) the (cost|spend|bill) (so far|today)|/cost|/spent"),
    ("the-context", "[the|your|my|our] context [window]"),
    ("context-used", "how (full|big|large) is <the-context>|how much [of] <the-context> (is (left|used|free)|(have|do) (you|we|i) (used|left|have [left]|got left)
            |are (you|we) using)|is <the-context> [getting|nearly|almost] full [yet]|(are|am) (we|you|i) running (out of|low on) context
        |how much (room|space) is left in <the-context>|context (usage|left)"),
    ("agents-command", "[run|do|type|send] slash !(<function-word>|command|commands|all) ({<word>} $|{(compact|review|init) ...})|compact (the|this|our|your) (conversation|context|chat) #compact"),

    ("screenshot", "screenshot|screen (grab|capture|cap)"),
    ("last-screenshot", "my (last|latest|newest|[most] recent) <screenshot>|<screenshot> [that] (i|ive|i have) (took|taken|made|grabbed)
        |(look at|see|check [out]|attach|heres|here is) ((my|the (last|latest|newest|most recent)) <screenshot> !(test|tests|tool|feature|button|code|script|folder)
            |(the|this) <screenshot> !!(,|and|then|i))|(i|ive|i have) (took|taken|made|grabbed) a <screenshot>"),
    // It is a thing that code is to handle, or is not to be looked at.
    ("screenshot-as-a-file", "((delete|remove|<negation> [<word> [<word>]])|(that|which) !(you|i|is|was) <word> [<word>]
            |(to|should|can|for) !(match|see|look|check) <word> !(in|on|from|like|as) [<word>]) (my|the) [<word> [<word>]] <screenshot>"),
];
