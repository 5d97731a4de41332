//! Builds small schemas from a few lines of text.
//!
//! ```text
//! resource kitchen:Kettle api=2024-01-01 others=2023-01-01 aliases=galley:Kettle  # a description
//!   in name*: string +replaces
//!   in lid: Lid[]
//!   out id*: string
//! function kitchen/v20230101:getKettle
//! object Lid
//!   kind*: string == "Hinged"
//!   finish: string | Finish = "Matt"
//!   labels: map<(Lid | integer)[]>
//! enum Finish Matt Gloss
//! ```
//!
//! `*` marks a required property, `=` a default and `==` a constant, both in JSON. The flags are
//! `+replaces`, `+keeps` (known not to replace), `+secret`, `+readonly`, `+loose` and `+deprecated`.
//! A member also takes `arm=TYPE`, and `inputs=TYPE` or `outputs=TYPE` for a discriminated body.
//! For the catalog, name the release `arm` and write tokens as `Example.Kitchen/kettles@2024-01-01`.

use std::collections::{BTreeMap, HashMap};

use azx::schema::*;
use azx::store::Store;

struct Block<'a> {
    words: Vec<&'a str>,
    description: &'a str,
    lines: Vec<&'a str>,
}

/// A store of these releases alone, each given as its name and its text.
pub fn store(releases: &[(&str, &str)]) -> Store {
    Store::of(&releases.iter().map(|(release, text)| schema(release, text)).collect::<Vec<_>>()).unwrap()
}

pub fn schema(release: &str, text: &str) -> Schema {
    let mut blocks: Vec<Block> = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (code, description) = split_description(line);
        let words: Vec<&str> = code.split_whitespace().collect();
        match words[0] {
            "resource" | "function" | "object" | "enum" => blocks.push(Block { words, description, lines: Vec::new() }),
            _ => blocks.last_mut().expect("a property belongs to something").lines.push(line),
        }
    }
    let mut namespaces: BTreeMap<String, Namespace> = BTreeMap::new();
    for block in blocks.iter().filter(|block| matches!(block.words[0], "resource" | "function")) {
        let token = Token::parse(block.words[1]).expect("a token");
        let new = || Namespace { builder: GraphBuilder::new(&token.namespace), blocks: &blocks, named: HashMap::new() };
        namespaces.entry(token.namespace.clone()).or_insert_with(new).member(&token, block);
    }
    let id: ReleaseId = release.parse().unwrap();
    let source = if id == ReleaseId::Arm { Source::Catalog } else { Source::Sdk };
    Schema {
        info: ReleaseInfo { id, source, date: Some("2026-01-02".to_owned()), has_descriptions: text.contains(" # ") },
        graphs: namespaces.into_values().map(|namespace| namespace.builder.finish().unwrap()).collect(),
    }
}

fn split_description(line: &str) -> (&str, &str) {
    line.split_once(" # ").map_or((line, ""), |(code, description)| (code.trim(), description))
}

struct Namespace<'a> {
    builder: GraphBuilder,
    blocks: &'a [Block<'a>],
    named: HashMap<&'a str, TypeId>,
}

impl<'a> Namespace<'a> {
    fn member(&mut self, token: &Token, block: &Block<'a>) {
        let option = |name: &str| block.words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
        let list = |name| option(name).into_iter().flat_map(|items| items.split(','));
        let [inputs, outputs] = [("inputs", "in "), ("outputs", "out ")].map(|(name, lead)| match option(name) {
            Some(body) => self.ty(body),
            None => {
                let properties: Vec<_> =
                    block.lines.iter().filter_map(|line| Some(self.property(line.strip_prefix(lead)?))).collect();
                self.builder.object(Naming::default(), &properties)
            }
        });
        self.builder.member(&MemberSpec {
            kind: if block.words[0] == "resource" { Kind::Resource } else { Kind::Function },
            name: &token.name,
            is_explicit: token.version.is_some(),
            api_version: token.version.or(option("api").map(|version| version.parse().unwrap())),
            api_versions: list("others").map(|version| version.parse().unwrap()).collect(),
            aliases: list("aliases").map(|alias| Token::parse(alias).unwrap()).collect(),
            inputs,
            outputs,
            description: block.description,
            examples: "",
            extras: MemberExtras { arm_type: option("arm").map(str::to_owned), ..MemberExtras::default() },
            sets_message_aside: false,
        });
    }

    fn property(&mut self, line: &'a str) -> PropertyId {
        let (code, description) = split_description(line);
        let mut parts = code.split(" +");
        let (name, rest) = parts.next().unwrap().split_once(": ").expect("name: type");
        let mut spec = PropertySpec { name: name.trim_end_matches('*'), description, ..PropertySpec::default() };
        spec.flags.set(Flags::REQUIRED, name.ends_with('*'));
        spec.flags.set(Flags::CONSTANT, rest.contains(" == "));
        for flag in parts {
            match flag {
                "replaces" => spec.flags |= Flags::REPLACEMENT_KNOWN | Flags::REPLACES,
                "keeps" => spec.flags |= Flags::REPLACEMENT_KNOWN,
                "secret" => spec.flags |= Flags::SECRET,
                "readonly" => spec.flags |= Flags::READ_ONLY,
                "loose" => spec.flags |= Flags::LOOSE_TYPE | Flags::DEFAULT_UNKNOWN,
                "deprecated" => spec.extras.deprecated = Some("Use another.".to_owned()),
                other => panic!("unknown flag {other}"),
            }
        }
        let valued = rest.split_once(" == ").or_else(|| rest.split_once(" = "));
        spec.value = valued.map(|(_, json)| serde_json::from_str(json).unwrap());
        spec.ty = self.ty(valued.map_or(rest, |(ty, _)| ty));
        self.builder.property(&spec)
    }

    fn ty(&mut self, text: &'a str) -> TypeId {
        let mut depth = 0;
        let splits_here = |c| {
            depth += i32::from("(<".contains(c)) - i32::from(")>".contains(c));
            c == '|' && depth == 0
        };
        let choices: Vec<&str> = text.split(splits_here).map(str::trim).collect();
        let [text] = choices[..] else {
            let choices: Vec<_> = choices.into_iter().map(|choice| self.ty(choice)).collect();
            return self.builder.union(&choices);
        };
        if let Some(item) = text.strip_suffix("[]") {
            let item = self.ty(item);
            return self.builder.array(item);
        }
        if let Some(item) = text.strip_prefix("map<") {
            let item = self.ty(&item[..item.len() - 1]);
            return self.builder.map(item);
        }
        match text {
            "string" => TypeId::STRING,
            "integer" => TypeId::INTEGER,
            "number" => TypeId::NUMBER,
            "boolean" => TypeId::BOOLEAN,
            "any" => TypeId::ANY,
            "asset" => TypeId::ASSET,
            "unknown" => TypeId::UNKNOWN,
            _ if text.starts_with('(') => self.ty(&text[1..text.len() - 1]),
            name => self.named(name),
        }
    }

    fn named(&mut self, name: &'a str) -> TypeId {
        if let Some(&id) = self.named.get(name) {
            return id;
        }
        let block =
            self.blocks.iter().find(|block| block.words[1] == name).unwrap_or_else(|| panic!("{name} is not declared"));
        let naming = Naming { name, foreign_module: "", description: block.description };
        if block.words[0] == "enum" {
            let values: Vec<_> = block.words[2..]
                .iter()
                .map(|&value| EnumValueSpec { value: value.into(), ..EnumValueSpec::default() })
                .collect();
            return self.builder.enumeration(naming, false, &values);
        }
        let id = self.builder.declare_object();
        self.named.insert(name, id);
        let properties: Vec<_> = block.lines.iter().map(|line| self.property(line)).collect();
        self.builder.define_object(id, naming, &properties);
        id
    }
}
