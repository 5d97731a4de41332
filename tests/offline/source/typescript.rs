use azx::sdk::Language;

use super::{Reading, read};

fn program(body: &str) -> Reading {
    let text = format!("import * as storage from '@pulumi/azure-native/storage';\n{body}");
    let reading = read(Language::TypeScript, &[("index.ts", &text)]);
    assert_eq!(reading.uses.unparsed, []);
    reading
}

#[test]
fn every_style_of_import_leads_to_the_same_path() {
    for (import, name) in [
        ("import * as azure from '@pulumi/azure-native'", "azure.storage.StorageAccount"),
        ("import azure from '@pulumi/azure-native'", "azure.storage.StorageAccount"),
        ("import { web, storage as st } from '@pulumi/azure-native/'", "st.StorageAccount"),
        ("import { StorageAccount } from '@pulumi/azure-native/storage/storageAccount'", "StorageAccount"),
        ("import st = require('@pulumi/azure-native/storage')", "st.StorageAccount"),
        ("const azure = require('@pulumi/azure-native')", "azure.storage.StorageAccount"),
        ("const { storage: st } = require('@pulumi/azure-native')", "st.StorageAccount"),
        ("const st = require('@pulumi/azure-native').storage", "st.StorageAccount"),
        ("const { StorageAccount } = await import('@pulumi/azure-native/storage')", "StorageAccount"),
    ] {
        for file in ["a.ts", "a.js"] {
            let reading =
                read(Language::TypeScript, &[(file, &format!("{import};\nnew {name}('a', {{ kind: 'x' }})"))]);
            assert_eq!(reading.calls(), [r#"storage:StorageAccount "a" {kind: "x"}"#], "{import}");
        }
    }
}

#[test]
fn types_are_references_wherever_they_stand() {
    let reading = program(
        "import { types } from '@pulumi/azure-native';\nimport { web } from '@pulumi/azure-native/types/enums';\n\
         interface A extends Omit<storage.BlobArgs, 'x'> { sku?: types.input.storage.v20230101.SkuArgs[] }\n\
         type B = Record<string, web.FtpsState>;\n\
         const f = <T extends storage.Blob>(a: T) => make<storage.Queue>(a as storage.Table);",
    );
    let expected = [
        "storage:BlobArgs",
        "storage.v20230101.Inputs:SkuArgs",
        "web.Enums:FtpsState",
        "storage:Blob",
        "storage:Queue",
        "storage:Table",
    ];
    assert_eq!(reading.references(), expected);
}

#[test]
fn values_are_followed_through_spreads_patterns_and_callbacks() {
    let reading = program(
        r#"
const kind = storage.Kind.StorageV2;
const { name, ...rest } = { name: "a", location: "west", tier: "Hot" };
const rules = [];
for (const ip of ["1", "2"]) rules.push({ ip });
const args: storage.StorageAccountArgs = { kind, ...rest, ...(flag && { hns: true }), tier: other ? "Cool" : undefined };
args.rules = rules.concat(more.map(({ id }) => ({ id })));
new storage.StorageAccount(name, args);
new storage.Blob(`${name}`, { sku: out.apply(sku => ({ sku })), ...props });
"#,
    );
    assert_eq!(
        reading.calls(),
        [
            r#"storage:StorageAccount "a" StorageAccountArgs{kind: storage:Kind.StorageV2, location: "west", tier: "Cool" | null, hns: true | null, rules: [{ip: "1" | "2"}, {id: ?}]}"#,
            "storage:Blob {sku: {sku: ?}, …}"
        ]
    );
    let azx::source::ValueKind::Object(inputs) = &reading.uses.calls[0].inputs.kind else { panic!() };
    assert_eq!(inputs.fields[2].other_keys.len(), 1, "the overridden `tier` is a place of that key too");
}

#[test]
fn values_cross_files_and_classes() {
    let files = [
        (
            "src/index.ts",
            "import make, { Logs } from './lib';\nconst logs = new Logs({ kind: 'a' });\nlogs.build();\nlogs.account.etag;\nmake({ b: 1 });",
        ),
        (
            "src/lib/index.ts",
            "export type * from './types';\nexport * from './logs.js';\nexport { default } from '@/lib/logs';",
        ),
        (
            "src/lib/logs.ts",
            r#"
import { storage } from "@pulumi/azure-native";
const { defaults } = require("../../defaults");
export class Logs {
  account?: storage.StorageAccount;
  constructor(private readonly props) {}
  build() { this.account = new storage.StorageAccount("a", { ...defaults, ...this.props }); }
}
export default (args) => new storage.Blob("b", args);
"#,
        ),
        ("defaults.js", "module.exports = { defaults: { tier: 'Hot' } };"),
    ];
    let reading = read(Language::TypeScript, &files);
    assert_eq!(
        reading.calls(),
        [r#"storage:StorageAccount "a" {tier: "Hot", kind: "a"}"#, r#"storage:Blob "b" {b: 1}"#]
    );
    assert_eq!(reading.reads(), ["storage:StorageAccount.etag"]);
    assert_eq!(reading.uses.unparsed, []);
}

#[test]
fn a_class_that_extends_a_resource_calls_it() {
    let reading =
        program("class Logs extends storage.Blob { constructor(name) { super(name, { a: 1 }); } }\nnew Logs('b');");
    assert_eq!(reading.calls(), [r#"storage:Blob "b" {a: 1}"#]);
}

#[test]
fn outputs_are_read_through_apply_and_patterns() {
    let reading = program(
        "const keys = storage.listKeysOutput({});\nconst blob = new storage.Blob('b');\n\
         pulumi.all([keys.keys, blob]).apply(([list, { url }]) => list.map(key => key.value));\n\
         const { endpoints } = await storage.getAccount({}); endpoints?.web;",
    );
    assert_eq!(
        reading.reads(),
        ["storage:Blob.url", "storage:listKeysOutput.keys.value", "storage:getAccount.endpoints.web"]
    );
}

#[test]
fn a_reference_knows_the_import_of_its_first_word() {
    let reading = program("storage.Kind.Blob.toString();\nconst alias = storage;\nalias.Blob;");
    let described = reading
        .uses
        .references
        .iter()
        .map(|it| (reading.text_at(it.at), reading.text_at(it.head), it.import.is_some()));
    let expected =
        [("storage.Kind.Blob", "storage", true), ("storage", "storage", true), ("alias.Blob", "alias", false)];
    assert_eq!(described.collect::<Vec<_>>(), expected);
}

#[test]
fn a_declared_type_gives_the_keys_of_what_was_not_followed() {
    let reading = program(
        r#"
export function make({ name, group, ...rest }: Props, open: Open) {
  new storage.Blob("a", { ...group, ...rest });
  new storage.Queue("b", open);
}
interface Props extends Omit<Named, "id">, Partial<Pick<storage.BlobArgs, "tier">> { rules?: { ip: string }[]; next: Props }
type Named = { name: string; id: string } & { group: pulumi.Input<Group> };
type Group = { groupName: string; location?: "west" | "east" };
type Open = { a: number } & Imported;
"#,
    );
    let expected = [
        r#"storage:Blob "a" {groupName: _, location: _ | null, tier: ? | null, rules: [{ip: _}] | null, next: ?}"#,
        r#"storage:Queue "b" {a: _, …}"#,
    ];
    assert_eq!(reading.calls(), expected);
    assert!(reading.uses.shared_keys.iter().any(|&key| reading.text_at(key) == "groupName"));
}

#[test]
fn generic_and_mapped_types_keep_their_keys() {
    let reading = program(
        r#"
type AsInput<T> = { [K in keyof T]: pulumi.Input<T[K]> };
type With<T, Extra = { tier: string }> = T & Extra;
export const make = (group: With<AsInput<{ groupName: string }>>) => new storage.Blob("a", { ...group });
"#,
    );
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {groupName: ? | null, tier: _}"#]);
}

#[test]
fn a_component_that_makes_another_keeps_its_arguments() {
    let reading = program(
        r#"
class Base { constructor(protected args) { this.make(); } make() {} }
class Inner extends Base { make() { new storage.Blob("a", this.args); } }
class Outer extends Base { make() { new Inner({ ...this.args, b: 2 }); } }
new Outer({ a: 1 });
"#,
    );
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {a: 1, b: 2}"#]);
}

#[test]
fn a_field_that_one_caller_lacks_may_be_tested_for_first() {
    let reading = program("const make = (own) => own.tier && new storage.Blob('a', { tier: own.tier });\nmake({});");
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {tier: null | ?}"#]);
}
