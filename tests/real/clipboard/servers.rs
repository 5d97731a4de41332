//! Servers of the tests' own, which stop when they are dropped.

use std::io::{BufRead, BufReader};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::inputs::run;
use crate::support::command::Sandbox;

#[track_caller]
pub fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Asked politely, Xvfb removes its socket.
        let _ = kill_process(Pid::from_child(&self.0), Signal::TERM);
        let _ = self.0.wait();
    }
}

pub struct Display {
    pub name: String,
    _server: Server,
}

impl Display {
    pub fn start() -> Self {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Server(command.spawn().expect("Xvfb; run .ci/setup first"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { name: format!(":{number}"), _server: server }
    }
}

pub struct Tmux {
    socket: PathBuf,
}

impl Tmux {
    pub fn new(sandbox: &Sandbox) -> Self {
        Self { socket: sandbox.path().join("tmux") }
    }

    /// A shell command that runs a script inside a new server with the default settings.
    pub fn running(&self, script: &str) -> String {
        format!("tmux -S {} -f /dev/null new-session {}", self.socket.display(), shlex::try_quote(script).unwrap())
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = Command::new("tmux").arg("-S").arg(&self.socket).arg("kill-server").output();
    }
}

pub struct Sshd {
    port: u16,
    folder: String,
    _server: Server,
}

impl Sshd {
    pub fn start(sandbox: &Sandbox) -> Self {
        let folder = sandbox.path().display().to_string();
        for key in ["host", "user"] {
            run(Command::new("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", &format!("{folder}/{key}")]));
        }
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n\
             AuthenticationMethods publickey\nStrictModes no\nPidFile none\nPermitUserRC no\n"
        );
        let mut command = Command::new("/usr/sbin/sshd");
        command.args(["-D", "-f"]).arg(sandbox.write("sshd_config", settings));
        let server = Server(command.spawn().expect("sshd; run .ci/setup first"));
        eventually("sshd listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { port, folder, _server: server }
    }

    /// The command line that runs a shell command on the far side, in a terminal.
    pub fn client(&self, remote: &str) -> Vec<String> {
        let Self { port, folder, .. } = self;
        let options = format!(
            "ssh -t -F none -p {port} -i {folder}/user -o IdentitiesOnly=yes -o BatchMode=yes \
             -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile={folder}/known 127.0.0.1"
        );
        options.split(' ').chain([remote]).map(str::to_owned).collect()
    }
}
