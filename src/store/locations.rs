//! Where packs are kept.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use directories::ProjectDirs;

/// The folders that a [`Store`](super::Store) reads, besides the built-in atlas.
#[derive(Clone, Debug, Default)]
pub struct Locations {
    /// The user's own folder. There is none for a user without a home.
    pub cache: Option<PathBuf>,
    /// Read-only folders that an administrator fills.
    pub shared: Vec<PathBuf>,
}

impl Locations {
    /// The user's folder is the platform's folder for data, not for caches: a pack that was carried
    /// to a machine without a network cannot be fetched again after a cleaner has removed it.
    pub fn from_env() -> Self {
        let platform_data = || platform_folders().map(|folders| folders.data_local_dir().to_owned());
        let platform_shared = if cfg!(windows) {
            variable("ProgramData").map(|folder| PathBuf::from(folder).join("azx"))
        } else {
            Some(PathBuf::from("/usr/local/share/azx"))
        };
        Self {
            cache: variable("AZX_CACHE_DIR").map(PathBuf::from).or_else(platform_data),
            shared: match variable("AZX_SHARED_DIR") {
                Some(folders) => env::split_paths(&folders).collect(),
                None => platform_shared.into_iter().collect(),
            },
        }
    }

    /// Where azx 0.1 kept the user's packs by default. It counts only beside today's default.
    pub(super) fn former_cache(&self) -> Option<PathBuf> {
        if variable("AZX_CACHE_DIR").is_some() {
            return None;
        }
        let folders = platform_folders()?;
        (self.cache.as_deref()? == folders.data_local_dir()).then(|| folders.cache_dir().to_owned())
    }
}

/// An environment variable, unless it is empty.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn platform_folders() -> Option<ProjectDirs> {
    ProjectDirs::from("", "", "azx")
}
