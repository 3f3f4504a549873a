//! What can be said in English about an open plan.

use crate::grammar::PlanCommand::{self, *};
use crate::grammar::meanings::{ADD, CHANGE, MOVE, READ_STEP, SKIP};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("the-plan", "(the|this|that|your) plan|the whole thing"),
    ("step-number", "<cardinal>|<misheard-number>"),
    ("step", "(step|steps|tap|item) [number] <step-number>|number <step-number>|[the] <ordinal> (step|one|item)"),
    ("any-step", "<step>|<cardinal>|the <ordinal>"),
    ("steps", "<any-step> ((, [and]|and|!one) <any-step>|and <misheard-number>|(through|thru|to) #through <any-step>)*
            [steps]"),
    ("place", "[right|just] (after #after|before #before) <any-step>
        |(at|to) the [very] (end|bottom) #end [of <the-plan>]
        |(at|to) the [very] (start|beginning|top|front) #start [of <the-plan>]
        |as (the|a) ((last|final) #end|first #start) step|as #before <step>|between #after <any-step> and <any-step>"),
    ("new-step", "(a|another|one more) [new] step"),
];

#[rustfmt::skip]
pub(super) const PLAN: &[Entry<PlanCommand>] = &[
    (Is(Approve), "<yes-word>|<go-ahead>|<confirm>|go|do that|ship it|start|get started|execute [it]|carry it out
        |[lets] (approve|run|execute|start|go ahead with|proceed with|go with) <the-plan>
        |[the] plan (approved|(is|looks|sounds) (good|fine|great))|(thats|that is|its) (fine|good|great|perfect)
        |(great|good|perfect|fine) [plan] <go-ahead>"),
    (Is(Hold), "<opening>* (<dont> (go ahead|proceed|start|approve|run|do|execute) [<it>|<the-plan>|anything]
            [yet|just yet]|not (yet|now|just yet|approved)|hold (off|on)|hang on|wait [<a-moment>]
            |let me think [about it]|<no-word>)"),
    (Is(Cancel), "<opening>* ((cancel|stop|abort|forget|scrap|discard|reject) [<it>|<the-plan>|plan]|drop <the-plan>
            |nevermind)"),
    (Is(ReadAgain), "<opening>* ((read|say|go over|go through) [me] (<it>|<the-plan>|the steps) <aloud>
            [from the (top|start)]|read again|repeat [<it>|<the-plan>|the steps]
            |(whats|what is|what was) the plan [again]|again)"),
    (READ_STEP, "<opening>* ((read|repeat|say) [me|out] <any-step>|(whats|what is|what was) <step>) [again]"),
    (SKIP, "<opening>* ((skip|skipped|drop|remove|delete|omit|cut|scratch|cancel|forget|leave out|take out|get rid of
            |<dont> do|[i|we] <dont> need|no need for|forget about|<dont> bother with) <steps> [from <the-plan>]
            |sit <step>|<step> (isnt|is not) (needed|necessary)|(leave|take) <steps> out)"),
    (MOVE, "<opening>* ((move|put|do|run) <any-step>
            ([to] <place>|first #start|last #end|(up|earlier) #up [one]|(down|later) #down [one])
            |move <any-step> to #at (position <cardinal>|<step>))"),
    (CHANGE, "<opening>* ((change|reword|update|edit|rewrite) <any-step> (to [say|be]|into|so [that]|,) {...}
            |(replace|swap) <any-step> (with|by) !(<any-step> $) {...}
            |<step> should (be|say) !(before|after|first|last|skipped) {...}|instead of <step> {...}
            |make <step> {<order>})"),
    (ADD, "<opening>* [also] ((add|insert) [<new-step>] <place> [to|that says] {...}
            |(add|insert|put) [<new-step> [to|for|that says]] !(<new-step> <place>|<any-step> <place>) {...} <place>
            |<place> [also] (add|insert) [<new-step> [to|for|that says]] {...}
            |(after #after|before #before) <step> {<order>})"),
    (ADD, "<opening>* [also] ((add|append) <new-step> !<place> [to|for|that says] {...} #end
            |add a ((last|final) #end|first #start) step [to|for] {...}|add {...} to <the-plan> #end)"),
];
