//! Makes each reference lead to its target.
//!
//! Each word of a reference stands in one of three places. In
//!
//! ```text
//! import * as db from "@pulumi/azure-native/documentdb";
//! const cosmos = db;
//! new cosmos.DatabaseAccount(…);
//! ```
//!
//! `DatabaseAccount` is *at the use*, where it is simply respelled. For `db`, the word `documentdb` is
//! *in its import*, which [`imports`] rewrites. For `cosmos.DatabaseAccount` that word is *borrowed*
//! from `db`, and can change only if all who borrow it agree.

use foldhash::HashMap;
use itertools::Itertools;

use super::draft::Draft;
use super::imports::{self, Destination};
use crate::check::program::{Correction, Target};
use crate::schema::ApiVersion;
use crate::source::{Binding, Import, ImportId, Location, Reference, ReferenceId, SdkPath, Uses, Word};
use crate::store::Release;

/// A new text for each of a path's [`words`]. A version that goes has none.
pub type Spelling = Vec<Option<String>>;

/// The namespace, the version and the names, as far as the path has them.
pub fn words(path: &SdkPath) -> impl Iterator<Item = &Word> + Clone {
    path.namespace.iter().chain(&path.version).chain(&path.names)
}

pub fn texts(path: &SdkPath) -> Spelling {
    words(path).map(|word| Some(word.text.to_string())).collect()
}

/// `None` if the target needs a word that the path lacks, or another package.
fn spelling(path: &SdkPath, target: &Target) -> Option<Spelling> {
    let namespace = path.namespace.as_ref()?;
    let version = path.version.as_ref().and_then(|word| ApiVersion::parse(&word.text.to_ascii_lowercase()));
    let fits = match path.added_package {
        Some(added) => target.version == Some(added) && *namespace.text == target.namespace,
        None => target.version.is_none() || target.version == version,
    };
    let version = path.version.as_ref().map(|word| target.version.map(|_| word.text.to_string()));
    let names = target.names.iter().cloned().map(Some);
    let all = [Some(target.namespace.clone())].into_iter().chain(version).chain(names);
    (fits && target.names.len() == path.names.len()).then(|| all.collect())
}

/// What one reference has to become.
struct Wish<'d> {
    spelling: Spelling,
    /// The corrections that it serves: its own, or those of the references that borrow from it.
    corrections: Vec<&'d Correction>,
}

type Wishes<'d> = HashMap<ReferenceId, Wish<'d>>;

pub fn write<'d>(draft: &mut Draft<'d>, release: Option<&Release>) {
    let uses = draft.uses;
    let mut wishes = Wishes::default();
    let mut destinations: Vec<Vec<Destination>> = uses.imports.iter().map(|_| Vec::new()).collect();
    for correction in draft.corrections.clone() {
        let Correction::Reference(id, target) = correction else { continue };
        let is_understood =
            words(&uses[*id].path).map(|word| word.at).chain([uses[*id].at]).all(|at| draft.is_understood(at.file));
        let Some(spelling) = spelling(&uses[*id].path, target).filter(|_| is_understood) else {
            draft.declined.insert(correction);
            continue;
        };
        if let Some(rival) = wishes.insert(*id, Wish { spelling, corrections: vec![correction] }) {
            draft.declined.extend(rival.corrections.into_iter().chain([correction]));
        }
    }
    let live = (0..uses.references.len()).map(ReferenceId).filter(|&id| !draft.is_removed(uses[id].at)).collect_vec();
    let lent = lend(draft, &live, &mut wishes);
    for (id, wish) in lent {
        Destination::of(&mut destinations[id.0], wish.spelling, &wish.corrections).is_exported = true;
    }
    let dotted = (0..uses.imports.len()).map(ImportId).filter(|&id| is_dotted(&uses[id])).collect_vec();
    for &id in &live {
        let reference = &uses[id];
        let wish =
            wishes.remove(&id).unwrap_or_else(|| Wish { spelling: texts(&reference.path), corrections: Vec::new() });
        respell_at_use(draft, reference, &wish.spelling);
        let spelled_out = dotted.iter().copied().filter(|&import| spells_out(reference, &uses[import]));
        for import in own_import(uses, reference).into_iter().chain(spelled_out) {
            let depth = words(&uses[import].path).count();
            let destination =
                Destination::of(&mut destinations[import.0], wish.spelling[..depth].to_vec(), &wish.corrections);
            destination.uses.push((reference, wish.spelling.get(depth).cloned().flatten()));
        }
    }
    add_unused(draft, &mut destinations);
    imports::write(draft, destinations, release);
}

/// Says where each import without a use leads. One that is left with no destination is dropped.
fn add_unused<'d>(draft: &mut Draft<'d>, destinations: &mut [Vec<Destination<'d>>]) {
    let uses = draft.uses;
    let mut is_dropped = vec![false; destinations.len()];
    for import in uses.references.iter().filter_map(|reference| own_import(uses, reference)) {
        is_dropped[import.0] = draft.is_understood(uses[import].statement.file);
    }
    for correction in draft.corrections.clone() {
        let Correction::UnusedImport(id, target) = correction else { continue };
        let spelling = target.as_ref().map(|target| spelling(&uses[*id].path, target));
        if spelling == Some(None) || !draft.is_understood(uses[*id].statement.file) {
            draft.declined.insert(correction);
        } else if let Some(spelling) = spelling.flatten().filter(|_| destinations[id.0].is_empty()) {
            Destination::of(&mut destinations[id.0], spelling, &[correction]);
        }
        is_dropped[id.0] = true;
    }
    for ((import, own), is_dropped) in uses.imports.iter().zip(destinations).zip(is_dropped) {
        if own.is_empty() && !is_dropped {
            Destination::of(own, texts(&import.path), &[]);
        }
    }
}

/// Python's `import pulumi_azure_native.network`, whose uses spell the module out again.
pub fn is_dotted(import: &Import) -> bool {
    let is_package =
        |name: &Word| import.path.namespace.as_ref().is_some_and(|namespace| name.at.end + 1 == namespace.at.start);
    matches!(&import.binding, Binding::Named(name) if is_package(name))
}

fn spells_out(reference: &Reference, dotted: &Import) -> bool {
    reference.at.file == dotted.statement.file
        && reference.path.namespace.as_ref().is_some_and(|namespace| reference.at.contains(namespace.at))
        && texts(&reference.path).starts_with(&texts(&dotted.path))
}

fn starts_with(path: &SdkPath, start: &SdkPath) -> bool {
    let mut own = words(path);
    words(start).all(|word| own.next().is_some_and(|own| own.at == word.at))
}

/// The import that has the first words of a reference.
fn own_import(uses: &Uses, reference: &Reference) -> Option<ImportId> {
    reference.import.filter(|&import| starts_with(&reference.path, &uses[import].path))
}

fn owns(uses: &Uses, reference: &Reference, word: &Word) -> bool {
    let is_imported = |import: ImportId| words(&uses[import].path).any(|own| own.at == word.at);
    reference.at.contains(word.at) || own_import(uses, reference).is_some_and(is_imported)
}

/// Passes the wishes for borrowed words on to the references that lend them. Where only an import
/// lends a word, as to another file that imports the name from this one, that import's wish is returned.
fn lend<'d>(draft: &mut Draft<'d>, live: &[ReferenceId], wishes: &mut Wishes<'d>) -> HashMap<ImportId, Wish<'d>> {
    let uses = draft.uses;
    let mut borrowers: HashMap<Location, Vec<ReferenceId>> = HashMap::default();
    let mut owners: HashMap<Location, Vec<ReferenceId>> = HashMap::default();
    for &id in live {
        for word in words(&uses[id].path) {
            let role = if owns(uses, &uses[id], word) { &mut owners } else { &mut borrowers };
            role.entry(word.at).or_default().push(id);
        }
    }
    let mut of_imports: HashMap<ImportId, Wish> = HashMap::default();
    for (at, borrowers) in borrowers.into_iter().sorted() {
        let path = &uses[borrowers[0]].path;
        let Some((position, word)) = words(path).find_position(|word| word.at == at) else { continue };
        let old = Some(word.text.to_string());
        let leads_to_borrower =
            |owner: &ReferenceId| borrowers.iter().any(|&id| starts_with(&uses[id].path, &uses[*owner].path));
        let lenders = owners.remove(&at).into_iter().flatten().filter(leads_to_borrower).collect_vec();
        // A module that is only passed on has no say.
        let voters =
            borrowers.iter().chain(&lenders).filter(|id| wishes.contains_key(id) || !uses[**id].path.names.is_empty());
        let votes = voters.map(|id| match wishes.get(id) {
            Some(wish) if wish.spelling[position] != old => (wish.spelling[position].clone(), wish.corrections.clone()),
            _ => (old.clone(), Vec::new()),
        });
        let (votes, corrections): (Vec<_>, Vec<_>) = votes.unzip();
        let corrections = corrections.concat();
        let is_far = borrowers.iter().any(|&id| uses[id].at.file != at.file);
        let has_word = |&id: &ImportId| {
            words(&uses[id].path).any(|own| own.at == at)
                && borrowers.iter().any(|&borrower| starts_with(&uses[borrower].path, &uses[id].path))
        };
        let imports = (0..uses.imports.len())
            .map(ImportId)
            .filter(|id| (lenders.is_empty() || is_far) && has_word(id))
            .collect_vec();
        let agreed = votes.into_iter().all_equal_value().ok().filter(|_| !lenders.is_empty() || !imports.is_empty());
        if agreed.is_none() {
            draft.declined.extend(&corrections);
        }
        let grant = |wish: &mut Wish<'d>| {
            wish.spelling[position] = agreed.clone().unwrap_or(old.clone());
            wish.corrections.extend(&corrections);
        };
        let unchanged = |path| Wish { spelling: texts(path), corrections: Vec::new() };
        for id in lenders.into_iter().filter(|_| !corrections.is_empty()) {
            grant(wishes.entry(id).or_insert_with(|| unchanged(&uses[id].path)));
        }
        imports.into_iter().for_each(|id| grant(of_imports.entry(id).or_insert_with(|| unchanged(&uses[id].path))));
    }
    of_imports
}

/// The first word of a name from an open import is left to [`imports`], which may have to qualify it.
fn respell_at_use(draft: &mut Draft, reference: &Reference, spelling: &Spelling) {
    let page = draft.page(reference.at.file);
    let is_opened = own_import(draft.uses, reference).is_some_and(|import| draft.uses[import].binding == Binding::Open);
    let at_use = words(&reference.path).zip(spelling).filter(|(word, _)| reference.at.contains(word.at));
    for (word, text) in at_use.filter(|(word, _)| !is_opened || word.at != reference.head) {
        match text {
            Some(text) => draft.replace(word.at, text),
            None => draft.replace(page.at(page.code_before(word.at.start).len().saturating_sub(1), word.at.end), ""),
        }
    }
}
