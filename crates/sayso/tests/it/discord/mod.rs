//! `sayso serve` against a fake Discord. The program trusts no certificate but the fake's.

mod attachments;
mod calls;
mod fake;
mod leaving;
mod posts;
mod pushes;
mod sessions;
mod slow;
mod speech;
mod starting;
mod tasks;
mod text;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::desk::{Desk, PATIENCE, eventually};
use fake::{BOT, COLLEAGUE, DESK, FRAME, Fake, LOUNGE, OWNER, Posted, Talker, World, token};

/// A bot that follows the owner and the colleague, and writes in the channel called desk.
struct Served {
    desk: Desk,
    fake: Fake,
    sayso: Option<Child>,
    seen: usize,
}

impl Served {
    /// Not started yet. `extra` goes at the end of the bot's table.
    fn new(extra: &str) -> Self {
        let (fake, desk) = (Fake::start(), Desk::new(""));
        let served = Self { desk, fake, sayso: None, seen: 0 };
        served.configure(&format!(
            "[discord]\napi_url = '{}'\nallowed_users = [{OWNER}, '{COLLEAGUE}']\nroots = ['../code']\n\
             [discord.bots.main]\ntext_channel = 'desk'\n{extra}\n",
            served.fake.url()
        ));
        std::fs::create_dir(served.desk.root.join("code")).unwrap();
        served
    }

    /// For tests in which nothing has to be understood: it loads no model. The last table is `[timeouts]`.
    fn without_models(extra: &str) -> Self {
        let served = Self::new(extra);
        let url = served.fake.url();
        served.configure(&format!("[speech]\nvoices.en = 'espeak-ng'\nserver = {{ url = '{url}', model = 'none' }}\n"));
        served.configure("[timeouts]\nchat = 0\n");
        served
    }

    fn configure(&self, more: &str) {
        let settings = std::fs::read_to_string(self.desk.home.join("config.toml")).unwrap();
        self.desk.configure(&(settings + more));
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.desk.command(arguments);
        self.fake.be_trusted_by(&mut command);
        command.env("SAYSO_DISCORD_TOKEN", token(BOT));
        command
    }

    fn start(mut self) -> Self {
        self.launch(|_| {});
        self
    }

    /// Returns once the bot has signed in.
    fn launch(&mut self, adjust: impl FnOnce(&mut Command)) {
        let mut command = self.command(&["serve", "--listen", "0", "--events", self.file("events").to_str().unwrap()]);
        command.stdout(Stdio::null()).stderr(std::fs::File::create(self.file("stderr")).unwrap());
        adjust(&mut command);
        let before = self.fake.world().count(2);
        self.sayso = Some(command.spawn().unwrap());
        self.until("the bot to sign in", |world| world.count(2) > before && world.is_online(BOT));
    }

    fn terminate(&mut self) {
        let mut sayso = self.sayso.take().unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill {}", sayso.id())]).status().unwrap().success());
        eventually("sayso to exit", || sayso.try_wait().unwrap());
    }

    fn file(&self, name: &str) -> PathBuf {
        self.desk.root.join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap_or_default()
    }

    fn events(&self, kind: &str) -> Vec<Value> {
        crate::desk::json_lines(&self.file("events")).into_iter().filter(|event| event["type"] == kind).collect()
    }

    fn texts_of(&self, kind: &str) -> String {
        self.events(kind).iter().map(|event| event["text"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn wait<T>(&self, what: &str, mut probe: impl FnMut(&mut World) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(found) = probe(&mut self.fake.world()) {
                return found;
            }
            if Instant::now() > deadline {
                let (texts, stderr, events) = (self.texts(), self.read("stderr"), self.read("events"));
                panic!("gave up waiting for {what}\n{texts:#?}\n{stderr}\n{events}");
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    fn until(&self, what: &str, mut is_so: impl FnMut(&mut World) -> bool) {
        self.wait(what, |world| is_so(world).then_some(()));
    }

    fn texts(&self) -> Vec<String> {
        self.fake.world().posted.iter().map(|message| message.text().to_owned()).collect()
    }

    /// The first message that holds this text, among those posted since the owner last wrote.
    #[track_caller]
    fn expect(&self, text: &str) -> Posted {
        self.wait(text, |world| world.posted[self.seen..].iter().find(|it| it.text().contains(text)).cloned())
    }

    fn write(&mut self, channel: u64, text: &str) {
        let mut world = self.fake.world();
        self.seen = world.posted.len();
        world.write(OWNER, channel, text);
    }

    /// The owner writes at the desk, and waits for a reply that holds `expected`.
    #[track_caller]
    fn ask(&mut self, text: &str, expected: &str) -> Posted {
        self.write(DESK, text);
        self.expect(expected)
    }

    fn prompts(&self) -> Vec<String> {
        self.desk.prompts()
    }

    /// Waits until the person shares keys with the bot and sayso listens. The ready tone tells, as it does in life.
    fn await_call(&self, user: u64) {
        self.until("the call", |world| world.call_with(user).is_some_and(|call| call.has_spoken));
    }

    fn enter(&self, user: u64, channel: u64) {
        self.fake.world().put(user, Some(channel));
        self.await_call(user);
    }

    /// Launches it, and returns the owner, who has been heard in the lounge.
    fn call(&mut self) -> Talker {
        self.launch(|_| {});
        self.enter(OWNER, LOUNGE);
        let mut owner = self.fake.talker(OWNER, 64_000);
        self.hear(&mut owner);
        owner
    }

    /// The packets that `!status` counts as heard, and as lost.
    fn tally(&mut self) -> [usize; 2] {
        let status = self.ask("!status", "packets heard");
        let count = |before: &str| before.rsplit(' ').next()?.parse::<usize>().ok();
        [" packets heard", " lost"]
            .map(|kind| status.text().lines().filter_map(|it| count(it.split_once(kind)?.0)).sum())
    }

    /// Has the person talk until more packets are counted as heard.
    fn hear(&mut self, talker: &mut Talker) {
        let (mut before, mut rises) = (self.tally()[0], 0);
        eventually("someone to be heard", || {
            talker.say(&hiss(2));
            let now = self.tally()[0];
            rises += usize::from(now > std::mem::replace(&mut before, now));
            // One rise may be of earlier packets, which the bot had yet to get to.
            (rises == 2).then_some(())
        });
    }

    /// Has the person talk until the bot has written this so many times in all.
    fn talk_until(&self, talker: &mut Talker, text: &str, times: usize) {
        eventually(text, || {
            talker.say(&hiss(1));
            (self.texts().concat().matches(text).count() >= times).then_some(())
        });
    }

    /// Waits until the owner has heard more of the bot than a tone.
    fn await_voice(&self) {
        let is_loud = |frame: &&[f32]| frame.iter().any(|sample| sample.abs() > 0.015);
        let is_heard = |played: &[f32]| played.chunks(FRAME).filter(is_loud).count() >= 20;
        self.until("the bot's voice", |world| world.call_with(OWNER).is_some_and(|call| is_heard(&call.played)));
    }
}

/// It stands for speech where nothing has to be understood.
fn hiss(frames: usize) -> Vec<f32> {
    (0..frames * FRAME).map(|at| (at * at % 97) as f32 * 1e-5).collect()
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Some(sayso) = &mut self.sayso {
            let _ = sayso.kill();
            let _ = sayso.wait();
        }
        if !std::thread::panicking() {
            assert_eq!(self.fake.world().offences, [""; 0]);
        }
    }
}
