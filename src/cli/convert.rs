//! `azx convert`

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use itertools::Itertools;

use super::{Context, Outcome, Output, output};
use crate::host::{bicep, clipboard, import_file};
use crate::import::decode;
use crate::query::convert::{Converted, MAX_BYTES, NoKnownType, NoteKind, Versions};
use crate::query::snippet::Language;
use crate::render::convert::summary;
use crate::render::layout::count;

const GET_CATALOG: &str = "`azx fetch arm` gets Azure's catalog, which knows more types, renamed keys and API versions";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  azx convert template.json --lang python
  azx convert main.bicep --lang go --copy
  az resource show --ids ID | azx convert - --lang ts --import-file import.json")]
pub struct Args {
    /// A template or part of one, what `az` prints, a Bicep file, or - for standard input
    file: PathBuf,

    /// python, typescript, go, csharp, java or yaml [default: the project's]
    #[arg(short, long, value_name = "LANG")]
    lang: Option<Language>,

    /// Write a resource at the input's own API version where the default one would lose a setting
    #[arg(long, conflicts_with = "import_file")]
    keep_api_versions: bool,

    /// Also write the file for `pulumi import --file`, with the resources that have an ID
    #[arg(long, value_name = "FILE")]
    import_file: Option<PathBuf>,

    /// Also copy the code to the clipboard
    #[arg(long)]
    copy: bool,
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let languages = Language::PULUMI.into_iter().join(", ");
    let language = args.lang.or_else(|| context.language()).filter(|language| language.is_pulumi());
    let language = language.with_context(|| format!("choose a language with --lang: {languages}"))?;
    let release = context.release()?;
    let label = if args.file == Path::new("-") { "standard input".to_owned() } else { args.file.display().to_string() };
    let json = read(&args.file, &label)?;
    let versions = if args.keep_api_versions { Versions::KeepWhereNeeded } else { Versions::Default };
    let converted =
        context.query().convert(release, &json, language, versions).map_err(|error| match error.downcast_ref() {
            Some(NoKnownType { has_catalog: false, .. }) => anyhow!("{error}; {GET_CATALOG}"),
            _ => error,
        });
    let converted = converted.with_context(|| format!("cannot convert {label}"))?;
    if let Some(path) = &args.import_file {
        write_imports(path, &converted)?;
    }
    super::snippet::print(&converted.code, language, output)?;
    // The code is on show even if copying fails, and a closed pipe does not stop the copying.
    let flushed = output.flush();
    report(&converted);
    if args.copy {
        output::note(&clipboard::copy(&converted.code)?.to_string());
    }
    flushed.map(|()| Outcome::Success)
}

fn read(file: &Path, label: &str) -> Result<String> {
    let source: Box<dyn Read> = if file == Path::new("-") {
        ensure!(!io::stdin().is_terminal(), "nothing is piped in; run `az resource show --ids ID | azx convert -`");
        Box::new(io::stdin().lock())
    } else {
        let opened = File::open(file).with_context(|| format!("cannot open {label}"))?;
        ensure!(!opened.metadata()?.is_dir(), "{label} is a folder; name the template in it");
        let is_bicep = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bicep"));
        if is_bicep { Box::new(io::Cursor::new(bicep::build(file)?)) } else { Box::new(opened) }
    };
    let bytes = decode::read_utf8(source, MAX_BYTES).with_context(|| format!("cannot read {label}"))?;
    ensure!(bytes.len() <= MAX_BYTES, "{label} is over the limit of {} MB; convert it in parts", MAX_BYTES >> 20);
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "{label} is a zip archive; unpack it and convert its template.json");
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("{label} is neither UTF-8 nor UTF-16, at line {line}; save it as UTF-8")
    })
}

fn write_imports(path: &Path, converted: &Converted) -> Result<()> {
    ensure!(
        !converted.imports.is_empty(),
        "no resource has an ID to import by, as none in a template has; convert what `az resource show` prints, or leave out --import-file"
    );
    import_file::write(path, &converted.imports)?;
    let without_id = converted.resource_count - converted.imports.len();
    if without_id > 0 {
        output::warn(&format!("{} lacks {without_id} of the resources, which have no ID.", path.display()));
    }
    Ok(())
}

fn report(converted: &Converted) {
    for note in &converted.notes {
        match note.kind {
            NoteKind::Gap | NoteKind::Lost | NoteKind::Guess => output::warn(&note.to_string()),
            NoteKind::Secret | NoteKind::Remark => output::note(&note.to_string()),
        }
    }
    output::note(&summary(converted));
    if let waiting @ 1.. = converted.counts.need_own_version {
        output::note(&format!("--keep-api-versions keeps more of {}.", count(waiting, "resource")));
    }
    let has_guess = converted.notes.iter().any(|note| note.kind == NoteKind::Guess);
    if !converted.has_catalog && (converted.counts.lost > 0 || has_guess) {
        output::note(&format!("{GET_CATALOG}."));
    }
}
