//! `environments/`: one root, and one unit for each module.

use minijinja::{Environment, Error, context};
use serde_json::Value;

use super::{File, header};
use crate::{
    base::value::DcId,
    hcl::Expr,
    lower::Unit,
    model::{
        Settings,
        state::{Argument, LOCAL, State, UNIT, UNIT_SLUG},
    },
};

/// Stands for the estate's root. The settings cannot hold it, since it is no placeholder of theirs.
const ROOT: &str = "{root}";

/// The backends whose storage Terragrunt would manage.
const IN_A_BUCKET: [&str; 2] = ["s3", "gcs"];
/// Terragrunt's own arguments for that, which the backend would refuse.
const FOR_THE_BUCKET: &str = "\
    accesslogging_bucket_name accesslogging_bucket_tags accesslogging_target_object_partition_date_source \
    accesslogging_target_prefix bucket_sse_algorithm bucket_sse_kms_key_id disable_aws_client_checksums \
    disable_bucket_update dynamodb_table_tags enable_bucket_policy_only enable_lock_table_ssencryption \
    gcs_bucket_labels location project s3_bucket_tags skip_accesslogging_bucket_acl \
    skip_accesslogging_bucket_enforced_tls skip_accesslogging_bucket_public_access_blocking \
    skip_accesslogging_bucket_ssencryption skip_bucket_accesslogging skip_bucket_creation skip_bucket_enforced_tls \
    skip_bucket_public_access_blocking skip_bucket_root_access skip_bucket_ssencryption skip_bucket_versioning";

pub fn files(templates: &Environment, settings: &Settings, units: &[Unit]) -> Result<Vec<File>, Error> {
    let (scheme, address) = settings.consul_endpoint.as_ref().map(|endpoint| endpoint.split()).unwrap_or_default();
    let state_path = settings.consul_path.trim_matches('/');
    let (backend, config) = settings.state.as_ref().map_or(("consul", None), |it| (&it.backend, Some(config(it))));
    let (guard, in_bucket) = (settings.guard, IN_A_BUCKET.contains(&backend));
    let root = templates.get_template("root")?.render(
        context! { header => header::line("config"), backend, config, state_path, scheme, address, guard, in_bucket },
    )?;
    let mut files = vec![File { path: "environments/root.hcl".into(), text: root }];
    for unit in units {
        let catalog = (unit.netbox && !unit.is_catalog()).then(|| DcId::catalog().to_string());
        let context = context! { header => header::line(&unit.source()), unit => unit.id.to_string(), catalog };
        let text = templates.get_template("unit")?.render(context)?;
        files.push(File { path: format!("environments/{}/terragrunt.hcl", unit.id), text });
    }
    Ok(files)
}

/// The backend's arguments as an object inside a block, with Terragrunt's expressions for the placeholders.
fn config(state: &State) -> String {
    let entry = |argument: &Argument| {
        // Terraform runs in Terragrunt's cache, which people delete.
        let is_relative =
            **state.backend == *LOCAL.name && argument.name == "path" && !argument.text().starts_with('/');
        let value =
            if is_relative { Some(Expr::Text(format!("{ROOT}/{}", argument.text()))) } else { expr(&argument.value) };
        (argument.name.clone(), value)
    };
    let is_terragrunts = |name: &str| {
        IN_A_BUCKET.contains(&&**state.backend) && FOR_THE_BUCKET.split_whitespace().any(|own| own == name)
    };
    let arguments = state.arguments.iter().filter(|argument| !is_terragrunts(&argument.name));
    let object = Expr::object(arguments.map(entry)).unwrap_or(Expr::Object(Vec::new()));
    (object.to_string().replace('\n', "\n  "))
        .replace(ROOT, "${dirname(get_parent_terragrunt_dir())}")
        .replace(UNIT, "${local.unit}")
        .replace(UNIT_SLUG, r#"${replace(local.unit, "/", "-")}"#)
}

fn expr(value: &Value) -> Option<Expr> {
    match value {
        Value::Null => None,
        Value::Bool(value) => Some(Expr::Bool(*value)),
        Value::Number(number) => Some(number.as_u64().map_or_else(|| Expr::text(number), Expr::Number)),
        Value::String(text) => Some(Expr::text(text)),
        Value::Array(items) => Some(Expr::List(items.iter().filter_map(expr).collect())),
        Value::Object(entries) => Expr::object(entries.iter().map(|(key, value)| (key, expr(value)))),
    }
}
