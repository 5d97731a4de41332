//! The one model that every source is read into.
//!
//! A [`Graph`] holds one namespace as flat tables. [`Member`], [`Type`] and [`Property`] are
//! copyable views into it, so walking a recursive type allocates nothing.

mod api_version;
mod builder;
pub(crate) mod decoder;
mod extras;
mod graph;
pub(crate) mod groups;
mod member;
pub(crate) mod member_index;
mod member_list;
mod path;
mod property;
mod release;
mod requirement;
mod resolve;
pub(crate) mod tables;
pub mod text;
mod token;
pub mod tree;
mod types;
pub(crate) mod validate;
mod value;

pub use api_version::ApiVersion;
pub use builder::{EnumValueSpec, GraphBuilder, MemberSpec, Naming, PropertySpec};
pub use extras::{Constraints, MemberExtras, PropertyExtras, Scope};
pub use graph::Graph;
pub(crate) use graph::{Family, Indexes, Prose, prose};
pub use member::{Kind, Member, Side};
pub(crate) use member_list::{MemberList, UnpackGroup};
pub use path::{ENVELOPE, PropertyPath, flatten_path, join_path, path_below, without_subscripts};
pub use property::{Flags, Property};
pub use release::{ReleaseId, ReleaseInfo, Source, Version};
pub use requirement::{MissingNumber, Requirement};
pub use resolve::{
    PathError, PathSearch, ResolvedPath, Spelling, check_length, did_you_mean, paths_ending_with, resolve,
};
pub use tables::{PropertyId, TypeId};
pub(crate) use token::is_token_part;
pub use token::{Dialect, PACKAGE, Token, added_package_version, arm_type_in, without_microsoft};
pub use types::{Enum, EnumValue, Object, Shape, Type, TypeKey, Variant};
pub use value::Value;

/// A whole release as an importer hands it to the store.
pub struct Schema {
    pub info: ReleaseInfo,
    /// One graph per namespace, in any order.
    pub graphs: Vec<Graph>,
}
