//! Patterns and imports, on small trees of modules.

use super::*;

/// A folder with the given files. Its `cache` subfolder is the module cache.
struct Tree(tempfile::TempDir);

impl Tree {
    fn new(files: &[(&str, &str)]) -> Self {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, if text.is_empty() { "package p" } else { text }).unwrap();
        }
        Self(root)
    }

    fn loader(&self, dir: &str, variables: &[(&str, &str)]) -> Loader {
        let cache = ("GOMODCACHE".into(), self.0.path().join("cache").to_str().unwrap().into());
        let environment =
            variables.iter().map(|&(k, v)| (k.into(), v.into())).chain([cache]).collect();
        Loader::with_environment(&walk::normalize(&self.0.path().join(dir)), None, environment)
    }

    /// Each match as `import path in folder`.
    fn find(&self, dir: &str, variables: &[(&str, &str)], pattern: &str) -> Vec<String> {
        let loader = self.loader(dir, variables);
        loader.find(&[pattern]).unwrap().iter().map(|found| self.describe(found.package)).collect()
    }

    fn describe(&self, package: &Package) -> String {
        let dir = package.dir().strip_prefix(self.0.path()).unwrap();
        format!("{} in {}", package.import_path(), dir.display())
    }
}

#[test]
fn a_wildcard_stops_where_go_stops() {
    let tree = Tree::new(&[
        ("m/go.mod", "module a.io/m\nignore ./web\nignore gen"),
        ("m/a.go", ""),
        ("m/api/v1/a.go", ""),
        ("m/api/gen/a.go", ""),
        ("m/api/web/a.go", ""),
        ("m/web/a.go", ""),
        ("m/nested/go.mod", "module a.io/nested"),
        ("m/nested/v1/a.go", ""),
        ("m/vendor/b.io/b/a.go", ""),
        ("m/testdata/a.go", ""),
        ("m/_old/a.go", ""),
        ("m/.git/a.go", ""),
    ]);
    let all = ["a.io/m in m", "a.io/m/api/v1 in m/api/v1", "a.io/m/api/web in m/api/web"];
    assert_eq!(tree.find("m", &[], "./..."), all);
    assert_eq!(tree.find("m/api", &[], "a.io/m/..."), all);
    assert_eq!(tree.find("m/web", &[], "../.../v1"), all[1..2]);
    assert_eq!(tree.find("m", &[], "./nested/..."), ["a.io/nested/v1 in m/nested/v1"]);
}

#[test]
fn go_mod_chooses_versions_and_replacements() {
    let tree = Tree::new(&[
        (
            "m/go.mod",
            "module a.io/m\ngo 1.26\nrequire (\nb.io/Big v1.0.0\nb.io/Big/sub v1.1.0\nc.io/c v1.0.0\n\
             d.io/d v1.0.0\n)\nreplace c.io/c => ../fork\nreplace d.io/d => ../fork\n\
             replace d.io/d v1.0.0 => e.io/e v2.0.0\nreplace b.io/Big v0.1.0 => ../fork",
        ),
        ("cache/b.io/!big@v1.0.0/x/a.go", ""),
        ("cache/b.io/!big@v2.0.0/x/a.go", ""),
        ("cache/b.io/!big/sub@v1.1.0/a.go", ""),
        ("cache/e.io/e@v2.0.0/a.go", ""),
        ("fork/a.go", ""),
    ]);
    assert_eq!(
        tree.find("m", &[], "b.io/Big/..."),
        ["b.io/Big/sub in cache/b.io/!big/sub@v1.1.0", "b.io/Big/x in cache/b.io/!big@v1.0.0/x"]
    );
    assert_eq!(tree.find("m", &[], "c.io/c"), ["c.io/c in fork"]);
    assert_eq!(tree.find("m", &[], "d.io/d"), ["d.io/d in cache/e.io/e@v2.0.0"]);
}

#[test]
fn a_version_brings_its_own_requirements() {
    let tree = Tree::new(&[
        ("m/go.mod", "module a.io/m\ngo 1.26\nrequire c.io/c v2.0.0"),
        (
            "cache/b.io/b@v1.0.0/go.mod",
            "module b.io/b\ngo 1.26\nrequire c.io/c v1.0.0\nreplace c.io/c => ../c",
        ),
        ("cache/b.io/b@v1.0.0/x/v1/a.go", ""),
        ("cache/c.io/c@v1.0.0/a.go", ""),
    ]);
    let loader = tree.loader("m", &[]);
    for pattern in ["b.io/b/x/v1@v1.0.0", "b.io/b/...@v1.0.0"] {
        let package = loader.find(&[pattern]).unwrap()[0].package;
        assert!(package.in_module_cache());
        assert_eq!(
            tree.describe(loader.import(package, "c.io/c").unwrap()),
            "c.io/c in cache/c.io/c@v1.0.0"
        );
    }
}

#[test]
fn an_old_go_mod_gets_the_versions_that_its_dependencies_need() {
    let tree = Tree::new(&[
        ("m/go.mod", "module a.io/m\ngo 1.16\nrequire b.io/b v1.0.0\nrequire c.io/c v1.2.0"),
        ("cache/cache/download/b.io/b/@v/v1.0.0.mod", "module b.io/b\nrequire c.io/c v1.10.0"),
        ("cache/c.io/c@v1.10.0/a.go", ""),
    ]);
    assert_eq!(tree.find("m", &[], "c.io/c"), ["c.io/c in cache/c.io/c@v1.10.0"]);
}

#[test]
fn go_work_joins_modules_and_takes_the_newest_requirement() {
    let tree = Tree::new(&[
        ("w/go.work", "go 1.26\nuse (\n./a\n./b\n)"),
        ("w/a/go.mod", "module a.io/a\ngo 1.26\nrequire a.io/b v1.0.0\nrequire c.io/c v1.0.0"),
        ("w/a/a.go", ""),
        ("w/b/go.mod", "module a.io/b\ngo 1.26\nrequire c.io/c v1.1.0"),
        ("w/b/a.go", ""),
        ("cache/c.io/c@v1.0.0/a.go", ""),
        ("cache/c.io/c@v1.1.0/a.go", ""),
    ]);
    assert_eq!(tree.find("w", &[], "./..."), ["a.io/a in w/a", "a.io/b in w/b"]);
    assert_eq!(tree.find("w/a", &[], "a.io/b"), ["a.io/b in w/b"]);
    assert_eq!(tree.find("w/a", &[], "c.io/c"), ["c.io/c in cache/c.io/c@v1.1.0"]);
    assert_eq!(tree.find("w/a", &[("GOWORK", "off")], "c.io/c"), ["c.io/c in cache/c.io/c@v1.0.0"]);
}

#[test]
fn vendor_wins_unless_goflags_says_otherwise() {
    let tree = Tree::new(&[
        ("m/go.mod", "module a.io/m\ngo 1.26\nrequire b.io/b v1.0.0"),
        ("m/vendor/modules.txt", "# b.io/b v1.0.0"),
        ("m/vendor/b.io/b/x/a.go", ""),
        ("cache/b.io/b@v1.0.0/x/a.go", ""),
    ]);
    for pattern in ["b.io/b/x", "b.io/b/...", "./vendor/b.io/b/x"] {
        assert_eq!(tree.find("m", &[], pattern), ["b.io/b/x in m/vendor/b.io/b/x"]);
    }
    let found = tree.find("m", &[("GOFLAGS", "-mod=mod")], "b.io/b/x");
    assert_eq!(found, ["b.io/b/x in cache/b.io/b@v1.0.0/x"]);
}

#[test]
fn vendor_counts_only_in_the_mode_that_it_was_made_for() {
    for (list, with_work, without) in
        [("# b", "cache", "m/vendor"), ("## workspace", "m/vendor", "cache")]
    {
        let tree = Tree::new(&[
            ("m/go.work", "go 1.26\nuse ."),
            ("m/go.mod", "module a.io/m\ngo 1.26\nrequire b.io/b v1.0.0"),
            ("m/vendor/modules.txt", list),
            ("m/vendor/b.io/b/a.go", ""),
            ("cache/b.io/b@v1.0.0/a.go", ""),
        ]);
        assert!(tree.find("m", &[], "b.io/b")[0].contains(with_work));
        assert!(tree.find("m", &[("GOWORK", "off")], "b.io/b")[0].contains(without));
    }
}

#[test]
fn dots_in_the_current_folder_are_no_wildcard() {
    let tree = Tree::new(&[("a...b/go.mod", "module a.io/m"), ("a...b/v1/a.go", "")]);
    for pattern in ["./v1", "./..."] {
        assert_eq!(tree.find("a...b", &[], pattern), ["a.io/m/v1 in a...b/v1"]);
    }
}

#[test]
fn a_replacement_that_is_not_there_is_named() {
    let go_mod = "module a.io/m\ngo 1.26\nrequire b.io/b v1.0.0\nreplace b.io/b => ../gone";
    let tree = Tree::new(&[("m/go.mod", go_mod)]);
    for pattern in ["b.io/b", "b.io/b/..."] {
        let error = tree.loader("m", &[]).find(&[pattern]).err().unwrap();
        assert!(error.message.ends_with("gone, which is no folder"), "{error}");
    }
}

#[test]
fn files_that_no_build_compiles_are_not_parsed() {
    let tree = Tree::new(&[
        ("m/a.go", ""),
        ("m/a_test.go", "broken"),
        ("m/a_plan9.go", "broken"),
        ("m/template.go", "//go:build ignore\n\n{{broken}}"),
    ]);
    let loader = tree.loader("m", &[]);
    let files = loader.find(&["."]).unwrap()[0].package.files().unwrap();
    assert_eq!(files.iter().map(|file| file.name()).collect::<Vec<_>>(), ["a.go"]);
}

#[test]
fn a_pattern_that_matches_nothing_says_what_to_write() {
    let tree = Tree::new(&[("m/go.mod", "module a.io/m\ngo 1.26"), ("m/api/v1/a.go", "")]);
    let help =
        |pattern| tree.loader("m", &[]).find(&[pattern]).err().unwrap().help.unwrap().into_string();
    assert_eq!(help("api/v1"), "for the folder, write `./api/v1`");
    assert_eq!(help("./api"), "for the packages below it, write `./api/...`");
    assert_eq!(help("./api/v1/a.go"), "name the folder that holds the file");
    assert_eq!(help("./api/v1@v1.0.0"), "only an import path takes `@version`");
    assert_eq!(help("b.io/b"), "go.mod requires no module that holds it; run `go get b.io/b`");
}
