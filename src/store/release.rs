//! One held release, wherever its pack is.

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};

use super::cache;
use super::pack::{Contents, Name, Pack, Pool};
use crate::schema::{Member, ReleaseId, ReleaseInfo, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Cache,
    Shared,
    BuiltIn,
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Cache => "cache",
            Self::Shared => "shared",
            Self::BuiltIn => "built-in",
        })
    }
}

/// A pack, and a release's position in it.
type Place = (Arc<Pack>, usize);

/// One of the places that hold a release.
pub(super) struct Copy {
    origin: Origin,
    path: PathBuf,
    pool: Pool,
    place: OnceLock<Result<Place>>,
}

impl Copy {
    pub(super) fn opened(pack: Arc<Pack>, position: usize, origin: Origin) -> Self {
        Self { origin, path: PathBuf::new(), pool: Pool::default(), place: OnceLock::from(Ok((pack, position))) }
    }

    pub(super) fn cached(path: PathBuf, pool: Pool) -> Self {
        Self { origin: Origin::Cache, path, pool, place: OnceLock::new() }
    }

    fn open(&self, id: &ReleaseId) -> &Result<Place> {
        self.place.get_or_init(|| {
            cache::open(&self.path, id).map(|(pack, position)| (Arc::new(pack.sharing(&self.pool)), position))
        })
    }
}

/// Every method that reads can fail, because a pack may be damaged. The error names the remedy.
pub struct Release {
    id: ReleaseId,
    copies: Vec<Copy>,
}

impl Release {
    pub(super) fn new(id: ReleaseId, copies: Vec<Copy>) -> Self {
        Self { id, copies }
    }

    pub fn id(&self) -> &ReleaseId {
        &self.id
    }

    /// Whether this is Azure's type catalog rather than a release of the provider.
    pub fn is_catalog(&self) -> bool {
        self.id == ReleaseId::Arm
    }

    /// The first copy that opens. Those passed over show up in [`Store::problems`](super::Store::problems).
    fn choose(&self) -> Result<(&Pack, usize, Origin)> {
        let mut first_error = None;
        for copy in &self.copies {
            match copy.open(&self.id) {
                Ok((pack, position)) => return Ok((pack, *position, copy.origin)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(anyhow!("{:#}", first_error.expect("a release has at least one copy")))
    }

    pub fn origin(&self) -> Result<Origin> {
        Ok(self.choose()?.2)
    }

    pub fn info(&self) -> Result<&ReleaseInfo> {
        let (pack, position, _) = self.choose()?;
        Ok(pack.info(position))
    }

    /// The build date, from whichever copy knows it.
    pub fn date(&self) -> Option<&str> {
        let mut places = self.copies.iter().filter_map(|copy| copy.open(&self.id).as_ref().ok());
        places.find_map(|(pack, position)| pack.info(*position).date.as_deref())
    }

    pub fn has_descriptions(&self) -> bool {
        self.info().is_ok_and(|info| info.has_descriptions)
    }

    /// The numbers of default-version resources and functions.
    pub fn counts(&self) -> Result<(u32, u32)> {
        let (pack, position, _) = self.choose()?;
        Ok(pack.counts(position))
    }

    /// Sorted without regard to letter case. It decodes nothing.
    pub fn namespaces(&self) -> Result<Vec<&str>> {
        let (pack, position, _) = self.choose()?;
        Ok(pack.namespaces(position).collect())
    }

    /// Every name, by namespace and then name. It decodes one small block and no shapes.
    pub fn names(&self) -> Result<impl Iterator<Item = Name<'_>>> {
        let (pack, position, _) = self.choose()?;
        pack.names(position)
    }

    /// Whether both come from one pack, so that equal [`Name::index`]es mean equal names.
    pub fn shares_pack_with(&self, other: &Self) -> bool {
        matches!((self.choose(), other.choose()), (Ok((a, ..)), Ok((b, ..))) if std::ptr::eq(a, b))
    }

    /// A namespace's default-version members, by name. The namespace may be in any letter case.
    pub fn members(&self, namespace: &str) -> Result<Vec<Member<'_>>> {
        let (pack, position, _) = self.choose()?;
        pack.members(position, namespace, false)
    }

    /// A namespace's explicit-version members, by name and then API version. In the catalog
    /// these are all versions of every type.
    ///
    /// When both kinds are wanted, ask for these first: it saves decoding the namespace twice.
    pub fn explicit_members(&self, namespace: &str) -> Result<Vec<Member<'_>>> {
        let (pack, position, _) = self.choose()?;
        pack.members(position, namespace, true)
    }

    /// The explicit-version members of one name, oldest first.
    pub fn twins(&self, namespace: &str, name: &str) -> Result<Vec<Member<'_>>> {
        let members = self.explicit_members(namespace)?;
        let first = members.partition_point(|member| member.name() < name);
        Ok(members[first..].iter().copied().take_while(|member| member.name() == name).collect())
    }

    /// The member with exactly this token.
    pub fn member(&self, token: &Token) -> Result<Option<Member<'_>>> {
        if token.version.is_some() {
            let twins = self.twins(&token.namespace, &token.name)?;
            return Ok(twins.into_iter().find(|twin| twin.explicit_version() == token.version));
        }
        let members = self.members(&token.namespace)?;
        Ok(members
            .binary_search_by_key(&token.name.as_str(), |member| member.name())
            .ok()
            .map(|position| members[position]))
    }

    /// Whether `test` holds for the names, values and extras behind [`Self::members`] or
    /// [`Self::explicit_members`], given as a few runs of text. It parses and keeps nothing, so it
    /// is a cheap way to rule a namespace out.
    pub fn mentions(&self, namespace: &str, explicit: bool, test: impl FnMut(&str) -> bool) -> Result<bool> {
        let (pack, position, _) = self.choose()?;
        pack.mentions(position, namespace, explicit, test)
    }

    /// The same release with nothing decoded. What it decodes is freed with it.
    pub fn detached(&self) -> Result<Self> {
        let (pack, position, origin) = self.choose()?;
        Ok(Self::new(self.id.clone(), vec![Copy::opened(Arc::new(pack.detached()), position, origin)]))
    }

    /// Compares every checksum of the release's pack.
    pub fn verify(&self) -> Result<()> {
        self.choose()?.0.verify()
    }

    pub(super) fn contents(&self) -> Result<Contents<'_>> {
        let (pack, position, _) = self.choose()?;
        pack.verify()?;
        Ok(Contents::stored(pack, position))
    }

    pub(super) fn problems(&self) -> impl Iterator<Item = String> {
        self.copies.iter().filter_map(|copy| match copy.place.get()? {
            Ok((pack, _)) => pack.late_problem().map(str::to_owned),
            Err(error) => Some(format!("{error:#}")),
        })
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(formatter)
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.id.fmt(formatter)
    }
}
