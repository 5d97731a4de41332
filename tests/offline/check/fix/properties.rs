//! What holds for the fixes of any program, however it imports and lays out its code.

use azx::query::Query;
use azx::query::check::{Choice, Safety, SourceFile};
use itertools::Itertools;
use proptest::prelude::*;

use super::{FROM, STORE, TO, check, fix};
use crate::support::seeded;

/// Each class, with its module before and after.
const CLASSES: [(&str, &str, &str); 7] = [
    ("Bed", "garden", "garden"),
    ("Hive", "garden", "apiary"),
    ("Pond", "garden", "water"),
    ("Cask", "cellar", "pantry"),
    ("Mower", "shed", "garage"),
    ("Kiln", "shed", "studio"),
    ("Bench", "porch", "porch"),
];

/// A file's name, what follows its imports, a use, a variable, and its end. Then each style of import,
/// with how it names a class. `@m`, `@M`, `@c` and `@n` are the module, the same with a capital, the class and a number.
type Template = ([&'static str; 5], &'static [(&'static str, &'static str)]);

const TEMPLATES: [Template; 5] = [
    (
        ["a.py", "", "@u('r@n')  # @m", "@m = 1", ""],
        &[
            ("from pulumi_azure_native import @m", "@m.@c"),
            ("import pulumi_azure_native.@m as m@n  # kept", "m@n.@c"),
            ("from pulumi_azure_native.@m import (\n    @c,\n)", "@c"),
            ("from pulumi_azure_native.@m import @c as C@n, @cArgs", "C@n"),
            ("import os, pulumi_azure_native.@m", "pulumi_azure_native.@m.@c"),
            ("import pulumi_azure_native as root", "root.@m.@c"),
        ],
    ),
    (
        ["a.ts", "", "new @u('r@n', {}); // @m", "const @m = 1;", ""],
        &[
            ("import * as @m from '@pulumi/azure-native/@m';", "@m.@c"),
            ("import { @m as m@n } from \"@pulumi/azure-native\" /* kept */", "m@n.@c"),
            ("import {@c, @cArgs} from '@pulumi/azure-native/@m';", "@c"),
            ("const { @c: C@n } = require('@pulumi/azure-native/@m');", "C@n"),
            ("import r@n = require('@pulumi/azure-native/@m');", "r@n.@c"),
        ],
    ),
    (
        ["a.go", "func run() {", "\t@u(ctx, \"r@n\", nil) // @m", "\t@m := 1", "}"],
        &[
            ("import \"github.com/pulumi/pulumi-azure-native-sdk/@m/v2\"", "@m.New@c"),
            ("import (\n\tm@n \"github.com/pulumi/pulumi-azure-native-sdk/@m/v2\" // kept\n)", "m@n.New@c"),
        ],
    ),
    (
        ["a.cs", "", "new @u(\"r@n\", new()); // @m", "var @M = 1;", ""],
        &[
            ("using Pulumi.AzureNative.@M;", "@c"),
            ("using M@n = Pulumi.AzureNative.@M; // kept", "M@n.@c"),
            ("using C@n = Pulumi.AzureNative.@M.@c;", "C@n"),
            ("using System;", "Pulumi.AzureNative.@M.@c"),
        ],
    ),
    (
        ["A.java", "class A { void run() {", "new @u(\"r@n\"); // @m", "var @m = 1;", "} }"],
        &[
            ("import com.pulumi.azurenative.@m.@c;", "@c"),
            ("import com.pulumi.azurenative.@m.*; // kept", "@c"),
            ("import java.util.List;", "com.pulumi.azurenative.@m.@c"),
        ],
    ),
];

/// Each use is a class, a style of import, and whether a variable has the name of its new module.
fn program(
    ([path, start, call, variable, end], styles): Template,
    uses: &[(usize, usize, bool)],
    line_end: &str,
) -> SourceFile {
    let fill = |text: &str, module: &str, class: &str, number: usize| {
        let capitalized = module[..1].to_uppercase() + &module[1..];
        text.replace("@m", module).replace("@M", &capitalized).replace("@c", class).replace("@n", &number.to_string())
    };
    let (mut imports, mut variables, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    for (number, &(class, style, is_taken)) in uses.iter().enumerate() {
        let (class, old, new) = CLASSES[class];
        let (import, name) = styles[style % styles.len()];
        imports.push(fill(import, old, class, number));
        variables.extend((is_taken && new != old).then(|| fill(variable, new, class, number)));
        calls.push(fill(&call.replace("@u", name), old, class, number));
    }
    let package = path.ends_with(".go").then(|| "package main".to_owned());
    let lines = package.into_iter().chain(imports.into_iter().unique()).chain([start.to_owned()]);
    let text = lines.chain(variables.into_iter().unique()).chain(calls).chain([end.to_owned()]).join("\n");
    SourceFile::new(path.to_owned(), text.replace('\n', line_end))
}

fn comments(file: &SourceFile) -> Vec<String> {
    let outlines = check(vec![file.clone()], TO).report.uses.outlines;
    outlines[0].comments.iter().map(|at| file.text[at.range()].trim_end().to_owned()).sorted().collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    /// [`fix`] itself sees to it that the result parses, and that a second run changes nothing.
    #[test]
    fn every_use_ends_in_its_new_module_and_all_else_stays(
        template in prop::sample::select(&TEMPLATES[..]),
        uses in prop::collection::vec((0..CLASSES.len(), 0..60usize, prop::bool::weighted(0.3)), 1..7),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let before = program(template, &uses, line_end);
        let fixed = fix(vec![before.clone()], Safety::Safe);
        let after = &fixed.files[0];
        let report = check(fixed.files.clone(), TO).report;
        prop_assert!(!report.fails(), "{}\n{}", before.text, after.text);
        let calls = report.uses.calls.iter().sorted_by_key(|call| call.at);
        let modules = calls.map(|call| report.uses[call.callee].path.namespace.as_ref().unwrap().text.to_lowercase());
        prop_assert_eq!(modules.collect_vec(), uses.iter().map(|own| CLASSES[own.0].2).collect_vec(), "{}", after.text);

        prop_assert_eq!(comments(after), comments(&before));
        prop_assert_eq!(after.text.matches('\n').count(), after.text.matches(line_end).count());
        let ends = [0].into_iter().chain(fixed.edits.iter().flat_map(|edit| [edit.at.start, edit.at.end]));
        for (start, end) in ends.chain([before.text.len()]).tuples().filter(|(start, end)| start != end) {
            let kept = azx::source::Location { start, end, ..Default::default() };
            prop_assert_eq!(&after.text[fixed.shifted(kept).range()], &before.text[start..end]);
        }
    }

    /// Whatever is cut out of a program, the editor neither panics nor adds a syntax error.
    #[test]
    fn a_damaged_program_gets_no_worse(
        template in prop::sample::select(&TEMPLATES[..]),
        uses in prop::collection::vec((0..CLASSES.len(), 0..60usize, any::<bool>()), 1..5),
        (start, length) in (any::<prop::sample::Index>(), 0..12usize),
        junk in prop::sample::select(&["", " ", "\n", ";", ",", "é", "/* é */", "\\\n", "(", "\t"][..]),
    ) {
        let SourceFile { path, mut text, .. } = program(template, &uses, "\n");
        let start = start.index(text.len());
        text.replace_range(start..text.len().min(start + length), junk);
        let checked = check(vec![SourceFile::new(path, text)], FROM);
        for choice in [Choice::UpTo(Safety::Unsafe), Choice::One(0)] {
            let fixed = Query::new(&STORE).fix_program(&checked, choice).unwrap();
            prop_assert!(check(fixed.files, TO).report.uses.unparsed.len() <= checked.report.uses.unparsed.len());
        }
    }
}
