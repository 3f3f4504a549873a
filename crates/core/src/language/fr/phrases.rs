//! French that starts no new task.
//!
//! `grammar/pattern.rs` describes the notation.

use crate::grammar::phrasebook::{Phrases, Rule};

pub(crate) const PHRASES: Phrases = Phrases {
    rules: &[KINDS],
    asides: "euh",
    commands: &[],
    replies: &[],
    plan: &[],
    dispatch: &[],
    dispatch_replies: &[],
    senses: &[],
    verbs: &[],
    letter_names: &[],
};

#[rustfmt::skip]
const KINDS: &[Rule] = &[
    ("chat-phrase", "bonjour|bonsoir|salut|coucou|merci [beaucoup|bien|infiniment] [pour (tout|ton aide|votre aide)]
        |[comment] (ça|ca) va [bien] [aujourdhui]|comment (vas tu|allez vous)|tu vas bien|au revoir
        |(à|a) (demain|plus [tard]|bientôt|bientot)|bonne (nuit|journée|journee|soirée|soiree)|[cest] (parfait|génial
        |genial|super|top|gentil)|bravo|(bon|beau) (travail|boulot)|daccord|tu (mentends|es (là|la))|qui es tu
        |quelle heure est il|quel temps fait il|(désolé|desole|pardon)"),
    ("bare-answer", "(oui|ouais|non|vas y|allez y) [merci]"),
    ("follow-up", "(et|mais|puis|aussi|ensuite|non|pareil|plutôt|plutot) ...|pourquoi [pas|ça|ca]
        |(réessaie|reessaie|réessaye|reessaye|recommence|essaie encore|encore une fois) [...]
        |<word> [<word>] (ça|ca|cela)|<word> (le|la|les)|... (aussi|toujours pas)"),
];
