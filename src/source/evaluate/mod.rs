//! Follows values through a program, the same way for every language.
//!
//! It walks the statements in order, takes every branch of a condition, and goes through a loop
//! once. A function is walked at each call, with that call's arguments, so two callers of one helper
//! never see each other's values. A function that nothing calls is walked once at the end.

mod call;
mod class;
mod collection;
mod declared;
mod expression;
mod memory;
mod methods;
mod names;
mod record;
mod statement;
mod value;

use foldhash::HashMap;

use super::modules::Modules;
use super::syntax::Unit;
use super::{Declaring, FileId, SourceFile, Uses};
use crate::sdk::Language;
use call::Calls;
use class::Class;
use declared::Alias;
use memory::{Memory, Role, ScopeId};
use names::Imports;
use record::Recorder;

/// Past this depth of expressions, counted through calls, no further call or import is followed.
const MAX_DEPTH: usize = super::MAX_NESTING;

struct Evaluator<'p> {
    language: Language,
    sources: &'p [SourceFile],
    units: &'p [Unit<'p>],
    modules: Modules<'p>,
    files: Vec<File>,
    /// The files that share each scope of [`Role::Shared`].
    sharing: HashMap<ScopeId, Vec<FileId>>,
    imports: Imports<'p>,
    memory: Memory<'p>,
    classes: Vec<Class<'p>>,
    aliases: Vec<Alias<'p>>,
    calls: Calls<'p>,
    recorder: Recorder,
    depth: usize,
    /// What is left for walking functions again. It grows with the program, and so does the time.
    steps_left: usize,
}

struct File {
    scope: ScopeId,
    has_started: bool,
}

pub fn run(language: Language, sources: &[SourceFile], units: &[Unit], declaring: Declaring) -> Uses {
    let size = sources.iter().map(|source| source.text.len()).sum();
    let mut recorder = Recorder::new(language, size);
    let mut evaluator = Evaluator {
        language,
        sources,
        units,
        modules: Modules::new(language, sources),
        files: Vec::new(),
        sharing: HashMap::default(),
        imports: Imports::new(language, units, declaring, &mut recorder),
        memory: Memory::default(),
        classes: Vec::new(),
        aliases: Vec::new(),
        calls: Calls::default(),
        recorder,
        depth: 0,
        steps_left: 200_000 + size,
    };
    evaluator.declare_files();
    (0..units.len()).for_each(|file| evaluator.run_file(FileId(file)));
    evaluator.run_uncalled();
    (0..evaluator.aliases.len()).for_each(|unused| _ = evaluator.alias(unused));
    evaluator.into_uses()
}

impl Evaluator<'_> {
    fn declare_files(&mut self) {
        let mut shared = HashMap::default();
        for (index, (source, unit)) in self.sources.iter().zip(self.units).enumerate() {
            let package = match self.language {
                Language::Go => Some(super::modules::folder_of(&source.path)),
                Language::CSharp | Language::Java => Some(""),
                _ => None,
            };
            let parent = package
                .map(|package| *shared.entry(package).or_insert_with(|| self.memory.new_scope(None, Role::Shared)));
            let scope = self.memory.new_scope(parent, Role::File(FileId(index)));
            self.files.push(File { scope, has_started: false });
            if let Some(parent) = parent {
                self.sharing.entry(parent).or_default().push(FileId(index));
            }
            self.hoist(&unit.body, scope);
        }
    }

    /// Runs the statements at the top of a file, unless that has begun.
    fn run_file(&mut self, id: FileId) {
        let file = &mut self.files[id.0];
        if self.depth < MAX_DEPTH && !std::mem::replace(&mut file.has_started, true) {
            let scope = file.scope;
            self.at_top_level(|this| this.statements(&this.units[id.0].body, scope));
        }
    }

    fn spend(&mut self, steps: usize) {
        self.steps_left = self.steps_left.saturating_sub(steps);
    }
}
