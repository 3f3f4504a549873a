//! A real agent CLI aimed at the mock model API, with a throwaway home and a dummy key.
//!
//! It needs only `serde_json` and `tempfile`, so that another crate's tests can include it with `#[path]`. Agents
//! inherit the environment of whatever starts them: clear that, and give them [`Rig::env`].

#![allow(dead_code, reason = "each crate that includes this uses a part of it")]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

const MOCK_MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../bench/mock_model.py");

pub struct Rig {
    pub name: String,
    /// An empty git repository for the agent to work in.
    pub project: PathBuf,
    pub home: PathBuf,
    /// The `command` of its `[agents.NAME]` table.
    pub command: Vec<String>,
    /// All the environment that it needs.
    pub env: BTreeMap<String, String>,
    port: u16,
    mock: Child,
    gateway: Option<Child>,
    root: TempDir,
}

/// Text that scripts the mock's reply when it is part of a prompt. `bench/mock_model.py` lists the keys.
pub fn marker(script: Value) -> String {
    format!("[[mock {script}]]")
}

impl Rig {
    /// One of claude, codex, gemini, opencode, openclaw, aider and hermes, from the folder in `SAYSO_TEST_AGENTS`.
    pub fn real(name: &str) -> Self {
        let installed = std::env::var_os("SAYSO_TEST_AGENTS")
            .map(PathBuf::from)
            .expect("set SAYSO_TEST_AGENTS to a folder filled by scripts/install-agents.sh, or run ./check --agents");
        let program = match name {
            "aider" | "hermes" => installed.join(name).join("bin").join(name),
            _ => installed.join("npm/node_modules/.bin").join(name),
        };
        assert!(program.exists(), "{} is missing: run scripts/install-agents.sh", program.display());
        let mut rig = Self::new(name, vec![program.display().to_string()]);
        rig.set("PATH", &format!("{}:/usr/bin:/bin", installed.join("node/bin").display()));
        rig.aim_at_mock();
        rig
    }

    /// The mock and the folders alone, for a stand-in that takes the mock's address from `MOCK_URL`.
    pub fn new(name: &str, command: Vec<String>) -> Self {
        let root = tempfile::tempdir().unwrap();
        let [project, home, tmp] = ["project", "home", "tmp"].map(|folder| {
            fs::create_dir(root.path().join(folder)).unwrap();
            root.path().join(folder).canonicalize().unwrap()
        });
        assert!(Command::new("git").args(["init", "-q"]).current_dir(&project).status().unwrap().success());
        let mut mock = Command::new("python3")
            .args([MOCK_MODEL, "--port", "0", "--bodies", "--log"])
            .arg(root.path().join("requests.jsonl"))
            .stdout(Stdio::piped())
            .spawn()
            .expect("the mock model needs python3");
        let mut line = String::new();
        BufReader::new(mock.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("listening ").expect("the mock model did not start").parse().unwrap();
        let env = [("HOME", home.to_str().unwrap()), ("TMPDIR", tmp.to_str().unwrap()), ("LANG", "C.UTF-8")];
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let mut rig = Self { name: name.to_owned(), project, home, command, env, port, mock, gateway: None, root };
        rig.set("MOCK_URL", &rig.url());
        rig
    }

    /// The agent's table for `config.toml`.
    pub fn config_toml(&self) -> String {
        let env: String = self.env.iter().map(|(name, value)| format!("{name} = {}\n", json!(value))).collect();
        format!("[agents.{0}]\ncommand = {1}\n[agents.{0}.env]\n{env}", self.name, json!(self.command))
    }

    /// Scripts the mock's replies to prompts that hold no [`marker`], such as spoken ones.
    pub fn script(&self, script: Value) {
        let (body, mut stream) = (script.to_string(), TcpStream::connect(("127.0.0.1", self.port)).unwrap());
        let head = format!("POST /_script HTTP/1.1\r\nConnection: close\r\nContent-Length: {}", body.len());
        write!(stream, "{head}\r\n\r\n{body}").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert!(response.starts_with("HTTP/1.1 200"), "{response}");
    }

    /// The requests that the mock has had, side requests for titles and the like included.
    pub fn requests(&self) -> Vec<Value> {
        let log = fs::read_to_string(self.root.path().join("requests.jsonl")).unwrap_or_default();
        log.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|it| it["api"].is_string())
            .collect()
    }

    /// The agent's program, to be run as the user would in its own terminal.
    pub fn native(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).env_clear().envs(&self.env).current_dir(&self.project).stdin(Stdio::null());
        command
    }

    /// Writes a file under the agent's home.
    pub fn configure(&self, path: impl AsRef<Path>, content: impl ToString) {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content.to_string()).unwrap();
    }

    fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    fn set(&mut self, name: &str, value: &str) {
        self.env.insert(name.to_owned(), value.to_owned());
    }

    fn aim_at_mock(&mut self) {
        let (url, v1) = (self.url(), format!("{}/v1", self.url()));
        match self.name.as_str() {
            "claude" => {
                self.set("ANTHROPIC_BASE_URL", &url);
                self.set("ANTHROPIC_API_KEY", "dummy");
                self.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
            }
            "codex" => {
                self.set("OPENAI_API_KEY", "dummy");
                let provider =
                    format!("name = 'mock'\nbase_url = '{v1}'\nwire_api = 'responses'\nenv_key = 'OPENAI_API_KEY'");
                let offline = "[features]\nplugins = false\n[analytics]\nenabled = false";
                // The throwaway home is a temporary folder. A killed sandbox also leaves an empty `.git` in each root.
                let sandbox = "[sandbox_workspace_write]\nexclude_slash_tmp = true\nexclude_tmpdir_env_var = true";
                self.configure(
                    ".codex/config.toml",
                    format!("model_provider = 'mock'\n[model_providers.mock]\n{provider}\n{sandbox}\n{offline}\n"),
                );
            }
            "gemini" => {
                self.set("GEMINI_API_KEY", "dummy");
                self.set("GOOGLE_GEMINI_BASE_URL", &url);
                let settings = json!({
                    "model": {"name": "gemini-3.8-flash"},
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": false},
                });
                self.configure(".gemini/settings.json", settings);
            }
            "opencode" => {
                self.set("OPENCODE_DISABLE_MODELS_FETCH", "1");
                let variants = json!({"low": {"reasoningEffort": "low"}, "high": {"reasoningEffort": "high"}});
                let model = json!({"reasoning": true, "variants": variants});
                let settings = json!({
                    "model": "mock/mock-1",
                    "enabled_providers": ["mock"],
                    "autoupdate": false,
                    "provider": {"mock": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": v1, "apiKey": "dummy"},
                        "models": {"mock-1": model, "mock-2": model},
                    }},
                });
                self.configure(".config/opencode/opencode.json", settings);
            }
            "aider" => {
                self.set("OPENAI_API_BASE", &v1);
                self.set("OPENAI_API_KEY", "dummy");
                self.set("LITELLM_LOCAL_MODEL_COST_MAP", "True");
                // A fresh price list keeps it from fetching one.
                self.configure(".aider/caches/model_prices_and_context_window.json", json!({"none": {}}));
                self.configure(".aider.conf.yml", "model: openai/gpt-4o\ncheck-model-accepts-settings: false\n");
            }
            "hermes" => {
                let settings = json!({
                    "model": {
                        "provider": "custom", "default": "mock-1", "base_url": v1, "api_key": "dummy",
                        "context_length": 128_000,
                    },
                    "security": {"allow_lazy_installs": false, "tirith_enabled": false},
                });
                self.configure(".hermes/config.yaml", settings);
                // It searches with ripgrep, from a login shell, whose PATH some systems reset.
                self.configure(".profile", format!("export PATH='{}'", self.env["PATH"]));
            }
            "openclaw" => self.start_gateway(&v1),
            other => panic!("no real agent is named {other}"),
        }
    }

    fn start_gateway(&mut self, v1: &str) {
        self.set("OPENCLAW_DISABLE_BONJOUR", "1");
        self.set("OPENCLAW_NO_AUTO_UPDATE", "1");
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let models = ["mock-1", "mock-2"].map(|id| {
            let compat = json!({"supportsReasoningEffort": true});
            json!({"id": id, "name": id, "reasoning": true, "contextWindow": 128_000, "compat": compat})
        });
        let provider = json!({"baseUrl": v1, "apiKey": "dummy", "api": "openai-completions", "models": models});
        let defaults = json!({"model": {"primary": "mock/mock-1"}, "workspace": self.project, "skipBootstrap": true});
        let settings = json!({
            "models": {"providers": {"mock": provider}},
            "agents": {"defaults": defaults},
            "gateway": {"mode": "local", "bind": "loopback", "port": port, "auth": {"mode": "token", "token": "dummy"}},
            "tools": {"exec": {"mode": "ask"}},
            "logging": {"file": self.home.join("openclaw.log")},
        });
        self.configure(".openclaw/openclaw.json", settings);
        let log = self.root.path().join("gateway.log");
        // On a busy machine it can miss a deadline of its own and exit.
        let started = (0..4).any(|_| self.run_gateway(&log));
        assert!(started, "the gateway did not start:\n{}", fs::read_to_string(&log).unwrap());
    }

    fn run_gateway(&mut self, log: &Path) -> bool {
        let output = File::create(log).unwrap();
        let mut gateway = self.native();
        gateway.args(["gateway", "run"]).stdout(output.try_clone().unwrap()).stderr(output).process_group(0);
        let gateway = self.gateway.insert(gateway.spawn().unwrap());
        let deadline = Instant::now() + Duration::from_secs(600);
        while gateway.try_wait().unwrap().is_none() {
            if fs::read_to_string(log).unwrap().contains("[gateway] ready") {
                return true;
            }
            assert!(Instant::now() < deadline, "the gateway hangs:\n{}", fs::read_to_string(log).unwrap());
            std::thread::sleep(Duration::from_millis(200));
        }
        self.gateway = None;
        false
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if let Some(gateway) = &mut self.gateway {
            let _ = Command::new("kill").args(["-KILL", "--", &format!("-{}", gateway.id())]).status();
            let _ = gateway.wait();
        }
        let _ = self.mock.kill();
        let _ = self.mock.wait();
    }
}
