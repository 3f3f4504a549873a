//! English words for each sense, and the shapes of clauses that are no command.

use crate::grammar::Sense::{self, *};
use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const SENSES: &[(Sense, &str)] = &[
    // "And" and "also" at the start add to the work, so they are no fillers there.
    (Filler, "!(and|also|then) (, <opening>+|<hesitation>|<preamble>|(can|could|would|will) you)|<closing>|!, (and|then)|the|a|an|some|of|to|for|with|on|at|in|from|about
        |by|than [that]|!, (is|are|has|have|do|does)|am|be|being|got|there|theres|here|right|so|very|far
        |quite|way|little|<a-little>|still|yet|else|any more|anymore|exactly|exact|precise|precisely|full|actual|quick
        |quickly|briefly|brief|short|at all|even|kind of|kinds of|sort of|sorts of|possibly|you (need|have|got) to
        |you (must|should|gotta)|youve got to|is it possible to|if you (could|would|dont mind)|try to|huh|mate|buddy
        |from now on|come on|seriously|honestly|hmm|nah|at the moment|so far|thats fine|(is|was) fine|my bad|apologies
        |(im|i am) sorry|i beg your pardon|!, (out|up|down|over|through|back)|!, please"),
    // "Don't talk so fast" says no more than "so fast".
    (Filler, "(<dont>|not|stop|quit) !!([<word>] [<word>] <overly> (fast|quickly|slow|slowly|loud|loudly))"),
    (Cry, "<cry>|<no-word>|for (gods|christs|fucks|heavens|goodness) sake|for the love of (god|christ)|the (hell|heck|fuck)
        |on earth|fucking|freaking|bloody|damn|goddamn"),
    (Complaint, "<complaint>"),
    (Aside, "<heard-enough>|before (you|it) (break|breaks|ruin|delete|do|make|mess up) (something|anything|everything|more|it|things) [else|worse]
        |i (get|got) it|got it|i (know|see|understand|heard you)|understood
        |(i|ive|i have) changed my mind|on second (thought|thoughts)|change of (plan|plans)|nevermind ,
        |(ill|i will|i can|let me|id rather) (do|fix|handle|read|finish) <it> myself|i (did|fixed) <it> [myself|already]
        |(im|i am) (back|lost|confused|busy|done|ready|in a hurry)|i havent got all day|i <dont> have all day
        |(new|different|another) (topic|subject)|[<it-is>] (urgent|important)|<it> (cant|cannot) wait|<dont> wait
        |(its|it has) been (ages|a while|forever|<word> minutes)|, you [still] there ,|hello|, so boring ,|i <dont> need <it> [any more|now]"),

    (It, "<it>|its|thats|them|those|these|(this|that) (one|thing)"),
    (All, "all|everything|every|anything|any|completely|totally|altogether|the lot|whatever"),
    (You, "you|your|youre|yourself|youve|youd|ya"),
    (Me, "i|me|my|im|ive|we|us|our|weve"),
    (Not, "<dont>|not|no (need|more)|neednt|<dont> (need|have|want|bother|you dare)|no longer|(shouldnt|mustnt)"),
    (Can, "(can|could|may|do|should) i|i can|am i able to"),
    (Past, "did|was|were|had|youve|ive|have (you|i)|been|just now|earlier|a (moment|second|minute) ago|(end|ended) up
        |!<nth-one> (last|latest|recent|previous)|made|make|did (you|i) (get|make)"),
    (What, "what|whats|whatre|which|how (many|much)|, how"),
    (Whether, "update !!me|, <opening>* (is|are|has|have|did|do you|any|anything|you (still|done|finished|stuck)|still|hows|how (is|are)
            |where (are|is|have|do)|wheres|why (is|are|does))"),
    (Tell, "(tell|show|give|get|remind) (me|us)|list|read|(walk|run|take|talk) me (through|over)
        |let me (see|know|hear)|(can|could|may) i (see|get|have)
        |(see|know) !!(what|which|how|the)|(fill|clue) me in|(catch|bring) me up [to speed]"),
    (Sum, "sum [it] up|summarise|summarize|summary|rundown|recap|overview"),

    (Halt, "stop|cancel|abort|halt|quit|cease|desist|discontinue|refrain|suspend|end !!(<determiner> (task|run|turn|work))|terminate|kill|interrupt|freeze|abandon|bail [out]|give (up|it a rest)
        |call (<it>|the thing|everything) off|call off|cut (<it>|that) (out|off)|knock (it|that) off|pull the plug
        |shut !!((<it>|everything|it all) down)|drop (it|everything|what youre doing)|hold (it|everything|your horses|fire)
        |stand down|back off|hands off|leave (<it>|everything) (alone|be)|forget (it|about it)|(end|scrap|ditch|axe) !!(it|this)
        |break (it off|off)|(hit|slam on|pump) the brakes|emergency stop|put a stop to|(make|get) it [to] stop|time out"),
    (Pause, "wait|(hold|hang) (on|up|tight|fire)|pause|bear with me|stand by|hold that thought|give me <a-moment>|gimme <a-moment>
        |(let me|i need to|im trying to) (think|look|see|check|read|catch up|write <it> down)|, <a-moment>
        |(im|i am) (thinking|reading|looking|writing <it> down|taking notes)"),
    (Moment, "<a-moment>|(a|one|two|a few|a couple of) (seconds|secs|minutes|mins|min|tick)|for now"),
    (Resume, "continue|(carry|go|keep) on|keep [going]|resume|finish [up|off]|pick (up|it up|back up)|proceed|go ahead
        |[from] where you (left off|stopped|were)"),
    (Act, "do|touch|go (on|ahead|[any] further|there)|continue|proceed|mess with|!, doing|carry (on|out)|carrying (on|out)|finish|complete"),
    (Work, "work|working|task|run|ran|running|doing|executed|execute|use|used|(what|whatever) (youre|you are|you were|its|it is) (doing|working on)|what i asked [for]
        |(present|running|ongoing|last|previous) !!(task|action|request|command|operation|work|thing)|action|request|command
        |!(the _) (current|this|that|your) (process|job)|thing|mission|operation|agent|turn|(messing|fiddling|tinkering|mucking) [around|about]|touching|editing|changing
        |making changes|going|things|stuff"),
    (Progress, "progress|progressing|status|(a|an|any|quick) (update|updates)|me posted|news|eta|far [along]|long|longer|[more] time|(coming|getting) (along|on)
        |doing|going [on]|happening|up to|stuck|hung|frozen|alive|done|finished|finish|ready|through|(taking|take|takes) [so|this] [long]
        |left|to go|nearly|almost|close|there yet|at it|busy|will|gonna|until|where (are we|are you|we are|you are|things stand)
        |the (holdup|hold up|situation)|looking|(getting|got) (anywhere|somewhere)|you (got|gotten) to $|where (you are|youre at|are you at|it stands|do (we|things) stand)
        |headway|much (more|longer)|home stretch|wrapping up"),

    (Speak, "talk|talking|speak|speaking|speech|read|reading|say|saying|said|tell|telling|told|voice|aloud|out loud|yapping
        |mention|ask !!(<determiner> question)|rambling|babbling|blabbering|chattering|droning|narrating|explaining|lecturing|going on"),
    (Hush, "quiet|quiet down|silence|silent|hush|shush|shh|shhh|shut [the (hell|fuck)] (up|it|your mouth)|shhhh|pipe down|zip it|enough|plenty|spare me
        |thatll do|that will do|put a sock in it|[ive|i have] heard enough|too much (talking|information|detail)"),
    (Answer, "answer|answers|reply|replies|your (response|responses)|explanation|sentence|phrase|question|statement|your [last] message|(last|that) (part|bit|thing|line)|what you (said|were saying)|words"),
    (Rest, "rest|remainder|details"),
    (Again, "again|once (more|again)|(one|1) more time|another time|a second time|!, (back|over)"),
    (Again, "(run|go) (<it>|over <it>) (by|past) me"),
    (Speak, "(run|go) (<it>|over <it>) (by|past) me|go over !!(<it> (again|once more|one more time))"),
    (Missed, "repeat|repeated|repeating|reiterate|restate|replay|come again|(cant|dont|didnt|did not|do not) understand [you]
        |(i|sorry) (missed|zoned out|spaced out|lost you|got distracted|was distracted)|missed <it>
        |(didnt|did not|couldnt|could not) [quite] (catch|hear|make out)|(didnt|did not) [quite] get (that|it)
        |(wasnt|was not) (listening|paying attention)|pardon|, (huh|what|sorry what) ,|you (cut|broke) (out|up)
        |to (follow|keep up|understand)|, sorry (one more time|once more|again) ,"),
    (Hear, "hear|heard|think i said|pick up|picked up|transcribe|transcribed|transcript"),
    (Hear, "understood|you understand|my words|get from (<it>|me)"),
    (Past, "you !!(heard|understood|said|ran|used)"),

    (OwnVoice, "(your|you|youre|you are) (voice|speech|speaking|talking|speak|talk|reading|words)"),
    (Setting, "setting|settings|option|options|pattern|mode|adjust|change|make|made|set|alter|use|using|switch|so that|which|because"),
    (TooFast, "<overly> (fast|quick|quickly|rapidly|rapid|speedy)|how (fast|quickly|rapidly)|a mile a minute"),
    (TooSlow, "<overly> (slow|slowly|sluggish)"),
    (Faster, "faster|quicker|[more] (quickly|rapidly)|speed up|speed !!([<word>]* up)|hurry [it (up|along)]|(pick|step) up [the pace]|go faster"),
    (Slower, "slower|[more] slowly|slow [down]|less (fast|quickly)|ease (up|off)|go slower|take your time|take it (easy|slow)|take it [<a-little>] (slower|more slowly)
        |i (cant|cannot) (keep up|follow [you])"),
    (Pace, "speed|pace|rate|tempo"),
    (Louder, "louder|more loudly|speak up|i (cant|can barely|can hardly) hear|<overly> (quiet|quietly|soft|softly|faint)"),
    (Softer, "quieter|softer|[more] (quietly|softly)|less (loud|loudly)|keep it down|<overly> (loud|loudly)"),
    (Volume, "volume|voice|sound|yourself !!(up|down)"),
    (Raise, "increase|raise|boost|(turn|bump|crank) [it] up|turn !!(yourself up)|(turn|bump|crank) !!(<determiner> <word> up)|up"),
    (Lower, "decrease|lower|reduce|(turn|take|bring|dial) [it] down|turn !!(yourself down)|turn !!(<determiner> <word> down)|down"),
    (Normal, "[go|switch|change|set|get] [back to] [<determiner>] (normal|regular|usual|default|original|standard|ordinary)|normally
        |reset !!your"),

    (Queue, "queue|queued|cue|cued|pending|waiting|lined up|in line|backlog|on deck|up next|whats next|next !!(in|up)|off the list
        |your (list|plate)|to do list"),
    (Request, "request|requests|task|tasks|thing|things|stuff|one|ones|i (asked [for]|added|gave you|said)|<it> one"),
    (Nth, "<nth-one>|<ordinal> !!(in|from|on|off|queued)|(number|request|task) <cardinal>"),
    (Remove, "drop|remove|delete|cancel|scrap|scratch|forget [about]|withdraw|clear|wipe|erase|empty|flush|purge|dump|discard
        |ditch|skip|bin|toss|nix|lose|kill|reset|revoke|rescind|get rid of|throw (away|out)|nevermind|<dont> (need|want|bother [with]|do)
        |no longer (need|want)|(take|throw|cross|strike|pull|knock) !!([<word>]* (off|out|away))|off|away|take (back|away)"),
    (Begin, "start|begin|open|run|move|bump|push|put|jump|prioritise|prioritize|handle|get|have|need|want|give me"),
    (Now, "now|immediately|(right|straight) away|at once|this (instant|second|minute)|asap|first|(front|top) [of the line]
        |ahead|before (the rest|anything else)|prioritise|prioritize"),

    (Change, "changes|changed|edits|edited|modified|modifications|touched|altered|diff|different now|<determiner> [last] (change|edit)
        |did you (change|edit|modify|touch|alter|end up (changing|editing|modifying|touching))|(file|files) !!([<word>]* (change|changed|edit|edited|modify|modified|modifying|touch|touched))
        |(what|everything|all|whatever) [that] (you|youve) (did|done|wrote|written)|your [last] (work|turn|attempt)"),
    (Undo, "undo|undue|revert|reverse !!(what|everything|<determiner> [last] (change|changes|edit|edits))|rollback|unwind|rewind|roll back|back out|restore !!(<it>|everything|things|to)
        |(roll|take|put|change|switch|set|turn|bring|go|get|return) !!([<word>]* <before>)
        |(roll|take) !!((<it>|everything|<determiner> [last] <word>|those <word>|these <word>) [all] back)
        |(put|change) !!((<it>|everything|things) [all] back)|back !!((<it>|<determiner> [last] <word>|those <word>) out)"),
    (Past, "(what|everything) !!(you did)"),
    (Change, "you (did|wrote) $"),
    (Before, "<before>|before|things|files|the code"),
    (Error, "(error|exception|stack trace|traceback) [message|text|output] [say|said]"),
    (Shell, "[shell|terminal] command [line]"),

    (Fresh, "new|fresh|clean|blank|afresh|anew|another|from scratch|start (over|again)|a new one|restart
        |(clear|wipe|reset|erase|forget) !!(<determiner> (conversation|chat|context|slate)|your memory|everything we)"),
    (Conversation, "conversation|chat|context|slate|your memory|(new|fresh|clean) session|everything we (said|discussed|talked about)"),
    (Fresh, "(new|fresh|clean) !!session"),
    (Conversation, "!, session !!(<closing>* $)"),
    (Listen, "listen|listening|mic|mike|microphone|ears|eavesdrop|eavesdropping"),
    (On, "unmute|(turn|switch) [back] on|(turn|switch) !!([<word>]* on)|back on"),
    (Off, "off|mute|cover|close|cut|kill|(turn|switch|shut) !!([<word>]* off)"),
    (Away, "<away>|, <opening>* (mute|go mute|go on mute) [yourself|me]"),
    (Allowed, "(permission|permissions|approvals) !!([that] (i|ive|you|youve))|(my|your) (permissions|approvals)|allowed|approved|granted
        |(given|give|gave|grant) you [permission]|gave|okayed|whitelisted|always (okay|ok|allow|allowed|fine)|[to] do without asking [me]
        |without asking [me]|(say|said) [you (can|could)] !!([<word>]* always)"),
    (Remove, "(go back to|start) !!asking"),
    (Allowed, "asking me [about everything|for permission|first|every time] [again]"),
    (Help, "voice commands|commands !!([<word>]* (understand|know|say|accept))|(understand|know|accept) $
        |do i (use|talk to|control) (you|this [thing]|sayso)|does (this thing|sayso) work"),

    (Spend, "[total] (spent|spend|spending|bill|cost|costs|costing)|money|dollars|tokens|(burned|burnt|burning)|used up|racked up|in total
        |(token|api) usage|usage !!(so far|today)|(my|our) usage"),
    (Today, "today|todays|so far|this morning|this session"),
    (Context, "context [window]"),
    (Fullness, "full|left|usage|limit|used [up]|using|room|space|looking|remaining|close|near|(running|run) (out|low)|filling up|check $|how (big|large|much)"),
    (Text, "!!just (text|show [me] [the] text|write|type)|only [show|use] text|text only|(switch|stick|go) to text|(in|by) (text|writing) only|no voice"),
];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("it-is", "its|thats|it is|that is|this is|that was|it was|this was|(it|that|this) (looks|seems)|youre|you are"),
    ("heard-enough", "<hesitation>* ((i|ive|i have) (get|got) the (idea|point|picture|gist)|(ill|i will|i can|let me|id rather) read (<it>|the rest) [myself|later|on (the|my) screen])"),
    ("nth-one", "<ordinal> [queued] (one|request|task|thing)|(newest|latest) #last (one|request)|(oldest|next) #1 (one|request)"),
    ("holds-a-place", "[<word>]* (<nth-one>|<ordinal>|(number|request|task) <cardinal>) [...]"),
    ("before", "[back] [to] ((how|the way|as|like|what|where) (it|they|things|we) (was|were|had [it])|the (previous|earlier|original)
            (version|state)) [before]|back to before"),
    ("overly", "[way|far|much] too|so|that|awfully"),
    ("preamble", "(i|im|id|i am|i would) [going to|gonna] (need|needing|want|like|love|must have|advise|ask|am asking) !$ [for] [you] [to [have]]
        |(can|could|may) i (get|ask|have) you [to]|may you|is there (any|a) way [that] you (can|could)|(would|could) you be able to|do me a (favor|favour) [and]"),
    ("panic", "oh no|oh [my] (god|gosh)|omg|yikes|uh oh|uhoh|shit|crap|fuck|jesus|christ|ah+ no|noo|nooo|eek
        |what the (hell|heck|fuck)|wtf|holy (shit|crap|cow)"),
    ("cry", "<panic>|whoa|woah|no no|<dont> <dont>+|, <dont> ,|(wait|hold on|hang on) (wait|no|what)|no (wait|dont)"),
    ("harming", "deleting|breaking|destroying|wiping|overwriting|ruining|erasing|nuking|trashing|wrecking|messing up|screwing up"),
    ("complaint", "[<it-is>] [all|completely|totally|so] (wrong|bad|terrible|awful|horrible|broken|worse|a mess|a mistake|no good
            |useless|garbage|nonsense|dangerous|going nowhere|not (it|right|good|working|correct|helping|okay|ok)
            |not what i (meant|wanted|want|asked [for]|said|had in mind)|[in|on|editing] [the] wrong <word>)
        |(<it>|you) (broke|ruined|wrecked|messed up|screwed up) (it|everything|things)|(<it>|you) made (it|things) worse
        |<it> (didnt|doesnt|did not|does not|isnt|wont) (work|working|help|right)|i (<dont>|didnt) (like|want|ask for|mean) <it>
        |i hate <it>|(youre|you are|why are you|its|it is|thats) [going to|gonna] <harming> [<word> [<word> [<word>]]]
        |i (liked|preferred) it [better] before|it was better before"),
    ("someone", "someone|somebody|my (wife|husband|partner|kid|kids|son|daughter|mom|mum|dad|boss|manager|colleague|coworker|friend
            |roommate|dog|cat|baby|neighbour|neighbor|doctor) [s]|someones|somebodys|my (wifes|husbands|kids|moms|mums|dads|dogs)
        |the (baby|babys|kids|dog|dogs|doorbell|door|delivery guy)"),
    ("a-call", "[a|this|the|that|my|an incoming|another] [quick] ([phone|video|zoom] call|phone)"),
    ("away", "(i|ive|im|ill|let me) [have|am|need to|have to|got to|gotta|must|will|going to|gonna] (got|getting|take|taking|answer
            |answering|get|make|making|on|pick up|grab|jump on|hop on) <a-call>|i have <a-call>|(gotta|need to) (take|answer) <a-call>
        |, ([incoming] phone call|incoming call|phone|doorbell) ,|(i have to|i need to|ive got to|i gotta|gotta|let me) take this ,
        |[my|the] (phone|phones|doorbell|doorbells) [is] (ringing|going [off])|<someone> [is] ((calling|ringing|phoning) [me]|at the door|on the phone)
        |(someone|somebody|someones|somebodys) [is] (here|[just] (walked|came) in)|(theres|there is) someone at the door
        |(im|i am) (in|joining|going into) a meeting|(ignore|tune out|pay no attention to) (me|us|what i say)|(im|i am|ill be) (stepping|going) (away|out)
        |(im|i am|i need to|let me|im going to) (talking|speaking|talk|speak) (to|with) <someone> [else]"),

    ("retraction", "<hesitation>* (<no-word>|wait|hold on|hang on|actually|nevermind|maybe not|on second thought|forget it)+ <courtesy>*"),
    ("vague", "!([<word>]* (say|read|talking|speaking|listening|changes|change|edits|you) [...]) [<word>]* (<it>|them) [...]"),
    // A statement that says what should be is for the agent.
    ("wish", "[<word>]* (want|wanted|need|needs|needed|should|shouldnt|must|supposed|meant|mean|prefer|rather|instead|like|id
            |expect|expected|has to|have to|ought|better|can you|could you|lets|but|if|unless|only|except|when|after|please
            |and <verb>|then <verb>|so <verb>) [...]"),
    ("about-the-work", "<hesitation>* (<it-is>|you (broke|deleted|changed|removed|messed|made|missed|ruined|have|did|didnt)|youve
            |(it|that|this) (broke|breaks|made|makes|is|isnt|was|wasnt|didnt|doesnt|wont|will|would|looks|sounds|crashes|failed|fails)
            |thatll|itll|now (it|its|nothing|everything|everythings)|nothing|everything|everythings) ..."),
    ("about-the-user", "<hesitation>* (i|im|ive|ill|<someone>|(its|it is) (noisy|loud|late)) ..."),
    ("about-the-project", "<hesitation>* (the|my|our|those|these|theres|there (is|are)|we|were) ..."),

    ("alarmed", "(<hesitation>|<no-word>|wait|<dont>)* (<cry>|[thats|that is] enough ,|what are you <harming>|why are you <harming>
            |what (did you do|have you done)) [...]"),
    ("harm", "wipe|delete|drop|destroy|overwrite|erase|break|ruin|nuke|kill|corrupt|clobber|trash|lose|leak|expose|blow away|take down|bring down"),
    ("precious", "production|prod|live (<word> $|site|server|database|data|system)|real (data|database|customers|users|one|thing)|only copy|(customer|customers) data"),
    // It orders nothing, and tells of what the work is about to cost.
    ("warning", "(<hesitation>|<no-word>|wait|but|careful)* ((<it>|you|thatll|itll|youll|<it-is>) [command|script|migration]
            (will|would|could|might|is going to|going to|gonna|about to|is about to|is gonna)* [completely|totally] <harm> (<determiner>|all|everything|it|every|people|data) [...]
        |(<it-is>|not) [on|in|against|using|touching|hitting|connected to|pointing at] [the|my|our] <precious> [<word> [<word>]]
        |[if you <word> [<word> [<word> [<word>]]]] (i|we|ill|well|id|im|were) (will|would|could|going to|gonna)* lose ...
        |(i|we) (havent|have not|didnt|did not|never) (saved|save|committed|commit|backed|back) [up] (<it>|those|them|my <word>|anything) [up] [yet]
        |(theres|there is|i have|we have) no backup [...]|(i|we) <dont> have a backup [...]
        |(i never|i didnt|i did not|nobody|no one|who|when did i|did i) (ask|asked|tell|told|say|said) (you [to ...]|for <it>|to ...|<verb> [...]|you could [...]))"),
    ("what-now", "<hesitation>* (what are you|whatre you) doing"),
    ("bare-wait", "<hesitation>* (wait|hold on|hang on|hold up)+"),
    ("panicked", "<hesitation>* <panic> [...]"),
    ("reassurance", "(<hesitation>|<no-word>|sorry)* (<all-is-well> (<hesitation>|<no-word>|sorry|<courtesy>)*)+"),
    ("all-is-well", "<dont> stop|(go|carry) on|continue|keep (going|working)|[<it-is>] [all] (fine|good) !$|<it-is> [all] (fine|good|okay|ok)
        |false alarm|nevermind|my (mistake|bad)|[do <it>] (later|afterwards|after that)|queue <it>|let it (finish|run)|not you"),
    ("halting-order", "!(and|also|then) <opening>* (stop|cancel|abort|halt|kill|quit|interrupt|terminate|discontinue|abandon|cease) !(, |$) ..."),
    ("for-later", "<hesitation>* (and|also|then|after|afterwards|later|next|when|once|if) ...
        |[<word>]* (afterwards|after|later|when|whenever|once|if|at the end|too $|as well) [...]"),
    ("withdrawal", "<opening>* (drop|remove|delete|cancel|scrap|forget [about]|withdraw|skip|take|get rid of|nevermind|pull|ditch|scratch
            |[i] (<dont>|no longer) (need|want)|no need for|<dont> (do|bother with))
            (the (one|request|task) (about|for|on|with|to) {...} [<off-the-queue>]|the {...} (one|request|task) [<off-the-queue>]
            |{...} <off-the-queue>) [anymore|after all] <closing>*"),
    ("no-subject", "<function-word>|<verb>|<wh-word>|<courtesy>|them|some|also|then|when|file|files|code"),
    ("speech-word", "talk|talking|speak|speaking|your (voice|speech|reading)"),
    ("agents-order", "<lead-in>* <order>"),
    ("after-the-work", "<hesitation>* (and|also|then|afterwards|after (that|this)|when|once|if) ..."),
    ("named-agent", "<unmistakable-agent>"),
    ("off-the-queue", "(from|off|off of|out of|in) <the-queue>"),
    ("place-from-the-end", "(<ordinal>|next #2) [one|request] [to|from] [the] (last|end|bottom)|last but one #2|one before [the] last #2"),
    ("not-just-one", "(<ordinal>|[number] <cardinal>) [one|request] (and|or|through) [the|number] (<ordinal>|<cardinal>)
        |(first|last|next|top|bottom) (!one <cardinal>|few|couple)|both|except|(other than|apart from|besides|but not)
        |(all|everything) [<word> [<word> [<word>]]] but|(keep|leave) !(going|working|[the] (others|rest)|everything else|<it> (running|going))"),
    ("last-request", "(last|latest) (one|request)"),

    ("forbidden", "<opening>* (<dont> [ever|(need|have) to|you dare]|never !mind|[theres|there is] no (need|reason) to|lets not|id rather you didnt
        |you (<dont> (need|have) to|neednt|need not|shouldnt|should not|mustnt|must not)|i (<dont>|didnt|did not|never) (want|ask|asked|tell|told|say|said) [you] [to]) {...}"),
    ("asked-whether", "<opening>* [why|when] (did|didnt|have|havent) you {...}"),
];
