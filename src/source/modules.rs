//! Finds which of a project's own files an import means.

use foldhash::HashMap;
use itertools::Itertools;

use super::syntax::Name;
use super::{FileId, SourceFile};
use crate::sdk::Language;

/// A file without its extension, or a folder: `infra/network`. The project's own folder is empty.
pub type ModulePath<'p> = &'p str;

/// Every file and folder of a project, as a module.
pub struct Modules<'p> {
    language: Language,
    /// The file that is run for each. A folder may have none.
    files: HashMap<ModulePath<'p>, Option<FileId>>,
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn with_ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

impl<'p> Modules<'p> {
    pub fn new(language: Language, sources: &'p [SourceFile]) -> Self {
        let mut files = HashMap::default();
        for (id, source) in sources.iter().enumerate() {
            let (stem, folder) = (without_extension(&source.path), folder_of(&source.path));
            for folder in with_ancestors(folder) {
                files.entry(folder).or_insert(None);
            }
            match (language, stem.rsplit('/').next()) {
                (Language::Go, _) | (Language::Python, Some("__init__")) => _ = files.insert(folder, Some(FileId(id))),
                (_, name) => {
                    files.insert(stem, Some(FileId(id)));
                    if language == Language::TypeScript && name == Some("index") {
                        // `./a` is `a.ts` before it is `a/index.ts`.
                        files.entry(folder).or_default().get_or_insert(FileId(id));
                    }
                }
            }
        }
        Self { language, files }
    }

    /// In Go, any one file of the package.
    pub fn file(&self, module: ModulePath) -> Option<FileId> {
        *self.files.get(module)?
    }

    /// `importer` is the path of the file that has the import.
    pub fn find(&self, importer: &str, module: &[Name]) -> Option<ModulePath<'p>> {
        let names = module.iter().map(|name| name.text).collect_vec();
        let folder = folder_of(importer);
        match (self.language, &names[..]) {
            (Language::Python, [".", ..]) => {
                let dots = names.iter().take_while(|&&name| name == ".").count();
                self.below(with_ancestors(folder).nth(dots - 1)?, &names[dots..])
            }
            (Language::Python, _) => {
                // Python starts in the program's folder, which is never inside a package.
                let roots = with_ancestors(folder).filter(|folder| self.file(folder).is_none());
                roots.chain(["", "src"]).find_map(|root| self.below(root, &names))
            }
            (Language::TypeScript, ["." | "..", ..]) => self.script(folder, &names),
            // The usual `paths` and `baseUrl` of a tsconfig.json.
            (Language::TypeScript, ["@" | "~", names @ ..] | names) => {
                ["", "src"].into_iter().find_map(|root| self.script(root, names))
            }
            // The path starts with the name of the Go module, whose length is not known here.
            (Language::Go, [_, ..]) if !names.contains(&"pulumi") || !names.contains(&"sdk") => {
                (1..names.len()).find_map(|start| self.below("", &names[start..]))
            }
            _ => None,
        }
    }

    /// An import may name the compiled file, `./a.js`.
    fn script(&self, folder: &str, names: &[&str]) -> Option<ModulePath<'p>> {
        let (last, folders) = names.split_last()?;
        let stem = [".js", ".mjs", ".cjs", ".jsx", ".ts"].iter().find_map(|extension| last.strip_suffix(extension));
        let module = self.below(folder, &[folders, &[stem.unwrap_or(last)]].concat())?;
        self.file(module).map(|_| module)
    }

    pub fn below(&self, folder: &str, names: &[&str]) -> Option<ModulePath<'p>> {
        let mut path = Vec::new();
        for name in folder.split('/').chain(names.iter().copied()) {
            match name {
                "" | "." => {}
                ".." => _ = path.pop()?,
                _ => path.push(name),
            }
        }
        self.files.get_key_value(&*path.join("/")).map(|(&module, _)| module)
    }
}
