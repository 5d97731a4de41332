//! Where packs are kept.

use std::env;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Locations {
    /// The user's own folder. There is none for a user without a home.
    pub cache: Option<PathBuf>,
    /// Read-only folders that an administrator fills.
    pub shared: Vec<PathBuf>,
}

impl Locations {
    pub fn from_env() -> Self {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let platform_cache =
            || directories::ProjectDirs::from("", "", "azx").map(|folders| folders.cache_dir().to_owned());
        let platform_shared = match cfg!(windows) {
            true => variable("ProgramData").map(|folder| PathBuf::from(folder).join("azx")),
            false => Some(PathBuf::from("/usr/local/share/azx")),
        };
        Self {
            cache: variable("AZX_CACHE_DIR").map(PathBuf::from).or_else(platform_cache),
            shared: match variable("AZX_SHARED_DIR") {
                Some(folders) => env::split_paths(&folders).collect(),
                None => platform_shared.into_iter().collect(),
            },
        }
    }
}
