//! `cache-0.1` is a cache folder as azx 0.1.0 wrote it, from this suite's own samples. It is never
//! written again: it stands for the folders that users already have.

use std::fs;
use std::path::Path;

use super::merging::{one_resource, row};
use super::outline;
use crate::sources::samples::{self, assert_says, names_in};
use crate::support::command::{Ran, Sandbox};

fn copy_old_cache(to: &Path) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/offline/packs/cache-0.1");
    fs::create_dir_all(to).unwrap();
    for name in names_in(&folder) {
        fs::copy(folder.join(&name), to.join(name)).unwrap();
    }
}

#[test]
fn it_opens_with_all_that_the_same_imports_give_today() {
    let (old, new) = (Sandbox::new(), Sandbox::new());
    copy_old_cache(&old.cache());
    let module = samples::SCHEMA.replace("azure-native", "azure-native_kitchen_v20220101");
    for (release, source) in [
        ("3.90.0", samples::SCHEMA.into()),
        ("3.90.0_kitchen_v20220101", module.into_bytes()),
        ("9.0.0", samples::wheel("9.0.0")),
        ("arm", samples::tar(&samples::catalog_files())),
        ("3.9.0_part", one_resource("3.9.0").into_bytes()),
    ] {
        new.write("source", source);
        new.ok(&["import", "source"]);
        let everything = |sandbox: &Sandbox| outline::release(sandbox.store().get(&release.parse().unwrap()).unwrap());
        assert_eq!((everything(&old), row(&old, release)), (everything(&new), row(&new, release)));
    }
    assert_eq!(old.run(&["list"]).stderr, "");
}

#[test]
fn a_part_in_it_hides_nothing_and_still_opens() {
    let sandbox = Sandbox::new();
    copy_old_cache(&sandbox.cache());
    let resources =
        |sandbox: &Sandbox| ["3.15.0", "3.15.0_part", "3.9.0"].map(|id| row(sandbox, id)["resources"].as_u64());
    assert_eq!(resources(&sandbox), [Some(2265), Some(1), None]);
    assert_says(&sandbox.ok(&["show", "-r", "3.15.0_part", "storage:StorageAccount"]), "kind");

    let carried = Sandbox::new();
    sandbox.ok(&["export", carried.path().join("all.azx").to_str().unwrap()]);
    carried.ok(&["import", "all.azx"]);
    assert_eq!(resources(&carried), [Some(2265), None, None]);
    assert_says(&carried.ok(&["show", "-r", "3.15.0", "storage:StorageAccount", "--json"]), "Which sort.");

    assert_eq!(sandbox.ok(&["remove", "3.15.0", "3.9.0_part"]), "Removed 3.15.0_part\nRemoved 3.9.0_part\n");
    assert_eq!(names_in(&sandbox.cache()).len(), 4);
}

#[cfg(target_os = "linux")]
#[test]
fn the_former_default_folder_is_read_and_then_outlived() {
    let sandbox = Sandbox::new();
    let [former, data] = [".cache/azx", ".local/share/azx"].map(|folder| sandbox.path().join(folder));
    copy_old_cache(&former);
    let by_default = |args: &[&str]| {
        let ran = Ran::from(sandbox.command(args).env_remove("AZX_CACHE_DIR").output().unwrap());
        assert_eq!((ran.code, &*ran.stderr), (0, ""));
        ran.stdout
    };
    let own = || by_default(&["list"]).matches(" cache ").count();
    assert_eq!((own(), data.exists()), (6, false));
    assert!(row(&sandbox, "9.0.0").is_null(), "AZX_CACHE_DIR alone keeps the default folders out");

    sandbox.write("a.whl", samples::wheel("9.1.0"));
    by_default(&["import", "a.whl"]);
    by_default(&["remove", "arm"]);
    assert_eq!(own(), 6);
    fs::remove_dir_all(sandbox.path().join(".cache")).unwrap();
    assert_eq!(own(), 6);
}
