//! What a name means in one module of one language's SDK, letter for letter.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::case::type_name;
use super::{Language, Module, Role, SdkNames};
use crate::schema::text::{fold_name, is_same_name};
use crate::schema::{ApiVersion, Enum, EnumValue, Kind, Member, Object, Property, Shape, Side, Value, Version};

/// What every enum has in C#, besides its values.
const CSHARP_METHODS: [&str; 5] = ["Equals", "GetHashCode", "GetType", "ReferenceEquals", "ToString"];

/// A part of the SDK that holds only types: TypeScript's `types/input`, C#'s `Inputs`, Java's `enums`,
/// Python's `outputs`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    /// TypeScript's `types`, before it is known which.
    Types,
    Inputs,
    Outputs,
    Enums,
}

/// What a name stands for in the schema.
#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Member(Member<'a>, Role),
    Object(Object<'a>, Side),
    Enum(Enum<'a>),
    Constant(Enum<'a>, EnumValue<'a>),
}

/// A name that a module declares.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub meaning: Meaning<'a>,
    /// How many words it takes. Any others are the language's own, as in `Vault.get` or `Kind.BLOB.value`.
    pub words: usize,
    /// Its position among the names that the SDK has for the meaning, such as `SkuArgs` and `SkuArgsDict`.
    form: usize,
    /// Whether the first word is the file that declares it, as in `storage_account.StorageAccount`.
    has_file: bool,
}

#[derive(Clone, Copy)]
pub enum Lookup<'a> {
    Found(Declared<'a>),
    /// The SDK has it, or may, whatever the schema says.
    Own,
    /// The word at this position means nothing. `within` is the enum that it would be a constant of.
    Unknown {
        word: usize,
        within: Option<Enum<'a>>,
        is_sure: bool,
    },
}

/// The names of one module. Its members and its types are each indexed when they are first asked for.
pub struct ModuleNames<'a> {
    sdk: SdkNames<'a>,
    members: Vec<Member<'a>>,
    member_names: OnceLock<HashMap<String, (Member<'a>, Role, usize)>>,
    types: OnceLock<Types<'a>>,
}

#[derive(Default)]
struct Types<'a> {
    /// By the name that every SDK's names for it start with.
    by_name: HashMap<String, Vec<Meaning<'a>>>,
    /// By side: whether the source wrote some type as `any`, so that the SDK may have more objects than these.
    is_vague: [bool; 2],
    /// The values of tags and other constants. The SDK may have an enum for them, which no property uses.
    constants: HashSet<Value<'a>>,
}

impl<'a> Meaning<'a> {
    /// The schema's name for the member or the type.
    pub fn name(self) -> &'a str {
        match self {
            Self::Member(member, _) => member.name(),
            Self::Object(object, _) => object.name(),
            Self::Enum(enumeration) | Self::Constant(enumeration, _) => enumeration.name(),
        }
    }

    /// See [`Object::foreign_module`].
    pub fn foreign_module(self) -> Option<&'a str> {
        match self {
            Self::Member(..) => None,
            Self::Object(object, _) => object.foreign_module(),
            Self::Enum(enumeration) | Self::Constant(enumeration, _) => enumeration.foreign_module(),
        }
    }
}

impl<'a> Declared<'a> {
    /// The same form of another meaning.
    pub fn with(self, meaning: Meaning<'a>) -> Self {
        Self { meaning, ..self }
    }
}

impl<'a> ModuleNames<'a> {
    /// `None` without members, since there is no such module then.
    pub fn new(
        language: Language,
        release: Version,
        version: Option<ApiVersion>,
        members: Vec<Member<'a>>,
    ) -> Option<Self> {
        let sdk = SdkNames::new(language, release, *members.first()?, version, members.clone());
        Some(Self { sdk, members, member_names: OnceLock::new(), types: OnceLock::new() })
    }

    /// As the language spells it.
    pub fn namespace(&self) -> String {
        self.sdk.alias(&Module { version: None, ..self.sdk.module.clone() })
    }

    pub fn members(&self) -> &[Member<'a>] {
        &self.members
    }

    pub fn of_member(&self, member: Member<'a>) -> SdkNames<'a> {
        self.sdk.for_sibling(member)
    }

    /// The module that declares something which this one's members use, with its namespace as the language has it.
    pub fn home_of(&self, meaning: Meaning) -> Module {
        let Module { namespace, version } = self.sdk.module_of(meaning.foreign_module());
        Module { namespace: self.sdk.alias(&Module { namespace, version: None }), version }
    }

    /// Whether the language spells the module's namespace so.
    pub fn is_spelled(&self, namespace: &str) -> bool {
        let own = self.namespace();
        // Where no list has a namespace's words, C# may start any of them with a capital.
        let is_guessed = self.sdk.language == Language::CSharp && own == type_name(&self.sdk.module.namespace);
        own == namespace || (is_guessed && namespace.starts_with(char::is_uppercase))
    }

    /// `words` follow the module and its section, and there is at least one.
    pub fn look_up(&self, section: Option<Section>, words: &[&str]) -> Lookup<'a> {
        let language = self.sdk.language;
        let member = self.member_named(section, words);
        if let Some(Declared { meaning: Meaning::Member(_, role @ (Role::File | Role::Callee)), .. }) = member
            && matches!(language, Language::Python | Language::TypeScript)
            && words.len() > 1
            && words[0].starts_with(char::is_lowercase)
        {
            match self.look_up(section, &words[1..]) {
                Lookup::Found(inner) => {
                    return Lookup::Found(Declared { words: inner.words + 1, has_file: true, ..inner });
                }
                _ if role == Role::File => return Lookup::Own,
                _ => {}
            }
        }
        // In Python a resource leaves its `Args` to an input type of its name.
        let may_yield = language == Language::Python && words[0].ends_with("Args");
        if let Some(member) = member.filter(|_| !may_yield) {
            return Lookup::Found(member);
        }
        match (self.type_named(None, section, words), member) {
            (Some(found), _) => found,
            (None, Some(member)) => Lookup::Found(member),
            (None, None) if words[0].starts_with('_') || words[0] == "index" => Lookup::Own,
            (None, None) if language == Language::Java && words[0] == self.sdk.java_functions() => match words {
                [_] | [_, "class", ..] => Lookup::Own,
                _ => Lookup::Unknown { word: 1, within: None, is_sure: true },
            },
            (None, None) => Lookup::Unknown { word: 0, within: None, is_sure: !self.may_lack(section, words[0]) },
        }
    }

    /// Whether a name has the form of a type that the SDK can have although no member reaches it.
    fn may_lack(&self, section: Option<Section>, name: &str) -> bool {
        let starts_with = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let is_vague = |side: Side| self.types().is_vague[side as usize];
        match (self.sdk.language, section) {
            (Language::Yaml, _) => false,
            _ if !name.starts_with(char::is_uppercase) => false,
            _ if section == Some(Section::Outputs) || name.contains("Response") => is_vague(Side::Output),
            _ if section == Some(Section::Inputs) || name.contains("Args") => is_vague(Side::Input),
            (Language::Go, _) if starts_with(&["New", "Lookup"]) => false,
            (Language::Java, None) => false,
            // Any module may have an enum that no input uses.
            _ => true,
        }
    }

    /// Whether the SDK may have a type of another release although no member of this module reaches it.
    pub fn may_hide(&self, meaning: Meaning) -> bool {
        match meaning {
            Meaning::Member(..) => false,
            Meaning::Object(_, side) => self.types().is_vague[side as usize],
            Meaning::Enum(own) | Meaning::Constant(own, _) => {
                let is_tag = |value: EnumValue| {
                    self.types().constants.iter().any(|tag| tag.as_json() == value.value().as_json())
                };
                self.types_called(own.name()).is_empty() && own.values().any(is_tag)
            }
        }
    }

    /// Whether a word ends with the letters of a tag's value, as a constant for that would.
    pub fn ends_in_tag(&self, word: &str) -> bool {
        let tags = self.types().constants.iter().map(|tag| fold_name(tag.as_json()));
        tags.filter(|tag| !tag.is_empty()).any(|tag| fold_name(word).ends_with(&tag))
    }

    /// A type that this module's members use, and that the module `foreign` declares.
    pub fn look_up_foreign(&self, foreign: &str, section: Option<Section>, words: &[&str]) -> Option<Lookup<'a>> {
        self.type_named(Some(foreign), section, words)
    }

    fn member_named(&self, section: Option<Section>, words: &[&str]) -> Option<Declared<'a>> {
        let prefix = match (section, self.sdk.language) {
            (None, _) => "",
            (Some(Section::Inputs), Language::Java) => "inputs.",
            (Some(Section::Outputs), Language::Java) => "outputs.",
            _ => return None,
        };
        (1..=words.len().min(2)).rev().find_map(|taken| {
            let &(member, role, form) = self.member_names().get(&format!("{prefix}{}", words[..taken].join(".")))?;
            Some(Declared { meaning: Meaning::Member(member, role), words: taken, form, has_file: false })
        })
    }

    /// Every name of a type starts with the schema's, so only the few types that `words[0]` starts with are spelled out.
    fn type_named(&self, foreign: Option<&str>, section: Option<Section>, words: &[&str]) -> Option<Lookup<'a>> {
        let name = words[0];
        let starts = (1..=name.len()).rev().filter_map(|end| self.types().by_name.get(name.get(..end)?));
        let is_here = |meaning: &Meaning| {
            self.is_in(section, *meaning) && meaning.foreign_module().map(fold_name) == foreign.map(fold_name)
        };
        let candidates = starts.flatten().copied().filter(is_here).collect_vec();
        let by_form = candidates.iter().find_map(|&meaning| {
            let form = self.forms(meaning).iter().position(|form| form == name)?;
            Some(Declared { meaning, words: 1, form, has_file: false })
        });
        match (by_form, words.get(1)) {
            (Some(declared @ Declared { meaning: Meaning::Enum(enumeration), .. }), Some(word))
                if self.sdk.language != Language::Go =>
            {
                Some(match self.value_named(enumeration, word) {
                    Some(value) => {
                        Lookup::Found(Declared { words: 2, ..declared.with(Meaning::Constant(enumeration, value)) })
                    }
                    None if self.is_of_language(enumeration, word) => Lookup::Found(declared),
                    None => {
                        Lookup::Unknown { word: 1, within: Some(enumeration), is_sure: self.knows_all(enumeration) }
                    }
                })
            }
            (Some(declared), _) => Some(Lookup::Found(declared)),
            (None, _) if self.sdk.language == Language::Go => self.go_constant(&candidates, name),
            (None, _) => None,
        }
    }

    /// Go joins an enum's name and a value's: `SkuNameStandard`.
    fn go_constant(&self, candidates: &[Meaning<'a>], name: &str) -> Option<Lookup<'a>> {
        let enums = candidates.iter().filter_map(|&meaning| match meaning {
            Meaning::Enum(enumeration) if name.starts_with(&self.sdk.enum_type(enumeration)) => Some(enumeration),
            _ => None,
        });
        let constant = enums.clone().find_map(|owner| Some(Meaning::Constant(owner, self.value_named(owner, name)?)));
        let unknown = || {
            // It may also be of an enum that no input uses, whose name starts with that of this one.
            let is_sure = enums.clone().all(|enumeration| self.knows_all(enumeration)) && !self.ends_in_tag(name);
            Some(Lookup::Unknown { word: 0, within: Some(enums.clone().next()?), is_sure })
        };
        constant.map(|meaning| Lookup::Found(Declared { meaning, words: 1, form: 0, has_file: false })).or_else(unknown)
    }

    /// Where a constant's spelling is not certain, it still has the letters of Python's.
    fn value_named(&self, enumeration: Enum<'a>, word: &str) -> Option<EnumValue<'a>> {
        let is_exact = |value: &EnumValue| self.sdk.enum_constant(enumeration, *value).as_deref() == Some(word);
        let has_its_letters = |value: &EnumValue| {
            let prefix =
                if self.sdk.language == Language::Go { self.sdk.enum_type(enumeration) } else { String::new() };
            let Some((rest, python)) = word.strip_prefix(&prefix).zip(value.python_name()) else { return false };
            !self.sdk.knows_constant(enumeration, *value) && (is_same_name(rest, python) || is_same_name(word, python))
        };
        enumeration.values().find(is_exact).or_else(|| enumeration.values().find(has_its_letters))
    }

    fn knows_all(&self, enumeration: Enum) -> bool {
        enumeration.values().all(|value| self.sdk.knows_constant(enumeration, value))
    }

    /// Whether a word after an enum's name is a method or the like, such as `valueOf` or `__members__`.
    fn is_of_language(&self, enumeration: Enum, word: &str) -> bool {
        let is_miscased = || self.constants(enumeration).iter().any(|constant| is_same_name(constant, word));
        CSHARP_METHODS.contains(&word) || !(word.starts_with(char::is_uppercase) || is_miscased())
    }

    fn is_in(&self, section: Option<Section>, meaning: Meaning) -> bool {
        use Language::*;
        use Section::{Enums, Inputs, Outputs};
        match (self.sdk.language, meaning) {
            // Each file of a Python module imports all its enums.
            (Go, _) | (Python, Meaning::Enum(_)) => true,
            (Yaml, _) => false,
            (TypeScript, Meaning::Enum(_)) => matches!(section, None | Some(Enums)),
            (language, Meaning::Enum(_)) => section == (language == Java).then_some(Enums),
            (Python, Meaning::Object(_, Side::Input)) => matches!(section, None | Some(Inputs)),
            (_, Meaning::Object(_, Side::Input)) => section == Some(Inputs),
            _ => section == Some(Outputs),
        }
    }

    /// Each name of a type, without its section.
    fn forms(&self, meaning: Meaning) -> Vec<String> {
        match meaning {
            Meaning::Member(..) => Vec::new(),
            Meaning::Object(object, side) => self.sdk.all_of_type(Shape::Object(object), side),
            Meaning::Enum(enumeration) | Meaning::Constant(enumeration, _) => {
                let names = self.sdk.all_of_type(Shape::Enum(enumeration), Side::Input);
                names.iter().map(|name| without_section(name).to_owned()).collect()
            }
        }
    }

    /// The words for a name of this module, or `None` if they are not certain. It undoes [`Self::look_up`].
    pub fn spell(&self, declared: Declared<'a>) -> Option<Vec<String>> {
        let Declared { meaning, form, has_file, .. } = declared;
        let Meaning::Member(member, role) = meaning else {
            let ty = self.forms(meaning).into_iter().nth(form).filter(|_| !has_file)?;
            let Meaning::Constant(enumeration, value) = meaning else { return Some(vec![ty]) };
            let constant = self.sdk.enum_constant(enumeration, value)?;
            return Some(if self.sdk.language == Language::Go { vec![constant] } else { vec![ty, constant] });
        };
        let names = self.of_member(member).declarations();
        let mut name = names.get(form)?.1.clone();
        if self.sdk.language == Language::Python && member.kind() == Kind::Resource && role == Role::Arguments {
            let class = type_name(member.name());
            let is_taken = self.type_named(None, None, &[&format!("{class}Args")]).is_some();
            name = class + if is_taken { "InitArgs" } else { "Args" };
        }
        let file = names.iter().find(|(role, _)| has_file && *role == Role::File).map(|(_, file)| file.as_str());
        Some(file.into_iter().chain(without_section(&name).split('.')).map(str::to_owned).collect())
    }

    /// An enum's name, with which Go's constants start.
    pub fn enum_name(&self, enumeration: Enum) -> String {
        without_section(&self.sdk.enum_type(enumeration)).to_owned()
    }

    /// Whether [`Self::spell`] is sure to give the SDK's name for a value.
    pub fn knows_constant(&self, enumeration: Enum, value: EnumValue) -> bool {
        self.sdk.knows_constant(enumeration, value)
    }

    pub fn constants(&self, enumeration: Enum) -> Vec<String> {
        enumeration.values().filter_map(|value| self.sdk.enum_constant(enumeration, value)).collect()
    }

    /// The objects and enums with this name in the schema.
    pub fn types_called(&self, name: &str) -> &[Meaning<'a>] {
        self.types().by_name.get(&type_name(name)).map_or(&[], Vec::as_slice)
    }

    /// The last word of every name in a section, sorted, to suggest from.
    pub fn names_in(&self, section: Option<Section>) -> Vec<String> {
        let members = self.member_names().iter().filter(|(_, (_, role, _))| *role != Role::File).map(|(name, _)| name);
        let members = members.map(|name| without_section(name).split('.').collect_vec());
        let members = members.filter(|words| self.member_named(section, words).is_some());
        let types = self.types().by_name.values().flatten().copied();
        let types = types.filter(|&meaning| self.is_in(section, meaning) && meaning.foreign_module().is_none());
        let last_words = members.filter_map(|words| Some((*words.last()?).to_owned()));
        last_words.chain(types.flat_map(|meaning| self.forms(meaning))).sorted().dedup().collect()
    }

    pub fn index(&self) {
        self.member_names();
        self.types();
    }

    fn member_names(&self) -> &HashMap<String, (Member<'a>, Role, usize)> {
        self.member_names.get_or_init(|| {
            let mut names = HashMap::default();
            for &member in &self.members {
                for (form, (role, name)) in self.of_member(member).declarations().into_iter().enumerate() {
                    names.entry(name).or_insert((member, role, form));
                }
            }
            names
        })
    }

    fn types(&self) -> &Types<'a> {
        self.types.get_or_init(|| {
            let mut types = Types::default();
            Side::BOTH.into_iter().for_each(|side| types.gather(&self.members, side));
            types
        })
    }
}

impl<'a> Types<'a> {
    fn gather(&mut self, members: &[Member<'a>], side: Side) {
        let mut seen = HashSet::default();
        // Resources are taken first, since a function's plain inputs may lack what theirs have.
        let members = members.iter().sorted_by_key(|member| std::cmp::Reverse(member.kind()));
        let mut pending = members.map(|member| member.side(side)).collect_vec();
        while let Some(ty) = pending.pop() {
            match ty.shape() {
                _ if !seen.insert(ty.key()) => {}
                Shape::Array(item) | Shape::Map(item) => pending.push(item),
                Shape::Union(union) => pending.extend(union.choices()),
                Shape::Enum(enumeration) => self.add(Meaning::Enum(enumeration)),
                Shape::Object(object) => {
                    self.add(Meaning::Object(object, side));
                    self.is_vague[side as usize] |= object.properties().any(Property::is_vague);
                    self.constants.extend(object.properties().filter_map(Property::constant));
                    pending.extend(object.properties().map(Property::ty));
                }
                _ => {}
            }
        }
    }

    fn add(&mut self, meaning: Meaning<'a>) {
        self.by_name.entry(type_name(meaning.name())).or_default().push(meaning);
    }
}

/// [`SdkNames`] puts Java's package before a name.
fn without_section(name: &str) -> &str {
    ["inputs.", "outputs.", "enums."].iter().find_map(|section| name.strip_prefix(section)).unwrap_or(name)
}
