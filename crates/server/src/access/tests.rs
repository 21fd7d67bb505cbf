use rcgen::{KeyPair, PKCS_ECDSA_P256_SHA256, PKCS_ECDSA_P384_SHA384};
use serde_json::{Value, json};

use super::*;
use crate::registry::standard;
use crate::store::Store;

fn user(name: &str) -> User {
    User { name: name.into(), ..User::default() }.known()
}

/// Each of `roles` is a cluster role, and `kim` is bound to `bound` in the namespace `shed`.
fn authorizer(bound: &str, roles: &[Value]) -> Authorizer {
    let cache = Store::in_memory().cache;
    roles.iter().for_each(|role| standard::presume(&cache, CLUSTER_ROLES, role.clone()));
    let binding = json!({
        "metadata": { "name": "b", "namespace": "shed" },
        "roleRef": { "kind": "ClusterRole", "name": bound },
        "subjects": [{ "kind": "User", "name": "kim" }],
    });
    standard::presume(&cache, BINDINGS, binding);
    Authorizer::new(&cache, Mode::Rbac)
}

fn may(authorizer: &Authorizer, verb: &str, resource: &str, namespace: &str) -> bool {
    let question = Question { verb, resource, namespace, ..Question::default() };
    authorizer.decide(&user("kim"), &question).is_allowed
}

#[test]
fn a_role_takes_in_those_that_are_labelled_for_it_at_any_depth() {
    let beds = [json!({
        "metadata": { "name": "beds", "labels": { "rbac.authorization.k8s.io/aggregate-to-view": "true" } },
        "rules": [{ "verbs": ["get"], "apiGroups": [""], "resources": ["beds"] }],
    })];
    let (viewer, admin) = (authorizer("view", &beds), authorizer("admin", &beds));
    assert!(may(&viewer, "get", "beds", "shed") && may(&admin, "get", "beds", "shed"));
    assert!(!may(&viewer, "get", "secrets", "shed") && may(&admin, "get", "secrets", "shed"));
    assert!(!may(&admin, "get", "beds", "she") && !may(&admin, "get", "beds", ""));
}

#[test]
fn roles_that_take_each_other_in_add_nothing() {
    let ring = |name| {
        let selectors = json!([{ "matchLabels": { "ring": "yes" } }]);
        let metadata = json!({ "name": name, "labels": { "ring": "yes" } });
        json!({ "metadata": metadata, "aggregationRule": { "clusterRoleSelectors": selectors } })
    };
    assert!(!may(&authorizer("a", &[ring("a"), ring("b")]), "get", "pods", "shed"));
}

#[test]
fn a_rule_allows_each_of_its_own_permissions() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..500 {
        let mut some = |words: &[&str]| -> Vec<String> {
            words.iter().filter(|_| random.bool()).map(|word| word.to_string()).collect()
        };
        let rule = rule::Rule {
            verbs: some(&["*", "get", "bind"]),
            api_groups: some(&["*", "", "apps"]),
            resources: some(&["*", "pods", "pods/log", "*/scale", "pods/*"]),
            resource_names: some(&["a", "*"]),
            paths: some(&["*", "/a", "/a/*"]),
        };
        assert!(rule.permissions().all(|permission| rule.allows(&permission)), "{rule:?}");
        assert!(rule.permissions().count() <= rule.breadth());
    }
}

#[test]
fn a_token_is_good_only_for_its_own_key_and_text() {
    for algorithm in [&PKCS_ECDSA_P256_SHA256, &PKCS_ECDSA_P384_SHA384] {
        let pem = || KeyPair::generate_for(algorithm).unwrap().serialize_pem();
        let [key, other] = [pem(), pem()].map(|pem| SigningKey::from_pem(&pem).unwrap());
        let token = key.sign(b"{}").unwrap();
        assert_eq!(key.verify(&token).unwrap(), b"{}");
        assert_eq!(other.verify(&token), None);
        assert_eq!(key.verify(&token.replacen(".e30.", ".W10.", 1)), None);
        assert_eq!(key.verify(&token[..=token.rfind('.').unwrap()]), None);
    }
}

#[test]
fn a_token_ends_with_its_time_and_with_its_account() {
    let key = SigningKey::from_pem(&KeyPair::generate().unwrap().serialize_pem()).unwrap();
    let issuer = Issuer { name: "us".into(), audiences: vec!["us".into()], key };
    let cache = Store::in_memory().cache;
    let account = json!({ "metadata": { "name": "bot", "namespace": "shed" } });
    standard::presume(&cache, "serviceaccounts", account);
    let stored = cache.all("serviceaccounts", "").records[0].1.object.decode(1).unwrap();
    let holder = |uid: &str, expiry| {
        let account = Bond { name: "bot".into(), uid: uid.into() };
        let claims = Claims { namespace: "shed".into(), account, ..Claims::default() };
        let token = issuer.issue(claims, issuer.audiences.clone(), expiry).unwrap();
        issuer.holder(&token, &issuer.audiences, &cache).unwrap().map(|(user, _)| user.name)
    };
    let (uid, never) = (stored["metadata"]["uid"].as_str().unwrap(), jiff::Timestamp::MAX);
    assert_eq!(holder(uid, never).unwrap(), "system:serviceaccount:shed:bot");
    assert!(holder(uid, jiff::Timestamp::UNIX_EPOCH).unwrap_err().contains("expired"));
    assert!(holder("an-earlier-bot", never).unwrap_err().contains("invalidated"));
}
