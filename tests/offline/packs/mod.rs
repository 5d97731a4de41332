//! Packs, and the folders that hold them.

mod built_in;
mod damage;
mod exercise;
mod folders;
mod formats;
mod groups;
mod lineage;
mod merging;
mod old_cache;
pub mod outline;
mod round_trip;

use azx::schema::Schema;

use crate::support::command::Sandbox;
use crate::support::fixture;

fn kitchen(release: &str) -> Schema {
    fixture::schema(
        release,
        "resource kitchen:Kettle api=2024-01-01 aliases=galley:Urn # A kettle.
           in lid*: Lid +replaces # On top.
           out id: string
         function garden/v20230101:getHose
         object Lid
           inner: Lid[]
           finish: string | Finish = \"Matt\"
         enum Finish Matt Gloss",
    )
}

#[test]
fn cached_releases_share_a_namespace_that_did_not_change() {
    let schema =
        |release, ty| fixture::schema(release, &format!("resource kitchen:Pot\n in size: {ty}\nresource pantry:Jar"));
    let sandbox = Sandbox::holding(&[schema("4.0.0", "integer"), schema("4.1.0", "number")]);
    let store = sandbox.store();
    let [.., old, new] = store.releases() else { unreachable!() };
    assert_eq!(old.members("pantry").unwrap(), new.members("pantry").unwrap());
    assert_ne!(old.members("kitchen").unwrap(), new.members("kitchen").unwrap());
}
