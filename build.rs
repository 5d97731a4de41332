//! Builds the packs in the folder that `AZX_BUILT_IN_PACKS` names into the binary, with their notices.
//! `packaging/build-packs.sh` makes such a folder. Without the variable there are none.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

const VARIABLE: &str = "AZX_BUILT_IN_PACKS";
const NOTICES: &str = "NOTICES.txt";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    println!("cargo::rerun-if-env-changed={VARIABLE}");
    let Err(error) = generate() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn generate() -> Result<()> {
    let (packs, notices) = match env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        None => Default::default(),
        Some(folder) => read(Path::new(&folder)).map_err(|cause| {
            format!("{VARIABLE} names {}, but {cause}; packaging/build-packs.sh makes such a folder", folder.display())
        })?,
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let includes: Vec<_> = packs.iter().map(|pack| format!("include_bytes!({pack:?})")).collect();
    fs::write(out.join("packs.rs"), format!("&[{}]", includes.join(", ")))?;
    Ok(fs::write(out.join("notices.txt"), notices)?)
}

/// The paths of the packs, and the text of the notices.
fn read(folder: &Path) -> Result<(Vec<PathBuf>, String)> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let entries = fs::read_dir(std::path::absolute(folder)?).map_err(|error| format!("it cannot be read: {error}"))?;
    let mut packs = Vec::new();
    for entry in entries {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "azx") {
            if !fs::read(&path)?.starts_with(b"AZXPACK\n") {
                return Err(format!("{} is not a pack", path.display()).into());
            }
            packs.push(path);
        }
    }
    packs.sort();
    if packs.is_empty() {
        return Err("it has no file that ends in .azx".into());
    }
    let notices = fs::read_to_string(folder.join(NOTICES)).unwrap_or_default();
    if notices.trim().is_empty() {
        return Err(format!("it has no {NOTICES} in UTF-8 with the licences of the packs' text").into());
    }
    Ok((packs, notices.trim_start_matches('\u{feff}').replace("\r\n", "\n")))
}
