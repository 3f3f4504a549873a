//! English for pushes, research and smart progress.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("pushes", "[the|my] (push notifications|phone notifications|pushes)|notify"),
    ("push-me", "(notify|ping) me|send me (a push [notification]|pushes|push notifications|notifications)"),
    ("notify-always", "<pushes> always [on]|always (notify|<push-me>)|<push-me> (always|every time)
        |<push-me> even (if|when|while) (im|i am) (here|listening)|set notify to always|/notify always"),
    // "Turn off notifications" alone is as likely a task, so it takes "push" or "my".
    ("notify-on", "[turn|switch] (<pushes>|my notifications) [back] on|notifications on|turn [back] on my notifications
        |(turn|switch) [back] on (pushes|my push notifications|my phone notifications)
        |[only] <push-me> [only] (if|when) (im|i am) (away|gone|not here|not listening)|notify auto|/notify (on|auto)"),
    ("notify-off", "[turn|switch] (<pushes>|my notifications) (off|of)|notifications off|turn off my notifications
        |(turn|switch) off (pushes|my push notifications|my phone notifications)|(<dont>|never) <push-me> [any more|anymore]
        |stop (notifying me|sending me (pushes|[push] notifications))|/notify off"),
    ("notify-status", "are (pushes|my notifications) on|notify status|/notify [status]"),
    ("smart-progress-on", "[turn|switch] smart progress [back] on|(turn|switch) on smart progress|/smart progress on"),
    ("smart-progress-off", "[turn|switch] smart progress (off|of)|(turn|switch) off smart progress|/smart progress off"),

    ("the-web", "the (web|internet)"),
    ("on-the-web", "online|on <the-web>"),
    // `#web` marks the phrases that name the web, whose topic may be anything.
    ("research", "/research #web {...}
        |[go] search (<the-web>|online) #web (for|about|on) {...}|[do|run] [a] [quick] web search #web (for|about|on) {...}
        |google #web {(how to|how do i|whether) ...}
        |(research|look up|find out [about]) <on-the-web> #web {!<auxiliary> (<wh-word>|if|whether|<determiner>) ...}
        |(research|look up|search for|find out about) {... !<state-verb> <word>} <on-the-web> #web
        |(research|look up|search for|find out about) {!<it> <word>} <on-the-web> #web
        |(look up|find out about) {[the] (latest|newest) (news|version|release|releases) (of|on|about|for) ...}
        |[go [and]] [deep] research [into|about|on] !<research-as-noun> {...}
        |do [some|a|a bit of|a little] [deep|quick|web] research (on|into|about) {...}"),
    ("state-verb", "<auxiliary>|be|being|stay|stays|go|goes|went|come|comes|came|currently|not|still|shown|appear|appears"),
    ("research-as-noun", "<auxiliary>|<it> (<closing>|first|more|further)* $|shows|showed|suggests|says|mode|notes|results
        |feature|command|module|folder|page|tab|and|or|then|done|first|more $|takes|needs|fails|failed|never|keeps|on $"),
    ("project-thing", "test|tests|bug|bugs|code|codebase|repo|repository|project|build|crash|failure|failures|leak|error
        |function|file|files|module|config|commit|branch|diff|regression|logs|app|issue"),
    ("doesnt-work", "(doesnt|does not|wont) (work|build|compile|start)|isnt working|stopped working"),
    ("about-the-project", "(where|how|why|what|when|whether|if) (we|our|my|this|it|its) !(should|can|could|might) [...]
        |[...] _ (this|these|our|my) [<word>] <project-thing> [...]
        |[(<wh-word>|whether|if)] [is|are|does|do|causes|caused|broke] the !(best|fastest|newest|top) [<word>]
            <project-thing> !(of|for|in|format|pyramid|coverage|review|handling|system|systems|tool|tools) [...]
        |why ... (broken|failing|fails|crashing|crashes|hanging|hangs|flaky|not working|<doesnt-work>) [again|now]
        |(what|who) calls ...|where ... (defined|declared|called|parsed|handled|implemented)
        |[...] _ in the (code|codebase|repo|repository|project) [...]"),
    // Research changes nothing, so the rest of such a request would be lost.
    ("more-than-research", "... (and|then|,) [then] (add|apply|build|bump|change|commit|create|edit|fix|implement|install
        |migrate|move|refactor|remove|replace|rewrite|run|save|set|switch|update|upgrade|use|write)
        (it|them|one|up|to|a|an|some|tests|docs|<determiner>|$) [...]"),
];
