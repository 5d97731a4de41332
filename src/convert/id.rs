//! Where a resource is: its scope, its type and its names.

use itertools::Itertools;

use super::data::Text;
use crate::sdk::words;

pub const GROUP_TYPE: &str = "Microsoft.Resources/resourceGroups";

/// `/subscriptions/s/resourceGroups/g` `/providers/Microsoft.Sql/servers/a/databases/b`
#[derive(Clone, Debug)]
pub struct ResourceId {
    /// The segments before the last provider, without the empty first one. An extension resource's are another's ID.
    pub scope: Vec<Text>,
    pub arm_type: String,
    /// One for each segment of the type after its provider.
    pub names: Vec<Text>,
}

impl ResourceId {
    /// `None` unless there is a name for each segment of the type.
    pub fn new(scope: &[Text], arm_type: &str, names: &[Text]) -> Option<Self> {
        if arm_type.eq_ignore_ascii_case(GROUP_TYPE) {
            let scope = scope.iter().take(2).cloned().collect();
            return (names.len() == 1).then(|| Self { scope, arm_type: GROUP_TYPE.to_owned(), names: names.to_vec() });
        }
        let own = Self { scope: scope.to_vec(), arm_type: arm_type.to_owned(), names: names.to_vec() };
        // In `storageAccounts/providers/locks` one name is a provider, and all before it are the scope.
        Self::from_segments(&own.segments()).filter(|_| names.len() == arm_type.matches('/').count())
    }

    pub fn parse(id: &Text) -> Option<Self> {
        Self::from_segments(&path_segments(id))
    }

    fn from_segments(segments: &[Text]) -> Option<Self> {
        let Some(start) = (0..segments.len()).step_by(2).rfind(|&position| segments[position].is("providers")) else {
            let [_, _, groups, name] = segments else { return None };
            return Self::new(segments, GROUP_TYPE, std::slice::from_ref(name)).filter(|_| groups.is("resourceGroups"));
        };
        let (provider, pairs) = segments[start + 1..].split_first()?;
        let types: Vec<_> =
            [provider].into_iter().chain(pairs.iter().step_by(2)).map(Text::fixed).collect::<Option<_>>()?;
        let names = pairs.iter().skip(1).step_by(2).cloned().collect();
        let is_whole = !pairs.is_empty() && pairs.len().is_multiple_of(2);
        is_whole.then(|| Self { scope: segments[..start].to_vec(), arm_type: types.join("/"), names })
    }

    pub fn segments(&self) -> Vec<Text> {
        let mut types = self.arm_type.split('/').map(Text::from);
        let provider = types.next().filter(|_| self.arm_type != GROUP_TYPE);
        let provider = provider.into_iter().flat_map(|provider| [Text::from("providers"), provider]);
        self.scope.iter().cloned().chain(provider).chain(types.interleave(self.names.iter().cloned())).collect()
    }

    /// The segments up to the name that follows `kind` in the scope, such as `resourceGroups`.
    pub fn up_to(&self, kind: &str) -> Option<Vec<Text>> {
        let mut segments = self.segments();
        let position = (0..segments.len().min(4)).step_by(2).find(|&position| segments[position].is(kind))?;
        segments.truncate(position + 2);
        Some(segments)
    }

    /// The resource that it extends.
    pub fn extended(&self) -> Option<Self> {
        Self::from_segments(&self.scope).filter(|_| self.is_extension())
    }

    /// What an input of an extension resource takes from the ID of the resource that it extends, going by its name.
    ///
    /// Of `…/providers/Microsoft.ContainerService/managedClusters/aks`, `clusterRp` takes the provider,
    /// `clusterResourceName` the type and `clusterName` the name.
    pub fn part_of_scope(&self, input: &str) -> Option<Text> {
        let extended = self.extended()?;
        let input = input.to_ascii_lowercase();
        let from_end = if input.starts_with("resourceparent") { 2 } else { 1 };
        let position = extended.names.len().checked_sub(from_end)?;
        let type_segment = |position: usize| extended.arm_type.split('/').nth(position).map(Text::from);
        if input.contains("provider") || input.ends_with("rp") {
            type_segment(0)
        } else if input.ends_with("type") || input == "clusterresourcename" {
            type_segment(position + 1)
        } else if input.ends_with("name") || input.ends_with("resource") {
            Some(extended.names[position].clone())
        } else {
            (input.ends_with("uri") || input.ends_with("resourceid")).then(|| absolute(&self.scope))
        }
    }

    /// What it is, as `secret` for `vaults/secrets`. A name such as `connectionstrings` says more than its type.
    pub fn noun(&self) -> String {
        let name =
            self.names.last().and_then(Text::usual).filter(|name| name.eq_ignore_ascii_case("connectionstrings"));
        name.unwrap_or_else(|| words::singular(self.arm_type.rsplit('/').next().unwrap_or_default()))
    }

    /// Whether its scope is another resource, other than a management group.
    pub fn is_extension(&self) -> bool {
        self.scope.iter().skip(1).any(|segment| segment.is("providers"))
    }
}

pub fn path_segments(path: &Text) -> Vec<Text> {
    path.segments().into_iter().filter(|segment| !segment.pieces().is_empty()).collect()
}

/// The segments as an ID is written.
pub fn absolute(segments: &[Text]) -> Text {
    Text::join([&Text::default()].into_iter().chain(segments))
}
