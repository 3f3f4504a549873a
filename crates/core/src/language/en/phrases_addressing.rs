//! English that is meant for an agent, however it is put. The agent gets all of the words.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    // An order before it would be the current agent's: "fix it, then have Codex review it".
    ("for-an-agent", "{[!<order> !<negation> <word>+ ,] <lead-in>* <addressing>}"),
    ("opinion", "[a|an|another|some|the] [second|quick|fresh|honest|code|own] (opinion|opinions|take|view|thoughts|input|feedback
            |review|perspective|advice|verdict|help|answer|ideas|look|pair of eyes|eyes|sanity check)"),
    ("thinks", "think|thinks|thought|say|says|make of|makes of|suggest|suggests|recommend|recommends|reckon|reckons|agree|agrees
        |know|knows|feel|feels|has to say|have to say|come up with|comes up with|find|finds|see|sees|spot|spots"),
    ("thing", "<it>|(this|that) one|everything|<determiner> <word> [<word> [<word>]]"),
    // The name is not the first half of a noun, as it is in "the Codex driver".
    ("name-ends", "!!($|,|<function-word>|<closing>|<wh-word>|<auxiliary>|whether|first|instead|too|again|here|so|this time)"),
    // What "use Gemini for the summaries" asks for may be code that calls it.
    ("also-a-model", "gemini|claude !code|hermes"),
    ("that-agent", "<unmistakable-agent> <name-ends>"),
    ("addressing", "((get|ask for|request|hear|have|want|need|i want|i need|id like|how about|what about) <opinion> [(on|of|about) <thing>]
            (from|by) <that-agent>|<opinion> from <that-agent>
        |(get|ask for|hear|have|want|need|i want|i need|id like|whats|what is|what are) !<everyday-name> <agent> [s] !<determiner> <opinion>
        |[(i wonder|im curious|see|hear|find out|check|know) ] (what|how|whether|if) [does|do|would|will|might] <unmistakable-agent>
            [would|will|might|can|could] (<thinks>|(do|handle|approach|solve|fix) <thing>)
        |(does|would|will|might) <unmistakable-agent> (agree|think|concur|know|see|spot|approve|have (a|an|any) (idea|ideas|opinion|thoughts))
        |(can|could|would|will) <unmistakable-agent> [maybe] (<specialist-verb>|have a|take a) !!(<thing>|look|go|with|at|out|me)
        |(run|bounce|put) <thing> (past|by|off|off of|in front of) <that-agent>
        |(send|hand|give|pass|show|take|throw|assign|delegate|forward|leave|escalate) <thing> [over|off|on] to <that-agent>
        |(hand|pass|send) (over|off) <thing> to <that-agent>|(show|give) <unmistakable-agent> (<thing>|a (go|try|shot|turn|crack))
        |(check|doublecheck|consult|confirm|verify|talk|discuss) [<thing>] [over] with <that-agent>
        |(review|redo|retry|fix|do|try|write|rewrite|debug|refactor|solve|finish|implement|audit) <thing> [again] (with|using|via|through)
            !<also-a-model> <unmistakable-agent> [instead] <closing>* $
        |(i want|i need|id like|i would like|id prefer|i prefer|want|need) <unmistakable-agent> to <specialist-verb>
        |<unmistakable-agent> (should|could|can|might|needs to|ought to|had better) [probably|maybe] [be able to]
            (<specialist-verb>|<thinks>|have a) !!(<thing>|<wh-word>|look|go|with|at|out|$)
        |(maybe|perhaps|i bet) <unmistakable-agent> (<thinks>|has|can|could|will|would)
        |(bring in|loop in|pull in|call in|rope in|consult|ping|involve|over to) <that-agent>
        |(bring|loop|pull|call) <unmistakable-agent> in|(put|get|sic) <unmistakable-agent> (on|onto|involved|working)
        |(use|try) !<also-a-model> <unmistakable-agent> (for <thing>|on <thing>|to <specialist-verb>)
        |(this ones|this one is|this is|thats|that ones) [a job|one|a question|a task] for <that-agent>
        |(a job|one|a question|question) for <that-agent>
        |(have|let|make|get) <unmistakable-agent> [to] (have a|take a|give it|<specialist-verb>|<thinks>|decide|loose)
        |(hey|hi|yo) <unmistakable-agent> !<particle> (<auxiliary>|<wh-word>|<verb>)
        |<unmistakable-agent> ((can|could|would|will|do|did|are) you|please <verb>|<wh-word> (do|would|did) you)) [...]
        |(<wh-word>|<auxiliary>) [<word>]* you [<word>]* , <unmistakable-agent>"),
    ("agent-as-a-party", "(!<determiner> !(a|an|add|remove|support|install|called|named) <word>|,) _ <unmistakable-agent>
            (<name-ends>|!!(<verb> (<determiner>|it)|<thinks>))
        |!<everyday-name> <agent> !<determiner> <opinion> <name-ends>"),
];
