//! Where each pane lies, for drawing, scrolling and the mouse alike.

use ratatui::layout::{Constraint, Layout, Margin, Rect};

use super::app::{App, Focus};
use super::keys::View;
use super::present;
use super::state::{Choice, Paged, Picker};
use crate::search::Mode;

/// Narrower than this, the search list has the screen to itself.
const PREVIEW_FROM: u16 = 72;
/// From these widths on, the search pane stays beside a view.
const SEARCH_BESIDE_TREE_FROM: u16 = 110;
const SEARCH_BESIDE_OTHERS_FROM: u16 = 190;
/// From this width of a view on, its details stand beside it rather than below.
const DETAIL_BESIDE_FROM: u16 = 140;
const CODE_BESIDE_FROM: u16 = 76;
/// Lower than this, there is no room for details.
const DETAIL_FROM: u16 = 12;

/// A pane that is not shown is empty.
#[derive(Default)]
pub struct Geometry {
    pub header: Rect,
    pub search: Rect,
    pub query: Rect,
    pub results: Rect,
    pub main: Rect,
    /// The lines above the main pane's rows.
    pub head: Rect,
    pub rows: Rect,
    pub detail: Rect,
    pub footer: Rect,
}

pub fn inside(pane: Rect) -> Rect {
    pane.inner(Margin::new(1, 1))
}

/// Inside the border, with a blank column on either side.
pub fn text_area(pane: Rect) -> Rect {
    pane.inner(Margin::new(2, 1))
}

impl Geometry {
    pub fn of(app: &App) -> Self {
        let screen = Rect::from(app.size);
        let footer_height =
            present::footer(app, screen.width.into()).len().min(usize::from(screen.height / 2).max(1)) as u16;
        let [header, body, footer] =
            split_rows(screen, [1, screen.height.saturating_sub(1 + footer_height), footer_height]);
        let (search, rest) = split_columns(body, search_width(app, body.width));
        let [query, results] = split_rows(inside(search), [1, u16::MAX]);
        let (main, detail) = split_view(app, rest);
        let head_height = match main.is_empty() {
            true => 0,
            false => present::view(app).head_height(text_area(main).width.into()) as u16,
        };
        let [head, rows] = split_rows(inside(main), [head_height.min(inside(main).height.saturating_sub(3)), u16::MAX]);
        Self { header, search, query, results, main, head, rows, detail, footer }
    }
}

fn search_width(app: &App, width: u16) -> u16 {
    let is_for_properties = app.search.mode == Mode::Properties;
    let share = if is_for_properties { (width / 2).min(90) } else { (width * 3 / 10).clamp(38, 56) };
    let beside_from = if app.view == View::Properties && !is_for_properties {
        SEARCH_BESIDE_TREE_FROM
    } else {
        SEARCH_BESIDE_OTHERS_FROM
    };
    match app.focus {
        Focus::Search if width < PREVIEW_FROM || (is_for_properties && width < SEARCH_BESIDE_TREE_FROM) => width,
        Focus::Search => share,
        Focus::View if width >= PREVIEW_FROM && app.wants_search_pane.unwrap_or(width >= beside_from) => share,
        Focus::View => 0,
    }
}

fn split_view(app: &App, area: Rect) -> (Rect, Rect) {
    let detail_height = match app.view {
        View::Snippet if area.width >= CODE_BESIDE_FROM => {
            return split_columns(area, (area.width * 7 / 20).clamp(28, 64));
        }
        View::Properties if area.width >= DETAIL_BESIDE_FROM => return split_columns(area, area.width * 3 / 5),
        _ if area.height < DETAIL_FROM => 0,
        View::Snippet => area.height * 2 / 3,
        View::Timeline | View::Diff => (area.height / 4 + 1).min(14),
        View::Properties => (area.height / 3).clamp(6, 14),
    };
    let [main, detail] = split_rows(area, [area.height - detail_height, detail_height]);
    (main, detail)
}

fn split_columns(area: Rect, left: u16) -> (Rect, Rect) {
    let left = left.min(area.width);
    (Rect { width: left, ..area }, Rect { x: area.x + left, width: area.width - left, ..area })
}

/// Each part gets its height or whatever is left.
fn split_rows<const N: usize>(area: Rect, heights: [u16; N]) -> [Rect; N] {
    let mut top = area.y;
    heights.map(|height| {
        let height = height.min(area.bottom() - top);
        top += height;
        Rect { y: top - height, height, ..area }
    })
}

fn centered(screen: Rect, width: usize, height: usize) -> Rect {
    let length = |cells: usize| Constraint::Max(cells.min(u16::MAX.into()) as u16);
    let [column] = Layout::horizontal([length(width)]).flex(ratatui::layout::Flex::Center).areas(screen);
    let [area] = Layout::vertical([length(height)]).flex(ratatui::layout::Flex::Center).areas(column);
    area
}

/// Between the header and the footer.
fn stage(app: &App) -> Rect {
    Rect::from(app.size).inner(Margin::new(0, 1))
}

/// What a pager covers, and where its text goes.
pub fn pager(app: &App, text: &Paged) -> [Rect; 2] {
    let framed = |outside| [outside, text_area(outside)];
    match text {
        Paged::Help => framed(centered(stage(app), 100, usize::MAX)),
        Paged::Findings(_) => framed(stage(app)),
        Paged::Bare(_) => [Rect::new(0, 0, app.size.width, app.size.height.saturating_sub(1)); 2],
    }
}

/// The picker's frame, its input line and its rows.
pub fn picker(app: &App, picker: &Picker) -> [Rect; 3] {
    let widest = |measure: fn(&Choice) -> usize| picker.choices().iter().map(measure).max().unwrap_or(0);
    let width =
        (widest(|choice| choice.name.len()) + widest(|choice| choice.remark.width()) + 7).max(picker.title.len() + 6);
    let frame = centered(stage(app), width.clamp(44, 100), picker.choices().len() + 3);
    let [input, rows] = split_rows(inside(frame), [1, u16::MAX]);
    [frame, input, rows]
}
