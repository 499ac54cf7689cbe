//! The limits, against a server in this process. `tests/it` drives the program with OpenSSH.

use std::net::SocketAddr;

use russh::keys::ssh_key::private::{Ed25519Keypair, RsaKeypair};
use russh::keys::{HashAlg, PrivateKeyWithHashAlg, PublicKeyOrCertificate};
use russh::{Channel, ChannelMsg, client};
use tokio::io::AsyncReadExt;

use super::*;
use crate::term::{Input, KeyCode};

const PATIENCE: Duration = Duration::from_mins(1);
const BRIEF: Duration = Duration::from_millis(200);
const USUAL: Limits = Limits { viewers: 4, handshake: PATIENCE, idle: None };

/// Shows the window's size until it is closed, and panics at `p`.
fn visit(mut screen: Screen, _: &Login) {
    loop {
        screen.draw(|frame| frame.render_widget(frame.area().as_size().to_string(), frame.area()));
        let inputs = screen.wait(PATIENCE);
        assert!(!inputs.contains(&Input::Key(KeyCode::Char('p').into())), "on purpose");
        if inputs.contains(&Input::Closed) {
            return;
        }
    }
}

fn serve(limits: Limits) -> SocketAddr {
    serve_to(Access { key_files: Vec::new(), guests: true }, limits)
}

fn serve_to(access: Access, limits: Limits) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let server =
        Server { host_key: Ed25519Keypair::from_seed(&[7; 32]).into(), access, limits, visit: Box::new(visit) };
    tokio::spawn(server.run_until(listener, std::future::pending::<()>(), || {}));
    address
}

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

struct Client {
    connection: client::Handle<Trusting>,
    channel: Channel<client::Msg>,
}

impl Client {
    async fn connect(address: SocketAddr, columns: u32, rows: u32) -> Self {
        let mut connection = client::connect(Arc::default(), address, Trusting).await.unwrap();
        assert!(connection.authenticate_none("ann").await.unwrap().success());
        let channel = connection.channel_open_session().await.unwrap();
        channel.request_pty(false, "xterm", columns, rows, 0, 0, &[]).await.unwrap();
        channel.request_shell(false).await.unwrap();
        Self { connection, channel }
    }

    /// Says whether the text came before the connection ended.
    async fn receives(&mut self, text: &str) -> bool {
        let mut received = String::new();
        while let Some(message) = tokio::time::timeout(PATIENCE, self.channel.wait()).await.unwrap() {
            if let ChannelMsg::Data { data } | ChannelMsg::ExtendedData { data, .. } = message {
                received += &String::from_utf8_lossy(&data);
            }
            if received.contains(text) {
                return true;
            }
        }
        false
    }
}

#[tokio::test]
async fn a_connection_that_does_not_log_in_is_dropped() {
    let mut stream = tokio::net::TcpStream::connect(serve(Limits { handshake: BRIEF, ..USUAL })).await.unwrap();
    let mut received = String::new();
    tokio::time::timeout(PATIENCE, stream.read_to_string(&mut received)).await.unwrap().unwrap();
    assert!(received.starts_with("SSH-2.0-halfblock"));
}

/// OpenSSH will not sign in a way that the server has not announced, but other clients do.
#[tokio::test]
async fn an_rsa_signature_with_sha_1_is_refused() {
    let key = Arc::new(PrivateKey::from(RsaKeypair::random(&mut russh::keys::key::safe_rng(), 2048).unwrap()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, key.public_key().to_openssh().unwrap()).unwrap();
    let address = serve_to(Access { key_files: vec![file.path().into()], guests: false }, USUAL);
    for (hash, is_admitted) in [(None, false), (Some(HashAlg::Sha256), true)] {
        let mut connection = client::connect(Arc::default(), address, Trusting).await.unwrap();
        let result = connection.authenticate_publickey("ann", PrivateKeyWithHashAlg::new(key.clone(), hash)).await;
        assert_eq!(result.unwrap().success(), is_admitted);
    }
}

#[tokio::test]
async fn a_client_that_cannot_compress_is_served() {
    let preferred =
        russh::Preferred { compression: vec![russh::compression::NONE].into(), ..russh::Preferred::DEFAULT };
    let mut config = client::Config::default();
    config.preferred = preferred;
    let mut connection = client::connect(Arc::new(config), serve(USUAL), Trusting).await.unwrap();
    assert!(connection.authenticate_none("ann").await.unwrap().success());
}

#[tokio::test]
async fn an_idle_viewer_is_told_why_it_is_closed() {
    let mut client = Client::connect(serve(Limits { idle: Some(BRIEF), ..USUAL }), 80, 24).await;
    assert!(client.receives("closed for being idle").await);
}

#[tokio::test]
async fn a_window_is_limited_and_a_connection_has_one_session() {
    let mut client = Client::connect(serve(USUAL), u32::MAX, 70_000).await;
    assert!(client.receives("500x150").await);
    assert!(client.connection.channel_open_session().await.is_err());
}

#[tokio::test]
async fn input_past_the_rate_ends_the_connection() {
    let mut client = Client::connect(serve(USUAL), 80, 24).await;
    client.channel.data_bytes(vec![b'w'; 1 << 20]).await.ok();
    assert!(!client.receives("nothing says this").await);
}

#[tokio::test]
async fn one_viewers_panic_restores_its_terminal_and_spares_the_rest() {
    let address = serve(USUAL);
    let (mut unlucky, mut other) = (Client::connect(address, 80, 24).await, Client::connect(address, 80, 24).await);
    unlucky.channel.data_bytes("p").await.unwrap();
    assert!(unlucky.receives("\x1b[?1049l").await && unlucky.receives("the explorer failed").await);
    other.channel.window_change(99, 33, 0, 0).await.unwrap();
    assert!(other.receives("99x33").await);
}
