//! Variables, objects and lists, and how the branches of a condition each change them.

use foldhash::HashMap;

use super::value::{ClassId, Kind, Value};
use crate::source::syntax::Name;
use crate::source::{FileId, Location, ReferenceId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ListId(pub usize);

/// A variable or a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CellId(usize);

/// How many branches had been entered when something was made.
type Time = usize;

pub struct Scope<'p> {
    pub parent: Option<ScopeId>,
    pub role: Role<'p>,
    made: Time,
}

#[derive(Clone)]
pub enum Role<'p> {
    Block,
    Function,
    /// A method's body, or the fields of a class: the class, and what `this` is.
    Method(ClassId, Value<'p>),
    File(FileId),
    /// What Go's package, or a whole C# or Java program, declares.
    Shared,
}

pub struct Object<'p> {
    pub at: Location,
    pub ty: Option<ReferenceId>,
    /// The program's own class that it is an instance of.
    pub class: Option<ClassId>,
    pub fields: Vec<Field<'p>>,
    /// Where more fields may come from.
    pub gap: Option<Location>,
    /// The values whose keys are not known.
    pub other_values: Vec<Value<'p>>,
    made: Time,
}

#[derive(Clone)]
pub struct Field<'p> {
    pub key: Name<'p>,
    pub other_keys: Vec<Name<'p>>,
    pub entry: Location,
    pub cell: CellId,
}

pub struct List<'p> {
    pub items: Vec<Value<'p>>,
    /// Whether these are exactly its items, in order.
    pub is_exact: bool,
}

struct Cell<'p> {
    value: Value<'p>,
    /// That of its scope or object.
    made: Time,
}

/// The last value that one branch gave to each cell that it changed.
pub type Changes<'p> = Vec<(CellId, Value<'p>)>;

/// A branch that has been entered.
pub struct Mark {
    journal: usize,
    outer: Time,
}

#[derive(Default)]
pub struct Memory<'p> {
    cells: Vec<Cell<'p>>,
    scopes: Vec<Scope<'p>>,
    objects: Vec<Object<'p>>,
    lists: Vec<List<'p>>,
    variables: HashMap<(ScopeId, &'p str), CellId>,
    field_positions: HashMap<(ObjectId, &'p str), usize>,
    now: Time,
    /// When the innermost branch was entered. What was made since then belongs to it, and is never undone.
    branch_start: Time,
    /// The values that the open branches have overwritten.
    journal: Changes<'p>,
}

macro_rules! index {
    ($id:ty => $table:ident: $item:ident) => {
        impl<'p> std::ops::Index<$id> for Memory<'p> {
            type Output = $item<'p>;

            fn index(&self, id: $id) -> &Self::Output {
                &self.$table[id.0]
            }
        }

        impl std::ops::IndexMut<$id> for Memory<'_> {
            fn index_mut(&mut self, id: $id) -> &mut Self::Output {
                &mut self.$table[id.0]
            }
        }
    };
}

index!(ScopeId => scopes: Scope);
index!(ObjectId => objects: Object);
index!(ListId => lists: List);

impl<'p> Memory<'p> {
    pub fn new_scope(&mut self, parent: Option<ScopeId>, role: Role<'p>) -> ScopeId {
        self.scopes.push(Scope { parent, role, made: self.now });
        ScopeId(self.scopes.len() - 1)
    }

    pub fn new_object(&mut self, at: Location) -> ObjectId {
        let (fields, other_values) = Default::default();
        self.objects.push(Object { at, ty: None, class: None, fields, gap: None, other_values, made: self.now });
        ObjectId(self.objects.len() - 1)
    }

    pub fn new_list(&mut self, at: Location, list: List<'p>) -> Value<'p> {
        self.lists.push(list);
        Kind::List(ListId(self.lists.len() - 1)).at(at)
    }

    fn new_cell(&mut self, at: Location, made: Time) -> CellId {
        self.cells.push(Cell { value: Kind::Absent.at(at), made });
        CellId(self.cells.len() - 1)
    }

    /// A scope, and then each around it.
    pub fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// In this very scope.
    pub fn variable(&self, scope: ScopeId, name: &str) -> Option<CellId> {
        self.variables.get(&(scope, name)).copied()
    }

    pub fn declare(&mut self, scope: ScopeId, name: &'p str, value: Value<'p>) {
        let cell = self.variable(scope, name).unwrap_or_else(|| self.new_cell(value.at, self[scope].made));
        self.variables.insert((scope, name), cell);
        self.set(cell, value);
    }

    pub fn whole_field(&self, object: ObjectId, key: &'p str) -> Option<&Field<'p>> {
        self.field_positions.get(&(object, key)).map(|&position| &self[object].fields[position])
    }

    pub fn field(&self, object: ObjectId, key: &'p str) -> Option<CellId> {
        self.whole_field(object, key).map(|field| field.cell)
    }

    pub fn set_field(&mut self, object: ObjectId, key: Name<'p>, entry: Location, value: Value<'p>) {
        let next = self[object].fields.len();
        let position = *self.field_positions.entry((object, key.text)).or_insert(next);
        if position == next {
            let cell = self.new_cell(entry, self[object].made);
            self[object].fields.push(Field { key, other_keys: Vec::new(), entry, cell });
        }
        let field = &mut self[object].fields[position];
        if field.key.at != key.at && field.other_keys.last().is_none_or(|last| last.at != key.at) {
            field.other_keys.push(std::mem::replace(&mut field.key, key));
            field.entry = entry;
        }
        let cell = field.cell;
        self.set(cell, value);
    }

    /// Sets a field as if it had been so from the start, whichever branch first asks for it.
    pub fn initialize_field(&mut self, object: ObjectId, key: Name<'p>, value: Value<'p>) {
        if self.field(object, key.text).is_none() {
            let mark = self.suspend_branches();
            self.set_field(object, key, key.at, value);
            self.resume(mark);
        }
    }

    /// Until [`Self::resume`], changes last whichever branch is open.
    pub fn suspend_branches(&mut self) -> Mark {
        Mark { journal: self.journal.len(), outer: std::mem::take(&mut self.branch_start) }
    }

    pub fn resume(&mut self, mark: Mark) {
        self.branch_start = mark.outer;
    }

    pub fn get(&self, cell: CellId) -> &Value<'p> {
        &self.cells[cell.0].value
    }

    pub fn set(&mut self, id: CellId, value: Value<'p>) {
        let cell = &mut self.cells[id.0];
        let old = std::mem::replace(&mut cell.value, value);
        if cell.made < self.branch_start {
            self.journal.push((id, old));
        }
    }

    pub fn enter_branch(&mut self) -> Mark {
        self.now += 1;
        Mark { journal: self.journal.len(), outer: std::mem::replace(&mut self.branch_start, self.now) }
    }

    /// Undoes the branch.
    pub fn leave_branch(&mut self, mark: Mark) -> Changes<'p> {
        self.branch_start = mark.outer;
        let undo = |(cell, old): (CellId, _)| (cell, std::mem::replace(&mut self.cells[cell.0].value, old));
        let mut changes: Changes = self.journal.drain(mark.journal..).rev().map(undo).collect();
        changes.sort_by_key(|&(cell, _)| cell);
        changes.dedup_by_key(|&mut (cell, _)| cell);
        changes
    }

    /// Gives each cell every value that it has after one of the branches. After `if a: x = 1`, which
    /// has an empty second branch, `x` is 1 or what it was before.
    pub fn merge(&mut self, branches: Vec<Changes<'p>>) {
        let count = branches.len();
        let mut changes = branches.concat();
        changes.sort_by_key(|&(cell, _)| cell);
        for to_one_cell in changes.chunk_by(|(a, _), (b, _)| a == b) {
            let (cell, first) = &to_one_cell[0];
            let kept = (to_one_cell.len() < count).then(|| self.get(*cell).clone());
            let values = to_one_cell.iter().map(|(_, value)| value.clone());
            self.set(*cell, Value::one_of(first.at, values.chain(kept)));
        }
    }
}
