use azx::schema::Kind;
use itertools::Itertools;

use super::samples::{self, assert_says, catalog_files};
use super::{member, read, refusal};
use crate::packs::outline;
use crate::support::command::Sandbox;

#[test]
fn a_body_becomes_inputs_and_outputs() {
    let schema = read(&samples::tar(&catalog_files())).unwrap();
    let kettles = member(&schema, "Example.Kitchen/teaKettles@2024-01-01");
    assert_eq!(
        outline::shape(kettles, 2),
        r#"input finish: string | enum (Matt)
input lids: (HingedLid | LooseLid)[] WRITE_ONLY length at most 2
input lids.<HingedLid>angle*: integer value 0 to 180
input lids.<HingedLid>grip: enum (Matt)
input lids.<HingedLid>type*: string == Hinged
input lids.<LooseLid>grip: enum (Matt)
input lids.<LooseLid>spares: (HingedLid | LooseLid)[] length at most 2
input lids.<LooseLid>type*: string == Loose
input name*: string length 3 to 24, pattern ^(?!-)[a-z-]+$ # "Its name."
input odd: unknown WRITE_ONLY
input pin: string SECRET WRITE_ONLY
input tags: map<string>
output finish: string | enum (Matt)
output id: string READ_ONLY
output name*: string length 3 to 24, pattern ^(?!-)[a-z-]+$ # "Its name."
output tags: map<string>
"#
    );
    assert_eq!(kettles.extras().writable_scopes, Some(8));
    let lids = member(&schema, "Example.Kitchen/teaKettles/lids");
    assert_eq!(lids.inputs().variants().iter().map(|variant| variant.label()).collect_vec(), ["Hinged", "Loose"]);
    assert_eq!((lids.extras().writable_scopes, lids.extras().readable_scopes), (Some(0), Some(8)));
    let function = member(&schema, "Example.Kitchen/teaKettles/listLids");
    assert_eq!(
        (function.kind(), &*outline::shape(function, 1)),
        (Kind::Function, "output angle*: integer value 0 to 180\n")
    );
}

#[test]
fn a_type_has_one_spelling_and_defaults_to_its_newest_stable_version() {
    let schema = read(&samples::tar(&catalog_files())).unwrap();
    let default = member(&schema, "Example.Kitchen/teaKettles");
    assert_eq!(default.api_version().unwrap().as_str(), "2024-01-01");
    assert_eq!(format!("{:?}", default.api_versions()), "[2020-01-01, 2024-01-01, 2025-01-01-preview]");
    let preview = member(&schema, "Example.Kitchen/teaKettles@2025-01-01-preview");
    assert_eq!(preview.extras().arm_type.as_deref(), Some("Example.Kitchen/teaKettles"));
    assert_eq!(schema.info.date.as_deref(), Some("2026-03-04"));
}

#[test]
fn every_packaging_gives_the_same_types() {
    let files = catalog_files();
    let (tar, sandbox) = (samples::tar(&files), Sandbox::new());
    for (path, bytes) in &files {
        sandbox.write(&format!("unpacked/{path}"), samples::utf16(std::str::from_utf8(bytes).unwrap()));
    }
    sandbox.write("a.tar.gz", samples::gzip(&tar));
    sandbox.write("a.tar.xz", samples::xz(&tar));
    sandbox.write("a.zip", samples::zip(&files));
    let paths = ["a.tar.gz", "a.tar.xz", "a.zip", "unpacked", "unpacked/types-main", "unpacked/types-main/generated"];
    let outlines = paths.map(|path| {
        assert_eq!(sandbox.ok(&["import", path]), "Imported arm: 2 resources, 1 function\n");
        outline::release(sandbox.store().catalog().unwrap())
    });
    assert!(outlines.iter().all_equal());
}

#[test]
fn a_partial_catalog_is_refused() {
    let mut files = catalog_files();
    let tar = samples::tar(&files);
    let (gzipped, first_file) = (samples::gzip(&tar), 512 + files[0].1.len().next_multiple_of(512));
    for cut in [&tar[..first_file], &tar[..1000], &gzipped[..gzipped.len() / 2], &gzipped[..gzipped.len() - 2]] {
        assert_says(&refusal(cut), "cut short or damaged");
    }
    files[1].1.truncate(300);
    assert_says(&refusal(&samples::tar(&files)), "2025-01-01-preview/types.json cannot be read");
    assert_says(&refusal(&samples::tar(&vec![("notes.txt".into(), Vec::new())])), "it is not a wheel");
}

#[test]
fn an_array_of_itself_and_a_dangling_index_end() {
    let json = samples::TYPES
        .replace(r##""itemType": {"$ref": "#/9"}"##, r##""itemType": {"$ref": "#/8"}"##)
        .replace("#/5", "#/999");
    let schema = read(&samples::tar(&vec![("generated/a/b/c/types.json".into(), json.into())])).unwrap();
    let ty = |path| member(&schema, "Example.Kitchen/teaKettles").find(path).unwrap().1.ty().to_string();
    assert_eq!([ty("lids"), ty("tags")], ["any[]", "unknown"]);
}
