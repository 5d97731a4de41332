//! The file that `pulumi import --file` reads.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

/// It replaces only an earlier import file, so a slip cannot overwrite the template.
pub fn write(path: &Path, resources: &[Value]) -> Result<()> {
    let label = path.display();
    if path.is_file() {
        let before = fs::read(path).with_context(|| format!("cannot read {label}"))?;
        ensure!(before.is_empty() || is_import_file(&before), "{label} exists and is not an import file; name another");
    }
    let json = serde_json::to_string_pretty(&json!({"resources": resources}))?;
    fs::write(path, json + "\n").with_context(|| format!("cannot write {label}"))
}

fn is_import_file(bytes: &[u8]) -> bool {
    let json: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let is_ours = |resource: &Value| resource["type"].as_str().is_some_and(|ty| ty.starts_with("azure-native:"));
    json["resources"].as_array().is_some_and(|resources| resources.iter().all(is_ours))
}
