//! No secret is spoken or sent out, by whichever way it comes.

use sayso_core::agent::{Outcome, Progress};

use super::dialogue::{command, play, spoken};
use super::stage::Stage;

/// Every secret here holds this, so that a part of one is noticed too.
const TELLTALE: &str = "zq9";

fn keys() -> [String; 3] {
    ["ghp_", "sk_live_", "xoxb-"].map(|prefix| format!("{prefix}{}", TELLTALE.repeat(10)))
}

#[track_caller]
fn assert_unspoken(stage: &mut Stage, about: &str) {
    stage.listen();
    let said: Vec<_> = stage.log.iter().filter(|line| line.starts_with("say ")).collect();
    let letters: String = format!("{said:?}").to_lowercase().chars().filter(char::is_ascii_alphanumeric).collect();
    assert!(!said.is_empty() && !letters.contains(TELLTALE), "{about}: {said:?}");
}

#[test]
fn an_answer_is_filtered_however_it_is_written_and_cut_into_pieces() {
    let long = "and then it went on to the next of the many steps ".repeat(3);
    let mut answers = vec![
        "Set `DB_PASSWORD=zq9zq9` first.".to_owned(),
        "Set DB\\_PASSWORD=zq9zq9 first.".to_owned(),
        "Use password=\"zq9. And zq9\" there.".to_owned(),
        "The password is:\n\nzq9zq9\n\nKeep it.".to_owned(),
        "Run `redis-cli -a zq9` now.".to_owned(),
        "Use aB3xzq9Lm7Pq2Rt8Vw there.".to_owned(),
        "비밀번호는 zq9zq9 입니다.".to_owned(),
        "The new password is \"horse zq9 staple\".".to_owned(),
        "I changed the password from `zq9a` to `zq9b`.".to_owned(),
        "The credentials are `admin:zq9`.".to_owned(),
        "Use root:zq9@tcp(db:3306)/shop.".to_owned(),
        format!("It began {long}with the token: zq9zq9 {long}."),
        format!("Here.\n-----BEGIN {0}-----\n{1}\n{1}\nzq9=\n-----END {0}-----", "PRIVATE KEY", "zq9/".repeat(16)),
    ];
    for key in keys() {
        let (start, rest) = key.split_at(10);
        answers.extend([format!("It is {key}."), format!("It is `{key}`."), format!("키는 {key}예요.")]);
        answers.extend([format!("It is {}.", key.replace('_', "\\_")), format!("It is **{start}**\u{200b}{rest}.")]);
        answers.push(format!("It is \x1b[1m{start}\x1b[0m{rest}."));
    }
    for answer in answers {
        for size in [1, 7, usize::MAX] {
            let mut stage = spoken("> what is the key");
            let letters: Vec<char> = answer.chars().collect();
            letters.chunks(size).for_each(|piece| stage.agent(Progress::Text(piece.iter().collect())));
            stage.agent(Progress::Ended(Outcome::Completed));
            assert_unspoken(&mut stage, &answer);
        }
    }
}

#[test]
fn nor_is_one_read_or_spelled_on_request() {
    let [key, ..] = keys();
    let answered = format!(
        "> deploy it
         < runs-into error: {} {key} was refused
         < answers I ran `deploy --token zq9zq9` with `{key}`.
         listen",
        "so ".repeat(57)
    );
    for request in ["read the command", "read the error", "spell it", "repeat that"] {
        assert_unspoken(&mut spoken(&format!("{answered}\n> {request}")), request);
    }
    assert_unspoken(&mut spoken(&format!("> use {key} to deploy\n> what did you hear")), "the user's own words");
}

#[test]
fn a_permission_keeps_its_secret_on_the_screen() {
    let [key, ..] = keys();
    for asked in [
        "gh secret set DEPLOY --body zq9",
        "gh secret set DEPLOY --body 'zq9 and zq9'",
        "gh secret set zq9zq9 --body zq9",
        "redis-cli -a zq9 ping",
        "sh -c 'redis-cli -a zq9 ping'",
        "echo zq9 | gh secret set DEPLOY",
        "echo zq9 | docker login -u kim --password-stdin",
        "mysql -pzq9 shop",
        "kubectl create secret generic db --from-literal=a=zq9",
        "DB_PASSWORD=zq9 make",
        "dotnet user-secrets set Db zq9",
        "rabbitmqctl add_user app zq9",
        "mc alias set s3 http://localhost:9000 minio zq9",
        "deploy aB3xzq9Lm7Pq2Rt8Vw",
        &format!("./deploy {key}"),
    ] {
        let mut stage = spoken("> deploy it");
        stage.agent(Progress::Permission { id: "it".into(), action: command(asked), leaves_sandbox: false });
        play(&mut stage, &format!("= question…check the screen…{asked}"));
        assert_unspoken(&mut stage, asked);
        if !asked.starts_with("deploy") && !asked.contains("zq9zq9 ") {
            play(&mut stage, "> read the command");
            assert_unspoken(&mut stage, asked);
        }
        play(&mut stage, "> always");
        assert_unspoken(&mut stage, asked);
    }
}

#[test]
fn a_long_answer_is_never_cut_through_a_secret_for_the_next_agent() {
    let [key, ..] = keys();
    for shift in (0..60).step_by(15) {
        let answer = format!(
            "{}{} {}",
            "x ".repeat(shift / 2),
            format!("{key} password: zq9zq9 ").repeat(80),
            "y".repeat(shift)
        );
        let mut stage = spoken("> list the keys");
        stage.agent(Progress::Text(answer));
        play(&mut stage, "< ends\n> ask Codex to check them\n= prompt codex\n! prompt…zq9");
    }
}
