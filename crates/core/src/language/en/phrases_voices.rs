//! English ways to speak of voices. `phrases_commands.rs` gives them their meanings.

use crate::grammar::phrasebook::Rule;

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    ("voice-language", "english #en|korean #ko"),
    ("voice-gender", "(female|woman|womans|lady) #female|(male|mail|man|mans) #male"),
    ("voice-kind", "<voice-language> <voice-gender>|<voice-gender> [<voice-language>]"),
    ("voice-engine", "<voice> [<voice-kind>|<voice-language>]|<voice-kind> <voice>|<voice-language> <voice>"),
    ("voice-default", "(default|builtin|built in|usual|normal|original) #default [<voice-language>]"),
    ("voice-best", "(better|more natural|natural|neural) [sounding] [<voice-language>]"),
    ("set-voice", "(change|switch|set) [the|your|my] [<voice-language>]
        (voice|speaker|tts|(tts|voice|speech|audio) (backend|back end|engine)) [back] (to|too|two) [a|an|the]"),
    ("change-voice", "<set-voice> (<voice-kind>|<voice-default>|<voice-engine>) [voice|one] [for <voice-language>]
        |(use|(switch|change|go) [back|over] to|back to|(speak|talk) (in|with)) [a|an|the|your]
            (<voice-kind>|<voice-default>|<voice-best>|<voice-engine>) voice [for <voice-language>] [instead|again]
        |use the voice <voice>|try the <voice> voice [again]
        |(tts|voice) (backend|back end) <voice>|reset your voice #default"),
    ("which-voice", "(what|which) voice (is (this|that)|are you (using|speaking with))
        |(what|which) [other] voices (do you have|are there|can you use)|(list|show [me]) (your|the available) voices
        |change your voice|(use|speak (in|with)) (a different|another) voice|/voice|/voices"),
    ("louder", "[speak|talk] [<a-little>] (louder|more loudly)|speak up [<a-little>]
        |[turn] [your] volume up [<a-little>]|turn up your volume|(youre|you are) [<a-little>] too quiet|/louder"),
    ("quieter", "[speak|talk] [<a-little>] (quieter|more quietly)|(speak|talk) [<a-little>] (softer|more softly)
        |not so loud|[turn] [your] volume down [<a-little>]|turn down your volume|lower your (voice|volume)
        |(youre|you are) [<a-little>] too loud|/quieter"),
    ("no-name", "it|that|this|these|those|so|something|anything|everything|nothing|what|how|why|which|when|where|who|if
        |whether|the|a|an|your|my|as|more|less|again|hello|hi|goodbye|sorry|thanks|thank|yes|no|all|each|them|things"),
    ("no-sound", "(a|an|the) <word>|if|though|you|i|we|it|well|soon|much|many|often|needed|before|usual|is|in|part|text|plain
        |json|markdown|yaml|bullets|bullet|output|<word> as"),
    ("a-name", "[the (word|name)] !<no-name> {...}"),
    ("pronounce", "[always] say <a-name> as !<no-sound> {...} [from now on]
        |[always] pronounce <a-name> (as|like) {...} [from now on]
        |(say|pronounce) <a-name> (normally|the (usual|normal) way) [again]
        |forget how (to|you) (say|pronounce) <a-name>
        |/say #typed {...} (as {...}|normally)"),
    ("voice-sample", "(voice|voiced|voices) (sample|clone [sample]|reference)|sample of my voice"),
    ("record-sample", "(record|rerecord|capture|take) (my|a) [new] <voice-sample> [again]|(record|capture) <voice-sample>
        |(clone|claude|cloned) my voice|<voice-sample> (capture|record)|/voice sample"),
    ("cancel-sample", "(cancel|stop|abort) [recording] [the|my] <voice-sample> [recording|capture]
        |<dont> record my voice|voice (clone|sample|reference) cancel|/voice sample cancel"),
    ("sample-status", "do (you|i) have (my|a) <voice-sample>|(is|was) my <voice-sample> (saved|recorded)
        |voice (clone|sample|reference) status|/voice sample status"),
    ("forget-sample", "(forget|delete|erase|remove) my <voice-sample>|/voice sample forget"),
    ("own-voice", "<hesitation>* [yes|yeah|yep] ((it is|its|that is|thats|this is) (mine [to use]|my [own] voice|me)
        |it is) <courtesy>*"),
];
