//! Collecting items into the program, and which of them the user has yet to be given.

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::work::{Item, ItemId, Standing, Start};
use super::{Editor, replay};
use crate::query::member::Description;
use crate::schema::Token;
use crate::sdk::Language;
use crate::snippet::Needs;

/// An item, for a list of them.
pub struct Listed {
    pub id: ItemId,
    pub name: String,
    pub token: Token,
    pub is_in_program: bool,
}

impl<'a> Editor<'a> {
    /// References follow the name.
    pub fn rename(&mut self, name: &str) -> Result<()> {
        let (sheet, _) = self.written()?;
        if self.name() == Some(name) {
            return Ok(());
        }
        ensure!(sheet.names().all(|(_, other)| other != name), "another resource has the name {name:?}");
        self.step(|editor| {
            let former = editor.item_mut().name.replace(name.to_owned()).filter(|_| editor.is_in_program());
            let edits = editor.work.items.iter_mut().flat_map(|item| &mut item.edits);
            for reference in edits.flat_map(replay::names_in).filter(|own| Some(&**own) == former.as_ref()) {
                name.clone_into(reference);
            }
            Ok(())
        })
    }

    /// Adds the current item to the program or, if it is there, another like it.
    pub fn add(&mut self) -> Result<()> {
        self.check_can_wire()?;
        self.step(|editor| {
            if let Some(like) = editor.item().filter(|item| item.is_in_program()).cloned() {
                let copy = editor.work.push(&like.release, like.token.clone(), like.start);
                *copy = Item { id: copy.id, name: None, standing: Standing::Apart, ..like };
                editor.work.current = copy.id;
            }
            editor.work.join();
            Ok(())
        })
    }

    fn check_can_wire(&self) -> Result<()> {
        ensure!(self.language.is_pulumi(), "resources are wired into a program only in Pulumi's languages");
        self.written().map(drop)
    }

    /// Adds the current item to the program, and whatever the program needs. Gives the names of the latter.
    pub fn add_needs(&mut self) -> Result<Vec<String>> {
        self.check_can_wire()?;
        let mut names = Vec::new();
        self.step(|editor| {
            editor.work.join();
            let whole = editor.write(editor.work.current, Needs::Added)?;
            let release = editor.provider(editor.release)?.id();
            for added in &whole.program.declarations[whole.ids.len()..] {
                let start = if added.is_minimal {
                    Start::Minimal
                } else {
                    added.starter.map_or(Start::Default, Start::Starter)
                };
                editor.work.push(release, added.subject.member().token(), start).standing = Standing::Needed;
                names.push(added.name.clone());
            }
            Ok(())
        })?;
        Ok(names)
    }

    /// Drops the current item from the program, and goes to its neighbour. The last one only stands apart again.
    pub fn remove(&mut self) -> Result<()> {
        ensure!(self.is_in_program(), "this is not in the program");
        self.work.remember();
        let removed = self.work.current;
        match self.neighbour(1).filter(|&next| next != removed) {
            Some(next) => {
                self.work.items.retain(|item| item.id != removed);
                self.work.current = next;
            }
            None => self.item_mut().standing = Standing::Apart,
        }
        self.rewrite();
        Ok(())
    }

    /// The item that is so many places on in the program, of those that the release has.
    pub fn neighbour(&mut self, distance: isize) -> Option<ItemId> {
        let program = self.work.program().cloned().collect_vec();
        let ids = program.iter().filter(|item| self.member(item).is_some()).map(|item| item.id).collect_vec();
        match ids.iter().position(|&id| id == self.work.current) {
            Some(own) => Some(ids[(own as isize + distance).rem_euclid(ids.len() as isize) as usize]),
            None => ids.first().copied(),
        }
    }

    pub fn go_to(&mut self, id: ItemId) -> Result<()> {
        let item = self.work.item(id).context("it is no longer there")?.clone();
        self.member(&item).with_context(|| format!("release {} has no {}", self.release, item.token.short()))?;
        self.work.current = id;
        self.rewrite();
        Ok(())
    }

    /// The current item's member, in the release in sight or else in its own.
    pub fn place(&mut self) -> Result<Description<'a>> {
        let item = self.item().context("there is no snippet yet")?.clone();
        match self.member(&item) {
            Some(member) => {
                let describe = |api| self.query.describe_member(self.release_of(&item), member, api);
                describe(item.api).or_else(|_| describe(None))
            }
            None => self.query.describe_token(self.query.store().get(&item.release)?, &item.token, item.api),
        }
    }

    /// The program's items, then those that were changed apart from it.
    pub fn list(&mut self) -> Vec<Listed> {
        let apart = self.neighbour(0).filter(|_| !self.is_in_program()).map(|id| self.write(id, Needs::Placeholders));
        let program = apart.as_ref().unwrap_or(&self.sheet).as_ref().ok();
        let listed = |item: &Item| {
            let made = program.and_then(|sheet| sheet.declaration(item.id)).map(|own| own.name.clone());
            let name = made.or(item.name.clone()).unwrap_or_else(|| item.token.name.to_string());
            Listed { id: item.id, name, token: item.token.clone(), is_in_program: item.is_in_program() }
        };
        self.work
            .items
            .iter()
            .filter(|item| item.is_work())
            .map(listed)
            .sorted_by_key(|own| !own.is_in_program)
            .collect()
    }

    /// Notes that the code in sight is being offered to the user.
    pub fn note_export(&mut self) {
        if let Ok(sheet) = &self.sheet {
            let items = sheet.ids.iter().filter_map(|&id| self.work.item(id)).cloned().collect();
            self.work.exports.push((sheet.code.clone(), items));
        }
    }

    /// The code of all work that has changed since the user was given it.
    pub fn unexported_code(&self, was_given: impl Fn(&str) -> bool) -> Vec<String> {
        let mut codes = Vec::new();
        let mut written = Vec::new();
        let (query, release, language) = (self.query, self.release, self.language);
        for item in self.unexported(was_given) {
            if written.contains(&item.id) {
                continue;
            }
            // Its own release has it, and can be written in one of these.
            let home = query.store().find(&item.release).unwrap_or(release);
            let is_whole = |language: Language| language.is_pulumi() || !item.is_in_program();
            let languages = [language, Language::Python, Language::Bicep].into_iter().filter(|&own| is_whole(own));
            let sheet = languages.cartesian_product([release, home]).find_map(|(language, release)| {
                Self::new(query, release, language, self.work.clone()).write(item.id, Needs::Placeholders).ok()
            });
            if let Some(sheet) = sheet {
                written.extend(sheet.ids);
                codes.push(sheet.code);
            }
        }
        codes
    }

    /// How many items have changed since the user was given their code.
    pub fn count_unexported(&self, was_given: impl Fn(&str) -> bool) -> usize {
        self.unexported(was_given).len()
    }

    fn unexported(&self, was_given: impl Fn(&str) -> bool) -> Vec<Item> {
        let given =
            self.work.exports.iter().filter(|(code, _)| was_given(code)).flat_map(|(_, items)| items).collect_vec();
        self.work.items.iter().filter(|item| item.is_work() && !given.contains(item)).cloned().collect()
    }
}
