//! Output on Linux: PulseAudio's own protocol, which PipeWire speaks too. It needs no system library.

use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;

use kira::backend::Renderer;
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

use super::{SAMPLE_RATE, render};

const FRAME_BYTES: u32 = 8;
/// The latency from the mixer to the speakers: 40 ms, as in retail.
const LATENCY_FRAMES: u32 = SAMPLE_RATE / 25;
/// How long a server may take to answer at the start.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// A thread that feeds the server. The thread ends when this value is dropped.
pub(super) struct Output {
    _alive: Arc<()>,
}

impl Output {
    pub(super) fn start(socket: PathBuf, renderer: Renderer) -> Result<Self, String> {
        let first = Connection::open(&socket).map_err(|cause| format!("{}: {cause}", socket.display()))?;
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        let thread = std::thread::Builder::new().name("sound".into());
        thread.spawn(move || serve(first, &socket, renderer, &watched)).map_err(|cause| cause.to_string())?;
        Ok(Self { _alive: alive })
    }
}

/// Feeds the server until `alive` is dropped. If the server goes away, the sound runs on unheard until it is back.
fn serve(first: Connection, socket: &Path, mut renderer: Renderer, alive: &Weak<()>) {
    let mut connection = Some(first);
    while alive.strong_count() > 0 {
        connection = match connection {
            Some(mut open) => open.feed(&mut renderer).is_ok().then_some(open),
            None => {
                std::thread::sleep(RETRY_INTERVAL);
                render(&mut renderer, (RETRY_INTERVAL.as_secs_f32() * SAMPLE_RATE as f32) as usize);
                Connection::open(socket).ok()
            }
        };
    }
}

struct Connection {
    socket: BufReader<UnixStream>,
    version: u16,
    channel: u32,
    /// Bytes that the server has asked for.
    requested: u32,
}

impl Connection {
    fn open(path: &Path) -> Result<Self, ProtocolError> {
        let socket = UnixStream::connect(path)?;
        socket.set_read_timeout(Some(CONNECT_TIMEOUT))?;
        let mut this =
            Self { socket: BufReader::new(socket), version: protocol::MAX_VERSION, channel: 0, requested: 0 };

        let cookie = pulseaudio::cookie_path_from_env().and_then(|path| std::fs::read(path).ok());
        // A server admits its own user with any cookie, provided that it has the right length.
        let cookie = cookie.filter(|cookie| cookie.len() == 256).unwrap_or_else(|| vec![0; 256]);
        let login = protocol::AuthParams {
            version: this.version,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        };
        this.version =
            this.request_reply::<protocol::AuthReply>(Command::Auth(login))?.version.min(this.version);

        let mut about = protocol::Props::new();
        about.set(protocol::Prop::ApplicationName, c"Wandwork");
        this.request_reply::<protocol::SetClientNameReply>(Command::SetClientName(about))?;

        let mut stream = protocol::PlaybackStreamParams {
            sample_spec: protocol::SampleSpec {
                format: protocol::SampleFormat::Float32Le,
                channels: 2,
                sample_rate: SAMPLE_RATE,
            },
            channel_map: protocol::ChannelMap::stereo(),
            ..Default::default()
        };
        stream.props.set(protocol::Prop::MediaName, c"Game");
        stream.props.set(protocol::Prop::MediaRole, c"game");
        stream.buffer_attr.target_length = LATENCY_FRAMES * FRAME_BYTES;
        stream.flags.adjust_latency = true;
        let made =
            this.request_reply::<protocol::CreatePlaybackStreamReply>(Command::CreatePlaybackStream(stream))?;
        this.socket.get_ref().set_read_timeout(None)?;
        Ok(Self { channel: made.channel, requested: made.requested_bytes, ..this })
    }

    fn request_reply<T: CommandReply>(&mut self, command: Command) -> Result<T, ProtocolError> {
        protocol::write_command_message(self.socket.get_mut(), 0, &command, self.version)?;
        Ok(protocol::read_reply_message(&mut self.socket, self.version)?.1)
    }

    /// Sends the samples that the server has asked for, and waits for its next message.
    fn feed(&mut self, renderer: &mut Renderer) -> Result<(), ProtocolError> {
        while self.requested >= FRAME_BYTES {
            let frames = (self.requested / FRAME_BYTES).min(LATENCY_FRAMES);
            let bytes: Vec<u8> =
                render(renderer, frames as usize).into_iter().flat_map(f32::to_le_bytes).collect();
            protocol::write_memblock(self.socket.get_mut(), self.channel, &bytes, 0)?;
            self.requested -= frames * FRAME_BYTES;
        }
        match protocol::read_command_message(&mut self.socket, self.version) {
            Ok((_, Command::Request(request))) => {
                self.requested += request.length.min(SAMPLE_RATE * FRAME_BYTES)
            }
            Ok((_, Command::PlaybackStreamKilled(_))) => {
                return Err(ProtocolError::Invalid("stream ended".into()));
            }
            Ok(_) => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
