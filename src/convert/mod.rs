//! ARM JSON as a [`Program`].
//!
//! `resources` finds the resources in a `document`, and `evaluate` turns their JSON into [`data`], in which
//! expressions are config, constants or gaps. `choose` picks a member for each. The `writer` then walks
//! the data beside the member's inputs, through `records` and `values`.

mod choose;
mod data;
mod document;
mod evaluate;
mod expression;
mod id;
mod lost;
mod names;
mod parameters;
mod records;
mod resources;
mod secrets;
mod selection;
mod values;
mod wiring;
mod writer;

use std::collections::hash_map::Entry;
use std::fmt;

use anyhow::{Result, bail, ensure};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use crate::schema::text;
use crate::sdk::Language;
use crate::snippet::{Declaration, Program, Subject};
use crate::store::{Release, Store};
use choose::{Choice, Chooser, Target, is_singleton_name};
use data::{Data, Piece};
pub use document::{MAX_BYTES, looks_like_arm};
use lost::Explainer;
use names::Names;
use resources::{ArmResource, Reader};
use secrets::Secrets;
pub use selection::selection_of;
use wiring::Wiring;
use writer::{Writer, Written};

/// What the values are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Program,
    /// For an editor, which has no defaults and no constants, so those are written in place.
    Selections,
}

/// Which API version a resource is written at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Versions {
    Default,
    /// The one that the input states, where the default one would lose a setting.
    KeepWhereNeeded,
}

pub struct Conversion<'a> {
    /// Its remarks are the notes.
    pub program: Program<'a>,
    /// For each declaration, the ID of the resource in Azure, if the input has it.
    pub live_ids: Vec<Option<String>>,
    pub notes: Vec<Note>,
    pub counts: Counts,
}

/// Keys are counted at every level, less those that are null or read-only, or inside a map or a free-form value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub carried: usize,
    /// With all that lies inside them, and all the keys of the resources that are left out.
    pub lost: usize,
    /// The keys whose value is a gap or has one in it. They count as neither carried nor lost.
    pub with_gap: usize,
    pub lost_resources: usize,
    pub gaps: usize,
    /// The resources that [`Versions::KeepWhereNeeded`] would write otherwise.
    pub need_own_version: usize,
}

impl Counts {
    fn lose<'d>(&mut self, values: impl IntoIterator<Item = &'d Data>) {
        for value in values {
            *(if value.is_gap() { &mut self.with_gap } else { &mut self.lost }) += 1;
        }
    }
}

/// Something that the code does not have just as the input has it. It quotes keys and names, and never a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub kind: NoteKind,
    /// The logical name of the resource that it is about.
    pub resource: Option<String>,
    /// Whole sentences.
    pub text: String,
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NoteKind {
    Gap,
    Lost,
    Guess,
    Secret,
    Remark,
}

impl Note {
    fn general(kind: NoteKind, text: String) -> Self {
        Self { kind, resource: None, text }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.resource.iter().try_for_each(|resource| write!(formatter, "{resource}: "))?;
        formatter.write_str(&text::clean_line(&self.text))
    }
}

/// The input has resources, but none that the release is known to have.
#[derive(Debug, thiserror::Error)]
#[error("no resource of release {release} is known to be {}", arm_types.join(" or "))]
pub struct NoKnownType {
    pub release: String,
    pub arm_types: Vec<String>,
    pub has_catalog: bool,
}

/// An ARM resource with the Pulumi resource that it is.
struct Chosen<'a> {
    resource: ArmResource,
    target: Target<'a>,
    /// Pulumi's logical name.
    name: String,
    /// Whether the target was chosen for the sake of the resource's own API version.
    keeps_version: bool,
}

impl Chosen<'_> {
    fn note_on_version(&self) -> Note {
        let version = self.resource.version.iter().join("");
        let how = if self.target.is_generic { ", as the generic resource" } else { "" };
        let text = format!("It stays on API version {version}{how}, so as not to lose a setting.");
        Note { kind: NoteKind::Remark, resource: Some(self.name.clone()), text }
    }
}

/// No error quotes a value of the input.
pub fn convert<'a>(
    store: &'a Store,
    release: &'a Release,
    json: &str,
    language: Language,
    usage: Use,
    versions: Versions,
) -> Result<Conversion<'a>> {
    ensure!(language.is_pulumi(), "ARM JSON is converted only to Pulumi's languages, and {} is none", language.title());
    ensure!(!release.is_catalog(), "Azure's catalog has no Pulumi names; choose a release of the provider");
    let document = document::parse(json)?;
    let Reader { evaluator, resources } = Reader::read(&document)?;
    let (mut secrets, mut notes) = (evaluator.secrets, evaluator.notes);
    let mut counts = Counts::default();
    let mut chooser = Chooser::new(store, release);
    let mut chosen = choose_all(&mut chooser, resources, &mut notes, &mut counts)?;
    let mut explainer = Explainer::new(store, release);
    // Only its place in the schema shows some values to be secrets, and they may have been written before that.
    let (records, wiring, written) = loop {
        let known_secrets = secrets.count();
        give_names(&mut chosen, &secrets);
        let wiring = Wiring::new(&chosen.iter().map(|own| &own.resource).collect_vec());
        let mut writer = Writer {
            release,
            language,
            usage,
            chosen: &chosen,
            secrets: &mut secrets,
            explainer: &mut explainer,
            keys: evaluator.keys.clone(),
            wiring,
            own: 0,
            written: Written::after(counts),
        };
        let (records, wiring, mut written) = (writer.write()?, writer.wiring, writer.written);
        for &position in &written.need_own_version {
            let own = &mut chosen[position];
            let Some(target) = chooser.at_own_version(&own.target, &own.resource, language)? else { continue };
            written.counts.need_own_version += 1;
            if versions == Versions::KeepWhereNeeded {
                (own.target, own.keeps_version) = (target, true);
            }
        }
        if secrets.count() == known_secrets && (versions == Versions::Default || written.counts.need_own_version == 0) {
            break (records, wiring, written);
        }
    };
    let mut subjects = HashMap::default();
    let mut declarations = Vec::new();
    for (position, (own, inputs)) in chosen.iter().zip(records).enumerate() {
        let Target { member, version, .. } = own.target;
        notes.extend(own.keeps_version.then(|| own.note_on_version()));
        let subject = match subjects.entry((member.token(), version)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(Subject::new(store, release, member, version, language)?),
        };
        let mut declaration = Declaration::new(subject.clone(), own.name.clone(), inputs);
        let referred_to: HashSet<_> = declaration.dependencies().collect();
        declaration.depends_on =
            wiring.needs(position).iter().copied().filter(|other| !referred_to.contains(other)).collect();
        declarations.push(declaration);
    }
    let notes = notes.into_iter().chain(written.notes).unique().sorted_by_key(|note| note.kind).collect_vec();
    let mut program = Program::new(declarations);
    let how_to_add = program.declarations.iter().flat_map(|declaration| declaration.subject.remarks());
    program.remarks = how_to_add.cloned().chain(notes.iter().map(Note::to_string)).collect();
    program.defaults = written.defaults;
    program.constants = written.constants;
    let live_ids = chosen.into_iter().map(|own| own.resource.live_id.filter(|id| !secrets.is_in(id))).collect();
    Ok(Conversion { program, live_ids, notes, counts: written.counts })
}

fn choose_all<'a>(
    chooser: &mut Chooser<'a>,
    resources: Vec<ArmResource>,
    notes: &mut Vec<Note>,
    counts: &mut Counts,
) -> Result<Vec<Chosen<'a>>> {
    let Chooser { store, release, .. } = *chooser;
    let mut chosen = Vec::new();
    let mut unknown = Vec::new();
    for resource in resources {
        let arm_type = &resource.id.arm_type;
        let Some(Choice { target, rival }) = chooser.choose(&resource)? else {
            counts.lose(resource.body.values());
            counts.lost_resources += 1;
            unknown.push(text::clean_line(arm_type).into_owned());
            continue;
        };
        let doubt = match rival {
            _ if target.is_generic => Some("the generic resource, since no other is known to stand for it".to_owned()),
            _ if target.is_guess => Some("judging by names alone".to_owned()),
            rival => rival.map(|rival| format!("though {} fits as well", rival.token().short())),
        };
        let token = target.member.token().short();
        notes.extend(
            doubt.map(|doubt| Note::general(NoteKind::Guess, format!("{arm_type} is taken to be {token}, {doubt}."))),
        );
        chosen.push(Chosen { resource, target, name: String::new(), keeps_version: false });
    }
    if chosen.is_empty() {
        let has_catalog = crate::arm::readable_catalog(store).is_some();
        bail!(NoKnownType {
            release: release.to_string(),
            arm_types: unknown.into_iter().unique().collect(),
            has_catalog
        });
    }
    for (count, arm_type) in unknown.into_iter().sorted().dedup_with_count() {
        let text =
            format!("{arm_type} is left out ({count}): no resource of release {release} is known to stand for it.");
        notes.push(Note::general(NoteKind::Lost, text));
    }
    Ok(chosen)
}

/// A resource's name in Azure if that is known, else its symbol, else the words of its parameter or its type.
fn give_names(chosen: &mut [Chosen], secrets: &Secrets) {
    const LONGEST: usize = 80;
    let mut names = Names::default();
    for Chosen { resource, target, name, .. } in chosen {
        let own = resource.id.names.last().cloned().unwrap_or_default();
        let in_azure = secrets.readable(&own).filter(|name| !is_singleton_name(name));
        let parameter = match own.pieces() {
            [Piece::Config { key, .. }] => Some(key.trim_end_matches("Name").to_owned()),
            _ => None,
        };
        let is_legal = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let stems = [in_azure, resource.symbol.clone(), parameter].into_iter().flatten();
        let stem = stems
            .map(|stem| stem.replace(|c| !is_legal(c), "-"))
            .find(|stem| stem.len() <= LONGEST && stem.contains(char::is_alphanumeric));
        *name = names.fresh(&stem.unwrap_or_else(|| heck::ToLowerCamelCase::to_lower_camel_case(target.member.name())));
    }
}
