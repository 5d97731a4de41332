//! `azx snippet`

use anyhow::{Context as _, Result, ensure};
use clap::error::ErrorKind;
use clap::{ArgMatches, FromArgMatches};
use itertools::Itertools;

use super::{Context, Outcome, Output};
use crate::host::clipboard;
use crate::query::snippet::{Language, Needs, SnippetPart, SnippetRequest, language_for};
use crate::render::snippet::pieces;
use crate::render::{Line, Span};
use crate::schema::ApiVersion;

#[derive(clap::Args)]
#[command(
    after_help = "With several NAMEs, each of --starter, --name, --api, --with and --without applies to the NAME before it.

Examples:
  azx snippet storage:StorageAccount --lang python
  azx snippet web:WebApp --lang go --needs --copy
  azx snippet network:VirtualNetwork network:Subnet --with addressPrefix=10.0.8.0/24 --lang ts
  azx snippet network:VirtualNetwork --lang java --with 'subnets[0].name=a' --with tags.env=prod
  azx snippet storage:StorageAccount --lang ts --minimal --api 2023-05-01
  azx snippet storage:StorageAccount --lang csharp --only networkRuleSet.ipRules
  azx snippet -r arm Microsoft.KeyVault/vaults --lang bicep --all"
)]
pub struct Args {
    #[command(flatten)]
    named: NamedMembers,

    /// python, typescript, go, csharp, java, yaml, bicep or azapi [default: the project's]
    #[arg(short, long, value_name = "LANG")]
    lang: Option<Language>,

    /// Add what each resource needs, such as its group, parent, plan or subnet
    #[arg(long)]
    needs: bool,

    /// Begin from the required inputs rather than from a starter
    #[arg(long, conflicts_with = "starter")]
    minimal: bool,

    /// Add every input, down to depth 8 and short of cycles
    #[arg(long)]
    all: bool,

    /// Print just this property, to paste into existing code
    #[arg(long, value_name = "PATH", conflicts_with = "needs")]
    only: Option<String>,

    /// Also copy it to the clipboard
    #[arg(long)]
    copy: bool,

    /// List the starters instead, the default first
    #[arg(long, conflicts_with_all = FOR_CODE, conflicts_with = "copy")]
    starters: bool,

    /// Print upstream's examples instead, which a release read from a schema.json has
    #[arg(long, conflicts_with_all = FOR_CODE, conflicts_with_all = ["api", "starters"])]
    examples: bool,

    /// Print the `pulumi import` line instead, which such a release has too
    #[arg(long, conflicts_with_all = FOR_CODE, conflicts_with_all = ["api", "starters", "examples"])]
    import: bool,
}

/// The flags that shape a program.
const FOR_CODE: [&str; 8] = ["starter", "logical_name", "with", "without", "needs", "minimal", "all", "only"];

// The names, and the flags that apply to one of them, as clap reads them.
#[derive(clap::Args)]
struct PerName {
    /// A resource or function. Several give one program
    #[arg(required = true)]
    name: Vec<String>,

    /// Begin from this starter, or from the one that these words choose
    #[arg(long, value_name = "STARTER")]
    starter: Vec<String>,

    /// The resource's logical name
    #[arg(long = "name", value_name = "NAME")]
    logical_name: Vec<String>,

    /// An API version other than the default
    #[arg(long, value_name = "VERSION")]
    api: Vec<ApiVersion>,

    /// Add a property and whatever it requires. PATH=VALUE also sets its value or variant, PATH:=CODE
    /// an expression, and PATH@=TEXT text with ${...} references
    #[arg(long, value_name = "PATH")]
    with: Vec<String>,

    /// Leave out a property, a list item or a map key that the starter sets
    #[arg(long, value_name = "PATH")]
    without: Vec<String>,
}

/// Each NAME with the flags that follow it. Those before the first NAME are its too.
struct NamedMembers(Vec<(String, Option<ApiVersion>, SnippetRequest)>);

impl FromArgMatches for NamedMembers {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let flags = PerName::from_arg_matches(matches)?;
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let owners =
            |id| positions(id).map(move |flag| positions("name").filter(|&name| name < flag).count().saturating_sub(1));
        for (id, flag) in [("starter", "--starter"), ("logical_name", "--name"), ("api", "--api")] {
            if let Some(owner) = owners(id).duplicates().next() {
                let message =
                    format!("{flag} is given twice for {:?}; it applies to the NAME before it", flags.name[owner]);
                return Err(clap::Error::raw(ErrorKind::ArgumentConflict, message));
            }
        }
        let mut named = flags.name.into_iter().map(|name| (name, None, SnippetRequest::default())).collect_vec();
        owners("api").zip(flags.api).for_each(|(owner, version)| named[owner].1 = Some(version));
        owners("starter").zip(flags.starter).for_each(|(owner, starter)| named[owner].2.starter = Some(starter));
        owners("logical_name").zip(flags.logical_name).for_each(|(owner, name)| named[owner].2.name = Some(name));
        owners("with").zip(flags.with).for_each(|(owner, path)| named[owner].2.with.push(path));
        owners("without").zip(flags.without).for_each(|(owner, path)| named[owner].2.without.push(path));
        Ok(Self(named))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

impl clap::Args for NamedMembers {
    fn augment_args(command: clap::Command) -> clap::Command {
        PerName::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        PerName::augment_args_for_update(command)
    }
}

pub fn run(args: Args, context: &Context, output: &mut Output) -> Result<Outcome> {
    let query = context.query();
    // The program uses this release, even where a supplement holds the member.
    let release = context.release()?;
    let mut parts = Vec::new();
    for (name, version, request) in args.named.0 {
        let request = SnippetRequest { minimal: args.minimal, all: args.all, only: args.only.clone(), ..request };
        parts.push(SnippetPart { member: query.resolve(release, &name)?.member, version, request });
    }
    ensure!(
        parts.len() == 1 || !(args.import || args.examples || args.starters),
        "--starters, --examples and --import take one NAME"
    );
    let member = parts[0].member;
    let language = args.lang.or_else(|| context.language());
    if args.starters {
        let starters = query.starters(release, &parts[0], language_for(release, language))?;
        let width = starters.iter().map(|starter| starter.name.len()).max().unwrap_or_default();
        for starter in &starters {
            output.verbatim(&format!("{:width$}  {}\n", starter.name, starter.title))?;
        }
        if starters.is_empty() {
            super::output::note(&format!("{} has no starter here.", member.token().short()));
        }
        return Ok(Outcome::Success);
    }
    let text = if args.import {
        let line = query.import_line(release, member)?;
        output.verbatim(&format!("{line}\n"))?;
        line
    } else {
        let language =
            language.with_context(|| format!("choose a language with --lang: {}", Language::ALL.iter().join(", ")))?;
        let code = if args.examples {
            query.examples(release, member, language)?
        } else {
            let written = query.snippet(
                release,
                &parts,
                language,
                if args.needs { Needs::Added } else { Needs::Placeholders },
            )?;
            written.warnings.iter().for_each(|warning| super::output::warn(warning));
            written.code
        };
        print(&code, language, output)?;
        code
    };
    if args.copy {
        // The text is on show even if copying fails, and a closed pipe does not stop the copying.
        let flushed = output.flush();
        super::output::note(&clipboard::copy(&text)?.to_string());
        flushed?;
    }
    Ok(Outcome::Success)
}

/// The exact text, since it may be selected with the mouse: a styled line would lose its tabs, and
/// in an ASCII locale its other letters.
pub(super) fn print(code: &str, language: Language, output: &mut Output) -> Result<()> {
    for line in code.lines() {
        let indentation = line.len() - line.trim_start_matches('\t').len();
        if output.has_color() && line.is_ascii() {
            output.verbatim(&line[..indentation])?;
            let spans = pieces(&line[indentation..], language).into_iter();
            output.line(Line::from_iter(spans.map(|(piece, roles)| Span::styled(piece.to_owned(), roles))))?;
        } else {
            output.verbatim(&format!("{line}\n"))?;
        }
    }
    Ok(())
}
