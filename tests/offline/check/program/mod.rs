//! The findings about a program's source.

mod agreement;
mod names;
mod own;
mod upgrade;

use std::sync::LazyLock;

use azx::check::fix;
use azx::check::program::{self, ProgramReport, Safety, SourceFinding};
use azx::render::check::source_item;
use azx::sdk::Language;
use azx::source::SourceFile;
use azx::store::Store;
use itertools::Itertools;

use crate::support::fixture;

const TYPES: &str = r#"
    object Lid
      material*: string | Material
      hinged: boolean
    object Gas
      fuel*: string == "Gas"
      pressure*: integer
    object Electric
      fuel*: string == "Electric"
      watts: integer
    object LidResponse
      material*: string
    enum Material Steel Glass
"#;

const OLD: &str = r#"
    resource kitchen:Kettle api=2023-01-01 others=2024-01-01
      in room*: string
      in kettleName: string
      in lid: Lid
      in spouts: Spout[]
      in shelves: map<Lid>
      in heat: Gas | Electric
      in size: Size
      in finish: string | Finish
      in whistle: boolean
      in iPRating: integer +keeps
      in volume: integer = 1 +keeps
      in extras: any
      out lid: LidResponse
      out steam*: string
      out iPAddress*: string
      out tags: map<string>
    resource kitchen/v20240101:Kettle
      in room*: string
      in timer: integer
    resource kitchen/v20230101:Kettle
      in room*: string
    resource kitchen:Tap api=2023-01-01
      in spout: Spout
      in whistle: boolean
    resource kitchen:Churn api=2023-01-01
      in paddle: Paddle
    function kitchen:getTap api=2023-01-01
      in tapName*: string
      out flow*: integer
    function kitchen:getChurn api=2023-01-01
    resource pantry:Jar api=2023-01-01
      in label*: string
    resource pantry:Tin api=2023-01-01
      in depth*: integer
    resource attic:Trunk api=2023-01-01
    object Spout
      width: integer
    object Paddle
      length: integer
    enum Size Small Large Huge
    enum Finish Matt Gloss
"#;

const NEW: &str = r#"
    resource kitchen:Kettle api=2024-01-01 others=2023-01-01 aliases=kitchen/v20240101:Kettle,kitchen/v20230101:Kettle
      in room*: string
      in kettleName: string
      in lid: Lid
      in spouts: Spout[]
      in shelves: map<Lid>
      in heat: Gas | Electric
      in size: Size
      in finish: string | Surface
      in timer: integer
      in ipRating: integer +keeps
      in volume: integer = 2 +keeps
      in extras: any
      out lid: LidResponse
      out ipAddress*: string
      out tags: map<string>
    resource plumbing:Tap api=2023-01-01 aliases=kitchen:Tap
      in spout: Spout
      in whistle: boolean
    function plumbing:getTap api=2023-01-01
      in tapName*: string
      out flow*: integer
    resource pantry:Jar api=2023-01-01
      in label*: string
      in seal*: string +keeps
    resource pantry:Tin api=2025-01-01
      in flavour*: string
    resource pantry:DeepTin api=2023-01-01 aliases=pantry:Tin
      in depth*: integer
    object Spout
      width: integer
    enum Size Small Large
    enum Surface Matt Gloss
"#;

static STORE: LazyLock<Store> =
    LazyLock::new(|| fixture::store(&[("2.0.0", &format!("{OLD}{TYPES}")), ("3.0.0", &format!("{NEW}{TYPES}"))]));

struct Checked {
    files: Vec<SourceFile>,
    report: ProgramReport,
}

fn check_in(store: &Store, language: Language, text: &str, from: &str, to: Option<&str>) -> Checked {
    let name = if language == Language::Yaml { "Pulumi" } else { "main" };
    let files = vec![SourceFile::new(format!("{name}.{}", language.extension()), text.to_owned())];
    let release = |id: &str| store.get(&id.parse().unwrap()).unwrap();
    let report = program::run(store, language, &files, release(from), to.map(release)).unwrap();
    assert_eq!(report.uses.unparsed, []);
    Checked { files, report }
}

/// Python and TypeScript get an import of the whole SDK, as `az`.
fn with_import(language: Language, code: &str) -> String {
    match language {
        Language::Python => format!("import pulumi\nimport pulumi_azure_native as az\n{code}\n"),
        Language::TypeScript => format!("import * as az from '@pulumi/azure-native';\n{code}\n"),
        _ => code.to_owned(),
    }
}

fn own(language: Language, code: &str) -> Checked {
    check_in(&STORE, language, &with_import(language, code), "2.0.0", None)
}

fn upgrade(language: Language, code: &str) -> Checked {
    check_in(&STORE, language, &with_import(language, code), "2.0.0", Some("3.0.0"))
}

impl Checked {
    /// `! property-removed whistle unsafe`, with the text that is underlined. Changes of API version are left out.
    fn briefs(&self) -> Vec<String> {
        let brief = |SourceFinding { subject, finding, fix, .. }: &SourceFinding| {
            let alarm = if finding.change.breaking { "! " } else { "" };
            let risk = finding.risk.map(|risk| format!(" {risk:?}")).unwrap_or_default();
            let fix = fix.as_ref().map(|fix| format!(" {:?}", fix.safety).to_lowercase()).unwrap_or_default();
            format!("{alarm}{} {}{risk}{fix}", finding.change.kind, &self.files[0].text[subject.at.range()])
        };
        self.report.findings.iter().map(brief).filter(|brief| !brief.starts_with("api-version-changed")).collect()
    }

    /// The message and the help of each finding.
    fn words(&self) -> String {
        let items = self.report.findings.iter().map(|found| source_item(found, self.report.uses.language));
        let sentences = items.flat_map(|item| item.sentences);
        sentences.map(|one| one.words.into_iter().chain(one.code).map(|span| span.content).join("")).join("\n")
    }

    fn unchecked(&self) -> Vec<&str> {
        self.report.unchecked.iter().map(|(subject, _)| &self.files[0].text[subject.at.range()]).collect()
    }

    fn fixed(mut self, most: Safety) -> String {
        fix::keep_writable(&mut self.report, &self.files);
        let release = STORE.get(&"3.0.0".parse().unwrap()).unwrap();
        fix::apply(&self.report, &self.files, &[true], release, fix::Choice::UpTo(most)).files.remove(0).text
    }
}
