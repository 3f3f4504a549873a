//! English for side tasks and side questions.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("task-opening", "/tasks #list|/task [{...}]|/btw #question [{...}]
        |<opening>* ((<whats-running> #list|<promote> #promote) <closing>*|<new-task>|<side-question>)"),
    ("meanwhile", "meanwhile|in the (meantime|mean time|meanwhile)|in parallel [(to|with) <it>]|at the same time|on the side
        |while (thats|that is|its|it is|this is) (running|going [on]|happening|working)|while (that|it|this) (runs|finishes)
        |while (we|i) wait|while (were|we are) waiting|(as|in) a (side|separate|parallel|second|new) task"),
    // "Meanwhile, keep the old API" is about the work in hand, and "meanwhile, I'll get coffee" is no request.
    ("fresh-request", "!<constraint> <lead-in>* [also] !<lead-in> !<constraint> !<negation>
        (!<function-word> !(ill|im|ive|id|its|were|well|theres|there|thats|nothing|everything) ...|(is|are|do) ...)"),
    ("another", "another|a (new|second|third|separate|side|parallel|fresh|different)|one more"),
    ("a-helper", "<another> (agent|<unmistakable-agent> [agent|instance])"),
    ("set-off", "start|start up|begin|spin up|kick off|launch|fire up|spawn|open"),
    ("new-task", "<meanwhile> #meanwhile ({<fresh-request>}|$)
        |(<set-off> (<a-helper>|<another> task|a task)|(create|make) a (side|parallel) task) [in parallel]
            ($|(to work on|working on|on|to|for|and have it|and (ask|tell) it to|,) {...})
        |(put|get|set) <a-helper> (to work on|working on|started on|on) {...}|(ask|get) <a-helper> to {...}
        |have <a-helper> {<order>}|(new|side|another|parallel) task (, {<fresh-request>}|$)
        |{<order>} (as a (side|parallel) task|, as a separate task|, [and] do (it|that) in parallel) <closing>*"),
    ("promote", "(do|run|start) (<it>|(that|this|the last|the queued) one)
            (in parallel|at the same time|on the side|alongside|concurrently|simultaneously
            |(as|in) (a (side|separate|parallel|new)|its own|another) (task|worktree)) [instead]
        |make (<it>|(that|this) one) (a (side|separate|parallel)|its own) task [instead]
        |(give|hand) (<it>|(that|this) one) to (another|a second) agent|<dont> (queue <it>|wait) , do <it> in parallel
        |in parallel (please|instead)"),
    ("side-question", "[[i have|ive got|i got|got] (a|one)] (quick side|quick|side) question #question [for you]
            ($|, {...}|{<question>})
        |(by the way|btw|out of curiosity|as an aside) #in-passing {...}"),
    ("the-tasks", "[all [of]] [the|my|our|your] [other|side] (tasks|agents)"),
    ("whats-running", "(whats|what is|what else is|what all is) [still|currently] (running|in progress|in flight) [at the moment]
        |(what|which) [side] (tasks|agents) (are [still] (running|working|open|going)|are there|do (i|we) have [running|open|going])
        |(what|how many) [side] tasks (have (i|we) got|are [still] running)|is anything [else|still] running
        |what do (i|we) have (running|going)|(list|show [me]) [all] (my [side]|the (side|running)|side|running) tasks|list [the] tasks
        |how are <the-tasks> (doing|going|coming along|getting on)|(who|which task|what) (needs me|is waiting (for|on) me)
        |whos (working|waiting (for|on) me)|does (anything|anyone|any task) need me"),

    ("a-task", "[the|my|that] <task> (task|tasks|one|job|agent|worktree)|task <task>|the task (called|named|about|for) [the] <task>
        |[the|my] (main|original) (task|one|conversation|thread) #main|the side task #typed|the other task #other"),
    ("bare-task", "<a-task>|<task> #bare"),
    ("typed-task", "main #main|<bare-task>|$ #typed|... #unknown"),
    ("task-work", "<a-task> [s] [changes|work|diff|branch]|the (changes|work) (of|from|in) <a-task>"),
    ("task-or-it", "<task-work>|(this|that) (task|one)|<it>"),
    ("a-pull-request", "(a|the) (pull request|pr|p r|merge request)"),
    ("task-direction", "/land #land <typed-task>|/discard #discard <typed-task>|/focus #focus <typed-task>
        |/pr #pull-request <bare-task>|/verify #verify <bare-task>|/review #review <bare-task>|/status #status <bare-task>
        |/stop (all #stop-all|#stop <bare-task>)|/tell <bare-task> {...}
        |<opening>* (<task-order> <closing>*|<task-remark>)"),
    ("task-order", "(stop|cancel|abort|halt|kill) (everything|it all|them all|all [of them]|every (task|agent)|everyone
                |everybody|both [of them|tasks]|all [of] [the|my] [running] (tasks|agents|work)) #stop-all
        |(everyone|everybody|all agents|all tasks) stop #stop-all
        |((stop|cancel|abort|halt|kill|pause|interrupt) <a-task>|(tell|ask) <a-task> to (stop|halt|pause)|have <a-task> stop) #stop
        |((resume|continue|restart|carry on with|go on with) <a-task>
            |((tell|ask) <a-task> to|(let|have) <a-task>) (go on|continue|carry on|resume|keep going)) #go-on
        |((hows|how is|how about|what about|where is|wheres) <a-task> [going|doing|coming along|getting on|looking|at]
            |(hows|how is) <task> #bare (going|doing|coming along)|(whats|what is) <a-task> (doing|up to|working on|status)
            |(is|has|did) <a-task> (done|finished|finish|ready|stuck|still (running|going|working)) [yet]
            |[whats the|what is the|any] (status|progress|update|news) (of|on|from) <a-task>|check (on|in on) <a-task>
            |(whats|what is) (happening|going on) with <a-task>|where are we (with|on) <a-task>|how did <a-task> go) #status
        |((<switch-to>|focus on|focus) <bare-task>|(go [over] to|return to|take me [back] to|[let me] (talk|speak) (to|with)) <a-task>
            |what did <a-task> (say|find|answer)) #focus
        |(review <task-or-it> [by ear|with me]|(walk|take|talk) me through <task-work>|(read|show) [me] <a-task> [s] (changes|diff)
            |(read|show) [me] the (changes|diff) (of|from|in|for) <a-task>|what (did|has) <a-task> (change|changed|do|done)
            |what changed in <a-task>|what (did|has) it (change|changed)) #review
        |((verify|doublecheck) <task-or-it>|(have|get) <task-or-it> (verified|checked|doublechecked)
            |have (someone|somebody|the verifier) (verify|check) <task-or-it>) #verify
        |(land (<task-work>|<task> #bare|(<task-or-it>|the (task|changes|work)) #surely|the <word> task #unknown)
            |merge <task-or-it> [in]|(apply|accept) <task-work>|bring <task-or-it> in|bring in <task-work>) #land
        |((open|create|make|raise|send|put up) <a-pull-request> [(for|from|with|on) <task-or-it>]
            |(turn <task-or-it> into|make <task-or-it>) <a-pull-request>) #pull-request
        |(discard (<task-or-it> #surely|<task> #bare)|(drop|delete|scrap|ditch|abandon|trash|bin|get rid of|throw (away|out)) <task-work>
            |throw <task-or-it> (away|out)|(scrap|ditch|bin) <it>) #discard"),
    ("task-remark", "(tell|ask|remind) <a-task> [to|that] {...}|let <a-task> know [that] {...}|(have|let) <a-task> {<order>}
        |get <a-task> to {...}|[(for|in|to) ] [the] <task> task , {...}|(for|in|to) the main task #main , {...}"),

    ("no-task-name", "<function-word>|<negation>|<wh-word>|<auxiliary>|<hesitation>|main|task|tasks|agent|team|plan|first|all|any|some
        |every|each|also|then|too|its|them|their|these|those|there|here|out|over|under|off|new|old|more|less|one|two|been|being
        |had|not|now|again|please|just|still|only|very|such|same|other|another|sure|want|need|like|thing|things|stuff
        |before|after|while|without|between|through|whether|because|both|txt|src|yes|confirm|stop|cancel|everything|redacted
        |fix|add|make|have|ask|let|get|put|take|tell|give|use|try|see|look|write|run|keep"),
    ("weak-task-name", "<verb>|tests|bug|bugs|file|files|folder|code|page|error|errors|issue|problem|function|module|section|line|lines
        |feature|support|project|repo|app|flaky|broken|failing|missing|slow|small|little|short|quick|simple|unit|json|yaml|toml|html"),
    ("refers-back", "it|that|this|those|these|them|there|same|above|earlier|(we|you) (discussed|said|found|mentioned|suggested)"),
];
