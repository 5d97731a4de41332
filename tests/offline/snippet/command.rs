use serde_json::json;

use super::assert_has;
use crate::support::command::Sandbox;

#[test]
fn the_language_is_the_flags_or_else_the_projects() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.error(&["snippet", "storage:StorageAccount"]), &["--lang", "python"]);
    sandbox.write("Pulumi.yaml", "name: shop\nruntime: go\n");
    assert_has(&sandbox.ok(&["snippet", "storage:StorageAccount"]), &["\n\tpulumi.Run("]);
    assert_has(&sandbox.ok(&["snippet", "storage:StorageAccount", "--lang", "py"]), &["import storage"]);
}

#[test]
fn only_prints_one_property() {
    let only =
        Sandbox::new().ok(&["snippet", "storage:StorageAccount", "-l", "yaml", "--only", "sku.name=premium_lrs"]);
    assert_eq!(only, "name: Premium_LRS\n");
}

#[test]
fn colour_changes_no_character_of_the_code() {
    let sandbox = Sandbox::new();
    let arguments = ["snippet", "storage:StorageAccount", "-l", "go", "--with", "tags=é"];
    let coloured = sandbox.command(&arguments).env("CLICOLOR_FORCE", "1").env("AZX_ASCII", "1").output().unwrap();
    let coloured = String::from_utf8(coloured.stdout).unwrap();
    assert!(coloured.contains('\u{1b}'));
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), sandbox.ok(&arguments));
}

#[test]
fn a_failed_copy_is_an_error_but_the_code_is_printed() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["snippet", "storage:Blob", "-l", "yaml", "--copy"]);
    let output = command.env("AZX_CLIPBOARD", "osc53").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(output.stdout.starts_with(b"resources:"));
}

#[test]
fn examples_and_the_import_line_come_from_a_schema() {
    let description = "A kettle.\n\n{{% examples %}}\n## Example Usage\n{{% example %}}\n### Boil water\n\
        ```go\nboil()\n```\n```python\nboil(1)\n\n```\n{{% /example %}}\n{{% example %}}\n### Rest\n\
        ```python\nrest()\n```\n```hcl\nrest {}\n```\n{{% /example %}}\n{{% /examples %}}\n\n## Import\n\n```sh\n\
        $ pulumi import azure-native:kitchen:Kettle one /subscriptions/{id}/providers/Example.Kitchen/kettles/{name}\n```\n";
    let schema = json!({
        "name": "azure-native",
        "version": "3.99.0",
        "resources": {"azure-native:kitchen:Kettle": {"description": description}},
    });
    let sandbox = Sandbox::new();
    sandbox.write("schema.json", schema.to_string());
    sandbox.ok(&["import", "schema.json"]);
    assert_eq!(
        sandbox.ok(&["snippet", "Kettle", "-l", "python", "--examples"]),
        "# Boil water\nboil(1)\n\n# Rest\nrest()\n"
    );
    assert_eq!(
        sandbox.ok(&["snippet", "Kettle", "--import"]),
        "pulumi import azure-native:kitchen:Kettle example '/subscriptions/{id}/providers/Example.Kitchen/kettles/{name}'\n"
    );
    assert_has(&sandbox.error(&["snippet", "Kettle", "-l", "java", "--examples"]), &["no Java example"]);
    assert_has(&sandbox.error(&["snippet", "Kettle", "-l", "azapi", "--examples"]), &["none is in AzAPI"]);
    assert_has(&sandbox.error(&["snippet", "-r", "3.29.0", "storage:Blob", "--import"]), &["--source schema"]);
}

#[test]
fn a_products_name_is_a_name() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["snippet", "AKS", "--lang", "yaml"]), &["containerservice:ManagedCluster"]);
    let outputs = sandbox.ok(&["show", "aks", "--depth", "1"]).split_once("\nOutputs\n").unwrap().1.to_owned();
    assert!(outputs.lines().take(2).map(|row| row.split_whitespace().next().unwrap()).eq(["id", "urn"]), "{outputs}");
}
