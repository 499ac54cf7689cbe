//! `halfblock serve`, driven on loopback by OpenSSH's own client.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Output, Stdio};

use itertools::Itertools;
use russh::keys::{Algorithm, EcdsaCurve};
use rustix::process::Signal;

use super::security_key::SecurityKey;
use super::terminal::{Terminal, command, eventually, signal};
use super::{SCENE, TURN, is_filled};
use crate::support::Home;

struct Server<'a> {
    home: &'a Home,
    child: Child,
    port: u16,
    fingerprint: String,
}

/// Makes a key pair, and gives the public key's line.
fn make_key(home: &Home, name: &str) -> String {
    make_key_of(home, name, "-t ed25519")
}

fn make_key_of(home: &Home, name: &str, kind: &str) -> String {
    let (path, mut keygen) = (home.path().join(name), Command::new("ssh-keygen"));
    assert!(keygen.args(kind.split(' ')).args(["-q", "-N", "", "-f"]).arg(&path).status().unwrap().success());
    fs::read_to_string(path.with_extension("pub")).unwrap()
}

/// A home with a world, and with keys for `ann` and `bob` that are admitted and one for `eve` that is not.
fn home_with_keys() -> Home {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    home.write(".ssh/authorized_keys", make_key(&home, "ann") + &make_key(&home, "bob"));
    make_key(&home, "eve");
    home
}

impl<'a> Server<'a> {
    fn start(home: &'a Home, flags: &[&str]) -> Self {
        let mut command = home.command();
        command.args(["serve", "--listen", "127.0.0.1:0", "--view-distance", "32", "--json"]).args(flags);
        let log = File::create(home.path().join("log")).unwrap();
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let mut server = Self { home, child, port: 0, fingerprint: String::new() };
        let line = line.unwrap_or_else(|| panic!("the server did not start: {}", server.log())).unwrap();
        let said: serde_json::Value = serde_json::from_str(&line).unwrap();
        server.port = said["port"].as_u64().unwrap() as u16;
        server.fingerprint = said["fingerprint"].as_str().unwrap().into();
        server
    }

    fn log(&self) -> String {
        fs::read_to_string(self.home.path().join("log")).unwrap()
    }

    #[track_caller]
    fn wait_for_log(&self, text: &str, times: usize) {
        eventually(text, || (self.log().matches(text).count() >= times).then_some(()));
    }

    /// `words` are the client's own, with the user's name and `@` standing for the destination.
    fn arguments(&self, words: &str) -> Vec<String> {
        let fixed = format!(
            "-F /dev/null -o UserKnownHostsFile=hosts -o StrictHostKeyChecking=accept-new -o IdentitiesOnly=yes \
             -o IdentityAgent={} -o LogLevel=INFO -p {} {words}",
            self.home.path().join("agent").display(),
            self.port,
        );
        let with_host = |word: &str| if word.ends_with('@') { format!("{word}127.0.0.1") } else { word.to_owned() };
        fixed.split_whitespace().map(with_host).collect()
    }

    fn ssh(&self, words: &str, columns: u16, rows: u16) -> Terminal {
        let mut command = command(self.home, "ssh", &[]);
        command.args(self.arguments(words));
        Terminal::start(command, columns, rows)
    }

    fn viewer(&self, words: &str) -> Terminal {
        let terminal = self.ssh(words, 120, 40);
        terminal.wait_until("a picture", is_filled);
        terminal
    }

    fn ssh_without_terminal(&self, words: &str) -> Output {
        let mut ssh = Command::new("ssh");
        ssh.args(self.arguments(words)).current_dir(self.home.path()).stdin(Stdio::null()).output().unwrap()
    }

    /// Only a client that has logged in is told that it needs a terminal. Gives the client's own account of it.
    #[track_caller]
    fn assert_admits(&self, words: &str) -> String {
        let said = String::from_utf8_lossy(&self.ssh_without_terminal(&format!("-v {words}")).stderr).into_owned();
        assert!(said.contains("needs a terminal"), "{words}: {said}\n{}", self.log());
        said
    }

    #[track_caller]
    fn assert_refuses(&self, words: &str, reason: &str) {
        let output = self.ssh_without_terminal(words);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && output.stdout.is_empty() && said.contains(reason), "{words}: {said}");
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

#[test]
fn with_nobody_to_admit_it_refuses_to_start() {
    let home = Home::new();
    home.write("empty", "# nobody\n");
    for (flags, reason) in [
        (&[][..], "--guests"),
        (&["--authorized-keys", "empty"], "--guests"),
        (&["--authorized-keys", "missing", "--guests"], "missing"),
    ] {
        let outcome = home.run(&[&["serve", "--listen", "127.0.0.1:0"], flags].concat(), "");
        assert!(outcome.status == Some(2) && outcome.err.contains(reason), "{outcome:?}");
    }
}

#[test]
fn the_host_key_is_private_and_kept() {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    let fingerprints = [(); 2].map(|()| Server::start(&home, &["yard.scene", "--guests"]).fingerprint.clone());
    assert!(fingerprints[0].starts_with("SHA256:") && fingerprints[0] == fingerprints[1]);
    let key = fs::metadata(home.path().join("data/halfblock/ssh_host_ed25519_key")).unwrap();
    assert_eq!(key.permissions().mode() & 0o777, 0o600);
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_key_gets_the_explorer_and_its_terminal_back() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let mut ann = server.viewer("-C -i eve -i ann ann@");
    ann.resize(150, 45);
    ann.wait_until("a picture of the new size", is_filled);
    ann.type_in(&format!("{TURN}q"));
    assert!(ann.wait_for_exit().success());
    ann.wait_until_restored();
    server.wait_for_log(") left", 1);
    assert!(server.log().lines().any(|line| line.contains("ann (key SHA256:") && line.ends_with("logged in")));
}

#[test]
#[ignore = "needs OpenSSH"]
fn only_listed_keys_come_in_and_their_options_hold() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    server.assert_refuses("-i eve ann@", "Permission denied (publickey)");
    server.assert_refuses("-o PubkeyAuthentication=no guest@", "Permission denied (publickey)");
    let ann = fs::read_to_string(home.path().join("ann.pub")).unwrap();
    for options in ["from=\"192.0.2.0/24\"", "command=\"true\"", "restrict", "expiry-time=\"20200101\""] {
        home.write(".ssh/authorized_keys", format!("{options} {ann}"));
        server.assert_refuses("-i ann ann@", "Permission denied");
    }
    home.write(".ssh/authorized_keys", format!("restrict,pty,from=\"127.0.0.0/8\" {ann}"));
    server.viewer("-i ann ann@");
}

#[test]
#[ignore = "needs OpenSSH"]
fn every_type_of_key_logs_in_and_serves_as_the_host_key() {
    let home = Home::new();
    home.write("yard.scene", SCENE);
    let kinds = ["-t ed25519", "-t ecdsa -b 256", "-t ecdsa -b 384", "-t ecdsa -b 521", "-t rsa -b 2048"];
    for (number, kind) in kinds.iter().enumerate() {
        let name = format!("key{number}");
        home.write(".ssh/authorized_keys", make_key_of(&home, &name, kind));
        home.write("hosts", "");
        Server::start(&home, &["yard.scene", "--host-key", &name]).assert_admits(&format!("-i {name} ann@"));
    }
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_security_key_logs_in_and_a_bad_signature_is_logged() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let plug_in = |key: SecurityKey| {
        home.write("token.pub", key.public_line());
        home.write(".ssh/authorized_keys", key.public_line());
        fs::remove_file(home.path().join("agent")).ok();
        key.serve(&home.path().join("agent"));
    };
    for inner in [Algorithm::Ed25519, Algorithm::Ecdsa { curve: EcdsaCurve::NistP256 }] {
        plug_in(SecurityKey::new(inner));
        server.assert_admits("-i token.pub ann@");
    }
    plug_in(SecurityKey::new(Algorithm::Ed25519).faulty());
    server.assert_refuses("-i token.pub ann@", "Permission denied");
    server.wait_for_log("ann was refused: no valid signature came from key SHA256:", 1);
}

#[test]
#[ignore = "needs OpenSSH"]
fn rsa_signs_with_sha_2_and_never_with_sha_1() {
    let home = home_with_keys();
    home.write(".ssh/authorized_keys", make_key_of(&home, "rsa", "-t rsa -b 1024"));
    let server = Server::start(&home, &["yard.scene"]);
    for algorithm in ["rsa-sha2-256", "rsa-sha2-512"] {
        server.assert_admits(&format!("-o PubkeyAcceptedAlgorithms={algorithm} -i rsa ann@"));
    }
    server.assert_refuses("-o PubkeyAcceptedAlgorithms=ssh-rsa -i rsa ann@", "Permission denied");
    server.wait_for_log("ann was refused: no admitted key was offered", 1);
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_stock_client_compresses_and_exchanges_keys_post_quantum_and_aes_alone_will_do() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let said = server.assert_admits("-i ann ann@");
    assert!(said.contains("kex: algorithm: mlkem768") || said.contains("kex: algorithm: sntrup761"), "{said}");
    assert!(!said.contains("WARNING") && said.matches("compression: zlib@openssh.com").count() == 2, "{said}");
    for cipher in ["aes128-gcm@openssh.com", "aes256-gcm@openssh.com", "aes128-ctr", "aes192-ctr", "aes256-ctr"] {
        server.assert_admits(&format!("-c {cipher} -o KexAlgorithms=ecdh-sha2-nistp256 -i ann ann@"));
    }
    server.assert_refuses("-c aes128-cbc -i ann ann@", "no matching cipher");
    server.wait_for_log("dropped: No common Cipher algorithm", 1);
}

#[test]
#[ignore = "needs OpenSSH"]
fn nobody_gets_a_shell_forwarding_a_subsystem_or_a_file() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    server.assert_refuses("-i ann ann@ touch made", "runs no commands");
    server.assert_refuses("-i ann -T ann@", "needs a terminal");
    server.assert_refuses("-i ann -s ann@ sftp", "subsystem request failed");
    server.assert_refuses(&format!("-i ann -W 127.0.0.1:{} ann@", server.port), "administratively prohibited");
    let backward = format!("-i ann -N -o ExitOnForwardFailure=yes -R 127.0.0.1:0:127.0.0.1:{} ann@", server.port);
    server.assert_refuses(&backward, "forwarding failed");

    let ann = server.viewer("-i ann ann@");
    ann.run("save made.hbw");
    ann.wait_for("files on the server cannot be used");
    assert!(!home.path().join("made").exists() && !home.path().join("made.hbw").exists());
}

#[test]
#[ignore = "needs OpenSSH"]
fn viewers_share_the_world_and_guests_change_nothing() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene", "--guests"]);
    let ann = server.viewer("-i eve -i ann ann@");
    let eve = server.viewer("-o BatchMode=yes -i eve eve@");
    let _keyless = server.viewer("-o PubkeyAuthentication=no sam@");
    ann.wait_for("sam-guest");

    eve.run("setblock 3 1 3 gold_block");
    eve.wait_for("guests can look and move");
    ann.run("setblock 2 1 3 diamond_block");
    eve.wait_until("the edit with its author", |screen| {
        screen.contents().lines().any(|line| line.contains("ann") && line.contains("diamond_block"))
    });
    eve.run("say hello there");
    ann.wait_for("hello there");
    ann.run("inspect 3 1 3");
    ann.wait_for("air (air) at 3 1 3");
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_flag_leaves_guests_only_looking_and_chatting() {
    let home = home_with_keys();
    let help = home.run(&["serve", "--help"], "").out;
    assert!(["diamonds", "chests", "--guests-look-only"].iter().all(|word| help.contains(word)), "{help}");
    let server = Server::start(&home, &["yard.scene", "--guests-look-only"]);
    let (ann, guest) = (server.viewer("-i ann ann@"), server.viewer("guest@"));
    guest.run("goto ann");
    guest.wait_for("guests can look, move and chat");
    guest.run("say hello there");
    ann.wait_for("hello there");
    ann.run("inspect 3 1 3");
    ann.wait_for("air (air) at 3 1 3");
}

#[test]
#[ignore = "needs OpenSSH"]
fn each_viewer_has_its_own_size_and_colours() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let full = server.viewer("-o SendEnv=COLORTERM -i ann ann@");
    let plain = server.ssh("-t -i bob bob@ -- --color 16", 40, 12);
    plain.wait_until("a picture", is_filled);
    assert!(full.output().contains("48;2;") && !plain.output().contains("48;"));
}

#[test]
#[ignore = "needs OpenSSH"]
fn sigterm_saves_the_world_and_restores_every_terminal() {
    let home = home_with_keys();
    assert_eq!(home.run(&["run"], &format!("{SCENE}save yard.hbw\n")).status, Some(0));
    let mut server = Server::start(&home, &["yard.hbw"]);
    let viewers = ["-i ann ann@", "-i bob bob@"].map(|words| server.viewer(words));
    viewers[0].run("setblock 2 1 3 diamond_block");
    viewers[1].wait_for("diamond_block");
    // Minutes of work, which the server must not wait for.
    for layer in 100..160 {
        viewers[1].run(&format!("fill 0 {layer} 0 1000 {layer} 1000 glass"));
    }
    viewers[1].wait_for("Esc stops");
    signal(server.child.id(), Signal::TERM);
    for mut viewer in viewers {
        viewer.wait_for_exit();
        viewer.wait_until_restored();
        viewer.wait_for("the server has stopped");
    }
    assert!(server.child.wait().unwrap().success());
    assert!(home.run(&["inspect", "yard.hbw", "2", "1", "3"], "").out.contains("diamond_block"));
    assert_eq!(home.run(&["run", "yard.hbw"], "expect 0 159 0 air").status, Some(0));
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_client_that_stops_reading_holds_up_nobody() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let (ann, bob) = (server.viewer("-i ann ann@"), server.viewer("-i bob bob@"));
    signal(bob.process(), Signal::STOP);
    for round in 0..20 {
        ann.run(&format!("say round {round}."));
        ann.wait_for(&format!("round {round}."));
    }
    signal(bob.process(), Signal::CONT);
    bob.wait_for("round 19.");
}

#[test]
#[ignore = "needs OpenSSH"]
fn a_full_server_says_so_until_a_viewer_leaves() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene", "--max-viewers", "1"]);
    let ann = server.viewer("-i ann ann@");
    server.ssh("-i bob bob@", 80, 24).wait_for("the server is full");
    drop(ann);
    server.wait_for_log(") left", 1);
    server.viewer("-i bob bob@");
}

#[test]
#[ignore = "needs OpenSSH"]
#[cfg(target_os = "linux")]
fn dropped_connections_leave_no_threads_or_descriptors() {
    let home = home_with_keys();
    let server = Server::start(&home, &["yard.scene"]);
    let held =
        || ["task", "fd"].map(|kind| fs::read_dir(format!("/proc/{}/{kind}", server.child.id())).unwrap().count());
    let _first = server.viewer("-i ann ann@");
    let before = held();
    drop((0..200).map(|_| TcpStream::connect(("127.0.0.1", server.port)).unwrap()).collect_vec());
    eventually("the connections to be dropped", || (held() == before).then_some(()));
    for _ in 0..5 {
        server.viewer("-i bob bob@");
    }
    server.wait_for_log(") left", 5);
    eventually("the viewers' threads to end", || (held() == before).then_some(()));
}
