//! Long requests: dictated, or said with pauses for thought.

use super::dialogue::{spoken, typed};

#[test]
fn nothing_is_sent_until_the_user_says_so() {
    for [begin, delete, read, send] in [
        ["I'll dictate.", "Delete that sentence.", "Read it back.", "Okay, send it."],
        ["받아 적어 줘.", "그 문장 지워.", "다시 읽어 줘.", "보내 줘."],
    ] {
        spoken(&format!(
            ">> {begin}
             listen
             >> The cart is slow. Add a cache.
             wait 60
             ! prompt
             >> Undo that.
             ! tree
             >> {delete}
             = say Deleted: Undo that.
             listen
             >> Keep the old API.
             >> {read}
             listen
             = say The cart is slow.
             = say Keep the old API.
             >> {send}
             = prompt claude: The cart is slow. Add a cache. Keep the old API.
             < ends
             wait 10
             >> Send it.
             = prompt claude: Send it."
        ));
    }
}

#[test]
fn it_can_begin_and_end_within_a_breath() {
    typed(
        "> I'll dictate. Ask Codex to add a cache.\n! prompt\n> Keep the API. Send it.\n= prompt codex: …add a cache. Keep the API",
    );
    typed(
        "> I'll dictate\n> build the mail and then send it\n! prompt\n> one more\n> delete that sentence\n> send\n= prompt claude: build the mail and then send it\n! prompt…more",
    );
    spoken(
        "> I'll dictate\n> Add a cache.\nlisten\n>> send it ✂\n! prompt\n> stop\n> send it\n= prompt claude: Add a cache.\n! prompt…stop",
    );
    typed("> I'll dictate\n> send it\n= say Nothing is dictated\n! prompt");
}

#[test]
fn what_was_dictated_is_never_lost() {
    typed(
        "> I'll dictate\n> Add a cache.\nrestart\n= question Confirm…Add a cache\n> yes\n= prompt claude: Add a cache.",
    );
    typed(
        "> I'll dictate\n> Add a cache.\n> cancel the dictation\n= note …Add a cache.\n> fix it\n= prompt claude: fix it",
    );
}

#[test]
fn a_stop_and_an_answer_still_get_through() {
    let dictating = "> fix the build\n> I'll dictate\n> Add a cache.\n";
    typed(&format!("{dictating}> stop\n= cancel claude\n> send it\n= prompt claude: Add a cache."));
    typed(&format!(
        "{dictating}< asks make\n> Keep the API.\n! resolved\n> yes\n= allow make\n> send it\n= say I've queued"
    ));
}

#[test]
fn pauses_for_thought_leave_one_request_and_no_notice() {
    spoken(
        ">> The cart is slow.
         wait 1
         >> Add a cache.
         wait 2.5
         >> Make it expire in an hour.
         ! say
         ! steer
         wait 2.5
         >> Also keep the old API.
         = prompt claude: …The cart is slow. Add a cache. Make it expire in an hour. Also keep the old API.
         ! say
         ! steer",
    );
}

#[test]
fn a_phone_call_is_not_taken_down() {
    typed(
        "> I'll dictate\n> Add a cache.\n> hold on, phone call\n= say Not listening\n> send it\n= prompt claude: Add a cache.\n! prompt…phone",
    );
}

#[test]
fn an_abbreviation_ends_no_sentence() {
    typed(
        "> I'll dictate\n> Add a cache. Use a store, e.g. Redis.\n> delete that sentence\n> send it\n= prompt claude: Add a cache.\n! prompt…store",
    );
}
