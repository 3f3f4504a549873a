//! What an English speaker can say to sayso: here, the words that all kinds of phrase share, and kinds of talk.
//!
//! `grammar/pattern.rs` describes the notation.

use super::{phrases_commands, phrases_dispatch, phrases_kinds, phrases_plan, phrases_replies, phrases_voices};
use crate::grammar::phrasebook::{Phrases, Rule};

pub(crate) const PHRASES: Phrases = Phrases {
    rules: &[
        WORDS,
        TALK,
        phrases_commands::RULES,
        phrases_replies::RULES,
        phrases_voices::RULES,
        phrases_plan::RULES,
        super::phrases_outside::RULES,
        phrases_dispatch::RULES,
        phrases_kinds::RULES,
        super::phrases_senses::RULES,
        super::phrases_permissions::RULES,
        super::phrases_day::RULES,
        super::phrases_addressing::RULES,
        super::phrases_tasks::RULES,
    ],
    asides: "um uh please just really actually whole entire current",
    commands: phrases_commands::COMMANDS,
    replies: phrases_replies::REPLIES,
    plan: phrases_plan::PLAN,
    dispatch: phrases_dispatch::DISPATCH,
    dispatch_replies: phrases_dispatch::REPLIES,
    senses: super::phrases_senses::SENSES,
    verbs: super::phrases_permissions::VERBS,
    letter_names: LETTER_NAMES,
};

#[rustfmt::skip]
const WORDS: &[Rule] = &[
    // These two may surround an approval, so they hold nothing that negates, doubts or asks.
    ("hesitation", "um|umm|ummm|uh|uhh|uhm|er|erm|eh|ehm|ah|oh|hmm|hm|well|so|okay|ok|o.k|alright|allright|please|just
        |and|hey|sayso"),
    ("courtesy", "please|thanks|thank you|then|sayso"),
    ("afterthought", ", (please|thanks|thank you)"),
    ("lead-in", "<hesitation>|actually|now|then|right|yeah|yes|yep|sure|sorry|anyway|great|good|cool|fine|thanks
        |thank you|kindly|maybe|oops|ugh|argh|god|my god|damn|dammit|whoops|dude|look|listen ,|excuse me|nevermind ,
        |also|first ,|(can|could|would|will) you [maybe|possibly]|(can|could|shall) we|lets|let us|go ahead and
        |(you|we) can|i said|i think|you know [what]|i mean|like|basically|yo|(would|do) you mind|we should
        |(its|it is) time to|(i want|i need|i would like|id like) [you] to|i wanna"),
    ("opening", "<lead-in>|nope|wait|whoa|woah|hold on|hang on|<name> ,
        |no (,|!!(<verb>|<hesitation>|<dont>|no|not|wait|stop|cancel|abort|scratch|switch|hold|shut|its|it|thats|i))"),
    ("closing", "<courtesy>|[right] now|for now|for me|okay|ok|already|(will|would|can|could) you|if you can|um|uh|man
        |dude|sorry|cheers|, <name>"),
    ("it", "it|that|this"),
    ("determiner", "the|this|that|my|our|your"),
    ("function-word", "<determiner>|a|an|it|i|you|we|they|he|she|to|of|in|on|at|by|for|from|with|into|as|about|and|or
        |but|is|are|be|use|using|do|if|than"),
    ("negation", "no|not|dont|never|without|skip|none|disable|avoid"),
    ("dont", "dont|do not"),
    ("objection", "no|nope|dont|stop|wait|cancel|abort"),
    ("wh-word", "what|whats|why|how|hows|where|wheres|when|which|who|whos|whose"),
    ("auxiliary", "is|are|was|were|does|did|can|could|will|would|should|shall|has|am|isnt|arent|doesnt|didnt|wont
        |wouldnt|shouldnt|cant|(do|dont|have|havent) (you|we|i|they)"),
    // Verbs that begin an order, where nothing else shows that one begins.
    ("verb", "add|analyse|analyze|ask|audit|build|bump|call|carry|change|check|clean|commit|compare|continue|convert
        |copy|create|debug|delete|deploy|describe|do|document|doublecheck|drop|edit|explain|extract|figure|find|finish
        |fix|format|generate|get|give|go|have|help|implement|improve|inspect|install|investigate|keep|leave|let|list
        |look|make|merge|migrate|move|open|optimise|optimize|port|print|push|put|read|rebase|redo|refactor|remove|rename
        |replace|rerun|restart|revert|review|rewrite|run|search|see|set|show|simplify|skip|split|start|summarise
        |summarize|take|tell|test|tidy|try|undo|update|upgrade|use|verify|work|write"),
    ("order", "(<verb>|!<function-word> !<negation> !know <word> !!(<determiner>|it|all|a|an)) [...]"),
    ("a-little", "a (bit|little|little bit|touch|tad|lot|notch)|much|even|slightly|way"),
    ("a-moment", "[for] (a|one|1) (second|sec|moment|minute|bit|while|little while)"),
    ("cardinal", "<digits>|one #1|two #2|three #3|four #4|five #5|six #6|seven #7|eight #8|nine #9|ten #10|eleven #11
        |twelve #12|thirteen #13|fourteen #14|fifteen #15|sixteen #16|seventeen #17|eighteen #18|nineteen #19
        |twenty !(one|two|three|four|five|six|seven|eight|nine) #20"),
    // Numbers only where nothing but a number can stand.
    ("misheard-number", "won #1|(to|too) #2|(tree|free) #3|(for|fore) #4|sex #6|ate #8"),
    ("ordinal", "(first|1st) #1|(second|2nd) #2|(third|3rd) #3|(fourth|forth|4th) #4|(fifth|5th) #5|(sixth|6th) #6
        |(seventh|7th) #7|(eighth|8th) #8|(ninth|9th) #9|(tenth|10th) #10|(eleventh|11th) #11|(twelfth|12th) #12
        |(last|final) #last"),
];

#[rustfmt::skip]
const TALK: &[Rule] = &[
    ("hum", "m|mm|mmm|mmmm|hm|hmm|hmmm|mhm|mhmm|mmhm|mmhmm|uhhuh|huh|aha|ah|oh|ooh|uh|um|er"),
    ("murmur", "!(uhuh $) <murmur-word>+"),
    ("murmur-word", "<hum>|okay|ok|o.k|right|alright|allright|yeah|yes|yep|yup|sure|i see|got it|gotcha|cool|nice|good
        |great|wow|interesting|makes sense|true"),
    ("small-talk", "(<pleasantry>|<murmur-word>|<hesitation>)+"),
    ("pleasantry", "(hi|hello|hey|howdy|yo) [there|again]|good (morning|afternoon|evening|night)|morning
        |(thanks|thank you|cheers) [a lot|so much|very much|again] [for (that|the help|your help)]|no thanks|no problem
        |no worries|how are you [doing] [today]|hows your day [going]|whats up|who are you|whats your name
        |are you (there|awake|listening|still there)|can you hear me|testing|nice to meet you|tell me a joke
        |(good|great|nice) (job|work|one)|well done
        |[thats|that was|youre] (perfect|awesome|excellent|great|brilliant|helpful)|goodbye|bye
        |see you [later|tomorrow]"),
    ("question", "<question-lead>* (<wh-word>|<auxiliary>|explain|tell me (why|what|how|about|more)|i wonder) [...]"),
    ("question-lead", "<hesitation>|but|wait|sorry|actually|hold on|hang on|yes|yeah|no ,"),
    ("polite-order", "<question-lead>* (((can|could|would|will) you|(can|could) we|why (dont you|dont we|not)
            |how about we) [please|also|just|maybe]
            !(explain|tell|describe|say|clarify|remind|see|hear|need|be|have|recommend|know) ...
            |when (youre|you|its|it|thats|that|the|this|we) ... <verb> [...]|what i (want|need|meant) ...)"),
    ("correction", "<hesitation>* (<correction-cue> ...|[and] <constraint> ...|nevermind
            |!<wh-word> !<auxiliary> ... <second-thought>)"),
    ("correction-cue", "(no|nope) (,|no|wait|not|dont|i|the|that|thats|its|<verb>)|wait (,|no|dont|not|<verb>)|hold on
        |hang on|actually !<wh-word>|sorry|oops|stop ,|i (meant|mean|said)|not|instead|rather|correction|scratch that
        |on second (thought|thoughts)|[thats|that is|its|youre in|youre editing] [the] wrong|(thats|that is) not
        |nevermind|yes but|but"),
    ("constraint", "[also|but] [please] (<dont>|never|only|avoid|without|make sure|be sure|be careful|careful|remember
            |keep|leave|preserve|stick (to|with)|stay|no need|you (dont need|dont have|shouldnt|mustnt|forgot|missed)
            |it (should|must|has to|needs to)|use|skip|ignore|while youre (at it|there|in there)|(call|name|make) it)"),
    ("about-running-work", "[<word>]* (youre|you (are|were|have|forgot|missed|broke|did|changed)|youve
            |(the|that) (running|first|other) (one|task|job)|(thats|that is) the wrong) [...]|<hesitation>* stop , ..."),
    ("second-thought", "instead|instead of that|, not (the|that|this) <word> [<word>]"),
    ("remark-on-spelling", "wrong|wrongly|incorrectly|incorrect|correctly|correct|right|differently|different|badly
        |funny|fine|ok|okay|out|weird|weirdly|oddly|strangely|inconsistently|properly|backwards|phonetically|how|what"),
    ("call", "hey|hi|hello|okay|ok|yo|um|uh|oh|so"),
    // What shows, just after or just before a name, that it is spoken of and not spoken to.
    ("particle", "(is|was|has|does|should|can|will|keeps)
            !(<determiner>|it|i|you|we|there|a|an|any|anything|everything)"),
    ("takes-a-name", "<function-word>|<negation>|!(continue|help) <verb>|called|named|just|didnt|should|must"),
    ("addressed", "<call>* (<name-by-sound> [<vocative>] _)+ [(,|!<particle>) {...}]
        |!(if|when|unless) ({...} ,|{[...] (_ <it>|!<takes-a-name> <word>)} _) [hey] <name-by-sound> [<vocative>]"),
];

#[rustfmt::skip]
const LETTER_NAMES: &[(&str, &str)] = &[
    ("capital uppercase cap", "^"), ("double", "="), ("lowercase", ""), ("underscore", "_"), ("dash hyphen", "-"),
    ("dot period", "."), ("ay", "a"), ("bee be", "b"), ("see sea cee", "c"), ("dee", "d"), ("ee", "e"), ("eff", "f"),
    ("gee", "g"), ("aitch", "h"), ("eye", "i"), ("jay", "j"), ("kay", "k"), ("el ell", "l"), ("em", "m"), ("en", "n"),
    ("oh", "o"), ("pee", "p"), ("cue", "q"), ("are", "r"), ("ess", "s"), ("tee tea", "t"), ("you", "u"), ("vee", "v"),
    ("ex", "x"), ("why", "y"), ("zee zed", "z"), ("zero", "0"), ("one", "1"), ("two", "2"), ("three", "3"),
    ("four", "4"), ("five", "5"), ("six", "6"), ("seven", "7"), ("eight", "8"), ("nine", "9"),
];
