//! Why a key has no input: it is read-only, or another API version has it, or none does.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;

use crate::arm;
use crate::lineage::{self, Access, Known, Shapes};
use crate::schema::text::is_same_name;
use crate::schema::{ApiVersion, Dialect, Member, PathSearch, Spelling, Type};
use crate::store::{Release, Store};

/// Azure or its CLI adds these to objects of any type.
const ALWAYS_READ_ONLY: [&str; 5] = ["etag", "provisioningState", "resourceGroup", "resourceGuid", "systemData"];

/// A key, by its property path in each dialect.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct LostKey<'a> {
    pub member: Member<'a>,
    /// The member at the API version that it is written at.
    pub shape: Member<'a>,
    /// The API version that the input states.
    pub version: Option<ApiVersion>,
    pub pulumi_path: String,
    pub arm_path: String,
}

#[derive(Clone)]
pub struct Reason {
    pub text: String,
    /// Whether the API version that the input states has the key.
    pub is_in_own_version: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Absent,
    ReadOnly,
    Writable,
}

pub struct Explainer<'a> {
    store: &'a Store,
    release: &'a Release,
    shapes: HashMap<Member<'a>, Shapes<'a>>,
    reasons: HashMap<LostKey<'a>, Option<Reason>>,
}

impl<'a> Explainer<'a> {
    pub fn new(store: &'a Store, release: &'a Release) -> Self {
        Self { store, release, shapes: HashMap::default(), reasons: HashMap::default() }
    }

    /// There is none for a read-only key.
    pub fn reason(&mut self, key: LostKey<'a>) -> Result<Option<Reason>> {
        if let Some(reason) = self.reasons.get(&key) {
            return Ok(reason.clone());
        }
        let reason = self.work_out(&key)?;
        self.reasons.insert(key, reason.clone());
        Ok(reason)
    }

    fn work_out(&mut self, key: &LostKey<'a>) -> Result<Option<Reason>> {
        let (member, written) = (key.member, key.shape.api_version());
        let name = key.arm_path.rsplit('.').next().unwrap_or_default();
        let in_written = key.presence(key.shape);
        let stated = key.version.filter(|&version| Some(version) != written);
        if ALWAYS_READ_ONLY.iter().any(|own| is_same_name(own, name))
            || (in_written == Presence::ReadOnly && stated.is_none())
        {
            return Ok(None);
        }
        if !self.shapes.contains_key(&member) {
            self.shapes.insert(member, Shapes::gather(self.store, self.release, member)?);
        }
        let shapes = &self.shapes[&member];
        let presence_at = |version| {
            let known = shapes.of_pulumi(version).take(1).chain(shapes.of_catalog(version));
            known.map(|known| key.presence(known.member)).find(|&presence| presence != Presence::Absent)
        };
        let token = member.token().short();
        let which = if key.shape == member { "its default API version," } else { "API version" };
        let at_written = written.map(|written| format!(" at {which} {written}")).unwrap_or_default();
        let lacks = format!("{token} has no such input{at_written}");
        let because = |text| Some(Reason { text, is_in_own_version: false });
        match (stated, stated.and_then(presence_at), in_written) {
            (_, Some(Presence::ReadOnly), _) | (_, None, Presence::ReadOnly) => return Ok(None),
            (_, _, Presence::Writable) => {
                return Ok(because(format!("in {token} that name belongs to another variant, or to the URL")));
            }
            (Some(stated), Some(_), _) if written.and_then(presence_at) != Some(Presence::Writable) => {
                let text = format!("{lacks}, but {stated} has it; {}", self.way_to_stay(member, stated)?);
                return Ok(Some(Reason { text, is_in_own_version: true }));
            }
            _ => {}
        }
        match written.and_then(presence_at) {
            Some(Presence::ReadOnly) => return Ok(None),
            Some(_) => return Ok(because(format!("Azure has it, but no input of {token} is known to stand for it"))),
            None => {}
        }
        let all = shapes.pulumi.iter().chain(&shapes.catalog).unique_by(|(_, known)| known.member);
        let found = all.map(|&(version, known)| (key.presence(known.member), version, known)).collect_vec();
        let writable = found.iter().filter(|(presence, ..)| *presence == Presence::Writable);
        let nearest = |&&(_, version, known): &&(_, ApiVersion, Known)| {
            let is_later = Some(version) > written;
            (
                is_later,
                version.is_stable(),
                is_later.then_some(std::cmp::Reverse(version)),
                version,
                !known.origin.is_catalog(),
            )
        };
        Ok(match writable.max_by_key(nearest) {
            Some((_, version, known)) => because(format!("{lacks}; API version {version} has it, in {}", known.origin)),
            None if found.iter().any(|(presence, ..)| *presence == Presence::ReadOnly) => None,
            None if arm::readable_catalog(self.store).is_none() => {
                because(format!("{token} has no input of that name in any release held"))
            }
            None => because(format!("no API version of {token} that is known here has it")),
        })
    }

    fn way_to_stay(&self, member: Member, version: ApiVersion) -> Result<String> {
        Ok(match lineage::way_to_api_version(self.release, member, version)? {
            Access::Package(package) => {
                format!("to stay on it, run `{package}` and take the resource from that package")
            }
            Access::Module(member) | Access::Default(member) => {
                format!("to stay on it, use {}", member.token().short())
            }
            Access::NotOffered(_) => format!("release {} does not offer that version", self.release),
        })
    }
}

impl LostKey<'_> {
    fn presence(&self, shape: Member) -> Presence {
        let paths = if Dialect::of(shape) == Dialect::Arm {
            [&self.arm_path, &self.pulumi_path]
        } else {
            [&self.pulumi_path, &self.arm_path]
        };
        let find = |side: Type| {
            let found = paths.iter().find_map(|path| PathSearch::new(&[side], path, Spelling::Any).found());
            found.map(|found| found.properties.iter().all(|property| property.is_read_only()))
        };
        match (find(shape.inputs()), find(shape.outputs())) {
            (Some(false), _) => Presence::Writable,
            (None, None) => Presence::Absent,
            _ => Presence::ReadOnly,
        }
    }
}
