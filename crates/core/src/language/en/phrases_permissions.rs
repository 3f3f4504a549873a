//! English at a permission, beyond a plain answer.

use crate::grammar::phrasebook::Rule;

/// Other words for what an action does.
#[rustfmt::skip]
pub(super) const VERBS: &[(&str, &str)] = &[
    ("test", "tests|test suite|testing"), ("lint", "linter|lints"), ("format", "formatter"), ("build", "compile"),
    ("push", "push to|push it to|push that to|push it up|pushing"), ("commit", "make the commit|committing"),
    ("edit", "edits|change|modify|fix|update|apply|save|make the change|make that change|make the edit|make that edit|make the fix"),
    ("create", "add|write|make"), ("delete", "remove|get rid of"), ("move", "rename"), ("read", "look at|open"),
    ("fetch", "download|open"), ("search", "search for|look it up"),
];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("yes-and-more", "<hesitation>* (<confirm> #confirm|<yes-word>|go ahead|okay|ok|alright|(thats|that is) fine|you (can|may))+ [and] {...}"),
    // Nothing here may narrow the action, put it off or doubt it.
    ("restatement", "(<name>|<restating-word>)+"),
    ("restating-word", "<it>|them|the|those|your|command|file|changes|tool|run|execute|do|go ahead|go for it|and|please|now|right away
        |thanks|thank you|you (can|may)|lets|let it|feel free to|by all means|(thats|that is|its) (fine|okay|ok)|sounds good|<yes-word>"),
    ("holds-a-name", "(!<name> <word>)* (<name> (!<name> <word>)*)+"),
    ("proviso", "but|if|only|unless|except|provided|as long as|assuming|without|instead|rather|<negation>|cant|wait|hold|stop
        |after|afterwards|once !$|when|whenever|before|until|first|later|tomorrow|tonight|soon|eventually|next (week|time)
        |(in|at) (<cardinal>|<a-moment>|an hour|a few|half|noon|midnight|the (end|morning))|this (afternoon|evening)
        |on (monday|tuesday|wednesday|thursday|friday|saturday|sunday)"),
    // "Go Hank" is more likely a misheard "go ahead" than an order.
    ("misheard-go-ahead", "(go|do|carry|continue|keep|let) [!<verb> <word> [!<verb> <word>]] $"),
    ("other-order", "(<lead-in>|<restating-word> !!<verb>)* !<misheard-go-ahead>
        (<verb>|pull|publish|release|ship|lint|kill|reset|stash|tag|uninstall|downgrade|amend|squash|discard|restore) [...]"),
    ("something-more", "(and|then|also|plus) !<name> !<restating-word> <word>|too $|as well|force
        |(to|on|onto|into|in|from|with|against|for) !([the] <name>) !(me|now|it) <word>|<name> !!(!, !<restating-word> !<name> <word> $)"),

    ("asks-why", "<question-lead>* (why [not|<it>|so]|why (does|do|is|would|are) (it|you|that|this|<word>) [(need|want|have) [to]]
            [(<it>|needed|necessary|(run|do|running|doing|change|edit|<word>) <it>)]|what for|whats (<it> for|the reason)
        |what (is|does it need|do you need) <it> for|how come) <courtesy>*"),
    ("asks-details", "(<question-lead>|(can|could) you)* ((whats|what is|what are|read [me|out]|tell me|show me) (the|that|this)
            (change|changes|edit|edits|diff|details|lines)|what [exactly] (is it|would it|will it|does it want to|are you)
            (changing|change|editing|edit|doing|do|running|run|going to (do|change|run))|which (file|files|command|one|lines)
        |[tell me] more|details|what exactly|explain [<it>]) <courtesy>*"),
    ("asks-a-value", "<question-lead>* ((whats|what is|read [me|out]|tell me) (the|its) [commit|pr] {<word>}|(what|which|with what) {<word>})
        <courtesy>*"),
    ("about-the-action", "[<word>]* (it|<it> (!!($|<auxiliary>|do|safe|dangerous|going|change|delete|touch|mean|ok|okay|needed|necessary)
        |command|change|edit)) [...]
        |<question-lead>* ([to|on|in|from|against] (which|what) (branch|remote|file|files|folder|directory|package|version|server|database|repo|host|url) [...]
            |where [to]|why (do|are|would|must) you (need|want|have|going|trying) [...])"),
    ("a-term", "<name>"),
    ("asks-a-reason", "why|for $|(need|needed|necessary)"),
];
