//! `import`, `export … from` and `require`.

use itertools::Itertools;

use super::pattern;
use crate::source::syntax::{Block, Expr, Import, Kind, Name, Pattern, Statement};
use crate::source::tree::Node;

/// Takes a statement at the top of a file if it imports, and says whether it does.
pub fn import<'t>(node: Node<'_, 't>, imports: &mut Vec<Import<'t>>, out: &mut Block<'t>) -> bool {
    let mut add = |source: Node<'_, 't>, member: Option<Name<'t>>, local: Option<Name<'t>>, item: Node| {
        let import = Import::of_module(source.unquoted().split(&['/']), local, node.at());
        imports.push(Import { member, item: item.at(), ..import });
    };
    if matches!(node.kind(), "lexical_declaration" | "variable_declaration") {
        let Ok(declarator) = node.children().exactly_one() else { return false };
        let Some((target, source)) = declarator.field("name").zip(declarator.field("value").and_then(required)) else {
            return false;
        };
        match pattern(target) {
            Pattern::Name(local) => add(source, None, Some(local), node),
            Pattern::Fields(fields, None) if fields.iter().all(|(_, local)| matches!(local, Pattern::Name(_))) => {
                for ((member, local), item) in fields.into_iter().zip(target.children()) {
                    let Pattern::Name(local) = local else { continue };
                    add(source, Some(member), Some(local), item);
                }
            }
            _ => return false,
        }
        return true;
    }
    if let Some(clause) = node.child("import_require_clause") {
        clause
            .field("source")
            .into_iter()
            .for_each(|source| add(source, None, clause.first_child().map(Node::name), node));
        return true;
    }
    let Some(source) = node.field("source") else { return false };
    if node.child("*").is_some() {
        add(source, None, None, node);
    }
    for part in node.child("import_clause").unwrap_or(node).children() {
        match part.kind() {
            "identifier" => add(source, Some(Name { text: "default", at: part.at() }), Some(part.name()), part),
            "namespace_import" | "namespace_export" => add(source, None, part.first_child().map(Node::name), part),
            "named_imports" | "export_clause" => {
                for item in part.children() {
                    let name = item.field("name").map(Node::unquoted);
                    add(source, name, item.field("alias").map(Node::unquoted).or(name), item);
                }
            }
            // An import for its effect alone still names a module.
            "string" if node.children().count() == 1 && node.child("*").is_none() => {
                out.push(Statement::Evaluate(module(source)))
            }
            _ => {}
        }
    }
    true
}

/// The string of `require("…")` or `import("…")`.
pub fn required<'n, 't>(node: Node<'n, 't>) -> Option<Node<'n, 't>> {
    let is_import = node.kind() == "call_expression" && matches!(node.field("function")?.text(), "require" | "import");
    node.field("arguments")?.child("string").filter(|_| is_import)
}

pub fn module<'t>(source: Node<'_, 't>) -> Expr<'t> {
    let path = source.unquoted();
    Expr { at: path.at, kind: Kind::Token(path.split(&['/'])) }
}
