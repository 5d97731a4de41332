//! What a named type or enum becomes: whatever the new release has at the places where it was used.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::binding::{Bound, Site};
use super::fate::{Fate, Fates, Owner, Way};
use super::notes::Notes;
use super::{Across, Program};
use crate::check::inputs::respelled;
use crate::diff::pair_variants;
use crate::schema::{Object, Property, Shape, Side, Type, TypeKey};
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
pub struct Usage<'a> {
    pub users: Vec<Arc<Fate<'a>>>,
    pub successors: Vec<Successor<'a>>,
}

/// The type that a site names, in each release that has it.
pub struct Typed<'a> {
    pub fate: Arc<Fate<'a>>,
    pub types: Across<Type<'a>>,
    pub side: Side,
    pub trail: Vec<Property<'a>>,
}

/// A type's name in the schema, and its side unless it is an enum.
type TypeName<'a> = (&'a str, Option<Side>);
type Usages<'a> = HashMap<TypeName<'a>, Usage<'a>>;
type ModuleId<'a> = *const ModuleNames<'a>;

pub struct Successors<'s, 'p, 'a> {
    program: &'s Program<'p, 'a>,
    pub fates: &'s Fates<'a>,
    /// By those members of a module that the program names, and by all of them.
    in_program: HashMap<(ModuleId<'a>, Side), Usages<'a>>,
    in_module: HashMap<(ModuleId<'a>, Side), Usages<'a>>,
    /// The sites that name each type.
    namers: HashMap<(ModuleId<'a>, TypeName<'a>), Vec<usize>>,
}

impl<'a> Successor<'a> {
    pub fn new(fate: &Arc<Fate<'a>>, owner: &Owner<'a>, meaning: Meaning<'a>) -> Self {
        Self { fate: Arc::clone(fate), module: Arc::clone(&owner.module), meaning, trail: Vec::new() }
    }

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
        for (site, bound) in program.sites.iter().filter_map(|site| Some((site, site.target.and(site.old.bound())?))) {
            namers.entry((Arc::as_ptr(&bound.module), type_name(bound.meaning()))).or_default().push(site.id);
        }
        Self { program, fates, in_program: HashMap::default(), in_module: HashMap::default(), namers }
    }

    /// What the type or enum at a site becomes, or `None` if nothing says that it should not stay as it is.
    ///
    /// Its value's own places tell best. For a name in an annotation, or on a value that was not followed, the
    /// program's other uses of the type tell, then its resources, and last all members of the module.
    pub fn of(&mut self, site: &Site<'p, 'a>, notes: &Notes<'a>) -> Result<Option<Usage<'a>>> {
        let Some(bound) = site.old.bound().filter(|_| site.target.is_some()) else { return Ok(None) };
        let found = |successors: Vec<Successor<'a>>| Usage { users: vec![Arc::clone(&successors[0].fate)], successors };
        if let Some(placed) = notes.placed.get(&site.id) {
            return Ok(Some(found(placed.clone())));
        }
        let namers = &self.namers[&(Arc::as_ptr(&bound.module), type_name(bound.meaning()))];
        let elsewhere = namers.iter().filter_map(|site| notes.placed.get(site)).flatten();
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
        if !in_program.users.is_empty() {
            return Ok(Some(in_program));
        }
        let twins = self.twins_in_program(bound);
        if twins.is_empty() { self.in_module(site, bound).map(Some) } else { Ok(Some(found(twins))) }
    }

    /// What becomes of an enum of the program's resources that this one was mistaken for: it has all of its values,
    /// and its name but for letter case. `IpAllocationMethod` is a DNS resolver's, and `IPAllocationMethod` an address's.
    fn twins_in_program(&self, bound: &Bound<'a>) -> Vec<Successor<'a>> {
        let (Meaning::Enum(own) | Meaning::Constant(own, _)) = bound.meaning() else { return Vec::new() };
        let usages = self.in_program.get(&(Arc::as_ptr(&bound.module), Side::Input)).into_iter().flatten();
        let namesakes = usages.filter(|((name, _), _)| name.eq_ignore_ascii_case(own.name()));
        let has_values = |one: &&Successor| match one.meaning {
            Meaning::Enum(twin) => own.values().all(|old| twin.values().any(|new| new.value() == old.value())),
            _ => false,
        };
        namesakes.flat_map(|(_, usage)| &usage.successors).filter(has_values).cloned().collect()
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
        let followed = self.of(site, notes)?.map(|usage| usage.successors);
        let only = followed.as_ref().and_then(|all| all.iter().unique_by(|one| one.identity()).exactly_one().ok());
        let stays = site.new_bound().filter(|_| followed.is_none()).map(Bound::meaning);
        let new = only.map(|only| only.meaning).or(stays).and_then(|meaning| match meaning {
            Meaning::Object(object, _) => Some(object.ty()),
            _ => None,
        });
        let types = Across { old: site.old.bound().map(|_| object.ty()), new };
        let mut usage = self.in_program(bound);
        if usage.users.is_empty() {
            usage = self.in_module(site, bound)?;
        }
        let leads_there = |one: &&Successor| match (one.meaning, new) {
            (Meaning::Object(own, _), Some(new)) => own.ty().key() == new.key(),
            _ => false,
        };
        Ok(match usage.successors.iter().find(leads_there).or(only) {
            Some(one) => Some(Typed { fate: Arc::clone(&one.fate), types, side, trail: one.trail.clone() }),
            None => usage.users.first().map(|fate| Typed { fate: Arc::clone(fate), types, side, trail: Vec::new() }),
        })
    }

    fn in_program(&mut self, bound: &Bound<'a>) -> Usage<'a> {
        let side = side_of(bound.meaning()).unwrap_or(Side::Input);
        let usages = self.in_program.entry((Arc::as_ptr(&bound.module), side)).or_insert_with(|| {
            let is_beside = |fate: &&Arc<Fate<'a>>| {
                fate.old.as_ref().or(fate.new.first()).is_some_and(|owner| Arc::ptr_eq(&owner.module, &bound.module))
            };
            // Each member counts, since the least safe of them decides.
            let mut usages = Usages::default();
            self.fates
                .all()
                .filter(is_beside)
                .for_each(|fate| follow(fate, side, &mut HashSet::default(), &mut usages));
            usages
        });
        usage_of(bound.meaning(), usages)
    }

    fn in_module(&mut self, site: &Site<'p, 'a>, bound: &Bound<'a>) -> Result<Usage<'a>> {
        let side = side_of(bound.meaning()).unwrap_or(Side::Input);
        let usages = match self.in_module.entry((Arc::as_ptr(&bound.module), side)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let (mut seen, mut usages) = Default::default();
                for &member in bound.module.members().iter().sorted_by_key(|member| member.kind()) {
                    let fate = match site.old.bound() {
                        Some(_) => self.fates.foresee(self.program, site, member, Vec::new())?,
                        None => Fate::upgraded(self.program, site, member)?,
                    };
                    follow(&Arc::new(fate), side, &mut seen, &mut usages);
                }
                slot.insert(usages)
            }
        };
        let Usage { users, successors } = usage_of(bound.meaning(), usages);
        // Of the modules that a shared type went to, the program means one that its resources are in.
        let in_use: HashSet<_> =
            self.fates.all().flat_map(|fate| &fate.new).map(|new| Arc::as_ptr(&new.module)).collect();
        let rank = |one: &Successor<'a>| {
            (in_use.contains(&Arc::as_ptr(&one.module)), one.meaning.name() == bound.meaning().name())
        };
        Ok(Usage { users, successors: successors.into_iter().max_set_by_key(rank) })
    }
}

/// Where the property that had the type is gone, the module that its member went to may still have its name.
fn usage_of<'a>(sought: Meaning<'a>, usages: &Usages<'a>) -> Usage<'a> {
    let mut usage = usages.get(&type_name(sought)).cloned().unwrap_or_default();
    if usage.successors.is_empty() {
        for (fate, new) in usage.users.iter().flat_map(|fate| fate.new.iter().map(move |new| (fate, new))) {
            let mut namesakes = new.module.types_called(sought.name()).iter().copied();
            let namesake = namesakes.find(|&other| side_of(other) == side_of(sought));
            usage.successors.extend(namesake.map(|meaning| Successor::new(fate, new, meaning)));
        }
    }
    usage
}

/// Walks a member's old and new types side by side, and notes what stands where each old one stood.
///
/// If `sku.name` was a `SkuName` and is a `SkuKind`, the usage of `SkuName` gets the successor `SkuKind`.
fn follow<'a>(
    fate: &Arc<Fate<'a>>,
    side: Side,
    seen: &mut HashSet<(TypeKey, Option<TypeKey>)>,
    usages: &mut Usages<'a>,
) {
    for way in fate.ways() {
        let roots = way.owners.map(|owner| owner.sdk.member.side(side));
        let mut pending = VecDeque::from_iter(roots.old.or(roots.new).map(|old| (old, roots.new, Vec::new())));
        while let Some((old, new, trail)) = pending.pop_front() {
            let mut note = |old: Meaning<'a>, new: Option<Meaning<'a>>| {
                let usage = usages.entry(type_name(old)).or_default();
                usage.users.push(Arc::clone(fate));
                let successor = way.owners.new.zip(new).map(|(owner, new)| Successor::new(fate, owner, new));
                usage.successors.extend(successor.map(|successor| Successor { trail: trail.clone(), ..successor }));
            };
            let enums = new.map(Type::enums).unwrap_or_default();
            for before in old.enums() {
                let after = enums.iter().find(|after| after.name() == before.name()).or(enums.first());
                note(Meaning::Enum(before), after.copied().map(Meaning::Enum));
            }
            for (old, new) in paired_objects(old, new) {
                note(Meaning::Object(old, side), new.map(|new| Meaning::Object(new, side)));
                let is_named = |leaf| matches!(leaf, Shape::Object(_) | Shape::Enum(_));
                for before in old.properties().filter(|own| own.ty().has_leaf(is_named)) {
                    let after = new.and_then(|new| new.property(before.name()).or_else(|| respelled(before, old, new)));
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
}

/// Each object of the old type, with the one of the new type that takes its place.
fn paired_objects<'a>(old: Type<'a>, new: Option<Type<'a>>) -> Vec<(Object<'a>, Option<Object<'a>>)> {
    match (&old.objects()[..], new.map(Type::objects).as_deref()) {
        (olds, None | Some([])) => olds.iter().map(|&old| (old, None)).collect(),
        (&[old], Some(&[new])) => vec![(old, Some(new))],
        _ => {
            let pairs = new.into_iter().flat_map(|new| pair_variants(old, new));
            pairs.filter_map(|(old, new)| Some((old?.object, new.map(|new| new.object)))).collect()
        }
    }
}

/// `None` for an enum.
fn side_of(meaning: Meaning) -> Option<Side> {
    if let Meaning::Object(_, side) = meaning { Some(side) } else { None }
}

fn type_name(meaning: Meaning<'_>) -> TypeName<'_> {
    (meaning.name(), side_of(meaning))
}
