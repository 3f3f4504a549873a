//! Streams through PulseAudio or PipeWire, on a socket of our own.
//!
//! cpal still finds the devices. Its streams are not used: they clear a megabyte for every read, ask for the latency
//! after every period, and need a ring in front of the server's own buffer.

use std::ffi::CString;
use std::io::{BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Thread};
use std::time::{Duration, Instant, SystemTime};

use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{self, ChannelMap, Command, CommandReply, ProtocolError, SampleFormat, SampleSpec};
use rtrb::Producer;

use super::choice::Direction;
use super::stream::{BUILD_LIMIT, Feed, INPUT_PERIOD, Opened, StreamHealth, Tap};
use crate::audio::{duration_of, samples_in};

/// All that has been written and not yet played, the device's own buffer included.
const AHEAD: Duration = Duration::from_millis(40);
/// The server gives the device half of what two of these leave of [`AHEAD`].
const LEAST_REQUEST: Duration = Duration::from_millis(15);
/// A device may have a delay that it cannot give up, as Bluetooth does, so the server is asked.
const LATENCY_CHECK: Duration = Duration::from_secs(1);
const SAMPLE_BYTES: usize = size_of::<f32>();
const COMMAND_CHANNEL: u32 = u32::MAX;

/// Opens and starts a mono stream. Each message from the server wakes `worker`.
pub(super) fn open(device: &str, rate: u32, direction: Direction, worker: &Thread) -> Result<Opened, ProtocolError> {
    let mut connection = Connection::new()?;
    let name = CString::new(device).ok();
    let sample_spec = SampleSpec { format: SampleFormat::Float32Le, channels: 1, sample_rate: rate };
    let (channel_map, flags) = (ChannelMap::mono(), StreamFlags { adjust_latency: true, ..Default::default() });
    let bytes = |duration| (samples_in(duration, rate) * SAMPLE_BYTES) as u32;
    let ((passing, tap), health) = (Tap::new(rate), Arc::<StreamHealth>::default());

    let (recorded, feed) = if direction == Direction::Input {
        let buffer_attr = BufferAttr { fragment_size: bytes(INPUT_PERIOD), ..Default::default() };
        let _: protocol::CreateRecordStreamReply =
            connection.ask(Command::CreateRecordStream(protocol::RecordStreamParams {
                source_name: name,
                sample_spec,
                channel_map,
                buffer_attr,
                flags,
                ..Default::default()
            }))?;
        (Some(passing), None)
    } else {
        let (target_length, minimum_request_length) = (bytes(AHEAD), bytes(LEAST_REQUEST));
        let buffer_attr = BufferAttr { target_length, minimum_request_length, ..Default::default() };
        let stream: protocol::CreatePlaybackStreamReply =
            connection.ask(Command::CreatePlaybackStream(protocol::PlaybackStreamParams {
                sink_name: name,
                sample_spec,
                channel_map,
                buffer_attr,
                flags,
                ..Default::default()
            }))?;
        health.frames_wanted.store(stream.requested_bytes as usize / SAMPLE_BYTES, Relaxed);
        health.latency_micros.store(stream.stream_latency, Relaxed);
        let writer = Writer {
            socket: connection.reader.get_ref().try_clone()?,
            version: connection.version,
            channel: stream.channel,
            rate,
            buffer: stream.buffer_attr.target_length as usize / SAMPLE_BYTES,
            next_check: Instant::now(),
            passing,
            health: health.clone(),
        };
        (None, Some(Box::new(writer) as Box<dyn Feed>))
    };

    let hangup = Hangup(connection.reader.get_ref().try_clone()?);
    hangup.0.set_read_timeout(None)?;
    let (watched, worker) = (health.clone(), worker.clone());
    thread::Builder::new().name("pulse".into()).spawn(move || {
        let _ = connection.listen(recorded, &watched, &worker);
        watched.failed.store(true, Relaxed);
    })?;
    Ok(Opened { stream: Box::new(hangup), health, tap, feed })
}

struct Connection {
    reader: BufReader<UnixStream>,
    version: u16,
}

impl Connection {
    fn new() -> Result<Self, ProtocolError> {
        let path = pulseaudio::socket_path_from_env().ok_or(std::io::Error::other("the sound server has gone"))?;
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(BUILD_LIMIT)?;
        socket.set_write_timeout(BUILD_LIMIT)?;
        let mut connection = Self { reader: BufReader::new(socket), version: protocol::MAX_VERSION };

        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        let greeting = protocol::AuthParams {
            version: connection.version,
            supports_shm: false,
            supports_memfd: false,
            cookie: cookie.unwrap_or_default(),
        };
        let server: protocol::AuthReply = connection.ask(Command::Auth(greeting))?;
        connection.version = connection.version.min(server.version);
        let mut properties = protocol::Props::new();
        properties.set(protocol::Prop::ApplicationName, c"sayso");
        let _: protocol::SetClientNameReply = connection.ask(Command::SetClientName(properties))?;
        Ok(connection)
    }

    fn ask<Reply: CommandReply>(&mut self, command: Command) -> Result<Reply, ProtocolError> {
        protocol::write_command_message(self.reader.get_mut(), 0, &command, self.version)?;
        let (_, message) = self.next_message()?;
        Ok(protocol::read_reply_message(&mut &message[..], self.version)?.1)
    }

    /// Until the stream or the connection ends.
    fn listen(
        &mut self,
        mut recorded: Option<Producer<f32>>,
        health: &StreamHealth,
        worker: &Thread,
    ) -> Result<(), ProtocolError> {
        // A message may end within a sample.
        let mut bytes = Vec::new();
        loop {
            let (channel, message) = self.next_message()?;
            if let Some(recorded) = recorded.as_mut().filter(|_| channel != COMMAND_CHANNEL) {
                bytes.extend(&message[protocol::DESCRIPTOR_SIZE..]);
                let (samples, rest) = bytes.as_chunks();
                samples.iter().for_each(|sample| _ = recorded.push(f32::from_le_bytes(*sample)));
                bytes = rest.to_vec();
            } else {
                match protocol::read_command_message(&mut &message[..], self.version) {
                    Ok((_, Command::Request(request))) => {
                        health.frames_wanted.fetch_add(request.length as usize / SAMPLE_BYTES, Relaxed);
                    }
                    Ok((_, Command::Reply)) => {
                        let (_, latency): (_, protocol::PlaybackLatency) =
                            protocol::read_reply_message(&mut &message[..], self.version)?;
                        health.latency_micros.store(latency.sink_usec, Relaxed);
                        continue;
                    }
                    Ok((_, Command::PlaybackStreamKilled(_) | Command::RecordStreamKilled(_))) => return Ok(()),
                    _ => continue,
                }
            }
            health.callbacks.fetch_add(1, Relaxed);
            worker.unpark();
        }
    }

    /// Its channel, and all of it. It is read whole, so that one that is not understood does not spoil the next.
    fn next_message(&mut self) -> Result<(u32, Vec<u8>), ProtocolError> {
        let mut message = vec![0; protocol::DESCRIPTOR_SIZE];
        self.reader.read_exact(&mut message)?;
        let head = protocol::read_descriptor(&mut &message[..])?;
        if head.length as usize > protocol::MAX_MEMBLOCKQ_LENGTH {
            return Err(ProtocolError::Invalid("it is too long".to_owned()));
        }
        message.resize(protocol::DESCRIPTOR_SIZE + head.length as usize, 0);
        self.reader.read_exact(&mut message[protocol::DESCRIPTOR_SIZE..])?;
        Ok((head.channel, message))
    }
}

/// Gives the server exactly what it has asked for.
struct Writer {
    socket: UnixStream,
    version: u16,
    channel: u32,
    rate: u32,
    /// What the server holds when it wants no more, in samples.
    buffer: usize,
    next_check: Instant,
    passing: Producer<f32>,
    health: Arc<StreamHealth>,
}

impl Writer {
    fn send(&mut self, samples: &[f32]) -> Result<(), ProtocolError> {
        // In one write, so that the server wakes once.
        let mut messages = Vec::new();
        let bytes = Vec::from_iter(samples.iter().map(|sample| sample.clamp(-1.0, 1.0).to_le_bytes()));
        protocol::write_memblock(&mut messages, self.channel, bytes.as_flattened(), 0)?;
        if Instant::now() >= self.next_check {
            self.next_check = Instant::now() + LATENCY_CHECK;
            let question = protocol::LatencyParams { channel: self.channel, now: SystemTime::now() };
            protocol::write_command_message(&mut messages, 0, &Command::GetPlaybackLatency(question), self.version)?;
        }
        Ok(self.socket.write_all(&messages)?)
    }
}

impl Feed for Writer {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn wanted(&self) -> (usize, Duration) {
        let asked = self.health.frames_wanted.load(Relaxed);
        (asked, duration_of(self.buffer.saturating_sub(asked), self.rate) + self.health.latency())
    }

    fn push(&mut self, samples: &[f32]) {
        if !samples.is_empty() {
            self.health.frames_wanted.fetch_sub(samples.len(), Relaxed);
            samples.iter().for_each(|sample| _ = self.passing.push(*sample));
            let failed = self.send(samples).is_err();
            self.health.failed.fetch_or(failed, Relaxed);
        }
    }
}

/// Ends the stream, and with it the thread that listens.
struct Hangup(UnixStream);

impl Drop for Hangup {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}
