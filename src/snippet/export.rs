//! The texts among a member's outputs, and the one that people call a function for where no starter says so.

use super::{path, secret};
use crate::schema::{Kind, Member, Property, Shape, Type, join_path};
use crate::sdk::words;

/// How many objects deep it is looked for.
const DEPTH: usize = 2;

/// The path of a key, a connection string or the like in the result, such as `keys[0].value`.
/// The primary one wins, then the one nearest the top.
pub fn wanted_result(function: Member) -> Option<String> {
    // A function that reads a resource gives its settings, in which Azure leaves secrets blank.
    let reads_resource =
        function.outputs().find("type").len() == 1 && words::resource_read_by(function.name()).is_some();
    if function.kind() != Kind::Function || reads_resource {
        return None;
    }
    let is_key = |output: &TextOutput| {
        matches!(output.property.ty().shape(), Shape::String) && secret::is_secret(output.property, output.owner)
    };
    let paths = text_outputs(function, DEPTH).into_iter().filter(is_key).map(|output| output.path);
    paths.min_by_key(|path| (path.starts_with("alias"), !path.contains("rimary"), path.matches('.').count()))
}

/// An output that is text, or a list of it.
pub struct TextOutput<'a> {
    /// It goes into each list's first item: `keys[0].value`.
    pub path: String,
    pub property: Property<'a>,
    /// The name of the property or the member that holds it.
    owner: &'a str,
}

/// Those that lie at most `depth` objects deep.
pub fn text_outputs(member: Member, depth: usize) -> Vec<TextOutput> {
    let mut found = Vec::new();
    collect(member.outputs(), "", member.name(), depth, &mut found);
    found
}

fn collect<'a>(holder: Type<'a>, parent: &str, owner: &'a str, depth: usize, found: &mut Vec<TextOutput<'a>>) {
    let (Shape::Object(object), Some(depth)) = (holder.shape(), depth.checked_sub(1)) else { return };
    for property in object.properties() {
        let (mut ty, mut path) = (property.ty(), join_path(parent, property.name()));
        while let Shape::Array(item) = ty.shape() {
            (ty, path) = (item, path::item(&path, 0));
        }
        match ty.shape() {
            Shape::String => found.push(TextOutput { path, property, owner }),
            _ => collect(ty, &path, property.name(), depth, found),
        }
    }
}
