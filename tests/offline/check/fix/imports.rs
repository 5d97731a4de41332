//! Moved and renamed names, under each style of import.

use azx::query::Query;
use azx::query::check::{Choice, Safety};

use super::{FROM, STORE, assert_fixes, check, declined, safely, sources, unsafely};

#[test]
fn python_renames_a_module_at_its_uses_and_keeps_an_alias() {
    safely(
        "a.py",
        r#"
-from pulumi_azure_native import cellar, garden
+from pulumi_azure_native import garden, pantry
-import pulumi_azure_native.shed as tools  # sharp
+import pulumi_azure_native.garage as tools  # sharp
garden.Bed("a"), tools.Mower("b")
-cellar.Rack("c", label=cellar.LabelArgs(text="cellar"))  # in the cellar
+pantry.Rack("c", label=pantry.StickerArgs(text="cellar"))  # in the cellar
"#,
    );
}

#[test]
fn python_splits_an_import_in_its_own_layout() {
    safely(
        "a.py",
        r#"
from pulumi_azure_native import (
+    apiary,
    garden,
    porch,
+    water,
)
garden.Bed("a"), porch.Bench("b")
-garden.Hive("c", breed=garden.Breed.BUCKFAST), garden.Pond("d")
+apiary.Hive("c", breed=apiary.Breed.BUCKFAST), water.Pool("d")
"#,
    );
    safely(
        "a.py",
        r#"
-import pulumi_azure_native.shed as shed
+import pulumi_azure_native.garage as garage
+import pulumi_azure_native.studio as studio
-shed.Mower("a")
+garage.Mower("a")
-shed.Kiln("b")
+studio.Kiln("b")
"#,
    );
}

#[test]
fn python_reuses_an_import_and_drops_the_one_left_unused() {
    safely(
        "a.py",
        r#"
import pulumi_azure_native.apiary as bees
-from pulumi_azure_native import garden
-garden.Hive("a")
+bees.Hive("a")
"#,
    );
}

#[test]
fn a_new_name_collides_with_nothing() {
    safely(
        "a.py",
        r#"
-from pulumi_azure_native import garden, cellar
+from pulumi_azure_native import garden, apiary as azure_apiary, pantry as cellar
pantry = cellar.Cask("a")
-apiary = [garden.Hive("b"), garden.Bed("c")]
+apiary = [azure_apiary.Hive("b"), garden.Bed("c")]
"#,
    );
}

#[test]
fn python_moves_names_that_are_imported_one_by_one() {
    safely(
        "a.py",
        r#"
-from pulumi_azure_native.garden import Bed, EdgeArgs, Hive, Pond as Lake
+from pulumi_azure_native.garden import Bed, EdgeArgs
+from pulumi_azure_native.apiary import EdgeArgs as ApiaryEdgeArgs, Hive
+from pulumi_azure_native.water import Pool as Lake
-from pulumi_azure_native.cellar import LabelArgs, Rack
+from pulumi_azure_native.pantry import Rack, StickerArgs
Bed("a", edge=EdgeArgs(stone="x")), Lake("b")
-Hive("c", edge=EdgeArgs(stone="x")), Rack("d", label=LabelArgs())
+Hive("c", edge=ApiaryEdgeArgs(stone="x")), Rack("d", label=StickerArgs())
"#,
    );
}

#[test]
fn python_follows_full_names_and_stars() {
    safely(
        "a.py",
        r#"
import pulumi_azure_native as native
-import pulumi_azure_native.shed
+import pulumi_azure_native.garage
+import pulumi_azure_native.studio
-from pulumi_azure_native.cellar import *
+from pulumi_azure_native.pantry import *
-native.garden.Hive("a"), pulumi_azure_native.shed.Mower("b"), pulumi_azure_native.shed.Kiln("c")
+native.apiary.Hive("a"), pulumi_azure_native.garage.Mower("b"), pulumi_azure_native.studio.Kiln("c")
Cask("d")
"#,
    );
}

#[test]
fn a_block_that_loses_its_only_import_stays_a_block() {
    safely(
        "a.py",
        r#"
from pulumi_azure_native import apiary
if True:
-    from pulumi_azure_native import garden
+    pass
-garden.Hive("a")
+apiary.Hive("a")
"#,
    );
}

#[test]
fn a_name_that_another_file_imports_is_kept() {
    let lender = "-from pulumi_azure_native import cellar\n+from pulumi_azure_native import pantry as cellar\n";
    assert_fixes(Safety::Safe, &[("sdk.py", lender), ("main.py", "from sdk import cellar\ncellar.Cask('a')\n")]);
}

#[test]
fn a_variable_moves_only_if_all_of_its_uses_do() {
    safely(
        "a.py",
        r#"
import pulumi_azure_native as native
-module = native.garden
+module = native.apiary
module.Hive("a")
"#,
    );
    declined(&[(
        "a.py",
        "from pulumi_azure_native import garden\nmodule = garden\nmodule.Hive('a')\nmodule.Bed('b')\n",
    )]);
}

#[test]
fn an_explicit_version_is_left_for_the_default() {
    unsafely(
        "a.py",
        r#"
-from pulumi_azure_native.garden import v20240101 as old
+from pulumi_azure_native import garden as old
import pulumi_azure_native as native
old.Bed("a")
-native.garden.v20240101.Bed("b")
+native.garden.Bed("b")
"#,
    );
    unsafely(
        "a.ts",
        r#"
import * as garden from "@pulumi/azure-native/garden";
-import * as old from "@pulumi/azure-native/garden/v20240101";
-new old.Bed("a", {}), new garden.v20240101.Bed("b", {});
+new garden.Bed("a", {}), new garden.Bed("b", {});
"#,
    );
}

#[test]
fn typescript_copies_an_import_with_its_quotes() {
    safely(
        "a.ts",
        r#"
import * as garden from '@pulumi/azure-native/garden'
+import * as apiary from '@pulumi/azure-native/apiary'
-import { cellar, porch } from '@pulumi/azure-native'
+import { pantry, porch } from '@pulumi/azure-native'
new garden.Bed('a', {}), new porch.Bench('b', {})
-new garden.Hive('c', {}), garden.getHiveOutput({}), new cellar.Cask('d', {})
+new apiary.Hive('c', {}), apiary.getHiveOutput({}), new pantry.Cask('d', {})
"#,
    );
}

#[test]
fn typescript_moves_a_name_into_a_statement_that_is_there() {
    safely(
        "a.ts",
        r#"
import {
  Bed,
-  Hive,
} from "@pulumi/azure-native/garden";
-import { getHive } from "@pulumi/azure-native/apiary";
+import { getHive, Hive } from "@pulumi/azure-native/apiary";
new Bed("a", {}), new Hive("b", {}), getHive({});
"#,
    );
}

#[test]
fn typescript_follows_types_and_enums() {
    safely(
        "a.ts",
        r#"
import { input as inputs } from "@pulumi/azure-native/types";
-import { Breed } from "@pulumi/azure-native/types/enums/garden";
+import { Breed } from "@pulumi/azure-native/types/enums/apiary";
-import type { cellar } from "@pulumi/azure-native/types/input";
+import type { pantry } from "@pulumi/azure-native/types/input";
-export const roof: inputs.garden.RoofArgs = {}, label: cellar.LabelArgs = {}, breed = Breed.Buckfast;
+export const roof: inputs.apiary.RoofArgs = {}, label: pantry.StickerArgs = {}, breed = Breed.Buckfast;
"#,
    );
}

#[test]
fn what_typescript_exports_keeps_its_name() {
    safely(
        "a.ts",
        r#"
-export { Pond } from "@pulumi/azure-native/garden";
+export { Pool as Pond } from "@pulumi/azure-native/water";
"#,
    );
    safely(
        "a.ts",
        r#"
-import { Pond } from "@pulumi/azure-native/garden";
+import { Pool as Pond } from "@pulumi/azure-native/water";
export const kinds = { Pond };
"#,
    );
}

#[test]
fn javascript_requires() {
    safely(
        "a.js",
        r#"
const garden = require("@pulumi/azure-native/garden");
+const apiary = require("@pulumi/azure-native/apiary");
-const { cellar } = require("@pulumi/azure-native");
+const { pantry: cellar } = require("@pulumi/azure-native");
const pantry = [new garden.Bed("a", {}), new cellar.Cask("b", {})];
-new garden.Hive("c", {});
+new apiary.Hive("c", {});
-new (require("@pulumi/azure-native/shed").Kiln)("d", {});
+new (require("@pulumi/azure-native/studio").Kiln)("d", {});
"#,
    );
}

#[test]
fn go_raises_every_path_and_keeps_them_sorted() {
    safely(
        "a.go",
        r#"package main

import (
-	"github.com/pulumi/pulumi-azure-native-sdk/cellar/v2"
-	"github.com/pulumi/pulumi-azure-native-sdk/garden/v2"
-	seats "github.com/pulumi/pulumi-azure-native-sdk/porch/v2"
-	native "github.com/pulumi/pulumi-azure-native-sdk/v2"
+	"github.com/pulumi/pulumi-azure-native-sdk/apiary/v3"
+	"github.com/pulumi/pulumi-azure-native-sdk/garden/v3"
+	"github.com/pulumi/pulumi-azure-native-sdk/pantry/v3"
+	seats "github.com/pulumi/pulumi-azure-native-sdk/porch/v3"
+	native "github.com/pulumi/pulumi-azure-native-sdk/v3"
)

func run() {
	native.NewProvider(ctx, "p", nil)
	seats.NewBench(ctx, "a", nil)
	garden.NewBed(ctx, "b", nil)
-	garden.NewHive(ctx, "c", &garden.HiveArgs{Breed: garden.BreedBuckfast})
-	cellar.NewCask(ctx, "d", nil)
+	apiary.NewHive(ctx, "c", &apiary.HiveArgs{Breed: apiary.BreedBuckfast})
+	pantry.NewCask(ctx, "d", nil)
}
"#,
    );
}

#[test]
fn go_avoids_a_name_that_another_file_of_the_package_declares() {
    let main = r#"package main

-import "github.com/pulumi/pulumi-azure-native-sdk/cellar/v2"
+import cellar "github.com/pulumi/pulumi-azure-native-sdk/pantry/v3"

func run() { cellar.NewCask(ctx, "a", nil) }
"#;
    assert_fixes(Safety::Safe, &[("a.go", main), ("b.go", "package main\n\nfunc pantry() {}\n")]);
}

#[test]
fn go_keeps_its_major_versions_without_an_upgrade() {
    let main = "package main\n\nimport \"github.com/pulumi/pulumi-azure-native-sdk/porch/v2\"\n\nvar _ porch.Bench\n";
    let checked = check(sources(&[("a.go", main)]), super::TO);
    assert_eq!(Query::new(&STORE).fix_program(&checked, Choice::UpTo(Safety::Unsafe)).unwrap().edits, []);
}

#[test]
fn csharp_opens_the_new_namespace() {
    safely(
        "a.cs",
        r#"
-using Pulumi.AzureNative.Cellar;
-using Pulumi.AzureNative.Cellar.Inputs;
+using Pulumi.AzureNative.Pantry;
+using Pulumi.AzureNative.Pantry.Inputs;
using Pulumi.AzureNative.Garden;
+using Pulumi.AzureNative.Apiary;
using Native = Pulumi.AzureNative;
-using Oven = Pulumi.AzureNative.Shed.Kiln;
+using Oven = Pulumi.AzureNative.Studio.Kiln;
new Bed("a", new()); new Hive("b", new HiveArgs()); new Oven("c", new());
-new Rack("d", new() { Label = new LabelArgs() }); new Native.Shed.Mower("e", new());
+new Rack("d", new() { Label = new StickerArgs() }); new Native.Garage.Mower("e", new());
"#,
    );
}

#[test]
fn csharp_writes_a_full_name_where_a_new_using_would_be_ambiguous() {
    safely(
        "a.cs",
        r#"
using Pulumi.AzureNative.Garden;
+using Pulumi.AzureNative.Apiary;
using Pulumi.AzureNative.Garden.Inputs;
new Bed("a", new() { Edge = new EdgeArgs() });
-new Hive("b", new() { Edge = new EdgeArgs() });
+new Hive("b", new() { Edge = new Pulumi.AzureNative.Apiary.Inputs.EdgeArgs() });
"#,
    );
}

#[test]
fn csharp_follows_a_global_using() {
    let usings = "-global using Pulumi.AzureNative.Cellar;\n+global using Pulumi.AzureNative.Pantry;\n";
    assert_fixes(Safety::Safe, &[("Usings.cs", usings), ("Program.cs", "new Cask(\"a\", new());\n")]);
}

#[test]
fn java_moves_each_import_and_the_class_of_functions() {
    safely(
        "A.java",
        r#"
+import com.pulumi.azurenative.apiary.ApiaryFunctions;
+import com.pulumi.azurenative.apiary.Hive;
+import com.pulumi.azurenative.apiary.HiveArgs;
import com.pulumi.azurenative.garden.Bed;
import com.pulumi.azurenative.garden.BedArgs;
-import com.pulumi.azurenative.garden.GardenFunctions;
-import com.pulumi.azurenative.garden.Hive;
-import com.pulumi.azurenative.garden.HiveArgs;
-import com.pulumi.azurenative.garden.Pond;
import com.pulumi.azurenative.garden.inputs.EdgeArgs;
+import com.pulumi.azurenative.water.Pool;

class A {
    void run() {
        new Bed("a", BedArgs.builder().edge(EdgeArgs.builder().build()).build());
-        new Hive("b", HiveArgs.builder().edge(EdgeArgs.builder().build()).build());
-        Pond pond = new Pond("c");
-        GardenFunctions.getHive(null);
+        new Hive("b", HiveArgs.builder().edge(com.pulumi.azurenative.apiary.inputs.EdgeArgs.builder().build()).build());
+        Pool pond = new Pool("c");
+        ApiaryFunctions.getHive(null);
    }
}
"#,
    );
}

#[test]
fn yaml_respells_tokens() {
    unsafely(
        "Pulumi.yaml",
        r#"resources:
  a:
-    type: azure-native:garden:Pond # fish
+    type: azure-native:water:Pool # fish
  b:
-    type: "azure-native:garden/v20240101:Bed"
+    type: "azure-native:garden:Bed"
variables:
  c:
    fn::invoke:
-      function: azure-native:garden:getHive
+      function: azure-native:apiary:getHive
"#,
    );
}

#[test]
fn one_fix_alone_leaves_the_other_uses_working() {
    let program = "from pulumi_azure_native import cellar\ncellar.Rack('a')\ncellar.Cask('b')\n";
    let checked = check(sources(&[("a.py", program)]), FROM);
    let last = checked.report.findings.len() - 1;
    let fixed = Query::new(&STORE).fix_program(&checked, Choice::One(last)).unwrap();
    assert_eq!(fixed.findings, [last]);
    assert_eq!(
        fixed.files[0].text,
        "from pulumi_azure_native import cellar, pantry\ncellar.Rack('a')\npantry.Cask('b')\n"
    );
}

#[test]
fn a_file_with_a_syntax_error_is_not_edited() {
    declined(&[("a.py", "from pulumi_azure_native import cellar\ncellar.Cask('a')\ndef (:\n")]);
}
