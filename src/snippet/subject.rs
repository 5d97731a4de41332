//! Which shape a snippet is written from, and under which name.

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;

use super::arm::ArmType;
use super::print::{self, Printer};
use super::sdk::{LOCAL_GO_MODULE, Module, Sdk};
use super::{Draft, Language, Selection, build, package_add_line};
use crate::lineage::{self, ShapeAt};
use crate::schema::{ApiVersion, Member};
use crate::store::{Release, Store};

/// A member at one API version, in one language.
pub struct Subject<'a> {
    pub(super) language: Language,
    home: Home<'a>,
    /// The member that was asked for.
    pub(super) named: Member<'a>,
    /// What to say in comments above the code.
    pub(super) remarks: Vec<String>,
}

enum Home<'a> {
    Pulumi(Sdk<'a>),
    Azure(ArmType<'a>),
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
        let mut remarks = Vec::new();
        let home = match language.is_pulumi() {
            true => Home::Pulumi(locate(store, release, member, version, language, &mut remarks)?),
            false => Home::Azure(ArmType::locate(store, release, member, version, &mut remarks)?),
        };
        Ok(Self { language, home, named: member, remarks })
    }

    /// The member whose inputs the paths of a [`Selection`] refer to.
    pub fn shape(&self) -> Member<'a> {
        match &self.home {
            Home::Pulumi(sdk) => sdk.shape,
            Home::Azure(arm_type) => arm_type.shape,
        }
    }

    pub fn draft(&self, selection: &Selection) -> Result<Draft<'_>> {
        Ok(Draft { subject: self, tree: build::build(self.shape(), selection)? })
    }

    /// Just one property, with what it requires and what is ticked below it, to paste into existing code.
    pub fn property(&self, selection: &Selection, path: &str) -> Result<String> {
        let mut selection = selection.clone();
        selection.tick(path);
        let root = build::build(self.shape(), &selection)?.root;
        let (top, (holder, field)) = (root.fields.iter().filter(|top| path.starts_with(top.name())))
            .max_by_key(|top| top.name().len())
            .zip(root.find(path))
            .ok_or_else(|| anyhow!("{path} is not an input here, or not of the chosen variant"))?;
        Ok(self.printer().property(holder, field, top) + "\n")
    }

    pub(super) fn printer(&self) -> Box<dyn Printer + '_> {
        match &self.home {
            Home::Pulumi(sdk) => print::for_sdk(self.language, sdk),
            Home::Azure(arm_type) => print::for_arm_type(self.language, arm_type),
        }
    }
}

fn locate<'a>(
    store: &'a Store,
    release: &'a Release,
    named: Member<'a>,
    version: Option<ApiVersion>,
    language: Language,
    remarks: &mut Vec<String>,
) -> Result<Sdk<'a>> {
    let Some(number) = release.id().version() else {
        bail!("Azure's catalog has no Pulumi names; choose bicep or azapi, or a release of the provider");
    };
    let version = version.or(named.explicit_version());
    let default = release.member(&named.token().unversioned())?;
    let (member, shape, home, local) = match version {
        None => (named, named, release, None),
        Some(version) if number.has_explicit_modules() && language == Language::Java => {
            let Some(default) = default.filter(|default| default.api_version() == Some(version)) else {
                bail!(
                    "before 3.0.0 the Java SDK has only default API versions; leave out {version}, or use -r 3.0.0 or later"
                );
            };
            (default, default, release, None)
        }
        Some(version) if number.has_explicit_modules() => {
            let twins = release.twins(named.namespace(), named.name())?;
            // The sub-module comes first even for the default version, as only it stays at that version.
            let offered = twins.into_iter().chain(default).collect_vec();
            let Some(&found) = offered.iter().find(|member| member.api_version() == Some(version)) else {
                bail!(not_offered(release, named, version, offered.iter().filter_map(|it| it.api_version())));
            };
            (found, found, release, None)
        }
        Some(version) => match default.filter(|default| default.api_version() == Some(version)) {
            Some(default) => (default, default, release, None),
            None => {
                let Some(line) = package_add_line(release, named, version) else {
                    bail!(not_offered(release, named, version, named.api_versions()));
                };
                remarks.push(format!("Run first: {line}"));
                if language == Language::Go {
                    remarks.push(format!("Then replace {LOCAL_GO_MODULE} with the import path that it prints."));
                }
                match lineage::shape_at(store, release, named, version)? {
                    ShapeAt::Known { member: shape, origin, note } if !origin.is_catalog() => {
                        remarks.extend(note);
                        (named, shape, origin.release(), Some(version))
                    }
                    _ => {
                        let own = named.api_version().map_or_else(String::new, |own| format!(", {own}"));
                        remarks.push(format!("Pulumi's shape for {version} is not known here."));
                        remarks.push(format!("The properties below are those of the default API version{own}."));
                        (named, named, release, Some(version))
                    }
                }
            }
        },
    };
    let neighbours = match shape.explicit_version() {
        None => home.members(shape.namespace())?,
        version => {
            let members = home.explicit_members(shape.namespace())?;
            members.into_iter().filter(|other| other.explicit_version() == version).collect()
        }
    };
    let module = Module {
        namespace: member.namespace().to_owned(),
        version: member.explicit_version().filter(|_| local.is_none()),
    };
    Ok(Sdk { release: number, member, shape, neighbours, module, local })
}

fn not_offered(
    release: &Release,
    member: Member,
    version: ApiVersion,
    offered: impl IntoIterator<Item = ApiVersion>,
) -> String {
    let name = member.token().unversioned().short();
    match offered.into_iter().sorted().dedup().join(", ") {
        none if none.is_empty() => format!("{name} has no API versions in release {release}"),
        offered => format!("release {release} does not offer {name} at {version}; it offers {offered}"),
    }
}
