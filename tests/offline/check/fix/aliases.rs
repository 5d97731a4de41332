//! A move that no alias covers gets one among its options.

use super::{safely, unsafely};

/// `TOKEN` in a diff is the heater's former token.
#[track_caller]
fn aliased(path: &str, diff: &str) {
    unsafely(path, &diff.replace("TOKEN", "azure-native:porch:Heater"));
}

#[test]
fn it_is_unsafe() {
    safely("a.py", "from pulumi_azure_native import porch\nporch.Heater('a')\n");
}

#[test]
fn python() {
    aliased(
        "a.py",
        r#"
+import pulumi
-from pulumi_azure_native.porch import Heater
+from pulumi_azure_native.patio import Heater
Heater(
    "a",
    name="a",  # warm
+    opts=pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="TOKEN")]),
)
-Heater("b", opts=ResourceOptions(protect=True))
+Heater("b", opts=ResourceOptions(protect=True, aliases=[pulumi.Alias(type_="TOKEN")]))
-Heater("c", opts=ResourceOptions(aliases=[old]))
+Heater("c", opts=ResourceOptions(aliases=[pulumi.Alias(type_="TOKEN"), old]))
-Heater("d", opts=shared)
+Heater("d", opts=pulumi.ResourceOptions.merge(shared, pulumi.ResourceOptions(aliases=[pulumi.Alias(type_="TOKEN")])))
"#,
    );
}

#[test]
fn typescript() {
    aliased(
        "a.ts",
        r#"
import * as pulumi from "@pulumi/pulumi";
-import { Heater } from "@pulumi/azure-native/porch";
+import { Heater } from "@pulumi/azure-native/patio";
-new Heater("a", { name: "a" });
+new Heater("a", { name: "a" }, { aliases: [{ type: "TOKEN" }] });
-new Heater("b", {}, { parent });
+new Heater("b", {}, { parent, aliases: [{ type: "TOKEN" }] });
-new Heater("c", {}, { ...shared });
+new Heater("c", {}, pulumi.mergeOptions({ ...shared }, { aliases: [{ type: "TOKEN" }] }));
"#,
    );
}

#[test]
fn go() {
    aliased(
        "a.go",
        r#"package main

import (
-	"github.com/pulumi/pulumi-azure-native-sdk/porch/v2"
+	"github.com/pulumi/pulumi-azure-native-sdk/patio/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func run(ctx *pulumi.Context, more ...pulumi.ResourceOption) {
-	porch.NewHeater(ctx, "a", nil)
-	porch.NewHeater(ctx, "b", nil, more...)
+	patio.NewHeater(ctx, "a", nil, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String("TOKEN")}}))
+	patio.NewHeater(ctx, "b", nil, append(more, pulumi.Aliases([]pulumi.Alias{{Type: pulumi.String("TOKEN")}}))...)
}
"#,
    );
}

#[test]
fn csharp() {
    aliased(
        "a.cs",
        r#"
using Pulumi;
-using Pulumi.AzureNative.Porch;
+using Pulumi.AzureNative.Patio;
-new Heater("a", new());
+new Heater("a", new(), new CustomResourceOptions { Aliases = { new Alias { Type = "TOKEN" } } });
-new Heater("b", new(), new() { Protect = true });
+new Heater("b", new(), new() { Protect = true, Aliases = { new Alias { Type = "TOKEN" } } });
"#,
    );
}

#[test]
fn java() {
    aliased(
        "A.java",
        r#"
-import com.pulumi.azurenative.porch.Heater;
+import com.pulumi.azurenative.patio.Heater;
import com.pulumi.resources.CustomResourceOptions;
class A {
-    Object a = new Heater("a", null, CustomResourceOptions.builder().protect(true).build());
+    Object a = new Heater("a", null, CustomResourceOptions.builder().aliases(com.pulumi.core.Alias.builder().type("TOKEN").build()).protect(true).build());
}
"#,
    );
}

#[test]
fn yaml() {
    aliased(
        "Pulumi.yaml",
        r#"resources:
  a:
-    type: azure-native:porch:Heater
+    type: azure-native:patio:Heater
+    options:
+      aliases:
+        - type: TOKEN
  b:
-    type: azure-native:porch:Heater
+    type: azure-native:patio:Heater
    options:
+      aliases:
+        - type: TOKEN
      protect: true
"#,
    );
}

#[test]
fn a_move_that_was_made_by_hand_still_needs_its_alias() {
    let go = "package main\nimport \"github.com/pulumi/pulumi-azure-native-sdk/patio/v3\"\nfunc run() { patio.NewHeater(ctx, \"a\", nil) }\n";
    for file in [("a.py", "from pulumi_azure_native import patio\npatio.Heater('a')\n"), ("a.go", go)] {
        let report = super::check(super::sources(&[file]), super::FROM).report;
        let aliases: Vec<_> = report.findings.iter().filter_map(|found| found.finding.alias.as_deref()).collect();
        assert!(report.fails() && aliases == ["azure-native:porch:Heater"], "{:#?}", report.findings);
    }
}
