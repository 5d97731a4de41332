use azx::sdk::Language;

use super::{Reading, read};

fn program(body: &str) -> Reading {
    let text = format!("import pulumi\nfrom pulumi_azure_native import storage\n{body}");
    let reading = read(Language::Python, &[("__main__.py", &text)]);
    assert_eq!(reading.uses.unparsed, []);
    reading
}

#[test]
fn every_style_of_import_leads_to_the_same_path() {
    for (import, name) in [
        ("import pulumi_azure_native", "pulumi_azure_native.storage.StorageAccount"),
        ("import pulumi_azure_native as azure", "azure.storage.StorageAccount"),
        ("import pulumi_azure_native.storage", "pulumi_azure_native.storage.StorageAccount"),
        ("import pulumi_azure_native.storage as st", "st.StorageAccount"),
        ("from pulumi_azure_native import (web,\n storage as st)", "st.StorageAccount"),
        ("from pulumi_azure_native.storage import StorageAccount as Account", "Account"),
        ("from pulumi_azure_native.storage.storage_account import StorageAccount", "StorageAccount"),
        ("from pulumi_azure_native.storage import *", "StorageAccount"),
        ("import pulumi_azure_native as azure\nst = azure.storage", "st.StorageAccount"),
    ] {
        let reading = read(Language::Python, &[("a.py", &format!("{import}\n{name}('a', kind='x')"))]);
        assert_eq!(reading.calls(), [r#"storage:StorageAccount "a" {kind: "x"}"#], "{import}");
    }
    let text = "from pulumi_azure_native.web import v20230101 as old\nimport pulumi_azure_native_web_v20240101.web as new\n\
                old.WebApp, new.WebApp";
    assert_eq!(
        read(Language::Python, &[("a.py", text)]).references(),
        ["web.v20230101:WebApp", "web@2024-01-01:WebApp"]
    );
}

#[test]
fn a_variable_hides_an_import() {
    let reading =
        program("def f(storage: storage.Blob):\n  return storage.url\nstorage = storage.Blob('a')\nstorage.name");
    assert_eq!(reading.references(), ["storage:Blob", "storage:Blob"]);
    assert_eq!(reading.reads(), ["storage:Blob.name", "storage:Blob.url"]);
}

#[test]
fn values_are_followed_through_variables_spreads_and_conditions() {
    let reading = program(
        r#"
common = dict(location="west", old=1)
extra = {"kind": storage.Kind.STORAGE_V2.value} | {"tier": f"{x}"}
if flag:
    extra["hns"] = True
    sku = storage.SkuArgs(name="a")
else:
    sku = {"name": "b" if other else None}
del common["old"]
storage.StorageAccount("a", sku=sku, rules=[{"ip": ip} for ip in ["1", "2"] if ip] + more, **common, **extra)
storage.StorageAccount(resource_name="b", **unknown)
"#,
    );
    assert_eq!(
        reading.calls(),
        [
            r#"storage:StorageAccount "a" {sku: SkuArgs{name: "a"} | {name: "b" | null}, rules: [{ip: "1" | "2"}, ?], location: "west", kind: storage:Kind.STORAGE_V2, tier: _, hns: true | null}"#,
            r#"storage:StorageAccount "b" {…}"#
        ]
    );
}

#[test]
fn branches_and_callers_do_not_see_each_others_values() {
    let reading = program(
        r#"
def with_tags(**inputs):
    return {**inputs, "tags": {}}
def make(first):
    args = {}
    if first:
        args["a"] = 1
        return storage.Blob("a", **args)
    storage.Queue("b", **args)
storage.Table("c", **with_tags(c=1))
storage.Share("d", **with_tags(d=1))
"#,
    );
    let expected = [
        r#"storage:Table "c" {c: 1, tags: {}}"#,
        r#"storage:Share "d" {d: 1, tags: {}}"#,
        r#"storage:Blob "a" {a: 1}"#,
        r#"storage:Queue "b" {}"#,
    ];
    assert_eq!(reading.calls(), expected);
}

#[test]
fn values_cross_files_and_classes() {
    let files = [
        (
            "__main__.py",
            "from infra import Logs, names\nlogs = Logs(names.KIND)\nlogs.account.primary_endpoints.apply(lambda e: e.web)",
        ),
        ("infra/__init__.py", "from .logs import *"),
        ("infra/names.py", "KIND = 'Blob'"),
        (
            "infra/logs.py",
            r#"
from pulumi_azure_native import storage
class Base:
    TIER = "Hot"
    def __init__(self, kind): self.kind = kind
class Logs(Base):
    def __init__(self, kind):
        super().__init__(kind)
        self.account = storage.StorageAccount("a", kind=self.kind, **self.rest())
    def rest(self): return {"tier": self.TIER}
"#,
        ),
    ];
    let reading = read(Language::Python, &files);
    assert_eq!(reading.calls(), [r#"storage:StorageAccount "a" {kind: "Blob", tier: "Hot"}"#]);
    assert_eq!(reading.reads(), ["storage:StorageAccount.primary_endpoints.web"]);
}

#[test]
fn a_helper_with_callers_is_not_also_read_with_unknown_arguments() {
    let reading = program("def inner(args):\n  storage.Blob('a', **args)\ndef outer():\n  inner({'b': 1})");
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {b: 1}"#]);
    assert_eq!(program("def inner(args):\n  storage.Blob('a', **args)").calls(), [r#"storage:Blob "a" {…}"#]);
}

#[test]
fn what_unknown_code_has_held_may_have_more() {
    let reading =
        program("args = {'a': 1}\nfill(args)\nstorage.Blob('a', **args)\nstorage.get_blob('group', name='x')");
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {a: 1, …}"#, r#"storage:get_blob {name: "x", …}"#]);
}

#[test]
fn outputs_are_read_through_apply_and_items() {
    let reading = program(
        "keys = storage.list_keys_output(name='a')\nblob = storage.Blob('b')\n\
         pulumi.Output.all(keys, blob).apply(lambda both: f'{both[0].keys[0].value} {both[1].url}')",
    );
    assert_eq!(reading.reads(), ["storage:list_keys_output.keys.value", "storage:Blob.url"]);
}

#[test]
fn options_are_read_through_merges() {
    let reading = program(
        "base = pulumi.ResourceOptions(ignore_changes=['tags'], retain_on_delete=True)\n\
         storage.Blob('a', opts=pulumi.ResourceOptions.merge(base, pulumi.ResourceOptions(\n\
         ignore_changes=['a.b'], aliases=[pulumi.Alias(type_='azure-native:old:Blob')])))",
    );
    let options = &reading.uses.calls[0].options;
    assert_eq!(options.ignore_changes.iter().map(|path| reading.text_at(path.at)).collect::<Vec<_>>(), ["tags", "a.b"]);
    assert_eq!(&*options.aliases[0].text, "azure-native:old:Blob");
    assert!(options.retain_on_delete && !options.is_incomplete);
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {}"#]);
}

#[test]
fn annotations_are_references_in_quotes_too() {
    let reading = program(
        "def f(a: 'Optional[storage.Blob]', b: list[storage.SkuArgs] | None) -> pulumi.Input[storage.Kind]:\n  a.url",
    );
    assert_eq!(reading.references(), ["storage:Blob", "storage:SkuArgs", "storage:Kind"]);
    assert_eq!(reading.reads(), ["storage:Blob.url"]);
}
