//! Has the user's pip or uv download an sdist, without running anything in it.
//!
//! Neither has an option for that: both run `setup.py` to learn the dependencies. But both compare a
//! download with the hash that the requirement gives before they build it, and stop if it differs. So
//! azx gives a hash that no file has, and then has to get hold of the file that was turned down.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use url::Url;
use walkdir::WalkDir;

use super::NoWheel;
use super::installer::{Installer, Tool};
use super::sdk::PROJECT;
use crate::schema::Version;

const PIP_REFUSING: &str = "download --no-deps --no-binary=:all: --require-hashes --no-cache-dir -vv --dest";
const UV_REFUSING: &str = "pip install --no-deps --no-binary=:all: --require-hashes --no-cache --no-python-downloads \
                           --python-version=3.13 --color=never -v --target";
/// Given an sdist's address, uv unpacks it in its cache before it finds that it may not build it.
const UV_UNPACKING: &str = "pip install --no-deps --only-binary=pulumi-azure-native --no-require-hashes \
                            --no-python-downloads --python-version=3.13 --color=never --cache-dir=uv --target";

/// Python runs this as pip starts. It keeps pip from deleting its temporary folders, which are all
/// inside azx's own. If it is not run, the sdist is lost, and still not built.
const KEEP_DOWNLOADS: &str = "\
import os, shutil, sys
shutil.rmtree = lambda *arguments, **options: None
sys.path.remove(os.path.dirname(__file__))
this = sys.modules.pop(__name__)
try:
    import sitecustomize  # The user's own, which this one hides.
except ImportError:
    sys.modules[__name__] = this
";

/// The archive, or the folder that uv unpacked it in.
pub fn download(installer: &Installer, version: Version) -> Result<PathBuf> {
    let scratch = installer.scratch;
    let run = |arguments, requirement: String| {
        let file = scratch.join("requirement.txt");
        fs::write(&file, requirement)?;
        let mut command = installer.command(arguments);
        command.arg("--requirement").arg(file);
        if installer.tool == Tool::Pip {
            command.env("PYTHONPATH", python_path_with_hook(scratch)?);
        }
        installer.run(command, &format!("the sdist of {version}"))
    };
    let arguments = if installer.tool == Tool::Pip { PIP_REFUSING } else { UV_REFUSING };
    let mut transcript = run(arguments, format!("{PROJECT}=={version} --hash=sha256:{}", "0".repeat(64)))?;
    if !transcript.has_refused_hash() {
        return Err(installer.explain(&transcript));
    }
    let ending = format!("-{version}.tar.gz");
    let address = transcript.archives.iter().rfind(|address| address.path().ends_with(&ending)).cloned();
    if let Some(file) = address.as_ref().filter(|address| address.scheme() == "file").map(Url::to_file_path) {
        return file.or_else(|()| bail!(NoWheel::SdistLost(installer.tool)));
    }
    if let (Tool::Uv, Some(mut address)) = (installer.tool, address) {
        // uv masks the login in its log, and adds that of the index again by itself.
        let _ = address.set_username("").and(address.set_password(None));
        transcript = run(UV_UNPACKING, format!("{PROJECT} @ {address}"))?;
    }
    let is_sdist = |path: &PathBuf| path.to_string_lossy().ends_with(".tar.gz") || path.join("PKG-INFO").is_file();
    let kept = WalkDir::new(scratch).into_iter().flatten().map(walkdir::DirEntry::into_path).find(is_sdist);
    match kept {
        Some(kept) => Ok(kept),
        None if transcript.has_refused_hash() => bail!(NoWheel::SdistLost(installer.tool)),
        None => Err(installer.explain(&transcript)),
    }
}

fn python_path_with_hook(scratch: &Path) -> Result<std::ffi::OsString> {
    let folder = scratch.join("hook");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("sitecustomize.py"), KEEP_DOWNLOADS)?;
    let own = crate::store::variable("PYTHONPATH");
    Ok(std::env::join_paths([folder].into_iter().chain(own.iter().flat_map(std::env::split_paths)))?)
}
