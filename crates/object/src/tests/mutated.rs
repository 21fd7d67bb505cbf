use serde_json::json;

use super::{bed, beds};

#[test]
fn what_a_webhook_adds_is_pruned_and_defaulted() {
    let beds = beds("size: {type: integer}, soil: {type: string, default: loam}");
    let patched = bed(json!({ "size": 2.0, "gnome": true }));
    let accepted = beds.accept_mutated(patched, &bed(json!({})), &mut Vec::new()).unwrap();
    assert_eq!(accepted["spec"], json!({ "size": 2, "soil": "loam" }));
}

#[test]
fn a_webhook_that_leaves_no_such_object_is_at_fault() {
    let (beds, before) = (beds("size: {type: integer}"), bed(json!({})));
    let hose = json!({ "apiVersion": "garden.test/v1", "kind": "Hose" });
    for patched in [json!(7), json!(null), json!([]), hose] {
        assert_eq!(beds.accept_mutated(patched, &before, &mut Vec::new()).unwrap_err().code, 500);
    }
}

#[test]
fn owners_that_a_webhook_spoils_are_put_back() {
    let (mut before, mut patched, mut warnings) = (bed(json!({})), bed(json!({})), Vec::new());
    before["metadata"]["managedFields"] = json!([{ "manager": "kim", "operation": "Update" }]);
    patched["metadata"]["managedFields"] = json!([{ "operation": "Weed" }]);
    let accepted = beds("size: {type: integer}").accept_mutated(patched, &before, &mut warnings);
    assert_eq!(accepted.unwrap()["metadata"], before["metadata"]);
    assert_eq!(warnings.len(), 1);
}
