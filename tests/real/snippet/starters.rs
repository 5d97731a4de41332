//! Every starter, alone and with what it needs, and some larger programs.

use azx::schema::{Kind, Member, Token, Version};
use azx::sdk::Language;
use azx::snippet::{Draft, Needs, Program, Selection, Subject, compose};
use azx::store::{Release, Store};
use itertools::Itertools;

use super::batch::Batch;
use super::cases::{Case, Mode, is_whole};

/// A member, and the name of one of its starters.
pub type Start<'a> = (Member<'a>, &'static str);

/// No later release lacks a starter, or has another token for one.
pub const OLDEST_WITH_ALL: Version = Version::new(3, 23, 0);
const STARTERS: &str = include_str!("../../../assets/starters.txt");
/// A few large programs wire every starter, in far less time than one program for each.
const STARTERS_IN_A_PROGRAM: usize = 60;
const PROGRAMS: [&[(&str, &str)]; 4] = [
    &[
        ("containerservice:ManagedCluster", "private"),
        ("authorization:RoleAssignment", "network"),
        ("network:PrivateDnsZoneGroup", "vault"),
        ("privatedns:VirtualNetworkLink", "vault"),
        ("monitor:DiagnosticSetting", "aks"),
        ("containerservice:listManagedClusterUserCredentials", "default"),
    ],
    &[
        ("web:WebApp", "flex"),
        ("authorization:RoleAssignment", "function"),
        ("app:ContainerApp", "registry"),
        ("dbforpostgresql:Server", "private"),
        ("dbforpostgresql:Database", "default"),
        ("storage:listStorageAccountKeys", "default"),
    ],
    &[
        ("network:AzureFirewall", "default"),
        ("network:BastionHost", "default"),
        ("network:Route", "default"),
        ("compute:VirtualMachine", "linux"),
        ("compute:VirtualMachine", "windows"),
    ],
    // Each has a namesake in another module.
    &[
        ("sql:Database", "default"),
        ("dbformysql:Database", "default"),
        ("servicebus:Queue", "default"),
        ("storage:Queue", "default"),
        ("network:Route", "default"),
        ("cdn:Route", "default"),
    ],
];

/// The release must have the newest one's tokens.
fn start<'a>(release: &'a Release, (token, starter): (&str, &'static str)) -> Start<'a> {
    (release.member(&Token::parse(token).unwrap()).unwrap().expect(token), starter)
}

pub fn all(release: &Release) -> Vec<Start<'_>> {
    let headers = STARTERS.lines().filter_map(|line| line.strip_prefix('[')?.strip_suffix(']')?.split_once(' '));
    headers.map(|header| start(release, header)).collect()
}

/// The members that the cases can have.
pub fn members(release: &Release) -> Vec<Member<'_>> {
    let named = all(release).into_iter().chain([start(release, ("authorization:getClientConfig", ""))]);
    named.map(|(member, _)| member).unique().collect()
}

/// Whether a program made of starters or from a template may read this output.
pub fn may_read(member: Member, output: &str) -> bool {
    let token = member.token().short();
    let reads = |reference: &str| reference.starts_with(&token) && reference.contains(&format!(".{output}"));
    let is_result = member.kind() == Kind::Function && STARTERS.contains(&token);
    let is_wired = member.kind() == Kind::Resource && ["name", "location"].contains(&output);
    is_result || is_wired || STARTERS.split(['{', '}']).any(reads)
}

pub fn cases(release: &Release) -> Vec<Case<'_>> {
    let all = all(release);
    let modes = [Mode::Starter].into_iter().chain(is_whole().then_some(Mode::WithNeeds));
    let single = modes.cartesian_product(all.clone());
    let large = all.chunks(STARTERS_IN_A_PROGRAM).map(|starts| (Mode::Several, starts.to_vec()));
    let several = PROGRAMS.map(|program| (Mode::Several, program.iter().map(|&own| start(release, own)).collect()));
    let starts = single.map(|(mode, start)| (mode, vec![start])).chain(several).chain(large);
    starts
        .map(|(mode, starts)| Case { starts: starts.clone(), ..Case::new(starts[0].0, mode, Selection::default()) })
        .collect()
}

pub fn batch<'a>(store: &Store, release: &'a Release, language: Language) -> Batch<'a> {
    Batch::new(store, release, language, cases(release))
}

pub fn program<'a>(
    store: &'a Store,
    release: &'a Release,
    language: Language,
    starts: &[Start<'a>],
    needs: Needs,
) -> Program<'a> {
    let draft = |&(member, name): &Start<'a>| {
        let subject = Subject::new(store, release, member, None, language).unwrap();
        let starter = subject.starter_named(name).unwrap();
        Draft::new(subject, Some(starter))
    };
    compose(starts.iter().map(draft).collect(), needs).unwrap()
}
