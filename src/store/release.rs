//! One held release, wherever its pack is.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::compare;
use super::pack::{Contents, Letters, Modules, Name, NewerFormat, Pack, Packed, Pool};
use crate::import::whole_of;
use crate::schema::{ApiVersion, Member, ReleaseId, ReleaseInfo, Token};

/// Whose pack a release is read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum PackOrigin {
    Cache,
    Shared,
    BuiltIn,
}

/// One of the packs that hold a release.
pub(super) struct StoredCopy {
    origin: PackOrigin,
    /// For a pack of the user's own, which opens on first use: its file, and the release that names it.
    file: Option<(PathBuf, ReleaseId, Pool)>,
    /// The pack, and the release's position in it.
    opened: OnceLock<Result<(Arc<Pack>, usize)>>,
}

impl StoredCopy {
    pub(super) fn opened(pack: Arc<Pack>, position: usize, origin: PackOrigin) -> Self {
        Self { origin, file: None, opened: OnceLock::from(Ok((pack, position))) }
    }

    pub(super) fn cached(path: PathBuf, id: ReleaseId, pool: Pool) -> Self {
        Self { origin: PackOrigin::Cache, file: Some((path, id, pool)), opened: OnceLock::new() }
    }

    pub(super) fn open(&self) -> Result<Packed<'_>, &anyhow::Error> {
        let opened = self.opened.get_or_init(|| {
            let (path, id, pool) = self.file.as_ref().expect("any other copy is open from the start");
            let remedy = format!("run `azx remove {id}`, then fetch or import it again");
            ensure!(path.symlink_metadata().is_ok(), "{id} is no longer in the cache; fetch or import it again");
            let pack = Pack::open(path, &remedy)?.sharing(pool);
            let missing = || format!("the pack {} does not hold {id}; {remedy}", path.display());
            let position = pack.find(id).with_context(missing)?.position;
            Ok((Arc::new(pack), position))
        });
        opened.as_ref().map(|(pack, position)| pack.release(*position))
    }
}

/// A release, the catalog or a supplement, read from the best of its copies.
///
/// Every method that reads can fail, because a pack may be damaged. The error names the remedy.
#[derive(derive_more::Debug, derive_more::Display)]
#[debug("{id}")]
#[display("{id}")]
pub struct Release {
    id: ReleaseId,
    copies: Vec<StoredCopy>,
    /// The position among `copies` of the one to read.
    best: OnceLock<usize>,
}

impl Release {
    pub(super) fn new(id: ReleaseId, copies: Vec<StoredCopy>) -> Self {
        Self { id, copies, best: OnceLock::new() }
    }

    pub fn id(&self) -> &ReleaseId {
        &self.id
    }

    /// The provider's major version, which the catalog lacks.
    pub fn major(&self) -> Option<u32> {
        self.id.version().map(|version| version.major)
    }

    /// Whether this is Azure's type catalog rather than a release of the provider.
    pub fn is_catalog(&self) -> bool {
        self.id == ReleaseId::Arm
    }

    /// Whether it has a module for each API version, as releases before 3.0.0 and the catalog do.
    /// Later releases leave those to packages that a project adds.
    pub fn has_explicit_modules(&self) -> bool {
        self.id.version().is_none_or(|version| version.has_explicit_modules())
    }

    /// Whether this is only some of a release's members.
    pub fn is_part(&self) -> bool {
        whole_of(&self.id).is_some()
    }

    /// Copies that do not open are passed over, and show up in [`Store::problems`](super::Store::problems).
    fn best_copy(&self) -> &StoredCopy {
        let choose = || {
            let open = self.copies.iter().enumerate().filter_map(|(at, copy)| Some((at, copy.open().ok()?)));
            let (positions, open): (Vec<_>, Vec<_>) = open.unzip();
            // A release never changes, so a built-in copy tells its size. The catalog grows.
            let built_in = self.copies.iter().find(|copy| copy.origin == PackOrigin::BuiltIn && !self.is_catalog());
            compare::best(&open, built_in.and_then(|copy| copy.open().ok())).map_or(0, |best| positions[best])
        };
        &self.copies[if self.copies.len() == 1 { 0 } else { *self.best.get_or_init(choose) }]
    }

    fn packed(&self) -> Result<Packed<'_>> {
        self.best_copy().open().map_err(|error| anyhow!("{error:#}"))
    }

    pub fn origin(&self) -> Result<PackOrigin> {
        self.packed().map(|_| self.best_copy().origin)
    }

    pub fn info(&self) -> Result<&ReleaseInfo> {
        Ok(self.packed()?.info())
    }

    /// The build date. Any copy of a release may give it, while each catalog has its own.
    pub fn date(&self) -> Option<&str> {
        let others = self.copies.iter().filter(|_| !self.is_catalog());
        [self.best_copy()].into_iter().chain(others).find_map(|copy| copy.open().ok()?.info().date.as_deref())
    }

    pub fn has_descriptions(&self) -> bool {
        self.info().is_ok_and(|info| info.has_descriptions)
    }

    /// The numbers of default-version resources and functions.
    pub fn counts(&self) -> Result<(u32, u32)> {
        Ok(self.packed()?.counts())
    }

    /// Sorted without regard to letter case. It decodes nothing.
    pub fn namespaces(&self) -> Result<Vec<&str>> {
        Ok(self.packed()?.namespaces().collect())
    }

    /// A namespace in any letter case, as this release spells it.
    pub fn find_namespace(&self, typed: &str) -> Result<Option<&str>> {
        Ok(self.packed()?.namespaces().find(|own| own.eq_ignore_ascii_case(typed)))
    }

    /// Every name, by namespace and then name. It decodes one small block and no shapes.
    pub fn names(&self) -> Result<impl Iterator<Item = Name<'_>>> {
        self.packed()?.names()
    }

    /// The names that `other` may lack: exactly those if both come from one pack, and otherwise all.
    /// Neighbouring releases differ in few, so this walks all releases at little more than the cost of one.
    pub fn names_beyond<'a>(&'a self, other: &'a Self) -> Result<impl Iterator<Item = Name<'a>>> {
        self.packed()?.names_beyond(other.packed().ok())
    }

    /// The names in a namespace that a default-version resource has as an alias, at any API version.
    /// The first call indexes the aliases of the whole pack.
    pub fn aliases_in<'a>(&'a self, namespace: &str) -> Result<impl Iterator<Item = &'a str> + use<'a>> {
        self.packed()?.aliases_in(namespace)
    }

    /// The default-version resources that have one of [`Self::aliases_in`].
    pub fn claimants_of<'a>(
        &'a self,
        namespace: &str,
        alias: &str,
    ) -> Result<impl Iterator<Item = Name<'a>> + use<'a>> {
        self.packed()?.claimants_of(namespace, alias)
    }

    /// Whether [`Self::aliases_in`] has its index already.
    pub fn has_indexed_aliases(&self) -> bool {
        self.packed().is_ok_and(Packed::has_indexed_aliases)
    }

    /// Whether both come from one pack, so that equal [`Name::index`]es mean equal names.
    pub(super) fn shares_pack_with(&self, other: &Self) -> bool {
        matches!((self.packed(), other.packed()), (Ok(a), Ok(b)) if std::ptr::eq(a.pack, b.pack))
    }

    /// A namespace's default-version members, by name. The namespace may be in any letter case.
    pub fn members(&self, namespace: &str) -> Result<Vec<Member<'_>>> {
        self.packed()?.members(namespace, Modules::Default)
    }

    /// A namespace's explicit-version members, by name and then API version. In the catalog
    /// these are all versions of every type.
    pub fn explicit_members(&self, namespace: &str) -> Result<Vec<Member<'_>>> {
        self.packed()?.members(namespace, Modules::Explicit)
    }

    /// Decodes a namespace now, for a caller that will read both kinds of member.
    pub fn load(&self, namespace: &str) -> Result<()> {
        self.packed()?.load(namespace)
    }

    /// Those of [`Self::explicit_members`] whose name passes a test. The others are not decoded.
    pub fn explicit_members_where(&self, namespace: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Member<'_>>> {
        self.packed()?.members_where(namespace, Modules::Explicit, is_wanted)
    }

    /// The explicit-version members of one name, oldest first.
    pub fn explicit_versions(&self, namespace: &str, name: &str) -> Result<Vec<Member<'_>>> {
        let mut members = Vec::new();
        self.add_explicit_versions(&mut members, namespace, name).map(|()| members)
    }

    /// As [`Self::explicit_versions`], onto the end of a list.
    pub fn add_explicit_versions<'a>(
        &'a self,
        members: &mut Vec<Member<'a>>,
        namespace: &str,
        name: &str,
    ) -> Result<()> {
        self.packed()?.members_named(namespace, name, Modules::Explicit)?.for_each(|member| members.push(member));
        Ok(())
    }

    /// The member with exactly this token.
    pub fn member(&self, token: &Token) -> Result<Option<Member<'_>>> {
        self.find(&token.namespace, &token.name, token.version)
    }

    pub fn default_member(&self, namespace: &str, name: &str) -> Result<Option<Member<'_>>> {
        self.find(namespace, name, None)
    }

    /// The member with the token of one of another release.
    pub fn namesake_of(&self, other: Member) -> Result<Option<Member<'_>>> {
        self.find(other.namespace(), other.name(), other.explicit_version())
    }

    fn find(&self, namespace: &str, name: &str, version: Option<ApiVersion>) -> Result<Option<Member<'_>>> {
        let modules = if version.is_some() { Modules::Explicit } else { Modules::Default };
        Ok(self.packed()?.members_named(namespace, name, modules)?.find(|member| member.explicit_version() == version))
    }

    /// The text behind [`Self::members`] or [`Self::explicit_members`], or `None` if there are no such members.
    /// It parses no shapes, so it is a cheap way to rule a namespace out.
    pub fn letters(&self, namespace: &str, modules: Modules) -> Result<Option<Letters<'_>>> {
        self.packed()?.letters(namespace, modules)
    }

    /// The same release with nothing decoded. What it decodes is freed with it.
    pub(super) fn detached(&self) -> Result<Self> {
        let Packed { pack, position } = self.packed()?;
        let copy = StoredCopy::opened(Arc::new(pack.detached()), position, self.best_copy().origin);
        Ok(Self::new(self.id.clone(), vec![copy]))
    }

    /// Compares every checksum of the release's pack.
    pub fn verify(&self) -> Result<()> {
        self.packed()?.pack.blocks.verify()
    }

    /// The files in the user's own folders that hold it.
    pub fn own_files(&self) -> impl Iterator<Item = &Path> {
        self.copies.iter().filter_map(|copy| Some(&*copy.file.as_ref()?.0))
    }

    /// The copies that can be merged. It fails rather than let a pack from a newer azx be overwritten.
    pub(super) fn intact_copies(&self) -> Result<Vec<Packed<'_>>> {
        let mut intact = Vec::new();
        for copy in &self.copies {
            let is_intact = |packed: Packed| copy.origin == PackOrigin::BuiltIn || packed.pack.blocks.verify().is_ok();
            match copy.open() {
                Err(error) if error.is::<NewerFormat>() => bail!("{error}, or run `azx remove {self}` first"),
                Ok(packed) if is_intact(packed) => intact.push(packed),
                _ => {}
            }
        }
        Ok(intact)
    }

    pub(super) fn contents(&self) -> Result<Contents<'_>> {
        self.verify()?;
        let mut contents = Contents::from(self.packed()?);
        // An old pack of a part has the whole release's name.
        contents.info.id = self.id.clone();
        Ok(contents)
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = String> {
        self.copies.iter().filter_map(|copy| match copy.opened.get()? {
            Ok((pack, _)) => pack.blocks.late_problem().map(str::to_owned),
            Err(error) => Some(format!("{error:#}")),
        })
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
