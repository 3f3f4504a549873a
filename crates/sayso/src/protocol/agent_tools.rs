//! The MCP server that a room gives to the agents it starts, and that leads them back to its socket.

use std::path::Path;

use sayso_agents::McpServer;
use sayso_core::effect::ConversationId;

use crate::disk::home::{Home, own_program};

pub const SERVER_NAME: &str = "sayso";
/// All that an agent gets which a room has started: the room reads its replies aloud anyway.
pub const FOR_OWN_AGENTS: [&str; 9] =
    ["ask_user", ASK_USER_IN_GEMINI, "route", "ask_agent", "what_changed", "undo", "queue", "voice", "stop_listening"];
/// Away from its own terminal Gemini turns off its own `ask_user`, and with it any server's tool of that name.
pub const ASK_USER_IN_GEMINI: &str = "ask_user_aloud";

pub fn server(home: &Home, socket: &Path, conversation: ConversationId) -> Option<McpServer> {
    let args = ["mcp", "--socket", socket.to_str()?, "--conversation", &conversation.0.to_string()];
    // Some agents give their servers an empty environment.
    let named = home.single_folder().and_then(Path::to_str).map(|folder| ("SAYSO_HOME", folder.to_owned()));
    let usual =
        ["XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| Some((name, home.environment().text(name)?.to_owned())));
    Some(McpServer {
        name: SERVER_NAME.to_owned(),
        command: own_program().ok()?,
        args: args.map(String::from).into(),
        env: usual.into_iter().chain([named]).flatten().map(|(name, value)| (name.to_owned(), value)).collect(),
        harmless: FOR_OWN_AGENTS.map(String::from).into(),
    })
}
