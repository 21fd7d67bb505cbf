//! The standard library. What APIs commonly use of it is declared here, so that Go is not needed.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use typekube_syntax::Diagnostic;

use crate::environment::Environment;
use crate::walk::{Folder, Tree};

const TIME: &str = "package time

type Time struct {
	wall uint64
	ext  int64
	loc  *Location
}

func (Time) MarshalJSON() ([]byte, error)
func (Time) MarshalText() ([]byte, error)
func (*Time) UnmarshalJSON([]byte) error

type (
	Duration int64
	Month    int
	Weekday  int
	Location struct{ zones []string }
	Timer    struct{ C <-chan Time }
	Ticker   struct{ C <-chan Time }
)

const (
	Nanosecond  Duration = 1
	Microsecond          = 1e3 * Nanosecond
	Millisecond          = 1e6 * Nanosecond
	Second               = 1e9 * Nanosecond
	Minute               = 60 * Second
	Hour                 = 3600 * Second
)
";

const JSON: &str = "package json

type Number string

type RawMessage []byte

func (RawMessage) MarshalJSON() ([]byte, error)
func (*RawMessage) UnmarshalJSON([]byte) error

type Marshaler interface{ MarshalJSON() ([]byte, error) }

type Unmarshaler interface{ UnmarshalJSON([]byte) error }
";

/// Our own declarations of a package, if there are any.
pub fn declarations(import_path: &str) -> Option<&'static str> {
    match import_path {
        "time" => Some(TIME),
        "encoding/json" => Some(JSON),
        _ => None,
    }
}

/// A package of the standard library: ours, or else that of the Go on this machine.
pub fn locate(import_path: &str, environment: &Environment) -> Result<Folder, Diagnostic> {
    if declarations(import_path).is_some() {
        return Ok(Folder::built_in(import_path));
    }
    let missing = |help: &str| {
        Diagnostic::error("missing-package", format!("cannot find package {import_path}"))
            .help(help)
    };
    let root = environment.get("GOROOT").map(PathBuf::from).or_else(installed_root);
    let root = root.ok_or_else(|| missing("install Go, or set GOROOT"))?;
    let folder = Tree::new("", root.join("src")).package(import_path)?;
    folder.ok_or_else(|| missing("it is not in the standard library, nor in a module of go.mod"))
}

fn installed_root() -> Option<PathBuf> {
    static ROOT: OnceLock<Option<PathBuf>> = OnceLock::new();
    let ask = || {
        let output =
            Command::new("go").args(["env", "GOROOT"]).stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    };
    ROOT.get_or_init(ask).clone()
}
