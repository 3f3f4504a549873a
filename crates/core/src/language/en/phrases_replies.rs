//! English answers to a question.

use crate::grammar::Grant::{Edits, Routine, RoutineForGood};
use crate::grammar::Reply::{self, *};
use crate::grammar::meanings::{NO_INSTEAD, YES_BUT};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("yes-word", "yes|yeah|yep|yup|yea|yah|sure [thing]|of course|absolutely|definitely|certainly|affirmative"),
    ("go-ahead", "(approve|approved|aproof|approof) [<it>]|i approve|go (ahead [and (do|run) it|with <it>]|for it)
        |proceed|[lets|you can] (do|run) it [now]|you can (go ahead|proceed)|lets (go [ahead]|proceed)
        |[<it>|that all] (sounds|looks) (good|great|fine|right) [to me]"),
    ("yes", "<yes-word>|<go-ahead>|okay|ok|o.k|(allow|accept) [<it>] [once]|allowed|please do
        |[thats|that is|its] (fine|okay|ok)|you (can|may)|y"),
    ("confirm", "[i] (confirm|confirmed) [<it>]"),
    ("but", "but"),
    ("no-word", "no|nope|nah|know|noo|nooo|negative"),
    ("no", "<no-word>|no way|(absolutely|definitely|certainly|of course) not
        |(deny|denied|reject|rejected|decline|refuse) [<it>]
        |<dont> [(do|run|allow|approve|confirm) [<it>]|go ahead|proceed]|not (now|yet|this time|that|that one|this one)
        |never|nevermind|(cancel|stop|abort|skip|leave|forget) [<it>]|[id|i would] rather not|better not|lets not
        |i <dont> think so|n"),
    ("for-task", "[just|only] for (this|the|the rest of (this|the)|the whole) (task|turn|job)"),
    ("only-once", "[only] this once|(only|!!just) (this one|this time|once)|(allow|accept) [<it>] once"),
    ("still-ask", "[for] this time|[but|and] ((keep|carry on|go on) asking|still ask|[do] ask) [me] [next time|each time|every time|again]
        |[but|and] <dont> skip [the|routine|any] questions"),
    ("for-once", "<hesitation>* (<yes>* <only-once> [...]|<yes>+ <still-ask> <courtesy>*)"),
    ("doubt", "maybe|perhaps|possibly|probably [not]|[im|i am] not [so|really] sure|i <dont> know|dunno|no idea
        |i guess [so|not]|i think so|i suppose [so]|[it] depends|let me think|kind of|sort of|why not|right|alright
        |allright|no problem|no worries|not always|<dont> ask [me] again|i <dont> mind"),
    ("pick", "[i|id|ill|i would|i will|lets|we should] (use|pick|choose|take|do|go with|go for|try|prefer|want|like)
        |id say|i think|option !<cardinal>"),
    ("before-choice", "(<hesitation>|<pick>|<yes-word> ,)*"),
    ("after-choice", "[one|option|choice] [(is|are|would be|sounds|seems) (fine|good|better|best)|works] <courtesy>*"),
    ("option-by-name", "<before-choice> [the|a] <name>+ <after-choice>"),
    ("option-by-sound", "<before-choice> [the|a] <name-by-sound> <after-choice>"),
    ("option-by-position", "<before-choice> ((option|number|choice) [number] (<step-number>|a #1|b #2|c #3|d #4)
            |[the] <ordinal> (one|option|choice)|the (former #1|latter)) <after-choice>"),
    ("option-by-amount", "<before-choice> (<cardinal>|<misheard-number>) <after-choice>"),
    ("option-by-ordinal", "<before-choice> [the] <ordinal> <after-choice>"),
];

#[rustfmt::skip]
pub(super) const REPLIES: &[Entry<Reply>] = &[
    // This one asks the other side to do the confirming.
    (Is(Unclear), "please confirm [<it>]"),
    (Is(Yes), "<yes>|<yes-word> (continue|go on|carry on|go|do [that]|this once|fine|exactly|correct|thats right)"),
    (Is(Confirm), "<yes>* <confirm> <yes>*"),
    (Is(YesForTask), "<yes>* <for-task>"),
    (Is(Always), "<yes>* (always [allow [<it>]|yes]|from now on)"),
    (Is(Always), "<yes>+ [and] (<dont> ask [me] (again|any more|anymore) [about <it>]|stop asking [me] about <it>|remember <it>)"),
    (Is(Yes), "<yes>* <only-once>|<yes>+ <still-ask>"),
    (Is(Grant(Routine)), "<yes>* ((yes|<yes-word>) to (all|everything) [of (them|it)]|(allow|accept|approve) (all|everything|it all|them all)
            |get on with it) [<for-task>]
        |<yes>+ [and] (stop asking [me]|get on with it|skip (them|[the] [routine] questions)|no more questions) [<for-task>]"),
    (Is(Grant(Edits)), "<yes>* [and] ((accept|allow|approve|auto accept) [all] [the|your] edits|(accept|allow|approve) all [the|your] changes
            |yes to all [the] (edits|changes)) [<for-task>]"),
    (Is(Grant(RoutineForGood)), "<yes>* [and] (always work (like (that|this)|(that|this) way) [here|in this (project|repo)] [from now on]
            |work (like (that|this)|(that|this) way) [here] from now on|always allow routine work [here])"),
    (Is(No), "<no>|<no-word> (wait|hold on)"),
    (Is(YouDecide), "either [one|way] [is fine|works]
        |(whatever|whichever) [you (think|want|like|prefer) [is best|best]|works|is best]
        |you [can] (decide|pick|choose) [one|for me]|[its|thats|i leave it|ill leave it] up to you|your (call|choice)
        |[i have] no preference|i <dont> (care|mind) [which]|[it] (doesnt|does not) matter|any [of them|one] [is fine]
        |surprise me"),
    (Is(Unclear), "<doubt>|<hum>|<yes>|<no>|<confirm>|always|<yes-word> (but|if|or no|and no|wait|hold on|hang on)"),
    (NO_INSTEAD, "<no-word>+ [<no>] (, [but] {...}|{(<verb>|<dont>|not|just|instead|only|please|lets|i) ...})
        |<no> , {...}|{<dont> ...}|[<no-word>+] {instead ...|<verb> ... instead}"),
    (YES_BUT, "(<yes>|<confirm>|always)+ [<for-task>]
            (<but> {...}|{(if|only|unless|except|as long as|provided|not|after|once|when) ...})
        |<yes-word>+ [<yes>] !<wh-word> !<auxiliary> [and] {...}|(<go-ahead>|<confirm>) (, [and]|and) {...}"),
];
