//! The one table that says what each change is called and whether it breaks a program.

use serde::Serialize;

use crate::schema::Side;

/// The `kind` of a change in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ChangeKind {
    ResourceAdded,
    ResourceRemoved,
    ResourceMoved,
    FunctionAdded,
    FunctionRemoved,
    FunctionMoved,
    PropertyAdded,
    PropertyRemoved,
    TypeChanged,
    TypeRenamed,
    EnumConstantRenamed,
    NowRequired,
    NowOptional,
    EnumValueAdded,
    EnumValueRemoved,
    VariantAdded,
    VariantRemoved,
    DefaultChanged,
    ReplacementChanged,
    ConstraintChanged,
    ApiVersionChanged,
    MayBeAnother,
    ApiVersionAdded,
    ApiVersionRemoved,
    DescriptionChanged,
    UnknownName,
    UnknownInput,
    MissingInput,
    UnknownValue,
    UnknownOutput,
    UnknownPath,
    TypeMoved,
    TypeRemoved,
    ModuleRemoved,
}

/// Where a change can stop a working program from compiling or deploying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breaks {
    Never,
    Inputs,
    Outputs,
    Always,
}

macro_rules! rules {
    ($($rule:ident => $kind:ident, $breaks:ident, $meaning:literal;)*) => {
        /// A situation that the diff tells apart. Several can share a [`ChangeKind`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {
            $(#[doc = $meaning] $rule,)*
        }

        impl Rule {
            #[cfg(feature = "internals")]
            pub const ALL: &[Self] = &[$(Self::$rule),*];

            fn row(self) -> (ChangeKind, Breaks, &'static str) {
                match self {
                    $(Self::$rule => (ChangeKind::$kind, Breaks::$breaks, $meaning),)*
                }
            }
        }
    };
}

rules! {
    ResourceAdded => ResourceAdded, Never, "A resource is new.";
    ResourceRemoved => ResourceRemoved, Always, "A resource is gone, and no alias claims it.";
    ResourceMoved => ResourceMoved, Always, "An alias claims a resource's token, which is gone or now names another Azure resource.";
    FunctionAdded => FunctionAdded, Never, "A function is new.";
    FunctionRemoved => FunctionRemoved, Always, "A function is gone.";
    FunctionMoved => FunctionMoved, Always, "A function went along with its resource.";
    ApiVersionChanged => ApiVersionChanged, Never, "The default API version is another one, newer or older.";
    MayBeAnother => MayBeAnother, Never, "In a later major version, a resource has no trace of its old API version, so it may be another Azure resource.";
    ApiVersionAdded => ApiVersionAdded, Never, "The release names one more API version.";
    ApiVersionRemoved => ApiVersionRemoved, Never, "The release no longer names an API version.";
    PropertyRemoved => PropertyRemoved, Always, "A property is gone.";
    OptionalAdded => PropertyAdded, Never, "A property is new, and is optional or an input with a default.";
    RequiredAdded => PropertyAdded, Inputs, "A required property is new.";
    NowRequired => NowRequired, Inputs, "An optional property is now required.";
    NowRequiredWithDefault => NowRequired, Never, "An optional input is now required, but has a default.";
    NowOptional => NowOptional, Outputs, "A required property is now optional.";
    TypeReplaced => TypeChanged, Always, "Neither type holds all values of the other, as with `string` and `string[]`.";
    TypeWidened => TypeChanged, Outputs, "The type holds more values, as when a closed enum opens or `integer` becomes `number`.";
    TypeNarrowed => TypeChanged, Inputs, "The type holds fewer values, as when `string` becomes a closed enum.";
    TypeRestated => TypeChanged, Never, "The type holds the same values, as when `string` becomes an open enum.";
    TypeRenamed => TypeRenamed, Inputs, "An object or enum has another name, or an input's is in another module or gave way to a plain type. Only code that names it breaks.";
    EnumConstantRenamed => EnumConstantRenamed, Inputs, "The SDK has another name for a value of an input's enum. Only code that names it breaks.";
    EnumValueRemoved => EnumValueRemoved, Inputs, "An enum, open or closed, loses a value.";
    EnumValueRecased => EnumValueRemoved, Never, "An enum loses a value but has it in another letter case.";
    EnumValueAdded => EnumValueAdded, Never, "An enum gains a value.";
    VariantRemoved => VariantRemoved, Inputs, "A union loses one of its objects.";
    VariantAdded => VariantAdded, Never, "A union gains an object.";
    DefaultChanged => DefaultChanged, Never, "A default is added, changed or dropped.";
    RequiredDefaultRemoved => DefaultChanged, Inputs, "A required property loses its default.";
    ConstantChanged => DefaultChanged, Always, "The only value allowed is another one.";
    ConstantToggled => DefaultChanged, Never, "A property gains or loses a constant, which SDKs set on their own.";
    NowReplaces => ReplacementChanged, Never, "Changing an input starts to force a replacement.";
    NoLongerReplaces => ReplacementChanged, Never, "Changing an input stops forcing a replacement.";
    ConstraintChanged => ConstraintChanged, Never, "A length, range or pattern differs. Only Azure's catalog has them.";
    DescriptionChanged => DescriptionChanged, Never, "A description differs in more than white space. Only on request.";
    UnknownName => UnknownName, Always, "A stack has a token that no release can have. Only in a check.";
    // Only a check of a program's source has the rest.
    UndeclaredName => UnknownName, Always, "The SDK has no such module, resource, function, type or constant.";
    UnknownInput => UnknownInput, Always, "An object has a key that its type lacks.";
    MissingInput => MissingInput, Always, "A required input is not set, and nothing fills it in.";
    UnknownValue => UnknownValue, Always, "An enum or a union's tag lacks the value.";
    UnknownOutput => UnknownOutput, Always, "The program reads an output that is not there.";
    UnknownPath => UnknownPath, Always, "A path in a resource's options leads to no input.";
    TypeMoved => TypeMoved, Always, "A type or enum went to another module with its resource.";
    TypeRemoved => TypeRemoved, Always, "A type or enum is gone, and no other takes its place.";
    ModuleRemoved => ModuleRemoved, Always, "The program imports a module that is gone.";
}

impl Rule {
    pub fn kind(self) -> ChangeKind {
        self.row().0
    }

    pub fn breaks(self) -> Breaks {
        self.row().1
    }

    /// One sentence, in Markdown.
    #[cfg(feature = "internals")]
    pub fn meaning(self) -> &'static str {
        self.row().2
    }

    pub fn is_breaking(self, side: Option<Side>) -> bool {
        match self.breaks() {
            Breaks::Never => false,
            Breaks::Inputs => side == Some(Side::Input),
            Breaks::Outputs => side == Some(Side::Output),
            Breaks::Always => true,
        }
    }
}
