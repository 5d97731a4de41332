use azx::sdk::Language;
use azx::source::ValueKind;
use itertools::Itertools;

use super::damage::read_with_damaged_copies;
use super::{Reading, read};

fn program(text: &str) -> Reading {
    read_with_damaged_copies(Language::Yaml, "Pulumi.yaml", text)
}

const BLOCK_STYLE: &str = r#"
name: app
resources:
  logs:
    type: azure-native:storage/v20230101:Blob  # a comment
    properties:
      "kind": 'Block'
      size: 3
      on: true
      off:
      price: $${a} costs $$1
      names:
        - a
        - ip: !!str 1
      # a comment
  other:
    type: random:RandomPet
"#;

#[test]
fn a_resource_is_a_call_in_any_style() {
    let flow = r#"{"resources": {x: {Type: "azure-native:storage/v20230101:Blob", name: logs, properties:
  {kind: "Block", size: 3, on: true, off: null, price: "$${a} costs $$1", names: [a, ip: "1"]}}}}"#;
    let expected = "storage.v20230101:Blob \"logs\" \
        {kind: \"Block\", size: 3, on: true, off: null, price: \"${a} costs $1\", names: [\"a\", {ip: \"1\"}]}";
    for text in [BLOCK_STYLE, &BLOCK_STYLE.replace('\n', "\r\n"), flow] {
        assert_eq!(program(text).calls(), [expected], "{text}");
    }
    let reading = program(BLOCK_STYLE);
    let ValueKind::Object(inputs) = &reading.uses.calls[0].inputs.kind else { panic!("an object") };
    assert_eq!(reading.text_at(inputs.fields[5].entry), "names:\n        - a\n        - ip: !!str 1");
}

#[test]
fn declarations_may_stand_in_any_order() {
    let reading = program(
        "resources:\n  a: {type: azure-native:storage:Blob, properties: '${inputs}'}\n\
         variables:\n  inputs: {sku: '${skus[1]}', loop: '${loop}', text: 'a-${skus[0]}', secret: {fn::secret: s}}\n\
         \x20 skus: [x, {fn::select: [0, [y]]}]\n  loop: ${inputs}\n",
    );
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {sku: "y", loop: ?, text: _, secret: "s"}"#]);
}

#[test]
fn functions_and_outputs_are_read_with_exact_places() {
    let reading = program(
        r#"
outputs:
  a: "https://${blob.endpoints[\"web\"]}/${keys[0].value}"
  b:
    fn::toJSON: |
      ${config["tenantId"]} and $${blob.never}
variables:
  keys:
    fn::invoke:
      function: azure-native:storage:listKeys
      arguments: {name: "${blob.name}"}
      return: keys
  config:
    fn::azure-native:authorization:getClientConfig: {}
resources:
  blob:
    type: azure-native:storage:Blob
    get: {id: x}
"#,
    );
    let expected = [
        "storage:Blob.get.name",
        "storage:Blob.get.endpoints.web",
        "storage:listKeys.keys.value",
        "authorization:getClientConfig.tenantId",
    ];
    assert_eq!(reading.reads(), expected);
    assert_eq!(reading.calls()[1..], ["storage:listKeys {name: ?}", "authorization:getClientConfig {}"]);
    for word in reading.uses.reads.iter().flat_map(|read| &read.path) {
        assert_eq!(reading.text_at(word.at), &*word.text);
    }
}

#[test]
fn options_and_components_are_read() {
    let reading = program(
        "components:\n  site:\n    resources:\n      a:\n        type: azure-native:storage:Blob\n        options:\n\
         \x20         ignoreChanges: [tags]\n          aliases: [{type: 'a:b:C'}]\n",
    );
    assert_eq!(reading.calls(), [r#"storage:Blob "a" {}"#]);
    let options = &reading.uses.calls[0].options;
    let words = options.ignore_changes.iter().chain(&options.aliases).map(|word| reading.text_at(word.at));
    assert_eq!(words.collect_vec(), ["tags", "a:b:C"]);
}

#[test]
fn anchors_and_merges_are_written_out() {
    let reading = program(
        "resources:\n  a: &blob\n    type: azure-native:storage:Blob\n    properties: &common {kind: &kind x, size: 1}\n\
         \x20 b:\n    <<: *blob\n    properties: {size: 2, <<: [*common], other: *kind}\n\
         \x20 c: {type: azure-native:storage:Blob, properties: {<<: *missing}}\n",
    );
    let expected = [
        r#"storage:Blob "a" {kind: "x", size: 1}"#,
        r#"storage:Blob "b" {size: 2, other: "x", kind: "x"}"#,
        r#"storage:Blob "c" {…}"#,
    ];
    assert_eq!(reading.calls(), expected);
}

#[test]
fn long_chains_and_doubling_aliases_are_read_to_their_end() {
    let doubling = (1..60).map(|n| format!("  a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
    let chain = (0..3000).map(|n| format!("  v{n}: ${{v{}}}\n", n + 1));
    let variables = doubling.chain(chain).join("");
    let text = format!(
        "resources:\n  r: {{type: azure-native:storage:Blob, name: '${{v0}}'}}\n\
         variables:\n  a0: &a0 x\n{variables}  v3000: last\n  deep: ${{r{}}}\n",
        ".a".repeat(50_000)
    );
    assert_eq!(read(Language::Yaml, &[("Pulumi.yaml", &text)]).calls(), [r#"storage:Blob "last" {}"#]);
}
