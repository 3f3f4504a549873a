//! Lets an agent's hook put a question to us. The hook is our own executable, which passes it through a socket.

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};

pub(super) const FLAG: &str = "--relay-hook";
const CALL_LIMIT: u64 = 8 << 20;
/// A socket's whole path must fit in about 100 bytes.
const LONGEST_PLACE: usize = 80;

pub(crate) struct Relay {
    listener: UnixListener,
    pub socket: PathBuf,
    pub program: PathBuf,
    _folder: TempDir,
}

/// A hook that waits for its response. Dropping it blocks the tool.
pub(crate) struct Caller(UnixStream);

impl Relay {
    pub fn open() -> io::Result<Self> {
        // Sandboxes commonly let commands write to the temporary folder, and not to the first of these.
        let private = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
        let mut places = private.into_iter().chain([std::env::temp_dir()]);
        let place = places.find(|place| place.is_dir() && place.as_os_str().len() <= LONGEST_PLACE);
        let (place, only_ours) = (place.unwrap_or_else(|| "/tmp".into()), PermissionsExt::from_mode(0o700));
        let folder = tempfile::Builder::new().prefix("sayso-").permissions(only_ours).tempdir_in(place)?;
        let socket = folder.path().join("hook");
        let program = match cfg!(target_os = "linux") {
            true => format!("/proc/{}/exe", std::process::id()).into(),
            false => std::env::current_exe()?,
        };
        Ok(Self { listener: UnixListener::bind(&socket)?, socket, program, _folder: folder })
    }

    /// The hook, as a line for a shell.
    pub fn command(&self) -> String {
        let (program, socket) = (self.program.to_string_lossy(), self.socket.to_string_lossy());
        shlex::try_join([&program, FLAG, &socket]).unwrap_or_default()
    }

    pub async fn accept(&self) -> io::Result<Caller> {
        Ok(Caller(self.listener.accept().await?.0))
    }
}

impl Caller {
    pub async fn question(&mut self) -> Option<Value> {
        let mut bytes = Vec::new();
        (&mut self.0).take(CALL_LIMIT).read_to_end(&mut bytes).await.ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    pub fn respond(mut self, response: Value) {
        tokio::spawn(async move { self.0.write_all(response.to_string().as_bytes()).await });
    }
}

/// The hook's side. Returns its exit status, of which 2 blocks the tool.
pub(super) fn ask(socket: &Path) -> i32 {
    let exchange = || -> io::Result<Vec<u8>> {
        let (mut stream, mut response) = (std::os::unix::net::UnixStream::connect(socket)?, Vec::new());
        io::copy(&mut io::stdin(), &mut stream)?;
        stream.shutdown(Shutdown::Write)?;
        stream.read_to_end(&mut response)?;
        Ok(response)
    };
    let mut output = io::stdout();
    match exchange() {
        Ok(response) if !response.is_empty() && output.write_all(&response).and_then(|()| output.flush()).is_ok() => 0,
        _ => {
            eprintln!("The user could not be asked about this.");
            2
        }
    }
}
