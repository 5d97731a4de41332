//! `azx check --fix` and `--diff`, from the files to the exit code.

use super::{Files, NEW, OLD, commit_all, git, text_of};
use crate::support::command::{Ran, Sandbox};
use crate::support::fixture::schema;

/// No built-in release lies between the two, so that a check follows nothing through those.
const TO: &str = "3.91.0";
const PROGRAM: &str = "import pulumi_azure_native.garden as garden\n\ngarden.Bed('a')\ngarden.Hive('b')\n";
const FIXED: &str = "import pulumi_azure_native.garden as garden\nimport pulumi_azure_native.apiary as apiary\n\n\
                     garden.Bed('a')\napiary.Hive('b')\n";
const PROJECT: &str = "runtime: python\n";
const PIN: &str = "pulumi-azure-native==3.90.0\n";
const NEW_PIN: &str = "pulumi-azure-native==3.91.0\n";

fn repository(files: Files) -> Sandbox {
    let sandbox = Sandbox::holding(&[schema("3.90.0", OLD), schema(TO, NEW)]);
    files.iter().for_each(|(path, text)| drop(sandbox.write(path, text)));
    commit_all(&sandbox);
    sandbox
}

fn project(program: &str) -> Sandbox {
    repository(&[("Pulumi.yaml", PROJECT), ("requirements.txt", PIN), ("__main__.py", program)])
}

fn upgrade(sandbox: &Sandbox, arguments: &[&str]) -> Ran {
    sandbox.run(&[&["check", "--to", TO], arguments].concat())
}

#[test]
fn a_fix_upgrades_the_project_and_a_second_has_nothing_to_do() {
    let sandbox = project(PROGRAM);
    let ran = upgrade(&sandbox, &["--fix"]);
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stderr.starts_with("Fixed 1 finding, and changed 2 files:\n  __main__.py\n  requirements.txt\n"));
    assert!(ran.stderr.ends_with("run `pip install -r requirements.txt`.\n"), "{}", ran.stderr);
    let again = upgrade(&sandbox, &["--fix"]);
    assert_eq!((again.code, again.stderr.as_str()), (0, "There is nothing that azx can fix.\n"));
    assert_eq!([text_of(&sandbox, "__main__.py"), text_of(&sandbox, "requirements.txt")], [FIXED, NEW_PIN]);
}

#[test]
fn what_is_left_has_its_new_line_and_is_not_lost() {
    let sandbox = project(&format!("{PROGRAM}garden.Bed('c', mulch='bark')\n"));
    let ran = upgrade(&sandbox, &["--fix", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    let [left] = &report["findings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        (ran.code, &left["path"], &left["line"], &left["fix"]),
        (1, &"mulch".into(), &6.into(), &"unsafe".into())
    );
    assert!(ran.stderr.contains("`azx check --from 3.90.0 --to 3.91.0`"), "{}", ran.stderr);
    assert_eq!(sandbox.run(&["check"]).code, 1);

    let rest = ["--from", "3.90.0", "--fix", "--unsafe-fixes"];
    let refused = upgrade(&sandbox, &rest);
    assert_eq!(refused.code, 2);
    assert!(
        refused.stderr.contains("__main__.py has changes that are not committed\nCommit first, or add --allow-dirty")
    );
    assert_eq!(upgrade(&sandbox, &[&rest[..], &["--allow-dirty"]].concat()).code, 0);
    assert_eq!(text_of(&sandbox, "__main__.py"), format!("{FIXED}garden.Bed('c')\n"));
}

#[test]
fn a_risk_on_a_moved_resource_outlasts_the_fix() {
    let program = "from pulumi_azure_native import garden\ngarden.Pond('a', opts=ResourceOptions(replace_on_changes=['depth']))\n";
    let sandbox = project(program);
    let ran = upgrade(&sandbox, &["--fix"]);
    assert!(ran.code == 1 && ran.stdout.contains("water.Pool("), "{}", ran.stdout);
    assert!(ran.stderr.contains("--from 3.90.0") && !ran.stderr.contains("no later check"), "{}", ran.stderr);
    let again = upgrade(&sandbox, &["--from", "3.90.0"]);
    assert!(again.code == 1 && again.stdout.contains("depth"), "{}", again.stdout);
}

#[test]
fn a_diff_writes_nothing_and_git_applies_it() {
    for saved in
        [|text: &str| text.trim_end().to_owned(), |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"))]
    {
        let sandbox =
            repository(&[("Pulumi.yaml", PROJECT), ("requirements.txt", PIN), ("my app.py", &saved(PROGRAM))]);
        let ran = upgrade(&sandbox, &["--diff"]);
        assert_eq!((ran.code, text_of(&sandbox, "my app.py")), (1, saved(PROGRAM)));
        sandbox.write("patch", ran.stdout);
        git(&sandbox, &["apply", "patch"]);
        assert_eq!(
            [text_of(&sandbox, "my app.py"), text_of(&sandbox, "requirements.txt")],
            [saved(FIXED), NEW_PIN.into()]
        );
    }
}

#[test]
fn a_diff_shows_no_secret() {
    let lines = [
        "password = 'hunter22'",
        "settings = [{'name': 'API_KEY', 'value': 'hunter22'}]",
        "word = config.get('dbPassword', 'hunter22')",
        "link = 'Server=db;Pwd=hunter22'",
        "word = 'Hunter22!'",
        "pass  # the password was hunter22",
    ];
    let sandbox = project("");
    for (number, line) in lines.iter().enumerate() {
        sandbox.write(&format!("s{number}.py"), format!("{PROGRAM}{line}\n"));
    }
    let ran = upgrade(&sandbox, &["--diff"]);
    assert!(!ran.stdout.contains("unter22"), "{}", ran.stdout);
    assert_eq!(ran.stdout.matches("+apiary.Hive('b')").count(), lines.len());
    assert_eq!(ran.stderr.matches("may hold a secret").count(), lines.len(), "{}", ran.stderr);
}

#[test]
fn a_diff_masks_all_of_a_yaml_scalar_that_has_a_quote_in_it() {
    let program =
        "name: farm\nruntime: yaml\nresources:\n  b:\n    type: azure-native:garden:Hive\n    password: Zq'hunter22\n";
    let ran = upgrade(&repository(&[("Pulumi.yaml", program)]), &["--from", "3.90.0", "--diff"]);
    assert!(ran.stdout.contains("password: …\n"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_diff_leaves_out_a_secret_that_it_can_do_without() {
    let pins = format!("--index-url https://me:hunter22@example.com\n{PIN}");
    let program = format!("{PROGRAM}\npassword = 'hunter22'\n");
    let sandbox = repository(&[("Pulumi.yaml", PROJECT), ("requirements.txt", &pins), ("a.py", &program)]);
    let ran = upgrade(&sandbox, &["--diff"]);
    assert!(!ran.stdout.contains("hunter22") && !ran.stderr.contains("warning"), "{}", ran.stdout);
    sandbox.write("patch", ran.stdout);
    git(&sandbox, &["apply", "patch"]);
}

#[test]
fn a_shared_manifest_is_raised_only_if_all_that_it_serves_are_ready() {
    let shared = |other: &str| {
        let projects = [("a/Pulumi.yaml", PROJECT), ("a/a.py", PROGRAM), ("b/Pulumi.yaml", PROJECT), ("b/b.py", other)];
        repository(&[&projects[..], &[("requirements.txt", PIN)]].concat())
    };
    let sandbox = shared(PROGRAM);
    let ran = upgrade(&sandbox, &["a", "--fix"]);
    assert!(ran.stderr.contains("has findings of its own, in b."), "{}", ran.stderr);
    assert_eq!(["a/a.py", "b/b.py", "requirements.txt"].map(|path| text_of(&sandbox, path)), [FIXED, PROGRAM, PIN]);

    let unaffected = PROGRAM.replace("Hive", "Bed");
    for (other, named) in [(PROGRAM, "."), (&unaffected, "a")] {
        let sandbox = shared(other);
        assert_eq!(upgrade(&sandbox, &[named, "--fix"]).stderr.matches("  requirements.txt").count(), 1);
        assert_eq!(text_of(&sandbox, "requirements.txt"), NEW_PIN);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let sandbox = repository(&[("app/Pulumi.yaml", PROJECT), ("app/requirements.txt", PIN), ("shared.txt", PROGRAM)]);
    std::os::unix::fs::symlink("../shared.txt", sandbox.path().join("app/a.py")).unwrap();
    assert_eq!(upgrade(&sandbox, &["app", "--fix"]).code, 0);
    assert!(sandbox.path().join("app/a.py").is_symlink());
    assert_eq!(text_of(&sandbox, "shared.txt"), FIXED);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let long = format!("{PROGRAM}{}", "# filler\n".repeat(1000));
    let sandbox =
        repository(&[("Pulumi.yaml", PROJECT), ("requirements.txt", PIN), ("a.py", PROGRAM), ("b.py", &long)]);
    let entries = || std::fs::read_dir(sandbox.path()).unwrap().count();
    let before = entries();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -f 4; exec \"$0\" check --fix --to \"$1\"", crate::support::command::BINARY, TO]);
    let ran = Ran::from(limited.current_dir(sandbox.path()).env_clear().envs(sandbox.environment()).output().unwrap());
    assert!(ran.code == 2 && ran.stderr.contains("the disk has no room for b.py"), "{}", ran.stderr);
    assert_eq!(["a.py", "b.py", "requirements.txt"].map(|path| text_of(&sandbox, path)), [PROGRAM, &long, PIN]);
    assert_eq!(entries(), before);
}

fn outside_git(requirement: &str) -> Sandbox {
    let sandbox = Sandbox::holding(&[schema("3.90.0", OLD), schema(TO, NEW)]);
    for (path, text) in [("Pulumi.yaml", PROJECT), ("requirements.txt", requirement), ("src/a.py", PROGRAM)] {
        sandbox.write(path, text);
    }
    sandbox
}

#[test]
fn outside_a_repository_the_files_are_copied_first() {
    let sandbox = outside_git(PIN);
    let ran = upgrade(&sandbox, &["--fix"]);
    assert_eq!((ran.code, text_of(&sandbox, "src/a.py").as_str()), (0, FIXED), "{}", ran.stderr);
    let folder = ran.stderr.lines().find_map(|line| Some(line.split_once("copies are in ")?.1)).unwrap();
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&std::fs::metadata(folder).unwrap()) & 0o777, 0o700);
    // The cache is inside this project.
    assert_eq!(upgrade(&sandbox, &["--fix"]).stderr, "There is nothing that azx can fix.\n");
    let copies = ["src/a.py", "requirements.txt"].map(|path| text_of(&sandbox, &format!("{folder}/{path}")));
    assert_eq!(copies, [PROGRAM, PIN]);
}

#[test]
fn without_copies_nothing_is_changed_outside_a_repository() {
    let sandbox = outside_git(PIN);
    sandbox.write("cache/backups", "");
    let ran = upgrade(&sandbox, &["--fix"]);
    assert!(ran.code == 2 && ran.stderr.contains("--allow-dirty"), "{}", ran.stderr);
    assert_eq!(text_of(&sandbox, "src/a.py"), PROGRAM);
}

#[test]
fn a_range_passes_once_it_is_fixed_and_old_names_tell_where_an_open_one_starts() {
    let program = "from pulumi_azure_native import insights\ninsights.get_component(resource_group_name='g', resource_name='n')\n";
    for (range, start) in [("==2.*", "newest-in-range"), (">=2.0.0", "by-names"), ("", "by-names")] {
        let sandbox = Sandbox::new();
        sandbox.write("requirements.txt", format!("pulumi-azure-native{range}\n"));
        sandbox.write("a.py", program);
        let ran = sandbox.run(&["check", "--to", "3.28.0", "--fix", "--json"]);
        let project = &serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["projects"][0];
        assert_eq!((ran.code, &project["from"], &project["start"]), (0, &"2.92.3".into(), &start.into()), "{range}");
        assert_eq!(text_of(&sandbox, "a.py"), program.replace("insights", "applicationinsights"));
        assert_eq!(ran.stderr.contains("until you pin one"), range.is_empty(), "{}", ran.stderr);
        assert_eq!(sandbox.run(&["check", "--to", "3.28.0"]).code, i32::from(range.is_empty()), "{range}");
    }
}
