//! What a shell offers at Tab.
//!
//! The scripts run `azx __complete BEFORE AFTER [WORD]` with the line on each side of the cursor, and
//! get a candidate per line, with any remark after a tab. clap_complete has scripts too, but that for
//! bash loses its place at a `:` or `=`, and that for zsh cannot be autoloaded.

use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clap::{Arg, ArgMatches, Command, CommandFactory, ValueHint};
use clap_complete::Shell;
use clap_complete::engine::{ArgValueCompleter, CompletionCandidate};
use itertools::Itertools;

use super::{Cli, Context};
use crate::query::complete::{Offer, begins, complete_path, complete_value};
use crate::query::search::Resolved;
use crate::query::snippet::{Language, SnippetPart, SnippetRequest};
use crate::schema::{ApiVersion, text};

/// The whole answer where the shell is to complete a file's name, which it does best itself.
const FILES: &str = ":files";

/// bash replaces only what follows the last `:` or `=`, which it passes as `$2`.
const BASH: &str = r#"_azx() {
    local word
    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        if [[ $word == :files ]]; then
            compopt -o default 2>/dev/null
            return
        fi
        [[ $word == *[:/] ]] && compopt -o nospace 2>/dev/null
        [[ -n $word ]] && printf -v word %q "$word"
        COMPREPLY+=("$word")
    done < <(command azx __complete "${COMP_LINE:0:COMP_POINT}" "${COMP_LINE:COMP_POINT}" "$2" 2>/dev/null)
}
complete -o nosort -F _azx azx 2>/dev/null || complete -o default -F _azx azx
"#;

const ZSH: &str = r#"#compdef azx
_azx() {
    local word remark
    local -a whole partial
    command azx __complete "${words[1,CURRENT-1]} $PREFIX" " ${words[CURRENT+1,-1]}" 2>/dev/null |
        while IFS=$'\t' read -r word remark; do
            case $word in
                :files) compset -P '--*='; _files; return ;;
                *[:/]) partial+=("${word//:/\\:}") ;;
                *) whole+=("${word//:/\\:}${remark:+:$remark}") ;;
            esac
        done
    _describe -V azx whole -M 'm:{a-zA-Z}={A-Za-z}' -- partial -M 'm:{a-zA-Z}={A-Za-z}' -S ''
}
if [[ $funcstack[1] == _azx ]]; then _azx "$@"; else compdef _azx azx; fi
"#;

const FISH: &str = r#"function __azx_complete
    set -l before (commandline --current-process --cut-at-cursor | string collect)
    set -l after (commandline --current-process | string collect | string sub --start (math (string length -- "$before") + 1))
    set -l found (command azx __complete "$before" "$after" 2>/dev/null)
    if test "$found" = :files
        __fish_complete_path (commandline --current-token --cut-at-cursor | string replace --regex -- '^--[^=]*=' '')
    else
        string join \n -- $found
    end
end
complete --command azx --no-files --keep-order --arguments '(__azx_complete)'
"#;

/// The script that asks azx, for the shells that have one.
pub fn script(shell: Shell) -> Option<&'static str> {
    match shell {
        Shell::Bash => Some(BASH),
        Shell::Zsh => Some(ZSH),
        Shell::Fish => Some(FISH),
        _ => None,
    }
}

/// The answer to a script, or `None` in any other run.
pub fn answer_if_asked() -> Option<String> {
    let mut args = std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned());
    if args.next()? != "__complete" {
        return None;
    }
    let before = args.next().unwrap_or_default();
    let after = args.next().unwrap_or_default();
    Some(answer(&before, &after, args.next().as_deref()).unwrap_or_default())
}

/// With `--with sku.name=Pre` before the cursor and `Pre` as the `replaced` end of it, a line is `Premium_LRS`.
fn answer(before: &str, after: &str, replaced: Option<&str>) -> Option<String> {
    // The mark makes a word of the nothing after a blank, and the quotes close one that is being typed.
    let words = ["", "'", "\""].iter().find_map(|quote| shlex::split(&format!("{before}_{quote}")))?;
    let mut words = words.into_iter().skip_while(|word| word.contains('=')).collect_vec();
    words.last_mut()?.pop();
    let typed = words.last()?.clone();
    let later = shlex::split(after.trim_start_matches(|letter: char| !letter.is_whitespace())).unwrap_or_default();
    let line = Arc::new(parse_leniently(words.iter().chain(&later)));
    let mut command = each_arg(Cli::command(), &|command, arg| with_completer(command, arg, &line));
    let position = words.len() - 1;
    let args = words.into_iter().map(OsString::from).collect();
    let mut found = clap_complete::engine::complete(&mut command, args, position, None).ok()?;
    // Options would bury the values, so they wait for a dash.
    let is_option = |candidate: &CompletionCandidate| candidate.get_value().as_encoded_bytes().starts_with(b"-");
    if !found.iter().all(is_option) && !typed.starts_with('-') {
        found.retain(|candidate| !is_option(candidate));
    }
    let kept = replaced.and_then(|end| typed.strip_suffix(end)).map_or(0, str::len);
    let mut lines = String::new();
    for candidate in found {
        let word = candidate.get_value().to_str()?;
        if word.ends_with(FILES) {
            return Some(format!("{FILES}\n"));
        }
        let remark = candidate.get_help().map(ToString::to_string).unwrap_or_default();
        if text::is_clean(word, false) {
            lines += &format!("{}\t{}\n", word.get(kept..)?, text::clean_line(&remark));
        }
    }
    Some(lines)
}

/// Changes the arguments of a command and of its subcommands, given the name of the command.
fn each_arg(mut command: Command, change: &dyn Fn(&str, Arg) -> Arg) -> Command {
    command.build();
    let name = command.get_name().to_owned();
    command.mut_args(|arg| change(&name, arg)).mut_subcommands(|subcommand| each_arg(subcommand, change))
}

/// The subcommand's arguments as text, so that one that is half typed does not hide the others.
fn parse_leniently<'w>(words: impl Iterator<Item = &'w String>) -> ArgMatches {
    let as_text = |_: &str, arg: Arg| {
        if arg.get_action().takes_values() { arg.value_parser(clap::value_parser!(String)) } else { arg }
    };
    let command = each_arg(Cli::command().ignore_errors(true).disable_help_subcommand(true), &as_text);
    let mut matches = command.try_get_matches_from(words).unwrap_or_default();
    matches.remove_subcommand().map_or(matches, |(_, own)| own)
}

/// What an argument takes.
#[derive(Clone, Copy)]
enum Value {
    File,
    Release,
    ReleaseToFetch,
    ReleaseToRemove,
    ReleaseOrApiVersion,
    Member,
    MemberOrNamespace,
    ApiVersion,
    OfferedApiVersion,
    Path,
    Input,
    Language,
    Starter,
}

fn with_completer(command: &str, arg: Arg, line: &Arc<ArgMatches>) -> Arg {
    let takes_release = arg.get_value_names().is_some_and(|names| names.iter().any(|name| name == "RELEASE"));
    let value = match (command, arg.get_id().as_str()) {
        _ if arg.get_value_hint() == ValueHint::AnyPath => Value::File,
        _ if takes_release && arg.is_global_set() => Value::Release,
        ("fetch", _) if takes_release => Value::ReleaseToFetch,
        ("remove", _) if takes_release => Value::ReleaseToRemove,
        ("import", _) => return arg,
        _ if takes_release => Value::Release,
        ("diff", "old" | "new") => Value::ReleaseOrApiVersion,
        ("diff", "name" | "names") => Value::MemberOrNamespace,
        (_, "name" | "names") => Value::Member,
        ("snippet", "api") => Value::OfferedApiVersion,
        (_, "api") => Value::ApiVersion,
        (_, "path") => Value::Path,
        (_, "with" | "without" | "only") => Value::Input,
        (_, "starter") => Value::Starter,
        (_, "lang") => Value::Language,
        _ => return arg,
    };
    let line = Arc::clone(line);
    arg.add(ArgValueCompleter::new(move |typed: &OsStr| {
        let typed = typed.to_string_lossy();
        if typed.starts_with('-') {
            return Vec::new();
        }
        let context = Context::new(values(&line, "release").last().and_then(|release| release.parse().ok()));
        // An error has no place at a prompt. The command itself will report it.
        let found = Completer { context: &context, line: &line }.candidates(value, &typed).unwrap_or_default();
        let fitting = found.into_iter().filter(|(word, _)| word == FILES || begins(word, &typed));
        fitting.map(|(word, remark)| CompletionCandidate::new(word).help(Some(remark.into()))).collect()
    }))
}

fn values<'m>(line: &'m ArgMatches, id: &str) -> Vec<&'m str> {
    line.try_get_many::<String>(id).ok().flatten().into_iter().flatten().map(String::as_str).collect()
}

/// A word, with a remark that may be empty.
type Candidate = (String, String);

fn plain(words: impl IntoIterator<Item = impl ToString>) -> Vec<Candidate> {
    words.into_iter().map(|word| (word.to_string(), String::new())).collect()
}

#[derive(Clone, Copy)]
struct Completer<'a> {
    context: &'a Context,
    line: &'a ArgMatches,
}

impl<'a> Completer<'a> {
    fn candidates(self, value: Value, typed: &str) -> Result<Vec<Candidate>> {
        let Self { context, .. } = self;
        let (query, store) = (context.query(), &context.store);
        let latest = || plain(["latest"]);
        let releases = || plain(store.releases().iter().rev());
        Ok(match value {
            Value::File => plain([FILES]),
            Value::Release => [latest(), releases(), plain(store.catalog()), plain(store.supplements())].concat(),
            Value::ReleaseToFetch => [latest(), plain(["arm"]), releases()].concat(),
            Value::ReleaseToRemove => plain(store.held().iter().filter(|held| held.own_files().next().is_some())),
            Value::ReleaseOrApiVersion => {
                [latest(), releases(), self.candidates(Value::ApiVersion, typed).unwrap_or_default()].concat()
            }
            Value::Member => plain(query.complete_member(context.release_or_newest()?, typed)?),
            Value::MemberOrNamespace => {
                let members = self.candidates(Value::Member, typed)?;
                let namespaces = plain(members.iter().filter_map(|(word, _)| word.strip_suffix(':')));
                // With one namespace left, its members are the other way to go on.
                if namespaces.len() > 1 { namespaces } else { [namespaces, members].concat() }
            }
            Value::ApiVersion | Value::OfferedApiVersion => {
                let Resolved { release, member } = self.member()?;
                let mut versions = query.api_versions(release, member)?;
                versions.retain(|(_, offer)| matches!(value, Value::ApiVersion) || *offer != Offer::NotOffered);
                versions.iter().map(|(version, offer)| (version.to_string(), offer.to_string())).collect()
            }
            Value::Path | Value::Input => {
                let Resolved { release, member } = self.member()?;
                let version = values(self.line, "api").last().and_then(|version| ApiVersion::parse(version));
                let shape = query.describe_member(release, member, version)?.shape;
                let roots = if matches!(value, Value::Input) { vec![shape.inputs()] } else { shape.sides().to_vec() };
                match typed.split_once('=') {
                    Some((path, start)) => {
                        plain(complete_value(&roots, path, start).iter().map(|value| format!("{path}={value}")))
                    }
                    None => complete_path(&roots, typed),
                }
            }
            Value::Language => plain(Language::ALL),
            Value::Starter => {
                let Resolved { release, member } = self.member()?;
                let part = SnippetPart { member, version: None, request: SnippetRequest::default() };
                let starters = query.starters(release, &part, Language::Python)?;
                starters.iter().map(|starter| (starter.name.to_string(), starter.title.to_string())).collect()
            }
        })
    }

    /// The last resource or function on the line.
    fn member(self) -> Result<Resolved<'a>> {
        let name = ["name", "names"].iter().flat_map(|id| values(self.line, id)).last().context("no name yet")?;
        self.context.query().resolve_anywhere(self.context.release_or_newest()?, name)
    }
}
