//! Files whose lines end in a carriage return alone.

use crate::kinds::{BED, api};

#[test]
fn the_message_names_the_cause() {
    for path in ["v1/types.go", "go.mod", "typekube.toml"] {
        let project = api(BED);
        project.write("typekube.toml", "# Ours.\n[lint]\n");
        project.write(path, &project.read(path).replace('\n', "\r"));
        project.run("lint").says(1, &["end in a carriage return alone", &format!("{path}:1:")]);
    }
}
