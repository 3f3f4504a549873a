use proptest::prelude::*;
use sayso_core::secrets::redact;

use crate::table::{check, check_all, seeded};

#[test]
fn the_value_goes_and_its_name_stays() {
    // Each row marks its secret with «».
    let rows = [
        "push failed with token=«abc123» today",
        "export GITHUB_TOKEN=«abc» && make",
        "STRIPE_KEY=«wxyz» DB_PASS=«letmein» npm start",
        "PGPASSWORD=«'two words'» psql",
        "password=«\"never closed»",
        r#"{"apiKey": «"abcdef"», "user": "kim"}"#,
        r#"{\"password\":«\"swordfish\"»}"#,
        "db:\n  password: «swordfish»\n  port: 5432",
        "password: «correct-horse-battery»",
        "aws_secret_access_key = «wJalr/K7MDENG+bPx9»",
        "let secret = «\"open sesame\"»;",
        "**API key:** `«a1b2c3d4»`",
        "login --token «abc» --verbose",
        "login --api-key=«abc» --client-secret «'x y'»",
        "mysql -u root -p«hunter2» shop",
        "docker login -u kim -p «hunter2» host",
        "curl -u kim:«hunter2» https://example.com",
        "curl -H 'Authorization: Bearer «abc»' x",
        "Authorization: Basic «a2ltOnB3»",
        "Authorization: «9f8e7d6c»",
        "X-Api-Key: «k3y»",
        "Cookie: «sid=1; theme=dark»",
        "send Bearer «a1.b2.c3» along",
        "postgres://kim:«p@ss:word»@db.example.com/shop",
        "redis://:«hunter2»@localhost",
        "https://«0123456789abcdefghijklmn»@example.com/repo.git",
        "https://example.com/a?access_token=«abc»&page=2&sig=«xyz»",
        "https://discord.com/api/webhooks/123/«abcdefghijklmnopqrst»",
        "The password is «hunter2» for now",
        "비밀번호는 «hunter22» 입니다",
        "user: kim, password: «swordfish», port: 1",
    ];
    check(rows.map(|row| (row, without_marked(row))), |row| redact(&row.replace(['«', '»'], "")));
}

#[test]
fn well_known_shapes_go_wherever_they_stand() {
    // Put together here, so that no scanner takes this file for a leak.
    let body = "a1B2c3D4".repeat(5);
    let prefixes =
        ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "hf_", "npm_"];
    let others = [
        format!("AKIA{}", "A1".repeat(8)),
        format!("eyJ{body}.eyJ{body}.{body}"),
        format!("M{}.abcdef.{body}", &body[..24]),
        format!("-----BEGIN RSA {0}-----\nProc-Type: 4\n{body}\nab==\n-----END RSA {0}-----", "PRIVATE KEY"),
        format!("-----BEGIN {}-----\n{body}\n{body}", "PRIVATE KEY"),
    ];
    let keys: Vec<String> = prefixes.iter().map(|prefix| format!("{prefix}{body}")).chain(others).collect();
    check(keys.iter().map(|key| (key, "I found ([redacted]), 키[redacted]를")), |key| {
        redact(&format!("I found ({key}), 키{key}를"))
    });
}

#[test]
fn prose_code_hashes_and_paths_stay() {
    let texts = [
        "The token expired, so I reset the password and rotated the API key.",
        "Check the token: it has expired.",
        "The token is 32 bytes long, and the secret is stored in a vault.",
        "Pass the --token flag, or use --password-stdin instead.",
        "It uses Bearer authentication and Basic auth.",
        "Fixed in 3f2a9c1d5e7b8a90123456789abcdef012345678.",
        "See src/auth/token.rs:42 and ~/.ssh/id_ed25519.pub.",
        "max_tokens=4096, input_tokens: 120",
        "let token = lexer.next();",
        "if token == other { Token::Ident }",
        "fn login(password: &str, token: Option<String>)",
        "    password: String,",
        "export API_KEY=$API_KEY TOKEN=<your-token>",
        "the task-management-dashboard-component and sk-learn",
        "git@example.com:team/repo.git and http://localhost:3000/@kim",
        "sorted(rows, key=len), monkey=3, bypass=true",
        "토큰이 만료돼서 비밀번호를 바꿨어요.",
    ];
    check(texts.map(|text| (text, text)), redact);
}

#[test]
fn a_long_text_is_filtered_to_its_end() {
    let text = format!("{}token=abc123", "An ordinary line about curl and login.\n".repeat(300));
    check_all([text.as_str()], |text| redact(text).ends_with("token=[redacted]"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_assigned_value_never_survives(
        before in "[a-z가-힣.,:()\\n ]{0,30}",
        name in "(token|API_KEY|db_password|--secret|clientSecret)(=|: | = )",
        value in "[A-Za-z]{4}[0-9][A-Za-z0-9/+_-]{6,20}",
    ) {
        let filtered = redact(&format!("{before} {name}{value} end"));
        prop_assert!(!filtered.contains(&value[5..]), "{filtered}");
        prop_assert_eq!(redact(&filtered), filtered);
    }
}

fn without_marked(row: &str) -> String {
    row.split(['«', '»']).step_by(2).collect::<Vec<_>>().join("[redacted]")
}
