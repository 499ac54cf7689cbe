//! `halfblock serve`: the explorer for SSH clients, who share one world.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use itertools::Itertools;
use russh::keys::{HashAlg, PrivateKey};
use serde_json::json;

use super::Status;
use super::options::{CameraArgs, Common, PaletteArg};
use crate::command::Permission;
use crate::engine::{Engine, Identity};
use crate::session::{Opening, Session};
use crate::ssh::{self, Access, Limits, Login, Server};
use crate::text::printable;
use crate::{store, ui};

const HANDSHAKE: Duration = Duration::from_mins(1);

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A save, a server folder, a structure, a .scene, a .hbw file or demo:NAME; a generated world if left out
    world: Option<PathBuf>,
    /// Where to listen; 0.0.0.0:2222 lets other machines connect
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:2222", value_parser = address)]
    listen: SocketAddr,
    #[arg(
        long,
        value_name = "FILE",
        help = "The keys to admit [default: ~/.ssh/authorized_keys, or else ~/.ssh/id_*.pub]"
    )]
    authorized_keys: Option<PathBuf>,
    /// The server's private key, made if it is missing; by default, in the data folder
    #[arg(long, value_name = "FILE")]
    host_key: Option<PathBuf>,
    /// Let anyone in, with no key. Guests change nothing, but can search for diamonds, read chests and players'
    /// inventories, see through the ground and jump to players
    #[arg(long)]
    guests: bool,
    /// Let anyone in, but only to walk and fly about, look and chat; overrides --guests
    #[arg(long)]
    guests_look_only: bool,
    /// How many viewers at once
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u16).range(1..))]
    max_viewers: u16,
    /// Close a viewer who has pressed nothing for this long; 0 for never
    #[arg(long, value_name = "N", default_value_t = 60)]
    idle_minutes: u32,
    #[command(flatten)]
    camera: CameraArgs,
    #[command(flatten)]
    colors: PaletteArg,
}

impl Args {
    /// What a client with no admitted key may do, if it is let in.
    fn guest_permission(&self) -> Option<Permission> {
        self.guests_look_only.then_some(Permission::Look).or(self.guests.then_some(Permission::Inspect))
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let found = text.trim().to_socket_addrs().ok().and_then(|mut addresses| addresses.next());
    found.ok_or("expected an address and a port, such as 0.0.0.0:2222 or [::1]:2222")
}

pub fn run(args: &Args, common: &Common) -> anyhow::Result<Status> {
    let (access, keys) = access(args)?;
    let listener = TcpListener::bind(args.listen).with_context(|| format!("cannot listen on {}", args.listen))?;
    let host_key = host_key(args)?;
    let guests = args.guest_permission();
    let greeting = greeting(listener.local_addr()?, &host_key, &access, keys, guests, common.json);
    let session = Session::open(&Opening { live: true, ..common.opening(args.world.as_deref()) })?;
    let options = ui::Options {
        start: args.camera.pose(session.start()),
        view_distance: args.camera.view_distance,
        palette: args.colors.palette,
    };
    let engine = Engine::start(session, |warning| ssh::log(warning.summary()));
    let (handle, holders) = (engine.handle(), common.permission());
    let visit = Box::new(move |screen, login: &Login| {
        let permission = if login.is_guest() { guests.unwrap_or(Permission::Look) } else { holders };
        ui::run(screen, &handle, Identity::remote(&login.name, permission), options);
    });
    let idle = (args.idle_minutes > 0).then(|| Duration::from_mins(args.idle_minutes.into()));
    let server =
        Server { host_key, access, limits: Limits { viewers: args.max_viewers, handshake: HANDSHAKE, idle }, visit };
    let (mut engine, mut closed) = (Some(engine), Ok(None));
    let mut save = || engine.take().into_iter().for_each(|engine| closed = engine.stop_at_once());
    let outcome = server.run(listener, || _ = writeln!(io::stdout(), "{greeting}"), &mut save);
    save();
    if let Some(recovery) = closed? {
        super::output::note_recovery(&recovery);
    }
    outcome?;
    Ok(Status::Done)
}

/// Who may come in, and how many keys that is.
fn access(args: &Args) -> anyhow::Result<(Access, usize)> {
    let key_files = match &args.authorized_keys {
        Some(file) => vec![file.clone()],
        None => std::env::home_dir().map(|home| Access::default_key_files(&home)).unwrap_or_default(),
    };
    let access = Access { key_files, guests: args.guest_permission().is_some() };
    let keys = access.keys()?;
    for warning in &keys.warnings {
        super::note(format_args!("warning: {}", printable(warning.message())));
    }
    ensure!(
        keys.count() > 0 || access.guests,
        "nobody could log in: there is no key to admit in {}; \
         name a file of public keys with --authorized-keys, or let anyone look with --guests",
        if access.key_files.is_empty() { "~/.ssh".into() } else { listed(&access.key_files) }
    );
    Ok((access, keys.count()))
}

fn listed(files: &[PathBuf]) -> String {
    printable(&files.iter().map(|file| file.display()).join(" and ")).into_owned()
}

fn host_key(args: &Args) -> anyhow::Result<PrivateKey> {
    let path = args.host_key.clone().or_else(|| store::data_folder("ssh_host_ed25519_key"));
    ssh::host_key::load_or_make(&path.context("there is no home folder for the host key; name a file with --host-key")?)
}

fn greeting(
    address: SocketAddr,
    host_key: &PrivateKey,
    access: &Access,
    keys: usize,
    guests: Option<Permission>,
    json: bool,
) -> String {
    let fingerprint = host_key.fingerprint(HashAlg::Sha256).to_string();
    let (ip, port, look_only) = (address.ip(), address.port(), guests == Some(Permission::Look));
    if json {
        return json!({
            "address": ip, "port": port, "fingerprint": fingerprint, "keys": keys,
            "guests": guests.is_some(), "guests_look_only": look_only,
        })
        .to_string();
    }
    let holders = (keys > 0)
        .then(|| format!("{keys} key{} from {}", if keys == 1 { "" } else { "s" }, listed(&access.key_files)));
    let may = if look_only { "look and chat" } else { "search the world, read chests and jump to players" };
    let admitted =
        holders.into_iter().chain(guests.map(|_| format!("anyone as a guest, who can {may}"))).join(", and ");
    let reach = if ip.is_loopback() { " (this machine only; see --listen)" } else { "" };
    let host = if ip.is_unspecified() { own_address().unwrap_or_else(|| "THIS-HOST".into()) } else { ip.to_string() };
    format!(
        "Listening on {address}{reach}\n\
         Host key     {} {fingerprint}\n\
         Admitting    {admitted}\n\
         Connect with ssh -p {port} {host}",
        host_key.algorithm()
    )
}

/// The address by which the user reached this machine, if that was over SSH.
fn own_address() -> Option<String> {
    Some(std::env::var("SSH_CONNECTION").ok()?.split(' ').nth(2)?.parse::<IpAddr>().ok()?.to_string())
}
