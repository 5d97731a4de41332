//! The views. Each fills the main pane with rows, and the detail pane with more about one of them.

pub mod diff;
pub mod findings;
pub mod namespace;
pub mod properties;
pub mod snippet;
pub mod timeline;

use std::ops::Range;

use super::prelude::*;

/// A view's state as lines of a given width. Only the lines in sight are ever made.
pub trait Pane {
    fn title(&self) -> Line;

    /// Lines that stay above the rows.
    fn head(&self, _width: usize) -> Vec<Line> {
        Vec::new()
    }

    fn head_height(&self, width: usize) -> usize {
        self.head(width).len()
    }

    fn row_count(&self) -> usize {
        0
    }

    fn rows(&self, _window: Range<usize>, _width: usize) -> Vec<Line> {
        Vec::new()
    }

    /// How many of the lines that [`Self::rows`] gives are this row's. At least one.
    fn row_height(&self, _row: usize, _width: usize) -> usize {
        1
    }

    fn detail_room(&self) -> DetailRoom {
        DetailRoom::Usual
    }

    fn detail(&self, _viewport: Viewport) -> Details {
        Details::default()
    }

    /// The title and the text of a third pane, for a view whose details are not about the selected row.
    fn about(&self, _width: usize) -> (Line, Vec<Line>) {
        Default::default()
    }
}

/// How much of the screen a view's details get.
#[derive(Clone, Copy, PartialEq)]
pub enum DetailRoom {
    None,
    Usual,
    /// Half of the screen, and the lines that a short list leaves empty.
    Half,
    /// The usual room, and the lines that a short list leaves empty.
    AllThatIsSpare,
}

/// The room in the detail pane, and how far it is scrolled.
#[derive(Clone, Copy)]
pub struct Viewport {
    width: usize,
    height: usize,
    scroll: usize,
}

impl Viewport {
    pub fn of(panes: &Panes, scroll: usize) -> Self {
        let area = text_area(panes.detail);
        Self { width: area.width.into(), height: area.height.into(), scroll }
    }

    fn show(
        self,
        title: impl Into<Line>,
        lines: impl IntoIterator<Item = Line, IntoIter: ExactSizeIterator>,
    ) -> Details {
        let lines = lines.into_iter();
        let max_scroll = lines.len().saturating_sub(self.height);
        Details {
            title: title.into(),
            lines: lines.skip(self.scroll).take(self.height).collect(),
            marked: None,
            max_scroll,
        }
    }
}

/// What a viewport has in sight.
#[derive(Default)]
pub struct Details {
    title: Line,
    lines: Vec<Line>,
    /// Which of the lines belongs to the selected row.
    marked: Option<usize>,
    pub max_scroll: usize,
}

/// A pane with nothing but a message.
pub struct Notice {
    pub view: View,
    pub message: String,
}

impl Pane for Notice {
    fn title(&self) -> Line {
        self.view.to_string().into()
    }

    fn head(&self, width: usize) -> Vec<Line> {
        paragraph(&self.message, width)
    }
}

pub fn draw(pane: &dyn Pane, frame: &mut Frame, ui: &Ui, attention: Attention) {
    let Panes { main, head, rows, detail: detail_pane, about, .. } = ui.panes;
    let length = pane.row_count();
    let height = usize::from(rows.height);
    let window = ui.cursor.map_or(0..length.min(height), Cursor::window);
    let lines = pane.rows(window.clone(), padded(rows).width.into());
    let overflows = window.len() < length || lines.len() > height;
    let position = ui.cursor.filter(|_| overflows).map(|cursor| format!("{}/{length}", cursor.row + 1));
    paint::border(frame, main, pane.title(), &position.unwrap_or_default(), attention);
    paint::lines(frame, padded(head), pane.head(padded(head).width.into()));
    paint::list(frame, rows, lines, ui.cursor, attention);

    let detail = pane.detail(Viewport::of(&ui.panes, ui.detail_scroll));
    let arrow = |motion, symbol| format!("{} {symbol}", key_for(Action::ScrollDetail(motion)));
    let up = (ui.detail_scroll > 0).then(|| arrow(Motion::Up, '↑'));
    let down = (ui.detail_scroll < detail.max_scroll).then(|| arrow(Motion::Down, '↓'));
    paint::border(frame, detail_pane, detail.title, &up.into_iter().chain(down).join(" "), Attention::Aside);
    paint::list(frame, inside(detail_pane), detail.lines, detail.marked.map(Cursor::at), Attention::Aside);

    if !about.is_empty() {
        let (title, lines) = pane.about(text_area(about).width.into());
        let is_cut = lines.len() > text_area(about).height.into();
        let more = is_cut.then(|| format!("more in view {}", key_for(Action::Show(View::Properties))));
        paint::border(frame, about, title, &more.unwrap_or_default(), Attention::Aside);
        paint::lines(frame, text_area(about), lines);
    }
}
