//! Sources on the machine, getting everything at once, and projects that are newer than anything held.

use azx::host::project;
use azx::store::Store;

use super::samples::{self, SCHEMA, assert_says, names_in};
use super::server::{Reply, Server};
use crate::support::command::{Ran, Sandbox};
use crate::support::fixture;
use crate::support::pty::{self, Pty};
use crate::tui::harness::Explorer;

const CACHED: &str = ".pulumi/schemas/azure-native-3.90.0.json";
const FROM_CACHE: &str =
    "Fetched 3.90.0: 1 resource, 1 function\nIt came from Pulumi's schema cache, with no download\n";

/// On a machine with no pip and no Pulumi CLI, where `server` has the schemas and the catalog.
fn fetch(sandbox: &Sandbox, server: &Server, args: &[&str]) -> Ran {
    let mut command = sandbox.command(&[&["fetch"], args].concat());
    command.env("PATH", sandbox.path()).envs(mirrors(server)).output().unwrap().into()
}

fn mirrors(server: &Server) -> [(&'static str, String); 2] {
    [("AZX_SCHEMA_URL", server.url()), ("AZX_ARM_URL", server.url() + "/arm")]
}

/// Answers 404 to a request that mentions `missing`.
fn mirror_without(missing: &'static str) -> Server {
    Server::http(move |head, _| match head {
        _ if head.contains(missing) => Reply::Status(404),
        _ if head.starts_with("GET /arm ") => Reply::Body(samples::gzip(&samples::tar(&samples::catalog_files()))),
        _ => Reply::Body(SCHEMA.into()),
    })
}

fn mirror() -> Server {
    mirror_without("nothing")
}

fn python_project(sandbox: &Sandbox, release: &str) {
    sandbox.write("Pulumi.yaml", "name: shop\nruntime: python\n");
    for (path, content) in samples::sdk_files(samples::SDK, release) {
        sandbox.write(&format!(".venv/lib/python3.12/site-packages/{path}"), content);
    }
}

fn node_project(sandbox: &Sandbox, range: &str) {
    sandbox.write("package.json", format!(r#"{{"dependencies": {{"@pulumi/azure-native": "{range}"}}}}"#));
}

/// A sandbox whose newest release is a 3.90.0 with no descriptions, as a built-in one is.
fn first_run() -> Sandbox {
    let mut bare = fixture::schema("3.90.0", "resource kitchen:Kettle\n  in name: string");
    bare.info.has_descriptions = false;
    bare.info.source = azx::schema::Source::Sdk;
    Sandbox::holding(&[bare])
}

#[test]
fn every_layout_of_the_schema_cache_is_read_before_any_download() {
    let server = mirror();
    for name in [
        CACHED,
        ".pulumi/schemas/azure-native-3.90.0-0123456789ab.json",
        ".pulumi/plugins/schema-azure-native-3.90.0-.json",
    ] {
        let sandbox = Sandbox::new();
        python_project(&sandbox, "3.90.0");
        sandbox.write(name, SCHEMA.replace(r#""version": "3.90.0","#, ""));
        assert_eq!(fetch(&sandbox, &server, &["3.90.0"]).stdout, FROM_CACHE);
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_file_named_after_another_release_or_package_is_not_opened() {
    let sandbox = Sandbox::new();
    for name in ["3.90.01-x", "3.90.0-alpha.17+abc", "3.9.0", "3.90.0-0123", "extra-3.90.0"] {
        sandbox.write(&format!(".pulumi/schemas/azure-native-{name}.json"), SCHEMA.replace("3.90.0", "0.0.1"));
    }
    let added = SCHEMA.replace(r#""name": "azure-native""#, r#""name": "azure-native_kitchen_v20240101""#);
    sandbox.write(".pulumi/schemas/azure-native-3.90.0-0123456789ab.json", added);
    let message = sandbox.error(&["fetch", "3.90.0", "--source", "local"]);
    assert!(!message.contains("Reading") && message.contains("nothing on this machine has"), "{message}");
    assert_says(&sandbox.ok(&["fetch", "3.90.0a17", "--source", "local"]), "Fetched 3.90.0a17");
}

#[test]
fn a_bad_source_is_named_and_the_search_goes_on() {
    let server = mirror();
    let late_name = SCHEMA.replace(r#""name": "azure-native""#, r#""name": "azure-native_kitchen_v20240101""#);
    for (content, why) in [
        (String::new(), "it is empty"),
        (SCHEMA[..SCHEMA.len() / 2].to_owned(), "it is cut short"),
        (SCHEMA.replace("3.90.0", "3.91.0"), "it says that it is release 3.91.0"),
        (" ".repeat(600) + &late_name, "it is 3.90.0_kitchen_v20240101, not 3.90.0"),
    ] {
        let sandbox = Sandbox::new();
        let file = sandbox.write(CACHED, content);
        let complaint = format!("passed over Pulumi's schema cache ({}): {why}", file.display());
        assert_says(&sandbox.error(&["fetch", "3.90.0", "--source", "local"]), &complaint);
        assert_eq!(names_in(&sandbox.cache()), [".azx-lock"]);

        python_project(&sandbox, "3.90.0");
        let ran = fetch(&sandbox, &server, &["3.90.0"]);
        assert_says(&ran.stderr, &complaint);
        assert_says(&ran.stdout, "It came from the project's virtual environment");
    }
    assert!(server.requests().is_empty());
}

#[test]
fn a_part_of_a_release_does_not_pass_for_the_whole() {
    let (sandbox, server) = (Sandbox::new(), mirror_without("schema.json"));
    sandbox.write(".pulumi/schemas/azure-native-3.29.0.json", SCHEMA.replace("3.90.0", "3.29.0"));
    let ran = fetch(&sandbox, &server, &["3.29.0"]);
    assert_says(&ran.stderr, "it has only a part of 3.29.0");
    assert_eq!((ran.code, server.requests().len()), (2, 1));
}

#[test]
fn a_named_download_and_another_releases_environment_skip_the_machine() {
    let (sandbox, server) = (Sandbox::new(), mirror());
    python_project(&sandbox, "3.91.0");
    assert_eq!(fetch(&sandbox, &server, &["3.90.0"]).stdout, "Fetched 3.90.0: 1 resource, 1 function\n");
    sandbox.write(CACHED, SCHEMA);
    fetch(&sandbox, &server, &["3.90.0", "--source", "schema"]);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn fetch_alone_gets_what_is_missing_and_keeps_what_arrived() {
    let sandbox = Sandbox::new();
    python_project(&sandbox, "3.90.0");
    let ran = fetch(&sandbox, &mirror_without("schema.json"), &[]);
    assert_eq!((ran.code, ran.stderr.matches("error:").count()), (2, 1));
    assert_says(&ran.stderr, "the replacement flags did not arrive: cannot fetch 3.90.0: http://127.0.0.1:");
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "3.90.0.azx", "arm.azx"]);

    let server = mirror();
    for _ in 0..2 {
        assert_says(&fetch(&sandbox, &server, &[]).stdout, "flags of 3.90.0 are held, and Azure's catalog");
        assert_eq!(server.requests().len(), 1);
    }
}

#[test]
fn fetch_alone_does_not_call_a_part_the_whole() {
    let server = Server::http(|_, _| Reply::Body(SCHEMA.replace("3.90.0", "3.29.0").into()));
    assert_says(&fetch(&Sandbox::new(), &server, &[]).stderr, "only a part of the descriptions arrived");
}

#[test]
#[cfg_attr(windows, ignore = "Windows' pseudo-console waits for answers that Pty does not give")]
fn one_key_gets_everything_and_says_what_failed() {
    for (missing, expected, held) in [
        ("nothing", "Azure's catalog is now held", &["3.90.0.azx", "arm.azx"][..]),
        ("/arm ", "Azure's catalog did not arrive", &["3.90.0.azx"]),
        ("schema.json", "the replacement flags did not arrive", &["3.90.0.azx", "arm.azx"]),
    ] {
        let (sandbox, server) = (first_run(), mirror_without(missing));
        let mut command = pty::command(&sandbox, crate::support::command::BINARY, &["kitchen:Kettle"]);
        command.env("PATH", sandbox.path());
        mirrors(&server).into_iter().for_each(|(name, value)| command.env(name, value));
        let mut explorer = Pty::spawn(command, 400, 30);
        explorer.wait_for("Inputs");
        explorer.send("\rF");
        explorer.wait_for(expected);
        let packs: Vec<_> = names_in(&sandbox.cache()).into_iter().filter(|name| name.ends_with(".azx")).collect();
        assert_eq!(packs, *held);
        assert_eq!(sandbox.store().newest().unwrap().has_descriptions(), missing != "schema.json");
    }
}

fn explorer_in<'a>(sandbox: &Sandbox, store: &'a Store) -> Explorer<'a> {
    Explorer::with(store, 80, 24, |setup| {
        setup.locations = sandbox.locations();
        setup.pulumi_home = Some(sandbox.path().join(".pulumi"));
        setup.detection = project::detect(sandbox.path(), None);
    })
}

#[test]
fn the_explorer_offers_a_source_until_it_has_been_read() {
    let sandbox = first_run();
    let store = sandbox.store();
    explorer_in(&sandbox, &store).hides("schema cache");
    sandbox.write(CACHED, SCHEMA);
    let mut explorer = explorer_in(&sandbox, &store);
    explorer.shows("Descriptions and flags are in Pulumi's schema cache; ctrl-r reads them.");
    explorer.press("<ctrl-r>").selects("read 3.90.0 from Pulumi's schema cache");
    explorer.press("<enter>").shows("3.90.0 is now held, with descriptions and flags, from Pulumi's schema cache.");
    explorer_in(&sandbox, &sandbox.store()).hides("schema cache");
}

#[test]
fn a_newer_project_gets_one_line_in_both_front_ends() {
    for (range, fetched) in [("3.90.0", "3.90.0"), ("^3.90.0", "3.90.0"), (">3.80.0", "latest")] {
        let sandbox = Sandbox::new();
        node_project(&sandbox, range);
        for args in [&["search", "vault"][..], &["search", "vault", "-r", "latest"]] {
            let said = sandbox.run(args).stderr;
            assert_eq!(said.lines().count(), 1, "{said}");
            assert_says(&said, "which is newer than any release held");
            assert_says(&said, &format!("`azx fetch {fetched}` gets"));
        }
        let store = sandbox.store();
        let line = format!("This project is newer: it uses {range}, which is not held. ctrl-r gets it.");
        explorer_in(&sandbox, &store).shows(&line).press("<ctrl-r>").selects(fetched).selects("for this project");
    }
    let sandbox = Sandbox::new();
    let provider = "urn:pulumi:dev::shop::pulumi:providers:azure-native::default";
    let resources = serde_json::json!([
        {"urn": provider, "id": "1", "custom": true, "type": "pulumi:providers:azure-native", "inputs": {"version": "3.90.0"}},
        {"urn": "urn:pulumi:dev::shop::azure-native:keyvault:Vault::keys", "custom": true,
         "type": "azure-native:keyvault:Vault", "provider": format!("{provider}::1")},
    ]);
    sandbox.write("stack.json", serde_json::json!({"version": 3, "deployment": {"resources": resources}}).to_string());
    assert!(sandbox.error(&["check", "stack.json", "--to", "latest"]).ends_with("run `azx fetch 3.90.0`\n"));

    for range in ["3.9.7", "^3.0.0", "3.29.0"] {
        let sandbox = Sandbox::new();
        node_project(&sandbox, range);
        assert!(!sandbox.run(&["search", "vault"]).stderr.contains("newer"));
    }
}
