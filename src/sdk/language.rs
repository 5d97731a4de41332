//! The languages that azx writes.

use std::fmt;
use std::str::FromStr;

use anyhow::anyhow;
use itertools::Itertools;

/// One of Pulumi's languages, or one that is written from Azure's catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    Python,
    TypeScript,
    Go,
    CSharp,
    Java,
    Yaml,
    Bicep,
    AzApi,
}

/// What a language is called. Each of these parses.
struct Labels {
    name: &'static str,
    title: &'static str,
    extension: &'static str,
    other_names: &'static str,
}

impl Language {
    pub const ALL: [Self; 8] =
        [Self::Python, Self::TypeScript, Self::Go, Self::CSharp, Self::Java, Self::Yaml, Self::Bicep, Self::AzApi];
    /// Those that Pulumi has an SDK or a runtime for.
    pub const PULUMI: [Self; 6] = [Self::Python, Self::TypeScript, Self::Go, Self::CSharp, Self::Java, Self::Yaml];

    fn labels(self) -> Labels {
        let labels = |name, title, extension, other_names| Labels { name, title, extension, other_names };
        match self {
            Self::Python => labels("python", "Python", "py", "python3"),
            Self::TypeScript => labels("typescript", "TypeScript", "ts", "nodejs node"),
            Self::Go => labels("go", "Go", "go", "golang"),
            Self::CSharp => labels("csharp", "C#", "cs", "dotnet .net"),
            Self::Java => labels("java", "Java", "java", ""),
            Self::Yaml => labels("yaml", "YAML", "yaml", "yml"),
            Self::Bicep => labels("bicep", "Bicep", "bicep", ""),
            Self::AzApi => labels("azapi", "AzAPI", "tf", "terraform tofu opentofu hcl"),
        }
    }

    /// `C#`, where the language displays as `csharp`.
    pub fn title(self) -> &'static str {
        self.labels().title
    }

    /// `cs`
    pub fn extension(self) -> &'static str {
        self.labels().extension
    }

    /// Whether it is written from Pulumi's shapes rather than from Azure's catalog.
    pub fn is_pulumi(self) -> bool {
        Self::PULUMI.contains(&self)
    }

    /// What starts a comment that runs to the end of the line.
    pub fn comment_marker(self) -> &'static str {
        match self {
            Self::Python | Self::Yaml | Self::AzApi => "#",
            Self::TypeScript | Self::Go | Self::CSharp | Self::Java | Self::Bicep => "//",
        }
    }

    /// Whether `word` cannot be the name of a variable.
    pub fn is_keyword(self, word: &str) -> bool {
        let keywords = match self {
            // Pulumi still treats Python 2's `exec` and `print` as keywords.
            Self::Python => {
                "False None True and as assert async await break class continue def del elif else except exec finally \
                 for from global if import in is lambda nonlocal not or pass print raise return try while with yield"
            }
            Self::TypeScript => {
                "arguments as await break case catch class const continue debugger default delete do else enum eval \
                 export extends false finally for from function if implements import in instanceof interface let new \
                 null package private protected public return static super switch this throw true try typeof \
                 undefined var void while with yield"
            }
            Self::Go => {
                "break case chan const continue default defer else fallthrough false for func go goto if import \
                 interface map nil package range return select struct switch true type var"
            }
            Self::CSharp => {
                "abstract as await base bool break byte case catch char checked class const continue decimal default \
                 delegate do double else enum event explicit extern false finally fixed float for foreach goto if \
                 implicit in int interface internal is lock long namespace new null object operator out override \
                 params private protected public readonly ref return sbyte sealed short sizeof stackalloc static \
                 string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var virtual \
                 void volatile while"
            }
            Self::Java => {
                "abstract assert boolean break byte case catch char class const continue default do double else enum \
                 extends false final finally float for goto if implements import instanceof int interface long native \
                 new null package private protected public return short static strictfp super switch synchronized \
                 this throw throws transient true try var void volatile while"
            }
            Self::Yaml => "false null true",
            Self::Bicep => "existing false for if import in module null output param resource targetScope true var",
            Self::AzApi => "data false for null resource true",
        };
        // A check asks this of every input, and the search rules nearly all out far faster than the split.
        keywords.contains(word) && keywords.split(' ').any(|keyword| keyword == word)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.labels().name)
    }
}

impl FromStr for Language {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let is_named = |language: &Self| {
            let Labels { name, title, extension, other_names } = language.labels();
            [name, title, extension]
                .into_iter()
                .chain(other_names.split_whitespace())
                .any(|name| name.eq_ignore_ascii_case(text))
        };
        Self::ALL
            .into_iter()
            .find(is_named)
            .ok_or_else(|| anyhow!("{text:?} is not a snippet language; choose from {}", Self::ALL.iter().join(", ")))
    }
}
