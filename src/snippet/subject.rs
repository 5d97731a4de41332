//! Which shape a snippet is written from, and under which name.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;

use super::arm::ArmType;
use super::build::{Links, build};
use super::derive::Derived;
use super::generic::{self, Generic};
use super::{Declaration, Program, Selection, path, print};
use crate::arm;
use crate::lineage::{self, Access, AddedPackage, Shapes, Unknown};
use crate::schema::{ApiVersion, Kind, Member, Property, Version};
use crate::sdk::{ADDED_GO_MODULE, Language, Module, SdkNames};
use crate::store::{Release, Store};

/// From this release on, an added Go package is a module of its own.
const SEPARATE_GO_MODULES_SINCE: Version = Version::new(3, 28, 0);

/// A member at one API version, in one language.
#[derive(Clone)]
pub struct Subject<'a> {
    pub(super) store: &'a Store,
    pub(super) language: Language,
    pub(super) target: Target<'a>,
    /// It may come from another release, which may call the member otherwise.
    shape: Member<'a>,
    pub(super) release: &'a Release,
    pub(super) source: Source<'a>,
    /// The member of `release` that it stands for. For an ARM type that the release lacks, it is the catalog's.
    pub(super) named: Member<'a>,
    asked: Member<'a>,
    /// What to say in comments above the code.
    pub(super) remarks: Vec<String>,
}

/// Where the shape comes from.
#[derive(Clone)]
pub(super) enum Source<'a> {
    /// A release or the catalog has it as it is written.
    Held,
    Derived(Arc<Derived<'a>>),
    Generic(Arc<Generic<'a>>),
}

/// What the code is written against.
#[derive(Clone)]
pub(super) enum Target<'a> {
    Sdk(Arc<SdkNames<'a>>),
    Catalog(Arc<ArmType<'a>>),
}

impl<'a> Subject<'a> {
    /// Without a `version`, it is the member's own. The error says why there can be no snippet.
    pub fn new(
        store: &'a Store,
        release: &'a Release,
        member: Member<'a>,
        version: Option<ApiVersion>,
        language: Language,
    ) -> Result<Self> {
        if language.is_pulumi() && !release.is_catalog() {
            return Choosing { store, release, named: member, language }.subject(version);
        }
        let mut remarks = Vec::new();
        let arm_type = ArmType::locate(store, release, member, version, &mut remarks)?;
        if !language.is_pulumi() {
            let (shape, source) = (arm_type.shape, Source::Held);
            let target = Target::Catalog(Arc::new(arm_type));
            return Ok(Self { store, language, target, source, shape, release, named: member, asked: member, remarks });
        }
        // A type of the catalog is written for the newest release, with the starters of its resource there.
        let release = store.newest()?;
        let linked = arm::resources_of(store, release, &member.token().unversioned().to_string())?;
        remarks.extend(
            linked.iter().map(|linked| format!("Release {release} has {} for this type.", linked.token().short())),
        );
        let named = linked.into_iter().exactly_one().unwrap_or(member);
        let arm_type =
            ArmType { counterpart: ArmType::locate(store, release, named, None, &mut Vec::new())?.shape, ..arm_type };
        Ok(Self { asked: member, ..Choosing { store, release, named, language }.generic(arm_type, remarks)? })
    }

    fn with_derived(self, derived: Arc<Derived<'a>>) -> Self {
        Self { shape: derived.shape, source: Source::Derived(derived), ..self }
    }

    /// The same subject as if only the catalog had its API version, to judge a derived shape by a real one.
    #[cfg(feature = "internals")]
    pub fn rederived(self) -> Result<Option<Self>> {
        let Some(version) = self.shape.api_version() else { return Ok(None) };
        let derived = Derived::at(self.store, &Shapes::gather(self.store, self.release, self.named)?, version)?;
        Ok(derived.map(|derived| self.with_derived(derived)))
    }

    /// Whether it is written as `resources:Resource`. Its [shape](Self::shape) is then the catalog's.
    pub fn is_generic(&self) -> bool {
        self.generic().is_some()
    }

    /// Whether its shape was worked out from the catalog's, so that some of its names are guesses.
    pub fn is_derived(&self) -> bool {
        matches!(self.source, Source::Derived(_))
    }

    pub(super) fn generic(&self) -> Option<&Generic<'a>> {
        if let Source::Generic(generic) = &self.source { Some(generic) } else { None }
    }

    /// The member whose outputs other declarations can refer to.
    pub fn referent(&self) -> Member<'a> {
        match &self.source {
            Source::Held => self.shape,
            Source::Derived(derived) => derived.model.member,
            Source::Generic(generic) => generic.member,
        }
    }

    /// The inputs that the generic resource has beside the shape's, such as `resourceGroupName`.
    pub fn placing_inputs(&self) -> impl Iterator<Item = Property<'a>> {
        self.generic().into_iter().flat_map(Generic::placing_inputs)
    }

    /// Another member of the same program, at its own API version.
    pub(super) fn beside(&self, member: Member<'a>) -> Result<Self> {
        Self::new(self.store, self.release, member, None, self.language)
    }

    /// What to say above the code, such as the package to add first.
    pub fn remarks(&self) -> &[String] {
        &self.remarks
    }

    /// The member that was asked for.
    pub fn member(&self) -> Member<'a> {
        self.asked
    }

    /// The member whose inputs the paths of a [`Selection`] refer to.
    pub fn shape(&self) -> Member<'a> {
        self.shape
    }

    /// A whole program, which ends in a line feed, and the inputs that it sets.
    #[cfg(feature = "internals")]
    pub fn program(&self, selection: &Selection) -> Result<(String, super::Record<'a>)> {
        let mut draft = super::Draft::minimal(self.clone());
        draft.selection = selection.clone();
        let mut program = super::compose(vec![draft], super::Needs::Placeholders)?;
        Ok((program.code()?, program.declarations.swap_remove(0).inputs))
    }

    /// Just one property, with what it requires and what is ticked below it, to paste into existing code.
    pub fn property(&self, selection: &Selection, path: &str) -> Result<String> {
        let mut selection = selection.clone();
        selection.tick(path);
        let (mut inputs, _) = build(self, &selection, &Links::default(), &mut Vec::new())?;
        let mut path = path;
        // The generic resource has no fields below its inputs.
        if let Some(generic) = self.generic() {
            inputs = generic.recast(&inputs).0;
            path = generic::input_for(path.split(['.', '[']).next().unwrap_or_default());
        }
        let declarations = vec![Declaration::new(self.clone(), String::new(), inputs)];
        let program = Program::new(declarations);
        let root = &program.declarations[0].inputs;
        let tops = root.fields.iter().filter(|top| path::below(path, top.name()).is_some());
        let (Some(top), Some((holder, field))) = (tops.max_by_key(|top| top.name().len()), root.find(path)) else {
            bail!("{path} is not an input here, or not of the chosen variant");
        };
        Ok(print::property(&program, holder, field, top) + "\n")
    }

    pub fn names(&self) -> Option<&SdkNames<'a>> {
        if let Target::Sdk(names) = &self.target { Some(names) } else { None }
    }
}

/// What a subject in one of Pulumi's languages is made from.
struct Choosing<'a> {
    store: &'a Store,
    release: &'a Release,
    named: Member<'a>,
    language: Language,
}

impl<'a> Choosing<'a> {
    /// The release's own class where it offers the version, and else the generic resource.
    fn subject(&self, version: Option<ApiVersion>) -> Result<Subject<'a>> {
        let Self { release, named, language, .. } = *self;
        let Some(version) = version.or(named.explicit_version()) else { return self.held(named, None, named, release) };
        let name = named.token().unversioned();
        let refusal = match lineage::way_to_api_version(release, named, version)? {
            Access::Module(_) if language == Language::Java => match release.member(&name)? {
                Some(default) if default.api_version() == Some(version) => {
                    return self.held(default, None, default, release);
                }
                _ => format!(
                    "before 3.0.0 the Java SDK has only default API versions; leave out {version}, or use release 3.0.0 or later"
                ),
            },
            Access::Module(member) | Access::Default(member) => {
                return self.held(member, member.explicit_version(), member, release);
            }
            Access::Package(package) => return self.in_package(&package),
            Access::NotOffered(offered) if offered.is_empty() => {
                bail!("{} has no API versions in release {release}", name.short())
            }
            Access::NotOffered(offered) => {
                format!(
                    "release {release} does not offer {} at {version}; it offers {}",
                    name.short(),
                    offered.iter().join(", ")
                )
            }
        };
        if named.kind() == Kind::Function {
            bail!(refusal);
        }
        let mut remarks = vec![format!("Release {release} has no class for {} at {version}.", name.short())];
        let arm_type = ArmType::locate(self.store, release, named, Some(version), &mut remarks);
        let subject = arm_type.and_then(|arm_type| self.generic(arm_type, remarks));
        subject.map_err(|error| anyhow!("{refusal}\nNor can the generic resource stand in: {error}"))
    }

    /// `member` is written in the module of `version`, with the inputs of `shape`, which is one of `holder`'s.
    fn held(
        &self,
        member: Member<'a>,
        version: Option<ApiVersion>,
        shape: Member<'a>,
        holder: &'a Release,
    ) -> Result<Subject<'a>> {
        let Self { store, release, named, language } = *self;
        let number = release.id().version().context("a snippet needs a release of the provider")?;
        let names = SdkNames::new(language, number, member, version, Module::members_beside(holder, shape)?);
        let target = Target::Sdk(Arc::new(names));
        Ok(Subject {
            store,
            language,
            target,
            source: Source::Held,
            shape,
            release,
            named,
            asked: named,
            remarks: Vec::new(),
        })
    }

    fn in_package(&self, package: &AddedPackage) -> Result<Subject<'a>> {
        let (named, version) = (self.named, package.version);
        let mut remarks = how_to_add(package, self.language);
        let shapes = Shapes::gather(self.store, self.release, named)?;
        let subject = if let Some(known) = shapes.of_pulumi(version).next() {
            remarks
                .extend(lineage::shape_at(self.store, self.release, named, version)?.ok().and_then(|shape| shape.note));
            self.held(named, Some(version), known.member, known.origin.release())?
        } else if let Some(derived) = Derived::at(self.store, &shapes, version)? {
            let model = derived.model.member.api_version().iter().join("");
            remarks.push(format!(
                "The inputs are those of {version} in Azure's catalog, spelled as Pulumi spells {model}."
            ));
            self.held(named, Some(version), derived.model.member, derived.model.origin.release())?.with_derived(derived)
        } else {
            let own = named.api_version().map_or_else(String::new, |own| format!(", {own}"));
            remarks.push(format!("Pulumi's shape for {version} is not known here."));
            remarks.push(format!("The properties below are those of the default API version{own}."));
            if shapes.gap == Unknown::NoCatalog {
                remarks.push("Azure's catalog, which is not held, would give that version's own.".to_owned());
            }
            self.held(named, Some(version), named, self.release)?
        };
        Ok(Subject { remarks, ..subject })
    }

    fn generic(&self, arm_type: ArmType<'a>, mut remarks: Vec<String>) -> Result<Subject<'a>> {
        let generic = Generic::new(self.release, arm_type, &mut remarks)?;
        let subject = self.held(generic.member, None, generic.member, self.release)?;
        Ok(Subject { shape: generic.arm_type.shape, source: Source::Generic(Arc::new(generic)), remarks, ..subject })
    }
}

fn how_to_add(package: &AddedPackage, language: Language) -> Vec<String> {
    let mut remarks = vec![format!("Run first: {package}")];
    if language == Language::Go {
        remarks.push(format!("Then replace {ADDED_GO_MODULE} with the import path that it prints."));
        if package.release < SEPARATE_GO_MODULES_SINCE {
            remarks.push(format!("Before {SEPARATE_GO_MODULES_SINCE}, that package clashes with the published SDK."));
            remarks.push("A program that uses both fails with \"ambiguous import\".".to_owned());
        }
    }
    remarks
}
