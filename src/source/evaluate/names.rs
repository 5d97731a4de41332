//! What a name means: a variable, a member of the enclosing class, or something imported.

use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;

use super::Evaluator;
use super::memory::{Role, ScopeId};
use super::record::Recorder;
use super::value::{Kind, Value};
use crate::sdk::Language;
use crate::source::modules::ModulePath;
use crate::source::syntax::{self, Expr, Import, Name, Unit};
use crate::source::{Declaring, FileId, ImportId, SdkPath};

/// An import, with where it leads if that is the SDK.
#[derive(Clone)]
struct Imported<'p> {
    import: &'p Import<'p>,
    sdk: Option<(Rc<SdkPath>, ImportId)>,
}

/// The imports of all files. Those that hold for every file stand under `None`.
pub struct Imports<'p> {
    named: HashMap<(Option<FileId>, &'p str), Vec<Imported<'p>>>,
    open: HashMap<Option<FileId>, Vec<Imported<'p>>>,
    declaring: Declaring<'p>,
    /// What opened modules gave for a name. It is `None` while they are asked, which ends a cycle of imports.
    opened: HashMap<(FileId, &'p str), Option<Kind<'p>>>,
    /// The named imports that are being followed.
    following: Vec<&'p Import<'p>>,
    /// Whether no variable hides an import, for now.
    pub come_first: bool,
}

impl<'p> Imports<'p> {
    pub fn new(language: Language, units: &'p [Unit<'p>], declaring: Declaring<'p>, recorder: &mut Recorder) -> Self {
        let (named, open, opened, following) = Default::default();
        let mut imports = Self { named, open, declaring, opened, following, come_first: false };
        for import in units.iter().flat_map(|unit| &unit.imports) {
            let sdk = SdkPath::of_import(language, import).map(|path| {
                let top = SdkPath { added_package: path.added_package, ..SdkPath::default() };
                let bound = if import.binds_first_name { top } else { path.clone() };
                (Rc::new(bound), recorder.import(import, path))
            });
            let file = (!import.is_global).then_some(import.statement.file);
            match import.local {
                Some(local) => imports.named.entry((file, local.text)).or_default().push(Imported { import, sdk }),
                None => imports.open.entry(file).or_default().push(Imported { import, sdk }),
            }
        }
        imports
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn look_up(&mut self, name: Name<'p>, scope: ScopeId) -> Value<'p> {
        let imported = self.imports.come_first.then(|| self.named_import(name.at.file, name));
        let found = imported.flatten().or_else(|| self.find(name, scope));
        let may_qualify = matches!(
            (self.language, name.text),
            (Language::CSharp, "Pulumi" | "AzureNative") | (Language::Java, "com")
        );
        found.unwrap_or_else(|| if may_qualify { self.qualified(&[name]) } else { Value::unknown(name.at) })
    }

    /// Python works out a signature where it stands, before any variable further down takes the name of an import.
    pub(super) fn signature_type(&mut self, ty: &'p Expr<'p>, scope: ScopeId) -> Value<'p> {
        let outer = std::mem::replace(&mut self.imports.come_first, self.language == Language::Python);
        let value = self.evaluate(ty, scope);
        self.imports.come_first = outer;
        value
    }

    /// Only a class of the program comes before what the file imports.
    pub(super) fn look_up_type(&mut self, name: Name<'p>, scope: ScopeId) -> Value<'p> {
        let file = name.at.file;
        match self.look_up(name, scope) {
            found @ Value { kind: Kind::Class(_) | Kind::Path(..) | Kind::Qualifier(_), .. } => found,
            _ => self.named_import(file, name).or_else(|| self.opened(file, name)).unwrap_or_else(|| {
                let class = self.memory.variable(self.home(self.files[file.0].scope), name.text);
                class.map_or(Value::unknown(name.at), |cell| self.memory.get(cell).clone())
            }),
        }
    }

    pub(super) fn qualified(&self, names: &[Name<'p>]) -> Value<'p> {
        let kind = match SdkPath::of_module(self.language, names) {
            Some(path) => Kind::Path(path.into(), None),
            None if names.len() < 3 => Kind::Qualifier(names.into()),
            None => Kind::Unknown,
        };
        kind.at(names[0].at)
    }

    fn find(&mut self, name: Name<'p>, start: ScopeId) -> Option<Value<'p>> {
        let mut file = None;
        let mut next = Some(start);
        while let Some(scope) = next {
            if matches!(self.memory[scope].role, Role::Shared) && self.memory.variable(scope, name.text).is_none() {
                self.run_package(scope);
            }
            let variable = self.memory.variable(scope, name.text).map(|cell| self.memory.get(cell));
            if let Some(value) = variable.filter(|value| !value.is_absent()).cloned() {
                return Some(match (&value.kind, file) {
                    (&Kind::Alias(index), _) => self.alias(index),
                    (Kind::Class(_), Some(file)) if !self.is_in_namespace_of(file, value.at.file) => {
                        self.opened(file, name).unwrap_or(value)
                    }
                    _ => value,
                });
            }
            let found = match &self.memory[scope].role {
                Role::Method(class, this) if self.has_implicit_this() => self.own_member(*class, &this.clone(), name),
                &Role::File(id) => {
                    file = Some(id);
                    self.named_import(id, name)
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
            next = self.memory[scope].parent;
        }
        self.opened(file?, name)
    }

    /// Whether `file` sees the classes of `other` without an import, so that they hide those of the SDK.
    fn is_in_namespace_of(&self, file: FileId, other: FileId) -> bool {
        let outer = self.units[other.0].namespace;
        let below = self.units[file.0].namespace.strip_prefix(outer);
        outer.is_empty() || below.is_some_and(|below| below.is_empty() || below.starts_with('.'))
    }

    /// In C#, `Kind.Storage` is an enum's constant even beside a property that is named `Kind` too.
    pub(super) fn hidden_enum(&mut self, holder: &Expr<'p>, constant: Name<'p>) -> Option<Value<'p>> {
        let (Language::CSharp, syntax::Kind::Name(name)) = (self.language, &holder.kind) else { return None };
        let ty = self.opened(name.at.file, *name)?;
        let Kind::Path(path, _) = &ty.kind else { return None };
        let is_constant = constant.text != "Get" && (self.imports.declaring)(&[path], constant.text).is_some();
        let is_own_class = matches!(self.find(*name, self.files[name.at.file.0].scope)?.kind, Kind::Class(_));
        (is_constant && !is_own_class).then_some(ty)
    }

    /// A variable of Go's package may be declared in any of its files.
    fn run_package(&mut self, package: ScopeId) {
        if self.language == Language::Go {
            self.sharing.remove(&package).into_iter().flatten().for_each(|file| self.run_file(file));
        }
    }

    pub(super) fn has_implicit_this(&self) -> bool {
        matches!(self.language, Language::CSharp | Language::Java)
    }

    fn named_import(&mut self, file: FileId, name: Name<'p>) -> Option<Value<'p>> {
        let named = &self.imports.named;
        let all = named.get(&(Some(file), name.text)).or_else(|| named.get(&(None, name.text)))?;
        // Python can import under one name several times, as in two functions.
        let is_before = |imported: &&Imported| name.at.file != file || imported.import.statement.start <= name.at.start;
        let Imported { import, sdk } = all.iter().rfind(is_before).unwrap_or(&all[0]).clone();
        if let Some((path, id)) = sdk {
            return Some(Kind::Path(path, Some(id)).at(name.at));
        }
        if self.imports.following.iter().any(|&outer| std::ptr::eq(outer, import)) {
            return None;
        }
        self.imports.following.push(import);
        let value = self.imported(import);
        self.imports.following.pop();
        Some(value)
    }

    /// What an import from outside the SDK gives.
    fn imported(&mut self, import: &'p Import<'p>) -> Value<'p> {
        if self.has_implicit_this() {
            return self.imported_class(import);
        }
        let names = if import.binds_first_name { &import.module[..1] } else { &import.module };
        let module = self.module_named(names, import.statement.file).at(import.item);
        match import.member {
            Some(member) => self.member(&module, member),
            None => module,
        }
    }

    /// Packages are not told apart, so `a.b.Names.PREFIX` is a member of the program's class `Names`.
    fn imported_class(&mut self, import: &'p Import<'p>) -> Value<'p> {
        let program = self.memory[self.files[import.statement.file.0].scope].parent;
        let is_pulumi = import.module.iter().take(2).any(|name| name.text.eq_ignore_ascii_case("pulumi"));
        let mut names = import.module.iter().filter(|_| !is_pulumi);
        let class = names.find_map(|name| self.memory.variable(program?, name.text));
        let class = class.map_or(Value::unknown(import.item), |cell| self.memory.get(cell).clone());
        names.fold(class, |outer, &name| self.member(&outer, name))
    }

    pub(super) fn module_named(&self, names: &[Name<'p>], importer: FileId) -> Kind<'p> {
        match SdkPath::of_module(self.language, names) {
            Some(path) => Kind::Path(path.into(), None),
            None => self.modules.find(&self.sources[importer.0].path, names).map_or(Kind::Unknown, Kind::Module),
        }
    }

    /// A name of one of the modules that a file opens.
    fn opened(&mut self, file: FileId, name: Name<'p>) -> Option<Value<'p>> {
        let open = [Some(file), None].map(|file| self.imports.open.get(&file));
        if open.iter().all(Option::is_none) {
            return None;
        }
        let kind = match self.imports.opened.get(&(file, name.text)) {
            Some(known) => known.clone()?,
            None => {
                let open = open.into_iter().flatten().flatten().cloned().collect_vec();
                self.imports.opened.insert((file, name.text), None);
                let found = self.declarer(&open, name);
                self.imports.opened.insert((file, name.text), found.clone());
                found?
            }
        };
        Some(self.member(&kind.at(name.at), name))
    }

    /// The one of the opened modules that has a name.
    fn declarer(&mut self, open: &[Imported<'p>], name: Name<'p>) -> Option<Kind<'p>> {
        let in_sdk = open.iter().filter_map(|imported| imported.sdk.as_ref()).collect_vec();
        let paths = in_sdk.iter().map(|(path, _)| &**path).collect_vec();
        if let Some(position) =
            Some(&paths).filter(|paths| !paths.is_empty()).and_then(|paths| (self.imports.declaring)(paths, name.text))
        {
            let (path, id) = in_sdk[position];
            return Some(Kind::Path(Rc::clone(path), Some(*id)));
        }
        open.iter().filter(|imported| imported.sdk.is_none()).find_map(|imported| {
            let kind = self.imported(imported.import).kind;
            match kind {
                Kind::Module(module) => self.module_member(module, name).map(|_| kind),
                Kind::Class(class) => self.own_member(class, &kind.clone().at(name.at), name).map(|_| kind),
                _ => None,
            }
        })
    }

    pub(super) fn module_member(&mut self, module: ModulePath<'p>, name: Name<'p>) -> Option<Value<'p>> {
        if self.depth >= super::MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let exported = self.modules.file(module).and_then(|file| {
            self.run_file(file);
            let scope = self.files[file.0].scope;
            // A Go file's imports are its own.
            self.find(name, self.memory[scope].parent.unwrap_or(scope))
        });
        self.depth -= 1;
        let submodule = || self.modules.below(module, &[name.text]).filter(|_| self.language == Language::Python);
        let value = exported.or_else(|| Some(Kind::Module(submodule()?).at(name.at)))?;
        Some(match value.kind {
            Kind::Path(path, _) => Kind::Path(path, None).at(name.at),
            _ => value,
        })
    }

    /// CommonJS's `module.exports`, or else nothing known.
    pub(super) fn default_export(&mut self, module: ModulePath<'p>, asked: Name<'p>) -> Value<'p> {
        self.module_member(module, Name { text: "default", ..asked }).unwrap_or(Value::unknown(asked.at))
    }

    /// The scope that a declaration in `scope` goes to: what a Go, C# or Java file declares, others see.
    pub(super) fn home(&self, scope: ScopeId) -> ScopeId {
        match (&self.memory[scope].role, self.memory[scope].parent) {
            (Role::File(_), Some(shared)) => shared,
            _ => scope,
        }
    }

    pub(super) fn assign_name(&mut self, name: Name<'p>, value: Value<'p>, scope: ScopeId) {
        for outer in self.memory.outward(scope).collect_vec() {
            if let Some(cell) = self.memory.variable(outer, name.text) {
                return self.memory.set(cell, value);
            }
            match self.memory[outer].role.clone() {
                Role::Block => {}
                _ if self.language == Language::Python => return self.memory.declare(outer, name.text, value),
                Role::Method(class, this)
                    if self.has_implicit_this() && self.own_member(class, &this, name).is_some() =>
                {
                    return self.set_member(&this, name, name.at, value);
                }
                _ => {}
            }
        }
    }

    /// The innermost method's class, and its `this`.
    pub(super) fn enclosing_method(&self, scope: ScopeId) -> Option<(super::value::ClassId, Value<'p>)> {
        self.memory.outward(scope).find_map(|scope| match &self.memory[scope].role {
            Role::Method(class, this) => Some((*class, this.clone())),
            _ => None,
        })
    }
}
