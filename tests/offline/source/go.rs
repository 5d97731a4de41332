use azx::sdk::Language;
use azx::source::Binding;
use itertools::Itertools;

use super::damage::read_with_damaged_copies;
use super::{Reading, read};

const SDK: &str = "github.com/pulumi/pulumi-azure-native-sdk";

fn file(package: &str, declarations: &str) -> String {
    let imports =
        format!("\t\"{SDK}/storage/v3\"\n\t\"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n\t\"example.com/app/names\"");
    format!("package {package}\nimport (\n{imports}\n)\n{declarations}\n")
}

fn declarations(text: &str) -> Reading {
    read_with_damaged_copies(Language::Go, "main.go", &file("main", text))
}

fn program(body: &str) -> Reading {
    declarations(&format!("func main() {{ pulumi.Run(func(ctx *pulumi.Context) error {{\n{body}\nreturn nil }}) }}"))
}

#[test]
fn every_style_of_import_leads_into_the_sdk() {
    for (alias, path, name, module) in [
        ("", "storage", "storage.", "storage"),
        ("", "storage/v2", "storage.", "v2.storage"),
        ("st", "storage/v3", "st.", "v3.storage"),
        ("", "storage/v2/v20230101", "v20230101.", "v2.storage.v20230101"),
        ("", "v3", "pulumiazurenativesdk.", "v3"),
        (".", "storage/v3", "", "v3.storage"),
    ] {
        let text = format!("package main\nimport {alias} \"{SDK}/{path}\"\nvar a = {name}KindStorage\n");
        let reading = read(Language::Go, &[("main.go", &text)]);
        assert_eq!(reading.references(), [format!("{module}:KindStorage")]);
        assert_eq!(reading.uses.imports[0].binding == Binding::Open, alias == ".");
    }
}

#[test]
fn pulumis_wrappers_and_collections_are_their_values() {
    let reading = program(
        r#"storage.NewBlob(ctx, "a", &storage.BlobArgs{
    Kind: pulumi.String(string(storage.KindStorage)), Size: pulumi.IntPtr(-3), On: pulumi.Bool(true), Off: nil,
    Names: pulumi.ToStringArray([]string{"x", `y`}), Tags: pulumi.StringMap{"a": pulumi.Sprintf("%d", 1), key: other},
    Rules: storage.RuleArray{&storage.RuleArgs{Ip: pulumi.String("1")}}, None: storage.RuleArray{},
    Plain: []*storage.Rule{{Ip: "2"}}, ByName: map[string]storage.Rule{"b": {Ip: "3"}},
})"#,
    );
    let expected = "v3.storage:NewBlob \"a\" BlobArgs{Kind: v3.storage:KindStorage, Size: -3, On: true, Off: null, \
        Names: [\"x\", \"y\"], Tags: {a: _, …}, Rules: [RuleArgs{Ip: \"1\"}], None: [], Plain: [Rule{Ip: \"2\"}], \
        ByName: {b: Rule{Ip: \"3\"}}}";
    assert_eq!(reading.calls(), [expected]);
}

#[test]
fn values_are_followed_through_variables_branches_and_loops() {
    let reading = program(
        r#"var rules storage.RuleArray
for _, ip := range []string{"1", "2"} { rules = append(rules, storage.RuleArgs{Ip: pulumi.String(ip)}) }
var args storage.BlobArgs
args.Rules = rules
switch size { case 1, 2: args.Tier = pulumi.String("Hot"); default: args.Tier = pulumi.String("Cool") }
if on := enabled(); on { args.Sku = &storage.SkuArgs{} }
storage.NewBlob(ctx, "a", &args)"#,
    );
    let expected = r#"v3.storage:NewBlob "a" BlobArgs{Rules: [RuleArgs{Ip: "1" | "2"}] | [], Tier: "Hot" | "Cool", Sku: SkuArgs{} | null}"#;
    assert_eq!(reading.calls(), [expected]);
}

#[test]
fn helpers_methods_and_other_packages_are_followed() {
    let main = file(
        "main",
        r#"type site struct { tier string }
func (s *site) inputs() (*storage.BlobArgs, error) {
    if s == nil { return nil, errors.New("none") }
    return &storage.BlobArgs{Tier: pulumi.String(s.tier), Name: first[string](names.Logs, "b"), Kind: kind}, nil
}
func first[T any](all ...T) T { return all[0] }
func main() { s := &site{tier: "Hot"}; args, _ := s.inputs(); storage.NewBlob(ctx, "a", args) }"#,
    );
    let files = [
        ("main.go", &*main),
        ("values.go", "package main\nconst (\n\tkind = \"Block\"\n)\n"),
        ("names/names.go", "package names\nconst Logs = \"logs\"\n"),
    ];
    let expected = r#"v3.storage:NewBlob "a" BlobArgs{Tier: "Hot", Name: "logs", Kind: "Block"}"#;
    assert_eq!(read(Language::Go, &files).calls(), [expected]);
}

#[test]
fn outputs_are_read_through_getters_and_callbacks() {
    let reading = program(
        r#"blob, err := storage.NewBlob(ctx, "a", nil)
ctx.Export("a", blob.Endpoints.Web().Elem().ToStringOutput())
keys := storage.ListKeysOutput(ctx, storage.ListKeysOutputArgs{})
keys.ApplyT(func(found storage.ListKeysResult) string { return found.Keys[0].Value }).(pulumi.StringOutput)
_ = keys.Rules().Index(pulumi.Int(0)).Select()"#,
    );
    let expected = [
        "v3.storage:NewBlob.Endpoints.Web",
        "v3.storage:ListKeysOutput.Keys.Value",
        "v3.storage:ListKeysOutput.Rules.Select",
    ];
    assert_eq!(reading.reads(), expected);
}

#[test]
fn options_are_read_one_by_one_and_from_a_slice() {
    let reading = program(
        r#"options := []pulumi.ResourceOption{pulumi.Parent(parent), pulumi.IgnoreChanges([]string{"tags", "sku.name"})}
options = append(options, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String("a:b:C")}}))
storage.NewBlob(ctx, "a", nil, options...)
storage.NewBlob(ctx, "b", nil, pulumi.RetainOnDelete(true), other)"#,
    );
    let [first, second] = [0, 1].map(|call| &reading.uses.calls[call].options);
    let words = first.ignore_changes.iter().chain(&first.aliases).map(|word| reading.text_at(word.at));
    assert_eq!(words.collect_vec(), ["tags", "sku.name", "a:b:C"]);
    assert!(!first.is_incomplete && second.is_incomplete && second.retain_on_delete);
}

#[test]
fn types_are_references_wherever_they_stand() {
    let reading = declarations(
        "type a struct { storage.A; b map[string][]*storage.B }\ntype c = storage.C\n\
         type d interface { get(storage.D) (storage.E, error) }\n\
         func f[T storage.F](g func(storage.G), h ...storage.H) (i storage.I, j storage.J) {\n\
         switch v := x.(type) { case *storage.K: defer use(v.(storage.L), make(chan storage.M), new(storage.N)) }\n\
         for i := storage.O; i < storage.P; i++ { select { case c <- storage.Q: go f[storage.R]([]storage.S(nil)) } }\n\
         return storage.T{}, storage.U\n}",
    );
    assert_eq!(reading.references(), ('A'..='U').map(|name| format!("v3.storage:{name}")).collect_vec());
}

#[test]
fn a_conversion_to_an_enum_is_its_text() {
    let reading = program(r#"storage.NewBlob(ctx, "a", &storage.BlobArgs{Tier: storage.Tier("Hot")})"#);
    assert_eq!(reading.calls(), [r#"v3.storage:NewBlob "a" BlobArgs{Tier: "Hot"}"#]);
}
