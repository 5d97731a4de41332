//! Side-by-side trees, as the explorer moves through them.

use azx::diff::{Alignment, View};
use azx::render::diff::row;

use super::*;

const OLD: &str = "resource kitchen:Kettle
      in base: Base
      in colour: string
      in cord: integer
      in finish: Finish
      in lid: Lid
      in spare: Lid
      in whistle: boolean
    object Base
      feet: integer
      stacked: Base
    object Lid
      knob: string
    enum Finish Matt Gloss";

fn store() -> Store {
    let new = OLD.replace("in whistle: boolean", "").replace("knob: string", "knob: string\nvent: Base");
    pair(OLD, &new.replace("Matt Gloss", "Matt Gloss Satin"))
}

fn alignment(store: &Store) -> Alignment<'_> {
    let diff = whole(store, DOCS);
    let entry = diff.entries().next().unwrap();
    diff::align(entry.old, entry.new, DOCS)
}

fn paths(alignment: &Alignment) -> Vec<String> {
    alignment.rows().map(|row| row.path.clone()).filter(|path| !path.is_empty()).collect()
}

#[test]
fn rows_fill_any_width_exactly() {
    let store = store();
    let alignment = alignment(&store);
    for width in 0..130 {
        assert!(alignment.rows().all(|it| row(it, width).width() == width), "{width}");
    }
    let lines: Vec<_> = alignment.rows().map(|it| row(it, 78).to_string().trim_end().to_owned()).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn folds_and_recursive_types_open_on_request() {
    let store = store();
    let mut alignment = alignment(&store);
    assert_eq!(paths(&alignment), ["finish", "lid", "lid.knob", "lid.vent", "spare", "whistle"]);
    alignment.set_open(1, true);
    assert_eq!(paths(&alignment)[..3], ["base", "colour", "cord"]);
    for position in [1, 3, 5] {
        alignment.set_open(position, true);
    }
    assert_eq!(alignment.row(7).unwrap().path, "base.stacked.stacked.stacked");
    assert_eq!(alignment.parent(7), Some(5));
}

#[test]
fn views_narrow_the_rows_and_keep_the_selection() {
    let store = store();
    let mut alignment = alignment(&store);
    let stops: Vec<_> = std::iter::successors(alignment.next_change(0), |&at| alignment.next_change(at)).collect();
    assert_eq!(
        stops.iter().map(|&at| &alignment.row(at).unwrap().path).collect::<Vec<_>>(),
        ["finish", "lid.vent", "whistle"]
    );
    assert_eq!(alignment.previous_change(stops[2]), Some(stops[1]));

    let selected = alignment.set_view(View { unfold: true, ..View::default() }, stops[1]);
    assert_eq!(alignment.row(selected).unwrap().path, "lid.vent");
    alignment.set_view(View { breaking_only: true, ..View::default() }, 0);
    assert_eq!(paths(&alignment), ["whistle"]);
    alignment.set_view(View { filter: "VENT".into(), ..View::default() }, 0);
    assert_eq!(paths(&alignment), ["lid", "lid.vent"]);
}

#[test]
fn a_value_of_a_nameless_enum_is_listed_once() {
    use azx::schema::{EnumValueSpec, GraphBuilder, MemberSpec, Naming, PropertySpec};
    let graphs = [&["Hot"][..], &["Hot", "Cold"]].map(|values| {
        let mut builder = GraphBuilder::new("Example.Kitchen");
        let values: Vec<_> =
            values.iter().map(|&value| EnumValueSpec { value: value.into(), ..Default::default() }).collect();
        let ty = builder.enumeration(Naming::default(), true, &values);
        let tier = builder.property(&PropertySpec { name: "tier", ty, ..Default::default() });
        let inputs = builder.object(Naming::default(), &[tier]);
        builder.member(&MemberSpec { name: "taps", inputs, ..Default::default() });
        builder.finish().unwrap()
    });
    let alignment = diff::align(graphs[0].members().next(), graphs[1].members().next(), DOCS);
    assert_eq!(alignment.rows().map(|row| row.changes.len()).sum::<usize>(), 1);
}
