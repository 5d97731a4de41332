//! Which release and language a project's files name.

use azx::host::project::{Project, detect};
use azx::snippet::Language;

use crate::support::command::Sandbox;

type Files<'a> = &'a [(&'a str, &'a str)];

const VENV: Files = &[
    ("venv/lib/python3.12/site-packages/pulumi_azure_native/__init__.py", ""),
    ("venv/lib/python3.12/site-packages/pulumi_azure_native-3.4.0.dist-info/METADATA", ""),
    ("venv/lib/python3.12/site-packages/pulumi_azure_native_storage_v20240101-3.9.0.dist-info/METADATA", ""),
];
const RANGED_PACKAGE: (&str, &str) = ("package.json", r#"{"dependencies": {"@pulumi/azure-native": "^3.0.0"}}"#);

fn project_of(files: Files, start: &str, encode: impl Fn(&str) -> Vec<u8>) -> Option<Project> {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    for (name, text) in files {
        sandbox.write(name, encode(text));
    }
    detect(&sandbox.path().join(start))
}

/// The release and where it came from, which must not depend on how the files were saved.
#[track_caller]
fn release_at(start: &str, files: Files) -> String {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [plain, with_bom, utf16] = [
        project_of(files, start, |text| text.into()),
        project_of(files, start, |text| windows(text).into()),
        project_of(files, start, |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ]
    .map(|project| project.unwrap().release.map_or("unknown".to_owned(), |it| format!("{} {it}", it.version)));
    assert_eq!([&with_bom, &utf16], [&plain; 2]);
    plain
}

#[track_caller]
fn release(runtime: &str, files: Files) -> String {
    release_at("", &[&[("Pulumi.yaml", format!("name: shop\nruntime: {runtime}\n").as_str())], files].concat())
}

#[test]
fn the_nearest_project_file_gives_the_language() {
    let files =
        [("Pulumi.yaml", "runtime: go"), ("web/Pulumi.yml", "runtime:\n  name: nodejs\n"), ("web/src/a.ts", "")];
    let language = |start| project_of(&files, start, |text| text.into()).unwrap().language;
    assert_eq!((language(""), language("web/src")), (Some(Language::Go), Some(Language::TypeScript)));
    assert_eq!(project_of(&[("requirements.txt", "pulumi-azure-native==3.1.0")], "", |text| text.into()), None);
}

#[test]
fn an_installed_python_sdk_wins_and_can_be_imported() {
    let manifest = ("Pulumi.yaml", "runtime:\n  name: python\n  options:\n    virtualenv: venv\n");
    let files = [&[manifest, ("requirements.txt", "pulumi-azure-native==3.1.0")], VENV].concat();
    assert_eq!(release_at("", &files), "3.4.0 installed in venv");
    let sdk = project_of(&files, "", |text| text.into()).unwrap().python_sdk.unwrap();
    assert!(sdk.ends_with("site-packages/pulumi_azure_native"));
    let on_windows = [
        (".venv/Lib/site-packages/pulumi_azure_native/__init__.py", ""),
        (".venv/Lib/site-packages/pulumi_azure_native-3.6.0a1749688449.dist-info/METADATA", ""),
    ];
    assert_eq!(release("python", &on_windows), "3.6.0a1749688449 installed in .venv");
}

#[test]
fn python_locks_and_pins() {
    let lock = "[[package]]\nname = \"shop\"\nversion = \"0.1.0\"\ndependencies = [\n  { name = \"pulumi-azure-native\" },\n]\n\n\
                [[package]]\nname = \"pulumi-azure-native\"\nversion = \"3.5.1\"\n";
    for (name, text, expected) in [
        ("uv.lock", lock, "3.5.1 locked"),
        ("poetry.lock", lock, "3.5.1 locked"),
        ("Pipfile.lock", r#"{"default": {"pulumi-azure-native": {"version": "==2.90.0"}}}"#, "2.90.0 locked"),
        ("requirements.txt", "# pulumi-azure-native==1.0.0\nPulumi_Azure_Native == 3.2.0  # why\n", "3.2.0 pinned"),
        ("requirements.txt", "pulumi-azure-native==3.2.0 \\\n  --hash=sha256:00\n", "3.2.0 pinned"),
        ("requirements.txt", "pulumi-azure-native[x]==3.2.0; python_version >= '3.9'", "3.2.0 pinned"),
        ("pyproject.toml", "[project]\ndependencies = [\"pulumi-azure-native (==3.3.0)\"]", "3.3.0 pinned"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npulumi-azure-native = { version = \"3.3.0\" }", "3.3.0 pinned"),
        ("Pipfile", "[packages]\npulumi-azure-native = \"==3.3.0\"", "3.3.0 pinned"),
    ] {
        assert_eq!(release("python", &[(name, text)]), format!("{expected} in {name}"), "{text}");
    }
    let including =
        [("requirements.txt", "-r requirements.txt\n-c pins/all.txt"), ("pins/all.txt", "pulumi-azure-native==3.8.0")];
    assert_eq!(release("python", &including), "3.8.0 pinned in all.txt");
}

#[test]
fn a_range_or_a_neighbouring_package_names_no_release() {
    for (runtime, name, text) in [
        ("python", "requirements.txt", "pulumi-azure-native>=3.0.0,<4.0.0\npulumi-azure==6.1.0\n-r requirements.txt"),
        ("python", "requirements.txt", "pulumi-azure-native==3.2.*\npulumi-azure-native-extras==3.2.0"),
        ("python", "pyproject.toml", "[tool.poetry.dependencies]\npulumi-azure-native = \"^3.3.0\""),
        ("nodejs", RANGED_PACKAGE.0, RANGED_PACKAGE.1),
        ("nodejs", "package.json", r#"{"dependencies": {"@pulumi/azure-native": "3.2"}}"#),
        ("go", "go.mod", "require github.com/pulumi/pulumi-azure/sdk/v6 v6.1.0"),
        ("dotnet", "a.csproj", r#"<Project><PackageReference Include="Pulumi.AzureNative" Version="3.*" /></Project>"#),
        ("java", "build.gradle", "implementation 'com.pulumi:azure-native:3.2.+'"),
    ] {
        assert_eq!(release(runtime, &[(name, text)]), "unknown", "{text}");
    }
}

#[test]
fn node_installs_locks_and_pins() {
    for (name, text, expected) in [
        (
            "node_modules/@pulumi/azure-native/package.json",
            r#"{"version": "v3.7.1"}"#,
            "3.7.1 installed in node_modules",
        ),
        (
            "package-lock.json",
            r#"{"packages": {"": {}, "node_modules/x/node_modules/@pulumi/azure-native": {"version": "2.1.0"},
                "node_modules/@pulumi/azure-native": {"version": "3.7.1"}}}"#,
            "3.7.1 locked in package-lock.json",
        ),
        (
            "yarn.lock",
            "\"@pulumi/azure-native@^2.0.0\":\n  version \"2.1.0\"\n\n\"@pulumi/azure-native@^3.0.0\", \"@pulumi/azure-native@^3.1.0\":\n  version \"3.7.1\"\n",
            "3.7.1 locked in yarn.lock",
        ),
        ("yarn.lock", "\"@pulumi/azure-native@npm:^3.0.0\":\n  version: 3.7.1\n", "3.7.1 locked in yarn.lock"),
        (
            "pnpm-lock.yaml",
            "packages:\n  '@pulumi/azure-native@2.1.0': {}\n  '@pulumi/azure-native@3.7.1(typescript@5.0.0)': {}\n",
            "3.7.1 locked in pnpm-lock.yaml",
        ),
        (
            "bun.lock",
            r#"{"packages": {"@pulumi/azure-native": ["@pulumi/azure-native@3.7.1"],}}"#,
            "3.7.1 locked in bun.lock",
        ),
        ("package.json", r#"{"devDependencies": {"@pulumi/azure-native": "3.7.1"}}"#, "3.7.1 pinned in package.json"),
    ] {
        assert_eq!(release("nodejs", &[RANGED_PACKAGE, (name, text)]), expected, "{text}");
    }
}

#[test]
fn a_workspace_keeps_its_lock_above_the_project_and_main_points_below_it() {
    let workspace = [
        ("infra/Pulumi.yaml", "runtime: nodejs"),
        ("infra/package.json", RANGED_PACKAGE.1),
        (
            "package-lock.json",
            r#"{"packages": {"node_modules/@pulumi/azure-native": {"version": "2.1.0"},
                "infra/node_modules/@pulumi/azure-native": {"version": "3.7.1"}}}"#,
        ),
    ];
    assert_eq!(release_at("infra", &workspace), "3.7.1 locked in package-lock.json");
    let below =
        [("Pulumi.yaml", "runtime: python\nmain: src/\n"), ("src/requirements.txt", "pulumi-azure-native==3.1.0")];
    assert_eq!(release_at("", &below), "3.1.0 pinned in requirements.txt");
}

#[test]
fn go_prefers_what_the_program_imports() {
    let sdk = "github.com/pulumi/pulumi-azure-native-sdk";
    let required = format!(
        "module shop\nrequire (\n\t{sdk}/storage/v2 v2.90.0\n\t{sdk}/v3 v3.5.0 // indirect\n)\nexclude {sdk}/web/v3 v3.9.0\n"
    );
    assert_eq!(release("go", &[("go.mod", &required)]), "2.90.0 pinned in go.mod");
    let replaced = format!("{required}replace {sdk}/storage/v2 => {sdk}/storage/v2 v2.80.0\n");
    assert_eq!(release("go", &[("go.mod", &replaced)]), "2.80.0 pinned in go.mod");
}

#[test]
fn dotnet_java_and_yaml() {
    for (runtime, name, text, expected) in [
        (
            "dotnet",
            "obj/project.assets.json",
            r#"{"libraries": {"Pulumi.AzureNative/3.2.0": {}}}"#,
            "installed in project.assets.json",
        ),
        (
            "dotnet",
            "packages.lock.json",
            r#"{"dependencies": {"net8.0": {"Pulumi.AzureNative": {"resolved": "3.2.0"}}}}"#,
            "locked in packages.lock.json",
        ),
        (
            "dotnet",
            "a.csproj",
            r#"<Project><PackageReference Version="[3.2.0]" Include="pulumi.azurenative" /></Project>"#,
            "pinned in a.csproj",
        ),
        (
            "dotnet",
            "Directory.Packages.props",
            r#"<Project><V>3.2.0</V><PackageVersion Include="Pulumi.AzureNative"><Version>$(V)</Version></PackageVersion></Project>"#,
            "pinned in Directory.Packages.props",
        ),
        (
            "java",
            "pom.xml",
            r#"<project xmlns="urn:pom"><properties><a.v>3.2.0</a.v></properties><dependency><groupId>com.pulumi</groupId>
               <artifactId>azure-native</artifactId><version>${a.v}</version></dependency></project>"#,
            "pinned in pom.xml",
        ),
        (
            "java",
            "build.gradle.kts",
            "// com.pulumi:azure-native:1.0.0\nimplementation(\"com.pulumi:azure-native:3.2.0\")",
            "pinned in build.gradle.kts",
        ),
        (
            "yaml",
            "Pulumi.yaml",
            "runtime: yaml\npackages:\n  azure-native: azure-native@3.2.0\n",
            "pinned in Pulumi.yaml",
        ),
        (
            "yaml",
            "Pulumi.yaml",
            "runtime: yaml\nresources:\n  a:\n    options: {version: 6.0.0}\n    type: aws:s3:Bucket\n  \
             b:\n    options: {dependsOn: [a], version: 3.2.0}\n    type: pulumi:providers:azure-native\n",
            "pinned in Pulumi.yaml",
        ),
    ] {
        assert_eq!(release(runtime, &[(name, text)]), format!("3.2.0 {expected}"), "{text}");
    }
}

#[test]
fn unreadable_files_are_passed_over() {
    let broken = [
        ("uv.lock", "\0\0"),
        ("Pipfile.lock", "[1]"),
        ("poetry.lock/a", ""),
        ("requirements.txt", "pulumi-azure-native==3.1.0"),
    ];
    assert_eq!(release("python", &broken), "3.1.0 pinned in requirements.txt");
    assert_eq!(release_at("", &[("Pulumi.yaml", "{{{ : ]")]), "unknown");
    let anchors: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let project =
        project_of(&[("Pulumi.yaml", &format!("a0: &a0 [x]\n{anchors}runtime: go\n"))], "", |text| text.into());
    assert_eq!(project.unwrap().language, Some(Language::Go));
}
