//! The script that makes a build's packs, and the build script that takes them. Neither needs azx built again.

use std::path::Path;
use std::process::Command;

use azx::store::{PackOrigin, Store};

use crate::inputs;
use crate::support::command::Sandbox;

#[test]
fn a_build_carries_a_wheel_and_the_catalog_with_their_notices() {
    let (sandbox, checkout) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let [packs, build_script] = ["packs", "build-script"].map(|name| sandbox.path().join(name));
    let mut script = Command::new(checkout.join("packaging/build-packs.sh"));
    script.env("AZX", env!("CARGO_BIN_EXE_azx")).arg(&packs).arg(sandbox.write("notices", "Some licence.\r\n"));
    inputs::run(script.arg(inputs::wheel("3.29.0")).arg(inputs::data("arm-types.tar.xz")));

    inputs::run(
        Command::new("rustc").arg("--edition=2024").arg(checkout.join("build.rs")).arg("-o").arg(&build_script),
    );
    let mut build = Command::new(&build_script);
    build.env("OUT_DIR", sandbox.path()).env("AZX_BUILT_IN_PACKS", &packs);
    inputs::run(&mut build);
    let generated = |name| std::fs::read_to_string(sandbox.path().join(name)).unwrap();
    assert_eq!(generated("notices.txt"), "Some licence.\n");
    let included = generated("packs.rs");
    let read = |path| &*std::fs::read(path).unwrap().leak();
    let carried: Vec<_> = included.split('"').skip(1).step_by(2).map(read).collect();
    let store = Store::carrying(&carried, &sandbox.locations());
    for release in [store.newest().unwrap(), store.catalog().unwrap()] {
        assert!(release.has_descriptions() && release.origin().unwrap() == PackOrigin::BuiltIn, "{release}");
    }

    std::fs::remove_file(packs.join("NOTICES.txt")).unwrap();
    let refusal = build.output().unwrap();
    assert!(!refusal.status.success() && String::from_utf8_lossy(&refusal.stderr).contains("no NOTICES.txt"));
}
