//! The plural as Kubernetes' generated clients spell it, by a few endings alone.

/// The resource name of a built-in kind, given in lower case.
pub fn client_plural(singular: &str) -> String {
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| singular.ends_with(ending));
    let replaced =
        |ending: &str, by: &str| format!("{}{by}", &singular[..singular.len() - ending.len()]);
    match () {
        _ if singular.len() < 2 => singular.to_owned(),
        _ if ends_in(&["s", "x", "z", "ch", "sh"]) => replaced("", "es"),
        _ if ends_in(&["y"]) && !ends_in(&["ay", "ey", "iy", "oy", "uy"]) => replaced("y", "ies"),
        _ if ends_in(&["fe"]) => replaced("fe", "ves"),
        _ if ends_in(&["f"]) => replaced("f", "ves"),
        _ => replaced("", "s"),
    }
}

#[cfg(test)]
mod tests {
    use super::client_plural;

    #[test]
    fn plurals_follow_the_last_letters() {
        assert_eq!(
            ["bed", "grass", "box", "bush", "lily", "tray", "leaf", "knife"].map(client_plural),
            ["beds", "grasses", "boxes", "bushes", "lilies", "trays", "leaves", "knives"]
        );
    }
}
