//! What a named type or enum becomes: whatever the new release has at the places where it was used.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::binding::{Bound, Site};
use super::fate::{Fate, Fates, Way};
use super::notes::Notes;
use super::{Across, Program};
use crate::diff::pair_variants;
use crate::schema::{Property, Side, Type, TypeKey};
use crate::sdk::{Meaning, Module, ModuleNames, Role};

/// A type or an enum of the new release, with the member that it goes with.
#[derive(Clone)]
pub struct Successor<'a> {
    pub fate: Arc<Fate<'a>>,
    /// That of the member in the new release.
    pub module: Arc<ModuleNames<'a>>,
    pub meaning: Meaning<'a>,
    /// The way to it from the top of the new member, where that has been worked out.
    pub trail: Vec<Property<'a>>,
}

/// Where some members use a type.
#[derive(Clone, Default)]
pub struct Uses<'a> {
    /// The first of them.
    pub user: Option<Arc<Fate<'a>>>,
    pub successors: Vec<Successor<'a>>,
}

/// The type that a site names, in each release that has it.
pub struct Typed<'a> {
    pub fate: Arc<Fate<'a>>,
    pub types: Across<Type<'a>>,
    pub side: Side,
    pub trail: Vec<Property<'a>>,
}

type TypeName<'a> = (*const ModuleNames<'a>, &'a str, Option<Side>);

pub struct Successors<'s, 'p, 'a> {
    program: &'s Program<'p, 'a>,
    pub fates: &'s Fates<'a>,
    /// By the members that the program names, and by all members of the type's module.
    in_program: HashMap<TypeName<'a>, Uses<'a>>,
    in_module: HashMap<TypeName<'a>, Uses<'a>>,
    module_fates: HashMap<*const ModuleNames<'a>, Vec<Arc<Fate<'a>>>>,
    /// The sites that name each type.
    namers: HashMap<TypeName<'a>, Vec<usize>>,
}

impl<'a> Successor<'a> {
    /// Its module and its name.
    pub fn identity(&self) -> (Module, &'a str) {
        (self.module.home_of(self.meaning), self.meaning.name())
    }
}

impl<'a> Typed<'a> {
    pub fn way(&self) -> Option<Way<'_, 'a>> {
        let way = *self.fate.ways().first()?;
        let owners = way.owners.zip(self.types).map(|(owner, _)| owner);
        owners.latest().map(|_| Way { owners, route: way.route.filter(|_| owners.both().is_some()) })
    }
}

impl<'s, 'p, 'a> Successors<'s, 'p, 'a> {
    pub fn new(program: &'s Program<'p, 'a>, fates: &'s Fates<'a>) -> Self {
        let mut namers = HashMap::<_, Vec<_>>::default();
        for site in program.sites.iter().filter(|site| site.target.is_some()) {
            site.old.bound().into_iter().for_each(|bound| namers.entry(type_name(bound)).or_default().push(site.id));
        }
        let (in_program, in_module, module_fates) = Default::default();
        Self { program, fates, in_program, in_module, module_fates, namers }
    }

    /// What the type or enum at a site becomes, or `None` if nothing says that it should not stay as it is.
    ///
    /// Its value's own places tell best. For a name in an annotation, or on a value that was not followed, the
    /// program's other uses of the type tell, then its resources, and last all members of the module.
    pub fn of(&mut self, site: &Site<'p, 'a>, notes: &Notes<'a>) -> Result<Option<Uses<'a>>> {
        let Some(bound) = site.old.bound().filter(|_| site.target.is_some()) else { return Ok(None) };
        let found = |successors: Vec<Successor<'a>>| Uses { user: Some(Arc::clone(&successors[0].fate)), successors };
        if let Some(placed) = notes.placed.get(&site.id) {
            return Ok(Some(found(placed.clone())));
        }
        let elsewhere = self.namers[&type_name(bound)].iter().filter_map(|site| notes.placed.get(site)).flatten();
        let elsewhere = elsewhere.unique_by(|one| (Arc::as_ptr(&one.fate), one.meaning.name())).cloned().collect_vec();
        let in_program = self.in_program(bound);
        if let Some(after) = site.new_bound() {
            let home = after.module.home_of(after.meaning());
            let all = || elsewhere.iter().chain(&in_program.successors).map(Successor::identity);
            let stays = all().any(|identity| identity == (home.clone(), after.meaning().name()));
            if stays || (elsewhere.is_empty() && all().all(|(module, _)| module == home)) {
                return Ok(None);
            }
        }
        if !elsewhere.is_empty() {
            return Ok(Some(found(elsewhere)));
        }
        if in_program.user.is_some() { Ok(Some(in_program)) } else { self.in_module(site, bound).map(Some) }
    }

    /// For a site that names a member or an object type.
    pub fn types_at(&mut self, site: &Site<'p, 'a>, notes: &Notes<'a>) -> Result<Option<Typed<'a>>> {
        let Some(bound) = site.bound() else { return Ok(None) };
        let (object, side) = match (bound.meaning(), self.fates.at(site)) {
            (Meaning::Member(_, role), Some(fate)) => {
                let side = if role == Role::Arguments { Side::Input } else { Side::Output };
                let ways = fate.ways();
                let Some(way) = ways.first() else { return Ok(None) };
                let types = way.owners.map(|owner| owner.sdk.member.side(side));
                let types = Across { new: types.new.filter(|_| ways.len() == 1), ..types };
                return Ok(Some(Typed { fate: Arc::clone(fate), types, side, trail: Vec::new() }));
            }
            (Meaning::Object(object, side), _) => (object, side),
            _ => return Ok(None),
        };
        let followed = self.of(site, notes)?.map(|uses| uses.successors);
        let only = followed.as_ref().and_then(|all| all.iter().unique_by(|one| one.identity()).exactly_one().ok());
        let stays = site.new_bound().filter(|_| followed.is_none()).map(Bound::meaning);
        let new = only.map(|only| only.meaning).or(stays).and_then(|meaning| match meaning {
            Meaning::Object(object, _) => Some(object.ty()),
            _ => None,
        });
        let types = Across { old: site.old.bound().map(|_| object.ty()), new };
        let mut uses = self.in_program(bound);
        if uses.user.is_none() {
            uses = self.in_module(site, bound)?;
        }
        let leads_there = |one: &&Successor| matches!(one.meaning, Meaning::Object(own, _) if new.is_some_and(|new| new.key() == own.ty().key()));
        Ok(match uses.successors.iter().find(leads_there).or(only) {
            Some(one) => Some(Typed { fate: Arc::clone(&one.fate), types, side, trail: one.trail.clone() }),
            // Only the release that has it last can say what is wrong with it.
            None => uses.user.map(|fate| {
                let types = if fate.new.is_empty() || new.is_none() { Across { new: None, ..types } } else { types };
                Typed { fate, types, side, trail: Vec::new() }
            }),
        })
    }

    fn in_program(&mut self, bound: &Bound<'a>) -> Uses<'a> {
        let follow_each = || {
            let is_beside = |fate: &&Arc<Fate<'a>>| {
                fate.old.as_ref().or(fate.new.first()).is_some_and(|owner| Arc::ptr_eq(&owner.module, &bound.module))
            };
            let each =
                self.fates.all().filter(is_beside).map(|fate| follow(std::slice::from_ref(fate), bound.meaning()));
            let (users, successors): (Vec<_>, Vec<_>) = each.map(|uses| (uses.user, uses.successors)).unzip();
            let uses = Uses { user: users.iter().flatten().next().cloned(), successors: successors.concat() };
            uses.or_namesakes(users.iter().flatten(), bound.meaning())
        };
        self.in_program.entry(type_name(bound)).or_insert_with(follow_each).clone()
    }

    fn in_module(&mut self, site: &Site<'p, 'a>, bound: &Bound<'a>) -> Result<Uses<'a>> {
        if let Some(known) = self.in_module.get(&type_name(bound)) {
            return Ok(known.clone());
        }
        let module = Arc::as_ptr(&bound.module);
        if !self.module_fates.contains_key(&module) {
            let members = bound.module.members().iter().sorted_by_key(|member| member.kind());
            let fates = members.map(|&member| match site.old.bound() {
                Some(_) => self.fates.foresee(self.program, site, member, Vec::new()),
                None => Fate::upgraded(self.program, site, member),
            });
            self.module_fates.insert(module, fates.map_ok(Arc::new).try_collect()?);
        }
        let uses = follow(&self.module_fates[&module], bound.meaning());
        let mut uses = uses.clone().or_namesakes(uses.user.iter(), bound.meaning());
        // Of the modules that a shared type went to, the program means one that its resources are in.
        let is_in_use = |one: &Successor<'a>| {
            self.fates.all().flat_map(|fate| &fate.new).any(|new| Arc::ptr_eq(&new.module, &one.module))
        };
        let keeps_name = |one: &Successor| one.meaning.name() == bound.meaning().name();
        uses.successors = uses.successors.into_iter().max_set_by_key(|one| (is_in_use(one), keeps_name(one)));
        self.in_module.insert(type_name(bound), uses.clone());
        Ok(uses)
    }
}

impl<'a> Uses<'a> {
    /// Where the property that had the type is gone, the module that its member went to may still have its name.
    fn or_namesakes<'f>(mut self, users: impl Iterator<Item = &'f Arc<Fate<'a>>>, meaning: Meaning<'a>) -> Self
    where
        'a: 'f,
    {
        if self.successors.is_empty() {
            for (fate, new) in users.flat_map(|fate| fate.new.iter().map(move |new| (fate, new))) {
                let namesakes = new.module.types_called(meaning.name()).iter();
                self.successors.extend(namesakes.filter(|&&other| side_of(other) == side_of(meaning)).take(1).map(
                    |&meaning| Successor {
                        fate: Arc::clone(fate),
                        module: Arc::clone(&new.module),
                        meaning,
                        trail: Vec::new(),
                    },
                ));
            }
        }
        self
    }
}

/// Walks the old and new types of some members side by side, and notes what stands where `sought` stood.
fn follow<'a>(fates: &[Arc<Fate<'a>>], sought: Meaning<'a>) -> Uses<'a> {
    let side = side_of(sought).unwrap_or(Side::Input);
    let mut uses = Uses::default();
    let mut seen = HashSet::<(TypeKey, Option<TypeKey>)>::default();
    for (fate, way) in fates.iter().flat_map(|fate| fate.ways().into_iter().map(move |way| (fate, way))) {
        let roots = way.owners.map(|owner| owner.sdk.member.side(side));
        let mut pending = VecDeque::from_iter(roots.old.or(roots.new).map(|old| (old, roots.new, Vec::new())));
        while let Some((old, new, trail)) = pending.pop_front() {
            let mut note = |meaning: Option<Meaning<'a>>| {
                uses.user.get_or_insert_with(|| Arc::clone(fate));
                uses.successors.extend(meaning.zip(way.owners.new).map(|(meaning, owner)| Successor {
                    fate: Arc::clone(fate),
                    module: Arc::clone(&owner.module),
                    meaning,
                    trail: trail.clone(),
                }));
            };
            if side_of(sought).is_none() && old.enums().iter().any(|own| own.name() == sought.name()) {
                let enums = new.map(Type::enums).unwrap_or_default();
                note(
                    enums.iter().find(|own| own.name() == sought.name()).or(enums.first()).copied().map(Meaning::Enum),
                );
            }
            let pairs = match (&old.objects()[..], new.map(Type::objects).as_deref()) {
                (olds, None | Some([])) => olds.iter().map(|&old| (old, None)).collect(),
                (&[old], Some(&[new])) => vec![(old, Some(new))],
                _ => {
                    let pairs = new.into_iter().flat_map(|new| pair_variants(old, new));
                    pairs.filter_map(|(old, new)| Some((old?.object, new.map(|new| new.object)))).collect()
                }
            };
            for (old, new) in pairs {
                if side_of(sought).is_some() && old.name() == sought.name() {
                    note(new.map(|new| Meaning::Object(new, side)));
                }
                for before in old.properties().filter(|own| own.ty().has_leaf(|leaf| is_named(leaf))) {
                    let kept = |new: crate::schema::Object<'a>| {
                        new.property(before.name()).or_else(|| crate::check::inputs::respelled(before, old, new))
                    };
                    let after = new.and_then(kept);
                    if seen.insert((before.ty().key(), after.map(|after| after.ty().key()))) {
                        pending.push_back((
                            before.ty(),
                            after.map(Property::ty),
                            [&trail[..], after.as_slice()].concat(),
                        ));
                    }
                }
            }
        }
    }
    uses
}

fn is_named(shape: crate::schema::Shape) -> bool {
    matches!(shape, crate::schema::Shape::Object(_) | crate::schema::Shape::Enum(_))
}

/// `None` for an enum.
fn side_of(meaning: Meaning) -> Option<Side> {
    if let Meaning::Object(_, side) = meaning { Some(side) } else { None }
}

fn type_name<'a>(bound: &Bound<'a>) -> TypeName<'a> {
    (Arc::as_ptr(&bound.module), bound.meaning().name(), side_of(bound.meaning()))
}
