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
            |<leaning-order>|<leaning-question>|<outcome-question>|<moving-along>|<leaning-remark>|... (too|as well)) <closing>*"),
    ("again", "(try|run|do|check|once) [<pronoun>] (again|once more|more) [...]|retry|undo|revert|redo|commit|push
        |commit and push|keep going|carry on|continue|finish [up]"),
    // "Fix that" leans on what came before, and "fix that login bug" does not.
    ("leaning-order", "!<auxiliary> <word> [up|out|on|at|with|for|to|about|into] (it|them|<pronoun> !!($|<function-word>|<closing>
            |again|up|out|back|off|first|later|work|too)) [...]
        |<verb> <few-words> (for|to|on|of|with|about|from|in) <pronoun>
        |<verb> [me] (the|your|those|these) (change|changes|diff|fix|result|results|output)"),
    ("leaning-question", "[<wh-word> [<word>]] (did|didnt|have|havent|were) you ...|what (happened|changed|went wrong)
        |what (you|youve) ...|what do you (mean|think|suggest|recommend) [...]
        |[<wh-word> [<word>]] <auxiliary> (it|they|that) [<word> [<word> [<word>]]]
        |[<wh-word> [<word>]] <auxiliary> this [<word>]|whats (that|this|it|left|next) [<word>]"),
    ("outcome-question", "[<wh-word> [<word> [<word>]]] (did|didnt|was|wasnt|were|werent|has|hasnt) ...
        |(are|arent|is|isnt|do|dont|does|doesnt|have|will) <few-words> (pass|passing|passed|green|fail|failing|failed|fixed|done
            |compile|compiling|build|building|work|working|broken|safe|right|correct|ready|covered) [yet|again|still|too]
        |(which|what|how many) <few-words> (failed|passed|broke|ran|changed|are (failing|left))|why (this|that) [one|way|change|line]"),
    ("moving-along", "[[go|move|skip] [on] to|show me|read] [the] (next|previous|other|last) (one|file|change|hunk|part|step|test|error|item
        |issue|finding|point)|next|back"),
    ("common-word", "<function-word>|<wh-word>|<auxiliary>|have|there|their|these|those|them|then|some|other|work|works|mean|code|file
        |files|project|explain|tell|really|actually|here|just|been|more|most|best|need|make|used|know|think|like|good"),
    ("changing-verb", "add|apply|bump|change|clean|commit|convert|correct|create|delete|deploy|drop|edit|extract|fix|format|generate
        |get rid of|implement|improve|increase|decrease|inline|install|make !(a plan|sense|sure|a list)|mend|merge|migrate|modify|move
        |optimise|optimize|patch|port|push|put|raise|lower|rebase|refactor|remove|rename|repair|replace|resolve|revert|rewrite|set
        |simplify|sort <it> out|split|swap|switch|take <it> out|tidy|turn|update !me|upgrade|wrap|write"),
    ("changing-order", "[!<wh-word> !<auxiliary> ... (and|then)] (<opening>|please|go [ahead] and|<yes-word>)* <changing-verb> [...]
        |(can|could|would|will) (you|we) ... (and|then) <changing-verb> [...]|<opening>* (why (not|dont you)|how about (you|we)) <changing-verb> [...]
        |<opening>* <few-words> (should|must|needs to|has to) be (fixed|changed|removed|renamed|updated|added|deleted|replaced) [...]"),
    ("taking-up", "<hesitation>* (<yes-word>|<go-ahead>|okay|please do|do (it|that|so|both)|make it so)+ <closing>*
        |(<opening>|<yes-word>)* (do|go with|use) (<pronoun>|[the] <ordinal>|option) [...]"),
    ("order-about-it", "(<opening>|<yes-word>)* !<wh-word> !<function-word> !<negation> !<opening> [take] <leaning-order>"),
    ("only-looking", "explain|describe|show|tell|read|list|find|search|look|see|check|review|audit|inspect|investigate|explore|analyse|analyze
        |compare|summarise|summarize|trace|follow|dig|expand|elaborate|clarify|rephrase|say|repeat|count|confirm|verify|run|test|think|forget|ignore|leave|skip|again"),
    ("to-the-user", "you|your|i|we|which"),
    ("ban-on-changes", "(change|changing|modify|edit) nothing|(you are|youre|strictly|this is) [a|an] read only|read only (mode|agent|role|task|access)
        |(<dont>|never|must not|cannot|may not) (modify|edit|change|write|touch) [or <word>] ([any] (files|code)|anything) !(outside|that|you|in|beyond)
        |make no (changes|edits)"),
    ("exception", "unless|except|without|until|if|when"),
    ("leaning-remark", "(it|its|that|thats|they|theyre) (still|didnt|did not|broke|wont do|not (it|right|what)) [...]
        |[im|i] still ...|(that|it) (doesnt|does not) (work|help|compile|look right)|thats ...|you ..."),
];
