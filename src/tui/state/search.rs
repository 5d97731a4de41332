//! The search box and its list.

use anyhow::Result;

use crate::schema::Kind;
use crate::search::{Elsewhere, Hit, Mode, Results};
use crate::store::Release;
use crate::tui::cursor::Cursor;
use crate::tui::field::Field;

pub struct Namespace {
    pub name: &'static str,
    pub resources: usize,
}

pub enum Listing {
    Namespaces(Vec<Namespace>),
    /// With the query that they answer, which is empty while browsing a namespace.
    Hits(Results, String),
}

pub struct Search {
    pub field: Field,
    /// Set by `/`: the next letter replaces the query.
    pub is_query_stale: bool,
    pub mode: Mode,
    /// The namespace that is listed while the query is empty.
    pub namespace: Option<&'static str>,
    pub listing: Listing,
    pub cursor: Cursor,
    pub elsewhere: Option<Elsewhere>,
}

impl Search {
    pub fn new(query: &str) -> Self {
        Self {
            field: Field::new(query),
            is_query_stale: false,
            mode: Mode::Members,
            namespace: None,
            listing: Listing::Namespaces(Vec::new()),
            cursor: Cursor::default(),
            elsewhere: None,
        }
    }

    pub fn query(&self) -> &str {
        self.field.text().trim()
    }

    pub fn row_count(&self) -> usize {
        match &self.listing {
            Listing::Namespaces(namespaces) => namespaces.len(),
            Listing::Hits(results, _) => results.hits.len(),
        }
    }

    pub fn selected_hit(&self) -> Option<&Hit> {
        self.listing.hits().get(self.cursor.row)
    }

    pub fn selected_namespace(&self) -> Option<&'static str> {
        match &self.listing {
            Listing::Namespaces(namespaces) => namespaces.get(self.cursor.row).map(|namespace| namespace.name),
            Listing::Hits(..) => None,
        }
    }
}

impl Listing {
    pub fn hits(&self) -> &[Hit] {
        match self {
            Self::Namespaces(_) => &[],
            Self::Hits(results, _) => &results.hits,
        }
    }

    pub fn of_namespaces(release: &'static Release) -> Result<Self> {
        let mut namespaces: Vec<Namespace> = Vec::new();
        for name in release.names()? {
            if namespaces.last().is_none_or(|last| last.name != name.namespace) {
                namespaces.push(Namespace { name: name.namespace, resources: 0 });
            }
            if let Some(last) = namespaces.last_mut() {
                last.resources += usize::from(name.kind == Kind::Resource);
            }
        }
        Ok(Self::Namespaces(namespaces))
    }

    /// Resources first.
    pub fn of_namespace(release: &'static Release, namespace: &str) -> Result<Self> {
        let names = release.names()?.filter(|name| name.namespace == namespace);
        let mut hits: Vec<_> =
            names.map(|name| Hit { token: name.token(), kind: name.kind, reason: None, property: None }).collect();
        hits.sort_by_key(|hit| hit.kind);
        Ok(Self::Hits(Results { total: hits.len(), hits, ..Results::default() }, String::new()))
    }
}
