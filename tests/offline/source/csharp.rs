use azx::sdk::Language;
use itertools::Itertools;

use super::damage::read_with_damaged_copies;
use super::{Reading, read};

fn program(body: &str) -> Reading {
    let text = format!("using Pulumi;\nusing St = Pulumi.AzureNative.Storage;\n{body}\n");
    read_with_damaged_copies(Language::CSharp, "Program.cs", &text)
}

#[test]
fn every_style_of_using_leads_to_the_same_path() {
    for (before, name, after) in [
        ("using Pulumi.AzureNative.Storage;", "StorageAccount", ""),
        ("using Azure = Pulumi.AzureNative;", "Azure.Storage.StorageAccount", ""),
        ("using Account = global::Pulumi.AzureNative.Storage.StorageAccount;", "Account", ""),
        ("", "Pulumi.AzureNative.Storage.StorageAccount", ""),
        ("", "global::Pulumi.AzureNative.Storage.StorageAccount", ""),
        ("namespace App; using Pulumi.AzureNative.Storage;", "StorageAccount", ""),
        ("namespace App { using St = Pulumi.AzureNative.Storage;", "St.StorageAccount", "}"),
    ] {
        let text = format!("{before} class A {{ A() {{ new {name}(\"a\", new() {{ Kind = \"x\" }}); }} }} {after}");
        let calls = read(Language::CSharp, &[("A.cs", &text)]).calls();
        assert_eq!(calls, [r#"Storage:StorageAccount "a" {Kind: "x"}"#], "{text}");
    }
    let files = [("A.cs", "new StorageAccount(\"a\");"), ("Usings.cs", "global using Pulumi.AzureNative.Storage;")];
    assert_eq!(read(Language::CSharp, &files).calls(), [r#"Storage:StorageAccount "a" {}"#]);
    let text = "using static Pulumi.AzureNative.Storage.Kind;\nvar a = StorageV2;";
    assert_eq!(read(Language::CSharp, &[("A.cs", text)]).references(), ["Storage:Kind.StorageV2"]);
}

#[test]
fn initializers_and_collections_are_objects_and_lists() {
    let reading = program(
        r#"new St.Blob("a", new St.BlobArgs {
    Tags = { { "a", "b" } }, More = { ["c"] = @"d" }, Rules = { new St.Inputs.RuleArgs { Ip = """1""" } },
    Names = ["x", .. new[] { "y" }], Sku = new St.Inputs.SkuArgs(), Size = -1.5, @Event = Output.Create(St.Kind.Storage),
    Map = new Dictionary<string, object>() { ["e"] = new { F = true, a.G } }, Text = $"{a}", None = null!, Empty = new(),
    Fixed = ImmutableDictionary<string, int>.Empty.Add("h", 1), Items = ImmutableArray.Create<int>(2),
});"#,
    );
    let expected = "Storage:Blob \"a\" BlobArgs{Tags: {a: \"b\"}, More: {c: \"d\"}, Rules: [RuleArgs{Ip: \"1\"}], \
        Names: [\"x\", \"y\"], Sku: SkuArgs{}, Size: -1.5, Event: Storage:Kind.Storage, Map: {e: {F: true, G: ?}}, \
        Text: _, None: null, Empty: [], Fixed: {h: 1}, Items: [2]}";
    assert_eq!(reading.calls(), [expected]);
}

#[test]
fn values_are_followed_through_statements_and_local_functions() {
    let reading = program(
        r#"St.BlobArgs args = new() { Tier = size switch { > 1 => "Hot", _ => "Cool" } };
List<string> ips = new() { "1" };
ips.Add("2");
foreach (var ip in ips) args.Rules.Add(Rule(ip: ip));
var (name, _) = ("logs", 1);
if (flag) { args.Name = name; }
St.Blob blob = new(args: args, name: "a");
St.Inputs.RuleArgs Rule(string action = "Allow", string? ip = null) => new() { Ip = ip, Action = action };"#,
    );
    let expected = "Storage:Blob \"a\" BlobArgs{Tier: \"Hot\" | \"Cool\", \
        Rules: [RuleArgs{Ip: \"1\" | \"2\", Action: \"Allow\"}] | null, Name: \"logs\" | null}";
    assert_eq!(reading.calls(), [expected]);
}

#[test]
fn classes_records_and_properties_are_followed() {
    let reading = program(
        r#"new Site(new Plan("Hot"));
record Plan(string Tier);
partial class Site : ComponentResource {
    public Site(Plan plan) : base("a:b:Site", "site") { new St.Blob(Prefix, new() { Tier = plan.Tier, Kind = Kind }); }
}
partial class Site { const string Prefix = "a"; string Kind { get { return "Block"; } } }"#,
    );
    assert_eq!(reading.calls(), [r#"Storage:Blob "a" {Tier: "Hot", Kind: "Block"}"#]);
}

#[test]
fn a_property_does_not_hide_the_class_of_its_name() {
    let text = "using Pulumi.AzureNative.Storage;\n\
        class A { StorageAccount StorageAccount { get; } A() { StorageAccount = new StorageAccount(\"a\"); } }";
    let reading = read(Language::CSharp, &[("A.cs", text)]);
    assert_eq!(reading.calls(), [r#"Storage:StorageAccount "a" {}"#]);
    assert_eq!(reading.references(), ["Storage:StorageAccount"; 2]);
}

#[test]
fn a_property_does_not_hide_the_constants_of_its_enum() {
    let text = "using Pulumi.AzureNative.Storage;\nclass A { Kind Kind { get; } = Kind.Storage; A() { Kind = Kind.StorageV2; } }";
    let references = read(Language::CSharp, &[("A.cs", text)]).references();
    assert_eq!(references, ["Storage:Kind", "Storage:Kind.Storage", "Storage:Kind.StorageV2"]);
}

#[test]
fn a_class_or_an_inherited_member_hides_the_sdk_only_where_it_is_seen() {
    let user = "using Pulumi.AzureNative.Storage;\nnamespace App.Web;\n\
        class A : Base<int> { A() { new StorageAccount(Sku); } }";
    let other =
        |namespace| format!("namespace {namespace} {{ class StorageAccount {{}} class Base<T> {{ string Sku; }} }}");
    for (namespace, expected) in [("App", &[][..]), ("App.Web", &[]), ("App.Models", &["Storage:StorageAccount"])] {
        assert_eq!(read(Language::CSharp, &[("A.cs", user), ("B.cs", &other(namespace))]).references(), expected);
    }
}

#[test]
fn outputs_and_options_are_read() {
    let reading = program(
        r#"var blob = new St.Blob("a", new(), new CustomResourceOptions { IgnoreChanges = { "tags" } });
var web = blob.Endpoints.Apply<string>(found => found?.Web!.Host);
var keys = await St.ListKeys.InvokeAsync(new St.ListKeysArgs { Name = "a" });
var key = keys?.Keys[0].Value;"#,
    );
    assert_eq!(reading.reads(), ["Storage:Blob.Endpoints.Web.Host", "Storage:ListKeys.InvokeAsync.Keys.Value"]);
    assert_eq!(reading.calls()[1], r#"Storage:ListKeys.InvokeAsync ListKeysArgs{Name: "a"}"#);
    assert_eq!(reading.text_at(reading.uses.calls[0].options.ignore_changes[0].at), "tags");
}

#[test]
fn every_branch_of_the_preprocessor_is_read() {
    let reading = program(
        "#region a\r\n#if A\r\nvar a = St.A.X;\r\n#elif B\r\nvar a = St.B.X;\r\n  #else\r\nvar a = St.C.X;\r\n#endif\r\n#endregion",
    );
    assert_eq!(reading.references(), ["Storage:A.X", "Storage:B.X", "Storage:C.X"]);
}

#[test]
fn types_are_references_wherever_they_stand() {
    let reading = program(
        "[Uses(typeof(St.A))] class X<T>(St.B b) : Base<St.C>(St.D) where T : St.E {\n\
         Dictionary<string, St.F?[]> f; (St.G, int) G { set { Use<St.H>(value as St.I, out St.J j); } }\n\
         St.K this[St.L l] => l is St.M { Name: St.N } m ? default(St.O) : (St.P)nameof(St.Q);\n\
         async Task<St.R> F(params St.S[] all) { try { using var a = new List<St.T>(); } catch when (St.U) { }\n\
         switch (a) { case St.V: case St.W w: return from x in St.X select $\"{St.Y}\"; } lock (St.Z) { } } }",
    );
    assert_eq!(reading.references(), ('A'..='Z').map(|name| format!("Storage:{name}")).collect_vec());
}
