use super::Lexicon;

#[rustfmt::skip]
pub(super) const LEXICON: Lexicon = Lexicon {
    dangling: &[
        "and", "or", "but", "because", "although", "unless", "whereas", "whether", "if", "nor", "than", "except",
        "and then", "and also", "so that", "such as", "as well as", "make sure", "but not", "and not",
        "um", "umm", "uh", "uhh", "er", "erm", "uhm", "i mean", "let's", "let me think", "let me see",
        "the", "a", "an", "my", "your", "our", "their", "its", "every", "whose", "very",
        "i", "we", "they", "i'm", "i'd", "i'll", "we're", "we'll", "it's", "there's",
        "can you", "could you", "would you", "will you", "i want", "i need", "i'd like",
    ],
    stranded: &[
        "to", "of", "with", "for", "from", "at", "into", "onto", "about", "as", "via", "between", "without",
        "until", "towards", "toward", "which", "called", "named", "using",
    ],
    leaning: &[
        "in", "on", "by", "so", "then", "also", "like", "is", "are", "was", "were", "be", "been", "has", "have",
        "should", "would", "could", "can", "will", "must", "might", "when", "while", "where", "after", "before",
        "since", "just", "maybe", "well", "actually", "hmm", "some", "any", "each", "dot", "slash", "underscore",
        "dash",
    ],
    dangling_suffixes: &[],
    leaning_suffixes: &[],
    closing_suffixes: &[],
    idioms: &[
        "go on", "carry on", "hold on", "hang on", "move on", "going on", "it on", "them on", "verbose on", "now on",
        "so on", "log in", "sign in", "logged in", "signed in", "it in", "them in", "think so", "do so", "say so",
        "as well", "as is", "it is", "they are", "you can", "as before", "option a", "plan a",
    ],
    openers: &["if", "when", "whenever", "once", "unless", "although", "because", "since", "while", "before", "after"],
    refusals: &[
        "no", "nope", "no thanks", "no thank you", "no don't", "don't do that", "don't do it", "deny", "stop",
        "stop it", "stop that", "stop talking", "cancel", "cancel that", "abort", "wait", "hold on", "be quiet",
    ],
    style: "Two of the three tests have passed.",
    answers: &["No", "Yes", "Confirm", "Always"],
    misheard_answers: &[("now", "No."), ("know", "No."), ("note", "No."), ("noh", "No.")],
    sign_offs: &[
        "you", "thank you for watching", "thanks for watching", "thank you so much for watching",
        "thank you very much for watching", "thank you for listening", "thanks for listening", "please subscribe",
        "like and subscribe", "please like and subscribe", "subscribe to my channel", "please subscribe to my channel",
        "don't forget to subscribe", "don't forget to like and subscribe", "see you in the next video",
        "i'll see you in the next video", "subtitles by the amara org community",
    ],
    phantoms: &["thank you", "thanks", "thank you very much", "bye", "bye bye", "so", "oh", "the end", "i'm sorry"],
    sounds: &[
        "music", "singing", "humming", "whistling", "applause", "clapping", "cheering", "laughter", "laughs",
        "laughing", "chuckles", "giggles", "cough", "coughs", "coughing", "sneezes", "sneezing", "sniffs", "sniffing",
        "sniffles", "sighs", "sigh", "gasps", "groans", "grunts", "yawns", "breathing", "inhales", "exhales", "throat",
        "crying", "screams", "screaming", "inaudible", "unintelligible", "indistinct", "mumbles", "mumbling",
        "muffled", "whispers", "whispering", "speaking", "speaks", "speech", "foreign", "chatter", "chattering",
        "crosstalk", "noise", "noises", "sound", "sounds", "beep", "beeps", "beeping", "buzzing", "buzzer", "ringing",
        "rings", "chimes", "dings", "click", "clicks", "clicking", "clacking", "typing", "tapping", "knocking", "bang",
        "thud", "slams", "creaks", "creaking", "rustling", "footsteps", "wind", "blowing", "rain", "thunder", "siren",
        "revving", "barks", "barking", "meows", "chirping",
    ],
    silences: &["blank audio", "silence", "pause", "no audio"],
    qualifiers: &["only", "just", "not", "no", "never", "don't", "all", "this", "that", "it", "please", "yes"],
};
