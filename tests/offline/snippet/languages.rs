use azx::sdk::Language;
use azx::store::Store;
use itertools::Itertools;

use super::{assert_has, attempt, code};
use crate::support::fixture;

const KITCHEN: &str = r#"
    resource kitchen:Kettle api=2024-01-01 arm=Example.Kitchen/racks/kettles
      in resourceGroupName*: string
      in lid*: Hinged | Loose
      in class: integer = 3
      in from: number
      in finish: string | Finish
      in finishes: (string | Finish)[]
      in spouts: Spout[]
      in grid: string[][]
      in manual: asset
      in settings: any
      in tags: map<string>
    function kitchen:getKettle
      in kettleName*: string
      in spout: Spout
      out name*: string
    object Hinged
      kind*: string == "Hinged"
      sizeMiB: integer
    object Loose
      kind*: string == "Loose"
    object Spout
      finish*: Finish = "Gloss"
      isWide: boolean
    enum Finish Unknown Matt Gloss
"#;

const CATALOG: &str = r#"
    resource Example.Kitchen/racks@2024-01-01
      in name*: Only
    resource Example.Kitchen/racks/kettles@2024-01-01
      in name*: string
      in location*: string
      in tags: map<string>
      in properties: Bag
    object Bag
      $schema: string
      for: boolean
      spouts: Spout[]
    object Spout
      width*: integer
    enum Only default
"#;

fn kitchen() -> Store {
    fixture::store(&[("3.1.0", KITCHEN), ("arm", CATALOG)])
}

#[test]
fn a_resource_in_every_language() {
    let store = kitchen();
    let each = Language::ALL
        .map(|it| format!("---- {it}\n{}", code(&store, "3.1.0", "kitchen:Kettle", &format!("{it}|--all"))));
    insta::assert_snapshot!(each.join("\n"));
}

#[test]
fn a_function_in_every_language_of_pulumi() {
    let store = kitchen();
    let one =
        |it: &Language| format!("---- {it}\n{}", code(&store, "3.1.0", "kitchen:getKettle", &format!("{it}|spout")));
    insta::assert_snapshot!(Language::ALL.iter().filter(|it| it.is_pulumi()).map(one).join("\n"));
    assert_has(&attempt(&store, "3.1.0", "kitchen:getKettle", "bicep").unwrap_err(), &["is a function"]);
}

#[test]
fn text_stays_text() {
    let store = kitchen();
    for (language, literal) in [
        ("python", r#""\"'\\\n${a}%{b}\u001b""#),
        ("java", r#""\"'\\\n${a}%{b}\u001b""#),
        ("yaml", r#""\"'\\\n$${a}%{b}\u001b""#),
        ("azapi", r#""\"'\\\n$${a}%%{b}\u001b""#),
        ("bicep", r#"'"\'\\\n\${a}%{b}\u{1b}'"#),
    ] {
        let arguments = format!("{language}|tags=\"'\\\n${{a}}%{{b}}\u{1b}");
        assert_has(&code(&store, "3.1.0", "kitchen:Kettle", &arguments), &[literal]);
    }
}

#[test]
fn a_variable_is_never_a_keyword_or_an_import() {
    let store = fixture::store(&[(
        "3.1.0",
        "resource a:Function\nresource a:Class\nresource a:A\nresource a:App\nresource a:Type",
    )]);
    for (token, language, expected) in [
        ("a:Function", "typescript", "const functionResource = new a.Function("),
        ("a:Function", "python", "function = a.Function("),
        ("a:Class", "python", "class_resource = "),
        ("a:Class", "csharp", "var classResource = "),
        ("a:Class", "java", "var classResource = "),
        ("a:Type", "go", "typeResource, err := "),
        ("a:A", "python", "a_resource = a.A("),
        ("a:A", "go", "aResource, err := a.NewA("),
        ("a:App", "java", "new com.pulumi.azurenative.a.App("),
    ] {
        assert_has(&code(&store, "3.1.0", token, language), &[expected]);
    }
}

#[test]
fn names_are_those_of_the_real_sdks() {
    let store = Store::built_in();
    for (token, arguments, expected) in [
        ("containerservice:ManagedCluster", "python", "resource_group_name="),
        ("containerservice:ManagedCluster", "python|resourceName", "resource_name_="),
        ("containerservice:getManagedCluster", "python", "resource_name="),
        ("storage:listStorageAccountSAS", "python", "list_storage_account_sas_output("),
        ("dbforpostgresql:Server", "csharp", "using DBforPostgreSQL = Pulumi.AzureNative.DBforPostgreSQL;"),
        ("storage:getStorageAccount", "go", "storage.LookupStorageAccountOutput("),
        ("network:VirtualNetwork", "go|subnets", "network.SubnetTypeArray{"),
        ("network:RouteFilterRule", "go", "network.RouteFilterRuleTypeEnumCommunity"),
        ("app:getCustomDomainVerificationId", "go", "(ctx, app.GetCustomDomainVerificationIdOutputArgs{})"),
        ("authorization:getClientConfig", "go", "GetClientConfigOutput(ctx)"),
        ("security:Application", "csharp", "ConditionSets = new object[] { "),
        ("storage:StorageAccount", "go", "storage.SkuName_Standard_LRS"),
        // Azure gives these values names that a wheel does not hold.
        ("apimanagement:Api", "typescript|soapApiType=http", "soapApiType: \"http\""),
        ("apimanagement:Api", "python|soapApiType=http", "SoapApiType.SOAP_TO_REST"),
    ] {
        assert_has(&code(&store, "3.29.0", token, arguments), &[expected]);
    }
}

#[test]
fn languages_go_by_their_usual_names() {
    for (text, language) in [("TS", Language::TypeScript), ("c#", Language::CSharp), ("terraform", Language::AzApi)] {
        assert_eq!(text.parse::<Language>().unwrap(), language);
    }
    assert_has(&"rust".parse::<Language>().unwrap_err().to_string(), &["python, typescript, go, csharp"]);
}
