//! Constants whose enum has become a plain string.

use super::{declined, safely};

#[test]
fn a_constant_gives_way_to_its_value_in_each_language() {
    safely(
        "a.py",
        r#"
-from pulumi_azure_native.garden import Bed, Crop
+from pulumi_azure_native.garden import Bed
-late = Crop.LEEKS
+late = "Leeks"
-Bed('a', crop=Crop.BEANS)
+Bed('a', crop="Beans")
"#,
    );
    safely(
        "a.ts",
        r#"
import * as garden from "@pulumi/azure-native/garden";
-new garden.Bed("a", { crop: garden.Crop.Beans });
+new garden.Bed("a", { crop: "Beans" });
"#,
    );
    safely(
        "A.cs",
        r#"
using Pulumi.AzureNative.Garden;
-var bed = new Bed("a", new BedArgs { Crop = Crop.Beans });
+var bed = new Bed("a", new BedArgs { Crop = "Beans" });
"#,
    );
    safely(
        "A.java",
        r#"
import com.pulumi.azurenative.garden.Bed;
import com.pulumi.azurenative.garden.BedArgs;
-import com.pulumi.azurenative.garden.enums.Crop;
-class A { void run() { new Bed("a", BedArgs.builder().crop(Crop.Beans).build()); } }
+class A { void run() { new Bed("a", BedArgs.builder().crop("Beans").build()); } }
"#,
    );
    safely(
        "a.go",
        r#"
package main
-import "github.com/pulumi/pulumi-azure-native-sdk/garden/v2"
+import "github.com/pulumi/pulumi-azure-native-sdk/garden/v3"
import "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
func run(ctx *pulumi.Context) {
-    garden.NewBed(ctx, "a", &garden.BedArgs{Crop: garden.CropBeans})
+    garden.NewBed(ctx, "a", &garden.BedArgs{Crop: pulumi.String("Beans")})
-    garden.NewBed(ctx, "b", &garden.BedArgs{Crop: pulumi.String(garden.CropLeeks)})
+    garden.NewBed(ctx, "b", &garden.BedArgs{Crop: pulumi.String("Leeks")})
}
"#,
    );
}

#[test]
fn a_constant_that_is_used_as_more_than_a_string_stays() {
    for code in ["crop = garden.Crop.BEANS\nprint(crop.value)", "print(garden.Crop.BEANS.name)"] {
        declined(&[("a.py", &format!("from pulumi_azure_native import garden\n{code}\n"))]);
    }
}
