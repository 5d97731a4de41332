//! `azx check --fix` and `--diff`

use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow};
use itertools::Itertools;

use super::Releases;
use crate::cli::{Context, Output, output};
use crate::host::project::{Detection, Refresh};
use crate::host::rewrite::{self, Plan, Refusal, Upgrade};
use crate::host::sources::shown_path;
use crate::query::check::{CheckedProgram, Checkup, Choice, FileId, Safety};
use crate::render::check::patch;
use crate::render::layout::count;
use crate::render::{Span, style};

#[derive(clap::Args)]
#[group(id = "fixing")]
#[command(group = clap::ArgGroup::new("edits").args(["fix", "diff"]).multiple(true))]
pub struct Args {
    /// Make the edits that keep the program's meaning, and with --to raise the version in its manifest
    #[arg(long)]
    fix: bool,

    /// Also make the edits that may change what is deployed
    #[arg(long, requires = "edits")]
    unsafe_fixes: bool,

    /// Print the edits as a patch, and write nothing
    #[arg(long, conflicts_with_all = ["format", "json"])]
    pub diff: bool,

    /// Also edit files that git could not restore
    #[arg(long, requires = "edits")]
    allow_dirty: bool,
}

impl Args {
    pub fn is_asked(&self) -> bool {
        self.fix || self.diff
    }

    /// Leaves in `checkup` what is left to do, and returns what to say after that has been printed.
    pub(super) fn run(
        &self,
        checkup: &mut Checkup,
        detections: &[Detection],
        releases: Releases,
        context: &Context,
        output: &mut Output,
    ) -> Result<Vec<String>> {
        if !self.is_asked() {
            return Ok(Vec::new());
        }
        let programs = checkup.programs.iter().zip(detections.iter().map(|detection| &detection.project)).collect_vec();
        let most = if self.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let mut plan = Plan::new(context.query(), &programs, Choice::UpTo(most))?;
        if let Some(to) = releases.to {
            plan.raise_manifests(context.query(), &programs, releases.from, to)?;
        }
        let mut remarks = unraised(&plan, checkup);
        if self.diff {
            print_patches(&plan, &checkup.programs, output)?;
            remarks.push(summary(&plan, "Would fix", "change"));
            return Ok(remarks);
        }
        let written = if self.allow_dirty {
            rewrite::write(&plan.changes).map(|()| None)
        } else {
            rewrite::write_undoably(&plan.changes, &[], context.locations.cache.as_deref())
        };
        plan.backup = written.map_err(explain)?;
        output::note(&summary(&plan, "Fixed", "changed"));
        if let Some(folder) = &plan.backup {
            output::note(&format!("No git repository has the old files, so copies are in {}", folder.display()));
        }
        for (checked, fixed) in std::mem::take(&mut checkup.programs).into_iter().zip(&plan.fixes) {
            let left = context.query().left_after(checked, fixed)?;
            let CheckedProgram { program, report, .. } = &left.checked;

            if let Some(to) = report.to.as_ref().filter(|_| left.of_the_upgrade > 0) {
                remarks.push(format!(
                    "A check at {to} alone cannot see or fix all that is left. \
                     Until that is done, check with `azx check{} --from {} --to {to}`.",
                    if program.folder == "." { String::new() } else { format!(" {}", quote(&program.folder)) },
                    report.from,
                ));
            }
            if let Some(to) = report.to.as_ref().filter(|_| left.lost > 0) {
                remarks.push(format!(
                    "After these edits, no later check of the source will show {} from above. \
                     `pulumi stack export | azx check - --to {to}` shows what is at risk until you deploy.",
                    count(left.lost, "error")
                ));
            }
            checkup.programs.push(left.checked);
        }
        let refreshes = plan.upgrades.iter().filter_map(|upgrade| match upgrade {
            Upgrade::Raised(refresh) => refresh.as_ref(),
            _ => None,
        });
        remarks.extend(refreshes.unique().map(|Refresh { folder, command }| match shown_path(folder).as_str() {
            "." => format!("To install the new release and refresh any lock file, run `{command}`."),
            folder => format!("To install the new release and refresh any lock file, run `{command}` in {folder}."),
        }));
        Ok(remarks)
    }
}

fn quote(path: &str) -> String {
    shlex::try_quote(path).unwrap_or_default().into_owned()
}

fn explain(refusal: Refusal) -> anyhow::Error {
    match refusal {
        Refusal::Unsaved(_) => {
            anyhow!("{refusal}\nCommit first, or add --allow-dirty to edit them anyway; --diff shows the edits.")
        }
        Refusal::NoBackup(..) => anyhow!(
            "{refusal}\nSet AZX_CACHE_DIR to a folder that you can write, or add --allow-dirty to edit them anyway."
        ),
        _ => refusal.into(),
    }
}

/// `Fixed 3 findings, and changed 2 files:` and a line for each.
fn summary(plan: &Plan, fixed: &str, changed: &str) -> String {
    if plan.changes.is_empty() {
        return "There is nothing that azx can fix.".to_owned();
    }
    let findings = count(plan.fixes.iter().map(|fixed| fixed.findings.len()).sum(), "finding");
    let files = plan.changes.iter().map(|change| format!("\n  {}", shown_path(&change.path))).join("");
    format!("{fixed} {findings}, and {changed} {}:{files}", count(plan.changes.len(), "file"))
}

fn unraised(plan: &Plan, checkup: &Checkup) -> Vec<String> {
    let left = plan.upgrades.iter().zip(&checkup.programs).filter_map(|(upgrade, checked)| {
        let Upgrade::Left(why) = upgrade else { return None };
        let project = if checked.program.folder == "." { "this project" } else { &checked.program.folder };
        Some(format!("Raise the SDK's version for {project} yourself: {why}."))
    });
    left.collect()
}

fn print_patches(plan: &Plan, programs: &[CheckedProgram], output: &mut Output) -> Result<()> {
    for change in &plan.changes {
        let path = shown_path(&change.path);
        let source = programs.iter().find_map(|checked| {
            Some((checked, FileId(checked.program.files.iter().position(|file| file.text == change.before)?)))
        });
        let mark = change.byte_order_mark();
        let patch = patch(&path, mark.unwrap_or_default(), &change.before, &change.after, source);
        if patch.masked_lines > 0 {
            let lines = count(patch.masked_lines, "line");
            output::warn(&format!(
                "{lines} of {path} may hold a secret, shown as …, so its patch does not apply; --fix keeps them"
            ));
        } else if mark.is_none() {
            output::warn(&format!(
                "{path} is not UTF-8 with line feeds, so its patch does not apply; --fix keeps its encoding"
            ));
        }
        if !io::stdout().is_terminal() {
            output.verbatim(&patch.text)?;
            continue;
        }
        for line in patch.text.lines() {
            let role = match line.chars().next() {
                Some('+') => style::ADDED,
                Some('-') => style::REMOVED,
                _ => style::PLAIN,
            };
            output.line(Span::styled(line.replace('\t', "    "), role))?;
        }
    }
    Ok(())
}
