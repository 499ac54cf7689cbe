//! Answers one client's requests. Whatever is not answered here, russh refuses: forwarding, agents and tunnels.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use anyhow::ensure;
use clap::Parser;
use russh::keys::ssh_key::Fingerprint;
use russh::keys::{Algorithm, Certificate, HashAlg, PublicKey};
use russh::server::{Auth, ChannelOpenHandle, Msg, PublicKeyOffer, Response, Session, VerifiedPublicKey};
use russh::{Channel, ChannelId, ChannelWriteHalf, Pty};
use tokio::sync::oneshot;

use super::access::{GUEST, Keys, Login};
use super::limits::{self, InputRateLimit};
use super::{Shared, algorithms, log};
use crate::term::{Environment, Inbox, ScreenOptions, Signal, Waker, Window};

/// A resize repaints the screen, so it counts as this many bytes of input.
const RESIZE_BYTES: usize = 256;
const NO_TERMINAL: &str = "the explorer needs a terminal: connect with `ssh -t`";
const NO_COMMANDS: &str = "this server runs no commands; it takes only --color, --glyphs, --graphics and --bandwidth";

/// The flags that a client may give in place of a command.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct ClientFlags {
    #[command(flatten)]
    screen: ScreenOptions,
}

/// A client's request to start.
pub struct Request {
    pub login: Login,
    pub channel: ChannelWriteHalf<Msg>,
    /// Or why it is refused.
    pub terminal: Result<Terminal, &'static str>,
}

pub struct Terminal {
    pub inbox: Inbox,
    pub window: Window,
    pub environment: Environment,
    pub options: ScreenOptions,
}

pub struct Handler {
    shared: Arc<Shared>,
    address: SocketAddr,
    keys: Option<Keys>,
    declined: Vec<Fingerprint>,
    /// The user name that the client has tried, and the last admitted key that it offered to sign with.
    attempt: Option<(String, Option<Fingerprint>)>,
    login: Option<Login>,
    channel: Option<ChannelWriteHalf<Msg>>,
    window: Option<Window>,
    environment: Environment,
    input_limit: InputRateLimit,
    waker: Waker,
    /// Taken by the one session that a connection may have.
    start: Option<(Inbox, oneshot::Sender<Request>)>,
}

impl Handler {
    pub fn new(shared: Arc<Shared>, address: SocketAddr, start: oneshot::Sender<Request>) -> Self {
        let inbox = Inbox::default();
        Self {
            shared,
            address,
            keys: None,
            declined: Vec::new(),
            attempt: None,
            login: None,
            channel: None,
            window: None,
            environment: Environment::default(),
            input_limit: InputRateLimit::new(Instant::now()),
            waker: inbox.waker(),
            start: Some((inbox, start)),
        }
    }

    fn keys(&mut self) -> &Keys {
        self.keys.get_or_insert_with(|| {
            self.shared.server.access.keys().inspect_err(|error| log(error.summary())).unwrap_or_default()
        })
    }

    fn is_authorized(&mut self, key: &PublicKey, signature: &Algorithm) -> Result<(), &'static str> {
        let address = self.address.ip();
        self.keys().check(key, address).and_then(|()| algorithms::check_signature(signature))
    }

    fn note_attempt(&mut self, user: &str, key: Option<Fingerprint>) {
        let earlier = self.attempt.take().and_then(|(_, key)| key);
        self.attempt = Some((format!("{user:.32}"), key.or(earlier)));
    }

    fn admit(&mut self, user: &str, key: Option<Fingerprint>) -> Auth {
        if key.is_none() && !self.shared.server.access.guests {
            return self.reject(false);
        }
        self.login = Some(Login::new(user, key));
        Auth::Accept
    }

    fn reject(&self, partial_success: bool) -> Auth {
        Auth::Reject { proceed_with_methods: Some(self.shared.server.access.methods()), partial_success }
    }

    fn start(&mut self, id: ChannelId, command: &[u8], session: &mut Session) -> anyhow::Result<()> {
        let (Some(login), Some(channel), Some((inbox, start))) =
            (self.login.clone(), self.channel.take(), self.start.take())
        else {
            return Ok(session.channel_failure(id)?);
        };
        let flags = ClientFlags::try_parse_from(String::from_utf8_lossy(command).split_whitespace());
        let terminal = flags.map_err(|_| NO_COMMANDS).and_then(|flags| {
            let window = self.window.filter(|_| !self.environment.is_dumb()).ok_or(NO_TERMINAL)?;
            Ok(Terminal { inbox, window, environment: self.environment.clone(), options: flags.screen })
        });
        start.send(Request { login, channel, terminal }).ok();
        Ok(session.channel_success(id)?)
    }

    fn pass_on(&mut self, signal: Signal, cost: usize) -> anyhow::Result<()> {
        ensure!(self.input_limit.spend(cost, Instant::now()), "it sent input too fast");
        self.waker.try_send(signal);
        Ok(())
    }
}

impl russh::server::Handler for Handler {
    type Error = anyhow::Error;

    /// Accepting here would make guests of clients with good keys, which try this first.
    async fn auth_none(&mut self, user: &str) -> anyhow::Result<Auth> {
        self.note_attempt(user, None);
        Ok(if user == GUEST || self.keys().count() == 0 { self.admit(user, None) } else { self.reject(false) })
    }

    /// Where guests are let in, an unknown key is declined as a partial success, so that the client goes on through
    /// its other keys and then starts again. A key that comes round twice is a guest's.
    async fn auth_publickey_offered(&mut self, user: &str, offer: PublicKeyOffer<'_>) -> anyhow::Result<Auth> {
        let (guests, fingerprint) = (self.shared.server.access.guests, offer.public_key.fingerprint(HashAlg::Sha256));
        let verdict = self.is_authorized(offer.public_key, offer.algorithm);
        self.note_attempt(user, verdict.is_ok().then_some(fingerprint));
        let Err(reason) = verdict else { return Ok(Auth::Accept) };
        if guests && self.declined.contains(&fingerprint) {
            return Ok(Auth::Accept);
        }
        ensure!(self.declined.len() < limits::KEYS_TRIED, "it tried too many keys");
        log(format_args!("{}: declined key {fingerprint} of {user:.32}: {reason}", self.address));
        self.declined.push(fingerprint);
        Ok(self.reject(guests))
    }

    /// Only here has a signature been checked.
    async fn auth_publickey(&mut self, user: &str, key: VerifiedPublicKey<'_>) -> anyhow::Result<Auth> {
        let is_authorized = self.is_authorized(key.public_key, key.algorithm).is_ok();
        Ok(self.admit(user, is_authorized.then(|| key.public_key.fingerprint(HashAlg::Sha256))))
    }

    /// OpenSSH goes on to offer the certificate's own key.
    async fn auth_openssh_certificate(&mut self, user: &str, _: &Certificate) -> anyhow::Result<Auth> {
        log(format_args!("{}: declined a certificate of {user:.32}: only plain keys are admitted", self.address));
        Ok(self.reject(false))
    }

    async fn auth_keyboard_interactive<'a>(
        &'a mut self,
        user: &str,
        _: &str,
        _: Option<Response<'a>>,
    ) -> anyhow::Result<Auth> {
        Ok(self.admit(user, None))
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> anyhow::Result<()> {
        if self.channel.is_none() && self.start.is_some() {
            // Input comes through `data`. A read half that is kept and never read would block the connection.
            self.channel = Some(channel.split().1);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        term: &str,
        columns: u32,
        rows: u32,
        width: u32,
        height: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> anyhow::Result<()> {
        self.window = Some(limits::window([columns, rows], [width, height]));
        self.environment.set("TERM", term);
        Ok(session.channel_success(id)?)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        name: &str,
        value: &str,
        session: &mut Session,
    ) -> anyhow::Result<()> {
        Ok(if self.environment.set(name, value) { session.channel_success(id) } else { session.channel_failure(id) }?)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> anyhow::Result<()> {
        self.start(id, b"", session)
    }

    async fn exec_request(&mut self, id: ChannelId, command: &[u8], session: &mut Session) -> anyhow::Result<()> {
        self.start(id, command, session)
    }

    async fn subsystem_request(&mut self, id: ChannelId, name: &str, session: &mut Session) -> anyhow::Result<()> {
        log(format_args!("{}: refused the subsystem {name:.32}", self.address));
        session.channel_failure(id)?;
        Ok(session.close(id)?)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> anyhow::Result<()> {
        Ok(session.channel_failure(id)?)
    }

    async fn window_change_request(
        &mut self,
        _: ChannelId,
        columns: u32,
        rows: u32,
        width: u32,
        height: u32,
        _: &mut Session,
    ) -> anyhow::Result<()> {
        self.pass_on(Signal::Resize(limits::window([columns, rows], [width, height])), RESIZE_BYTES)
    }

    async fn data(&mut self, _: ChannelId, data: &[u8], _: &mut Session) -> anyhow::Result<()> {
        self.pass_on(Signal::Bytes(data.to_vec(), Instant::now()), data.len().max(1))
    }

    async fn channel_close(&mut self, _: ChannelId, _: &mut Session) -> anyhow::Result<()> {
        self.waker.close();
        Ok(())
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        // russh does not tell of a signature that it rejects, so every failed login is logged at its end.
        match self.attempt.as_ref().filter(|_| self.login.is_none()) {
            Some((user, Some(key))) => {
                log(format_args!("{}: {user} was refused: no valid signature came from key {key}", self.address));
            }
            Some((user, None)) => {
                log(format_args!("{}: {user} was refused: no admitted key was offered", self.address));
            }
            None => {}
        }
        self.waker.close();
    }
}
