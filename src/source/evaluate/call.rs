//! Calls of the program's own functions, and of those that nothing is known about.

use std::mem::{replace, take};

use foldhash::HashMap;
use itertools::Itertools;

use super::memory::{Changes, List, Role, ScopeId};
use super::statement::Flow;
use super::value::{ClassId, Closure, Kind, Value};
use super::{Evaluator, MAX_DEPTH};
use crate::sdk::Language;
use crate::source::Location;
use crate::source::syntax::{self, Argument, Expr, Function, Name, Parameter, Pattern, Takes};

/// How often one function is walked. Later calls are not followed.
const MOST_RUNS: usize = 256;
/// How often it is walked inside itself. A base class's constructor is, where one component makes another.
const MOST_OPEN_RUNS: usize = 4;

pub struct Arguments<'p> {
    /// The whole call.
    pub at: Location,
    /// After a spread, their positions are not known.
    pub positional: List<'p>,
    /// Where each is written, which is not where its value is.
    pub places: Vec<Location>,
    /// An object, if there are any.
    pub named: Option<Value<'p>>,
}

/// The state of the function that is being walked.
#[derive(Default)]
pub struct Frame<'p> {
    pub returned: Vec<Value<'p>>,
    /// What the branches that returned early had changed, which only the caller sees.
    pub early_exits: Vec<Changes<'p>>,
}

#[derive(Default)]
struct History {
    runs: usize,
    /// The runs that have not ended.
    open_runs: usize,
    /// It has been walked with unknown arguments.
    was_assumed: bool,
    /// It has been called with arguments, rather than walked for want of a call.
    was_called: bool,
    /// A call of it was not followed, so what is known of its arguments is not all.
    was_skipped: bool,
}

#[derive(Default)]
pub struct Calls<'p> {
    pub frame: Frame<'p>,
    /// By the function's place.
    histories: HashMap<Location, History>,
    uncalled: Vec<Closure<'p>>,
    pub uncalled_classes: Vec<ClassId>,
    /// The function that is being walked for want of a call.
    pub assumed: Option<Location>,
}

impl Calls<'_> {
    /// Whether a function turned out to have callers after all, each of which was followed.
    pub fn has_known_callers(&self, function: Location) -> bool {
        self.histories.get(&function).is_some_and(|history| history.was_called && !history.was_skipped)
    }
}

impl<'p> Arguments<'p> {
    pub fn of(at: Location, items: Vec<Value<'p>>) -> Self {
        Self { at, places: Vec::new(), positional: List { items, is_exact: true }, named: None }
    }

    fn unknown(at: Location) -> Self {
        Self { positional: List { items: Vec::new(), is_exact: false }, ..Self::of(at, Vec::new()) }
    }

    pub fn get(&self, position: usize) -> Option<&Value<'p>> {
        self.positional.items.get(position)
    }
}

impl<'p> Evaluator<'p> {
    pub(super) fn closure(&mut self, function: &'p Function<'p>, scope: ScopeId) -> Value<'p> {
        let closure = Closure { function, scope, owner: None };
        self.calls.uncalled.push(closure.clone());
        Kind::Function([closure].into()).at(function.at)
    }

    pub(super) fn arguments(&mut self, written: &'p [Argument<'p>], at: Location, scope: ScopeId) -> Arguments<'p> {
        let mut arguments = Arguments::of(at, Vec::with_capacity(written.len()));
        let mut named = None;
        for argument in written {
            match argument {
                Argument::Positional(expression) => {
                    arguments.positional.items.push(self.evaluate(expression, scope));
                    if arguments.positional.is_exact {
                        arguments.places.push(expression.at);
                    }
                }
                Argument::Spread(list) => {
                    let list = self.evaluate(list, scope);
                    arguments.positional.items.extend(self.items(&list));
                    arguments.positional.is_exact &= matches!(list.kind, Kind::List(id) if self.memory[id].is_exact);
                }
                Argument::Named(entry) => {
                    let object = *named.get_or_insert_with(|| self.memory.new_object(at));
                    self.add_entry(object, entry, scope);
                }
            }
        }
        Arguments { named: named.map(|object| Kind::Object(object).at(at)), ..arguments }
    }

    pub(super) fn call(
        &mut self,
        callee: &'p Expr<'p>,
        arguments: &'p [Argument<'p>],
        at: Location,
        scope: ScopeId,
    ) -> Value<'p> {
        let function = match &callee.kind {
            syntax::Kind::Super => {
                let arguments = self.arguments(arguments, at, scope);
                if let Some((class, this)) = self.enclosing_method(scope) {
                    self.construct_base(class, &this, &arguments);
                }
                return Value::unknown(at);
            }
            syntax::Kind::Member(holder, name) if matches!(holder.kind, syntax::Kind::Super) => {
                let method = self.enclosing_method(scope);
                method
                    .and_then(|(class, this)| self.inherited_member(class, &this, *name))
                    .unwrap_or(Value::unknown(at))
            }
            syntax::Kind::Member(written, name) => {
                let holder = self.holder(written, scope);
                // A method that stands for an operator has the place of its operand.
                if name.at == written.at || !self.has_member(&holder, *name) {
                    let holder = self.finished(holder, written);
                    let arguments = self.arguments(arguments, at, scope);
                    let holder = self.made_on_demand(holder, written, *name, &arguments, scope);
                    return self.call_method(&holder, *name, &arguments);
                }
                let method = self.member(&holder, *name);
                // A getter of Java is often named as its field is, which hides it here.
                let is_field = !matches!(method.kind, Kind::Function(_)) && matches!(holder.kind, Kind::Object(_));
                if self.language == Language::Java && is_field && arguments.is_empty() {
                    return method;
                }
                self.finished(method, callee)
            }
            _ => self.evaluate(callee, scope),
        };
        let arguments = self.arguments(arguments, at, scope);
        self.apply(&function, &arguments)
    }

    /// Whether the method is one of the program or the SDK, rather than of the language.
    fn has_member(&self, holder: &Value<'p>, name: Name<'p>) -> bool {
        holder.choices().iter().any(|choice| match choice.kind {
            Kind::Class(_) | Kind::Module(_) | Kind::Qualifier(_) | Kind::Path(..) => true,
            Kind::Reference(id) => !self.recorder.path(id).is_whole(self.language),
            Kind::Object(object) => {
                let field = self.memory.field(object, name.text).map(|cell| self.memory.get(cell));
                self.memory[object].class.is_some()
                    || field.is_some_and(|field| matches!(field.kind, Kind::Function(_)))
            }
            _ => false,
        })
    }

    pub(super) fn apply(&mut self, function: &Value<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        let choices = function.choices().iter().filter(|choice| !choice.is_nothing()).collect_vec();
        match choices[..] {
            [] => self.call_unknown(arguments),
            [only] => self.apply_one(only, arguments),
            _ => {
                // Which arguments go with which callee is not known.
                let is_mixed = arguments.positional.items.iter().any(|argument| argument.choices().len() > 1);
                let unknown = Arguments::unknown(arguments.at);
                let mut results = Vec::new();
                self.branches(choices, |this, choice| {
                    let is_sdk = matches!(choice.kind, Kind::Reference(_));
                    results.push(this.apply_one(choice, if is_sdk && is_mixed { &unknown } else { arguments }));
                    Flow::GoesOn
                });
                Value::one_of(arguments.at, results)
            }
        }
    }

    fn apply_one(&mut self, function: &Value<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        match &function.kind {
            Kind::Function(overloads) => self.call_overloaded(overloads, arguments),
            &Kind::Class(class) => self.instantiate(class, arguments),
            &Kind::Reference(callee) => self.call_sdk(callee, arguments),
            Kind::Module(module) => match self.default_export(module, Name { text: "", at: arguments.at }).kind {
                Kind::Function(overloads) => self.call_overloaded(&overloads, arguments),
                _ => self.call_unknown(arguments),
            },
            _ => self.call_unknown(arguments),
        }
    }

    /// Such a function may call back any function that it is given, and add to any object.
    pub(super) fn call_unknown(&mut self, arguments: &Arguments<'p>) -> Value<'p> {
        for argument in &arguments.positional.items {
            self.escape(argument, arguments.at);
            if let Kind::Function(closures) = &argument.kind {
                self.perhaps(|this| {
                    closures
                        .iter()
                        .for_each(|closure| _ = this.call_closure(closure, &Arguments::unknown(arguments.at)));
                    Flow::GoesOn
                });
            }
        }
        Value::unknown(arguments.at)
    }

    /// Types are not known, so only the number of arguments can choose among overloads.
    pub(super) fn call_overloaded(&mut self, overloads: &[Closure<'p>], arguments: &Arguments<'p>) -> Value<'p> {
        let count = arguments.positional.items.len();
        let takes_them = |closure: &&Closure| {
            let parameters = &closure.function.parameters;
            let is_needed = |one: &&Parameter| one.takes == Takes::One && !matches!(one.pattern, Pattern::Or(..));
            let is_variadic = parameters.iter().any(|parameter| parameter.takes != Takes::One);
            overloads.len() == 1
                || (parameters.iter().filter(is_needed).count() <= count && (count <= parameters.len() || is_variadic))
        };
        match overloads.iter().filter(takes_them).exactly_one() {
            Ok(closure) => self.call_closure(closure, arguments),
            Err(_) => overloads.iter().fold(self.call_unknown(arguments), |result, closure| {
                self.skip(closure);
                result
            }),
        }
    }

    /// Sees to it that a function is walked once more, with unknown arguments.
    fn skip(&mut self, closure: &Closure<'p>) {
        let history = self.calls.histories.entry(closure.function.at).or_default();
        if !replace(&mut history.was_skipped, true) {
            self.calls.uncalled.push(closure.clone());
        }
    }

    fn call_closure(&mut self, closure: &Closure<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        let history = self.calls.histories.entry(closure.function.at).or_default();
        let is_affordable = history.runs == 0 || (history.runs < MOST_RUNS && self.steps_left > 0);
        if history.open_runs >= MOST_OPEN_RUNS || !is_affordable || self.depth >= MAX_DEPTH {
            self.skip(closure);
            arguments.positional.items.iter().for_each(|argument| self.escape(argument, arguments.at));
            return Value::unknown(arguments.at);
        }
        history.was_called |= self.calls.assumed != Some(closure.function.at);
        self.run(closure, arguments)
    }

    fn run(&mut self, Closure { function, scope, owner }: &Closure<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        let history = self.calls.histories.entry(function.at).or_default();
        history.runs += 1;
        history.open_runs += 1;
        let role = owner.clone().map_or(Role::Function, |(class, this)| Role::Method(class, this));
        let inner = self.memory.new_scope(Some(*scope), role);
        if let Some(receiver) = function.receiver {
            let this = owner.as_ref().map_or(Value::unknown(receiver.at), |(_, this)| this.clone());
            self.memory.declare(inner, receiver.text, this);
        }
        self.bind_parameters(&function.parameters, arguments, *scope, inner);
        let returns = function.returns.as_ref().map(|ty| self.signature_type(ty, *scope));

        let outer = take(&mut self.calls.frame);
        let flow = self.block(&function.body, inner);
        let Frame { mut returned, mut early_exits } = replace(&mut self.calls.frame, outer);
        if !early_exits.is_empty() {
            early_exits.push(Changes::new());
            self.memory.merge(early_exits);
        }
        self.calls.histories.entry(function.at).or_default().open_runs -= 1;

        returned.extend((flow == Flow::GoesOn).then(|| Kind::Null.at(function.at)));
        let result = Value::one_of(arguments.at, returned);
        let Some(ty) = returns else { return result };
        for choice in result.choices().iter().filter(|choice| function.at.contains(choice.at)) {
            self.give_type(choice, &ty);
        }
        self.of_type(&result, &ty)
    }

    /// Types are named in the scope `outer`, where no parameter hides an import.
    fn bind_parameters(
        &mut self,
        parameters: &'p [Parameter<'p>],
        arguments: &Arguments<'p>,
        outer: ScopeId,
        inner: ScopeId,
    ) {
        let List { items, is_exact } = &arguments.positional;
        let certain = if *is_exact { items.len() } else { arguments.places.len() };
        // Each parameter takes its argument out of this, so that `**kwargs` gets the others.
        let named = arguments.named.as_ref().map(|named| self.merged(arguments.at, std::slice::from_ref(named)));
        let mut position = 0;
        for parameter in parameters {
            let value = match parameter.takes {
                Takes::OtherNamed if !is_exact && named.is_none() => Value::unknown(arguments.at),
                Takes::OtherNamed => named.clone().unwrap_or_else(|| self.merged(arguments.at, &[])),
                Takes::OtherPositional => {
                    let mut items = items.get(position..).unwrap_or_default().to_vec();
                    items.extend((!is_exact).then(|| Value::unknown(arguments.at)));
                    position = usize::MAX;
                    self.memory.new_list(arguments.at, List { items, is_exact: *is_exact })
                }
                Takes::One if position < certain => items[position].clone(),
                Takes::One => {
                    let given = named.as_ref().zip(parameter.pattern.name()).map(|(named, name)| {
                        let value = self.member(named, name);
                        self.remove_member(named, name.text);
                        value
                    });
                    let otherwise = if *is_exact { Kind::Absent } else { Kind::Unknown };
                    given.filter(|value| !value.is_absent()).unwrap_or(otherwise.at(arguments.at))
                }
            };
            position = position.saturating_add(1);
            let ty = parameter.ty.as_ref().map(|ty| self.signature_type(ty, outer));
            let value = ty.map_or(value.clone(), |ty| self.of_type(&value, &ty));
            self.bind(&parameter.pattern, value, inner);
        }
    }

    /// Runs a file's statements, which belong to no function or branch of the file that imports it.
    pub(super) fn at_top_level(&mut self, run: impl FnOnce(&mut Self) -> Flow) {
        let (frame, assumed) = (take(&mut self.calls.frame), self.calls.assumed.take());
        let imports_come_first = take(&mut self.imports.come_first);
        let mark = self.memory.suspend_branches();
        run(self);
        self.imports.come_first = imports_come_first;
        self.memory.resume(mark);
        (self.calls.frame, self.calls.assumed) = (frame, assumed);
    }

    pub(super) fn run_uncalled(&mut self) {
        while !(self.calls.uncalled.is_empty() && self.calls.uncalled_classes.is_empty()) {
            take(&mut self.calls.uncalled).iter().for_each(|closure| self.run_if_uncalled(closure));
            take(&mut self.calls.uncalled_classes).into_iter().for_each(|class| self.run_uncalled_members(class));
        }
    }

    pub(super) fn run_if_uncalled(&mut self, closure: &Closure<'p>) {
        let at = closure.function.at;
        let history = self.calls.histories.entry(at).or_default();
        if (history.runs == 0 || history.was_skipped) && !replace(&mut history.was_assumed, true) {
            self.calls.assumed = Some(at);
            self.perhaps(|this| {
                this.run(closure, &Arguments::unknown(at));
                Flow::GoesOn
            });
            self.calls.assumed = None;
        }
    }
}
