//! Which release and language a project's files name.

mod choice;

use azx::host::project::{Detection, detect};
use azx::sdk::Language;

use crate::support::command::Sandbox;

type Files<'a> = &'a [(&'a str, &'a str)];

const VENV: Files = &[
    ("venv/lib/python3.12/site-packages/pulumi_azure_native/__init__.py", ""),
    ("venv/lib/python3.12/site-packages/pulumi_azure_native-3.4.0.dist-info/METADATA", ""),
    ("venv/lib/python3.12/site-packages/pulumi_azure_native_storage_v20240101-3.9.0.dist-info/METADATA", ""),
];
const RANGED_PACKAGE: (&str, &str) = ("package.json", r#"{"dependencies": {"@pulumi/azure-native": "^3.0.0"}}"#);

fn project_of(files: Files, start: &str, encode: impl Fn(&str) -> Vec<u8>) -> Option<Detection> {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    for (name, text) in files {
        sandbox.write(name, encode(text));
    }
    detect(&sandbox.path().join(start), Some(sandbox.path().join("active")))
}

fn summary(Detection { required, problems, .. }: Detection) -> String {
    let found = required.map_or("unknown".to_owned(), |required| format!("{} {required}", required.version));
    problems.iter().fold(found, |all, problem| format!("{all}, bad {}", problem.file.file_name().unwrap().display()))
}

/// The release and where it came from, which must not depend on how the files were saved.
#[track_caller]
fn release_at(start: &str, files: Files) -> String {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let [plain, with_cr, with_bom, utf16] = [
        project_of(files, start, |text| text.into()),
        project_of(files, start, |text| text.replace('\n', "\r").into()),
        project_of(files, start, |text| windows(text).into()),
        project_of(files, start, |text| windows(text).encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ]
    .map(|detection| detection.map_or("no project".to_owned(), summary));
    assert_eq!([&with_cr, &with_bom, &utf16], [&plain; 3]);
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
    let language = |start| project_of(&files, start, |text| text.into()).unwrap().project.language;
    assert_eq!((language(""), language("web/src")), (Some(Language::Go), Some(Language::TypeScript)));
}

#[test]
fn an_installed_python_sdk_wins_and_can_be_imported() {
    let manifest = ("Pulumi.yaml", "runtime:\n  name: python\n  options:\n    virtualenv: venv\n");
    let files = [&[manifest, ("requirements.txt", "pulumi-azure-native==3.1.0")], VENV].concat();
    assert_eq!(release_at("", &files), "3.4.0 installed in venv");
    let sdk = project_of(&files, "", |text| text.into()).unwrap().project.python_sdk.unwrap();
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
fn every_manifest_can_give_a_range() {
    let pom = "<project><dependency><groupId>com.pulumi</groupId><artifactId>azure-native</artifactId>\
               <version>@</version></dependency></project>";
    for (runtime, name, template, range) in [
        ("python", "requirements.txt", "pulumi-azure==6.1.0\npulumi-azure-native@\n-r requirements.txt", ">=2.0.0,<3"),
        ("python", "requirements.txt", "pulumi-azure-native-extras==3.2.0\npulumi-azure-native@", "==3.2.*"),
        ("python", "pyproject.toml", "[tool.poetry.group.infra.dependencies]\npulumi-azure-native = '@'", "^3.3.0"),
        ("python", "pyproject.toml", "[project.optional-dependencies]\nazure = ['pulumi-azure-native@']", "~=3.15.0"),
        ("python", "pyproject.toml", "[dependency-groups]\ninfra = ['pulumi_azure_native (@)']", "<3"),
        ("python", "setup.py", "setup(install_requires=['pulumi>=3', \"pulumi-azure-native@\"])", ">=2,<3"),
        ("python", "setup.cfg", "[options]\ninstall_requires =\n  pulumi-azure-native @\n", "<3"),
        ("nodejs", "package.json", r#"{"peerDependencies": {"\u0040pulumi/azure-native": "@"}}"#, "3.2"),
        ("dotnet", "a.csproj", r#"<P><PackageReference Include="Pulumi.AzureNative" Version="@" /></P>"#, "2.*"),
        ("java", "build.gradle", "implementation 'com.pulumi:azure-native:@'", "3.2.+"),
        ("java", "pom.xml", pom, "[2.0,3.0)"),
    ] {
        let text = template.replace('@', range);
        assert_eq!(release(runtime, &[(name, &text)]), format!("{range} allowed in {name}"), "{text}");
    }
    let pseudo = "require github.com/pulumi/pulumi-azure-native-sdk/web/v2 v2.0.0-20230601120000-0a1b2c3d4e5f";
    assert_eq!(release("go", &[("go.mod", pseudo)]), "v2.* allowed in go.mod");
    assert_eq!(release("go", &[("go.mod", "require github.com/pulumi/pulumi-azure/sdk/v6 v6.1.0")]), "unknown");
}

#[test]
fn the_narrowest_evidence_wins() {
    let range = ("requirements.txt", "pulumi-azure-native>=2\n-c limits.txt");
    assert_eq!(release("python", &[range, ("limits.txt", "pulumi-azure-native<3")]), "<3 allowed in limits.txt");
    let member = [
        ("infra/Pulumi.yaml", "runtime: python"),
        ("infra/pyproject.toml", "[project]\ndependencies = ['pulumi-azure-native<3']"),
    ];
    for (locked, expected) in [("2.50.0", "2.50.0 locked in uv.lock"), ("3.1.0", "<3 allowed in pyproject.toml")] {
        let lock = format!("[[package]]\nname = 'pulumi-azure-native'\nversion = '{locked}'\n");
        assert_eq!(release_at("infra", &[member[0], member[1], ("uv.lock", &lock)]), expected);
    }
    let hoisted = ("node_modules/@pulumi/azure-native/package.json", r#"{"version": "2.1.0"}"#);
    let member = [("infra/Pulumi.yaml", "runtime: nodejs"), ("infra/package.json", RANGED_PACKAGE.1), hoisted];
    assert_eq!(release_at("infra", &member), "^3.0.0 allowed in package.json");
    let added = ("Pulumi.yaml", "runtime: nodejs\npackages: {added: {source: azure-native, version: 3.8.0}}");
    assert_eq!(release_at("", &[added, RANGED_PACKAGE]), "3.8.0 pinned in Pulumi.yaml");
}

#[test]
fn the_active_environment_counts_where_the_project_has_none() {
    let active = [
        ("active/Lib/site-packages/pulumi_azure_native/__init__.py", ""),
        ("active/Lib/site-packages/pulumi_azure_native-3.1.0.dist-info/METADATA", ""),
    ];
    assert_eq!(release("python", &active), "3.1.0 installed in active");
    assert_eq!(release("python", &[&active, VENV].concat()), "3.4.0 installed in venv");
    assert_eq!(release_at("", &active), "no project");
}

#[test]
fn a_library_is_a_project() {
    for (name, text, language) in [
        ("requirements.txt", "pulumi-azure-native==2.7.0", Language::Python),
        ("package.json", r#"{"peerDependencies": {"@pulumi/azure-native": "2.7.0"}}"#, Language::TypeScript),
        ("go.mod", "require github.com/pulumi/pulumi-azure-native-sdk/v2 v2.7.0", Language::Go),
        ("a.fsproj", r#"<P><PackageReference Include="Pulumi.AzureNative" Version="2.7.0"/></P>"#, Language::CSharp),
        ("build.gradle", "api 'com.pulumi:azure-native:2.7.0'", Language::Java),
    ] {
        let files = [(name, text), ("src/deep/package.json", "{}")];
        assert_eq!(release_at("src/deep", &files), format!("2.7.0 pinned in {name}"));
        assert_eq!(project_of(&files, "", |text| text.into()).unwrap().project.language, Some(language));
    }
    let nested = [("Pulumi.yaml", "runtime: yaml"), ("driver/requirements.txt", "pulumi-azure-native==2.7.0")];
    assert_eq!(release_at("driver", &nested), "2.7.0 pinned in requirements.txt");
    assert_eq!(release_at("", &[("requirements.txt", "# pulumi-azure-native\nflask"), ("pom.xml", "<")]), "no project");
}

#[test]
fn a_manifest_that_cannot_be_understood_is_named() {
    for (runtime, name, text) in [
        ("python", "pyproject.toml", "[project]\ndependencies = ['pulumi-azure-native==2.7.0'"),
        ("python", "requirements.txt", "pulumi-azure-native=>2.7.0"),
        ("python", "requirements.txt", "pulumi-azure-native @ file:///sdk"),
        ("python", "requirements.txt", "<<<<<<< a\npulumi-azure-native==2.7.0\n=======\npulumi-azure-native==3.1.0\n"),
        ("nodejs", "package.json", r#"{"dependencies": {"@pulumi/azure-native": "2.7.0",}}"#),
        ("nodejs", "package.json", r#"{"dependencies": {"@pulumi/azure-native": "catalog:"}}"#),
        ("go", "go.mod", "require (\n github.com/pulumi/pulumi-azure-native-sdk/v2 v2.7.0\n"),
        ("go", "go.mod", "require github.com/pulumi/pulumi-azure-native-sdk/v2\n"),
        ("dotnet", "a.csproj", r#"<P><PackageReference Include="Pulumi.AzureNative" Version="2.7.0"></P>"#),
        ("dotnet", "a.csproj", r#"<P><PackageReference Include="Pulumi.AzureNative" Version="$(None)"/></P>"#),
        ("dotnet", "a.csproj", r#"<P><PackageReference Include="Pulumi.AzureNative"/></P>"#),
        ("java", "pom.xml", "<project><groupId>com.pulumi</groupId><artifactId>azure-native</project>"),
        ("java", "build.gradle", "api \"com.pulumi:azure-native:${pick()}\""),
    ] {
        assert_eq!(release(runtime, &[(name, text)]), format!("unknown, bad {name}"), "{text}");
        assert_eq!(release_at("", &[(name, text)]), format!("unknown, bad {name}"), "a library: {text}");
    }
    assert_eq!(release("python", &[("requirements.txt", "-r gone.txt")]), "unknown, bad requirements.txt");
    assert_eq!(release("yaml", &[("Main.yaml", "resources: [")]), "unknown, bad Main.yaml");
}

#[test]
fn pnpm_says_which_version_each_member_has() {
    let lock = "importers:\n  .:\n    dependencies:\n      '@pulumi/azure-native': {version: 3.9.0}\n  infra:\n    \
                dependencies:\n      '@pulumi/azure-native':\n        version: 3.7.1(typescript@5.0.0)\n\
                packages:\n  '@pulumi/azure-native@3.9.0': {}\n  '@pulumi/azure-native@3.7.1': {}\n";
    for manifest in [RANGED_PACKAGE.1, r#"{"dependencies": {"@pulumi/azure-native": "catalog:"}}"#] {
        let files =
            [("infra/Pulumi.yaml", "runtime: nodejs"), ("infra/package.json", manifest), ("pnpm-lock.yaml", lock)];
        assert_eq!(release_at("infra", &files), "3.7.1 locked in pnpm-lock.yaml");
    }
}

#[test]
fn a_version_may_come_from_another_file() {
    let reference = r#"<P><PackageReference Include="Pulumi.AzureNative" Version="$(Major).$(minor)"/></P>"#;
    let properties = "<P><PropertyGroup><Major>1</Major><Major>2</Major><Minor>7.0</Minor></PropertyGroup></P>";
    let child = "<project><dependency><groupId>com.pulumi</groupId><artifactId>azure-native</artifactId>\
                 <version>${sdk.version}</version></dependency></project>";
    let parent = "<project><properties><sdk.version>2.7.0</sdk.version></properties></project>";
    let program = r#"<P><ProjectReference Include="..\lib\b.csproj"/><Import Project="..\v.props"/></P>"#;
    let builds: [(Files, &str); 4] = [
        (&[("infra/a.csproj", reference), ("Directory.Build.props", properties)], "a.csproj"),
        (&[("infra/a.csproj", program), ("lib/b.csproj", reference), ("v.props", properties)], "b.csproj"),
        (&[("infra/pom.xml", child), ("pom.xml", parent)], "pom.xml"),
        (
            &[("infra/build.gradle", "api \"com.pulumi:azure-native:$sdk\""), ("gradle.properties", "sdk=2.7.0")],
            "build.gradle",
        ),
    ];
    for (files, name) in builds {
        assert_eq!(release_at("infra", files), format!("2.7.0 pinned in {name}"));
    }
}

#[test]
fn gradle_has_many_spellings() {
    for script in [
        "api group: 'com.pulumi', name: 'azure-native', version: '2.7.0'",
        "val sdk: String = \"2.7.0\"\napi(group = \"com.pulumi\",\n  name = \"azure-native\",\n  version = sdk)",
        "ext.sdk = '2.7.0' // why\napi \"com.pulumi:azure-native:${project.sdk}!!\"",
    ] {
        assert_eq!(release("java", &[("build.gradle", script)]), "2.7.0 pinned in build.gradle", "{script}");
    }
    for library in [
        "'com.pulumi:azure-native:2.7.0'",
        "{ module = 'com.pulumi:azure-native', version.ref = 'sdk' }",
        "{ group = 'com.pulumi', name = 'azure-native', version = { strictly = '2.7.0' } }",
    ] {
        let catalog = format!("[versions]\nsdk = '2.7.0'\n[libraries]\nazure = {library}\n");
        assert_eq!(release("java", &[("gradle/libs.versions.toml", &catalog)]), "2.7.0 pinned in libs.versions.toml");
    }
}

#[test]
fn a_yaml_program_has_many_places_for_a_version() {
    for (name, text) in [
        ("Pulumi.yaml", "packages:\n  azure-native: 3.8.0\n  added: azure-native@3.9.0"),
        ("Pulumi.yaml", "packages:\n  azure-native_web_v20230101: {version: 3.8.0, source: azure-native}"),
        (
            "Pulumi.yaml",
            "plugins:\n  providers:\n  - {name: aws, version: 7.0.0}\n  - {name: azure-native, version: 3.8.0}",
        ),
        ("Main.yaml", "a: &v 3.8.0\nresources:\n  site: {type: 'azure-native:web:WebApp', options: {version: *v}}"),
        (
            "Main.yaml",
            "variables:\n  a:\n    fn::invoke: {function: 'azure-native:web:getWebApp', options: {version: 3.8.0}}",
        ),
        (
            "sdks/azure-native/azure-native-3.8.0.yaml",
            "packageDeclarationVersion: 1\nname: azure-native\nversion: 3.8.0",
        ),
    ] {
        let expected = format!("3.8.0 pinned in {}", name.rsplit('/').next().unwrap());
        assert_eq!(release("yaml", &[(name, &format!("runtime: yaml\n{text}"))]), expected, "{text}");
    }
}

#[test]
fn a_node_alias_is_the_sdk() {
    let manifest = r#"{"dependencies": {"azure": "npm:@pulumi/azure-native@2.92.3"}}"#;
    assert_eq!(release("nodejs", &[("package.json", manifest)]), "2.92.3 pinned in package.json");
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
            r#"<Project><PropertyGroup><V>3.2.0</V></PropertyGroup><PackageVersion Include="Pulumi.AzureNative"><Version>$(V)</Version></PackageVersion></Project>"#,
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
fn unreadable_files_do_not_hide_the_others() {
    let broken = [
        ("uv.lock", "\0\0"),
        ("Pipfile.lock", "[1]"),
        ("poetry.lock/a", ""),
        ("requirements.txt", "pulumi-azure-native==3.1.0"),
    ];
    assert_eq!(release("python", &broken), "3.1.0 pinned in requirements.txt, bad uv.lock");
    assert_eq!(release_at("", &[("Pulumi.yaml", "{{{ : ]")]), "unknown, bad Pulumi.yaml");
    let anchors: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let project =
        project_of(&[("Pulumi.yaml", &format!("a0: &a0 [x]\n{anchors}runtime: go\n"))], "", |text| text.into());
    assert_eq!(project.unwrap().project.language, Some(Language::Go));
}
