//! English for side tasks and side questions.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("task-opening", "/tasks #list|/task [{...}]|/btw #question [{...}]
        |<opening>* ((<whats-running> #list|<promote> #promote) <closing>*|<new-task>|<side-question>)"),
    ("meanwhile", "meanwhile|in the (meantime|mean time|meanwhile)|in parallel [(to|with) <it>]|at the same time|on the side
        |(while|whilst|as) <that-goes-on>|while (we|i) wait [(for|on) <it>]|while (were|we are|im|i am) waiting [(for|on) <it>]
        |(as|in) a (side|separate|parallel|second|new|background) task|in (a separate|another|a new|its own) worktree
        |(separately|concurrently|simultaneously|alongside [<it>]|on a separate track) , #during-work"),
    // It is not the one that the new task is for, so its name is not kept.
    ("busy-agent", "!!<unmistakable-agent> <word>"),
    ("that-goes-on", "(thats|that is|its|it is|this is|that one is|that ones|<busy-agent> [is]|(youre|you are) #during-work)
            [still] (<word> ,|running|going [on]|happening|working|in progress|under way|(doing|working on|busy with|on|handling|finishing) <it>)
        |<word> (doing|working on|busy with|handling) <it> , #during-work
        |(that|it|this|<busy-agent>|you #during-work) (runs|finishes|works|work|builds|cooks|(do|does|work on|works on|finish|finishes|handle|handles) <it>)"),
    // "Meanwhile, keep the old API" is about the work in hand, and "meanwhile, I'll get coffee" is no request.
    ("fresh-request", "!<constraint> <lead-in>* [also] !<lead-in> !<constraint> !<negation>
        (!<function-word> !(ill|im|ive|id|its|were|well|theres|there|thats|nothing|everything) ...|(is|are|do) ...)"),
    ("another", "another|a (new|second|third|separate|side|parallel|fresh|different)|one more"),
    ("a-helper", "<another> (agent|<unmistakable-agent> [agent|instance|session])|(someone|somebody) else"),
    ("set-off", "start|start up|begin|spin (up|off)|kick off|launch|fire (up|off)|spawn|open [up]|bring (in|up)|boot [up]|fork [off]|(get|give) me"),
    ("new-task", "<meanwhile> #meanwhile ({<fresh-request>}|$)
        |(<set-off> (<a-helper>|<another> task|a task)|(spin|fire) up a <unmistakable-agent>
            |(create|make|add|set up) (a|another|a new) (side|parallel) task|(i need|i want|id like) <a-helper>) [in parallel]
            ($|(to work on|working on|on|to|for|that|and (have|let) it|and get it to|and (ask|tell) it to|,) {...})
        |(put|get|set) <a-helper> (to work on|working on|started on|going on|on) {...}|(ask|get|tell|use|send) <a-helper> to {...}
        |(have|let|can|could) <a-helper> {<order>}|(new|side|another|parallel) task (, {<fresh-request>}|$)
        |{!<constraint> <order>} (as a (side|parallel) task|(in the meantime|in parallel (with|to) that) #during-work
            |, as a separate task|, [and] do (it|that) in parallel) <closing>*"),
    ("that-request", "<it>|(that|this|the last|the queued|that last) (one|request)"),
    ("own-task", "(a (side|separate|parallel|new|second)|its own|another) (task|worktree)"),
    ("promote", "[(<dont> (queue <it>|wait [for <it>])|no need to (wait|queue <it>)) ,] <opening>* (
            (do|run|start|handle|kick off|work on) <that-request> [now] (in parallel|at the same time|on the side|alongside [<it>]
                |concurrently|simultaneously|in the meantime|meanwhile|(as|in) <own-task>|(with|on) another agent)
            |(make <that-request>|(turn|split|spin|break) <that-request> [off|out] (into|as)|move <that-request> (to|into)) <own-task>
            |(give|hand|pass|send) <that-request> [off|over] to (another|a second|a separate|a new) agent
            |(have|let|get) (another|a second) agent [to] ((do|take|handle) <that-request>|pick <that-request> up)
            |put (another|a second) agent on <that-request>
            |spin <that-request> off|parallelize that one) [instead]
        |[in] parallel (please|instead)"),
    ("side-question", "([[i have|ive got|i got|got|(i|let me) ask [you]] (a|one)] (quick side|quick|side) (question|q)|quick one ,
            |(i|let me) ask [you] something (quick|quickly|real quick))
            #question [for you|on the side|while you work|while <that-goes-on>]
            ($|, {...}|{<question>})
        |(by the way|btw|out of (curiosity|interest)|as an aside|side note|[im] curious ,|unrelated [question|but]|off topic [but]) #in-passing {...}"),
    ("the-tasks", "[all [of]] [the|my|our|your] [other|side] (tasks|agents)"),
    ("whats-running", "(whats|what is|what else is|what all is) [still|currently] (running|in progress|in flight) [at the moment]
        |(what|which) [side] (tasks|agents) (are [still] (running|working|open|going)|are there|do (i|we) have [running|open|going])
        |(what|how many) [side] tasks (have (i|we) got|are [still] running)|[is] [there] anything [else|still] (running|in progress|in flight)
        |what do (i|we) have (running|going)|(list|show [me]) [all] (my [side]|the (side|running)|side|running) tasks|list [the] tasks
        |how are <the-tasks> (doing|going|coming along|getting on)|(who|which task|what) (needs me|is waiting (for|on) me)
        |what are you all (doing|working on)|what have (i|we) got (going [on]|running)
        |whos [still] (working|waiting (for|on) me)|does (anything|anyone|any task) need me"),

    // An apostrophe is not heard, so only what follows tells "the main task's" from "the main tasks".
    ("whose", "(tasks|ones|jobs|agents) !!(changes|work|edits|diff|branch|status)"),
    ("a-task", "[the|my|that] <task> (task|tasks|one|job|agent|worktree|<whose>)|task <task>
        |the (task|one|agent) (called|named|about|for|on|doing|working on) [the] <task>
        |[the|my] (main|original) (task|one|conversation|thread|<whose>) #main|the side task #typed|the other (task|agent) #other"),
    ("kept-task", "{<a-task>}"),
    ("task-mention", "<a-task> [s]|[the] <task> !!(and [the] <task> (task|tasks|ones))|[the|my] side tasks #sides|the other (tasks|agents) #others"),
    ("some-task", "(the|that|my) !(main|running|last|active|present|ongoing) <word> (task|agent|one)|(task|agent) [number] <cardinal>"),
    ("bare-task", "<a-task>|<task> #bare"),
    ("typed-task", "main #main|<bare-task>|$ #typed|... #unknown"),
    ("task-work", "<a-task> [s] [changes|work|diff|branch]|the (changes|work) (of|from|in) <a-task>"),
    ("task-or-it", "<task-work>|(this|that) (task|one)|<it>"),
    ("a-pull-request", "(a|the) (pull request|pr|p r|merge request)"),
    ("task-direction", "/land #land <typed-task>|/discard #discard <typed-task>|/focus #focus <typed-task>
        |/pr #pull-request <bare-task>|/verify #verify <bare-task>|/review #review <bare-task>|/status #status <bare-task>
        |/stop (all #stop-all|#stop <bare-task>)|/tell <bare-task> {...}
        |(<opening>|<praise>)* (<task-order> <closing>*|<task-remark>)"),
    ("praise", "[<it>|<it-is>] [all] (looks|look|sounds|seems) (good|great|fine|right|ok|okay) [to me]|lgtm|perfect|nice|excellent
        |i like <it>|(im|i am) happy [with <it>]"),
    ("those", "them|those|these"),
    ("task-state", "done|finished|ready [to land]|running|working|going|left|waiting [(for|on) me]|stuck|failed|stopped|(need|needs) me"),
    // "Stop the server" may be about the server task, or be a request.
    ("unsure-stop", "<opening>* <stop-by-name> <closing>*"),
    ("stop-by-name", "<halt> (the|my) (<task>|!(main|running|last|active|present|ongoing|current|other) <word> (task|agent))"),
    ("halt", "stop|cancel|abort|halt|kill|pause|interrupt"),
    ("task-order", "(stop|cancel|abort|halt|kill) (everything|it all|them all|all [of them]|every (task|agent)|everyone
                |everybody|both [of them|tasks]|all [of] [the|my] [running] (tasks|agents|work)) #stop-all
        |(everyone|everybody|all agents|all tasks) stop #stop-all
        |((which [one|ones|of <those>]|how many [of <those>]) [is|are|has|have]|(are|have) (they [all]|(any|all|both) [of <those>])
            |(is|has) (any|either) of <those>) [still|already|not] <task-state> [yet|now|so far] #list-them
        |(<halt> <a-task>|(tell|ask) <a-task> to <halt>|have <a-task> stop|<halt> (<it>|that one|that task) #asked-after
            |(<halt> <task>|(tell|ask) <task> to <halt>|<task> , <halt>) #bare) #stop
        |((yes|no|allow|approve|deny|refuse|confirm|answer) [to|for] <a-task>
            |((whats|what is) <task> (doing|up to|working on)|(is|has) <task> (done|finished|stuck) [yet]|(hows|how is) <task> [getting on]
                |(give me an|any) (update|news) (on|from) <task>) #bare) #status
        |((resume|continue|restart|carry on with|go on with) <a-task>|(resume|unpause) <task> #bare
            |((tell|ask) <a-task> to|(let|have) <a-task>) (go on|continue|carry on|resume|keep going)) #go-on
        |((hows|how is|how about|what about|where is|wheres) <a-task> [going|doing|coming along|getting on|looking|at]
            |(hows|how is) <task> #bare (going|doing|coming along)|(whats|what is) <a-task> (doing|up to|working on|status)
            |(is|has|did) <a-task> (done|finished|finish|ready|stuck|still (running|going|working)) [yet]
            |[whats the|what is the|any] (status|progress|update|news) (of|on|from) <a-task>|check (on|in on) <a-task>
            |(whats|what is) (happening|going on) with <a-task>|where are we (with|on) <a-task>|how did <a-task> go
            |(hows|how is) the <word> task (going|doing|coming along) #unknown) #status
        |((<switch-to>|jump to|focus on|focus) <bare-task>
            |(go [over] to|return to|take me [back] to|put me (on|in)|[let me] (talk|speak) (to|with)) <a-task>
            |what did <a-task> (say|find|answer)) #focus
        |(review <task-or-it> [by ear|with me]|(walk|take|talk) me through <task-work>|(read|show) [me] <a-task> [s] (changes|diff)
            |(read|show) [me] the (changes|diff) (of|from|in|for) <a-task>|what (did|has) <a-task> (change|changed|do|done)
            |what changed in <a-task>|show me what <a-task> (did|has done)|what (did|has) it (change|changed)) #review
        |((verify|doublecheck) <task-or-it>|(have|get) <task-or-it> (verified|checked|doublechecked)
            |(have|can|could) (someone|somebody|the verifier) (verify|check) <task-or-it>|run the (check|checks) (on|for) <a-task>) #verify
        |(land (<task-work>|[the] <task> #bare|(<task-or-it>|the (task|changes|work)) #surely|the <word> task #unknown)
            |merge (<task-or-it> [in]|[in] <task> #bare [in|into main])|ship (it|<task> #bare)|(apply|accept) <task-work>|bring <task-or-it> in|bring in <task-work>) #land
        |((open|create|make|raise|send|put up) <a-pull-request> [(for|from|with|on) (<task-or-it>|<task> #bare)]
            |(turn <task-or-it> into|make <task-or-it>) <a-pull-request>|pr <task-or-it>) #pull-request
        |(discard (<task-or-it> #surely|<task> #bare)|(drop|delete|scrap|ditch|abandon|trash|bin|get rid of|throw (away|out)) <task-work>
            |throw <task-or-it> (away|out)|(scrap|ditch|bin) <it>) #discard"),
    ("task-remark", "(tell|ask|remind|message) <a-task> [to|that] {...}|tell <task> #bare to {...}|in <a-task> (,|!!also) {...}
        |let <a-task> know [that] {...}|(have|let) <a-task> {<order>}
        |(get|i (want|need|would like)|id like) <a-task> to {...}|<a-task> (should|must|needs to|has to|can) !(be|have) {...}
        |make sure <a-task> {...}|(send|pass) <it> [on] to <a-task> , {...}|[for|in|to|on] [the] (<task>|main #main) (task|agent) , {...}"),

    // The words that `grammar/directing.rs` gives a sense.
    ("task-filler", "<praise>|(is|was) (good|great|fine|ready to go)|go ahead and|lets|let|make|have|get|put|create|raise|send|submit
        |(turn|push) !!([<word>]* <proposing-word>)|(into|as) !!<proposing-word>|(into|to|onto) (my|the main|our) (tree|branch|checkout|files|code)|into main
        |away|off|along|anyway|instead|after all|too $|as well|(tell|ask) !!([<word>]* to <halt>)|(and|then) !!(<determiner>|<task>)"),
    ("halting-word", "pause|suspend|park|on (hold|pause|ice)|shut|shutdown|end|take a break|(turn|switch|call) !!([<word>]* off)"),
    ("progress-word", "(check|look) (on|in on|up on)|(fill|clue) me in|catch me up|state|stand|stands|stopped|failed|fail|crash|crashed
        |ok|okay|go $|get on|(need|needs|want|wants) (me|anything|something|from me)|waiting [(for|on) [me]]|, (where|wheres)|all good"),
    ("tasks-word", "tasks|agents|(everyone|everybody) [s]|(each|every) (task|agent)|(in|on) the go
        |(anything|anyone|anybody|who|whos) [is] (waiting (for|on) me|(need|needs) (me|my (attention|input|answer)))"),
    ("everyone-word", "everything|all !([of] (that|this))|both [of them]|the lot"),
    ("taking-up-word", "resume|unpause|continue|restart|(carry|go) on|keep (going|working)|proceed|wake|finish !(, |yet)
        |(pick|start|take|fire|spin) !!([<word>]* (up|again))|going !!again|moving"),
    ("turning-word", "(switch|change|swap|flip|jump|hop|head|move|go|come|get|turn|shift) [me|us|focus|the focus] [back|over|on] (to|into)|return
        |focus|(take|bring) (me|us)|(bring|pull) up|(talk|speak|chat) (to|with)|work (on|with|in)|open|back to|connect me|put me through"),
    ("reviewing-word", "review|go (over !to|through)|(walk|talk|take|run) (me|us) through|step through|look (at|over|through)|a look"),
    ("verifying-word", "verify|verified|verification|doublecheck|doublechecked|validate|validated|checked|vet|vetted|second opinion|sanity check
        |(someone|somebody) [to] (check|verify)|check !(on|in|up|out)"),
    ("landing-word", "land|merge|apply|accept|integrate|adopt|ship|(bring|pull|fold|take|roll) !!([<word>]* (in|into|over) !(on|with))
        |(take|keep|use) !!([<word>]* (changes|edits))"),
    ("proposing-word", "(pull|merge) request|pr|p r"),
    ("discarding-word", "discard|scrap|ditch|trash|bin|delete|drop|remove|toss|junk|nuke|dump|wipe|chuck|close|reject|get rid of|forget [about]
        |throw !!([<word>]* (away|out))|(<dont>|no longer) (need|want)|nevermind"),

    ("no-task-name", "<function-word>|<negation>|<wh-word>|<auxiliary>|<hesitation>|main|task|tasks|agent|team|plan|first|all|any|some
        |every|each|also|then|too|its|them|their|these|those|there|here|out|over|under|off|new|old|more|less|one|two|been|being
        |had|not|now|again|please|just|still|only|very|such|same|other|another|sure|want|need|like|thing|things|stuff
        |before|after|while|without|between|through|whether|because|both|txt|src|yes|confirm|stop|cancel|everything|redacted
        |fix|add|make|have|ask|let|get|put|take|tell|give|use|try|see|look|write|run|keep"),
    ("weak-task-name", "<verb>|tests|bug|bugs|file|files|folder|code|page|error|errors|issue|problem|function|module|section|line|lines
        |feature|support|project|repo|app|flaky|broken|failing|missing|slow|small|little|short|quick|simple|unit|json|yaml|toml|html"),
    ("refers-back", "it|that|this|those|these|them|there|same|above|earlier|(we|you) (discussed|said|found|mentioned|suggested)"),
];
