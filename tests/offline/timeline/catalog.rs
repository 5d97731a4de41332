//! Timelines with a catalog held.

use azx::arm::Dialect;
use azx::lineage::shape_pair;
use azx::render::timeline::View;
use azx::store::Store;
use azx::timeline::Axis::{ApiVersions, Releases};

use super::{member, strip, timeline};
use crate::support::fixture;

pub const RELEASE: &str = "
    resource kitchen:Kettle api=2023-01-01 others=2022-01-01,2024-01-01,2025-01-01
      in kettleName: string
      in resourceGroupName*: string
      in volume: number
      in lidSettings: Lid
    resource kitchen/v20220101:Kettle
      in volume: number
    object Lid
      hinge: string
      seal: string";

pub const CATALOG: &str = "
    resource Microsoft.Kitchen/kettles api=2024-01-01 others=2021-01-01,2022-01-01,2023-01-01
      in properties: Bag2024
    resource Microsoft.Kitchen/kettles@2021-01-01
      in properties: Bag2021
    resource Microsoft.Kitchen/kettles@2022-01-01
      in properties: Bag2022
    resource Microsoft.Kitchen/kettles@2023-01-01
      in properties: Bag2023
    resource Microsoft.Kitchen/kettles@2024-01-01
      in properties: Bag2024
    object Bag2021
      cord: string
    object Bag2022
      volume: integer
    object Bag2023
      volume: integer
      cover: Cover2023
    object Bag2024
      volume: integer
      cover: Cover2024
    object Cover2023
      hinge: string
      seal: string
    object Cover2024
      hinge: string
      seal: string
      vent: boolean";

fn store() -> Store {
    fixture::store(&[("3.0.0", RELEASE), ("arm", CATALOG)])
}

#[test]
fn the_catalog_fills_gaps_and_is_never_compared_with_pulumi() {
    let store = store();
    let timeline = timeline(&store, "3.0.0", "kitchen:Kettle");
    let sources = timeline.versions.iter().map(|point| Some(point.shape.ok()?.origin.is_catalog()));
    assert!(sources.eq([Some(true), Some(false), Some(false), Some(true), None]));
    assert!(timeline.versions.iter().map(|point| point.is_offered).eq([false, true, true, true, true]));
    let steps = timeline.steps(ApiVersions);
    let steps = steps.iter().flatten().map(|step| (step.dialect == Dialect::Arm, &*step.changes.last().unwrap().path));
    assert!(steps.eq([(true, "properties.volume"), (false, "resourceGroupName"), (true, "properties.cover.vent")]));
}

#[test]
fn a_pair_is_of_one_source_or_is_refused() {
    let store = store();
    let (release, kettle) = member(&store, "3.0.0", "kitchen:Kettle");
    let pair = |old: &str, new: &str| shape_pair(&store, release, kettle, old.parse().unwrap(), new.parse().unwrap());
    assert!(!pair("2022-01-01", "2023-01-01").unwrap().new_origin.is_catalog());
    let from_catalog = pair("2023-01-01", "2024-01-01").unwrap();
    assert!(from_catalog.old.token().is_arm() && from_catalog.new.token().is_arm());
    assert_eq!(
        from_catalog.note,
        "Both shapes are from Azure's catalog of 2026-01-02 (Microsoft.Kitchen/kettles, matched by its names)."
    );
    assert!(pair("2024-01-01", "2025-01-01").unwrap_err().to_string().ends_with("it is not in the catalog"));
}

#[test]
fn a_path_is_taken_in_either_spelling() {
    let store = store();
    let timeline = timeline(&store, "3.0.0", "kitchen:Kettle");
    for (paths, versions, releases) in [
        (["volume", "properties.volume"], ".+##?", "#"),
        (["lidSettings.hinge", "properties.cover.hinge"], "..+#?", "#"),
        (["lidsettings.vent", "properties.cover.vent"], "...+?", "."),
        (["cord", "Properties.Cord"], "#-..?", "."),
    ] {
        for path in paths {
            let trace = timeline.follow(path).unwrap();
            assert_eq!((&*strip(&trace, ApiVersions), &*strip(&trace, Releases)), (versions, releases), "{path}");
        }
    }
    assert_eq!(timeline.version_with(&timeline.follow("lidSettings.vent").unwrap()).unwrap().as_str(), "2024-01-01");
}

#[test]
fn the_catalog_cannot_deny_what_only_pulumi_has() {
    let store = store();
    assert_eq!(strip(&timeline(&store, "3.0.0", "kitchen:Kettle").follow("kettleName").unwrap(), ApiVersions), "?.+??");
}

#[test]
fn a_type_of_the_catalog_has_api_versions_and_no_releases() {
    let store = store();
    let timeline = timeline(&store, "arm", "Microsoft.Kitchen/kettles");
    assert!(timeline.releases.is_empty() && timeline.versions[3].is_default);
    assert_eq!(strip(&timeline.follow("properties.cover").unwrap(), ApiVersions), "..+~");
    assert_eq!(azx::render::timeline::since(&timeline.first_seen("properties.cover")).unwrap(), "since API 2023-01-01");
}

#[test]
fn the_axis_is_two_lines_with_the_mark_and_the_current_point_at_any_width() {
    let versions = (0..113)
        .map(|n| format!("resource Microsoft.Kitchen/kettles@{}-{:02}-01-preview\n", 2010 + n / 12, 1 + n % 12));
    let store = fixture::store(&[("arm", &versions.collect::<String>())]);
    let timeline = timeline(&store, "arm", "Microsoft.Kitchen/kettles@2010-01-01-preview");
    let view = View { mark: Some(112), cursor: Some(5), ..View::new(&timeline, ApiVersions) };
    for width in [2, 7, 56, 57, 80, 113, 400] {
        let lines = view.axis(width);
        let points = lines[1].to_string();
        assert!(points.starts_with('◆') && points.ends_with('A'), "{points}");
        assert_eq!(points.matches(['◆', '●', 'A']).count(), width.min(113), "{width}");
        assert!(lines.iter().chain(&view.lines(&view.every_row(), width)).all(|line| line.width() <= width));
    }
}

#[test]
fn a_property_that_pulumi_names_otherwise_at_another_version_is_present_there() {
    let release = "
        resource kitchen:Kettle api=2023-01-01 arm=Microsoft.Kitchen/kettles
          in lidSettings: Lid
        resource kitchen/v20210101:Kettle
          in cord: string
        resource kitchen/v20220101:Kettle
          in lidDetails: Lid
        object Lid
          hinge: string
          seal: string";
    let catalog = "
        resource Microsoft.Kitchen/kettles@2021-01-01
          in cord: string
        resource Microsoft.Kitchen/kettles@2022-01-01
          in cover: Cover
        resource Microsoft.Kitchen/kettles@2023-01-01
          in cover: Cover
        object Cover
          hinge: string
          seal: string";
    let store = fixture::store(&[("2.1.0", release), ("arm", catalog)]);
    let timeline = timeline(&store, "2.1.0", "kitchen:Kettle");
    for path in ["lidSettings.hinge", "lidDetails.hinge", "cover.hinge"] {
        let trace = timeline.follow(path).unwrap();
        assert_eq!((&*trace.path, &*strip(&trace, ApiVersions)), ("lidSettings.hinge", ".+~"), "{path}");
        assert_eq!(trace.versions[1].spelling.as_deref(), Some("lidDetails.hinge"));
    }
}

#[test]
fn a_version_that_is_not_offered_leads_to_the_generic_resource() {
    let store = store();
    let timeline = timeline(&store, "3.0.0", "kitchen:Kettle");
    let version = timeline.version_with(&timeline.follow("cord").unwrap()).unwrap();
    assert_eq!(version.as_str(), "2021-01-01");
    assert!(timeline.way_to_use(version).is_none() && timeline.fits_generic_resource(version));
}
