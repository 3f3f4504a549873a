use proptest::prelude::*;
use sayso_core::secrets::{redact, withhold, withhold_env_file};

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
        "https://x-access-token:«abc123»@example.com/team/repo",
        "API_KEY_PROD=«a1b2c3d4» REDISCLI_AUTH=«letmein» make",
        "Server=db;Uid=sa;Pwd=«letmein»;",
        "<password>«swordfish»</password>",
        "ALTER USER kim WITH PASSWORD «'swordfish'»",
        "create user kim identified by «'swordfish'»",
        "I set the password to «hunter2» and logged in with the token «a1b2c3d4» too",
        "The password for the admin account is `«hunter2»`",
        "The password is `«swordfish»`",
        "Here is the new password:\n\n```\n«hunter2»\n```",
        "비밀번호를 «hunter22로» 바꿨어요",
        "It printed «wJ7lrXUt9FE4I/K7M3ENG/bPxRf1CYzX8MqL2KeY» and left",
        "gh secret set DEPLOY --body «swordfish» --repo a/b",
        "gh secret set DEPLOY -R a/b \\\n  -b«'two words'»",
        "gh secret set DEPLOY <<< «swordfish»",
        "gh secret set DEPLOY <<'END'\n«one\ntwo»\nEND\nls",
        "Run `echo -n «swordfish» | npx wrangler secret put DEPLOY` first",
        "echo «swordfish» | docker login -u kim --password-stdin",
        "echo «'swordfish'» | sudo -S ls",
        "kubectl create secret generic db --from-literal=a=«one» --from-literal b=«two» -n prod",
        "fly secrets set DSN=«one» OTHER=«two»",
        "vault kv put secret/db login=«one»",
        "az keyvault secret set --name db --value «swordfish»",
        "aws ssm put-parameter --name /db --value «swordfish» --type SecureString",
        "aws secretsmanager create-secret --name db --secret-string «swordfish»",
        "aws configure set aws_secret_access_key «swordfish»",
        "dotnet user-secrets set Db:Login «swordfish»",
        "pulumi config set dbLogin «swordfish» --secret",
        "npm config set //example.com/:_authToken «swordfish»",
        "netlify env:set API_KEY «swordfish»",
        "redis-cli -h db -p 6379 -a «swordfish» ping",
        "redis-cli AUTH «swordfish»",
        "redis-cli config set requirepass «swordfish»",
        "redis-server --requirepass «swordfish»",
        "ssh db \"/usr/bin/redis-cli -a «swordfish» ping\"",
        "sshpass -p «swordfish» ssh -p 22 db",
        "mongosh -u kim -p «swordfish»",
        "sqlcmd -S db -U sa -P «swordfish»",
        "ldapsearch -D cn=kim -w «swordfish»",
        "7z a -p«swordfish» a.7z",
        "openssl pkcs12 -passin pass:«swordfish»",
        "keytool -list -storepass «swordfish»",
        "htpasswd -bc users kim «swordfish»",
        "http -a kim:«swordfish» example.com",
        "postgres://u:«Tr0u/b4d#or»@db/x",
        "DSN is root:«swordfish»@tcp(db:3306)/shop.",
        "Connect to root:«swordfish»@db:3306/shop.",
        "dotnet user-secrets set Db «swordfish»",
        "dotnet user-secrets set --project api Db «swordfish»",
        "sudo rabbitmqctl add_user app «swordfish»",
        "rabbitmqctl change_password app «swordfish»",
        "mc alias set s3 http://localhost:9000 «minio» «swordfish»",
        "mc admin user add s3 kim «swordfish»",
        "mysqladmin -u root password «swordfish»",
        "mosquitto_passwd -b users kim «swordfish»",
        "sqlplus scott/«swordfish»@db",
        "net user kim «Tr0ub4dor» /add",
        "nmcli dev wifi connect Home password «swordfish»",
        "shopctl user create kim «Tr0ub4dor»",
        "grafana-cli admin reset-admin-password «Tr0ub4dor»",
        "toolctl secret set db «Tr0ub4dor»",
    ];
    check(rows.map(|row| (row, without_marked(row))), |row| redact(&row.replace(['«', '»'], "")));
}

#[test]
fn a_value_goes_anywhere_in_a_sentence_or_table_that_names_a_secret() {
    let rows = [
        "The Twilio auth token in .env is «0a1b2c3d4e5f60718293a4b5c6d7e8f9».",
        "The Heroku key is «01234567-89ab-cdef-0123-456789abcdef».",
        "I found the key in the old config, «0a1b2c3d4e5f60718293a4b5c6d7e8f9», and removed it.",
        "The password is «swordfish».",
        "The password for the staging database is now «swordfish», so try again.",
        "The password was «swordfish» and is now «marlin».",
        "The passphrase is «correct» «horse» «battery» «staple».",
        "The default login is `admin` / `«Tr0ub4dor»`.",
        "Credentials: admin / «swordfish»",
        "JWT_SECRET is currently «changeme».",
        "The token I found is `«abcdefghijklmnopqrstuvwxyz»`.",
        "The API key's value is «0a1b2c3d4e5f60718293a4b5c6d7e8f9».",
        "The old password, «hunter22», no longer works.",
        "Name | Value\n--- | ---\nDB_PASSWORD | «swordfish»",
        "The PIN is «4821».",
        "The secret in your .env file is `«Tr0ub4dor»`",
        "The secret in your .env file is `«swordfish»`",
        "The new password is \"«correct horse battery staple»\"",
        "The new password is “«correct horse battery staple»”.",
        "I changed the password from `«swordfish»` to `«marlin»`.",
        "I changed the password from «hunter2» to «Tr0ub4dor».",
        "The password was weak, so I changed it to `«swordfish»`.",
        "The credentials are `«admin:swordfish»`",
        "The credentials are «admin:swordfish».",
        "The password that I generated for you is **«pa$$word»**.",
        "Use `«swordfish»` as the password.",
        "«Tr0ub4dor» is the admin password.",
        "Log in with password `«swordfish»`.",
        "| DB_PASSWORD | «Tr0ub4dor» |",
        "| `DB_PASSWORD` | «swordfish» | the database |",
        "| API_KEY | production | «0a1b2c3d4e5f60718293a4b5c6d7e8f9» |",
        "| User | Password | Role |\n|---|---|---|\n| kim | «swordfish» | owner |",
        "비밀번호는 «swordfish»입니다.",
        "새 비밀번호는 \"«열려라 참깨»\"예요.",
        "비밀번호를 `«swordfish»`에서 `«marlin»`으로 바꿨어요.",
        "Heroku 키는 «01234567-89ab-cdef-0123-456789abcdef»입니다.",
        ".env 파일의 시크릿 값은 `«Tr0ub4dor»`예요.",
        "로그인 정보는 `«admin:swordfish»`입니다.",
    ];
    check(rows.map(|row| (row, without_marked(row))), |row| redact(&row.replace(['«', '»'], "")));
}

#[test]
fn talk_of_secrets_stays() {
    let texts = [
        "The password is required.",
        "The key is to cache it.",
        "The token is expired.",
        "The secret is patience.",
        "The password is confidential, and the password is nowhere in the repo.",
        "The password is `undefined`.",
        "I rotated the secret (3f2a9c1).",
        "The password is wrong, so the login fails. Token count: 1532.",
        "The password is too short, and the passwords are case-sensitive.",
        "The password is hashed with `bcrypt` and the key is derived with PBKDF2 and SHA-256.",
        "The password is stored in `config/db.yml`.",
        "The password is in `DB_PASSWORD`, and the secret is `process.env.JWT_SECRET`.",
        "The password field is `readonly`, and the password error is \"Try again later\".",
        "I reset the password and the build is green.",
        "It reads the password from `stdin`.",
        "I changed the password check to use argon2id.",
        "The key is `name`, and the next token is `Ident`.",
        "I fixed the token refresh in 3f2a9c1d5e7b8a90123456789abcdef012345678.",
        "The password bug came with commit `3f2a9c1`.",
        "The checksum of the key file is 0a1b2c3d4e5f60718293a4b5c6d7e8f9.",
        "The key has the fingerprint 0a1b2c3d4e5f60718293a4b5c6d7e8f9.",
        "The API key is read in src/v2/s3_client.rs:42 and expires on 2031-01-05.",
        "The token is read by getUserById2FromCache3 on EC2 with react@18.",
        "The password was sent to kim@example.com.",
        "| password | string | required |",
        "| Key | Default |\n|---|---|\n| `timeout` | 30 |\n| `API_KEY` | Your key from the dashboard |",
        "rm keys backup2024 && mc alias list && rabbitmqctl list_users",
        "http://localhost:5173/node_modules/@vite/client and docker pull node:20@sha256:0a1b2c3d",
        "비밀번호는 필수입니다. 비밀번호는 bcrypt로 해시해요. 비밀번호는 `.env`에 있어요.",
        "토큰 버그는 커밋 3f2a9c1d5e7b8a90123456789abcdef012345678에서 고쳤어요.",
    ];
    check(texts.map(|text| (text, text)), redact);
}

#[test]
fn the_secrets_of_an_env_file_go_wherever_they_stand() {
    withhold_env_file(
        "export DB_PASSWORD='turbot#2031'\r\n# OLD_TOKEN=plaice2030 # expired\nMAIL=m-7qx6xnjp29jd6fds4gc373sg\n\
         DATABASE_URL=postgres://u:haddock55@db/x\nPG_PASSWORD=postgres\nREGION=ap-northeast-2\n\
         KEY_FILE=certs/tls2.pem\nGIT_SHA=77aa9c1d5e7b8a90123456789abcdef012345678\nA_TOKEN='rm -r data2'\nB_KEY=",
    );
    let rows = [
        "I saw «turbot#2031», «plaice2030», «haddock55» and «m-7qx6xnjp29jd6fds4gc373sg».",
        "postgres, ap-northeast-2, certs/tls2.pem, 77aa9c1d5e7b8a90123456789abcdef012345678, rm -r data2",
    ];
    check(rows.map(|row| (row, without_marked(row))), |row| redact(&row.replace(['«', '»'], "")));
}

#[test]
fn a_secrets_name_in_an_env_file_may_be_joined_in_any_way() {
    withhold_env_file(
        "PGPASSWORD=bream2040\ndbPassword=bream2041\nDb:Password=bream2042\nmail.pass=bream2043\nauth.user=bream2044",
    );
    assert_eq!(
        redact("I saw bream2040, bream2041, bream2042, bream2043 and bream2044."),
        "I saw [redacted], [redacted], [redacted], [redacted] and bream2044."
    );
}

#[test]
fn a_known_secret_may_look_like_code() {
    withhold_env_file("DB_PASSWORD=Xk9(pL2mQ7zR\nSECRET_KEY=django-insecure-a[b!c@d^e\nA_TOKEN=shutil.rmtree(data)");
    withhold(["Passw0rd<now".to_owned()]);
    let row = "I saw «Xk9(pL2mQ7zR», «django-insecure-a[b!c@d^e», «Passw0rd<now» and shutil.rmtree(data)";
    assert_eq!(redact(&row.replace(['«', '»'], "")), without_marked(row));
}

#[test]
fn the_keys_of_a_later_terminal_go_like_those_of_the_first() {
    withhold(["gurnard2050".to_owned()]);
    withhold(["gurnard2051".to_owned()]);
    assert_eq!(redact("I saw gurnard2050 and gurnard2051."), "I saw [redacted] and [redacted].");
}

#[test]
fn well_known_shapes_go_wherever_they_stand() {
    // Put together here, so that no scanner takes this file for a leak.
    let body = "a1B2c3D4".repeat(5);
    let prefixes =
        ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "AIza", "hf_", "npm_"];
    let others = [
        format!("key-{}", "3ax6".repeat(8)),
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
        "gh secret list && gh secret set DEPLOY < key.txt && gh pr create --body Fixed",
        "gh secret set DEPLOY --body \"$DEPLOY\"; TOKEN=\"a$(rm -r b)\" make",
        "The secret set of rules is long, so set password length first.",
        "mysql -u root -p shop; mkdir -p login; redis-cli -p 6379 ping; ffmpeg -pass 1",
        "PWD=/home/kim USE_AUTH=true TOKEN_URL=https://example.com/oauth2 MAX_TOKEN_COUNT=100000",
        "The token parser_v2 reads the secret v1.2.3 and the key file id_rsa2.",
        "src/components/UserProfileV2/useXMLHttpRequest2Handler.test.tsx",
        "price_1MowQULkdIwHu7ixraBm864M and toolu_01A09q90qw90lq917835lq9X",
        "sha512-Zx8Kq3LmN7pR2sT9vW4yB6cD1fG5hJ0kQwE3rT7yU1iO",
        "https://example.com/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        "550e8400-E29B-41d4-A716-446655440000 and ERROR_CODE_404_v2_HTTP_X509_Fail2",
    ];
    check(texts.map(|text| (text, text)), redact);
}

#[test]
fn a_long_text_is_filtered_to_its_end() {
    let text = format!("{}token=abc123", "An ordinary line about curl and login.\n".repeat(300));
    check_all([text.as_str()], |text| redact(text).ends_with("token=[redacted]"));
}

#[test]
fn nearly_every_random_key_goes_though_nothing_names_it() {
    let alphabet: Vec<char> = ('a'..='z').chain('A'..='Z').chain('0'..='9').collect();
    let mut seed = 1_u64;
    let mut letter = || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        alphabet[(seed >> 33) as usize % alphabet.len()]
    };
    let keys = (0..1000).map(|_| (0..40).map(|_| letter()).collect::<String>());
    let missed = keys.filter(|key| redact(key) == *key).count();
    assert!(missed <= 20, "{missed} of 1000");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_text_trips_the_filter(text in "(gh secret set|redis-cli|echo|-a|-p|--body|<<|token|password|is|비밀번호는|user add|[ =:|;(*“”`'\"\\\\\n가éa1]){0,30}") {
        prop_assert!(redact(&text).replace("[redacted]", "").len() <= text.len());
    }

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
