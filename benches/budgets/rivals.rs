//! Each budget, as a ratio to the other tool in the same run.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::Command;

use crate::measure::{self, Run, figure};
use crate::support::command::Sandbox;
use crate::{fixtures, inputs};

fn tool(program: impl AsRef<OsStr>, arguments: &[&str], files: &[PathBuf]) -> Run {
    let mut command = Command::new(program);
    command.args(arguments).args(files);
    command.into()
}

fn fzf(query: &str, list: PathBuf) -> Run {
    Run { stdin: Some(list), ..tool(inputs::folder().join("tools/bench/bin/fzf"), &["-f", query], &[]) }
}

pub fn jq_one_resource() -> Run {
    tool("jq", &[r#".resources["azure-native:storage:StorageAccount"]"#], &[fixtures::reference_schema(1)])
}

pub fn sandbox_with_catalog() -> Sandbox {
    let sandbox = Sandbox::new();
    inputs::run(sandbox.command(&["import"]).arg(inputs::data("arm-types.tar.xz")));
    sandbox
}

pub const TIMELINE_BUDGET: f64 = 0.02;
pub const COLUMNS: [&str; 9] = ["azx", "ms", "MB", "Beside", "ms", "MB", "Ratio", "Budget", "Within it"];

pub fn compare(label: &str, mut ours: Run, rival_label: &str, mut rival: Run, budget: f64) {
    let [time, rival_time] = measure::medians([&mut ours, &mut rival]);
    let ratio = time / rival_time;
    measure::row(&[
        format!("`{label}`"),
        figure(time),
        figure(ours.megabytes()),
        rival_label.to_owned(),
        figure(rival_time),
        figure(rival.megabytes()),
        figure(ratio),
        budget.to_string(),
        if ratio <= budget { "yes" } else { "**no**" }.to_owned(),
    ]);
}

pub fn run() {
    measure::table("Beside other tools", &COLUMNS);
    let sandbox = Sandbox::new();
    let azx = |line: &str| Run::from(sandbox.command(&line.split(' ').collect::<Vec<_>>()));

    for query in ["storage account", "vnet", "virtual netwrok"] {
        let line = format!("search {query}");
        compare(&line, azx(&line), "`fzf -f`, names", fzf(query, fixtures::names()), 0.75);
    }
    for query in ["minimumtls", "aks oidc", "name"] {
        let line = format!("search --properties {query}");
        compare(&line, azx(&line), "`fzf -f`, paths", fzf(query, fixtures::paths()), 0.5);
    }
    let message = "error TS2353: 'vnetRouteAllEnabled' does not exist in type 'WebAppArgs'";
    for query in ["SiteConfigArgs", "AzureLinux3", message] {
        let search = Run::from(sandbox.command(&["search", query]));
        compare(&format!("search {query}"), search, "`fzf -f`, paths", fzf(query, fixtures::paths()), 0.5);
    }
    let with_catalog = sandbox_with_catalog();
    let template = r#"{"type": "Microsoft.Storage/storageAccounts", "name": "logs", "kind": "StorageV2", "sku": {"name": "Standard_LRS"}}"#;
    with_catalog.write("account.json", template);
    for line in [
        "show storage:StorageAccount",
        "timeline storage:StorageAccount",
        "timeline network:VirtualNetwork",
        "timeline containerservice:ManagedCluster",
        "timeline web:WebApp",
        "timeline datafactory:Pipeline",
        "snippet storage:StorageAccount --lang python",
        "convert account.json --lang python",
    ] {
        compare(
            line,
            Run::from(with_catalog.command(&line.split(' ').collect::<Vec<_>>())),
            "`jq`, 34 MB",
            jq_one_resource(),
            if line.starts_with("timeline") { TIMELINE_BUDGET } else { 0.01 },
        );
    }
    for (old, new) in [("3.28.0", "3.29.0"), ("3.0.0", "3.29.0")] {
        let line = format!("diff {old} {new}");
        compare(&line, azx(&line), "`diff -ru`", tool("diff", &["-ru"], &[old, new].map(fixtures::unpacked)), 0.1);
    }
    let import = |path: &PathBuf, release: &str| {
        Run::from(sandbox.command(&["import", path.to_str().unwrap(), "--as", release]))
    };
    for release in ["3.29.0", "2.92.3"] {
        let wheel = inputs::wheel(release);
        compare(
            &format!("import {release}.whl"),
            import(&wheel, release),
            "`unzip -t`",
            tool("unzip", &["-tq"], &[wheel]),
            0.5,
        );
    }
    let schema = fixtures::whole_schema();
    compare(
        "import schema.json",
        import(&schema, "2.0.0"),
        "`jq`, 160 MB",
        tool("jq", &[".resources | length"], &[schema]),
        0.5,
    );
}
