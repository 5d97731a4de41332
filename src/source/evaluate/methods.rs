//! The methods that the languages and Pulumi give to lists, maps and outputs, known by their names.

use super::Evaluator;
use super::call::Arguments;
use super::memory::{List, ScopeId};
use super::statement::{Flow, or_default};
use super::value::{Kind, Value};
use crate::sdk::{Language, is_go_conversion};
use crate::source::Location;
use crate::source::syntax::{self, Expr, Name};

/// The usual setters of `CustomResourceOptions.builder()`, which has no type of the SDK to be known by.
const JAVA_OPTIONS: [&str; 8] =
    ["aliases", "dependsOn", "ignoreChanges", "parent", "protect", "provider", "replaceOnChanges", "retainOnDelete"];

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// Gives what a function makes of the value.
    Apply,
    /// Gives a list of what a function makes of each item.
    Map,
    FlatMap,
    /// Only calls a function with each item.
    Visit,
    /// Gives the same items, or some of them.
    Keep,
    /// Gives one of the items.
    Pick,
    /// `??`, `||` or `or`
    Otherwise,
    /// The value of an optional, or else the argument.
    OrElse,
    /// A map's value for a key, or else the second argument.
    Get,
    Remove,
    SetDefault,
    Add,
    AddAll,
    /// `+`, or `concat`
    Concat,
    /// Python's `|`
    Union,
    Copy,
    /// Pairs of a key or a position, and a value.
    Entries,
    Values,
    /// Gives a text, a number or a boolean, and changes nothing.
    Inspect,
}

impl Method {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "apply" | "Apply" | "ApplyT" | "applyValue" | "then" | "thenApply" => Self::Apply,
            "map" | "Select" | "ConvertAll" => Self::Map,
            "flatMap" | "SelectMany" => Self::FlatMap,
            "forEach" | "ForEach" | "some" | "every" | "Any" | "All" | "ifPresent" => Self::Visit,
            "filter"
            | "Where"
            | "sort"
            | "sorted"
            | "OrderBy"
            | "reverse"
            | "slice"
            | "Take"
            | "Skip"
            | "Distinct"
            | "stream"
            | "collect"
            | "toList"
            | "ToList"
            | "ToArray"
            | "ToImmutableArray"
            | "Elem"
            | "catch"
            | "orElseThrow"
            | "asSecret"
            | "ToImmutableDictionary"
            | "GetAwaiter"
            | "GetResult"
            | "ConfigureAwait" => Self::Keep,
            "find" | "at" | "First" | "FirstOrDefault" | "Single" | "Last" | "findFirst" | "Index" | "MapIndex"
            | "GetAt" => Self::Pick,
            "??" => Self::Otherwise,
            "orElse" => Self::OrElse,
            "get" | "getOrDefault" => Self::Get,
            "pop" | "Remove" | "remove" => Self::Remove,
            "setdefault" => Self::SetDefault,
            "append" | "push" | "unshift" | "insert" | "add" | "Add" | "put" => Self::Add,
            "extend" | "update" | "addAll" | "AddRange" | "putAll" => Self::AddAll,
            "concat" | "Concat" => Self::Concat,
            "|" => Self::Union,
            "copy" | "build" => Self::Copy,
            "items" | "entries" => Self::Entries,
            "values" => Self::Values,
            "includes" | "Contains" | "contains" | "ContainsKey" | "containsKey" | "hasOwnProperty" | "join"
            | "size" | "isEmpty" | "indexOf" | "index" | "count" | "toString" | "ToString" | "lower" | "upper"
            | "format" | "toLowerCase" | "toUpperCase" => Self::Inspect,
            _ => return None,
        })
    }
}

impl<'p> Evaluator<'p> {
    /// In C#, `args.Rules.Add(rule)` makes the list if there is none.
    pub(super) fn made_on_demand(
        &mut self,
        holder: Value<'p>,
        written: &'p Expr<'p>,
        method: Name<'p>,
        arguments: &Arguments<'p>,
        scope: ScopeId,
    ) -> Value<'p> {
        let adds = matches!(Method::named(method.text), Some(Method::Add | Method::AddAll));
        if !(adds && holder.is_absent() && matches!(written.kind, syntax::Kind::Member(..))) {
            return holder;
        }
        let at = arguments.at;
        let made = if arguments.get(1).is_some() { self.merged(at, &[]) } else { self.list_of(at, Vec::new()) };
        self.assign(written, made.clone(), at, scope);
        made
    }

    pub(super) fn call_method(&mut self, holder: &Value<'p>, name: Name<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        let at = arguments.at;
        if let Some(value) = self.call_accessor(holder, name, arguments) {
            return value;
        }
        let Some(method) = Method::named(name.text) else { return self.call_unknown_method(holder, name, arguments) };
        let first = arguments.get(0).cloned().unwrap_or(Kind::Absent.at(at));
        let second = arguments.get(1).cloned();
        let is_map = holder.choices().iter().any(|choice| matches!(choice.kind, Kind::Object(_)));
        match method {
            Method::Apply => self.apply(&first, &Arguments::of(at, vec![holder.clone()])),
            Method::Map => {
                let item = self.call_with_item(holder, &first, arguments);
                self.list_of(at, vec![item])
            }
            Method::FlatMap => {
                let lists = self.call_with_item(holder, &first, arguments);
                let is_list = lists.choices().iter().all(|choice| matches!(choice.kind, Kind::List(_)));
                let items = if is_list { self.items(&lists) } else { vec![Value::unknown(at)] };
                self.list_of(at, items)
            }
            Method::Visit | Method::Keep | Method::Pick => {
                if matches!(first.kind, Kind::Function(_)) {
                    self.call_with_item(holder, &first, arguments);
                }
                match (method, &holder.kind) {
                    (Method::Visit, _) => Kind::Computed.at(at),
                    (Method::Pick, _) => self.any_item(holder),
                    (_, Kind::List(_)) => self.joined(std::slice::from_ref(holder), arguments),
                    _ => holder.clone(),
                }
            }
            Method::Otherwise => {
                let is_certain = matches!(holder.kind, Kind::Object(_) | Kind::Function(_));
                let set = holder.choices().iter().filter(|choice| !choice.is_nothing()).cloned();
                Value::one_of(at, set.chain((!is_certain).then_some(first)))
            }
            Method::OrElse => Value::one_of(at, [self.any_item(holder), first]),
            Method::Get | Method::Remove | Method::SetDefault => {
                let found = self.item(holder, &first);
                let found = second.map_or(found.clone(), |default| or_default(&found, default));
                match method {
                    Method::Remove if is_map => self.set_item(holder, &first, at, Kind::Absent.at(at)),
                    Method::SetDefault => self.set_item(holder, &first, at, found.clone()),
                    _ => {}
                }
                found
            }
            Method::Add => {
                match second {
                    Some(value) if is_map => self.set_item(holder, &first, at, value),
                    Some(item) if name.text == "insert" => self.push(holder, &[item]),
                    _ => self.push(holder, &arguments.positional.items),
                }
                Value::unknown(at)
            }
            Method::AddAll => {
                for source in arguments.positional.items.iter().chain(&arguments.named) {
                    let items = self.items(source);
                    self.push(holder, &items);
                    for choice in holder.choices() {
                        if let Kind::Object(object) = choice.kind {
                            self.spread(object, source, at);
                        }
                    }
                }
                holder.clone()
            }
            Method::Concat => {
                let parts = [std::slice::from_ref(holder), &arguments.positional.items].concat();
                let any_is =
                    |test: fn(&Kind) -> bool| parts.iter().flat_map(Value::choices).any(|part| test(&part.kind));
                if any_is(|kind| matches!(kind, Kind::List(_))) {
                    self.joined(&parts, arguments)
                } else if any_is(|kind| matches!(kind, Kind::Text(_) | Kind::Number(_) | Kind::Computed)) {
                    Kind::Computed.at(at)
                } else {
                    Value::unknown(at)
                }
            }
            Method::Union if is_map || matches!(first.kind, Kind::Object(_)) => {
                self.merged(at, &[holder.clone(), first])
            }
            Method::Union => Value::unknown(at),
            Method::Copy => self.map(holder, |this, choice| match choice.kind {
                Kind::Object(original) => {
                    let copy = this.memory.new_object(at);
                    this.spread(copy, choice, at);
                    (this.memory[copy].ty, this.memory[copy].class) =
                        (this.memory[original].ty, this.memory[original].class);
                    Kind::Object(copy).at(at)
                }
                Kind::List(_) => this.joined(std::slice::from_ref(choice), arguments),
                _ => choice.clone(),
            }),
            Method::Entries => {
                let items = vec![Kind::Computed.at(at), self.any_item(holder)];
                let pair = self.memory.new_list(at, List { items, is_exact: true });
                self.list_of(at, vec![pair])
            }
            Method::Values => self.joined(std::slice::from_ref(holder), arguments),
            Method::Inspect => Kind::Computed.at(at),
        }
    }

    /// A getter of an output in Go or Java, or a setter of Java's builder. It is named for a property
    /// of the schema, which may be `values` or `filter`, so it comes before the language's methods.
    fn call_accessor(&mut self, holder: &Value<'p>, name: Name<'p>, arguments: &Arguments<'p>) -> Option<Value<'p>> {
        const NO_GETTERS: [&str; 9] =
            ["Elem", "asSecret", "findFirst", "get", "join", "orElseThrow", "stream", "toList", "toString"];
        let given = &arguments.positional.items;
        let has_getters = matches!(self.language, Language::Go | Language::Java);
        let is_output = holder.choices().iter().any(|choice| matches!(choice.kind, Kind::Output(_)));
        if has_getters && is_output && given.is_empty() && !NO_GETTERS.contains(&name.text) {
            let is_conversion = is_go_conversion(name.text);
            return Some(if is_conversion { holder.clone() } else { self.member(holder, name) });
        }
        let is_builder = |choice: &Value| match choice.kind {
            Kind::Object(object) => self.memory[object].ty.is_some() || JAVA_OPTIONS.contains(&name.text),
            _ => false,
        };
        if self.language != Language::Java
            || (name.text == "build" && given.is_empty())
            || !holder.choices().iter().any(is_builder)
        {
            return None;
        }
        let value = match &given[..] {
            [] => return Some(or_default(&self.member(holder, name), Value::unknown(name.at))),
            [only] => only.clone(),
            items => self.list_of(arguments.at, items.to_vec()),
        };
        // The entry is `.name(value)`.
        let entry = Location { start: name.at.start.saturating_sub(1), ..name.at }.through(arguments.at);
        self.set_member(holder, name, entry, value);
        Some(holder.clone())
    }

    fn call_unknown_method(&mut self, holder: &Value<'p>, name: Name<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        if self.language == Language::Go && is_go_conversion(name.text) {
            return holder.clone();
        }
        if name.text != "keys" {
            self.escape(holder, arguments.at);
        }
        self.call_unknown(arguments)
    }

    /// The function may not be called at all, and gets the item's position too.
    fn call_with_item(&mut self, list: &Value<'p>, function: &Value<'p>, arguments: &Arguments<'p>) -> Value<'p> {
        let at = arguments.at;
        let item = self.any_item(list);
        let mut result = Value::unknown(at);
        self.perhaps(|this| {
            result = this.apply(function, &Arguments::of(at, vec![item, Kind::Computed.at(at)]));
            Flow::GoesOn
        });
        result
    }

    /// A new list with the items of each.
    fn joined(&mut self, lists: &[Value<'p>], arguments: &Arguments<'p>) -> Value<'p> {
        let items = lists.iter().flat_map(|list| self.items(list)).collect();
        self.list_of(arguments.at, items)
    }
}
