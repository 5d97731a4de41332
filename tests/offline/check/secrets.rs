//! No format shows a string or a comment of the source.

use crate::support::command::Sandbox;

/// Each has a finding on lines that hold `hunter`, and the text that its line is shown with.
const PROGRAMS: [(&str, &str, &str); 7] = [
    (
        "a.py",
        "from pulumi_azure_native import resources, storage
resources.ResourceGroup('g', location='''hunter
hunter''', colour=f\"hunter{1}\", managed_by=r'hunter' 'hunter')  # hunter
resources.ResourceGroup('g', **{'size': 'hunter' if 1 else 'hunter', 'tags': {'hunter2': 'x'}}, shade='''hunter
hunter''')
storage.StorageAccount('s', kind='hunter', access_tier='hunter', resource_group_name='hunter', sku={'name': 'hunter'})
",
        "**{'size': '…' if 1 else '…', 'tags': {'…': '…'}}",
    ),
    (
        "a.ts",
        "import * as azure from \"@pulumi/azure-native\";
/* hunter
hunter */ new azure.resources.ResourceGroup(\"g\", { \"colour\": x ? \"hunter\" : `hunter${\"hunter\"}`, size: /hunter/ }); // hunter
switch (x) { case 1, \"hunter\": new azure.resources.Nothing(\"g\"); }
",
        "{ \"colour\": x ? \"…\" : `…`, size: … });\n",
    ),
    (
        "broken.py",
        "from pulumi_azure_native import resources\nresources.Nothing('g', a='hunter')\nresources.Nothing(b='hunter, c=1\nhunter')\n",
        "--> broken.py:2:11\n",
    ),
    (
        "a.go",
        "package main
import \"github.com/pulumi/pulumi-azure-native-sdk/resources/v3\"
func main() { resources.NewNothing(ctx, \"g\", `hunter
hunter`, \"hunter\") /* hunter */ }
",
        "resources.NewNothing(ctx, \"…\", `…\n",
    ),
    (
        "A.cs",
        "new Pulumi.AzureNative.Resources.Nothing(\"g\", @\"hunter\", $\"hunter{1}\", \"\"\"hunter\"\"\"); // hunter\n",
        "Nothing(\"…\", @\"…\", $\"…\", \"\"\"…\"\"\");\n",
    ),
    (
        "A.java",
        "import com.pulumi.azurenative.resources.ResourceGroupArgs;
class A { void a() { ResourceGroupArgs.builder().colour(\"hunter\").location(\"\"\"
hunter\"\"\").build(); } } // hunter
",
        "colour(\"…\").location(\"\"\"\n",
    ),
    (
        "Pulumi.yaml",
        "name: a
runtime: yaml
resources:
  g: {type: azure-native:resources:Nothing, properties: {a: hunter, b: 'hunter'}} # hunter
  h:
    type: azure-native:resources:ResourceGroup
    properties:
      colour: hunter
      size: |
        hunter
",
        "{type: azure-native:resources:Nothing, properties: {a: …, b: '…'}}\n",
    ),
];

#[test]
fn no_format_shows_a_secret() {
    let sandbox = Sandbox::new();
    PROGRAMS.iter().for_each(|(file, program, _)| drop(sandbox.write(file, program)));
    for format in ["text", "markdown", "json", "sarif", "github"] {
        let ran = sandbox.run(&["check", "--format", format]);
        assert!(
            ran.code == 1 && !(ran.stdout.clone() + &ran.stderr).contains("hunter"),
            "{}{}",
            ran.stdout,
            ran.stderr
        );
        for (file, _, shown) in PROGRAMS {
            assert!(ran.stdout.contains(if format == "text" { shown } else { file }), "{file}: {}", ran.stdout);
        }
    }
}
