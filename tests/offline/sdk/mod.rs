//! The SDK reader, on one small SDK rewritten in the style of each generator era.

use azx::schema::{Flags, Member, Schema, Side, Token};

use crate::packs::outline;
use crate::sources::samples::{self, Files, SDK, assert_says, names_in, sdk_files};
use crate::sources::{member, read};
use crate::support::command::Sandbox;

const TWIN: &str = "class LidArgsDict(TypedDict):\n    kind: pulumi.Input[str]\n    \"\"\"\n    The kind.\n    \"\"\"";
const CONFIGURE: &str = "        LidArgs._configure(
            lambda key, value: pulumi.set(__self__, key, value),
            kind=kind,
        )
    @staticmethod
    def _configure(
             _setter: Callable[[Any, Any], None],
             kind: pulumi.Input[str],
             opts: Optional[pulumi.ResourceOptions]=None):";

fn rewrite(text: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

/// Each era is the one after it with a few changes.
fn eras() -> Vec<(&'static str, String)> {
    let indented_twin = format!(
        "MYPY = False\n\nif not MYPY:\n    {}\nelif False:\n    LidArgsDict: TypeAlias = Mapping[str, Any]",
        TWIN.replace('\n', "\n    ")
    );
    let steps: [(&str, &[(&str, &str)]); 6] = [
        ("3.29.0", &[("#twin", TWIN)]),
        ("3.24.0", &[("pulumi.Input[Optional[", "Optional[pulumi.Input[")]),
        (
            "3.3.0",
            &[
                (TWIN, &indented_twin),
                ("@_builtins.property", "@property"),
                ("_builtins.", "builtins."),
                ("@pulumi.type_token(", "#"),
                ("CustomResource):", "CustomResource):\n\n    pulumi_type = \"azure-native:kitchen:Kettle\"\n"),
            ],
        ),
        ("2.72.0", &[("builtins.", ""), ("Uses Azure REST API version ", "Azure REST API version: ")]),
        (
            "2.14.0",
            &[
                (&indented_twin, ""),
                ("Union['LidArgs', 'LidArgsDict']", "pulumi.InputType['LidArgs']"),
                ("#lift", "@_utilities.lift_output_func(get_kettle)"),
                ("pulumi.set(__self__, \"kind\", 'Hinged')", "_setter(\"kind\", 'Hinged')"),
                ("#configure", CONFIGURE),
            ],
        ),
        ("1.104.0", &[("Azure REST API version: ", "API Version: ")]),
    ];
    let mut text = SDK.replace("\r\n", "\n");
    let step = |(release, changes)| {
        text = rewrite(&text, changes);
        (release, text.clone())
    };
    steps.into_iter().map(step).collect()
}

fn read_sdk(text: &str) -> anyhow::Result<Schema> {
    read(&samples::zip(&sdk_files(text, "3.90.0")))
}

fn changed(changes: &[(&str, &str)]) -> Schema {
    read_sdk(&rewrite(SDK, changes)).unwrap()
}

fn kettle(schema: &Schema) -> Member<'_> {
    member(schema, "kitchen:Kettle")
}

fn everything(schema: &Schema) -> String {
    outline::members(schema.graphs.iter().flat_map(|graph| graph.members()))
}

#[test]
fn every_era_gives_the_same_facts() {
    for (release, text) in eras() {
        let schema = read(&samples::zip(&sdk_files(&text, release))).unwrap();
        assert_eq!((&*schema.info.id.to_string(), schema.info.date.as_deref()), (release, Some("2026-03-04")));
        let kettle = kettle(&schema);
        assert_eq!(
            outline::shape(kettle, 2),
            r#"input finish: string | Finish (Matt Gloss,Striped) = Matt
input lid*: Lid
input lid.for: Lid[] # "Smaller lids, as in C:\\lids. Très bien.\nclass NotCode:"
input lid.hingeIP*: number = -0.5
input lid.kind*: string == Hinged
input tags: map<integer>
output gauge*: GaugeResponse
output gauge.parts: (GaugeResponse | LampResponse)[]
"#,
            "{release}"
        );
        assert_eq!(kettle.description(), Some("A kettle."));
        assert_eq!(
            format!("{:?}", (kettle.api_version(), kettle.api_versions())),
            "(Some(2024-01-01), [2023-01-01-preview, 2024-01-01])"
        );
        assert_eq!(kettle.aliases(), [Token::parse("galley/v20200101:Urn").unwrap()]);
        assert_eq!(
            outline::shape(member(&schema, "kitchen:getKettle"), 1),
            "input expand: string\ninput kettleName*: string # \"Which one.\"\noutput isOn*: boolean\n"
        );
    }
}

#[test]
fn a_versioned_package_gives_explicit_members() {
    let versioned =
        SDK.replace("=== kitchen/", "=== kitchen/v20230101preview/").replace(":kitchen:", ":kitchen/v20230101preview:");
    let versioned = &versioned[versioned.find("=== kitchen").unwrap()..];
    let schema = read_sdk(&format!("{SDK}{}", versioned.replace("hingeIP", "hingeIp"))).unwrap();
    let twin = member(&schema, "kitchen/v20230101preview:Kettle");
    assert_eq!(twin.api_version().unwrap().as_str(), "2023-01-01-preview");
    assert!(twin.find("lid.hingeIp").is_some() && kettle(&schema).find("lid.hingeIp").is_none());
}

#[test]
fn types_of_another_module_are_followed() {
    let schema = changed(&[
        ("=== kitchen/outputs.py", "=== commontypesv5/outputs.py"),
        ("=== kitchen/kettle.py", "=== kitchen/kettle.py\nfrom .. import commontypesv5 as _commontypesv5"),
        ("'outputs.GaugeResponse'", "'_commontypesv5.outputs.GaugeResponse'"),
    ]);
    let gauge = kettle(&schema).find("gauge").unwrap().1.ty().objects()[0];
    assert_eq!((gauge.name(), gauge.foreign_module()), ("GaugeResponse", Some("commontypesv5")));
    assert_eq!(schema.graphs.len(), 1);
}

#[test]
fn literals_and_deprecations_are_read() {
    let schema = changed(&[
        ("def lid(self) -> pulumi.Input['LidArgs']", "def lid(self) -> pulumi.Input[Literal['a]b']]"),
        ("    def tags(self)", "    @_utilities.deprecated(\"\"\"Use labels.\"\"\")\n    def tags(self)"),
        ("'Kettle']\n", "'Kettle']\nwarnings.warn(\"\"\"Too old.\"\"\", DeprecationWarning)\n"),
    ]);
    let property = |path| kettle(&schema).find(path).unwrap().1;
    assert_eq!(property("lid").constant().unwrap().to_string(), "a]b");
    assert_eq!(property("tags").extras().deprecated.as_deref(), Some("Use labels."));
    assert_eq!(kettle(&schema).extras().deprecated.as_deref(), Some("Too old."));
}

#[test]
fn the_first_sdks_do_not_say_which_arguments_are_required() {
    let first = rewrite(
        &SDK[..SDK.find("#lift").unwrap()],
        &[("expand: Optional[_builtins.str]", "expand: Optional[pulumi.InputType['Lid']]")],
    );
    let schema = read_sdk(&first).unwrap();
    let (side, expand) = member(&schema, "kitchen:getKettle").find("expand").unwrap();
    assert_eq!((side, &*expand.ty().to_string()), (Side::Input, "Lid"));
    assert!(expand.flags().contains(Flags::REQUIRED_UNKNOWN));
}

#[test]
fn a_folder_an_sdist_and_windows_text_read_like_the_wheel() {
    let expected = everything(&read_sdk(SDK).unwrap());
    let files = sdk_files(SDK, "3.90.0");
    let sandbox = Sandbox::new();
    for (path, bytes) in &files {
        sandbox.write(&format!("app/.venv/lib/python3.12/site-packages/{path}"), bytes);
    }
    let mut in_sdist: Files = files.iter().map(|(path, bytes)| (format!("top-3.90.0/{path}"), bytes.clone())).collect();
    in_sdist.push(("top-3.90.0/PKG-INFO".into(), samples::metadata("pulumi_azure_native", "3.90.0")));
    let as_windows = |(path, bytes): &(String, Vec<u8>)| {
        (path.clone(), format!("\u{feff}{}", String::from_utf8_lossy(bytes).replace('\n', "\r\n")).into_bytes())
    };
    for schema in [
        azx::import::read(&sandbox.path().join("app"), None),
        read(&samples::gzip(&samples::tar(&in_sdist))),
        read(&samples::zip(&files.iter().map(as_windows).collect())),
    ] {
        let schema = schema.unwrap();
        assert_eq!((&*schema.info.id.to_string(), everything(&schema)), ("3.90.0", expected.clone()));
    }
}

#[test]
fn what_is_not_understood_names_its_file_and_line() {
    let too_deep = format!("def tags(self) -> {}str{}:\n#", "Sequence[".repeat(5000), "]".repeat(5000));
    let refusal = |old, new| format!("{:#}", read_sdk(&rewrite(SDK, &[(old, new)])).err().expect(new));
    for (old, new, expected) in [
        ("MATT = \"Matt\"", "MATT = auto()", "the statement `MATT = auto()`"),
        ("hinge_ip = -0.5", "hinge_ip = half()", "the statement"),
        ("'outputs.GaugeResponse'", "'outputs.Dial'", "the type 'outputs.Dial' is not declared"),
        ("-> _builtins.bool", "-> Set[str]", "the type `Set[…]`"),
        ("@pulumi.getter(name=\"hingeIP\")", "@cached", "the statement `@cached`"),
        ("    'LampResponse',", "    'Lamp',", "`Lamp` is exported and never declared"),
        ("'azure-native:kitchen:Kettle',", "'azure-native:attic:Kettle',", "the token azure-native:attic:Kettle"),
        ("def tags(self) -> ", &too_deep, "a type is nested more than 32 deep"),
    ] {
        let (_, file) = SDK[..SDK.find(old).unwrap()].rsplit_once("=== ").unwrap();
        let (path, line) = (file.lines().next().unwrap(), file.matches('\n').count());
        assert_says(&refusal(old, new), &format!("pulumi_azure_native/{path}:{line}: {expected}"));
    }
    assert_says(&refusal("=== kitchen/kettle.py", "=== kitchen/kettle.txt"), "kitchen/kettle.py is missing");
}

#[test]
fn a_file_cut_at_any_line_never_panics() {
    let lines: Vec<&str> = SDK.split_inclusive('\n').collect();
    let mut refused = 0;
    for cut in (1..lines.len()).step_by(2) {
        let next_file = cut + lines[cut..].iter().take_while(|line| !line.starts_with("=== ")).count();
        refused += usize::from(read_sdk(&[&lines[..cut], &lines[next_file..]].concat().concat()).is_err());
    }
    assert!(refused > lines.len() / 4, "{refused}");
}

#[test]
fn a_bad_wheel_leaves_the_cache_as_it_was() {
    let sandbox = Sandbox::new();
    let wheel = samples::wheel("3.90.0");
    sandbox.write("good.whl", &wheel);
    assert_eq!(sandbox.ok(&["import", "good.whl"]), "Imported 3.90.0: 1 resource, 1 function\n");
    let before = std::fs::read(sandbox.cache().join("3.90.0.azx")).unwrap();
    let mut flipped = wheel.clone();
    flipped[memchr::memmem::find(&wheel, b"kitchen/kettle.py").unwrap() + 100] ^= 1;
    let foreign = vec![("six-1.0.dist-info/METADATA".into(), samples::metadata("six", "1.0"))];
    let unversioned = sdk_files(SDK, "3.90.0").into_iter().filter(|(path, _)| path.ends_with(".py")).collect();
    for (bytes, expected) in [
        (wheel[..wheel.len() / 2].to_vec(), "cut short or damaged"),
        (flipped, "cut short or damaged"),
        (samples::zip(&foreign), "not the pulumi-azure-native SDK but six"),
        (samples::zip(&unversioned), "--as"),
        (b"<html>Please log in</html>".to_vec(), "it is not a wheel"),
        (Vec::new(), "it is empty"),
    ] {
        sandbox.write("bad.whl", bytes);
        assert_says(&sandbox.error(&["import", "bad.whl"]), expected);
        assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "3.90.0.azx"]);
        assert_eq!(std::fs::read(sandbox.cache().join("3.90.0.azx")).unwrap(), before);
    }
}

#[test]
fn no_name_in_an_archive_decides_where_a_file_goes() {
    let sandbox = Sandbox::new();
    let mut files = sdk_files(SDK, "3.90.0");
    files.push(("../escaped.py".into(), Vec::new()));
    sandbox.write("a.whl", samples::zip(&files));
    sandbox.ok(&["import", "a.whl"]);
    sandbox.write("b.whl", samples::wheel("../3.91.0"));
    assert_says(&sandbox.error(&["import", "b.whl"]), "--as");
    assert_eq!(names_in(sandbox.path()), ["a.whl", "b.whl", "cache"]);
    assert_eq!(names_in(&sandbox.cache()), [".azx-lock", "3.90.0.azx"]);
}
