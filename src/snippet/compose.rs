//! Wires several resources and functions into one program.

use anyhow::{Result, bail, ensure};
use heck::ToLowerCamelCase;
use itertools::Itertools;

use super::build::{Links, build};
use super::generic::PARENT_PATH;
use super::parents::{GROUP_NAME, parents};
use super::starter::member_in;
use super::template::{OutputName, Owner, Piece, Template};
use super::value::{Access, Dynamic, Node, Reference, Value};
use super::{
    Declaration, Export, Program, Selection, Setting, Starter, Subject, export, placeholder, reference, variable,
};
use crate::arm;
use crate::schema::{Kind, Member, Token, text};

pub const MAX_DECLARATIONS: usize = 200;
/// The logical name of a lone resource. Pulumi makes the Azure name from it, so it is short and has
/// only the characters that every Azure service accepts.
pub const LOGICAL_NAME: &str = "example";
/// A storage account's name has at most 24 characters, of which Pulumi adds 8.
const LONGEST_MADE_NAME: usize = 14;

/// What becomes of a resource that another needs, and that is not among the drafts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Placeholders,
    Added,
}

/// A resource or a function call, before it is wired to others.
#[derive(Clone)]
pub struct Draft<'a> {
    pub subject: Subject<'a>,
    /// The logical name. Without one it is the starter's, or made from the member's.
    pub name: Option<String>,
    pub selection: Selection,
    /// The logical names of the resources that it must wait for. One that the program lacks is passed over.
    pub after: Vec<String>,
    /// What the selection began from. Its notes, name and result still count.
    starter: Option<Starter>,
    is_minimal: bool,
}

impl<'a> Draft<'a> {
    pub fn new(subject: Subject<'a>, starter: Option<Starter>) -> Self {
        let selection = starter.as_ref().map(|starter| starter.selection.clone()).unwrap_or_default();
        Self { subject, name: None, selection, after: Vec::new(), starter, is_minimal: false }
    }

    /// Only the required inputs, with no remark on that and no export.
    pub fn minimal(subject: Subject<'a>) -> Self {
        Self { is_minimal: true, ..Self::new(subject, None) }
    }

    fn member(&self) -> Member<'a> {
        self.subject.named
    }

    fn starter_name(&self) -> Option<&str> {
        self.starter.as_ref().map(|starter| starter.name)
    }
}

/// The program has the drafts' declarations in the same positions, and then those that were added.
pub fn compose<'a>(drafts: Vec<Draft<'a>>, needs: Needs) -> Result<Program<'a>> {
    let Some(first) = drafts.first() else { bail!("a snippet needs a resource or a function") };
    let is_lone = drafts.len() == 1 && needs == Needs::Placeholders;
    let language = first.subject.language;
    ensure!(
        is_lone || language.is_pulumi(),
        "{} snippets have one resource each; several are wired only in Pulumi's languages",
        language.title()
    );
    let names = drafts.iter().filter_map(|draft| draft.name.as_deref());
    ensure!(names.clone().all(|name| !name.is_empty()), "a logical name cannot be empty");
    if let Some(name) = names.duplicates().next() {
        bail!("two resources have the name {name:?}; give each its own");
    }
    let mut composer = Composer {
        given: drafts.len(),
        drafts,
        needs,
        is_lone,
        links: Vec::new(),
        awaited: Vec::new(),
        remarks: Vec::new(),
    };
    (0..composer.given).for_each(|own| composer.give_name(own));
    // What starters refer to is added first, so that a parent is the one with the starter that they ask for.
    let mut placed = 0;
    while placed < composer.drafts.len() {
        if composer.links.len() < composer.drafts.len() {
            composer.link_references()?;
        } else {
            composer.link_parents(placed)?;
            placed += 1;
        }
    }
    composer.finish()
}

struct Composer<'a> {
    drafts: Vec<Draft<'a>>,
    /// How many of the drafts were asked for. The others were added.
    given: usize,
    needs: Needs,
    is_lone: bool,
    /// For each draft, the outputs in its selection that the program has.
    links: Vec<Links<'a>>,
    /// For each draft, the others that it must wait for.
    awaited: Vec<Vec<usize>>,
    remarks: Vec<String>,
}

impl<'a> Composer<'a> {
    fn name(&self, own: usize) -> &str {
        self.drafts[own].name.as_deref().unwrap_or_default()
    }

    fn named(&self, name: &str) -> Option<usize> {
        (0..self.drafts.len()).find(|&other| self.name(other) == name)
    }

    fn give_name(&mut self, own: usize) {
        let draft = &self.drafts[own];
        let stem = match draft.starter.as_ref().and_then(|starter| starter.logical_name) {
            _ if draft.name.is_some() => return,
            Some(name) => name.to_owned(),
            None if draft.member().kind() == Kind::Function => variable::noun(draft.member()).to_lower_camel_case(),
            None if self.is_lone => LOGICAL_NAME.to_owned(),
            None => variable::short_noun(draft.member(), LONGEST_MADE_NAME),
        };
        let name = variable::unused(&stem, |name| self.named(name).is_some());
        self.drafts[own].name = Some(name);
    }

    fn remark(&mut self, own: usize, remark: &str) {
        let remark = if self.is_lone { remark.to_owned() } else { format!("{}: {remark}", self.name(own)) };
        self.remarks.push(remark);
    }

    /// The other drafts of a member, the nearest before `own` first.
    fn others(&self, own: usize, member: Member) -> Vec<usize> {
        let token = member.token().unversioned();
        let (before, after) = if own < self.given { (0..own, own + 1) } else { (0..0, 0) };
        let positions = before.rev().chain(after..self.drafts.len());
        positions.filter(|&other| other != own && self.drafts[other].member().token().unversioned() == token).collect()
    }

    fn add(&mut self, beside: usize, member: Member<'a>, starter: Option<&str>) -> Result<usize> {
        ensure!(
            self.drafts.len() < MAX_DECLARATIONS,
            "a program has at most {MAX_DECLARATIONS} resources and functions"
        );
        let subject = self.drafts[beside].subject.beside(member)?;
        let draft = if self.drafts[beside].is_minimal {
            Draft::minimal(subject)
        } else {
            let starter = subject.starter_for(starter.unwrap_or_default())?;
            Draft::new(subject, starter)
        };
        self.drafts.push(draft);
        self.give_name(self.drafts.len() - 1);
        Ok(self.drafts.len() - 1)
    }

    /// Links the references of the first draft that has none linked yet.
    fn link_references(&mut self) -> Result<()> {
        let own = self.links.len();
        let mut links = Links::default();
        for output in self.drafts[own].selection.templates().flat_map(Template::outputs).unique().cloned().collect_vec()
        {
            let Some(declaration) = self.owner(own, &output.owner)? else {
                self.remark(own, &format!("It needs {}, which a placeholder stands for.", output.owner));
                continue;
            };
            match reference::accesses(self.drafts[declaration].subject.referent(), &output.path) {
                Ok(accesses) => links.extend([(output, Reference { declaration, accesses })]),
                Err(error) if matches!(output.owner, Owner::Named(_)) => return Err(error),
                Err(error) => self.remark(own, &format!("A placeholder stands for an output, since {error}.")),
            }
        }
        self.links.push(links);
        let Starter { companions, awaited, .. } = self.drafts[own].starter.clone().unwrap_or_default();
        let mut awaited = self.associates(own, &awaited)?;
        awaited.extend(self.drafts[own].after.iter().filter_map(|name| self.named(name)));
        self.awaited.push(awaited);
        self.associates(own, &companions).map(drop)
    }

    /// The drafts that a starter names without referring to them, which are added if needs are. One that
    /// the release lacks, or whose starter does not hold there, is passed over.
    fn associates(&mut self, own: usize, owners: &[Owner]) -> Result<Vec<usize>> {
        let subject = self.drafts[own].subject.clone();
        let mut found = Vec::new();
        for owner in owners {
            if !self.is_lone
                && let Owner::Member { token, starter: name } = owner
                && let Some(member) = member_in(subject.store, subject.release, token)?
                && subject
                    .beside(member)?
                    .starters()?
                    .iter()
                    .any(|held| name.as_ref().is_none_or(|name| held.name == name))
            {
                found.extend(self.owner(own, owner)?);
            }
        }
        Ok(found)
    }

    fn owner(&mut self, own: usize, owner: &Owner) -> Result<Option<usize>> {
        let subject = &self.drafts[own].subject;
        let (token, starter) = match owner {
            Owner::Member { token, starter } => (token, starter.as_deref()),
            Owner::Named(name) => match self.named(name) {
                None => bail!(
                    "nothing in the program has the name {name:?}; it has {}",
                    (0..self.given).map(|other| self.name(other)).join(", ")
                ),
                found => return Ok(found),
            },
        };
        // Only a function can be added to a lone resource, and looking for anything else would load its module.
        if !subject.language.is_pulumi() || (self.is_lone && token.name.starts_with(char::is_uppercase)) {
            return Ok(None);
        }
        let Some(member) = member_in(subject.store, subject.release, token)? else { return Ok(None) };
        let wanted = subject.beside(member)?.starter_for(starter.unwrap_or_default())?.map(|starter| starter.name);
        let others = self.others(own, member);
        // One that the user named goes before one that was added, unless it has another starter than is asked for.
        let has_starter = |other: usize| self.drafts[other].starter_name() == wanted;
        let will_do = |other: usize| other < self.given && (starter.is_none() || self.drafts[other].starter.is_none());
        let fitting = others.into_iter().filter(|&other| has_starter(other) || will_do(other));
        if let Some(found) = fitting.min_by_key(|&other| (other >= self.given, !has_starter(other))) {
            return Ok(Some(found));
        }
        // A call that needs no arguments, such as for the tenant's ID, creates nothing.
        let is_free = member.kind() == Kind::Function && !member.inputs().properties().any(|input| input.is_required());
        (self.needs == Needs::Added || is_free).then(|| self.add(own, member, starter)).transpose()
    }

    /// Links the resource group, the location and the names of parents, unless they are set.
    fn link_parents(&mut self, own: usize) -> Result<()> {
        if self.is_lone {
            return Ok(());
        }
        let Subject { store, release, named, .. } = self.drafts[own].subject;
        let group = release.default_member("resources", "ResourceGroup")?;
        if let Some(group) =
            group.filter(|group| group.token() != named.token().unversioned() && self.is_open(own, GROUP_NAME))
            && let Some(group) = self.parent(own, &[group])?
        {
            self.link(own, GROUP_NAME, group, "name");
            self.link(own, "location", group, "location");
        }
        if self.drafts[own].subject.is_generic() {
            return self.link_parent_path(own);
        }
        for parent in parents(store, release, named)? {
            let input = &parent.input;
            if !self.is_open(own, input) {
                continue;
            }
            let candidates: Vec<_> =
                parent.candidates.iter().map(|token| release.member(token)).flatten_ok().try_collect()?;
            match self.parent(own, &candidates)? {
                Some(found) => {
                    self.link(own, input, found, "name");
                    if !parent.is_certain {
                        self.remark(
                            own,
                            &format!(
                                "{input} is taken to be the name of {}, judging by names alone.",
                                self.name(found)
                            ),
                        );
                    }
                }
                None if self.needs == Needs::Added => {
                    let candidates = parent.candidates.iter().map(Token::short).join(" or ");
                    self.remark(own, &format!("{input} may be the name of {candidates}, so neither is added."));
                }
                None => {}
            }
        }
        Ok(())
    }

    /// The generic resource has the names of all its ancestors in one input.
    fn link_parent_path(&mut self, own: usize) -> Result<()> {
        let subject = self.drafts[own].subject.clone();
        let Some(generic) = subject.generic().filter(|_| self.is_open(own, PARENT_PATH)) else { return Ok(()) };
        let mut pieces = Vec::new();
        for (text, ancestor) in generic.parent_path() {
            pieces.push(Piece::Text(text));
            let Some(ancestor) = ancestor else { continue };
            let mut output = None;
            if ancestor.name.starts_with('<') {
                let mut candidates = arm::resources_of(subject.store, subject.release, &ancestor.arm_type)?;
                let is_ancestor =
                    |draft: &&Draft| draft.member().token().unversioned().to_string() == ancestor.arm_type;
                candidates.extend(self.drafts.iter().find(is_ancestor).map(Draft::member));
                output = self.parent(own, &candidates)?.and_then(|parent| self.linked_output(own, parent, "name"));
            }
            pieces.push(output.map_or_else(|| Piece::Text(ancestor.name.clone()), Piece::Output));
        }
        if pieces.iter().any(|piece| matches!(piece, Piece::Output(_))) {
            self.drafts[own].selection.set(PARENT_PATH, Setting::Template(Template(pieces)));
        }
        Ok(())
    }

    fn parent(&mut self, own: usize, candidates: &[Member<'a>]) -> Result<Option<usize>> {
        match (candidates.iter().find_map(|&member| self.others(own, member).first().copied()), candidates) {
            (None, &[only]) if self.needs == Needs::Added => self.add(own, only, None).map(Some),
            (found, _) => Ok(found),
        }
    }

    /// Whether an input is in the snippet with no value of its own.
    fn is_open(&self, own: usize, input: &str) -> bool {
        let Draft { subject, selection, .. } = &self.drafts[own];
        let is_in = subject
            .shape()
            .inputs()
            .find(input)
            .iter()
            .any(|own| own.is_required() || selection.is_ticked(input) || selection.is_all());
        let is_placing = subject.placing_inputs().any(|own| own.name() == input);
        (is_in || is_placing) && selection.setting(input).is_none()
    }

    fn link(&mut self, own: usize, input: &str, declaration: usize, path: &str) {
        if self.is_open(own, input)
            && let Some(output) = self.linked_output(own, declaration, path)
        {
            self.drafts[own].selection.set(input, Setting::Template(Template(vec![Piece::Output(output)])));
        }
    }

    /// Lets a draft refer to an output of another, if that has it.
    fn linked_output(&mut self, own: usize, declaration: usize, path: &str) -> Option<OutputName> {
        let accesses = reference::accesses(self.drafts[declaration].subject.referent(), path).ok()?;
        let output = OutputName { owner: Owner::Named(self.name(declaration).to_owned()), path: path.to_owned() };
        self.links[own].insert(output.clone(), Reference { declaration, accesses });
        Some(output)
    }

    fn finish(mut self) -> Result<Program<'a>> {
        let about_links = std::mem::take(&mut self.remarks);
        let templates = self.drafts.iter().flat_map(|draft| draft.selection.templates());
        let mut config_keys = templates.flat_map(Template::config_keys).map(str::to_owned).collect();
        let mut declarations = Vec::new();
        for own in 0..self.drafts.len() {
            let Draft { subject, selection, starter, is_minimal, .. } = self.drafts[own].clone();
            let (inputs, about_values) = build(&subject, &selection, &self.links[own], &mut config_keys)?;
            self.remarks.extend(subject.remarks.iter().cloned());
            let notes = match &starter {
                Some(starter) => starter.notes.clone(),
                None if is_minimal || selection.is_all() || subject.named.kind() == Kind::Function => Vec::new(),
                None => vec!["There is no starter for this resource here, so Azure may need more than is set."],
            };
            notes.into_iter().chain(about_values.iter().map(String::as_str)).for_each(|note| self.remark(own, note));
            for line in starter.iter().flat_map(|starter| &starter.unlisted) {
                self.remark(own, &format!("This API version does not list {line}, so Azure may refuse it."));
            }
            let export =
                if own < self.given && !is_minimal { export_of(&subject, starter.as_ref(), own) } else { None };
            let declaration = Declaration::new(subject, self.name(own).to_owned(), inputs);
            let starter = starter.map(|starter| starter.name);
            declarations.push(Declaration {
                export,
                depends_on: self.awaited[own].clone(),
                starter,
                is_minimal,
                ..declaration
            });
        }
        self.remarks.extend(about_links);
        let mut program = Program { remarks: self.remarks, ..Program::new(declarations) };
        if !self.is_lone {
            link_ids(&mut program);
        }
        Ok(program)
    }
}

fn export_of<'a>(subject: &Subject<'a>, starter: Option<&Starter>, declaration: usize) -> Option<Export<'a>> {
    let stated = starter.and_then(|starter| Some((starter.result?.to_owned(), starter.is_base64)));
    let by_rule = || export::wanted_result(subject.shape()).map(|path| (path.clone(), path.starts_with("kubeconfig")));
    let (path, is_base64) = stated.or_else(by_rule)?;
    let accesses = reference::accesses(subject.shape(), &path).ok()?;
    Some(Export { value: Reference { declaration, accesses }, is_base64 })
}

/// Fills each placeholder for an ID, such as `<vnet-subnet-id>`, from the only resource that it is
/// named after, unless that would make a cycle.
fn link_ids(program: &mut Program) {
    let nouns = program
        .declarations
        .iter()
        .map(|own| (own.subject.named.kind(), text::fold_name(own.subject.named.name())))
        .collect_vec();
    for own in 0..nouns.len() {
        let asks_for_id = |node: &Node| matches!(&node.value, Value::Text(text) if placeholder::id_of(text).is_some());
        if !program.declarations[own].inputs.descendants().any(asks_for_id) {
            continue;
        }
        let dependants = dependants(program, own);
        let mut linked = Vec::new();
        program.declarations[own].inputs.for_each_node(&mut |node: &mut Node| {
            let Value::Text(prompt) = &node.value else { return };
            let Some(words) = placeholder::id_of(prompt) else { return };
            let is_meant = |&other: &usize| {
                nouns[other].0 == Kind::Resource && !dependants[other] && words.ends_with(&nouns[other].1)
            };
            if let [declaration] = (0..nouns.len()).filter(is_meant).max_set_by_key(|&other| nouns[other].1.len())[..] {
                linked.push((prompt.clone(), declaration));
                node.value = Value::Dynamic(Dynamic::Output(Reference { declaration, accesses: vec![Access::Id] }));
            }
        });
        for (prompt, other) in linked {
            let [own, other] = [own, other].map(|position| &program.declarations[position].name);
            program.remarks.push(format!("{own}: {prompt} is taken to be the ID of {other}, judging by names alone."));
        }
    }
}

/// For each declaration, whether it is `root` or refers to it, directly or not.
fn dependants(program: &Program, root: usize) -> Vec<bool> {
    let mut depends = vec![false; program.declarations.len()];
    for own in program.order().unwrap_or_default() {
        depends[own] = own == root || program.declarations[own].dependencies().any(|other| depends[other]);
    }
    depends
}
