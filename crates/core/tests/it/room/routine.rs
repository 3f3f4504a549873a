//! The offer to get on with routine work.

use super::dialogue::{spoken, typed};

const OFFERED: &str = "> fix the bug
    < asks-to-edit cart.py
    = question Permission q1: Claude wants to edit cart.py. Shall I let it?
    > yes
    < asks pytest
    = question Permission q2: Run pytest and skip routine questions? [routine yes always no]";

#[test]
fn a_yes_to_the_offer_lasts_for_the_task() {
    typed(&format!(
        "{OFFERED}
         > yes
         = allow pytest
         = note For this task I allow edits, builds
         ! effect Grant
         < asks-to-edit tax.py
         = allow tax.py
         < asks ruff check . && make test && git commit -am wip
         = allow ruff
         > what have I allowed?
         = say For this task I allow edits, builds
         < answers Done.
         > fix the other bug
         < asks pytest
         = question Permission q3: Claude wants to run pytest. Shall I let it?"
    ));
}

#[test]
fn what_is_destructive_unknown_or_reaches_outside_is_still_asked_about() {
    let commands = "rm cart.py; git push; git pull; git reset --hard; npm install left-pad; pip install x; curl example.com; make deploy
        ; cargo run; python3 mail.py; gh pr view 1; cp a ../b; cat /etc/passwd; pytest && git push; pytest $(cat args); touch .git/hooks/x";
    for command in commands.split(';').map(str::trim) {
        typed(&format!("{OFFERED}\n> yes\n< asks {command}\n= question\n! allow"));
        typed(&format!("> fix it\n< asks pytest\n> yes\n< asks {command}\n= question\n! question…routine"));
    }
    for other in ["asks-to-edit /etc/hosts", "asks-to-edit .mcp.json", "asks-to-leave pytest"] {
        typed(&format!("{OFFERED}\n> yes\n< {other}\n= question\n! allow"));
    }
}

#[test]
fn it_can_be_declined_and_is_made_once() {
    for answer in [
        "> just this once",
        "> yes, only this one",
        "> 이번만",
        "> yes this time",
        "> yes, but keep asking me",
        "> 네 근데 계속 물어봐",
        "> yes, run the tests",
        "press yes",
    ] {
        typed(&format!(
            "{OFFERED}\n{answer}\n= allow pytest\n< asks pytest\n= question…Shall I let it?\n> yes\n< asks pytest\n= question"
        ));
    }
    typed(&format!("{OFFERED}\n> no\n= deny pytest\n< asks-to-edit a.py\n= question"));
}

#[test]
fn a_yes_before_the_offer_was_heard_allows_nothing() {
    spoken(">> fix it\nwait 5\n< asks pytest\nlisten\n>> yes\n< asks pytest\nwait 1.2\n>> yes go ahead\n! allow");
}

#[test]
fn it_can_be_kept_listed_and_revoked() {
    for keep in ["Always work like that here.", "여기서는 항상 그렇게 해"] {
        typed(&format!(
            "{OFFERED}
             > yes
             < answers Done.
             > {keep}
             = effect Grant([Routine])
             = say From now on, in this project, I'll allow edits, builds
             > fix the other bug
             < asks pytest
             = allow pytest
             > what have I allowed?
             = say In this project I always allow edits, builds
             > forget what I allowed
             = effect Revoke([Routine])
             < asks pytest
             = question"
        ));
    }
    typed(&format!("{OFFERED}\n> always work like that here\n= effect Grant([Routine])\n= allow pytest"));
}

#[test]
fn it_is_not_kept_unasked_for_someone_who_never_agreed_to_it() {
    let asked = "> always work like that here\n= question Confirm…I would not ask about edits\n! effect Grant";
    typed(&format!("{asked}\n> yes\n= effect Grant([Routine])"));
    typed(&format!("{asked}\n> fix the login bug\n= resolved withdrawn\n= prompt claude"));
    spoken(&format!("{OFFERED}\n> yes\nlisten\n>> always work like that here ✂\n! effect Grant"));
}

#[test]
fn the_offer_is_brief_only_if_that_leaves_nothing_out() {
    let second = "> fix it\n< asks pytest\n> yes\n";
    typed(&format!(
        "{second}< asks-to-edit cart.py\n= question Permission q2: Edit cart.py and skip routine questions?"
    ));
    typed(&format!(
        "{second}< asks pytest > log.txt\n= question…It writes to log.txt. Shall I let it, and skip routine"
    ));
    typed(&format!(
        "> 한국어로 말해\n{second}< asks-to-edit cart.py\n= question Permission q2: cart.py…수정하고 일상적인 질문은"
    ));
}

#[test]
fn it_can_be_taken_in_its_own_words() {
    for answer in ["yes, skip the questions", "sure, skip them", "네 질문은 생략해"] {
        typed(&format!("{OFFERED}\n> {answer}\n= allow pytest\n< asks-to-edit tax.py\n= allow tax.py"));
    }
}
