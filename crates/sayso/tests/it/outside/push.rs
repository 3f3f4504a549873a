use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use super::fake::{Call, Fake, NEVER, Reply};
use super::{chat_with, shown};
use crate::desk::{Desk, assert_has, eventually};

const TOPIC: [(&str, &str); 1] = [("NTFY_TOPIC", "my-topic")];
const KEYS: [(&str, &str); 2] = [("PUSHOVER_USER", "good-user"), ("PUSHOVER_TOKEN", "good-app")];

fn ntfy(call: &Call) -> Reply {
    let message = call.json["message"].as_str().unwrap_or_default();
    if call.route != "POST /" || call.json["topic"].is_null() {
        (400, json!({"code": 40009, "http": 400, "error": "invalid request: topic invalid"}))
    } else if message.len() >= 4096 || call.json.to_string().len() > 8192 {
        (413, json!({"code": 41303, "http": 413, "error": "JSON body too large"}))
    } else {
        (200, json!({"id": "hwQ2YpKdmg", "time": 1, "event": "message", "message": message}))
    }
}

fn pushover(call: &Call) -> Reply {
    let within = |name, limit| call.field(name).chars().count() <= limit;
    let fault = match () {
        () if call.route != "POST /1/messages.json" => "no such resource",
        () if call.field("token") != "good-app" => "application token is invalid",
        () if call.field("user") != "good-user" => "user identifier is invalid",
        () if call.field("message").is_empty() => "message cannot be blank",
        () if !(within("message", 1024) && within("title", 250) && within("url", 512)) => "too long",
        () => return (200, json!({"status": 1, "request": "647d2300"})),
    };
    (400, json!({"status": 0, "errors": [fault], "request": "5042853c"}))
}

/// Has the end of every task at that desk pushed to a fake.
pub fn ntfy_for(desk: &Desk) -> Fake {
    let (fake, settings) = (Fake::new(ntfy), std::fs::read_to_string(desk.home.join("config.toml")).unwrap());
    desk.configure(&format!("{settings}\n[push]\nservice = 'ntfy'\nurl = '{}'\ntask_after = 0\n", fake.url));
    std::fs::write(desk.home.join("credentials.toml"), "NTFY_TOPIC = 'my-topic'").unwrap();
    fake
}

fn desk(service: &str, url: &str, more: &str) -> Desk {
    Desk::new(&format!("[push]\nservice = '{service}'\nurl = '{url}'\ntask_after = 0\ndebounce = 3600\n{more}"))
}

#[test]
fn an_ending_is_pushed_without_secrets_once_for_each_body_and_until_notify_off() {
    let fake = Fake::new(ntfy);
    let desk = desk("ntfy", &fake.url, "");
    let mut chat = chat_with(&desk, &[TOPIC[0], ("NTFY_TOKEN", "tk_mine")]);
    desk.script(json!({"say": format!("Deployed with token=abc123 today. {}", "배포했어요. ".repeat(900))}));
    chat.turn("deploy it");
    chat.turn("deploy it again");
    desk.script(json!({"crash": true}));
    chat.turn("write the docs");
    chat.turn("notify off");
    desk.script(json!({"say": "Unheard."}));
    chat.turn("rename the module");
    fake.call(1);
    assert!(chat.finish().success());

    let [finished, failed] = &fake.calls()[..] else { panic!("{:#?}", fake.calls()) };
    assert_eq!((&finished.json["topic"], finished.header("authorization")), (&json!("my-topic"), "Bearer tk_mine"));
    assert_eq!(finished.json["title"], "Claude finished in project");
    assert_has(&finished.json["message"], "Deployed with token=[redacted] today. 배포");
    assert_eq!((&failed.json["title"], &failed.json["priority"]), (&json!("Claude failed in project"), &json!(4)));
    assert!(!chat.texts("note").concat().contains("push"));
    assert_has(std::fs::read_to_string(desk.home.join("config.toml")).unwrap(), "notify = \"off\"");
}

#[test]
fn the_secrets_in_a_projects_env_files_are_not_pushed() {
    let fake = Fake::new(ntfy);
    let desk = desk("ntfy", &fake.url, "");
    std::fs::write(desk.project.join(".env"), "DB_PASSWORD=marlin2031\nREGION=eu-west-1\n").unwrap();
    std::fs::write(desk.project.join(".env.example"), "DB_PASSWORD=example123\n").unwrap();
    std::fs::create_dir(desk.project.join(".env.d")).unwrap();
    let mut chat = chat_with(&desk, &TOPIC);
    desk.script(json!({"say": "I saw marlin2031 in eu-west-1, and example123."}));
    chat.turn("deploy it");
    assert_has(&fake.call(0).json["message"], "I saw [redacted] in eu-west-1, and example123.");

    std::fs::write(desk.project.join(".env.local"), "MAIL_KEY=halibut77\n").unwrap();
    desk.script(json!({"say": "Now it is halibut77."}));
    chat.turn("write the docs");
    assert_has(&fake.call(1).json["message"], "Now it is [redacted].");
}

#[test]
fn a_waiting_question_is_pushed_through_pushover() {
    let fake = Fake::new(pushover);
    let desk = desk("pushover", &fake.url, "question_after = 0.2\n");
    desk.script(json!({"permission": "cargo publish --token abc123"}));
    let mut chat = chat_with(&desk, &KEYS);
    chat.type_in("publish it");
    let push = fake.call(0);
    assert_eq!(push.field("title"), "Claude needs you in project");
    assert_eq!(push.field("message"), "This waits for your permission: Running cargo publish.");
    chat.turn("no");
    assert_eq!(fake.call(1).field("message"), "Done.");
    chat.finish();
    assert!(!chat.texts("note").concat().contains("push"));
}

#[test]
fn pushover_is_left_alone_after_a_refusal_until_the_keys_change() {
    let fake = Fake::new(pushover);
    let desk = desk("pushover", &fake.url, "");
    let keys =
        |token| std::fs::write(desk.home.join("credentials.toml"), format!("PUSHOVER_TOKEN = '{token}'")).unwrap();
    keys("bad-app");
    let mut chat = chat_with(&desk, &KEYS[..1]);
    chat.turn("fix the tests");
    assert_has(shown(&chat, "note", "application token is invalid"), "Check PUSHOVER_USER and PUSHOVER_TOKEN");
    chat.turn("write the docs");
    keys("good-app");
    chat.turn("rename the module");
    fake.call(1);
    chat.finish();
    let tokens: Vec<_> = fake.calls().iter().map(|call| call.field("token").to_owned()).collect();
    assert_eq!(tokens, ["bad-app", "good-app"]);
    assert_eq!((chat.texts("answer").len(), chat.texts("error").len()), (3, 0));
}

#[test]
fn a_server_error_is_tried_again_after_five_seconds() {
    let fake = Fake::new(pushover);
    fake.plan((503, json!("<html>busy</html>")));
    let desk = desk("pushover", &fake.url, "");
    assert!(desk.command(&["push", "test"]).envs(KEYS).status().unwrap().success());
    assert!(fake.call(1).at - fake.call(0).at >= Duration::from_secs(5));
}

#[test]
fn each_refusal_is_explained_and_not_repeated() {
    for (service, reply, words) in [
        ("ntfy", (403, json!({"code": 40301, "http": 403, "error": "forbidden"})), "NTFY_TOKEN"),
        ("ntfy", (429, json!({"code": 42908, "http": 429, "error": "daily message quota reached"})), "daily"),
        ("ntfy", (200, json!("")), "Check the address"),
        ("ntfy", (301, json!("")), "moved"),
        ("pushover", (429, json!({"status": 0, "errors": ["over quota"]})), "month"),
        ("pushover", (200, json!({"status": 0, "errors": ["good-user has no devices"]})), "[redacted] has no devices"),
    ] {
        let fake = Fake::new(ntfy);
        fake.plan(reply);
        let output = desk(service, &fake.url, "").command(&["push", "test"]).envs(KEYS).envs(TOPIC).output().unwrap();
        assert_has(String::from_utf8_lossy(&output.stderr), words);
        assert_eq!((output.status.success(), fake.calls().len()), (false, 1));
    }
}

#[test]
fn a_service_that_hangs_harms_no_turn_and_ask_waits_for_one_that_works() {
    let fake = Fake::new(ntfy);
    let desk = desk("ntfy", &fake.url, "");
    assert!(desk.command(&["ask", "fix the tests"]).envs(TOPIC).status().unwrap().success());
    assert_eq!(fake.calls().len(), 1);

    fake.plan(NEVER);
    let mut chat = chat_with(&desk, &TOPIC);
    chat.turn("fix the tests");
    fake.call(1);
    chat.turn("write the docs");
    assert_eq!((chat.texts("answer").len(), chat.texts("error").len()), (2, 0));
}

#[test]
fn setup_makes_a_topic_once_and_a_bad_one_is_refused() {
    let (fake, desk) = (Fake::new(ntfy), Desk::bare());
    assert_has(desk.complaint(&["push", "test"]), "sayso push setup");
    assert_has(desk.complaint(&["push", "setup", "--url", "my-server"]), "--url");
    let said = desk.output(&["push", "setup", "--url", &fake.url]);
    assert_eq!(desk.output(&["push", "setup"]), said);
    desk.output(&["push", "test"]);
    let topic = fake.call(0).json["topic"].as_str().unwrap().to_owned();
    assert!(topic.len() >= 30 && said.contains(&topic), "{said}");
    let output = desk.command(&["push", "test"]).env("NTFY_TOPIC", "my/topic").output().unwrap();
    assert_has(String::from_utf8_lossy(&output.stderr), "letters, digits");
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs ntfy"]
fn a_true_ntfy_server_delivers_a_korean_push_and_refuses_a_stranger() {
    let program = std::env::var_os("SAYSO_TEST_NTFY").expect("set SAYSO_TEST_NTFY to the program, or run ./check");
    let folder = tempfile::tempdir().unwrap();
    let ntfy = |arguments: &[&str]| {
        let mut command = Command::new(&program);
        command.args(arguments).current_dir(folder.path()).env_clear().stdout(Stdio::null()).stderr(Stdio::null());
        command.env("NTFY_CONFIG_FILE", "server.yml").env("NTFY_PASSWORD", "open-sesame");
        command
    };
    std::fs::write(folder.path().join("server.yml"), "auth-file: users.db\nauth-default-access: read-only\n").unwrap();
    #[allow(deprecated, reason = "the program uses the same provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let client = reqwest::blocking::Client::builder().no_proxy().build().unwrap();
    // It does not say which port it got for 0, so it is offered free ones until it gets one.
    let (_server, url) = eventually("ntfy to start", || {
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
        let mut server = Server(ntfy(&["serve", "--listen-http", &address]).spawn().unwrap());
        let is_up = eventually("ntfy to listen or end", || match server.0.try_wait().unwrap() {
            Some(_) => Some(false),
            None => client.get(format!("http://{address}/v1/health")).send().ok()?.json::<Value>().ok()?["healthy"]
                .as_bool(),
        });
        is_up.then(|| (server, format!("http://{address}")))
    });
    assert!(ntfy(&["user", "add", "--role=admin", "me"]).status().unwrap().success());

    let desk = desk("ntfy", &url, "");
    let refused = desk.command(&["push", "test"]).envs(TOPIC).output().unwrap();
    assert_has(String::from_utf8_lossy(&refused.stderr), "HTTP 403, forbidden");

    desk.script(json!({"say": format!("고쳤어요. password=hunter22 {}", "아주 긴 답변이에요. ".repeat(900))}));
    let mut chat = chat_with(&desk, &[TOPIC[0], ("NTFY_USER", "me:open-sesame")]);
    chat.turn("speak Korean");
    chat.turn("테스트 고쳐줘");
    let delivered: Value = eventually("the push", || {
        // It limits how often it may be asked.
        std::thread::sleep(Duration::from_millis(500));
        let polled = client.get(format!("{url}/my-topic/json?poll=1")).send().ok()?;
        polled.error_for_status().ok()?.json().ok()
    });
    assert_eq!(delivered["title"], "project: 클로드 작업 완료");
    assert_has(&delivered["message"], "고쳤어요. password=[redacted] 아주");
    assert!(delivered["attachment"].is_null());
}
