//! English that starts no new task.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("chat", "(<chat-phrase>|<pleasantry>|<murmur-word>|<hesitation>|<chat-filler>)+"),
    ("chat-filler", "anyway|by the way|but|man|mate|buddy|dude|my friend|today|tonight|this morning|for (now|today)
        |everyone|though|haha|ha|lol|sorry"),
    ("praise", "[so|very|pretty|super|quite] (good|great|nice|fine|perfect|awesome|amazing|lovely|helpful|quick|fast
            |funny|hilarious|clever|easy|fun|better|cool|impressive|neat|a (star|lifesaver|genius|big help)|the best)"),
    ("chat-phrase", "[thats|that is|that was|this is|youre|you are|youve been|(that|it) (looks|sounds)|looks|sounds] <praise>
        |(thats|that is|that was) (all|exactly what i (wanted|needed))|thatll do|[that|it] (worked|works|did it|helped)
        |[i] appreciate (it|that|the help|your help)|[i] love (it|that)|you rock|never mind|fair enough|my bad|oops
        |how (was|is) your (day|weekend|morning|night)|how have you been|hows (life|things|everything)|howre you
        |(did you have|have|hope you had|hope youre having) a (good|nice|great) (day|weekend|one|night|evening)
        |(whats|what is|hows|how is) the weather [like] [outside]|what (time|day) is it|whats the time
        |(nice|lovely|terrible) (weather|day)|happy (monday|friday|birthday|new year)|tell me about yourself
        |what are you [up to]|are you (a robot|human|real|an ai|okay|ready|alive)|[are] you (still there|with me)
        |do you (ever get (tired|bored)|sleep|dream|like your job)|is this (thing on|working)|one two [three]
        |(im|i am) [so] (back|tired|hungry|bored|fine|good|done|off|thinking [out loud|aloud]|talking to myself)
        |(be|ill be|i will be) [right] back [in <a-moment>|soon|later]|brb|give me <a-moment>|let me think [about <it>]
        |[im going to|im gonna|let me|i need to|i need|time for|off to] [go] [grab|get|take|have|for] [a|some|my]
            (coffee|lunch|dinner|tea|quick break)|[lets] (call it a (day|night)|take a break)|talk [to you] (later|soon)
        |(i was|was) talking to (someone else|my <word>)|not you|(its been|what) a long (day|week)"),
    ("holds-an-order", "[...] (<opening>* (,|now|please|and|then|(can|could) you) <opening>* <verb>) [...]|<opening>* <verb> [...]
        |... , <lead-in>* !<auxiliary> !<wh-word> !<pleasantry> <word> (<determiner>|it|all) [...]"),
    ("bare-answer", "<hesitation>* (<yes-word>|<go-ahead>|<no-word>|please do)+ <courtesy>*"),
    ("bare-answer", "<hesitation>* <yes-word>* [please] (y|n|k|lgtm|a|b|c|d|<cardinal>|go on|keep going|carry on|continue
        |proceed) <courtesy>*"),
    ("new-subject", "<opening>* ((new|next|another|different|separate) (task|topic|thing|question|job)|moving on
            |(changing|change of) (topic|subject)|something (else|different)|unrelated|on another note) [...]"),
    ("pronoun", "it|that|this|them|those|these|both|[the] (same|rest|other one|others)|(that|this) one"),
    ("few-words", "[<word> [<word> [<word> [<word>]]]]"),
    ("follow-up", "<hesitation>* (and|also|but|then|plus|or|same|likewise|(what|how) about|what else|anything else) [...]
        |<opening>* (<again>|<wh-word> [not|so|come|else|then|now|next|one|ones]|really|are you sure|[tell me] more
            |go deeper|[a bit] (shorter|longer|simpler)|in more detail|[the] <ordinal> (one|option)|option <cardinal>
            |<leaning-order>|<leaning-question>|<leaning-remark>|... (too|as well)) <closing>*"),
    ("again", "(try|run|do|check|once) [<pronoun>] (again|once more|more) [...]|retry|undo|revert|redo|commit|push
        |commit and push|keep going|carry on|continue|finish [up]"),
    // "Fix that" leans on what came before, and "fix that login bug" does not.
    ("leaning-order", "!<auxiliary> <word> [up|out|on|at|with|for|to|about] (it|them|<pronoun> !!($|<function-word>|<closing>
            |again|up|out|back|off|first|later|work|too)) [...]
        |<verb> <few-words> (for|to|on|of|with|about|from|in) <pronoun>
        |<verb> [me] (the|your|those|these) (change|changes|diff|fix|result|results|output)"),
    ("leaning-question", "[<wh-word> [<word>]] (did|didnt|have|havent|were) you ...|what (happened|changed|went wrong)
        |what (you|youve) ...|what do you (mean|think|suggest|recommend) [...]
        |[<wh-word> [<word>]] <auxiliary> (it|they|that) [<word> [<word> [<word>]]]
        |[<wh-word> [<word>]] <auxiliary> this [<word>]|whats (that|this|it|left|next) [<word>]"),
    ("leaning-remark", "(it|its|that|thats|they|theyre) (still|didnt|did not|broke|wont do|not (it|right|what)) [...]
        |[im|i] still ...|(that|it) (doesnt|does not) (work|help|compile|look right)|thats ...|you ..."),
];
