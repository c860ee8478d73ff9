//! Output on Linux: PulseAudio's own protocol, which PipeWire speaks too. It needs no system library.

use std::ffi::OsString;
use std::io::BufReader;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use kira::backend::Renderer;
use pulseaudio::protocol::{self, Command, CommandReply, ProtocolError};

use super::mixer::Mixer;
use super::song::Pace;
use super::{PullBackend, SAMPLE_RATE, render};

const FRAME_BYTES: u32 = 8;
/// The latency from the mixer to the speakers: 40 ms, as in retail.
const LATENCY_FRAMES: u32 = SAMPLE_RATE / 25;
/// How long a server may take to answer at the start.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// A mixer, and a thread that feeds the server from it. The thread ends when either the server or this value goes.
pub(super) struct Output {
    pub(super) mixer: Mixer<PullBackend>,
    feeder: JoinHandle<()>,
    _alive: Arc<()>,
}

impl Output {
    pub(super) fn open() -> Result<Self, String> {
        Self::at(&sockets(std::env::var_os))
    }

    /// Plays through the first of these sockets at which a server answers.
    pub(super) fn at(sockets: &[PathBuf]) -> Result<Self, String> {
        let mut failure = "no PulseAudio or PipeWire server was found".to_owned();
        let mut open = |socket: &PathBuf| {
            let note = |cause| failure = format!("PulseAudio or PipeWire at {}: {cause}", socket.display());
            Connection::open(socket).map_err(note).ok()
        };
        let mut connection = sockets.iter().find_map(&mut open).ok_or(failure)?;
        let (mixer, mut renderer) = Mixer::pulled(Pace::RealTime);
        let alive = Arc::new(());
        let watched = Arc::downgrade(&alive);
        let feed = move || while watched.strong_count() > 0 && connection.feed(&mut renderer).is_ok() {};
        let feeder = std::thread::Builder::new().name("sound".into()).spawn(feed);
        Ok(Self { mixer, feeder: feeder.map_err(|cause| cause.to_string())?, _alive: alive })
    }

    pub(super) fn is_lost(&mut self) -> bool {
        self.feeder.is_finished()
    }
}

/// Where the environment says that the server's socket is. `PULSE_SERVER` is a list, in which a local socket is
/// `unix:PATH` or an absolute path, perhaps after a `{machine}`. If it has any, they are the only ones.
fn sockets(variable: impl Fn(&'static str) -> Option<OsString>) -> Vec<PathBuf> {
    let local = |server: &str| {
        let server =
            server.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(server, |parts| parts.1);
        server.strip_prefix("unix:").or(server.starts_with('/').then_some(server)).map(PathBuf::from)
    };
    let servers = variable("PULSE_SERVER").unwrap_or_default();
    let named: Vec<_> = servers.to_string_lossy().split_whitespace().filter_map(local).collect();
    if !named.is_empty() {
        return named;
    }
    let usual = [("PULSE_RUNTIME_PATH", "native"), ("XDG_RUNTIME_DIR", "pulse/native")];
    usual.into_iter().filter_map(|(name, file)| Some(PathBuf::from(variable(name)?).join(file))).collect()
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

#[test]
fn the_socket_is_sought_where_the_environment_says() {
    let with = |server: &str| {
        sockets(|name| match name {
            "PULSE_SERVER" => Some(server.into()),
            "PULSE_RUNTIME_PATH" => Some("/own".into()),
            _ => Some("/run/user/7".into()),
        })
    };
    assert_eq!(with("/a tcp:host {machine}unix:/b"), ["/a", "/b"].map(PathBuf::from));
    assert_eq!(with("tcp:host"), ["/own/native", "/run/user/7/pulse/native"].map(PathBuf::from));
    assert!(sockets(|_| None).is_empty());
}
