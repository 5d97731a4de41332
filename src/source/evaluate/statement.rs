//! Statements, and the flow of control.

use super::Evaluator;
use super::memory::{List, Role, ScopeId};
use super::value::{Kind, Value};
use crate::sdk::Language;
use crate::source::Location;
use crate::source::syntax::{self, Expr, Pattern, Statement};

/// How a block ends. Of two branches, the lesser is how their condition ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    GoesOn,
    Returns,
    Throws,
}

impl<'p> Evaluator<'p> {
    /// Declares a block's functions and classes, which can be used above where they stand.
    pub(super) fn hoist(&mut self, block: &'p [Statement<'p>], scope: ScopeId) {
        for statement in block {
            match statement {
                Statement::Function(name, function) => {
                    let function = self.closure(function, scope);
                    self.memory.declare(self.home(scope), name.text, function);
                }
                Statement::Class(class) => self.declare_class(class, scope),
                Statement::Alias(name, ty) => self.declare_alias(*name, ty, scope),
                _ => {}
            }
        }
    }

    pub(super) fn block(&mut self, block: &'p [Statement<'p>], scope: ScopeId) -> Flow {
        self.hoist(block, scope);
        self.statements(block, scope)
    }

    /// Statements after a `return` are walked too, since the names in them still count.
    pub(super) fn statements(&mut self, block: &'p [Statement<'p>], scope: ScopeId) -> Flow {
        self.depth += 1;
        let flow = block.iter().fold(Flow::GoesOn, |flow, statement| match (flow, self.statement(statement, scope)) {
            (Flow::GoesOn, next) => next,
            (ended, _) => ended,
        });
        self.depth -= 1;
        flow
    }

    fn statement(&mut self, statement: &'p Statement<'p>, scope: ScopeId) -> Flow {
        match statement {
            Statement::Evaluate(expression) => _ = self.evaluate(expression, scope),
            Statement::Declare(pattern, value) => {
                let value = self.evaluate(value, scope);
                self.bind(pattern, value, scope);
            }
            Statement::Assign { target, value, at } => {
                let value = self.evaluate(value, scope);
                self.assign(target, value, *at, scope);
            }
            Statement::Delete(target) => self.assign(target, Kind::Absent.at(target.at), target.at, scope),
            Statement::Function(..) | Statement::Class(_) | Statement::Alias(..) => {}
            Statement::Branch(blocks) => {
                return self.branches(blocks, |this, block| {
                    let inner = this.block_scope(scope);
                    this.block(block, inner)
                });
            }
            Statement::Loop { each, body } => {
                let inner = self.block_scope(scope);
                if let Some((pattern, items)) = each {
                    let items = self.evaluate(items, scope);
                    let item = self.looped(&items);
                    self.bind(pattern, item, inner);
                }
                self.perhaps(|this| this.block(body, inner));
            }
            Statement::Scope(block) => {
                let inner = self.block_scope(scope);
                return self.block(block, inner);
            }
            Statement::Return(value) => {
                let value = self.evaluate(value, scope);
                self.calls.frame.returned.push(value);
                return Flow::Returns;
            }
            Statement::Throw => return Flow::Throws,
        }
        Flow::GoesOn
    }

    fn block_scope(&mut self, outer: ScopeId) -> ScopeId {
        if self.language == Language::Python { outer } else { self.memory.new_scope(Some(outer), Role::Block) }
    }

    /// Runs each alternative from the same state, and goes on with what any of them may have left.
    pub(super) fn branches<T>(
        &mut self,
        alternatives: impl IntoIterator<Item = T>,
        mut run: impl FnMut(&mut Self, T) -> Flow,
    ) -> Flow {
        let mut going_on = Vec::new();
        let flows = alternatives.into_iter().map(|alternative| {
            let mark = self.memory.enter_branch();
            let flow = run(self, alternative);
            let changes = self.memory.leave_branch(mark);
            self.spend(changes.len());
            match flow {
                Flow::GoesOn => going_on.push(changes),
                Flow::Returns => self.calls.frame.early_exits.push(changes),
                Flow::Throws => {}
            }
            flow
        });
        let flow = flows.min().unwrap_or(Flow::GoesOn);
        self.memory.merge(going_on);
        flow
    }

    /// Runs code that the program may also skip.
    pub(super) fn perhaps(&mut self, run: impl FnOnce(&mut Self) -> Flow) {
        self.branches([Some(run), None], |this, run| run.map_or(Flow::GoesOn, |run| run(this)));
    }

    pub(super) fn bind(&mut self, pattern: &'p Pattern<'p>, value: Value<'p>, scope: ScopeId) {
        match pattern {
            Pattern::Name(name) => {
                // An absent variable would let an outer one of its name show through.
                let value = if value.is_absent() { Kind::Null.at(name.at) } else { value };
                self.memory.declare(self.home(scope), name.text, value);
            }
            Pattern::Items(patterns) => {
                for (position, pattern) in patterns.iter().enumerate() {
                    let item = self.item_at(&value, position);
                    self.bind(pattern, item, scope);
                }
            }
            Pattern::Fields(fields, rest) => {
                for (key, pattern) in fields {
                    let field = self.member(&value, *key);
                    let field = self.referred(field, key.at, key.at);
                    self.bind(pattern, field, scope);
                }
                if let Some(rest) = rest {
                    let copy = self.merged(rest.at, &[value]);
                    fields.iter().for_each(|(key, _)| self.remove_member(&copy, key.text));
                    self.memory.declare(scope, rest.text, copy);
                }
            }
            Pattern::Or(pattern, default) => {
                let default = self.evaluate(default, scope);
                self.bind(pattern, or_default(&value, default), scope);
            }
            Pattern::Ignored => {}
        }
    }

    pub(super) fn assign(&mut self, target: &'p Expr<'p>, value: Value<'p>, entry: Location, scope: ScopeId) {
        match &target.kind {
            syntax::Kind::Name(name) => self.assign_name(*name, value, scope),
            syntax::Kind::Member(holder, name) => {
                let holder = self.evaluate(holder, scope);
                self.set_member(&holder, *name, entry, value);
            }
            syntax::Kind::Index(holder, key) => {
                let (holder, key) = (self.evaluate(holder, scope), self.evaluate(key, scope));
                self.set_item(&holder, &key, entry, value);
            }
            syntax::Kind::List(targets) => {
                for (position, target) in targets.iter().enumerate() {
                    match target {
                        syntax::Argument::Positional(target) => {
                            let item = self.item_at(&value, position);
                            self.assign(target, item, entry, scope);
                        }
                        syntax::Argument::Spread(rest) => {
                            let items = List { items: vec![self.any_item(&value)], is_exact: false };
                            let items = self.memory.new_list(rest.at, items);
                            self.assign(rest, items, entry, scope);
                        }
                        syntax::Argument::Named(_) => {}
                    }
                }
            }
            _ => _ = self.evaluate(target, scope),
        }
    }
}

/// `value`, or `default` wherever that may be unset.
pub fn or_default<'p>(value: &Value<'p>, default: Value<'p>) -> Value<'p> {
    let may_be_unset = |choice: &Value| {
        matches!(choice.kind, Kind::Absent | Kind::Null | Kind::Unknown | Kind::Computed | Kind::Output(_))
    };
    let default = value.choices().iter().any(may_be_unset).then_some(default);
    let set = value.choices().iter().filter(|choice| !choice.is_nothing()).cloned();
    Value::one_of(value.at, set.chain(default))
}
