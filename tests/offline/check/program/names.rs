//! The index of a module's names undoes the names that snippets are written with.

use azx::schema::{Kind, Side, tree};
use azx::sdk::{Lookup, Meaning, ModuleNames, Section};

use super::*;

/// The section that a name of [`azx::sdk::SdkNames`] starts with or else `usual`, and its words.
fn split(name: &str, usual: Option<Section>) -> (Option<Section>, Vec<&str>) {
    let words = name.split('.').collect_vec();
    match words[0] {
        "Inputs" | "inputs" => (Some(Section::Inputs), words[1..].to_vec()),
        "enums" => (Some(Section::Enums), words[1..].to_vec()),
        _ => (usual, words),
    }
}

#[test]
fn every_name_of_a_real_module_leads_back_to_what_it_names() {
    use Language::*;
    let store = Store::built_in();
    let release = store.get(&"2.92.3".parse().unwrap()).unwrap();
    for language in [Python, TypeScript, Go, CSharp, Java] {
        let members = release.members("keyvault").unwrap();
        let module = ModuleNames::new(language, release.id().version().unwrap(), None, members.clone()).unwrap();
        let leads_to = |name: String, usual, own: &str| {
            let (section, words) = split(&name, usual);
            let Lookup::Found(declared) = module.look_up(section, &words) else { panic!("{language}: no {name}") };
            assert_eq!((declared.meaning.name(), declared.words), (own, words.len()), "{language}: {name}");
            assert_eq!(module.spell(declared).unwrap(), words, "{language}: {name}");
            declared.meaning
        };
        for member in members {
            let sdk = module.of_member(member);
            assert!(matches!(leads_to(sdk.callee(), None, member.name()), Meaning::Member(own, _) if own == member));
            let objects = tree::reachable(&[member.side(Side::Input)], 1).into_iter().map(|(_, object)| object);
            for object in objects.filter(|object| !object.name().is_empty() && member.kind() == Kind::Resource) {
                leads_to(sdk.input_type(object), (language == TypeScript).then_some(Section::Inputs), object.name());
                for input in object.properties() {
                    assert_eq!(sdk.property_named(object, &sdk.property(object, input)), Some(input));
                    let enums = input.ty().enums().into_iter();
                    for (owner, value) in enums.flat_map(|owner| owner.values().map(move |value| (owner, value))) {
                        let Some(constant) = sdk.enum_constant(owner, value) else { continue };
                        let name =
                            if language == Go { constant } else { format!("{}.{constant}", sdk.enum_type(owner)) };
                        let meaning = leads_to(name, None, owner.name());
                        assert!(matches!(meaning, Meaning::Constant(_, own) if own.value() == value.value()));
                    }
                }
            }
        }
    }
}

#[test]
fn a_type_that_no_member_reaches_breaks_nothing() {
    let store =
        fixture::store(&[("1.0.0", "resource shed:Rake\n in kind*: string == \"Iron\"\n out head: any +loose")]);
    let code = "az.shed.outputs.HeadResponse\naz.shed.RakeKind.IRON\naz.shed.HeadArgs\naz.shed.Spade('s', size=1)";
    let code = with_import(Language::Python, code);
    let checked = check_in(&store, Language::Python, &code, "1.0.0", None);
    assert_eq!(checked.briefs(), ["unknown-name HeadResponse", "! unknown-name HeadArgs", "! unknown-name Spade"]);
}
