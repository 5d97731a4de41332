//! Handing text to the user: by the clipboard, as bare text, in a file, or on quitting.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::Sender;

use anyhow::{Context, Result, bail};

use crate::host::clipboard;
use crate::render::layout::count;
use crate::render::{self, Line};
use crate::schema::{ApiVersion, Token};
use crate::snippet::package_add_line;
use crate::timeline::Axis;
use crate::tui::app::{App, Focus};
use crate::tui::event::{Lane, Message};
use crate::tui::keys::{Action, View, key_for};
use crate::tui::state::{Choice, Page, Paged, Picker};

/// Some text, what to call it, and the name of a file for it.
struct Parcel {
    text: String,
    what: String,
    file_name: String,
}

impl Parcel {
    fn line(text: String) -> Self {
        Self { what: text.clone(), text, file_name: "azx.txt".to_owned() }
    }

    fn page(text: String, kind: &str, file_name: String) -> Self {
        Self { what: format!("{} of {kind}", count(text.lines().count(), "line")), text, file_name }
    }
}

impl App {
    pub(super) fn copy_token(&mut self) {
        let token = match self.focus {
            Focus::Search => self.search.selected_hit().map(|hit| hit.token.clone()),
            Focus::View => self.page.as_ref().map(|page| page.member.token()),
        };
        token.into_iter().for_each(|token| self.copy(Parcel::line(token.to_string())));
    }

    pub(super) fn copy_package_add(&mut self) {
        let Some(page) = &self.page else { return };
        let version = match self.view {
            View::Timeline => selected_version(page),
            _ => page.shape.api_version().context("this has no API version"),
        };
        match version.and_then(|version| way_to_use(page, version)) {
            Ok(parcel) => self.copy(parcel),
            Err(error) => self.warn(error),
        }
    }

    pub(super) fn hand_over(&mut self, action: Action) {
        let parcel = match self.parcel(action == Action::CopyProperty) {
            Ok(parcel) => parcel,
            Err(error) => return self.warn(error),
        };
        match action {
            Action::ViewBare => self.open_pager(Paged::Bare(parcel.text)),
            Action::QuitAndPrint => self.quit(Some(parcel.text)),
            Action::Save => self.ask_where_to_save(&parcel.file_name),
            _ => self.copy(parcel),
        }
    }

    /// What the view in sight is about.
    fn parcel(&self, only_selected_property: bool) -> Result<Parcel> {
        let page = || self.page.as_ref().context("open a resource first");
        let language = self.language();
        Ok(match self.view {
            View::Properties => {
                let path = page()?.tree.selected_path();
                Parcel::line(if path.is_empty() { page()?.member.token().to_string() } else { path })
            }
            View::Timeline => way_to_use(page()?, selected_version(page()?)?)?,
            View::Diff => {
                let comparison = self.comparison.as_ref().context("nothing is compared yet")?;
                let (diff, [old, new]) =
                    (comparison.in_sight().context("the diff is not ready yet")?, comparison.labels());
                Parcel::page(
                    render::diff::markdown(&diff, comparison.note()),
                    "Markdown",
                    format!("diff-{old}-{new}.md"),
                )
            }
            View::Snippet => {
                let code = if only_selected_property {
                    Self::selected_property_code(page()?)?
                } else {
                    page()?.code()?.text.clone()
                };
                let name = page()?.member.name().rsplit('/').next().unwrap_or_default();
                Parcel::page(code, language.title(), format!("{name}.{}", language.extension()))
            }
        })
    }

    fn copy(&mut self, Parcel { text, what, .. }: Parcel) {
        let job = move |messages: &Sender<Message>| {
            clipboard::copy_with(&text, |bytes| {
                messages.send(Message::Write(bytes.to_vec())).map_err(|_| io::ErrorKind::BrokenPipe.into())
            })
        };
        let is_in_view = self.focus == Focus::View;
        self.work(Lane::Clipboard, job, move |app, copied| {
            let [view, save, print] = [Action::ViewBare, Action::Save, Action::QuitAndPrint].map(key_for);
            let other_ways = if is_in_view {
                format!(" Or: {view} shows it bare, {save} saves it, {print} quits and prints it.")
            } else {
                String::new()
            };
            match copied {
                Ok(copied) if copied.is_certain() => app.say(format!("{what}: {copied}.")),
                Ok(copied) => app.say(format!("{what}: {copied}.{other_ways}")),
                Err(error) => app.warn(format_args!("{error:#}.{other_ways}")),
            }
        });
    }

    fn ask_where_to_save(&mut self, suggestion: &str) {
        self.open_prompt("save as:", suggestion, false, |app, name| app.save(name.trim().to_owned(), false));
    }

    fn save(&mut self, name: String, may_replace: bool) {
        let text = match self.parcel(false) {
            Ok(parcel) => format!("{}\n", parcel.text.trim_end()),
            Err(error) => return self.warn(error),
        };
        let path = name
            .strip_prefix("~/")
            .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
            .unwrap_or(PathBuf::from(&name));
        let saved = text.clone();
        let job = move |_: &_| {
            if may_replace { File::create(path) } else { File::create_new(path) }?.write_all(text.as_bytes())
        };
        self.work(Lane::Save, job, |app, written: io::Result<()>| {
            app.unsaved.retain(|(text, _)| *text != saved);
            app.unsaved.extend(written.as_ref().err().map(|error| (saved, format!("cannot write {name}: {error}"))));
            app.report_save(name, written);
        });
    }

    fn report_save(&mut self, name: String, written: io::Result<()>) {
        let app = self;
        match written {
            Ok(()) => app.say(format!("Saved as {name}.")),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                let (title, taken) = (format!("{name} exists"), name.clone());
                let keep =
                    Choice::new("Choose another name", Line::default(), move |app| app.ask_where_to_save(&taken));
                let replace = Choice::new("Replace it", Line::default(), move |app| app.save(name.clone(), true));
                app.open_picker(Picker::new(title, vec![keep, replace], None));
            }
            Err(error) => {
                app.warn(format_args!("cannot write {name}: {error}; {} tries another name", key_for(Action::Save)))
            }
        }
    }
}

fn selected_version(page: &Page) -> Result<ApiVersion> {
    let points = page.timeline().zip(page.point).filter(|_| page.axis == Axis::ApiVersions);
    let version = points.and_then(|(timeline, point)| Some(timeline.versions.get(point.row)?.version));
    version.with_context(|| format!("select an API version first; {} switches the axis", key_for(Action::SwitchAxis)))
}

/// What a program needs in order to use an API version: a command in 3.x, and otherwise a name.
fn way_to_use(page: &Page, version: ApiVersion) -> Result<Parcel> {
    let (release, token) = (page.release, Token { version: Some(version), ..page.member.token() });
    match package_add_line(release, page.member, version) {
        Some(line) => Ok(Parcel::line(line)),
        None if release.member(&token)?.is_some() => Ok(Parcel::line(token.to_string())),
        None if page.member.api_version() == Some(version) => {
            bail!("{version} is the default of release {release}, so no package has to be added")
        }
        None => bail!("release {release} does not offer API version {version}"),
    }
}
