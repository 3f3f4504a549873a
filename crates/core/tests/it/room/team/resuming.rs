//! A run that goes on from its board.

use super::{DEVELOPING, VERIFYING, team};

#[test]
fn after_a_crash_it_asks_and_goes_on_from_the_board() {
    team(&format!(
        "{VERIFYING}
        restart
        = question Confirm…add a logout button
        ! prompt
        > yes
        = carry before forward
        = check make test
        = prompt claude (read-only): You are the verifier…it logs out…+new
        ! checkpoint
        ! board user
        < answers PASS
        = board sayso * ending: passed
        restart
        ! question"
    ));
}

#[test]
fn a_stopped_run_takes_remarks_and_can_be_resumed_after_other_work() {
    team(&format!(
        "{DEVELOPING}
        > stop
        > write the release notes
        < answers Written.
        > tell the team to use the red icon
        = say That's on the board, for when
        > resume the team
        = carry before forward
        = prompt claude: …You are the developer…it logs out…use the red icon"
    ));
}
