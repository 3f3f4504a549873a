//! What can be said in English about specialists, skills, models and routes.

use crate::grammar::Dispatch::{self, CreateSpecialist, Route};
use crate::grammar::DispatchReply::{self, *};
use crate::grammar::RouteCommand::{Ask, Check, Enabled, Model, Pending, Reload, Show};
use crate::grammar::meanings::PIN_MODEL;
use crate::grammar::meanings::{ASSIGN, FORGET, IN_PHASE, ON_MODEL, PICK, REASSIGN, SET_ROW, SKILL, WHICH};
use crate::grammar::phrasebook::Meaning::Is;
use crate::grammar::phrasebook::{Entry, Rule};

/// Other ways to say the name of a specialist, phase or model.
#[rustfmt::skip]
pub(crate) const NAMES: &[(&str, &[&str])] = &[
    ("developer", &["general developer", "generalist"]), ("reviewer", &["code reviewer"]),
    ("writer", &["technical writer", "docs writer"]), ("devops", &["devops engineer"]),
    ("plan", &["planning"]), ("implement", &["implementation"]), ("verify", &["verification"]),
    ("write", &["writing"]), ("explore", &["exploration"]), ("sonnet", &["sonet", "sonnett"]),
];

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("specialist-noun", "specialist|agent|subagent"),
    ("the-specialist", "[the|our|my|your] <specialist> [<specialist-noun>]"),
    // Names that are also tools, objects in code or users of a product, which loose phrases must not take.
    ("everyday-specialist", "(debugger|writer|explorer|developer|explore|plan) !<specialist-noun>"),
    ("unmistakable-specialist", "[the|our|my|your] !<everyday-specialist> <specialist> [<specialist-noun>]"),
    ("specialist-verb", "!(get|go|keep|leave|call|print|skip|drop|have|let|see) <verb>|go (over|through)|design|draft
        |sketch|track|trace|dig|diagnose|map|plan|propose|think|weigh|proofread|polish|cover|explore|ship|handle
        |locate|walk|reproduce|suggest"),
    ("take-it", "(do|take|handle|try) <this-work>|take over"),
    ("effort", "minimal #minimal|low #low|medium #medium|high #high|(xhigh|(extra|very) high) #xhigh|(max|maximum) #max"),
    ("at-effort", "(at|on|with|and) [a] <effort> [reasoning] (effort|reasoning)|at <effort> !!(,|to|$)"),
    ("everyday-model", "default|auto|best|fast|pro|mini|smart|flash"),
    ("the-model", "[the] <model> model|model <model>|!<everyday-model> [claude] <model>"),
    // Opus is a codec too.
    ("about-sound", "[<word>]* (audio|codec|encode|encoding|compress|bitrate|voice)"),
    // With no pause before it, a model at the end may belong to the task: "make the bot run on haiku".
    ("plain-order", "!(replace|compare|convert|swap|make|let|have|keep|get|go|try|use|call|see|start|test|work)
            (<specialist-verb>|<verb>)"),
    ("about-models", "[<word>]* (models|prompt|prompts|llm|eval|evals|benchmark|benchmarks|bot|chatbot|inference|tokens
            |poem|poems|essay|article|(model|<model>) !([model] [instead] <closing>* $)|<wh-word>|if|whether)"),
    ("leads-to-model", "based|built|depends|depend|focus|runs|run|running|works|work|working|fails|fail|failing|crashes
            |breaks|compatible|only|not|is|are|section|page|notes"),
    ("the-phase", "[the] <phase> phase|phase <phase>"),
    ("the-routing", "[the|my] (routing table|model routing|model routes)|my routing"),
    ("a-row", "<the-specialist>|[the] <skill> skill"),
    ("project-only", "[only] [for|in|on] this (project|repo|repository) [only|alone]|[only] here [only]|project only"),
    ("all-projects", "everywhere|[for|in] (all|every) [my|the] (projects|project)|globally"),
    ("model-chosen", "(<opening>|<no-word>|<yes-word> [but])* [[id|i would] (rather|prefer) [use]|i (want|prefer)|use|try|take|pick|go with
            |make it|(switch|change) [<it>] to|[(run|do) <it>] (on|with)] [the|claude] <model> [model]
        (instead|for <it> [one|task]|this time|<closing>)*"),
    ("a-specialist", "(a|another) [new] specialist"),
];

#[rustfmt::skip]
pub(super) const DISPATCH: &[Entry<Dispatch>] = &[
    (Is(Route(Show)), "(show|read|list) [me] <the-routing>|(whats|what is) (my|the model) routing
        |which models do (you|the specialists) use|route show"),
    (Is(Route(Pending)), "(which|what) routes (have i not|havent i|did i not) (confirmed|confirm|decided) [yet]
        |(which|what) routes are (pending|undecided|unconfirmed)|(show|list) [me] [the|my] (pending|unconfirmed) routes
        |route pending"),
    (Is(Route(Enabled(true))), "(turn|switch) ([the] model routing [back] on|on [the] model routing)
        |[model] routing on|enable model routing|turn routing [back] on"),
    (Is(Route(Enabled(false))), "(turn|switch) ([the] model routing off|off [the] model routing)|[model] routing off
        |disable model routing|turn routing off"),
    (Is(Route(Ask(false))), "(stop asking|<dont> ask) [me] about (routes|routing|models) [again|anymore]|route ask off"),
    (Is(Route(Ask(true))), "(ask|start asking) me about (routes|routing|models) [again]|route ask on"),
    (PIN_MODEL, "(use|switch to) <the-model> (from now on|for everything)|from now on use <the-model>
        |(stay on|stick (with|to)) <the-model>|switch to the <model> model"),
    (Is(Route(Model(None))), "(choose|pick) the model (automatically|yourself) [again]
        |let [the] routing (choose|pick) the model [again]|[go] back to automatic models"),
    (Is(Route(Reload)), "(reload|reread) <the-routing>|route reload"),
    (Is(Route(Check)), "check (my routing [table]|[the] model routing)|check <the-routing> for drift|route check"),
    (Is(CreateSpecialist), "(create|make|add|hire|set up) [me] <a-specialist> [for <it>]|new specialist"),
    (SET_ROW, "((put|move|set|switch) <a-row> (on|in|to|into) <the-phase>|route <a-row> to (<the-phase>|<phase>))
            [<project-only> #project|<all-projects>|from now on]"),
    (FORGET, "forget (the|my) (route|routing) (for|of) <a-row>"),
    (REASSIGN, "(no|nope|actually) [(use|try|ask|i meant|i want|i said|thats (for|one for|a job for))] <the-specialist>
            [instead]|[use|try|ask] <the-specialist> instead|i meant <the-specialist>
        |not <the-specialist> [but] <the-specialist>|(give|hand|pass|send|reassign) <this-work> [over] to <the-specialist>
            [instead]|(let|have|get|ask) <the-specialist> [to] <take-it> [instead]
        |(use|switch to) <unmistakable-specialist> [for <it>]|(thats|this is) (a job|one) for <the-specialist>
        |<the-specialist> should <take-it>"),
    (WHICH, "((which|what) (specialist|subagent) [is (best|right)|(should|would|do) (i|you|we) (use|pick|ask|choose|need)] for
            |(which|what) (specialist|subagent) ((should|would|can|could) [handle|take]|handles|fits|suits)
            |(whos|who is) the (best|right) specialist for|(do (i|we|you) have|is there) a specialist for) #order {...}"),
    (SKILL, "(run|use|invoke|start|do|apply) ([the|my|our] <skill> skill|[the] skill <skill>)
            [(,|<and-then>|to) #order {...}|#order {(on|for|with|against|in) ...}]"),
    (ASSIGN, "(have <the-specialist> #order {<specialist-verb> [...]}
            |have <unmistakable-specialist> #order {!(get|see|have|be|receive) <order>}
            |let <the-specialist> #order {(look|(take|have) a look|check|review|figure|investigate|go (over|through)) [...]}
            |ask <the-specialist> (to #order {...}|{(<wh-word>|if|whether|about) ...}|, {...})
            |(tell|get) <the-specialist> to #order {<specialist-verb> [...]}
            |(use|with|as) <unmistakable-specialist> (to|,) #order {<specialist-verb> [...]}
            |(i want|i need|id like) <unmistakable-specialist> to #order {<specialist-verb> [...]}
            |<specialist> , [(can|could) you] #order {<specialist-verb> [...]})"),
    (ON_MODEL, "((use|using|with|on) <the-model> [<at-effort>] (to|and|,) !<about-sound>
                #order {<order>|<specialist-verb> ...|(can|could) you ...}
            |(use|using|with|on) <the-model> [<at-effort>] , {<wh-word> ...}
            |(have|let) <the-model> [<at-effort>] #order {<specialist-verb> ...}
            |(ask|tell|get) <the-model> [<at-effort>] (to #order {...}|{(<wh-word>|if|whether) ...})
            |!<about-sound> ({...} (, (on|with|using)|(,|and|but) use) <the-model> [for <it>] [<at-effort>]
                |{...} (on|with|using) <the-model> <at-effort>
                |!<about-models> {!!<plain-order> [...] !<leads-to-model> <word>} (on|with|using) <the-model> [instead]
                |!(replace|compare|convert|swap) {<verb> <it> [again]} (on|with|using) <the-model>))"),
    (IN_PHASE, "(in|use) <the-phase> (,|to|and|!!<verb>) #order {<order>|<specialist-verb> ...}
        |{...} , in <the-phase>"),
];

#[rustfmt::skip]
pub(super) const REPLIES: &[Entry<DispatchReply>] = &[
    (Is(Keep), "[<yes-word>] [lets] (keep [<it>|that one|the (route|model)] [as [it] is|that way|as proposed]|stick with <it>)"),
    (Is(Later), "[maybe|ask me [again]|[ill|lets] decide|remind me] (later|another time|next time)|not (now|yet)
        |skip [<it>]|[only] this (time|once) [only]"),
    (Is(OtherPhase), "[<no-word>] [use|pick|choose] (another|a different) (model|phase|effort)|change the (model|phase|effort)"),
    (Is(OtherSpecialist), "[<no-word>] [use|pick|give <it> to] ((another|a different) specialist|someone else|somebody else)"),
    (Is(Everywhere), "[<yes-word>] [(change|use|do) <it>] <all-projects>"),
    (Is(ThisProject), "[<no-word>] [(change|use|do) <it>] (<project-only>|[only] (for|in) this one)"),
    (Is(Anyway), "[<yes-word>|<no-word>] [lets] ((go on|go ahead|carry on|continue|proceed|(do|run|try) <it>|try) anyway
            |go on|carry on|continue|(go on|do it) without (one|a specialist))|anyway"),
    (Is(Create), "[<yes-word>] [lets] (create|make) (one|it|a new one|<a-specialist>|the specialist)|create|a new one
        |[a] new specialist"),
    (PICK, "[<no-word>|<yes-word> ,] [<pick>|(make|change|move|switch|put) <it> [to|on|in]|switch to|give <it> to]
            (<the-phase>|<phase>|<the-specialist>) [instead]"),
];
