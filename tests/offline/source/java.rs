use azx::sdk::Language;
use azx::source::ValueKind;
use itertools::Itertools;

use super::damage::read_with_damaged_copies;
use super::{Reading, read};

const STORAGE: &str = "com.pulumi.azurenative.storage";

fn class(members: &str) -> Reading {
    let classes = ["Blob", "BlobArgs", "StorageFunctions", "inputs.RuleArgs", "outputs.KeysResult", "enums.Kind"];
    let imports = classes.map(|class| format!("import {STORAGE}.{class};\n")).concat();
    read_with_damaged_copies(Language::Java, "App.java", &format!("package app;\n{imports}class App {{\n{members}\n}}"))
}

fn program(body: &str) -> Reading {
    class(&format!("public static void main(String[] args) {{ Pulumi.run(ctx -> {{\n{body}\n}}); }}"))
}

#[test]
fn every_style_of_import_leads_into_the_sdk() {
    for (import, name) in [
        (format!("import {STORAGE}.enums.Kind;"), "Kind.StorageV2".to_owned()),
        (format!("import {STORAGE}.enums.*;"), "Kind.StorageV2".to_owned()),
        (format!("import static {STORAGE}.enums.Kind.StorageV2;"), "StorageV2".to_owned()),
        (format!("import static {STORAGE}.enums.Kind.*;"), "StorageV2".to_owned()),
        (String::new(), format!("{STORAGE}.enums.Kind.StorageV2")),
    ] {
        let reading = read(Language::Java, &[("A.java", &format!("{import} class A {{ Object a = {name}; }}"))]);
        assert_eq!(reading.references(), ["storage.Enums:Kind.StorageV2"], "{import}");
    }
}

#[test]
fn builders_and_factories_are_objects_and_lists() {
    let reading = program(
        r#"new Blob("a", BlobArgs.builder().kind(Either.ofRight(Kind.Empty)).names("x", "y").size(Output.of(-2))
    .rules(List.of(RuleArgs.builder().ip("1").build())).tags(Map.of("a", "b")).others(Arrays.asList())
    .more(Map.ofEntries(Map.entry("c", true))).script("""
        text""").build());"#,
    );
    let expected = "storage:Blob \"a\" BlobArgs{kind: storage.Enums:Kind.Empty, names: [\"x\", \"y\"], size: -2, \
        rules: [RuleArgs{ip: \"1\"}], tags: {a: \"b\"}, others: [], more: {c: true}, script: _}";
    assert_eq!(reading.calls(), [expected]);
    let ValueKind::Object(inputs) = &reading.uses.calls[0].inputs.kind else { panic!("an object") };
    assert_eq!(reading.text_at(inputs.fields[1].entry), r#".names("x", "y")"#);
}

#[test]
fn a_builder_in_a_variable_is_changed_until_it_is_built() {
    let reading = class(
        r#"record Plan(String tier) {}
static void add(BlobArgs.Builder builder, Plan plan) { builder.tier(plan.tier()).filter("f"); }
static void stack(Context ctx) {
    var builder = BlobArgs.builder().name(switch (size) { case 1 -> "a"; default -> { yield "b"; } });
    List<RuleArgs> rules = new ArrayList<>();
    for (String ip : new String[] {"1", "2"}) rules.add(RuleArgs.builder().ip(ip).build());
    if (flag) builder.rules(rules);
    add(builder, new Plan("Hot"));
    var built = builder.build();
    builder.late(1);
    new Blob("a", built);
}"#,
    );
    let expected = r#"storage:Blob "a" BlobArgs{name: "a" | "b", rules: [RuleArgs{ip: "1" | "2"}] | null, tier: "Hot", filter: "f"}"#;
    assert_eq!(reading.calls(), [expected]);
}

#[test]
fn outputs_and_options_are_read() {
    let reading = program(
        r#"var options = CustomResourceOptions.builder().ignoreChanges("tags", "sku");
options.replaceOnChanges("kind");
var blob = new Blob("a", BlobArgs.Empty, options.build());
ctx.export("a", blob.endpoints().applyValue(found -> found.get().values().get(0).web()).asSecret());
StorageFunctions.listKeys().applyValue(KeysResult::keys);"#,
    );
    assert_eq!(reading.reads(), ["storage:Blob.endpoints.values.web", "storage:StorageFunctions.listKeys.keys"]);
    let options = &reading.uses.calls[0].options;
    let paths = options.ignore_changes.iter().chain(&options.replace_on_changes).map(|word| reading.text_at(word.at));
    assert_eq!(paths.collect_vec(), ["tags", "sku", "kind"]);
    assert!(!options.is_incomplete);
}

#[test]
fn types_are_references_wherever_they_stand() {
    let members = "class X<T extends $A> extends $B implements Y<$C> { Map<String, ? extends $D[]> d;\n\
        static { use($E.class); } enum Z { ONE($F) { $G g; } }\n\
        <U extends $H> $I f($J j, $K... k) { try ($L l = ($M) open()) { assert j instanceof $N n; } finally { use($O::new); }\n\
        switch (j) { case $P p -> this.<$Q>g(new $R[1], new $S() { $T t; }); } return new HashMap<String, $U>(); } }";
    let reading = class(&members.replace('$', &format!("{STORAGE}.")));
    assert_eq!(reading.references(), ('A'..='U').map(|name| format!("storage:{name}")).collect_vec());
}

#[test]
fn build_with_an_argument_sets_an_input() {
    let reading = program(r#"new Blob("a", BlobArgs.builder().build("x").size(1).build());"#);
    assert_eq!(reading.calls(), [r#"storage:Blob "a" BlobArgs{build: "x", size: 1}"#]);
}
