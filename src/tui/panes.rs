//! Where each pane lies, for drawing, scrolling and the mouse alike.

use ratatui::layout::Margin;

use super::prelude::*;
use super::views::DetailRoom;
use crate::query::search::Mode;

/// Narrower than this, the search list has the screen to itself.
const PREVIEW_FROM: u16 = 72;
/// From these widths on, the search pane stays beside a view.
const SEARCH_BESIDE_TREE_FROM: u16 = 110;
const SEARCH_BESIDE_OTHERS_FROM: u16 = 190;
/// From this width of a view on, its details stand beside it rather than below.
const DETAIL_BESIDE_FROM: u16 = 140;
const CODE_BESIDE_FROM: u16 = 120;
/// Narrower than this, a snippet has no room for the description of its selected row.
const ABOUT_FROM: u16 = 64;
/// Lower than this, there is no room for details.
const DETAIL_FROM: u16 = 12;

/// A pane that is not shown is empty.
#[derive(Clone, Copy, Default)]
pub struct Panes {
    pub header: Rect,
    pub search: Rect,
    pub query: Rect,
    pub results: Rect,
    pub main: Rect,
    /// The lines above the main pane's rows.
    pub head: Rect,
    pub rows: Rect,
    pub detail: Rect,
    /// Beside a snippet, the description of its selected row.
    pub about: Rect,
    pub footer: Rect,
}

impl Panes {
    pub fn of(ui: &Ui, mode: Mode, footer_lines: usize, pane: &dyn Pane) -> Self {
        let screen = Rect::from(ui.size);
        let footer_height = footer_lines.min(usize::from(screen.height / 2).max(1)) as u16;
        let [header, body, footer] =
            split_rows(screen, [1, screen.height.saturating_sub(1 + footer_height), footer_height]);
        let [search, rest] = split_columns(body, search_width(ui, mode));
        let [query, results] = split_rows(inside(search), [1, u16::MAX]);
        let room = pane.detail_room();
        let [mut main, mut detail] = match room {
            DetailRoom::None => [rest, Rect::default()],
            DetailRoom::Half if rest.height >= DETAIL_FROM => split_rows(rest, [rest.height / 2, u16::MAX]),
            _ => split_view(ui.view, rest),
        };
        let mut about = Rect::default();
        if ui.view == View::Snippet {
            [main, detail, about] = split_snippet(rest);
        }
        let head_height = if main.is_empty() { 0 } else { pane.head_height(text_area(main).width.into()) as u16 };
        if matches!(room, DetailRoom::Half | DetailRoom::AllThatIsSpare) && !detail.is_empty() && pane.row_count() > 0 {
            // The border takes two lines, and the rows get at least three.
            let needed = usize::from(head_height) + pane.row_count().max(3) + 2;
            [main, detail] = split_rows(rest, [needed.min(main.height.into()) as u16, u16::MAX]);
        }
        let [head, rows] = split_rows(inside(main), [head_height.min(inside(main).height.saturating_sub(3)), u16::MAX]);
        Self { header, search, query, results, main, head, rows, detail, about, footer }
    }
}

fn search_width(ui: &Ui, mode: Mode) -> u16 {
    let width = ui.size.width;
    let (share, preview_from) = match mode {
        Mode::All => ((width * 3 / 10).clamp(38, 56), PREVIEW_FROM),
        Mode::Properties => ((width / 2).min(90), SEARCH_BESIDE_TREE_FROM),
    };
    let beside_from = match (ui.view, mode) {
        (View::Properties, Mode::All) => SEARCH_BESIDE_TREE_FROM,
        _ => SEARCH_BESIDE_OTHERS_FROM,
    };
    match ui.focus {
        Focus::Search if width < preview_from => width,
        Focus::Search => share,
        Focus::View if width >= PREVIEW_FROM && ui.wants_search_pane.unwrap_or(width >= beside_from) => share,
        Focus::View => 0,
    }
}

/// The main pane and the detail pane.
fn split_view(view: View, area: Rect) -> [Rect; 2] {
    let detail_height = match view {
        View::Properties if area.width >= DETAIL_BESIDE_FROM => return split_columns(area, area.width * 3 / 5),
        _ if area.height < DETAIL_FROM => 0,
        View::Snippet => area.height * 9 / 20 + 1,
        View::Timeline | View::Diff => (area.height / 4 + 1).min(14),
        View::Properties => (area.height / 3).clamp(6, 14),
    };
    split_rows(area, [area.height - detail_height, detail_height])
}

/// The inputs, the code and the description. Code is never wrapped, so a narrow screen gives it the whole width.
fn split_snippet(area: Rect) -> [Rect; 3] {
    if area.width >= CODE_BESIDE_FROM {
        let [inputs, right] = split_columns(area, (area.width * 9 / 20).min(80));
        let about_height = if area.height < DETAIL_FROM { 0 } else { (area.height / 4).max(5) };
        let [code, about] = split_rows(right, [area.height - about_height, about_height]);
        return [inputs, code, about];
    }
    let [top, code] = split_view(View::Snippet, area);
    let [inputs, about] = split_columns(top, if area.width < ABOUT_FROM { area.width } else { area.width * 13 / 20 });
    [inputs, code, about]
}

fn split_columns(area: Rect, left: u16) -> [Rect; 2] {
    let left = left.min(area.width);
    [Rect { width: left, ..area }, Rect { x: area.x + left, width: area.width - left, ..area }]
}

/// Each part gets its height or whatever is left.
pub fn split_rows<const N: usize>(area: Rect, heights: [u16; N]) -> [Rect; N] {
    let mut top = area.y;
    heights.map(|height| {
        let height = height.min(area.bottom() - top);
        top += height;
        Rect { y: top - height, height, ..area }
    })
}

/// Inside the border.
pub fn inside(pane: Rect) -> Rect {
    pane.inner(Margin::new(1, 1))
}

/// With a blank column on either side.
pub fn padded(area: Rect) -> Rect {
    area.inner(Margin::new(1, 0))
}

pub fn text_area(pane: Rect) -> Rect {
    padded(inside(pane))
}
