//! One schema at its real size and at ten times that.

use crate::fixtures;
use crate::measure::{self, Run, figure};
use crate::support::command::Sandbox;

pub fn run() {
    let [small, large] = [1, 10].map(|copies| {
        let sandbox = Sandbox::new();
        std::fs::copy(fixtures::reference_schema(copies), sandbox.path().join("schema.json")).unwrap();
        sandbox.ok(&["import", "schema.json", "--as", "4.0.0"]);
        sandbox
    });
    measure::table("Ten times the size", &["azx", "34 MB schema, ms", "MB", "340 MB schema, ms", "MB", "Time ratio"]);
    for line in [
        "import schema.json --as 4.0.1",
        "search storage account",
        "search --properties minimumtls",
        "show storage:StorageAccount",
        "diff 4.0.0 4.0.1",
    ] {
        let [mut small, mut large] =
            [&small, &large].map(|sandbox| Run::from(sandbox.command(&line.split(' ').collect::<Vec<_>>())));
        let [small_time, large_time] = measure::medians([&mut small, &mut large]);
        let figures =
            [small_time, small.megabytes(), large_time, large.megabytes(), large_time / small_time].map(figure);
        measure::row(&[&[format!("`{line}`")], &figures[..]].concat());
    }
}
