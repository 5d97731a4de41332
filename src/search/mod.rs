//! Finds resources, functions and properties from what people type.

use anyhow::{Context, Result};

use crate::schema::{Member, Token};
use crate::store::{Release, Store};

/// The one member that NAME means in `release`.
pub fn resolve<'a>(_store: &'a Store, release: &'a Release, name: &str) -> Result<Member<'a>> {
    let token = Token::parse(name).with_context(|| format!("{name} is not a token"))?;
    release.member(&token)?.with_context(|| format!("release {release} has no {name}"))
}
