//! What each name in a program means in its own release, and in the one that it is upgraded to.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Correction, Target};
use crate::schema::{ApiVersion, Enum, Member, ReleaseId, Token};
use crate::sdk::{Declared, Language, Lookup, Meaning, ModuleNames, Role, version_module};
use crate::source::{ImportId, Location, ReferenceId, SdkPath, Uses, Word};
use crate::store::{Release, Store};

/// What the SDKs have at their top besides the namespaces, in lower case.
const OWN_NAMES: &str = "bin config getversion index internal newprovider package.json provider providerargs \
                         providerinput provideroutput pulumi-plugin.json types utilities";

type ModuleKey<'a> = (&'a ReleaseId, String, Option<ApiVersion>);

/// One language's SDK in any release. A module is indexed when it is first asked for.
pub struct Sdks<'a> {
    pub store: &'a Store,
    pub language: Language,
    from: &'a Release,
    to: Option<&'a Release>,
    /// The last release of each major version, the newest first.
    major_ends: Vec<&'a Release>,
    modules: Mutex<HashMap<ModuleKey<'a>, Option<Arc<ModuleNames<'a>>>>>,
}

/// A reference or an import.
pub struct Site<'p, 'a> {
    /// Its position among all sites.
    pub id: usize,
    pub place: Place,
    pub path: &'p SdkPath,
    pub at: Location,
    /// The positions of the calls that it is the callee of.
    pub calls: Vec<usize>,
    /// The program's release, unless a Go import names another major version.
    pub home: &'a Release,
    /// Whether `home` is known to be the very release that the name is from, and is all of that.
    pub is_home_sure: bool,
    /// The release that it is upgraded to, if it is.
    pub target: Option<&'a Release>,
    pub old: Resolution<'a>,
    pub new: Option<Resolution<'a>>,
}

#[derive(Clone, Copy)]
pub enum Place {
    Reference(ReferenceId),
    Import(ImportId),
}

#[derive(Clone)]
pub enum Resolution<'a> {
    Name(Bound<'a>),
    Module,
    /// The SDK has it, or may, whatever the schema says.
    Own,
    Unknown(Unknown<'a>),
}

#[derive(Clone)]
pub struct Bound<'a> {
    pub module: Arc<ModuleNames<'a>>,
    pub declared: Declared<'a>,
}

#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    pub part: Part,
    /// The enum that it would be a constant of.
    pub within: Option<Enum<'a>>,
    pub is_sure: bool,
}

/// One word of a path, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Namespace,
    Version,
    Name(usize),
}

impl<'a> Sdks<'a> {
    pub fn new(store: &'a Store, language: Language, from: &'a Release, to: Option<&'a Release>) -> Self {
        let stable = store.releases().iter().rev().filter(|one| one.id().version().is_some_and(|own| own.is_stable()));
        let major_ends = stable.dedup_by(|a, b| a.major() == b.major()).collect();
        Self { store, language, from, to: to.filter(|&to| to != from), major_ends, modules: Mutex::default() }
    }

    /// The project's release and the one that it is upgraded to.
    pub fn upgrade(&self) -> Option<(&'a Release, &'a Release)> {
        Some((self.from, self.to?))
    }

    /// The namespace may be in any letter case.
    pub fn module(
        &self,
        release: &'a Release,
        namespace: &str,
        version: Option<ApiVersion>,
    ) -> Result<Option<Arc<ModuleNames<'a>>>> {
        let key = (release.id(), namespace.to_ascii_lowercase(), version);
        let modules = || self.modules.lock().expect("nothing panics with the lock");
        if let Some(known) = modules().get(&key) {
            return Ok(known.clone());
        }
        let mut members =
            if version.is_some() { release.explicit_members(namespace)? } else { release.members(namespace)? };
        members.retain(|member| member.explicit_version() == version);
        let module =
            release.id().version().and_then(|number| ModuleNames::new(self.language, number, version, members));
        Ok(modules().entry(key).or_insert(module.map(Arc::new)).clone())
    }

    /// Indexes these modules before their names are asked for, which then reports a damaged pack.
    pub fn read_ahead(&self, imports: impl Iterator<Item = SdkPath>) {
        let modules = imports.flat_map(|path| {
            let (home, target) = self.releases_of(&path);
            let version = path.version.and_then(|word| ApiVersion::parse(&word.text));
            let releases = [home].into_iter().chain(target);
            releases.filter_map(move |release| Some((release, Arc::clone(&path.namespace.as_ref()?.text), version)))
        });
        let modules = modules.unique_by(|(release, namespace, version)| (release.id(), namespace.clone(), *version));
        // One thread takes a namespace in both releases, since they share its decoding.
        let namespaces = modules.into_group_map_by(|(_, namespace, _)| namespace.clone());
        namespaces.into_values().collect_vec().into_par_iter().with_max_len(1).for_each(|modules| {
            for (release, namespace, version) in modules {
                self.module(release, &namespace, version).into_iter().flatten().for_each(|module| module.index());
            }
        });
    }

    /// See [`Declaring`](crate::source::Declaring).
    pub fn declaring(&self, opened: &[&SdkPath], name: &str) -> Option<usize> {
        // A name that only a far release has, such as the enum `Action`, is likelier the language's own.
        let declares = |release, path: &SdkPath, is_near: bool| {
            let words = path.names.iter().map(|word| &*word.text).chain([name]).collect_vec();
            match self.resolve(release, path, &words) {
                Ok(Resolution::Name(bound)) if bound.declared.words == words.len() => {
                    is_near || bound.member().is_some() || name.ends_with("Args")
                }
                Ok(Resolution::Own) => self.language == Language::Java && name.ends_with("Functions"),
                _ => false,
            }
        };
        let position = |release, is_near| opened.iter().position(|path| declares(release, path, is_near));
        let (own, target) = (position(self.from, true), self.to.and_then(|to| position(to, true)));
        // Only a program that has been upgraded opens a module which its own release lacks.
        let is_upgraded = |&position: &usize| {
            matches!(self.resolve(self.from, opened[position], &[]), Ok(Resolution::Unknown(_)))
                && own.zip(self.to).is_none_or(|(own, to)| !declares(to, opened[own], true))
        };
        let far = || self.major_ends.iter().find_map(|release| position(release, false));
        target.filter(is_upgraded).or(own).or(target).or_else(far)
    }

    pub fn bind<'p>(&self, uses: &'p Uses) -> Result<Vec<Site<'p, 'a>>> {
        let references = uses.references.iter().enumerate();
        let references = references.map(|(id, one)| (Place::Reference(ReferenceId(id)), &one.path, one.at));
        let imports =
            uses.imports.iter().enumerate().map(|(id, one)| (Place::Import(ImportId(id)), &one.path, one.item));
        let places = references.chain(imports).collect_vec();
        // A program repeats its names. Those of a namespace stay together, so that one thread indexes it.
        let distinct = places.iter().map(|&(_, path, _)| path).unique_by(|path| spelling_key(path));
        let namespaces = distinct.into_group_map_by(|path| path.namespace.as_ref().map(|word| &*word.text));
        let bind_all = |paths: &Vec<&'p SdkPath>| {
            paths.iter().map(|&path| Ok((spelling_key(path), self.resolve_across(path)?))).collect::<Result<Vec<_>>>()
        };
        let bound: Vec<_> = namespaces.values().collect_vec().into_par_iter().map(bind_all).collect::<Result<_>>()?;
        let bound: HashMap<_, _> = bound.into_iter().flatten().collect();
        let sites = places.into_iter().enumerate().map(|(id, (place, path, at))| {
            let (home, target) = self.releases_of(path);
            let (old, new) = bound[&spelling_key(path)].clone();
            let is_home_sure = (home == self.from || Some(home) == self.to) && !home.is_part();
            Site { id, place, path, at, calls: Vec::new(), home, is_home_sure, target, old, new }
        });
        let mut sites = sites.collect_vec();
        for (position, call) in uses.calls.iter().enumerate() {
            sites[call.callee.0].calls.push(position);
        }
        self.bind_shared_types(&mut sites);
        Ok(sites)
    }

    /// The release that a path is from, and the one that it is upgraded to. One Go program can mix major versions.
    fn releases_of(&self, path: &SdkPath) -> (&'a Release, Option<&'a Release>) {
        let named = path.major.as_ref().map_or(Some(1), |word| word.text[1..].parse().ok());
        if self.language != Language::Go || path.added_package.is_some() || named == self.from.major() {
            return (self.from, self.to);
        }
        match self.to.into_iter().chain(self.major_ends.iter().copied()).find(|release| release.major() == named) {
            Some(home) => (home, self.to.filter(|to| to.major() > named)),
            None => (self.from, self.to),
        }
    }

    fn resolve_across(&self, path: &SdkPath) -> Result<(Resolution<'a>, Option<Resolution<'a>>)> {
        let (home, target) = self.releases_of(path);
        let words = words_of(path);
        Ok((self.resolve(home, path, &words)?, target.map(|target| self.resolve(target, path, &words)).transpose()?))
    }

    /// `words` stand in for the path's names.
    pub fn resolve(&self, release: &'a Release, path: &SdkPath, words: &[&str]) -> Result<Resolution<'a>> {
        let Some(namespace) = path.namespace.as_ref().map(|word| &*word.text) else { return Ok(Resolution::Own) };
        // An added package has more than the default module, and types of its own.
        let is_added = path.added_package.is_some();
        let unknown = |part| Resolution::Unknown(Unknown { part, within: None, is_sure: !is_added });
        let version = path.version.as_ref().and_then(|word| ApiVersion::parse(&word.text));
        let Some(module) = self.module(release, namespace, version)?.filter(|module| module.is_spelled(namespace))
        else {
            let lower = namespace.to_ascii_lowercase();
            if lower.starts_with('_') || lower.starts_with("commontypes") || OWN_NAMES.split(' ').contains(&&*lower) {
                return Ok(Resolution::Own);
            }
            let known = release.namespaces()?.into_iter().any(|known| known.eq_ignore_ascii_case(namespace));
            return Ok(match version {
                Some(_) if known => unknown(Part::Version),
                // Some namespaces have explicit versions alone.
                None if known && words.is_empty() && release.members(namespace)?.is_empty() => Resolution::Module,
                _ => unknown(Part::Namespace),
            });
        };
        if words.is_empty() {
            return Ok(Resolution::Module);
        }
        Ok(match module.look_up(path.section, words) {
            Lookup::Found(declared) if !is_added || matches!(declared.meaning, Meaning::Member(..)) => {
                Resolution::Name(Bound { module, declared })
            }
            Lookup::Unknown { word, within, is_sure } => {
                Resolution::Unknown(Unknown { part: Part::Name(word), within, is_sure: is_sure && !is_added })
            }
            _ => Resolution::Own,
        })
    }

    /// 3.17.0 has modules of shared types. They have no members, so only the modules that use them know their names.
    fn bind_shared_types(&self, sites: &mut [Site<'_, 'a>]) {
        let modules = sites.iter().filter_map(|site| Some(Arc::clone(&site.old.bound()?.module)));
        let modules = modules.unique_by(Arc::as_ptr).collect_vec();
        for site in sites.iter_mut().filter(|site| matches!(site.old, Resolution::Own) && !site.path.names.is_empty()) {
            let Some(namespace) = site.path.namespace.as_ref().filter(|_| site.path.added_package.is_none()) else {
                continue;
            };
            for module in &modules {
                if let Some(Lookup::Found(declared)) =
                    module.look_up_foreign(&namespace.text, site.path.section, &words_of(site.path))
                {
                    site.old = Resolution::Name(Bound { module: Arc::clone(module), declared });
                    break;
                }
            }
        }
    }
}

impl<'a> Resolution<'a> {
    pub fn bound(&self) -> Option<&Bound<'a>> {
        if let Self::Name(bound) = self { Some(bound) } else { None }
    }
}

impl<'a> Bound<'a> {
    pub fn meaning(&self) -> Meaning<'a> {
        self.declared.meaning
    }

    pub fn member(&self) -> Option<(Member<'a>, Role)> {
        if let Meaning::Member(member, role) = self.meaning() { Some((member, role)) } else { None }
    }
}

impl<'p, 'a> Site<'p, 'a> {
    pub fn new_bound(&self) -> Option<&Bound<'a>> {
        self.new.as_ref()?.bound()
    }

    /// What it means in its own release or, if the program has been upgraded here, in the new one.
    pub fn bound(&self) -> Option<&Bound<'a>> {
        self.old.bound().or_else(|| self.new_bound())
    }

    /// The role of a member's name, unless the site goes on to something else, as `Vault.get` does.
    pub fn whole_role(&self) -> Option<Role> {
        let bound = self.bound().filter(|bound| bound.declared.words == self.path.names.len())?;
        bound.member().map(|(_, role)| role)
    }

    pub fn word(&self, part: Part) -> Option<&'p Word> {
        match part {
            Part::Namespace => self.path.namespace.as_ref(),
            Part::Version => self.path.version.as_ref(),
            Part::Name(position) => self.path.names.get(position),
        }
    }

    /// Where the site leads as it stands.
    pub fn as_written(&self) -> Target {
        Target {
            namespace: self.path.namespace.as_ref().map(|word| word.text.to_string()).unwrap_or_default(),
            version: self.path.version.as_ref().and_then(|word| ApiVersion::parse(&word.text)),
            names: words_of(self.path).into_iter().map(str::to_owned).collect(),
        }
    }

    /// Where it has to lead to mean `meaning`, which a member of `module` is or uses. `None` if the name is not certain.
    pub fn target_for(&self, module: &ModuleNames<'a>, meaning: Meaning<'a>) -> Option<Target> {
        let declared = self.bound()?.declared;
        Some(self.target_in(module, meaning, module.spell(declared.with(meaning))?))
    }

    /// As [`Self::target_for`], given the words for the meaning.
    pub fn target_in(&self, module: &ModuleNames<'a>, meaning: Meaning<'a>, mut names: Vec<String>) -> Target {
        names.extend(self.path.names.iter().skip(names.len()).map(|word| word.text.to_string()));
        let home = module.home_of(meaning);
        Target { namespace: home.namespace, version: home.version, names }
    }

    pub fn correction(&self, target: Target) -> Correction {
        match self.place {
            Place::Reference(id) => Correction::Reference(id, target),
            Place::Import(id) => Correction::UnusedImport(id, Some(target)),
        }
    }
}

impl Target {
    /// With its first `words` names: `storage.v20230101.Blob`, or in YAML `storage/v20230101:Blob`.
    pub(super) fn spelling(&self, language: Language, words: usize) -> String {
        let names = self.names.iter().take(words).cloned();
        if language == Language::Yaml {
            return [Token::new(&self.namespace, "", self.version).module()].into_iter().chain(names).join(":");
        }
        let version = self.version.map(|version| version_module(language, version));
        [self.namespace.clone()].into_iter().chain(version).chain(names).join(".")
    }
}

pub fn words_of(path: &SdkPath) -> Vec<&str> {
    path.names.iter().map(|word| &*word.text).collect()
}

/// All of a path but its places.
pub fn spelling_key(path: &SdkPath) -> impl Eq + std::hash::Hash + Send + Sync {
    let module = [&path.major, &path.namespace, &path.version].map(|word| word.as_ref().map(|word| &*word.text));
    (path.added_package, module, path.section, words_of(path))
}
