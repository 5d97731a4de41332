//! `azx fetch` over HTTP, on a machine without pip.

use super::samples::{self, SCHEMA, assert_says, names_in};
use super::server::{Reply, Server, socks5_proxy_to};
use crate::support::command::{Ran, Sandbox};

/// Like the schema.json at a tag, it states no version.
fn schema() -> Reply {
    Reply::Body(samples::gzip(SCHEMA.replace(r#""version": "3.90.0","#, "").as_bytes()))
}

fn run(sandbox: &Sandbox, args: &[&str], variables: &[(&str, &str)]) -> Ran {
    let mut command = sandbox.command(&[&["fetch"], args].concat());
    command.env("PATH", sandbox.path()).envs(variables.iter().copied()).output().unwrap().into()
}

fn fetch_from(address: &str, args: &[&str]) -> Ran {
    run(&Sandbox::new(), args, &[("AZX_SCHEMA_URL", address)])
}

#[test]
fn without_pip_the_schema_comes_from_the_tag() {
    let server = Server::http(|_, _| schema());
    let ran = fetch_from(&format!("{}/mirror/?key=1", server.url()), &["3.6.0a17", "v3.91"]);
    assert_eq!(ran.stdout, "Fetched 3.6.0a17: 1 resource, 1 function\nFetched 3.91.0: 1 resource, 1 function\n");
    assert_says(&ran.stderr, "neither pip nor uv can be run");
    assert!(!ran.stderr.contains(['\r', '\x1b']));
    assert_says(
        &server.requests()[0],
        "GET /mirror/v3.6.0-alpha.17/provider/cmd/pulumi-resource-azure-native/schema.json?key=1 ",
    );
    assert_says(
        &fetch_from(&server.url(), &["3.91.0", "--source", "wheel"]).stderr,
        "error: cannot fetch 3.91.0: neither pip nor uv can be run; `--source schema`",
    );
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn latest_follows_a_redirect_or_reads_a_number() {
    for redirects in [true, false] {
        let server = Server::http(move |head, _| match head.starts_with("GET /releases/latest ") {
            true if redirects => Reply::Redirect("/releases/tag/v3.95.0".into()),
            true => Reply::Body(b"3.95.0\r\n".into()),
            false => schema(),
        });
        assert_says(&fetch_from(&server.url(), &["latest", "--source", "schema"]).stdout, "Fetched 3.95.0");
    }
}

#[test]
fn the_catalog_streams_through_an_error_and_a_broken_connection() {
    let server = Server::http(|_, earlier| {
        let archive = samples::gzip(&samples::tar(&samples::catalog_files()));
        match earlier {
            0 => Reply::Status(503),
            1 => Reply::Broken(archive),
            _ => Reply::Body(archive),
        }
    });
    let sandbox = Sandbox::new();
    let ran = run(&sandbox, &["arm"], &[("AZX_ARM_URL", &server.url())]);
    assert_eq!((ran.code, &*ran.stdout), (0, "Fetched arm: 2 resources, 1 function\n"));
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "arm.azx"]);
}

#[test]
fn each_failure_has_its_own_message_and_no_secret() {
    type Answer = fn() -> Reply;
    let failures: [(Answer, &str, usize); 8] = [
        (|| Reply::Status(404), "does not exist", 1),
        (|| Reply::Status(401), "refused the login", 1),
        (|| Reply::Later(429, "3600"), "try again in 3600 seconds", 1),
        (|| Reply::Later(403, "Fri, 01 Jan 2100 00:00:00 GMT"), "HTTP 403; try again in ", 1),
        (|| Reply::Redirect("/again".into()), "redirected more than 10 times", 11),
        (|| Reply::Redirect("ftp://127.0.0.1:9/s3cret".into()), "not HTTPS", 1),
        (|| Reply::Status(500), "HTTP 500; try again later", 3),
        (|| Reply::Body(b"<html>Sign in</html>".into()), "cannot be read", 1),
    ];
    for (answer, expected, attempts) in failures {
        let server = Server::http(move |_, _| answer());
        let ran = fetch_from(&format!("{}/s3cret?sig=s3cret", server.url_with_login("me:s3cret%40+")), &["3.91.0"]);
        assert_eq!((ran.code, server.requests().len()), (2, attempts));
        assert_says(&ran.stderr, expected);
        assert_says(&server.requests()[0], "Basic bWU6czNjcmV0QCs=");
        assert!(!ran.stderr.contains("s3cret"), "{}", ran.stderr);
    }
    assert_says(&run(&Sandbox::new(), &["arm"], &[]).stderr, "cannot reach http://127.0.0.1:9 ");
    assert_says(&fetch_from("s3cret", &["3.91.0"]).stderr, "AZX_SCHEMA_URL is not an http or https address\n");
}

#[test]
fn a_login_is_not_passed_on_to_another_server() {
    let other = Server::http(|_, _| schema());
    let target = other.url();
    let first = Server::http(move |_, _| Reply::Redirect(target.clone()));
    assert_eq!(fetch_from(&first.url_with_login("me:s3cret"), &["3.91.0"]).code, 0);
    assert!(!other.requests()[0].contains("Basic"));
}

#[test]
fn a_login_follows_a_redirect_within_its_server() {
    let server = Server::http(|head, earlier| match earlier {
        0 => Reply::Redirect("/moved".into()),
        _ if head.contains("Basic bWU6czNjcmV0") => schema(),
        _ => Reply::Status(401),
    });
    assert_says(&fetch_from(&server.url_with_login("me:s3cret"), &["3.91.0"]).stdout, "Fetched 3.91.0");
}

#[test]
fn credentials_are_blamed_only_where_they_were_sent() {
    let refusing = |status| Server::http(move |_, _| Reply::Status(status)).url();
    assert_says(&fetch_from(&refusing(403), &["3.91.0"]).stderr, "or a filter on the way, refused the request");
    assert_says(&fetch_from(&refusing(401), &["3.91.0"]).stderr, "wants a login");
    let other = refusing(401);
    let expected = format!("a redirect led to {other}, which refused");
    let first = Server::http(move |_, _| Reply::Redirect(other.clone()));
    assert_says(&fetch_from(&first.url_with_login("me:s3cret"), &["3.91.0"]).stderr, &expected);
}

#[test]
fn a_busy_server_is_given_the_time_that_it_asks_for() {
    let server = Server::http(|_, earlier| if earlier == 0 { Reply::Later(429, "1") } else { schema() });
    let ran = fetch_from(&server.url(), &["3.91.0"]);
    assert_says(&ran.stderr, "Waiting 1 s, as the server asks");
    assert_says(&ran.stdout, "Fetched 3.91.0");
}

#[test]
fn an_lfs_pointer_is_named() {
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 110000000\n";
    for body in [pointer.to_vec(), samples::gzip(pointer)] {
        let server = Server::http(move |_, _| Reply::Body(body.clone()));
        assert_says(&fetch_from(&server.url(), &["3.91.0"]).stderr, "it is a Git LFS pointer");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn the_schema_of_another_built_in_release_is_refused() {
    let store = azx::store::Store::built_in();
    let (resources, functions) = store.find(&"3.29.0".parse().unwrap()).unwrap().counts().unwrap();
    let members = |prefix, count| {
        serde_json::Map::from_iter(
            (0..count).map(|number| (format!("azure-native:a:{prefix}{number}"), serde_json::json!({}))),
        )
    };
    let schema = serde_json::json!({"name": "azure-native", "resources": members("R", resources), "functions": members("get", functions)});
    let server = Server::http(move |_, _| Reply::Body(schema.to_string().into()));
    for release in ["3.0.0", "2.50.0"] {
        assert_says(&fetch_from(&server.url(), &[release]).stderr, &format!("looks like 3.29.0, not {release}"));
    }
    assert_eq!(fetch_from(&server.url(), &["3.29.0", "3.91.0"]).code, 0);
}

#[test]
fn a_proxy_is_used_or_refused_and_never_passed_over() {
    let direct = Server::http(|_, _| schema());
    let behind_proxy = Server::http(|_, _| schema());
    let socks = socks5_proxy_to(behind_proxy.address);
    let refusing = Server::http(|_, _| Reply::Status(407));
    for (variable, proxy, expected) in [
        ("ALL_PROXY", format!("socks5://me:s3cret@{socks}"), "Fetched"),
        ("http_proxy", behind_proxy.address.to_string(), "Fetched"),
        ("all_proxy", format!("socks5h://me:S3cret@{socks}"), "through the proxy in all_proxy"),
        ("HTTP_PROXY", refusing.url_with_login("me:s3cret"), "check the credentials in HTTP_PROXY"),
        ("http_proxy", "http://me:s3cret@127.0.0.1:9".to_owned(), "through the proxy in http_proxy"),
        ("ALL_PROXY", "quic://me:s3cret@127.0.0.1:9".to_owned(), "ALL_PROXY is not the address of"),
    ] {
        let ran = run(&Sandbox::new(), &["3.91.0"], &[("AZX_SCHEMA_URL", &direct.url()), (variable, &proxy)]);
        assert_says(&(ran.stdout + &ran.stderr), expected);
        assert!(!ran.stderr.contains("3cret"), "{}", ran.stderr);
    }
    assert_eq!((direct.requests().len(), behind_proxy.requests().len()), (0, 2));
}

#[test]
fn each_redirect_gets_its_own_route_and_no_login_of_another() {
    let near = Server::http(|_, _| schema());
    let target = near.url();
    let proxy = Server::http(move |_, _| Reply::Redirect(target.clone()));
    let variables = [
        ("AZX_SCHEMA_URL", "http://me:s3cret@127.0.0.1:9"),
        ("http_proxy", &proxy.url_with_login("me:other")),
        ("no_proxy", &near.address.to_string()),
    ];
    assert_says(&run(&Sandbox::new(), &["3.91.0"], &variables).stdout, "Fetched 3.91.0");
    assert_eq!(proxy.requests().len(), 1);
    assert!(!near.requests()[0].contains("Basic"));
}

#[test]
fn one_missing_release_does_not_stop_the_others() {
    let server = Server::http(|head, _| if head.contains("v3.91.0") { Reply::Status(404) } else { schema() });
    let ran = fetch_from(&server.url(), &["3.91.0", "3.92.0"]);
    assert_eq!((ran.code, &*ran.stdout), (2, "Fetched 3.92.0: 1 resource, 1 function\n"));
}

/// Other systems do not take their certificates from `SSL_CERT_FILE`.
#[cfg(target_os = "linux")]
#[test]
fn https_trusts_the_systems_certificates_and_uses_the_proxy() {
    let (server, certificate) = Server::https(|_, _| schema());
    let (far, sandbox) = (server.address, Sandbox::new());
    let proxy = Server::http(
        move |head, _| if head.contains("bWU6czNjcmV0") { Reply::Tunnel(far) } else { Reply::Status(407) },
    );
    sandbox.write("trusted.pem", certificate);
    sandbox.write("other.pem", Server::https(|_, _| schema()).1);
    let attempt = |certificates, login| {
        let (base, proxy) = (server.url(), proxy.url_with_login(login));
        run(
            &sandbox,
            &["3.91.0"],
            &[("AZX_SCHEMA_URL", &base), ("SSL_CERT_FILE", certificates), ("HTTPS_PROXY", &proxy)],
        )
    };
    assert_says(&attempt("other.pem", "me:s3cret").stderr, "is not trusted");
    let refused = attempt("trusted.pem", "me:wr0ng").stderr;
    assert_says(&refused, "the proxy refused the login");
    assert!(!refused.contains("wr0ng") && server.requests().is_empty());
    assert_says(&attempt("trusted.pem", "me:s3cret").stdout, "Fetched 3.91.0");
    assert_says(proxy.requests().last().unwrap(), &format!("CONNECT {far} "));
    assert!(!server.requests()[0].contains("Basic"));

    let plain = Server::http(|_, _| schema());
    let target = plain.url();
    let (downgrading, certificate) = Server::https(move |_, _| Reply::Redirect(target.clone()));
    sandbox.write("trusted.pem", certificate);
    let ran = run(&sandbox, &["arm"], &[("AZX_ARM_URL", &downgrading.url()), ("SSL_CERT_FILE", "trusted.pem")]);
    assert!(ran.stderr.contains("not HTTPS") && plain.requests().is_empty(), "{}", ran.stderr);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_stalled_download_and_leaves_nothing() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::os::unix::process::ExitStatusExt;

    let (asked, request) = std::sync::mpsc::channel();
    let server = Server::http(move |_, _| asked.send(()).map_or(schema(), |()| Reply::Stalled(SCHEMA.into())));
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["fetch", "arm"]);
    let mut child = command.env("AZX_ARM_URL", server.url()).stderr(std::process::Stdio::null()).spawn().unwrap();
    request.recv().unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
    assert_eq!((server.requests().len(), names_in(&sandbox.cache())), (1, vec![".azx-lock".to_owned()]));
}

#[test]
fn a_cache_that_cannot_be_written_fails_before_any_download() {
    let (sandbox, server) = (Sandbox::new(), Server::http(|_, _| schema()));
    sandbox.write("cache", "a file");
    assert_says(&run(&sandbox, &["arm"], &[("AZX_ARM_URL", &server.url())]).stderr, "AZX_CACHE_DIR");
    assert!(server.requests().is_empty());
}
