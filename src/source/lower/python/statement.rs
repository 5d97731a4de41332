//! Python's statements, imports, functions and classes.

use itertools::Itertools;
use ruff_python_ast::{self as ast, ExceptHandler, Operator, Stmt};

use super::Lowering;
use super::expr::Parts;
use crate::source::Location;
use crate::source::lower::{lambda, method};
use crate::source::syntax::{Block, Class, Expr, Function, Import, Kind, Name, Parameter, Pattern, Statement, Takes};

impl<'t> Lowering<'_, 't> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Block<'t> {
        let mut block = Vec::with_capacity(statements.len());
        statements.iter().for_each(|statement| self.statement(statement, &mut block));
        block
    }

    fn evaluate(&self, node: &ast::Expr) -> Statement<'t> {
        Statement::Evaluate(self.expression(node))
    }

    fn statement(&mut self, node: &Stmt, out: &mut Block<'t>) {
        let at = self.at(node);
        out.extend(decorators(node).iter().map(|decorator| self.evaluate(&decorator.expression)));
        match node {
            Stmt::Import(import) => self.import(&import.names, at),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::FunctionDef(function) => {
                out.push(Statement::Function(self.name(&function.name), self.function(function)));
            }
            Stmt::ClassDef(class) => out.push(Statement::Class(self.class(class))),
            Stmt::Assign(_) | Stmt::AnnAssign(_) => {
                out.extend(self.assignment(node).map(|(target, value)| Statement::Assign {
                    target: self.expression(target),
                    value,
                    at,
                }))
            }
            Stmt::AugAssign(assignment) => out.push(self.augmented(assignment)),
            Stmt::If(ast::StmtIf { test, body, elif_else_clauses: clauses, .. }) => {
                let tests = [&**test].into_iter().chain(clauses.iter().filter_map(|clause| clause.test.as_ref()));
                out.extend(tests.map(|test| self.evaluate(test)));
                let has_else = clauses.iter().any(|clause| clause.test.is_none());
                let bodies = [body].into_iter().chain(clauses.iter().map(|clause| &clause.body));
                let bodies = bodies.map(|body| self.block(body)).chain((!has_else).then(Vec::new));
                out.push(Statement::Branch(bodies.collect()));
            }
            Stmt::For(ast::StmtFor { target, iter, body, orelse, .. }) => {
                let each = Some((self.pattern(target), self.expression(iter)));
                out.push(Statement::Loop { each, body: self.block(body) });
                out.extend(self.block(orelse));
            }
            Stmt::While(ast::StmtWhile { test, body, orelse, .. }) => {
                out.extend([self.evaluate(test), Statement::Loop { each: None, body: self.block(body) }]);
                out.extend(self.block(orelse));
            }
            Stmt::With(ast::StmtWith { items, body, .. }) => {
                for item in items {
                    out.push(self.evaluate(&item.context_expr));
                    out.extend(item.optional_vars.as_deref().map(|target| set_to_unknown(self.expression(target))));
                }
                out.extend(self.block(body));
            }
            Stmt::Try(ast::StmtTry { body, handlers, orelse, finalbody, .. }) => {
                let mut branches = vec![[body, orelse].into_iter().flat_map(|part| self.block(part)).collect()];
                for ExceptHandler::ExceptHandler(handler) in handlers {
                    let mut branch = Vec::from_iter(handler.type_.as_deref().map(|ty| self.evaluate(ty)));
                    branch.extend(handler.name.as_ref().map(|name| set_to_unknown(self.name(name).into())));
                    branch.extend(self.block(&handler.body));
                    branches.push(branch);
                }
                out.push(Statement::Branch(branches));
                out.extend(self.block(finalbody));
            }
            Stmt::Match(ast::StmtMatch { subject, cases, .. }) => {
                out.push(self.evaluate(subject));
                let branches = cases.iter().map(|case| {
                    let tests = Parts::of(&case.pattern).into_iter().chain(case.guard.as_deref());
                    let mut branch = tests.map(|test| self.evaluate(test)).collect_vec();
                    branch.extend(self.block(&case.body));
                    branch
                });
                out.push(Statement::Branch(branches.chain([Vec::new()]).collect()));
            }
            Stmt::Return(ast::StmtReturn { value, .. }) => {
                let value = value.as_deref().map_or(Expr { at, kind: Kind::Null }, |value| self.expression(value));
                out.push(Statement::Return(value));
            }
            Stmt::Delete(ast::StmtDelete { targets, .. }) => {
                out.extend(targets.iter().map(|target| Statement::Delete(self.expression(target))));
            }
            Stmt::Expr(statement) => out.push(self.evaluate(&statement.value)),
            _ => {
                out.extend(Parts::of(node).into_iter().map(|part| self.evaluate(part)));
                out.extend(node.is_raise_stmt().then_some(Statement::Throw));
            }
        }
    }

    fn dotted(&self, module: &ast::Identifier) -> Vec<Name<'t>> {
        self.name(module)
            .split(&['.', ' ', '\t', '\\', '\r', '\n'])
            .into_iter()
            .filter(|name| !name.text.is_empty())
            .collect()
    }

    fn import(&mut self, items: &[ast::Alias], statement: Location) {
        for item in items {
            let (module, alias) = (self.dotted(&item.name), item.asname.as_ref().map(|alias| self.name(alias)));
            let Some(&first) = module.first() else { continue };
            self.imports.push(Import {
                binds_first_name: alias.is_none() && module.len() > 1,
                item: self.at(item),
                ..Import::of_module(module, alias.or(Some(first)), statement)
            });
        }
    }

    fn import_from(&mut self, node: &ast::StmtImportFrom) {
        let statement = self.at(node);
        let mut module = vec![Name { text: ".", at: statement }; node.level as usize];
        module.extend(node.module.iter().flat_map(|module| self.dotted(module)));
        for item in &node.names {
            let member = self.name(&item.name);
            let local = item.asname.as_ref().map_or(member, |alias| self.name(alias));
            let open = Import::of_module(module.clone(), None, statement);
            self.imports.push(match member.text {
                "*" => open,
                _ => Import { member: Some(member), local: Some(local), item: self.at(item), ..open },
            });
        }
    }

    /// The first target of an assignment, and what it is set to. In `a = b = 1` that is `b = 1`.
    fn assignment<'n>(&self, node: &'n Stmt) -> Option<(&'n ast::Expr, Expr<'t>)> {
        let whole = self.at(node);
        match node {
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let (first, others) = targets.split_first()?;
                let assign = |value, target| self.assigned(target, value, self.at(target).through(whole));
                Some((first, others.iter().rfold(self.expression(value), assign)))
            }
            Stmt::AnnAssign(ast::StmtAnnAssign { target, annotation, value, .. }) => {
                let value = value.as_deref().map_or(Expr::unknown(whole), |value| self.expression(value));
                Some((target, value.typed(Some(self.ty(annotation)))))
            }
            _ => None,
        }
    }

    fn augmented(&self, node: &ast::StmtAugAssign) -> Statement<'t> {
        let (at, target, value) = (self.at(node), self.expression(&node.target), self.expression(&node.value));
        let kind = match node.op {
            Operator::BitOr => return Statement::Evaluate(Expr { at, kind: method(target, "update", vec![value]) }),
            Operator::Add => method(self.expression(&node.target), "concat", vec![value]),
            _ => Kind::Computed(vec![value]),
        };
        Statement::Assign { target, value: Expr { at, kind }, at }
    }

    fn function(&mut self, node: &ast::StmtFunctionDef) -> Function<'t> {
        let at = self.at(&node.name).through(self.at(node));
        let outer_has_yield = self.has_yield.take();
        let mut body = self.block(&node.body);
        // A generator gives what is not followed, rather than nothing.
        if self.has_yield.replace(outer_has_yield) {
            body.insert(0, Statement::Branch(vec![vec![Statement::Return(Expr::unknown(at))], Vec::new()]));
        }
        let returns = node.returns.as_deref().map(|ty| self.ty(ty));
        Function { parameters: self.parameters(&node.parameters), returns, ..lambda(body, at) }
    }

    pub(super) fn parameters(&self, all: &ast::Parameters) -> Vec<Parameter<'t>> {
        let plain = |node: &ast::Parameter, takes| Parameter {
            pattern: Pattern::Name(self.name(&node.name)),
            ty: node.annotation().map(|ty| self.ty(ty)),
            takes,
        };
        let one = |node: &ast::ParameterWithDefault| {
            let plain = plain(&node.parameter, Takes::One);
            let Some(default) = node.default() else { return plain };
            Parameter { pattern: Pattern::Or(Box::new(plain.pattern), self.expression(default)), ..plain }
        };
        let bare_star = Parameter { pattern: Pattern::Ignored, ty: None, takes: Takes::OtherPositional };
        let star = all.vararg.as_deref().map(|node| plain(node, Takes::OtherPositional));
        let star = star.or((!all.kwonlyargs.is_empty()).then_some(bare_star));
        let other_named = all.kwarg.as_deref().map(|node| plain(node, Takes::OtherNamed));
        let positional = all.posonlyargs.iter().chain(&all.args).map(one);
        positional.chain(star).chain(all.kwonlyargs.iter().map(one)).chain(other_named).collect()
    }

    fn class(&mut self, node: &ast::StmtClassDef) -> Class<'t> {
        let mut class = Class::named(self.name(&node.name));
        let bases = node.bases().iter().chain(node.keywords().iter().map(|keyword| &keyword.value));
        class.bases = bases.map(|base| self.expression(base)).collect();
        let mut others = Vec::new();
        for member in &node.body {
            others.extend(decorators(member).iter().map(|decorator| self.evaluate(&decorator.expression)));
            match (member, self.assignment(member)) {
                (Stmt::ClassDef(nested), _) => class.nested.push(self.class(nested)),
                (Stmt::FunctionDef(function), _) => self.add_method(function, &mut class),
                (_, Some((ast::Expr::Name(name), value))) => class.fields.push((self.name(name), value)),
                _ => self.statement(member, &mut others),
            }
        }
        class.methods.push((Name { text: "", ..class.name }, lambda(others, class.name.at)));
        class
    }

    fn add_method(&mut self, node: &ast::StmtFunctionDef, class: &mut Class<'t>) {
        let (name, mut method) = (self.name(&node.name), self.function(node));
        let is = |end: &str| node.decorator_list.iter().any(|decorator| self.name(decorator).text.ends_with(end));
        if let Some(&Parameter { pattern: Pattern::Name(first), takes: Takes::One, .. }) = method.parameters.first()
            && !is("staticmethod")
        {
            method.receiver = Some(first);
            method.parameters.remove(0);
        }
        if name.text == "__init__" {
            class.constructors.push(method);
        } else if is("property") || is(".setter") {
            // Reading a property calls it, so its name must not give the function.
            class.methods.push((Name { text: "", ..name }, method));
        } else {
            class.methods.push((name, method));
        }
    }
}

fn decorators(node: &Stmt) -> &[ast::Decorator] {
    match node {
        Stmt::FunctionDef(function) => &function.decorator_list,
        Stmt::ClassDef(class) => &class.decorator_list,
        _ => &[],
    }
}

/// The name after `as`.
fn set_to_unknown(target: Expr) -> Statement {
    Statement::Assign { value: Expr::unknown(target.at), at: target.at, target }
}
