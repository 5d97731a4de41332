//! The SDK's version in each kind of manifest.

use azx::host::project::{GoImports, Project, Unraised, detect, raise, refresh};
use azx::schema::{MissingNumber, Requirement, Version};

use super::Files;
use crate::support::command::Sandbox;

const TO: Version = Version::new(3, 28, 1);

fn project(runtime: &str, files: Files) -> (Sandbox, Project) {
    let sandbox = Sandbox::new();
    sandbox.write(".git/HEAD", "");
    sandbox.write("app/Pulumi.yaml", format!("runtime: {runtime}\n"));
    files.iter().for_each(|(path, text)| drop(sandbox.write(path, text)));
    let project = detect(&sandbox.path().join("app"), None).unwrap().project;
    (sandbox, project)
}

/// In each file `«old|new»` marks an edit. There must be no other, and none in a second run.
#[track_caller]
fn assert_raised_with(runtime: &str, imports: &GoImports, marked: Files) {
    for line_end in ["\n", "\r\n"] {
        let side = |text: &str, side: usize| -> String {
            let pieces = text.split(['«', '»']).enumerate();
            let chosen =
                pieces.map(|(at, piece)| if at % 2 == 1 { piece.split('|').nth(side).unwrap() } else { piece });
            chosen.collect::<String>().replace('\n', line_end)
        };
        let (sandbox, project) = project(runtime, &[]);
        marked.iter().for_each(|(path, text)| drop(sandbox.write(path, side(text, 0))));
        for (path, _, after) in raise(&project, &[], imports, TO).unwrap() {
            std::fs::write(path, after).unwrap();
        }
        for (path, text) in marked {
            assert_eq!(super::text_of(&sandbox, path), side(text, 1));
        }
        assert_eq!(raise(&project, &[], imports, TO), Ok(Vec::new()));
    }
}

#[track_caller]
fn assert_raised(runtime: &str, marked: Files) {
    assert_raised_with(runtime, &GoImports::default(), marked);
}

#[track_caller]
fn why_not(runtime: &str, files: Files) -> Unraised {
    let (_sandbox, project) = project(runtime, files);
    raise(&project, &[], &GoImports::default(), TO).unwrap_err()
}

#[test]
fn a_range_keeps_its_style() {
    let elsewhere = [
        ("==2.82.0", "==3.28.0", "==3.28.1"),
        ("== 2.82", "== 3.28", "== 3.28.1"),
        (">=2.0.0, <3.0.0", ">=3.28.0, <4.0.0", ">=3.28.1, <4.0.0"),
        (">2,<2.90,!=2.5.0", ">=3.28,<3.29,!=2.5.0", ">=3.28.1,<3.29,!=2.5.0"),
        (">=3.0.0,<5", ">=3.28.0,<5", ">=3.28.1,<5"),
        ("<=2.92.3", ">=3.28.0,<=3.28.0", ">=3.28.1,<=3.28.1"),
        ("~=2.82", "~=3.28", "~=3.28.1"),
        ("==2.*", "==3.28.*", "==3.28.1"),
        ("2.*-*", "3.28.*-*", "3.28.1"),
        ("2.+", "3.28.+", "3.28.1"),
        ("2.90.0-alpha.17", "3.28.0", "3.28.1"),
        ("[2.0,3.0)", "[3.28,4.0)", "[3.28.1,4.0)"),
        ("(2.0,3.0]", "[3.28,4.0]", "[3.28.1,4.0]"),
        ("[2.82.0]", "[3.28.0]", "[3.28.1]"),
        ("(,3.0)", "[3.28.0,4.0)", "[3.28.1,4.0)"),
        ("latest", "latest", "latest"),
        ("", "", ""),
    ];
    let npm = [
        ("^2.82.0", "^3.28.0", "^3.28.1"),
        ("~2.1", "~3.28", "~3.28.1"),
        ("^2", "^3.28", "^3.28.1"),
        ("2.x.x", "3.28.x", "3.28.1"),
        ("<3", ">=3.28.0 <4", ">=3.28.1 <4"),
        ("^1.0.0 || ^2.0.0", "^3.28.0", "^3.28.1"),
        ("*", "*", "*"),
    ];
    for (missing, cases) in [(MissingNumber::Zero, &elsewhere[..]), (MissingNumber::Any, &npm)] {
        for &(old, at_minor, at_patch) in cases {
            for (to, new) in [(Version::new(3, 28, 0), at_minor), (TO, at_patch)] {
                for text in [old, new] {
                    assert_eq!(Requirement::raised(text, missing, to, &to.to_string()).as_deref(), Some(new), "{text}");
                }
            }
        }
    }
}

#[test]
fn python_changes_only_the_sdk_wherever_it_is_required() {
    let requirements = "pulumi>=2.0.0,<3.0.0\n# pulumi-azure-native>=2.0.0,<3.0.0\n\
                        pulumi_azure_native«>=2.0.0,<3.0.0|>=3.28.1,<4.0.0» ; python_version > '3'\n-c ../pins.txt";
    assert_raised(
        "python",
        &[("app/requirements.txt", requirements), ("pins.txt", "pulumi-azure-native==«2.9.0|3.28.1»\n")],
    );
    let pyproject = "[project]\nversion = '2.1.0'\ndependencies = ['pulumi-azure-native==«2.1.0|3.28.1»']\n\
                     [tool.poetry.dependencies]\nother = '^2.1'\npulumi-azure-native = { version = '^«2.1|3.28.1»' }\n";
    assert_raised(
        "python",
        &[("app/pyproject.toml", pyproject), ("app/uv.lock", "name = 'pulumi-azure-native'\nversion = '2.1.0'\n")],
    );
    assert_raised("python", &[("app/Pipfile", "[packages]\npulumi-azure-native = \"~=«2.1|3.28.1»\"\n")]);
    assert_raised("python", &[("app/setup.py", "setup(install_requires=['pulumi-azure-native>=«2.1|3.28.1»'])\n")]);
    assert_raised(
        "python",
        &[("app/setup.cfg", "[options]\ninstall_requires =\n  pulumi-azure-native«<3|>=3.28.1,<4»\n")],
    );
}

#[test]
fn compiled_requirements_are_a_lock_file() {
    let compiled = ("app/requirements.txt", "pulumi-azure-native==2.9.0 \\\n  --hash=sha256:00\n");
    assert_raised("python", &[("app/requirements.in", "pulumi-azure-native~=«2.9|3.28.1»\n"), compiled]);
    assert_eq!(why_not("python", &[compiled]), Unraised::Hashed);
}

#[test]
fn node_changes_each_section() {
    let package = r#"{
  "version": "2.1.0",
  "devDependencies": {"@pulumi/azure-native": "«2.1.0|3.28.1»", "@pulumi/random": "2.1.0"},
  "peerDependencies": {"@pulumi/azure-native": "^«2|3.28.1»"}
}"#;
    assert_raised("nodejs", &[("app/package.json", package)]);
    assert_eq!(
        why_not("nodejs", &[("app/package.json", r#"{"dependencies": {"@pulumi/azure-native": "catalog:"}}"#)]),
        Unraised::NotLiteral
    );
}

#[test]
fn dotnet_follows_central_versions_and_variables() {
    let project = |items: &str| format!("<Project>\n<ItemGroup>\n{items}\n</ItemGroup>\n</Project>");
    let own = project(
        "<PackageReference Version=\"«2.*|3.28.1»\" Include=\"Pulumi.AzureNative\" />\n<PackageReference Include=\"A\" Version=\"2.*\" />",
    );
    assert_raised("dotnet", &[("app/a.csproj", &own)]);
    let central = project("<PackageVersion Include=\"Pulumi.AzureNative\" Version=\"$(Cloud)\" />");
    let variables =
        ("Directory.Build.props", "<Project><PropertyGroup><Cloud>«2.1.0|3.28.1»</Cloud></PropertyGroup></Project>");
    let bare = project("<PackageReference Include=\"Pulumi.AzureNative\" />");
    assert_raised("dotnet", &[("app/a.csproj", &bare), ("Directory.Packages.props", &central), variables]);

    let other = project("<PackageReference Include=\"Other\" Version=\"$(Cloud)\" />");
    let variables = (variables.0, &*variables.1.replace("«2.1.0|3.28.1»", "2.1.0"));
    let shared = [("app/a.csproj", &*other), ("Directory.Packages.props", &central), variables];
    assert_eq!(why_not("dotnet", &shared), Unraised::SharedVariable("cloud".to_owned()));
}

#[test]
fn java_follows_properties_and_the_catalog() {
    let pom = "<project><version>2.1.0</version>\n<properties><sdk.version>«2.1.0|3.28.1»</sdk.version></properties>\n\
               <dependency><groupId>com.pulumi</groupId><artifactId>azure-native</artifactId>\
               <version>${sdk.version}</version></dependency></project>";
    assert_raised("java", &[("app/pom.xml", pom)]);
    assert_raised(
        "java",
        &[("app/build.gradle", "implementation \"com.pulumi:azure-native:«(2.0,3.0]|[3.28.1,4.0]»\"\n")],
    );
    let catalog = "[versions]\nsdk = '«2.1.0|3.28.1»'\n[libraries]\na = { module = 'com.pulumi:azure-native', version.ref = 'sdk' }\n";
    assert_raised("java", &[("gradle/libs.versions.toml", catalog)]);
}

#[test]
fn yaml_changes_each_pin_of_this_provider() {
    let program = "runtime: yaml\nresources:\n  a:\n    type: azure-native:garden:Bed\n    options: {version: «2.1.0|3.28.1»}\n  \
                   b:\n    type: random:RandomPet\n    options: {version: 2.1.0}\n  \
                   c:\n    type: pulumi:providers:azure-native\n    options: {version: '«2.1.0|3.28.1»'}\n";
    assert_raised("yaml", &[("app/Pulumi.yaml", program)]);
}

#[test]
fn go_requires_the_modules_that_are_now_imported() {
    let spelled = |text: &str| text.replace("SDK", "github.com/pulumi/pulumi-azure-native-sdk");
    let mut imports = GoImports::default();
    imports.add(
        &spelled("\"SDK/cellar/v2\"\n\"SDK/garden/v2\"\nold \"SDK/porch/v2/v20200101\"\n"),
        &spelled("\"SDK/apiary/v3\"\n\"SDK/garden/v3\"\n\"SDK/pantry/v3\"\nold \"SDK/porch/v2/v20200101\"\n"),
    );
    let go_mod = "module shop\n\nrequire (\n\t«SDK/cellar/v2 v2.9.0|SDK/apiary/v3 v3.28.1»\n\
                  \t«SDK/garden/v2 v2.9.0|SDK/garden/v3 v3.28.1» // beds\n«|\tSDK/pantry/v3 v3.28.1\n»\
                  \tSDK/porch/v2 v2.9.0\n)\n\nrequire SDK/v2 v2.9.0 // indirect\n";
    assert_raised_with("go", &imports, &[("app/go.mod", &spelled(go_mod))]);

    let mut imports = GoImports::default();
    imports.add(&spelled("\"SDK/garden/v2\""), &spelled("\"SDK/garden/v3\""));
    let go_mod = "require SDK/garden/«v2 v2.9.0|v3 v3.28.1»\nrequire SDK/«v2 v2.9.0|v3 v3.28.1» // indirect";
    assert_raised_with("go", &imports, &[("go.mod", &spelled(go_mod))]);
    assert_raised("go", &[("app/go.mod", &spelled("require SDK/garden/v3 v«3.1.0|3.28.1»\n"))]);
}

#[test]
fn the_lock_file_tells_the_command_and_its_folder() {
    for (runtime, lock, command, folder) in [
        ("nodejs", "pnpm-lock.yaml", "pnpm install", ""),
        ("nodejs", "app/yarn.lock", "yarn install", "app"),
        ("nodejs", "app/package.json", "npm install", "app"),
        ("python", "uv.lock", "uv sync", ""),
        ("python", "app/requirements.txt", "pip install -r requirements.txt", "app"),
        ("go", "go.mod", "go mod tidy", ""),
        ("dotnet", "app/a.csproj", "dotnet restore", "app"),
    ] {
        let (sandbox, project) = project(runtime, &[(lock, "")]);
        let found = refresh(&project).unwrap();
        assert_eq!((found.command, found.folder), (command, sandbox.path().join(folder)));
    }
}
