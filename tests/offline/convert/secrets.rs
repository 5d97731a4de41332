//! Every secret in these inputs has LEAK in it.

use azx::sdk::Language;
use serde_json::json;

use super::{assert_has, attempt, typescript};

#[test]
fn no_secret_reaches_the_code_or_a_note() {
    let module = json!({"parameters": {"bag": {"type": "secureObject"}}, "resources": [
        {"type": "Microsoft.Network/routeTables", "name": "r", "tags": "[parameters('bag')]"}]});
    let template = json!({
        "parameters": {
            "secure": {"type": "securestring", "defaultValue": "LEAK1"},
            "plain": {"type": "string", "defaultValue": "LEAK2"},
            "bag": {"type": "object", "defaultValue": {"password": "LEAK3"}},
            "url": {"type": "string", "defaultValue": "https://a.example/b?sv=1&sig=LEAK4"},
        },
        "variables": {"word": "LEAK5", "dbPassword": "LEAK6", "other": "LEAK7", "stored": "LEAK-stored", "server": "db.example"},
        "resources": [
            {"type": "Microsoft.Web/sites", "name": "site",
                "tags": {"a": "[parameters('plain')]", "b": "[variables('word')]", "c": "[parameters('bag').password]", "d": "[parameters('url')]",
                    "e": "[variables('dbPassword')]", "f": "[variables('other')]", "g": "run -p LEAK-repeated", "h": "[variables('stored')]",
                    "i": "[base64('LEAK8')]", "j": "[parameters('secure')]", "k": "[LEAK9 +]", "server": "[variables('server')]"},
                "properties": {"lost": {"password": "LEAK-repeated"}, "siteConfig": {"appSettings": [
                    {"name": "DB_PASSWORD", "value": "[parameters('plain')]"},
                    {"name": "STORAGE_KEY", "value": "LEAK10"},
                    {"name": "DB", "value": "[concat('Server=', variables('server'), ';Password=', variables('other'))]"},
                    {"name": "API_TOKEN", "value": "@Microsoft.KeyVault(VaultName=v;SecretName=s)"},
                ]}}},
            {"type": "Microsoft.Web/sites/config", "name": "site/connectionstrings", "properties": {"main": {"value": "LEAK11", "type": "Custom"}}},
            {"type": "Microsoft.Sql/servers", "name": "sql", "properties": {"administratorLoginPassword": "[variables('word')]"}},
            {"type": "Microsoft.KeyVault/vaults/secrets", "name": "v/s", "properties": {"value": "[variables('stored')]"}},
            {"type": "Microsoft.Compute/virtualMachines/extensions", "name": "vm/run", "properties": {
                "protectedSettings": {"commandToExecute": "LEAK12", "deep": [{"er": "LEAK13"}]}, "settings": {"admin": {"password": "LEAK14"}}}},
            {"type": "Microsoft.Resources/deployments", "name": "m", "properties": {"expressionEvaluationOptions": {"scope": "inner"},
                "parameters": {"bag": {"value": {"x": "LEAK15"}}}, "template": module}},
        ],
    });
    for language in Language::ALL.into_iter().filter(|language| language.is_pulumi()) {
        let converted = attempt(&template.to_string(), language).unwrap();
        let all = format!("{}{:?}", converted.code, converted.notes);
        assert!(!all.contains("LEAK"), "{}", converted.code);
        assert_eq!(converted.resource_count, 6);
        assert_has(
            &converted.code,
            &["db.example", "@Microsoft.KeyVault(VaultName=v;SecretName=s)", "properties.lost is left out"],
        );
    }
}

#[test]
fn a_declaration_or_a_neighbour_gives_a_secret_away() {
    let module = json!({"languageVersion": "2.0",
        "definitions": {"login": {"type": "object", "properties": {"word": {"type": "securestring"}}}},
        "parameters": {"logins": {"type": "array", "items": {"$ref": "#/definitions/login"}}},
        "resources": [{"type": "Microsoft.Network/routeTables", "name": "r", "tags": "[parameters('logins')[0]]"}]});
    let template = json!({
        "parameters": {
            "word": {"type": "string", "defaultValue": "LEAK1", "metadata": {"description": "Required. The admin's password."}},
            "settings": {"type": "object", "defaultValue": {"MODE": "fast", "DB_PASS": "LEAK2"}},
            "bag": {"type": "object", "defaultValue": {"password": {"old": "LEAK3"}}},
        },
        "resources": [
            {"type": "Microsoft.Network/routeTables", "name": "a", "tags": "[parameters('settings')]"},
            {"type": "Microsoft.Network/routeTables", "name": "b",
                "tags": {"a": "[parameters('word')]", "b": "[parameters('bag').password.old]", "adminPw": "LEAK4", "slackToken": "LEAK5"}},
            {"type": "Microsoft.Logic/workflows", "name": "w", "properties": {
                "definition": {"parameters": {"p": {"type": "SecureString", "defaultValue": "LEAK6"}}}}},
            {"type": "Microsoft.ApiManagement/service/namedValues", "name": "s/n",
                "properties": {"displayName": "n", "secret": true, "value": "LEAK7"}},
            {"type": "Contoso.Tea/pots/secrets", "apiVersion": "2024-01-01", "name": "p/s", "properties": {"value": "LEAK8"}},
            {"type": "Microsoft.Resources/deployments", "name": "m", "properties": {"expressionEvaluationOptions": {"scope": "inner"},
                "parameters": {"logins": {"value": [{"user": "ada", "word": "LEAK9"}]}}, "template": module}},
        ],
    });
    let code = typescript(template);
    assert!(!code.contains("LEAK"), "{code}");
    assert_has(&code, &["\"fast\"", "user: \"ada\""]);
}

#[test]
fn the_look_of_a_text_gives_a_secret_away() {
    let is_written = |text: &str| {
        let code = typescript(json!({"type": "Microsoft.Network/routeTables", "name": "r", "tags": {"note": text}}));
        !code.contains("requireSecret")
    };
    let token = ["ghp", "madeup0madeup0madeup0"].join("_");
    for secret in [
        "Winter2031!",
        "p@ssword7",
        "Password1234",
        "q7Lm2Xv9Tb4Kz8Rw",
        "0f3a9c1e5b7d42688e0c1a2b3d4f5e6a",
        &token,
        "setup.sh --admin-password hunter",
        "DB_PASS=hunter ./run",
        "login -u ada -p 'Winter2031!'",
        "ConvertTo-SecureString 'hunter' -AsPlainText",
    ] {
        assert!(!is_written(secret), "{secret}");
    }
    for harmless in [
        "Standard_NC24ads_A100_v4",
        "ada1@example.com",
        "MyStorageAccount2031",
        "netIpv4IpLocalPortRange",
        "rg-App1-EastUS2-Prod01",
        "9b2f7c1e-5b7d-4268-8e0c-1a2b3d4f5e6a",
        "@body('Parse_JSON1')",
        "*.shop1.example",
        "setup.sh --admin-password $WORD --port 8080",
        "https://a.example/b?api-version=2024-01-01&format=json",
    ] {
        assert!(is_written(harmless), "{harmless}");
    }
}

#[test]
fn no_error_quotes_the_input() {
    for input in
        [r#"{"password": LEAK}"#, r#"{"password": "LEAK" "a"}"#, r#"{"password": "LEAK\q"}"#, r#"{"password": "LEAK"}"#]
    {
        let error = attempt(input, Language::Go).err().map(|error| format!("{error:#}"));
        assert!(!error.unwrap().to_uppercase().contains("LEAK"));
    }
}
