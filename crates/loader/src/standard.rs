//! The standard library. What APIs commonly use of it is declared here too, so that Go is not needed.

use std::path::PathBuf;

use typekube_syntax::Diagnostic;

use crate::Embedded;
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

const DECLARED: [Embedded; 2] = [
    Embedded { import_path: "time", files: &[("types.go", TIME)] },
    Embedded { import_path: "encoding/json", files: &[("types.go", JSON)] },
];

/// A package of the standard library. The installed one comes first, since its comments can end up
/// in a description.
pub fn locate(import_path: &str, environment: &Environment) -> Result<Folder, Diagnostic> {
    let missing = |help: &str| {
        Diagnostic::error("missing-package", format!("cannot find package {import_path}"))
            .help(help)
    };
    match installed_source(environment) {
        Some(source) => (Tree::new("", source).package(import_path)?)
            .ok_or_else(|| missing("it is not in the standard library, nor in a module of go.mod")),
        None => (DECLARED.iter().find(|source| source.import_path == import_path))
            .map(Folder::embedded)
            .ok_or_else(|| missing("install Go, or set GOROOT to what `go env GOROOT` prints")),
    }
}

/// GOROOT's `src`. Without that variable, it lies beside the `bin` of the go command on the path.
fn installed_source(environment: &Environment) -> Option<PathBuf> {
    let command = format!("go{}", std::env::consts::EXE_SUFFIX);
    let root = environment.get("GOROOT").map(PathBuf::from).or_else(|| {
        let mut dirs = std::env::split_paths(environment.get("PATH")?);
        let go = dirs.find_map(|dir| dir.join(&command).canonicalize().ok())?;
        go.ancestors().nth(2).map(PathBuf::from)
    });
    root.map(|root| root.join("src")).filter(|source| source.join("time").is_dir())
}
