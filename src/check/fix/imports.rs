//! Decides what becomes of each import, and what its uses call it from now on.
//!
//! With `from pulumi_azure_native import network`, the uses `network.Subnet` and `network.Zone` have
//! the destinations `network` and `dns`. The first keeps the import. The second takes an import of
//! `dns` that the file has, or else gets a copy of this one under a name that is free.

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::draft::Draft;
use super::page::Page;
use super::references::{Spelling, is_dotted, texts, words};
use super::statements::{self, Form};
use crate::check::program::Correction;
use crate::sdk::case::capitalized;
use crate::sdk::{Language, Lookup, ModuleNames};
use crate::source::{Binding, FileId, Import, Location, Reference, Section, Word};
use crate::store::Release;

/// The uses of one import that need it to lead to the same place.
pub struct Destination<'d> {
    spelling: Spelling,
    /// Each with the word that follows the import's own, as it has to read.
    pub uses: Vec<(&'d Reference, Option<String>)>,
    /// Whether something that cannot be edited depends on the import's name.
    pub is_exported: bool,
    corrections: Vec<&'d Correction>,
}

impl<'d> Destination<'d> {
    pub fn of<'a>(all: &'a mut Vec<Self>, spelling: Spelling, corrections: &[&'d Correction]) -> &'a mut Self {
        let position = all.iter().position(|known| known.spelling == spelling).unwrap_or_else(|| {
            all.push(Self { spelling, uses: Vec::new(), is_exported: false, corrections: Vec::new() });
            all.len() - 1
        });
        all[position].corrections.extend(corrections);
        &mut all[position]
    }

    fn place(&self) -> Vec<String> {
        self.spelling.iter().flatten().cloned().collect()
    }
}

/// An import that the file has after the edits.
struct Provided<'d> {
    /// The one that it is, or is a copy of.
    like: &'d Import,
    place: Vec<String>,
    /// `None` if it opens the module.
    name: Option<String>,
}

struct Namer<'a, 'd, 'r> {
    draft: &'a mut Draft<'d>,
    release: Option<&'r Release>,
    /// The names that each namespace of the release declares.
    modules: RefCell<HashMap<String, Option<ModuleNames<'r>>>>,
    provided: Vec<Provided<'d>>,
    /// Each bare name of the SDK as it will read, with the module that it has to mean.
    bare_names: Vec<(FileId, String, Vec<String>)>,
    heads: HashSet<Location>,
}

/// `destinations` has a list for each import.
pub fn write<'d>(draft: &mut Draft<'d>, mut destinations: Vec<Vec<Destination<'d>>>, release: Option<&Release>) {
    let uses = draft.uses;
    let heads = uses.references.iter().map(|reference| reference.head).collect();
    let mut namer =
        Namer { draft, release, modules: RefCell::default(), provided: Vec::new(), bare_names: Vec::new(), heads };
    for (import, own) in uses.imports.iter().zip(&mut destinations) {
        // The first gets to keep the import's name.
        let stays = |destination: &Destination| destination.spelling == texts(&import.path);
        own.sort_by_key(|destination| {
            (!destination.is_exported, !stays(destination), usize::MAX - destination.uses.len())
        });
        if let Some(first) = own.first().filter(|first| stays(first)) {
            let name = name_of(import).map(|name| name.text.to_string());
            namer.provided.push(Provided { like: import, place: first.place(), name });
        }
        for destination in own.iter().filter(|_| import.binding == Binding::Open) {
            let named =
                destination.uses.iter().filter_map(|(reference, name)| Some((reference.at.file, name.clone()?)));
            namer.bare_names.extend(named.map(|(file, name)| (file, name, destination.place())));
        }
    }
    let forms = uses.imports.iter().zip(&destinations).map(|(import, own)| match name_of(import) {
        Some(name) => namer.named(import, name, own),
        None => namer.open(import, own),
    });
    let forms = forms.collect_vec();
    let upgrade = release.filter(|_| draft.is_upgrade);
    statements::write(draft, &forms, upgrade);
}

fn name_of(import: &Import) -> Option<&Word> {
    match &import.binding {
        Binding::Named(name) => Some(name),
        Binding::Open => None,
    }
}

impl<'d> Namer<'_, 'd, '_> {
    fn named(&mut self, import: &'d Import, old: &Word, destinations: &[Destination<'d>]) -> Vec<Form> {
        let own_word = words(&import.path).position(|word| word.at == old.at);
        // An alias that only repeats the namespace would mislead once that is another.
        let repeats_namespace =
            import.path.names.is_empty() && import.path.namespace.as_ref().is_some_and(|own| own.text == old.text);
        let has_own_alias = own_word.is_none() && !repeats_namespace;
        let mut forms: Vec<Form> = Vec::new();
        let mut is_old_name_taken = false;
        for destination in destinations {
            let spelling = destination.spelling.clone();
            if spelling == texts(&import.path) && !is_old_name_taken {
                is_old_name_taken = true;
                forms.push(Form { spelling, alias: None });
                continue;
            }
            let place = destination.place();
            // Without an alias, an import is called by its last word.
            let natural = own_word.and_then(|position| spelling[position].clone());
            let natural = natural.or(place.last().cloned()).unwrap_or_default();
            let must_keep_name = !is_old_name_taken && self.must_keep_name(import, old, destination);
            if let Some(name) = self.reusable(import, destination).filter(|_| !must_keep_name) {
                self.rename(import, destination, &name);
                continue;
            }
            let may_keep_name = !is_old_name_taken && (has_own_alias || *old.text == natural || must_keep_name);
            let name = if may_keep_name || is_dotted(import) {
                old.text.to_string()
            } else if self.is_free(import, &natural) {
                natural.clone()
            } else if self.draft.language == Language::Java {
                self.rename(import, destination, &statements::full_name(self.draft, import, &spelling));
                continue;
            } else if is_old_name_taken {
                self.unused_name(import, &place)
            } else {
                old.text.to_string()
            };
            is_old_name_taken |= *old.text == name;
            self.rename(import, destination, &name);
            let is_spelled = !is_dotted(import) && (own_word.is_none() || name != natural);
            forms.push(Form { spelling, alias: is_spelled.then(|| name.clone()) });
            self.provided.push(Provided { like: import, place, name: Some(name) });
        }
        forms
    }

    fn rename(&mut self, import: &Import, destination: &Destination, name: &str) {
        for (reference, _) in destination.uses.iter().filter(|_| !is_dotted(import)) {
            self.draft.replace(reference.head, name);
        }
    }

    /// Whether the name also serves where no edit follows it: in another file, in one of Python's
    /// quoted annotations, or as the key of a shorthand such as `export { network }`.
    fn must_keep_name(&self, import: &Import, name: &Word, destination: &Destination) -> bool {
        let page = self.draft.page(import.statement.file);
        let is_annotation = |at: Location| {
            let is_qualifier =
                page.text[at.end..].strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            let is_class =
                name.text.starts_with(char::is_uppercase) && page.text[at.end..].starts_with(['"', '\'', ']']);
            page.is_in_string(at.start)
                && page.text[..at.start].ends_with(['"', '\'', '['])
                && (is_qualifier || is_class)
        };
        let is_shorthand = |at: Location| {
            page.code_before(at.start).ends_with(['{', ',']) && page.code_after(at.end).starts_with([',', '}'])
        };
        match self.draft.language {
            Language::Java => false,
            _ if destination.is_exported || is_export(page, import) => true,
            Language::Python => page.words(&name.text).any(|at| is_annotation(at) && !self.heads.contains(&at)),
            Language::TypeScript => {
                page.mentions(&name.text).any(|at| !import.statement.contains(at) && is_shorthand(at))
            }
            _ => false,
        }
    }

    fn providers<'s>(
        &'s self,
        import: &'s Import,
        destination: &'s Destination,
    ) -> impl Iterator<Item = &'s Provided<'d>> {
        let page = self.draft.page(import.statement.file);
        let place = destination.place();
        self.provided.iter().filter(move |Provided { like, place: own, .. }| {
            let is_alike = || {
                (like.path.section, like.path.added_package) == (import.path.section, import.path.added_package)
                    && is_dotted(like) == is_dotted(import)
                    && is_global(page, like) == is_global(page, import)
                    && !is_export(page, like)
                    && (!is_type_only(page, like) || is_type_only(page, import))
            };
            // An import inside a function or a condition serves only its neighbours, and a late one only what follows.
            let is_in_scope = || {
                let is_local = matches!(self.draft.language, Language::Python | Language::TypeScript)
                    && page.column(like.statement.start) > 0;
                let is_in_time = destination
                    .uses
                    .iter()
                    .all(|(reference, _)| reference.at.file != page.file || reference.at.start > like.statement.start);
                like.statement == import.statement || (!is_local && is_in_time)
            };
            *own == place && like.statement.file == page.file && is_alike() && is_in_scope()
        })
    }

    /// The name of an import that already leads there, unless a variable may hide it.
    fn reusable(&self, import: &Import, destination: &Destination) -> Option<String> {
        let page = self.draft.page(import.statement.file);
        let is_known = |at: Location| {
            self.heads.contains(&at) || self.draft.uses.imports.iter().any(|import| import.statement.contains(at))
        };
        let is_key = |at: Location| {
            page.code_before(at.start).ends_with(['(', '{', ',']) && page.text[at.end..].starts_with(['=', ':'])
        };
        let mut names = self.providers(import, destination).filter_map(|provided| provided.name.clone());
        names.find(|name| page.mentions(name).all(|at| is_known(at) || is_key(at)))
    }

    fn is_free(&self, import: &Import, name: &str) -> bool {
        let own = self.draft.page(import.statement.file);
        let folder = |page: Page| self.draft.files[page.file.0].path.rsplit_once('/').map(|(folder, _)| folder);
        // What a file of Go declares at its top clashes with the imports of its whole package.
        let is_declared_in = |page: Page| {
            let is_package =
                |at: Location| page.text[at.end..].starts_with('.') || page.text[..at.start].ends_with('/');
            folder(page) == folder(own) && page.mentions(name).any(|at| !is_package(at))
        };
        let is_given = |other: &Provided| other.like.statement.file == own.file && other.name.as_deref() == Some(name);
        let is_taken_elsewhere = match self.draft.language {
            Language::Go => self.draft.pages().any(is_declared_in),
            _ => is_global(own, import) && self.draft.pages().any(|page| page.mentions(name).next().is_some()),
        };
        !is_taken_elsewhere
            && !self.draft.language.is_keyword(name)
            && own.mentions(name).next().is_none()
            && !self.provided.iter().any(is_given)
    }

    /// `azure_dns` for a module and `DnsSkuArgs` for a name in it, with a number if need be.
    fn unused_name(&self, import: &Import, place: &[String]) -> String {
        let last = place.last().map_or("", String::as_str);
        let stem = match self.draft.language {
            _ if last.starts_with(char::is_uppercase) && !import.path.names.is_empty() => capitalized(&place[0]) + last,
            Language::Python => format!("azure_{last}"),
            Language::Go => format!("azure{last}"),
            Language::CSharp => format!("Azure{last}"),
            _ => format!("azure{}", capitalized(last)),
        };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}{number}")));
        names.find(|name| self.is_free(import, name)).unwrap_or(stem)
    }

    /// Opens each destination too, unless that makes a bare name ambiguous. Then its uses get their full names.
    fn open(&mut self, import: &'d Import, destinations: &[Destination<'d>]) -> Vec<Form> {
        let has_full_names = matches!(self.draft.language, Language::CSharp | Language::Java);
        let mut forms = Vec::new();
        for destination in destinations {
            let spelling = destination.spelling.clone();
            let stays = spelling == texts(&import.path);
            if !stays && !has_full_names && destinations.len() > 1 {
                self.draft.declined.extend(&destination.corrections);
            }
            let is_opened = self.providers(import, destination).any(|provided| provided.name.is_none());
            let is_qualified = !stays && !is_opened && has_full_names && self.would_confuse(import, destination);
            for (reference, name) in &destination.uses {
                let Some(name) = name else { continue };
                let is_changed = !stays || self.draft.page(reference.at.file).slice(reference.head) != name;
                if is_qualified
                    || (is_changed && has_full_names && self.is_ambiguous(import, destination, reference, name))
                {
                    let module = statements::full_name(self.draft, import, &spelling);
                    self.draft.replace(reference.head, &format!("{module}.{name}"));
                } else {
                    self.draft.replace(reference.head, name);
                }
            }
            if !stays && !is_opened && !is_qualified {
                self.provided.push(Provided { like: import, place: destination.place(), name: None });
            }
            if stays || (!is_opened && !is_qualified) {
                forms.push(Form { spelling, alias: None });
            }
        }
        forms
    }

    /// Whether the destination declares a bare name that has to mean something else.
    fn would_confuse(&self, import: &Import, destination: &Destination) -> bool {
        let own = self.draft.page(import.statement.file);
        let place = destination.place();
        let sees = |file: FileId| file == own.file || is_global(own, import);
        let of_sdk = self.bare_names.iter().filter(|(file, _, module)| sees(*file) && *module != place);
        // Such as Pulumi's `Config`. What is assigned to is a property.
        let is_foreign = |page: Page, at: Location| {
            let is_imported = || self.draft.uses.imports.iter().any(|import| import.statement.contains(at));
            page.slice(at).starts_with(char::is_uppercase)
                && !self.heads.contains(&at)
                && !page.code_after(at.end).starts_with('=')
                && !is_imported()
        };
        let pages = self.draft.pages().filter(|page| sees(page.file));
        let foreign = pages.flat_map(|page| {
            page.names_in(page.at(0, page.text.len()))
                .filter(move |&at| is_foreign(page, at))
                .map(move |at| page.slice(at))
        });
        let mut names = of_sdk.map(|(_, name, _)| name.as_str()).chain(foreign).unique();
        self.release.is_some() && names.any(|name| self.declares(&place, import.path.section, name))
    }

    /// Whether another module that is open there declares the name too.
    fn is_ambiguous(&self, import: &Import, destination: &Destination, reference: &Reference, name: &str) -> bool {
        self.provided.iter().any(|Provided { like, place, name: own }| {
            let is_seen =
                like.statement.file == reference.at.file || is_global(self.draft.page(like.statement.file), like);
            let is_other = *place != destination.place() || like.path.section != import.path.section;
            own.is_none() && is_seen && is_other && self.declares(place, like.path.section, name)
        })
    }

    fn declares(&self, module: &[String], section: Option<Section>, name: &str) -> bool {
        let (Some(release), [namespace]) = (self.release, module) else { return false };
        let mut modules = self.modules.borrow_mut();
        let names = modules.entry(namespace.clone()).or_insert_with(|| {
            let members = release.members(&namespace.to_ascii_lowercase()).ok()?;
            ModuleNames::new(self.draft.language, release.id().version()?, None, members)
        });
        names.as_ref().is_some_and(|names| matches!(names.look_up(section, &[name]), Lookup::Found(_)))
    }
}

/// C#'s `global using`.
fn is_global(page: Page, import: &Import) -> bool {
    page.slice(import.statement).starts_with("global ")
}

/// TypeScript's `export … from`, which gives the file itself no name.
fn is_export(page: Page, import: &Import) -> bool {
    page.slice(import.statement).starts_with("export")
}

/// TypeScript's `import type`.
fn is_type_only(page: Page, import: &Import) -> bool {
    page.slice(import.statement).starts_with("import type ") || page.slice(import.item).starts_with("type ")
}
