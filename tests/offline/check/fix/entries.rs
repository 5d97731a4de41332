//! Inputs and outputs that are respelled, and inputs that are removed.

use super::{declined, safely, unsafely};

const TYPESCRIPT: &str = "import * as garden from \"@pulumi/azure-native/garden\";\n";
const PYTHON: &str = "from pulumi_azure_native import garden\n";

#[test]
fn a_key_is_respelled_in_every_form() {
    let program = r#"
const soilPh = 7;
-const a = new garden.Bed("a", { soilPh }), b = new garden.Bed("b", { 'soilPh': 6 });
+const a = new garden.Bed("a", { soilPH: soilPh }), b = new garden.Bed("b", { 'soilPH': 6 });
-export const first = a.soilPh;
+export const first = a.soilPH;
-function f() { const { soilPh } = b; return soilPh; }
+function f() { const { soilPH: soilPh } = b; return soilPh; }
"#;
    safely("a.ts", &format!("{TYPESCRIPT}{program}"));
}

#[test]
fn a_key_that_the_program_reads_back_or_shares_is_left() {
    for rest in ["console.log(shared.mulch);", "new garden.Bed('b', { name: shared['mulch'] });"] {
        let program = format!("{TYPESCRIPT}const shared = {{ mulch: 'x' }};\nnew garden.Bed('a', shared);\n{rest}\n");
        declined(&[("a.ts", &program)]);
    }
}

#[test]
fn removing_an_input_is_unsafe() {
    safely("a.py", &format!("{PYTHON}garden.Bed('a', mulch='bark')\n"));
}

#[test]
fn an_entry_goes_with_its_comma_or_its_line() {
    let program = r#"
-garden.Bed("a", mulch="bark", name="a"), garden.Bed("b", mulch="bark")
+garden.Bed("a", name="a"), garden.Bed("b")
garden.Bed(
    "c",
-    mulch="bark",
-    edge={"paint": "red"},  # fades
+    edge={},  # fades
    name="c",
)
garden.Bed("d",
-    name="d",  # stays
-    mulch="bark"
+    name="d"  # stays
)
garden.Bed("e",
-    mulch="bark",  # why
+    # why
    name="e")
"#;
    unsafely("a.py", &format!("{PYTHON}{program}"));
}

#[test]
fn a_statement_that_sets_an_input_goes_whole() {
    let program = r#"
inputs = {"name": "a"}
-inputs["mulch"] = "bark"
others = {}
if wet:
-    others["mulch"] = "straw"
+    pass
garden.Bed("a", **inputs), garden.Bed("b", **others)
"#;
    unsafely("a.py", &format!("{PYTHON}{program}"));
    let body = "const inputs: any = {};\nif (wet) inputs.mulch = 'x';\nnew garden.Bed('a', inputs);\n";
    declined(&[("a.ts", &format!("{TYPESCRIPT}{body}"))]);
}

#[test]
fn go_keeps_an_entry_that_has_the_last_use_of_a_variable() {
    let program = |statements: &str| {
        let imports = "-import \"github.com/pulumi/pulumi-azure-native-sdk/garden/v2\"\n\
                       +import \"github.com/pulumi/pulumi-azure-native-sdk/garden/v3\"";
        format!("package main\n\n{imports}\n\nfunc run() {{\n\tbark := text()\n{statements}}}\n")
    };
    unsafely("a.go", &program("\tgarden.NewBed(ctx, \"a\", &garden.BedArgs{Mulch: bark})\n"));
    unsafely(
        "a.go",
        &program("\tgarden.NewBed(ctx, \"a\", &garden.BedArgs{\n-\t\tMulch: bark,\n\t\tName: bark,\n\t})\n"),
    );
}

#[test]
fn csharp_and_java_lose_an_initializer_and_a_call() {
    unsafely(
        "a.cs",
        r#"
using Pulumi.AzureNative.Garden;
-new Bed("a", new BedArgs { SoilPh = 7, Mulch = "bark" });
+new Bed("a", new BedArgs { SoilPH = 7 });
"#,
    );
    unsafely(
        "A.java",
        r#"
import com.pulumi.azurenative.garden.*;
class A {
    Object a = new Bed("a", BedArgs.builder()
-        .mulch("bark")
-        .soilPh(7.0)
+        .soilPH(7.0)
        .build());
}
"#,
    );
}

#[test]
fn a_yaml_mapping_stays_a_mapping() {
    unsafely(
        "Pulumi.yaml",
        r#"resources:
  a:
    type: azure-native:garden:Bed
    properties:
-      mulch: bark
-      soilPh: 7
+      soilPH: 7
      edge:
-        paint: red
+        {}
  b:
    type: azure-native:garden:Bed
-    properties: {name: b, mulch: bark}
+    properties: {name: b}
outputs:
-  acid: pH ${a.soilPh}
+  acid: pH ${a.soilPH}
"#,
    );
}
