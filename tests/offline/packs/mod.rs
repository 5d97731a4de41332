//! Packs, and the folders that hold them.

mod damage;
mod folders;
pub mod outline;
mod round_trip;

use azx::schema::Schema;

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
