//! `sayso mcp`: lets an agent use a running sayso.

pub mod tools;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ProgressNotificationParam, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use sayso_core::agent::Inquiry;
use sayso_core::secrets::redact;
use sayso_core::visit::{Control, Visit, Visitor};

use self::tools::Call;
use crate::disk::home::{Home, real_directory};
use crate::disk::routing::RoutingFile;
use crate::disk::settings::Settings;
use crate::protocol::agent_tools::{FOR_OWN_AGENTS, SERVER_NAME};
use crate::protocol::socket;

/// Some clients give up on a call that has been silent for a minute.
const SIGN_OF_LIFE: Duration = Duration::from_secs(10);

pub struct Server {
    pub home: Home,
    /// The room that was asked for by name.
    pub room: Option<String>,
    /// For an agent that a room has started: that room's socket, and which of its conversations this is.
    pub socket: Option<PathBuf>,
    pub conversation: Option<u64>,
    /// What the commands of these names print.
    pub status: fn(&Home) -> Result<String>,
    pub doctor: fn(&Home) -> Result<String>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER_NAME, env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools(&context)))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools(&context).iter().any(|tool| tool.name == request.name) {
            return Err(ErrorData::invalid_params(format!("there is no tool {}", request.name), None));
        }
        let result = tokio::select! {
            result = async { self.carry_out(Call::read(&request.name, request.arguments)?, &context).await } => result,
            () = context.ct.cancelled() => Err(anyhow!("The call was cancelled.")),
        };
        Ok(match result {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]).into(),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("{error:#}"))]).into(),
        })
    }
}

impl Server {
    pub fn run(self) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let served = runtime.block_on(async {
            let running = self.serve(rmcp::transport::stdio()).await;
            running.context("no MCP client is there. Add `sayso mcp` to an agent's MCP servers")?.waiting().await?;
            Ok(())
        });
        // A read of standard input may still be waiting.
        runtime.shutdown_background();
        served
    }

    fn tools(&self, context: &RequestContext<RoleServer>) -> Vec<Tool> {
        let settings = Settings::load(&self.home).unwrap_or_default();
        let mut tools = tools::all(RoutingFile::open(&self.home, &settings, Path::new("/")).table(), &client(context));
        tools.retain(|tool| self.socket.is_none() || FOR_OWN_AGENTS.contains(&&*tool.name));
        tools
    }

    async fn carry_out(&self, call: Call, context: &RequestContext<RoleServer>) -> Result<String> {
        let control = |control| self.visit(Visit::Control(control), context);
        match call {
            Call::Say { text } => self.visit(Visit::Say(text), context).await,
            Call::SetLanguage { language } => self.visit(Visit::Language(language.fixed()), context).await,
            Call::Route { phase } => self.visit(Visit::Route(phase), context).await,
            Call::AskUser { question, options, timeout_seconds } => {
                let seconds = tools::seconds_to_wait(timeout_seconds)?;
                let inquiry = Inquiry { question, options: options.unwrap_or_default(), ..Inquiry::default() };
                tokio::select! {
                    answer = self.visit(Visit::Ask(inquiry), context) => answer,
                    () = keep_alive(Duration::from_secs(seconds), context) => {
                        bail!("The user gave no answer in {seconds} seconds. Do not take that for a yes.")
                    }
                }
            }
            Call::AskAgent { agent, request } => control(Control::AskAgent { agent, request }).await,
            Call::WhatChanged {} => control(Control::WhatChanged).await,
            Call::Undo {} => control(Control::Undo).await,
            Call::Queue { action, place } => control(action.control(place)?).await,
            Call::Voice { change } => control(Control::Voice(change)).await,
            Call::StopListening {} => control(Control::StopListening).await,
            Call::Status {} => self.report(self.status).await,
            Call::Doctor {} => self.report(self.doctor).await,
        }
    }

    /// A report tells of other agents' work and of this machine, to a model of any vendor.
    async fn report(&self, write: fn(&Home) -> Result<String>) -> Result<String> {
        let home = self.home.clone();
        Ok(redact(&off_thread(move || write(&home)).await?))
    }

    async fn visit(&self, visit: Visit, context: &RequestContext<RoleServer>) -> Result<String> {
        let visitor = Visitor { client: client(context), conversation: self.conversation };
        let bears_on_work = match &visit {
            Visit::Say(_)
            | Visit::Ask(_)
            | Visit::Language(_)
            | Visit::Control(Control::Voice(_) | Control::StopListening) => false,
            Visit::Route(_) | Visit::Control(_) => true,
        };
        socket::visit(&self.socket(bears_on_work).await?, visitor, visit).await
    }

    /// Looked for at each call, since sayso may start after the agent. What bears on a room's work must come from its
    /// own project.
    async fn socket(&self, bears_on_work: bool) -> Result<PathBuf> {
        if let Some(socket) = &self.socket {
            return Ok(socket.clone());
        }
        let (home, named) = (self.home.clone(), self.room.clone());
        off_thread(move || {
            let here = real_directory(None).ok();
            let (room, _) = socket::find_running(&home, named.as_deref(), here.as_deref())?;
            let is_ours = named.is_some() || here.is_some_and(|here| here.starts_with(&room.directory));
            ensure!(is_ours || !bears_on_work, "No sayso runs in this project. Carry on.");
            socket::socket_of(&home, &room)
        })
        .await
    }
}

fn client(context: &RequestContext<RoleServer>) -> String {
    context.client_info().map(|client| client.name).unwrap_or_default()
}

/// Returns once `limit` has passed.
async fn keep_alive(limit: Duration, context: &RequestContext<RoleServer>) {
    let signs = async {
        for count in 1_u32.. {
            tokio::time::sleep(SIGN_OF_LIFE).await;
            if let Some(token) = context.meta.get_progress_token() {
                let _ = context.peer.notify_progress(ProgressNotificationParam::new(token, count.into())).await;
            }
        }
    };
    let _ = tokio::time::timeout(limit, signs).await;
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}
