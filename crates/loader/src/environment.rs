//! The go command's settings: the process's variables over those saved by `go env -w`.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Environment(FxHashMap<String, String>);

impl Environment {
    pub fn of_process() -> Self {
        let saved =
            settings_file().and_then(|path| std::fs::read_to_string(path).ok()).unwrap_or_default();
        let saved = saved.lines().filter_map(|line| line.split_once('='));
        let set = std::env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        });
        saved.map(|(name, value)| (name.to_owned(), value.to_owned())).chain(set).collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    /// The value of `-name=value` in `GOFLAGS`.
    pub fn flag(&self, name: &str) -> Option<&str> {
        let mut flags = self.get("GOFLAGS")?.split_whitespace().rev();
        flags.find_map(|flag| flag.trim_start_matches('-').strip_prefix(name)?.strip_prefix('='))
    }
}

/// A later value wins, and an empty one counts as none.
impl FromIterator<(String, String)> for Environment {
    fn from_iter<T: IntoIterator<Item = (String, String)>>(variables: T) -> Self {
        Self(variables.into_iter().filter(|(_, value)| !value.is_empty()).collect())
    }
}

fn settings_file() -> Option<PathBuf> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = variable("GOENV") {
        return (chosen.as_os_str() != "off").then_some(chosen);
    }
    let folder = match std::env::consts::OS {
        "windows" => variable("AppData"),
        "macos" => Some(std::env::home_dir()?.join("Library/Application Support")),
        _ => variable("XDG_CONFIG_HOME").or_else(|| Some(std::env::home_dir()?.join(".config"))),
    };
    Some(folder?.join("go/env"))
}
