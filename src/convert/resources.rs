//! Finds the resources in a template, in a fragment of one, or in what Azure and its CLI print.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde_json::Value as Json;

use super::data::{Data, Piece, Text};
use super::document::{field, keys_of, text_field};
use super::evaluate::Evaluator;
use super::id::{ResourceId, absolute, path_segments};
use super::{Note, NoteKind};
use crate::schema::ApiVersion;

const MAX_RESOURCES: usize = 5_000;
const DEPLOYMENT_TYPE: &str = "Microsoft.Resources/deployments";
/// The keys that say what and where a resource is.
const IDENTITY_KEYS: [&str; 4] = ["apiVersion", "id", "name", "type"];
/// The keys that tell a template how to deploy a resource.
const TEMPLATE_KEYS: [&str; 8] =
    ["condition", "copy", "dependsOn", "existing", "resourceGroup", "resources", "scope", "subscriptionId"];

#[derive(Clone)]
pub struct ArmResource {
    pub id: ResourceId,
    /// The ID as Azure gave it, for a resource that exists.
    pub live_id: Option<String>,
    pub version: Option<ApiVersion>,
    /// Its key among `resources`, in language version 2.0.
    pub symbol: Option<String>,
    pub body: Data,
    pub context: Context,
}

/// What a resource shares with the deployments that it is nested in.
#[derive(Clone, Default)]
pub struct Context {
    /// What else `dependsOn` may call it, each as an [identity](Text::identity).
    pub aliases: Vec<String>,
    pub depends_on: Vec<Text>,
    /// Conditions and loops.
    pub gaps: Vec<Piece>,
}

#[derive(Default)]
pub struct Reader<'j> {
    pub evaluator: Evaluator<'j>,
    pub resources: Vec<ArmResource>,
}

impl<'j> Reader<'j> {
    pub fn read(document: &'j Json) -> Result<Self> {
        let mut reader = Self::default();
        reader.document(document)?;
        if reader.resources.is_empty() {
            if text_field(document, "$schema").is_some_and(|schema| schema.contains("Parameters")) {
                bail!("it is a parameters file; convert the template that it belongs to");
            }

            bail!("it has no resource: an object with an Azure \"id\", or with a \"type\" and a \"name\"");
        }
        reader.fold_site_configs();
        reader.resources = reader.resources.into_iter().flat_map(split_access_policies).collect();
        ensure!(reader.resources.len() <= MAX_RESOURCES, too_many());
        Ok(reader)
    }

    /// A web app's `config/web` is no resource in Pulumi, but the app's `siteConfig`.
    fn fold_site_configs(&mut self) {
        let is_site_config = |own: &ArmResource| {
            let types = ["Microsoft.Web/sites/config", "Microsoft.Web/sites/slots/config"];
            types.iter().any(|ty| ty.eq_ignore_ascii_case(&own.id.arm_type))
                && own.id.names.last().is_some_and(|name| name.is("web"))
        };
        for position in self.resources.iter().positions(is_site_config).rev().collect_vec() {
            let config = &self.resources[position];
            let segments = config.id.segments();
            let site_id = absolute(&segments[..segments.len() - 2]).identity();
            let site = self.resources.iter().position(|other| absolute(&other.id.segments()).identity() == site_id);
            let settings = config.body.get("properties").filter(|settings| !settings.entries().is_empty()).cloned();
            let Some((site, settings)) = site.zip(settings).filter(|_| config.context.gaps.is_empty()) else {
                continue;
            };
            let patch = ["siteConfig", "properties"]
                .into_iter()
                .fold(settings, |inner, key| Data::Object(vec![(key.into(), inner)]));
            if self.resources[site].body.merge(patch) {
                self.resources.remove(position);
                self.note(
                    NoteKind::Remark,
                    "The properties of a config named web are written as its app's siteConfig.",
                );
            }
        }
    }

    fn document(&mut self, document: &'j Json) -> Result<()> {
        let is_resource = field(document, "type").is_some() || field(document, "id").is_some();
        // A page of Azure's answers, the answer of Resource Graph, or the portal's export.
        let wrapped = ["value", "data", "template"].into_iter().find_map(|key| field(document, key));
        match (document, wrapped) {
            (Json::Array(items), _) => items.iter().try_for_each(|item| self.document(item)),
            (_, Some(inner)) if !is_resource => {
                if field(document, "nextLink").is_some() {
                    self.note(NoteKind::Lost, "This is one page of a list, and nextLink leads to more resources.");
                }
                self.document(inner)
            }
            _ => {
                let is_live = text_field(document, "id").is_some_and(|id| id.starts_with('/'));
                let outer = self.evaluator.enter(Some(document).filter(|_| !is_live), None);
                self.evaluator.frame.scope = self.deployment_scope(document);
                if is_resource || field(document, "resources").is_none() {
                    self.resource(document, None, None, &Context::default())?;
                } else {
                    self.template(document, &Context::default())?;
                }
                self.evaluator.leave(outer)
            }
        }
    }

    fn deployment_scope(&mut self, template: &Json) -> Vec<Text> {
        let schema = text_field(template, "$schema").unwrap_or_default().to_ascii_lowercase();
        if schema.contains("tenantdeployment") {
            return Vec::new();
        }
        if schema.contains("managementgroupdeployment") {
            let kinds = ["providers", "Microsoft.Management", "managementGroups"].map(Text::from);
            return kinds.into_iter().chain([self.evaluator.supplied("managementGroupId")]).collect();
        }
        let mut scope = vec!["subscriptions".into(), self.evaluator.supplied("subscriptionId")];
        if !schema.contains("subscriptiondeployment") {
            scope.extend(["resourceGroups".into(), self.evaluator.supplied("resourceGroupName")]);
        }
        scope
    }

    fn note(&mut self, kind: NoteKind, text: &str) {
        self.evaluator.notes.push(Note::general(kind, text.to_owned()));
    }

    fn template(&mut self, template: &'j Json, context: &Context) -> Result<()> {
        self.children(template, None, context)?;
        let outputs = keys_of(template, "outputs").join(", ");
        if !outputs.is_empty() {
            self.note(NoteKind::Lost, &format!("Outputs are not converted: {outputs}."));
        }
        Ok(())
    }

    fn children(&mut self, holder: &'j Json, parent: Option<&ResourceId>, context: &Context) -> Result<()> {
        match field(holder, "resources") {
            Some(Json::Array(items)) => items.iter().try_for_each(|item| self.resource(item, None, parent, context)),
            Some(Json::Object(entries)) => {
                entries.iter().try_for_each(|(symbol, item)| self.resource(item, Some(symbol), parent, context))
            }
            Some(_) => bail!("\"resources\" is neither a list nor an object"),
            None => Ok(()),
        }
    }

    fn text(&mut self, holder: &Json, key: &str) -> Result<Option<Text>> {
        let data = field(holder, key).map(|json| self.evaluator.value(json)).transpose()?;
        Ok(data.map(|data| self.evaluator.as_text(data)))
    }

    fn resource(
        &mut self,
        json: &'j Json,
        symbol: Option<&str>,
        parent: Option<&ResourceId>,
        outer: &Context,
    ) -> Result<()> {
        ensure!(self.resources.len() < MAX_RESOURCES, too_many());
        let live_id = text_field(json, "id").filter(|id| id.starts_with('/'));
        let of_live = live_id.and_then(|id| ResourceId::parse(&id.into()));
        let is_live = of_live.is_some();
        let id = if is_live { of_live } else { self.id_in_template(json, parent)? };
        let Some(id) = id else {
            let text = format!(
                "An item after {} resources is left out: it has no Azure ID, nor a type and a name.",
                self.resources.len()
            );
            self.note(NoteKind::Lost, &text);
            return Ok(());
        };
        if field(json, "existing") == Some(&Json::Bool(true)) {
            self.note(
                NoteKind::Remark,
                &format!("{} is only referred to, so it is not declared.", symbol.unwrap_or(&id.arm_type)),
            );
            return Ok(());
        }
        let context = if is_live { Context::default() } else { self.context(json, symbol, &id, outer)? };
        let nested = field(json, "properties").and_then(|properties| field(properties, "template"));
        if let Some(template) =
            nested.filter(|nested| !is_live && nested.is_object() && id.arm_type.eq_ignore_ascii_case(DEPLOYMENT_TYPE))
        {
            return self.nested_template(json, template, &id, &context);
        }
        let is_among = |keys: &[&str], key: &str| keys.iter().any(|own| own.eq_ignore_ascii_case(key));
        // The CLI flattens `properties`, so a live resource's `scope` or `condition` is a setting.
        let is_setting = |key: &str| !is_among(&IDENTITY_KEYS, key) && (is_live || !is_among(&TEMPLATE_KEYS, key));
        let body = self.evaluator.object(json.as_object().into_iter().flatten().filter(|(key, _)| is_setting(key)))?;
        self.evaluator.secrets.search(&body, false);
        let version = self.text(json, "apiVersion")?.and_then(|version| ApiVersion::parse(&version.usual()?));
        let live_id = live_id.filter(|_| is_live).map(str::to_owned);
        self.resources.push(ArmResource {
            id: id.clone(),
            live_id,
            version,
            symbol: symbol.map(str::to_owned),
            body,
            context,
        });
        // A child has its own condition, and does not wait for what its parent waits for.
        if is_live { Ok(()) } else { self.children(json, Some(&id), outer) }
    }

    fn id_in_template(&mut self, json: &Json, parent: Option<&ResourceId>) -> Result<Option<ResourceId>> {
        let arm_type = self.text(json, "type")?.and_then(|arm_type| arm_type.usual());
        let (Some(arm_type), Some(name)) = (arm_type, self.text(json, "name")?) else { return Ok(None) };
        let mut arm_type = arm_type.trim_matches('/').to_owned();
        let mut names = path_segments(&name);
        let mut scope = self.scope_of(json)?;
        let has_provider =
            |arm_type: &str| arm_type.split_once('/').is_some_and(|(provider, _)| provider.contains('.'));
        if let Some(parent) = parent.filter(|_| !has_provider(&arm_type)) {
            arm_type = format!("{}/{arm_type}", parent.arm_type);
            names.splice(..0, parent.names.iter().cloned());
            scope.clone_from(&parent.scope);
        }
        if !has_provider(&arm_type) {
            return Ok(None);
        }
        Ok(ResourceId::new(&scope, &arm_type, &names).or_else(|| {
            let mut gap =
                || Text::from_iter([self.evaluator.new_gap("a part of a name that cannot be split at its slashes")]);
            let names = arm_type.matches('/').map(|_| gap()).collect();
            Some(ResourceId { scope, arm_type, names })
        }))
    }

    fn scope_of(&mut self, json: &Json) -> Result<Vec<Text>> {
        let frame = &self.evaluator.frame;
        let mut scope = frame.target.as_ref().unwrap_or(&frame.scope).clone();
        if let Some(subscription) = self.text(json, "subscriptionId")? {
            scope = vec!["subscriptions".into(), subscription];
            self.note(
                NoteKind::Lost,
                "subscriptionId is left out: a resource in another subscription needs a provider of its own.",
            );
        }
        if let Some(group) = self.text(json, "resourceGroup")? {
            scope.truncate(2);
            scope.extend(["resourceGroups".into(), group]);
        }
        let Some(stated) = self.text(json, "scope")? else { return Ok(scope) };
        let segments = path_segments(&stated);
        // `Microsoft.Storage/storageAccounts/name` lies in the deployment's scope, and a management group in none.
        match segments.first().and_then(Text::fixed).filter(|first| first.contains('.')) {
            Some(provider) if !provider.eq_ignore_ascii_case("Microsoft.Management") => scope.push("providers".into()),
            Some(_) => scope = vec!["providers".into()],
            None if segments.len().is_multiple_of(2) => scope.clear(),
            None => return Ok(vec![stated]),
        }
        scope.extend(segments);
        Ok(scope)
    }

    fn context(&mut self, json: &Json, symbol: Option<&str>, id: &ResourceId, outer: &Context) -> Result<Context> {
        let mut context = outer.clone();
        let segments = id.segments();
        let relative = segments.get(id.scope.len() + 1..).unwrap_or_default();
        let copy_name = field(json, "copy").and_then(|copy| text_field(copy, "name"));
        let spellings = [absolute(&segments), Text::join(relative), Text::join(&id.names)];
        let spellings = spellings.into_iter().chain(id.names.last().cloned()).chain(copy_name.map(Text::from));
        context.aliases.extend(spellings.chain(symbol.map(Text::from)).map(|text| text.identity()));
        match field(json, "dependsOn").map(|list| self.evaluator.value(list)).transpose()?.map(Data::into_parts) {
            Some(Data::List(items)) => {
                context.depends_on.extend(items.into_iter().map(|item| self.evaluator.as_text(item)))
            }
            other => context.depends_on.extend(other.map(|other| self.evaluator.as_text(other))),
        }
        if field(json, "copy").is_some() {
            context.gaps.push(self.evaluator.new_gap("a copy loop"));
        }
        if field(json, "condition").is_some_and(|condition| *condition != Json::Bool(true)) {
            context.gaps.push(self.evaluator.new_gap("a condition"));
        }
        Ok(context)
    }

    /// Bicep compiles a module to a deployment with a template inside. Its resources join the others.
    fn nested_template(
        &mut self,
        deployment: &'j Json,
        template: &'j Json,
        id: &ResourceId,
        context: &Context,
    ) -> Result<()> {
        let properties = field(deployment, "properties").unwrap_or(deployment);
        self.note(
            NoteKind::Remark,
            "The resources of nested templates are declared beside the others, without their deployments.",
        );
        let evaluation =
            field(properties, "expressionEvaluationOptions").and_then(|options| text_field(options, "scope"));
        let is_inner = evaluation.map_or(self.evaluator.is_version_2(), |scope| scope.eq_ignore_ascii_case("inner"));
        if !is_inner {
            let outer = self.evaluator.frame.target.replace(id.scope.clone());
            self.template(template, context)?;
            self.evaluator.frame.target = outer;
            return Ok(());
        }
        let given = self.evaluator.value(field(properties, "parameters").unwrap_or(&Json::Null))?;
        let mut argument = |(name, given): &(Text, Data)| {
            let value = match given.get("reference") {
                Some(_) => {
                    Piece::Secret(self.evaluator.keys.of(&format!("{given:?}"), &name.fixed().unwrap_or_default()))
                        .into()
                }
                None => given.get("value").unwrap_or(given).clone(),
            };
            (name.clone(), value)
        };
        let mut arguments = given.entries().iter().map(&mut argument).collect_vec();
        if given.text().is_some() {
            arguments.extend(
                keys_of(template, "parameters")
                    .map(|name| (name.into(), self.evaluator.new_gap("a computed parameter").into())),
            );
        }
        let outer = self.evaluator.enter(Some(template), Some(Data::Object(arguments)));
        self.evaluator.frame.scope.clone_from(&id.scope);
        self.template(template, context)?;
        self.evaluator.leave(outer)
    }
}

/// ARM adds a list of policies to a vault in one step, and Pulumi has a resource for each. Any other resource stays as it is.
fn split_access_policies(mut resource: ArmResource) -> Vec<ArmResource> {
    let is_addition = resource.id.arm_type.eq_ignore_ascii_case("Microsoft.KeyVault/vaults/accessPolicies")
        && resource.id.names[1].is("add");
    let policies = resource.body.get("properties").and_then(|properties| properties.get("accessPolicies"));
    let policies = match policies.filter(|_| is_addition).map(Data::parts) {
        Some(Data::List(items)) if !items.is_empty() => items.clone(),
        Some(gap @ Data::Text(_)) => vec![gap.clone()],
        _ => return vec![resource],
    };
    resource.id.names[1] = "default".into();
    resource.body = Data::Null;
    let with = |policy| ArmResource { body: Data::Object(vec![("policy".into(), policy)]), ..resource.clone() };
    policies.into_iter().map(with).collect()
}

fn too_many() -> String {
    format!("it has over {MAX_RESOURCES} resources; convert it in parts")
}
