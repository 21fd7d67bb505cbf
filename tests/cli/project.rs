//! A scratch Go module to run the command in.

use std::fs;
use std::path::PathBuf;

pub struct Project(tempfile::TempDir);

/// How a run ended.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// The module `example.com/garden`, with these files.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("go.mod", "module example.com/garden\n\ngo 1.26\n");
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    /// The same, with the stand-in for k8s.io/apimachinery that lies beside these tests.
    pub fn with_apimachinery(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/apimachinery");
        let lines = format!(
            "require k8s.io/apimachinery v0.0.0\nreplace k8s.io/apimachinery => {folder:?}\n"
        );
        project.write("go.mod", &(project.read("go.mod") + &lines));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// The command, cut off from this machine's Go: `.cache` is its module cache.
    pub fn command(&self) -> assert_cmd::Command {
        self.process().into()
    }

    /// The same, for a run that goes on in the background.
    pub fn process(&self) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_typekube"));
        command.current_dir(self.0.path()).env_clear().env("PATH", "").env("GOENV", "off");
        command.env("GOMODCACHE", self.0.path().canonicalize().unwrap().join(".cache"));
        command
    }

    /// Runs the command with arguments separated by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.command().args(arguments.split(' ')))
    }

    /// Runs a command that must succeed without a warning, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!((run.code, run.stderr.as_str()), (0, ""));
        run.stdout
    }
}

impl Run {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Asserts the exit code, and that each of `parts` is on standard error.
    #[track_caller]
    pub fn says(&self, code: i32, parts: &[&str]) {
        assert_eq!(self.code, code, "{}", self.stderr);
        parts.iter().for_each(|part| {
            assert!(self.stderr.contains(part), "no `{part}` in:\n{}", self.stderr)
        });
    }
}
