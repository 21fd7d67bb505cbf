use typekube_model::markers::{Definition, Family};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/markers.md");
const FAMILIES: [(Family, &str); 6] = [
    (Family::Crd, "Custom kinds"),
    (Family::FeatureGate, "Feature gates"),
    (Family::Object, "Deepcopy"),
    (Family::Rbac, "Roles"),
    (Family::Webhook, "Webhooks"),
    (Family::OpenApi, "Built-in kinds"),
];

fn row(marker: &Definition) -> String {
    let targets: Vec<String> =
        marker.targets.iter().map(|target| format!("{target:?}").to_lowercase()).collect();
    let items = if marker.items_name().is_some() { ", items" } else { "" };
    format!("| `{}` | {}{items} | {} |\n", marker.usage(), targets.join(", "), marker.help)
}

/// The page's tables are made from the registry: `UPDATE=1 cargo test` writes them again.
#[test]
fn the_page_lists_the_registry() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let mut expected = page.split("\n## ").next().unwrap().to_owned();
    for (family, heading) in FAMILIES {
        expected += &format!("\n## {heading}\n\n| Marker | On | Meaning |\n|---|---|---|\n");
        expected.extend(Definition::all().iter().filter(|marker| marker.family == family).map(row));
    }
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(PAGE, &expected).unwrap();
    }
    assert_eq!(page, expected, "run `UPDATE=1 cargo test`, and then once more");
}
