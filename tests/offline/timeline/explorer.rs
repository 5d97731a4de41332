//! The Timeline view's own keys.

use azx::render::style;
use azx::render::timeline::View;
use azx::store::Store;
use azx::timeline::Axis;
use azx::tui::Event;

use crate::support::fixture;
use crate::tui::harness::Explorer;

#[test]
fn a_value_is_picked_and_left_again() {
    let store = Store::built_in();
    let mut explorer = Explorer::new(&store, 80, 24);
    explorer.press("containerservice:AgentPool<enter>2e").shows("Follow a property first");
    explorer.press("pos_sku<enter>elinux3<enter>").shows("AzureLinux3: since release 3.11.0 (API 2025-08-01)");
    explorer.press("<esc>").shows("osSKU: since release").hides("osSKU=");
}

#[test]
fn runs_without_change_are_folded_and_previews_hidden_on_a_key() {
    let store = Store::built_in();
    let mut explorer = Explorer::new(&store, 80, 24);
    explorer.press("storage:StorageAccount<enter>2a").selects("3.29.0").shows("releases up to 3.28.0: no change");
    explorer.press("z").selects("3.29.0").hides("⋯").press("k").selects("3.28.0");
    explorer.press("z").selects("3.28.0").press("k").selects("up to 3.27.0").press("<enter>").selects("3.27.0");
    explorer.press("/containerservice:AgentPool<enter>2").shows("-preview");
    explorer.press("s").hides("-preview").shows("previews hidden").selects("default").press("s").shows("-preview");
}

#[test]
fn a_lost_value_has_the_colour_of_a_removal() {
    let release =
        |values| format!("resource kitchen:Kettle api=2024-01-01 \n in finish: Finish \n enum Finish {values}");
    let store = fixture::store(&[("3.0.0", &release("Matt Gloss")), ("3.1.0", &release("Matt"))]);
    let timeline = super::timeline(&store, "3.1.0", "kitchen:Kettle");
    let steps = timeline.steps(Axis::Releases);
    let lines = View { steps: &steps, ..View::new(&timeline, Axis::Releases) }.changes(1);
    assert_eq!(lines[0].spans.iter().find(|span| span.content == "Gloss").unwrap().roles.look(), style::REMOVED.look());
}

#[test]
fn a_value_that_a_search_found_is_followed_while_its_row_is_selected() {
    let store = Store::built_in();
    let mut explorer = Explorer::new(&store, 80, 24);
    explorer.burst([Event::Paste("AgentPool AzureLinux3".into())]).press("<enter>2");
    explorer.shows("AzureLinux3: since release 3.11.0").press("1j2").hides("AzureLinux3:");
    let message = "error: \"type[OSSKU]\" has no attribute \"AZURE_LINUX_3\"\r  [attr-defined]";
    explorer.press("/").burst([Event::Paste(message.into())]).press("<enter>2").shows("AzureLinux3: since release");
}

#[test]
fn a_history_that_ends_at_a_reused_token_says_why() {
    let store = fixture::store(&[
        ("2.92.3", "resource kitchen:Kettle api=2020-01-01"),
        ("3.0.0", "resource kitchen:Kettle api=2024-01-01"),
    ]);
    for (release, left_out) in [("3.0.0", "2.92.3 and earlier"), ("2.92.3", "3.0.0 and later")] {
        let timeline = super::timeline(&store, release, "kitchen:Kettle");
        let last_line = View::new(&timeline, Axis::Releases).answer(200).pop().unwrap().to_string();
        assert_eq!(
            last_line,
            format!("Release {left_out} are left out: there the name may mean another Azure resource.")
        );
    }
}
