//! A project's resources and findings, and mending them.

use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use azx::host::project;
use azx::store::Store;
use azx::tui::Lane;

use super::harness::{Explorer, RELEASES};
use crate::support::command::Sandbox;
use crate::support::fixture;

const PROGRAM: &str = "from pulumi_azure_native import galley, pantry

pantry.Jar(\"jar\", sise=3)
galley.Kettle(\"first\", name=\"hunter2\", whistle=True)
galley.Kettle(\"second\", name=\"b\")
";

static STORE: LazyLock<Store> = LazyLock::new(|| fixture::store(&RELEASES));

fn shop(release: &str, program: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("Pulumi.yaml", "name: shop\nruntime: python\n");
    sandbox.write("requirements.txt", format!("pulumi-azure-native=={release}\n"));
    sandbox.write("__main__.py", program);
    sandbox
}

fn committed(sandbox: Sandbox) -> Sandbox {
    for args in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"] {
        let mut git = Command::new("git");
        git.args(args.split(' ')).current_dir(sandbox.path()).env_clear().envs(sandbox.environment());
        assert!(git.status().unwrap().success());
    }
    sandbox
}

fn explore(sandbox: &Sandbox, columns: u16, rows: u16) -> Explorer<'static> {
    Explorer::with(&STORE, columns, rows, |setup| setup.detection = project::detect(sandbox.path(), None))
}

/// Goes down to the finding that has these words.
fn select<'e>(explorer: &'e mut Explorer<'static>, words: &str) -> &'e mut Explorer<'static> {
    let is_selected = |screen: String| screen.lines().any(|line| line.contains('›') && line.contains(words));
    assert!((0..20).any(|_| is_selected(explorer.press("n").screen())), "{}", explorer.screen());
    explorer
}

fn read(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.path().join(file)).unwrap()
}

#[test]
fn the_start_screen_lists_the_projects_resources() {
    let sandbox = shop("3.1.0", PROGRAM);
    let mut explorer = explore(&sandbox, 80, 24);
    explorer.selects("pantry:Jar").selects("project").shows("ctrl-s checks this project");
    let mut outside = Explorer::new(&STORE, 80, 24);
    assert!(!outside.press("<ctrl-s>").shows("This is no project").ran.contains(&Lane::Project));
}

#[test]
fn a_finding_shows_its_line_beside_the_diff() {
    let sandbox = shop("3.1.0", PROGRAM);
    let mut explorer = explore(&sandbox, 160, 45);
    explorer.press("<ctrl-s>").shows("This project · at 3.1.0").selects("has no input sise");
    explorer.shows("3 | pantry.Jar(\"…\", sise=3)").press("<enter>").shows("pantry:Jar").press("!o<enter>");
    explorer.shows("3.1.0 → 3.2.0");
    let screen = select(&mut explorer, "whistle").hides("hunter2").screen();
    assert!(screen.lines().any(|line| line.contains("│ ! - ") && line.contains("whistle")), "{screen}");
    explorer.press("<enter>").shows("3.1.0 → 3.2.0 · galley:Kettle").selects("whistle");
    assert!(explorer.press("<esc>").shows("This project").selects("whistle").printed().contains("`whistle`"));
}

#[test]
fn a_diff_of_releases_leads_to_that_upgrades_findings() {
    let sandbox = shop("3.1.0", PROGRAM);
    explore(&sandbox, 80, 24).press("kettle<enter>3!").shows("This project · 3.1.0 → 3.2.0").selects("galley is gone");
}

#[test]
fn one_fix_does_not_block_the_next() {
    let sandbox = committed(shop("3.1.0", &PROGRAM.replace(", sise=3", "")));
    let mut explorer = explore(&sandbox, 80, 24);
    select(explorer.press("kettle<enter>3!"), "moved to").press("f").shows("Fixed 1 finding");
    assert_eq!(read(&sandbox, "__main__.py").matches("kitchen.Kettle").count(), 1);
    assert_eq!(read(&sandbox, "requirements.txt"), "pulumi-azure-native==3.1.0\n");
    explorer.press("ag").shows("4 findings may replace").hides("moved to").shows("now defaults to Steel");
    select(&mut explorer, "whistle");
    assert_eq!(read(&sandbox, "__main__.py").matches("kitchen.Kettle").count(), 2);
    assert_eq!(read(&sandbox, "requirements.txt"), "pulumi-azure-native==3.2.0\n");
}

#[test]
fn a_risk_that_the_fixed_source_cannot_show_stays_listed() {
    let old = "resource shed:Pot api=2024-01-01\nresource shed:Pan api=2024-01-01";
    let merged = "resource shed:Urn api=2024-01-01 aliases=shed:Pot,shed:Pan\n in lid: string = \"on\"";
    let store = Box::leak(Box::new(fixture::store(&[("3.1.0", old), ("3.2.0", merged)])));
    let sandbox = committed(shop("3.1.0", "from pulumi_azure_native import shed\nshed.Pot('a')\n"));
    let mut explorer = Explorer::with(store, 120, 24, |setup| setup.detection = project::detect(sandbox.path(), None));
    explorer.press("<ctrl-s>o<enter>").shows("3.1.0 → 3.2.0");
    explorer.press("ag").shows("1 risk from before").shows("Still at risk").hides("moved to");
}

#[test]
fn uncommitted_work_is_left_alone() {
    let sandbox = committed(shop("3.1.0", &PROGRAM.replace(", sise=3", "")));
    let mut explorer = explore(&sandbox, 80, 24);
    select(explorer.press("kettle<enter>3!"), "moved to").press("f");
    let edited = read(&sandbox, "__main__.py") + "# mine\n";
    sandbox.write("__main__.py", &edited);
    explorer.press("!a").shows("git could not undo");
    assert_eq!(read(&sandbox, "__main__.py"), edited);
}

#[cfg(unix)]
#[test]
fn the_editor_gets_the_terminal_and_the_file_is_checked_again() {
    use crate::support::pty::{self, Pty};

    let sandbox = shop("3.29.0", "");
    let name = "a $(touch b); c.py";
    sandbox.write(name, "from pulumi_azure_native import resources\n\nresources.ResourceGroup(\"g\", colour=1)\n");
    sandbox.write("editor", "trap '' INT; echo \"at $1\"; read -r word; sed -i.old \"s/colour=1/$word/\" \"$2\"\n");
    let mut command = pty::command(&sandbox, crate::support::command::BINARY, &[]);
    command.env("EDITOR", "false");
    command.env("VISUAL", "sh ./editor");
    let mut pty = Pty::spawn(command, 80, 24);
    pty.wait_for("›resources:ResourceGroup");
    pty.send("\x13e");
    pty.wait_for("at +3");
    assert!(!pty.is_raw());
    pty.send("\x03location=x\r");
    pty.wait_for("No findings.");
    assert!(pty.is_raw() && read(&sandbox, name).contains("location=x") && !sandbox.path().join("b").exists());
    pty.send("q");
    assert!(pty.wait_for_exit().success());
}

#[test]
fn a_stack_is_not_compared_with_a_latest_that_is_behind_the_project() {
    let sandbox = shop("3.99.0", "");
    let mut pty = crate::support::pty::Pty::azx(&sandbox, &["--stack", "stack.json"]);
    pty.wait_for("`latest` is not known");
    assert_eq!(pty.wait_for_exit().exit_code(), 2);
}
