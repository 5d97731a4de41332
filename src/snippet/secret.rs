//! Which values are secrets. Few sources flag them, so names, descriptions and contents count too.

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::schema::text::fold_name;
use crate::schema::{Flags, Property};

/// How the name of a secret ends. `key` alone is mostly a tag's, a partition's or a public one.
const ENDINGS: &str = "password passwords passphrase passwd pwd secret securevalue secretvalue connectionstring \
    connectionstrings accesskey accountkey adminkey apikey authkey authenticationkey authorizationkey clientkey \
    functionkey licensekey masterkey primarykey secondarykey privatekey privatekeydata secretkey sharedkey \
    storagekey subscriptionkey workspacekey saskey sastoken sasuri sasurl accesstoken apitoken authtoken \
    bearertoken refreshtoken repositorytoken sessiontoken serviceprincipalkey protectedsettings \
    instrumentationkey encryptionkey signingkey pfxblob customdata servicekey registrationkey credential";
/// Whole names that are secrets, though as endings they would catch too much.
const NAMES: [&str; 9] =
    ["token", "pass", "pat", "psk", "pw", "key1", "key2", "azurewebjobsstorage", "azurewebjobsdashboard"];
/// The last word of a setting such as `STORAGE_KEY` or `Stripe:Key`.
const LAST_WORDS: [&str; 8] = ["key", "token", "pass", "pw", "pat", "sas", "connstr", "credentials"];
/// Those that count in camel case too, as in `adminPass`. There `key` is too often a harmless one.
const LAST_CAMEL_WORDS: [&str; 6] = ["token", "pass", "pw", "pat", "psk", "creds"];
/// Such a name is a switch, or says where a secret is kept.
const HARMLESS_STARTS: [&str; 6] = ["allow", "disable", "enable", "keyvault", "require", "use"];
/// Keys and tokens that unlock nothing.
const HARMLESS_KEYS: [&str; 12] = [
    "public",
    "partition",
    "row",
    "routing",
    "sort",
    "tag",
    "continuation",
    "creation",
    "next",
    "page",
    "skip",
    "sync",
];
/// A bare `key` unlocks something if its owner's name has one of these.
const KEY_OWNERS: [&str; 8] =
    ["account", "authentication", "credential", "license", "loganalytics", "secret", "storage", "workspace"];
/// The last word of a name that leaves it to the description to say what it holds.
const BLAND_WORDS: [&str; 9] = ["blob", "code", "content", "contents", "data", "key", "string", "token", "value"];
/// What the description of a secret calls it.
const PHRASES: &str = "access key,account key,api key,authentication key,connection string,license key,password,\
    pfx,private key,sas token,access token,secret,shared key,storage key,workspace key";
/// A description with one of these is about a secret, but of something else.
const HARMLESS_PHRASES: [&str; 9] =
    ["identifier", "key vault", "keyvault", "name", "public", "reference", " uri", " url", "version"];
/// What stands before the secret in a connection string, a signed URL, a command, JSON or a key file.
const MARKS: &str = "accountkey=,accesskey=,apikey=,instrumentationkey=,password=,pwd=,secret=,token=,\
    sharedaccesssignature=,&sig=,?sig=,?code=,--password ,\"password\":\",private key-----,<password>,\
    convertto-securestring ',convertto-securestring -string ',convertto-securestring \",secret\":\"";
/// How the tokens of some well-known services start.
const TOKEN_STARTS: [&str; 12] =
    ["AIza", "AKIA", "SG.", "dapi", "dckr_pat_", "ghp_", "ghs_", "github_pat_", "glpat-", "sk-", "sk_live_", "xox"];
/// What people add to a password to satisfy its rules.
const PASSWORD_SYMBOLS: [char; 7] = ['!', '#', '$', '&', '*', '@', '^'];
/// A word with one of these is code, a path or an address.
const CODE_SYMBOLS: &str = "/\\(){}[]<>|=:;,";
/// The lengths of 32 and 64 bytes in base64, which Azure's keys have.
const KEY_LENGTHS: [usize; 2] = [44, 88];
/// That of a key of Azure AI services or API Management.
const HEXADECIMAL_KEY_LENGTH: usize = 32;
const SHORTEST_BEARER_TOKEN: usize = 16;
/// A shorter secret would also be found inside words that have nothing to do with it.
pub const SHORTEST_SOUGHT: usize = 6;

/// A text value with all that is known of its place.
#[derive(Clone, Copy)]
pub struct Candidate<'s> {
    /// The property that it is, or that it lies inside as an item, an entry or JSON.
    pub property: Property<'s>,
    /// The name of the property or member that holds that one.
    pub owner: &'s str,
    /// Its key in a map, or the `name` beside a `value`, as in app settings.
    pub label: Option<&'s str>,
    /// The literal, if there is one.
    pub text: Option<&'s str>,
}

impl Candidate<'_> {
    /// The whole rule: whether the value must come from config.
    pub fn is_secret(self) -> bool {
        let is_named_so = is_secret(self.property, self.owner) || self.label.is_some_and(is_secret_name);
        self.text.is_some_and(holds_secret) || (is_named_so && !self.text.is_some_and(stands_in_for_secret))
    }
}

/// What a setting holds so that it needs no secret.
pub fn stands_in_for_secret(text: &str) -> bool {
    text.starts_with("@Microsoft.KeyVault(") || text.eq_ignore_ascii_case("managedidentity")
}

/// Whether a property, a map key or a setting by this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let folded = fold_name(name);
    let stem = folded.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_harmless = HARMLESS_STARTS.iter().any(|start| stem.starts_with(start)) && !stem.starts_with("user");
    let has_ending = || ENDINGS.split(' ').any(|ending| stem.ends_with(ending));
    NAMES.contains(&&*folded) || (!is_harmless && (has_ending() || ends_in_secret_word(name)))
}

fn ends_in_secret_word(name: &str) -> bool {
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let words = name.to_snake_case();
    let is_set_apart =
        |last: &str| name.rsplit_once(['_', ':', '.', '-']).is_some_and(|(_, end)| end.len() == last.len());
    words.rsplit_once('_').is_some_and(|(before, last)| {
        (LAST_CAMEL_WORDS.contains(&last) || (LAST_WORDS.contains(&last) && is_set_apart(last)))
            && !before.split('_').any(|word| HARMLESS_KEYS.contains(&word))
    })
}

/// Whether a key has the value of a pair, whose other keys say what that is.
pub fn is_value_name(key: &str) -> bool {
    ["value", "defaultValue", "parameterValue"].iter().any(|own| own.eq_ignore_ascii_case(key))
}

/// Whether a key with this text makes the value beside it a secret: `name: DB_PASSWORD`, `type: securestring`
/// or `isSecret: true`.
pub fn marks_value_secret(key: &str, text: &str) -> bool {
    match &*key.to_ascii_lowercase() {
        "name" | "key" | "parametername" | "displayname" => is_secret_name(text),
        "type" => ["securestring", "secureobject"].iter().any(|ty| ty.eq_ignore_ascii_case(text)),
        "secret" | "secure" | "issecret" | "isencrypted" => text.eq_ignore_ascii_case("true"),
        _ => false,
    }
}

/// Whether a description is that of a password, as "Required. The administrator's password." is.
pub fn describes_password(description: &str) -> bool {
    const OPENING_WORDS: usize = 5;
    let lower = description.to_lowercase();
    let opening = lower.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let before = opening.take(OPENING_WORDS).take_while(|word| !["if", "whether", "for", "when"].contains(word));
    before.into_iter().any(|word| ["password", "passphrase"].contains(&word))
        && !HARMLESS_PHRASES.iter().any(|phrase| lower.contains(phrase))
}

/// Whether a property holds a secret, whatever its value. `owner` names the property or member that
/// holds it: the `value` of `secrets` is one, and so is the `key` of `storageAccount`.
pub fn is_secret(property: Property, owner: &str) -> bool {
    let by_owner = || match property.name() {
        "value" => {
            let folded = fold_name(owner);
            is_secret_name(owner) || ["secrets", "keys", "kubeconfigs"].iter().any(|ending| folded.ends_with(ending))
        }
        "key" => KEY_OWNERS.iter().any(|word| fold_name(owner).contains(word)),
        _ => false,
    };
    property.flags().contains(Flags::SECRET)
        || is_secret_name(property.name())
        || by_owner()
        || is_described_so(property)
}

fn is_described_so(property: Property) -> bool {
    let words = property.name().to_snake_case();
    let is_bland = words.rsplit('_').next().is_some_and(|last| BLAND_WORDS.contains(&last));
    // Reading a description loads them all, so the name is looked at first.
    if !is_bland || words.split('_').any(|word| HARMLESS_KEYS.contains(&word)) {
        return false;
    }
    let sentence = property.description().and_then(|text| text.split(". ").next()).unwrap_or_default().to_lowercase();
    PHRASES.split(',').any(|phrase| sentence.contains(phrase))
        && !HARMLESS_PHRASES.iter().any(|phrase| sentence.contains(phrase))
}

/// Whether the text itself has a secret: after a mark, as the password of a URL, or in the form of a key or token.
pub fn holds_secret(text: &str) -> bool {
    let lower = text.to_ascii_lowercase().replace(" =", "=").replace("= ", "=").replace("\": ", "\":");
    let is_filled_in = |rest: &str| !rest.is_empty() && !rest.starts_with([';', '&', '<', '"']);
    let authority = lower.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    let password = authority.and_then(|authority| authority.rsplit_once('@')?.0.split_once(':'));
    let is_bearer = |rest: &str| rest.split(' ').next().is_some_and(|word| word.len() >= SHORTEST_BEARER_TOKEN);
    password.is_some_and(|(_, password)| is_filled_in(password))
        || MARKS.split(',').any(|mark| lower.split(mark).skip(1).any(is_filled_in))
        || lower.split("bearer ").skip(1).any(|rest| is_filled_in(rest) && is_bearer(rest))
        || is_key(text)
        || text.split([' ', '=', '"']).any(|word| word.starts_with("eyJ") && word.matches('.').count() == 2)
        || words_of(text).any(|word| is_token(word) || is_password(word) || is_random(word))
        || assigns_secret(text)
}

/// Whether any word of a text is the name of a secret.
pub fn has_secret_name(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(is_secret_name)
}

/// Whether a text is one word of the kind that people choose as a password, or tools make as a key.
/// It takes more for a secret than [`holds_secret`] does, for where hiding too much costs little.
pub fn looks_random(word: &str) -> bool {
    let has = |test: fn(char) -> bool| word.contains(test);
    let is_mixed = has(char::is_lowercase) && has(char::is_uppercase) && has(char::is_numeric);
    let is_hexadecimal = word.len() >= 32 && word.chars().all(|c| c.is_ascii_hexdigit());
    let has_sign = word.contains(['!', '#', '%', '&', '*', '+', '?', '^', '@', '~']);
    let changes = word.chars().tuple_windows().filter(|(a, b): &(char, char)| a.is_numeric() != b.is_numeric()).count();
    let is_one_word = word.len() >= 8 && !word.contains(char::is_whitespace) && !word.contains("://");
    is_one_word && (is_hexadecimal || (is_mixed && (has_sign || (word.len() >= 20 && changes >= 6))))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || c == '"' || c == '\'').filter(|word| !word.is_empty())
}

/// As a script does it: `--admin-password x`, `-ApiKey x`, `DB_PASS=x` or `db_password: x`.
fn assigns_secret(text: &str) -> bool {
    let is_literal = |value: &str| !value.is_empty() && !value.starts_with(['$', '%', '-', '<', '{', '@', '(', '[']);
    let is_name = |name: &str| !name.contains(|c| CODE_SYMBOLS.contains(c)) && is_secret_name(name);
    let mut pairs = words_of(text).tuple_windows();
    words_of(text).filter_map(|word| word.split_once('=')).any(|(name, value)| is_literal(value) && is_name(name))
        || pairs.any(|(word, value)| {
            is_literal(value) && word.strip_prefix('-').or(word.strip_suffix([':', '='])).is_some_and(is_name)
        })
}

/// A well-known service's, or a client secret of Microsoft Entra, which has `Q~` after four characters.
fn is_token(word: &str) -> bool {
    const SHORTEST: usize = 20;
    let has_start = TOKEN_STARTS.iter().any(|start| word.starts_with(start)) || word.get(4..6) == Some("Q~");
    let has_long_part = word.split(['-', '_', '.']).any(|part| part.len() >= 12 && has_digit(part));
    word.len() >= SHORTEST && has_start && has_long_part
}

/// Such as `Summer2024!` or `Passw0rd`, but not an e-mail address or a variable such as `$item1`.
fn is_password(word: &str) -> bool {
    if !(8..=64).contains(&word.len()) || !has_digit(word) || word.contains(|c| CODE_SYMBOLS.contains(c)) {
        return false;
    }
    let lower = word.to_ascii_lowercase();
    let is_numbered =
        lower.strip_prefix("password").is_some_and(|rest| rest.len() > 1 && rest.starts_with(char::is_numeric));
    let is_address = word.split_once('@').is_some_and(|(_, domain)| domain.contains('.'));
    let has_symbol = word.trim_start_matches(PASSWORD_SYMBOLS).contains(PASSWORD_SYMBOLS) && !is_address;
    is_numbered || lower.contains("passw0rd") || (has_symbol && word.contains(char::is_lowercase))
}

/// Generated text changes between capitals, small letters and digits at over half of its characters. A name
/// changes at few, if the capital that starts a word is not counted twice.
fn is_random(word: &str) -> bool {
    const LEAST_PERCENT: usize = 40;
    const CLASSES: [fn(&u8) -> bool; 3] = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit];
    let bytes = word.as_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=_~.-".contains(byte);
    if !(16..=128).contains(&bytes.len())
        || !bytes.iter().all(is_plain)
        || !CLASSES.iter().all(|is| bytes.iter().any(is))
    {
        return false;
    }
    let changes = bytes.windows(2).enumerate().filter(|&(position, pair)| {
        let starts_word =
            pair[0].is_ascii_uppercase() && bytes[position + 1..].iter().take(2).all(u8::is_ascii_lowercase);
        pair.iter().all(u8::is_ascii_alphanumeric) && !starts_word && !CLASSES.iter().any(|is| pair.iter().all(is))
    });
    changes.count() * 100 >= bytes.len() * LEAST_PERCENT
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

fn is_key(text: &str) -> bool {
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let is_hexadecimal = text.len() == HEXADECIMAL_KEY_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    (is_hexadecimal && !text.bytes().all_equal())
        || (KEY_LENGTHS.contains(&text.len()) && text.ends_with('=') && text.bytes().all(is_base64))
}
