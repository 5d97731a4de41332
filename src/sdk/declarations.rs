//! What any of the SDKs calls the types and enum values of one module.

use std::cell::OnceCell;

use super::{Language, SdkNames};
use crate::schema::{Enum, EnumValue, Member, Shape, Side, Version};

/// What some SDK puts after the name of a type, as in `SkuArgsDict` and `SubnetTypeArrayOutput`.
const TYPE_SUFFIXES: [&str; 9] = ["args", "dict", "input", "output", "ptr", "array", "map", "type", "enum"];

/// The names of one module in all languages. Nothing is worked out until a name is asked for.
pub struct Declarations<'a> {
    release: Version,
    members: Vec<Member<'a>>,
    sdks: OnceCell<Vec<SdkNames<'a>>>,
}

impl<'a> Declarations<'a> {
    /// `members` are those of the module.
    pub fn new(release: Version, members: Vec<Member<'a>>) -> Self {
        Self { release, members, sdks: OnceCell::new() }
    }

    fn sdks(&self) -> &[SdkNames<'a>] {
        self.sdks.get_or_init(|| {
            let Some(&first) = self.members.first() else { return Vec::new() };
            let languages = Language::PULUMI.into_iter();
            languages.map(|language| SdkNames::new(language, self.release, first, None, self.members.clone())).collect()
        })
    }

    /// Every name of an enum, or of an object on that side. Each starts with the type's own name.
    pub fn of_type(&self, shape: Shape, side: Side) -> Vec<String> {
        self.sdks().iter().flat_map(|sdk| sdk.all_of_type(shape, side)).collect()
    }

    /// Every constant for a value that is known for certain.
    pub fn of_value(&self, enumeration: Enum, value: EnumValue) -> Vec<String> {
        self.sdks().iter().filter_map(|sdk| sdk.enum_constant(enumeration, value)).collect()
    }

    /// How Go's constants for an enum start: with its name there.
    pub fn go_prefix(&self, enumeration: Enum) -> Option<String> {
        Some(self.sdks().iter().find(|sdk| sdk.language == Language::Go)?.enum_type(enumeration))
    }
}

/// What a type's own name starts with for certain, given some SDK's name for it in lower case.
pub fn type_stem(mut name: &str) -> &str {
    while let Some(stem) = TYPE_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).filter(|s| !s.is_empty()) {
        name = stem;
    }
    name
}
