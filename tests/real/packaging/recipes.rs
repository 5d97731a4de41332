//! The hook and the workflows of docs/ci.md, on a small repository.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::{Value, json};
use yaml_rust2::{Yaml, YamlLoader};

use super::{in_checkout, packages, path_with, tool};
use crate::inputs;
use crate::sources::samples::{SCHEMA, assert_says};
use crate::sources::server::{Reply, Server};
use crate::support::command::{BINARY, Ran, Sandbox};

/// 3.16.0 removes the last input.
const PROGRAM: &str = "from pulumi_azure_native import web\n\n\
                       web.WebApp('site', resource_group_name='shop', vnet_route_all_enabled=True)\n";

/// Serves the archive and `comments.json`, and keeps what is posted in `posted`.
const GH: &str = r#"#!/bin/bash
case "$*" in
  "release download "*) cat "$PACKAGES"/azx-[0-9]*.tar.gz ;;
  "api --paginate "*) jq "${@: -1}" "$HOME/comments.json" ;;
  "api --silent --method "*) { echo "$4 $5"; cat "${7#body=@}"; } >"$HOME/posted" ;;
  *) exit 64 ;;
esac
"#;

/// A runner, with a repository in `shop`.
struct Runner {
    sandbox: Sandbox,
    /// What stands in for the runner's own variables, and for those that a step sets from an expression.
    variables: Vec<(&'static str, String)>,
}

impl Runner {
    fn with_project(release: &str) -> Self {
        let sandbox = Sandbox::new();
        std::fs::set_permissions(sandbox.write("bin/gh", GH), PermissionsExt::from_mode(0o755)).unwrap();
        sandbox.write(".gitconfig", "[user]\nname = Test\nemail = test@example.invalid\n");
        sandbox.write("comments.json", "[]");
        sandbox.write("shop/Pulumi.yaml", "name: shop\nruntime: python\n");
        sandbox.write("shop/__main__.py", PROGRAM);
        let variables = [("GITHUB_REPOSITORY", "us/shop"), ("NUMBER", "7"), ("IS_FORK", "false"), ("PROJECT", ".")];
        let runner = Self { sandbox, variables: variables.map(|(name, value)| (name, value.to_owned())).into() };
        inputs::run(&mut runner.shell("git init --quiet"));
        runner.commit_release(release);
        runner
    }

    fn commit_release(&self, release: &str) {
        self.sandbox.write("shop/requirements.txt", format!("pulumi-azure-native=={release}\n"));
        inputs::run(&mut self.shell("git add --all && git commit --quiet --allow-empty --message Change"));
    }

    /// A step as GitHub runs it by default.
    fn shell(&self, script: &str) -> Command {
        let home = self.sandbox.path();
        let mut bash = Command::new("bash");
        bash.args(["-e", "-c", script]).current_dir(home.join("shop")).env_clear().envs(self.sandbox.environment());
        let added = self.read("path");
        bash.env("PATH", path_with(added.lines().map(Into::into).chain([home.join("bin")])));
        let files = [("RUNNER_TEMP", "temp"), ("GITHUB_PATH", "path"), ("GITHUB_STEP_SUMMARY", "summary")];
        bash.envs(files.map(|(name, file)| (name, home.join(file)))).envs(self.variables.iter().cloned());
        bash
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.sandbox.path().join(name)).unwrap_or_default()
    }

    /// Runs every shell step of a workflow, in a fresh temporary folder.
    fn run(&self, workflow: &str) -> Vec<Ran> {
        inputs::run(&mut self.shell("rm -rf ~/{temp,posted,summary}; mkdir ~/temp; git worktree prune"));
        let workflow = yaml_block(&format!("name: {workflow}\n"));
        let job = workflow["jobs"].as_hash().unwrap().values().exactly_one().unwrap();
        let scripts = job["steps"].as_vec().unwrap().iter().filter_map(|step| step["run"].as_str());
        let run = |script: &str| {
            assert!(!script.contains("${{"), "an expression in a script can inject code");
            Ran::from(self.shell(script).env("PACKAGES", packages()).output().unwrap())
        };
        scripts.map(run).collect()
    }
}

/// The block of docs/ci.md that begins with `start`.
fn yaml_block(start: &str) -> Yaml {
    let page = std::fs::read_to_string(in_checkout("docs/ci.md")).unwrap();
    let block = page.split("```yaml\n").find(|rest| rest.starts_with(start)).unwrap();
    YamlLoader::load_from_str(block.split_once("```").unwrap().0).unwrap().remove(0)
}

#[track_caller]
fn assert_codes(steps: &[Ran], expected: [i32; 3]) {
    let said = steps.iter().map(|step| format!("{}{}", step.stdout, step.stderr)).join("\n");
    assert_eq!(steps.iter().map(|step| step.code).collect_vec(), expected, "{said}");
}

#[test]
fn a_finding_is_annotated_and_left_for_upload() {
    let runner = Runner::with_project("3.15.0");
    assert_codes(&runner.run("azx check"), [0, 0, 0]);

    runner.commit_release("3.16.0");
    let steps = runner.run("azx check");
    assert_codes(&steps, [0, 1, 0]);
    assert_says(&steps[1].stdout, "file=__main__.py,line=3,");
    let sarif: Value = serde_json::from_str(&runner.read("temp/azx.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 3);

    runner.commit_release("3.90.0");
    assert_codes(&runner.run("azx check"), [0, 2, 1]);
}

#[test]
fn an_upgrade_gets_one_comment_which_follows_the_work() {
    let mut runner = Runner::with_project("3.15.0");
    runner.commit_release("3.15.0");
    assert_codes(&runner.run("azx upgrade"), [0, 0, 0]);
    assert_eq!(runner.read("posted"), "");

    let comment = |id: u32, login: &str, body: &str| json!({"id": id, "user": {"login": login}, "body": body});
    let mut comments = vec![comment(1, "github-actions[bot]", "A preview"), comment(2, "visitor", "<!-- azx -->")];
    runner.sandbox.write("comments.json", json!(comments).to_string());
    runner.sandbox.write("shop/$(touch ran) `touch ran`.py", PROGRAM);
    runner.commit_release("3.16.0");
    assert_codes(&runner.run("azx upgrade"), [0, 1, 0]);
    assert_says(&runner.read("posted"), "POST repos/us/shop/issues/7/comments\n<!-- azx -->\n");
    assert_says(&runner.read("posted"), "vnet_route_all_enabled");
    assert!(["shop/ran", "temp/ran"].iter().all(|file| !runner.sandbox.path().join(file).exists()));

    comments.push(comment(3, "github-actions[bot]", "<!-- azx -->\nEarlier"));
    runner.sandbox.write("comments.json", json!(comments).to_string());
    inputs::run(
        &mut runner.shell("sed -i 's/, vnet_route_all_enabled=True//' ./*.py; git commit -qa --amend --no-edit"),
    );
    assert_codes(&runner.run("azx upgrade"), [0, 0, 0]);
    assert_says(&runner.read("posted"), "PATCH repos/us/shop/issues/comments/3\n");
    assert!(!runner.read("posted").contains("vnet_route_all_enabled"));

    runner.variables.push(("IS_FORK", "true".into()));
    assert_codes(&runner.run("azx upgrade"), [0, 0, 0]);
    assert!(runner.read("posted").is_empty() && runner.read("summary").contains("3.16.0"));
}

#[test]
fn an_upgrade_to_a_release_that_azx_lacks_downloads_it_or_fails() {
    let mut runner = Runner::with_project("3.15.0");
    runner.commit_release("3.90.0");
    let server = Server::http(|_, count| if count == 0 { Reply::Status(404) } else { Reply::Body(SCHEMA.into()) });
    runner.variables.push(("AZX_SCHEMA_URL", server.url()));
    assert_codes(&runner.run("azx upgrade"), [0, 2, 0]);
    assert_eq!(runner.read("posted"), "");

    assert_codes(&runner.run("azx upgrade"), [0, 1, 0]);
    assert_says(&runner.read("posted"), "3.90.0");
}

/// The other hook differs only in that pre-commit compiles azx first.
#[test]
fn the_hook_stops_a_commit_that_breaks_the_program() {
    let runner = Runner::with_project("3.15.0");
    assert_eq!(yaml_block("repos:")["repos"][0]["rev"].as_str(), Some(concat!("v", env!("CARGO_PKG_VERSION"))));
    runner.sandbox.write("azx/.pre-commit-hooks.yaml", std::fs::read(in_checkout(".pre-commit-hooks.yaml")).unwrap());
    inputs::run(
        &mut runner.shell("cd ~/azx; git init --quiet; git add --all; git commit --quiet -m Hooks; git tag v1.0"),
    );
    let hooks =
        json!({"repo": runner.sandbox.path().join("azx"), "rev": "v1.0", "hooks": [{"id": "azx-check-installed"}]});
    runner.sandbox.write("shop/.pre-commit-config.yaml", json!({"repos": [hooks]}).to_string());
    let folders = [Path::new(BINARY).parent().unwrap(), &tool("venv/bin")].map(|folder| folder.display().to_string());
    runner.sandbox.write("path", folders.join("\n"));
    inputs::run(&mut runner.shell("pre-commit install"));

    runner.commit_release("3.14.0");
    runner.sandbox.write("shop/requirements.txt", "pulumi-azure-native==3.16.0\n");
    let refused = Ran::from(runner.shell("git commit --all --message Raise").output().unwrap());
    assert_eq!(refused.code, 1);
    assert_says(&refused.stderr, "vnet_route_all_enabled");
}
