//! What code creates this resource?

use anyhow::{Result, ensure};
use foldhash::HashSet;
use itertools::Itertools;

use super::Query;
use super::member::Description;
use crate::schema::tree::{self, Node};
use crate::schema::{ApiVersion, Member, Shape, Side, Type, TypeKey, join_path};
pub use crate::sdk::Language;
pub use crate::snippet::{Draft, Selection, SnippetError, Subject};
use crate::store::Release;

/// What a snippet has beyond the required inputs. Each request is `PATH` or `PATH=VALUE`.
#[derive(Clone, Debug, Default)]
pub struct SnippetRequest {
    pub with: Vec<String>,
    /// Whether to add every input.
    pub all: bool,
    /// One property to write instead of a program.
    pub only: Option<String>,
}

/// A written snippet, and which inputs are in it.
pub struct Snippet<'a> {
    pub code: String,
    /// Upstream's, in the same language.
    pub examples: Result<String>,
    pub subject: Subject<'a>,
    /// The path of each property, and of each union together with its chosen variant.
    included: HashSet<(String, Option<TypeKey>)>,
}

/// An enum value, a variant or a boolean, with the selection that results from choosing it.
pub struct ValueToChoose<'a> {
    pub name: String,
    pub description: Option<&'a str>,
    pub selection: Selection,
}

impl<'a> Query<'a> {
    /// What the snippets of `member` are written from, for a program that uses `release`. A front
    /// end that changes the [`Selection`] key by key keeps this, and asks it for a [`Draft`] each time.
    pub fn snippet_subject(
        self,
        release: &'a Release,
        member: Member<'a>,
        version: Option<ApiVersion>,
        language: Language,
    ) -> Result<Subject<'a>> {
        Subject::new(self.store, release, member, version, language)
    }

    /// The code, which ends in a line feed.
    pub fn snippet(self, subject: &Subject, request: &SnippetRequest) -> Result<String> {
        let requests = request.with.iter().chain(&request.only).cloned().collect_vec();
        let start = if request.all { Selection::all() } else { Selection::default() };
        let selection = subject.select(start, &requests)?;
        match &request.only {
            Some(only) => subject.property(&selection, &subject.path_of(only)?),
            None => Ok(subject.draft(&selection)?.code()),
        }
    }

    /// Upstream's examples, each below its title as a comment.
    pub fn examples(self, release: &Release, member: Member, language: Language) -> Result<String> {
        ensure!(language.is_pulumi(), "upstream's examples are Pulumi programs, so none is in {}", language.title());
        let missing = || SnippetError::NoExample { release: release.id().clone(), member: member.token(), language };
        Ok(crate::snippet::examples_code(member, language).ok_or_else(missing)?)
    }

    /// The `pulumi import` line of a resource.
    pub fn import_line(self, release: &Release, member: Member) -> Result<String> {
        let missing = || SnippetError::NoImportId { release: release.id().clone(), member: member.token() };
        Ok(crate::snippet::import_line(member).ok_or_else(missing)?)
    }

    /// The code for a selection, with what a front end needs in order to change the selection.
    pub fn draft_snippet(self, at: &Description<'a>, language: Language, selection: &Selection) -> Result<Snippet<'a>> {
        let subject = self.snippet_subject(at.release, at.member, at.other_version(), language)?;
        let draft = subject.draft(selection)?;
        let mut included = HashSet::default();
        gather_included(&draft, subject.shape().side(Side::Input), "", &mut included);
        let code = draft.code();
        Ok(Snippet { code, examples: self.examples(at.release, at.member, language), subject, included })
    }
}

/// The catalog has no Pulumi names, and so only its own languages.
fn can_write(release: &Release, language: Language) -> bool {
    !(release.is_catalog() && language.is_pulumi())
}

/// The preferred language, or else the first that the release can be written in.
pub fn language_for(release: &Release, preferred: Option<Language>) -> Language {
    preferred.into_iter().chain(Language::ALL).find(|&language| can_write(release, language)).unwrap_or(Language::Bicep)
}

/// The next language that the release can be written in, or the first again.
pub fn language_after(release: &Release, current: Language) -> Language {
    let mut later = Language::ALL.into_iter().skip_while(|&language| language != current).skip(1);
    language_for(release, later.find(|&language| can_write(release, language)))
}

fn gather_included(draft: &Draft, ty: Type, parent: &str, found: &mut HashSet<(String, Option<TypeKey>)>) {
    for node in tree::children(ty) {
        let path = match node {
            Node::Property(property) => Some(join_path(parent, property.name())).filter(|path| draft.includes(path)),
            Node::Variant(variant) => draft.includes_variant(parent, variant.object).then(|| parent.to_owned()),
        };
        if let Some(path) = path {
            gather_included(draft, node.ty(), &path, found);
            found.insert((path, variant_of(&node)));
        }
    }
}

fn variant_of(node: &Node) -> Option<TypeKey> {
    matches!(node, Node::Variant(_)).then(|| node.ty().key())
}

impl Snippet<'_> {
    /// Whether the node at the end of this way down is in the code.
    pub fn includes(&self, trail: &[Node]) -> bool {
        tree::paths_along(trail).all(|(path, node)| self.included.contains(&(path, variant_of(node))))
    }
}

/// The selection with the end of `trail` ticked, and each variant on the way to it chosen.
pub fn with_ticked(selection: &Selection, trail: &[Node]) -> Selection {
    let mut selection = selection.clone();
    for (path, node) in tree::paths_along(trail) {
        match node {
            Node::Property(_) => selection.tick(&path),
            Node::Variant(variant) => selection.choose_variant(&path, &variant.label()),
        }
    }
    selection
}

/// What the property at the end of `trail` can be set to, where that is a list.
pub fn values_to_choose<'a>(selection: &Selection, trail: &[Node<'a>]) -> Vec<ValueToChoose<'a>> {
    let Some((path, Node::Property(property))) = tree::paths_along(trail).last() else { return Vec::new() };
    if property.constant().is_some() {
        return Vec::new();
    }
    let ticked = with_ticked(selection, trail);
    let offer = |name: String, description, choose: fn(&mut Selection, &str, &str)| {
        let mut selection = ticked.clone();
        choose(&mut selection, &path, &name);
        ValueToChoose { name, description, selection }
    };
    let ty = property.ty();
    let values = ty.enum_values().into_iter();
    let mut offers = values
        .map(|value| offer(value.value().to_string(), value.description(), Selection::choose_value))
        .collect_vec();
    if ty.objects().len() > 1 {
        let variants = ty.variants().into_iter();
        offers.extend(
            variants.map(|variant| offer(variant.label(), variant.object.description(), Selection::choose_variant)),
        );
    } else if matches!(ty.shape(), Shape::Boolean) {
        offers.extend([true, false].map(|value| offer(value.to_string(), None, Selection::choose_value)));
    }
    offers
}
