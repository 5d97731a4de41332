//! `azx fetch` with the machine's pip and with uv, against an index on loopback.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::samples::{self, assert_says, names_in};
use super::server::{Reply, Server};
use crate::inputs;
use crate::support::command::{Ran, Sandbox};

/// Has wheels of 3.90.0, 3.91.0 and a later pre-release, and lists an sdist of 1.0.0.
fn index(head: &str) -> Reply {
    let path = head.split(' ').nth(1).unwrap();
    if path.ends_with(".whl") {
        return Reply::Body(samples::wheel(path.split('-').nth(1).unwrap()));
    }
    let files = ["1.0.0.tar.gz", "3.90.0-py3-none-any.whl", "3.91.0-py3-none-any.whl", "3.92.0a1-py3-none-any.whl"];
    Reply::Body(files.map(|file| format!("<a href=\"/pulumi_azure_native-{file}\">file</a>")).concat().into())
}

fn fetch(sandbox: &Sandbox, index: &str, args: &[&str]) -> Command {
    let mut command = sandbox.command(&[&["fetch"], args].concat());
    command.env_remove("PIP_NO_INDEX").env("PIP_INDEX_URL", format!("{index}/simple"));
    command.envs([("PIP_CONFIG_FILE", "/dev/null"), ("PIP_RETRIES", "0")]);
    command
}

fn ran(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

#[test]
fn wheels_come_through_pip_and_what_its_index_lacks_from_the_mirror() {
    let (sandbox, server) = (Sandbox::new(), Server::http(|head, _| index(head)));
    let mirror = Server::http(|_, _| Reply::Body(samples::SCHEMA.replace("3.90.0", "3.93.0").into()));
    let mut command = fetch(&sandbox, &server.url(), &["3.90", "latest", "3.93.0"]);
    let ran = ran(command
        .env("AZX_SCHEMA_URL", mirror.url())
        .envs([("PIP_NO_BINARY", ":all:"), ("PIP_REQUIRE_VIRTUALENV", "1")]));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "3.90.0.azx", "3.91.0.azx", "3.93.0.azx"]);
    assert_eq!(mirror.requests().len(), 1);
    assert!(!server.requests().iter().any(|head| head.contains(".tar.gz")));
}

#[test]
fn rules_for_installing_do_not_change_what_is_fetched() {
    let sandbox = Sandbox::new();
    let server = Server::http(|head, _| index(head));
    let pins = sandbox.write("pins.txt", "pulumi-azure-native==3.90.0");
    let settings = format!("[global]\nrequire-hashes = true\npre = true\nconstraint = {}\n", pins.display());
    let mut command = fetch(&sandbox, &server.url(), &["latest"]);
    let ran = ran(command.env("PIP_CONFIG_FILE", sandbox.write("pip.conf", settings)).env("PIP_CONSTRAINT", &pins));
    assert_says(&(ran.stdout + &ran.stderr), "Fetched 3.91.0");
}

#[cfg(unix)]
#[test]
fn a_shim_with_nothing_to_run_gives_way_to_the_next_pip() {
    let server = Server::http(|head, _| index(head));
    for code in [126, 1] {
        let sandbox = Sandbox::new();
        let folder = script(&sandbox, "pip", &format!("echo 'No version is set'; exit {code}"));
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let ran = ran(fetch(&sandbox, &server.url(), &["3.90.0"]).env("PATH", path));
        assert_says(&(ran.stdout + &ran.stderr), "Fetched 3.90.0");
    }
}

/// Writes a program into a folder for the PATH, and returns that folder.
#[cfg(unix)]
fn script(sandbox: &Sandbox, name: &str, code: &str) -> PathBuf {
    use std::os::unix::fs::PermissionsExt;

    let program = sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{code}\n"));
    std::fs::set_permissions(&program, std::fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.path().join("bin")
}

/// As [`fetch`], on a machine that has uv and no pip.
fn fetch_with_uv(sandbox: &Sandbox, index: &str, args: &[&str]) -> Command {
    static FOLDER_AND_PYTHON: LazyLock<(PathBuf, String)> = LazyLock::new(|| {
        let folder = inputs::folder().join("tools/uv");
        assert!(folder.join("bin/uv").exists(), "uv is missing; run .ci/setup first");
        (folder.join("bin"), inputs::run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"])))
    });
    let (folder, python) = &*FOLDER_AND_PYTHON;
    let mut command = sandbox.command(&[&["fetch"], args].concat());
    command.env("PATH", folder).env("UV_PYTHON", python.trim()).env("UV_DEFAULT_INDEX", format!("{index}/simple"));
    command.envs([("UV_NO_CONFIG", "1"), ("UV_HTTP_RETRIES", "0")]);
    command
}

#[test]
fn without_pip_wheels_come_from_the_index_of_uv() {
    let sandbox = Sandbox::new();
    let server = Server::http(|head, _| index(head));
    let pins = sandbox.write("pins.txt", "pulumi-azure-native==3.90.0");
    let mut command = fetch_with_uv(&sandbox, &server.url(), &["latest", "3.92.0a1", "3.93.0", "--source", "wheel"]);
    let ran = ran(command.env("UV_CONSTRAINT", pins).env("UV_REQUIRE_HASHES", "1"));
    assert_says(&ran.stderr, "cannot fetch 3.93.0: uv's index has no such wheel");
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "3.91.0.azx", "3.92.0a1.azx"], "{}", ran.stderr);
    assert!(!server.requests().iter().any(|head| head.contains(".tar.gz")));
}

/// An index with a login, since the sdist must come through the installer too.
fn index_with_sdist(sdist: Vec<u8>) -> Server {
    Server::http(move |head, _| match head {
        _ if !head.contains("bWU6czNjcmV0") => Reply::Status(401),
        _ if head.contains(".tar.gz") => Reply::Body(sdist.clone()),
        _ => index(head),
    })
}

#[test]
fn an_sdist_is_fetched_and_nothing_in_it_is_run() {
    let outside = Sandbox::new();
    let mark = outside.path().join("mark");
    let sdist = samples::sdist("1.0.0", &mark);
    let in_folder = outside.write("my files/pulumi_azure_native-1.0.0.tar.gz", &sdist);
    let folder = url::Url::from_file_path(in_folder.parent().unwrap()).unwrap();
    let index = index_with_sdist(sdist).url_with_login("me:s3cret");
    let from_folder = [("PIP_FIND_LINKS", folder.as_str()), ("UV_FIND_LINKS", folder.as_str())];
    let empty = Server::http(|_, _| Reply::Status(404)).url();
    for fetch in [fetch, fetch_with_uv] {
        for (index, variables, args) in
            [(&index, &[][..], &["1.0.0"][..]), (&empty, &from_folder, &["1.0.0", "--source", "wheel"])]
        {
            let sandbox = Sandbox::new();
            let ran = ran(fetch(&sandbox, index, args).envs(variables.iter().copied()));
            assert!(ran.stdout.starts_with("Fetched 1.0.0") && !ran.stderr.contains("s3cret"), "{}", ran.stderr);
            assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "1.0.0.azx"]);
            assert!(!mark.exists());
        }
    }

    // The plain way does run it.
    let mut plain = Command::new("python3");
    plain.args(["-m", "pip", "download", "--no-deps", "--no-index"]).arg(in_folder).current_dir(outside.path());
    ran(&mut plain);
    assert!(mark.exists());
}

#[test]
fn the_users_own_sitecustomize_still_runs_for_an_sdist() {
    let sandbox = Sandbox::new();
    let index = index_with_sdist(samples::sdist("1.0.0", &sandbox.path().join("mark"))).url_with_login("me:s3cret");
    sandbox.write("own/sitecustomize.py", format!("import os\nos.environ['PIP_INDEX_URL'] = '{index}/simple'"));
    let mut command = fetch(&sandbox, "http://127.0.0.1:9", &["1.0.0"]);
    let ran = ran(command.env("PYTHONPATH", sandbox.path().join("own")));
    assert_says(&(ran.stdout + &ran.stderr), "Fetched 1.0.0");
}

#[test]
fn each_failure_of_an_installer_has_its_own_message_and_no_secret() {
    let answering = |status| Server::http(move |_, _| Reply::Status(status)).url_with_login("me:s3cret");
    for (index, expected) in [
        (answering(401), "refused the login"),
        (answering(403), "refused the request (HTTP 403)"),
        (answering(404), "has no such wheel"),
        (answering(500), "answers with errors"),
        ("http://me:s3cret@127.0.0.1:9".to_owned(), "cannot reach its index"),
        (Server::https(|head, _| index(head)).0.url_with_login("me:s3cret"), "certificate"),
    ] {
        for fetch in [fetch, fetch_with_uv] {
            let ran = ran(&mut fetch(&Sandbox::new(), &index, &["3.90.0", "--source", "wheel"]));
            assert_says(&ran.stderr, expected);
            assert!(ran.code == 2 && !ran.stderr.contains("s3cret"), "{}", ran.stderr);
        }
    }
}

#[cfg(unix)]
#[test]
fn an_unknown_failure_is_quoted_without_its_secrets() {
    for (says, expected) in [
        ("ERROR: odd reply from https://me:s3cret@example.test/simple", "odd reply from https://example.test;"),
        ("OSError: [Errno 28] No space left on device", "the disk is full"),
        ("python: No module named pip", "neither pip nor uv can be run"),
        ("shim: no version is set", "(exit status: 1): shim: no version is set"),
    ] {
        let sandbox = Sandbox::new();
        let folder = script(&sandbox, "pip", &format!("echo '{says}' >&2; exit 1"));
        let ran = ran(sandbox.command(&["fetch", "3.90.0", "--source", "wheel"]).env("PATH", folder));
        assert_says(&ran.stderr, expected);
    }
}

#[cfg(unix)]
#[test]
fn stopped_and_killed_fetches_leave_no_growing_litter() {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    use std::os::unix::process::CommandExt;

    let (asked, request) = std::sync::mpsc::channel();
    let server = Server::http(move |head, _| match index(head) {
        Reply::Body(wheel) if head.contains(".whl") && asked.send(()).is_ok() => Reply::Stalled(wheel),
        reply => reply,
    });
    let sandbox = Sandbox::new();
    for (is_killed, entries) in [(true, 2), (true, 2), (false, 1)] {
        let mut child =
            fetch(&sandbox, &server.url(), &["3.90.0"]).process_group(0).stderr(Stdio::null()).spawn().unwrap();
        request.recv_timeout(std::time::Duration::from_secs(60)).unwrap();
        let id = Pid::from_child(&child);
        if is_killed { kill_process_group(id, Signal::KILL) } else { kill_process(id, Signal::TERM) }.unwrap();
        child.wait().unwrap();
        assert_eq!(names_in(&sandbox.cache()).len(), entries);
    }
}
