# A step with `retry` after a change of roles waits until the real server has heard of the change.
names:
  roles: /apis/rbac.authorization.k8s.io/v1/namespaces/<ns>/roles
  bindings: /apis/rbac.authorization.k8s.io/v1/namespaces/<ns>/rolebindings
  clusterRoles: /apis/rbac.authorization.k8s.io/v1/clusterroles
  clusterBindings: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  accounts: /api/v1/namespaces/<ns>/serviceaccounts
  review: /apis/authorization.k8s.io/v1/subjectaccessreviews
  localReview: /apis/authorization.k8s.io/v1/namespaces/<ns>/localsubjectaccessreviews
  selfReview: /apis/authorization.k8s.io/v1/selfsubjectaccessreviews
  rulesReview: /apis/authorization.k8s.io/v1/selfsubjectrulesreviews
  whoami: /apis/authentication.k8s.io/v1/selfsubjectreviews
  tokenReview: /apis/authentication.k8s.io/v1/tokenreviews
  asUser: {Impersonate-User: <ns>}
  binding: {metadata: {name: b}, roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: <ns>}]}
  clusterBinding: {metadata: {name: <ns>}, roleRef: {kind: ClusterRole, name: <ns>}, subjects: [{kind: User, name: <ns>}]}
  getPods: {verbs: [get], apiGroups: [""], resources: [pods]}

cases:
- name: a user without roles
  steps:
    - {request: GET <configmaps>, headers: <asUser>}
    - {request: "GET <configmaps>?watch=1", headers: <asUser>}
    - {request: "GET <configmaps>?fieldSelector=metadata.name=a", headers: <asUser>}
    - {request: GET /api/v1/watch/namespaces/<ns>/configmaps/a, headers: <asUser>}
    - {request: "GET <configmaps>/a%3Cb", headers: <asUser>}
    - {request: DELETE <configmaps>, headers: <asUser>}
    - {request: PATCH <deployments>/web/scale, headers: <asUser>, body: {}}
    - {request: GET /api/v1/namespaces/<ns>, headers: <asUser>}
    - {request: PUT /api/v1/namespaces/<ns>/finalize, headers: <asUser>, body: {}}
    - {request: GET /api/v1/nodes, headers: <asUser>}
    - {request: GET /apis/nowhere.example.com/v1/things, headers: <asUser>}
    - {request: GET /apis/policy, headers: <asUser>}
    - {request: POST /apis/policy, headers: <asUser>}
    - {request: GET /metrics, headers: <asUser>}
    - {request: GET /healthz, headers: <asUser>}
    - {request: GET /healthz, anonymous: true}
    - {request: GET /apis, anonymous: true}
    - {request: POST <whoami>, anonymous: true, body: {}}
    - {request: GET /healthz, anonymous: true, headers: {Authorization: Bearer nonsense}}

- name: a role in a namespace
  steps:
    - {request: POST <configmaps>, body: <configmap>}
    - {request: POST <deployments>, body: <deployment>}
    - {request: POST <bindings>, body: <binding>}
    - {request: GET <configmaps>/c, headers: <asUser>, retry: true}
    - request: POST <roles>
      body:
        metadata: {name: r}
        rules:
          - {verbs: [get, list], apiGroups: [""], resources: [configmaps], resourceNames: [c]}
          - {verbs: ["*"], apiGroups: ["*"], resources: ["*/scale"]}
          - {verbs: [get], apiGroups: [""], resources: [namespaces, nodes, "pods/*"]}
    - {request: GET <configmaps>/c, headers: <asUser>, retry: true}
    - {request: GET <configmaps>/d, headers: <asUser>}
    - {request: GET <configmaps>, headers: <asUser>}
    - {request: "GET <configmaps>?fieldSelector=metadata.name=c", headers: <asUser>}
    - {request: "GET <configmaps>?fieldSelector=metadata.name!=c", headers: <asUser>}
    - {request: "GET /api/v1/configmaps?fieldSelector=metadata.name=c", headers: <asUser>}
    - {request: GET /api/v1/namespaces/default/configmaps/c, headers: <asUser>}
    - {request: DELETE <configmaps>/c, headers: <asUser>}
    - {request: GET <deployments>/web/scale, headers: <asUser>}
    - {request: GET <deployments>/web, headers: <asUser>}
    - {request: GET <pods>/p/status, headers: <asUser>}
    - {request: GET /api/v1/namespaces/<ns>, headers: <asUser>}
    - {request: GET /api/v1/nodes/n, headers: <asUser>}
    - {request: POST <rulesReview>, headers: <asUser>, body: {spec: {namespace: <ns>}}, anyOrder: true}
    - {request: POST <rulesReview>, headers: <asUser>, body: {spec: {}}}
    - {request: DELETE <roles>/r}
    - {request: GET <configmaps>/c, headers: <asUser>, retry: true}
    - {request: POST <rulesReview>, headers: <asUser>, body: {spec: {namespace: <ns>}}, anyOrder: true}

- name: cluster roles and paths
  steps:
    - request: POST <clusterRoles>
      body: {metadata: {name: <ns>}, rules: [<getPods>, {verbs: [get], nonResourceURLs: ["/shed/*", /gate]}]}
    - {request: POST <bindings>, body: {$from: <clusterBinding>, subjects: [{kind: Group, name: <ns>}, {kind: ServiceAccount, name: bot}]}}
    - {request: POST <review>, body: {spec: {groups: [<ns>], resourceAttributes: {verb: get, resource: pods, namespace: <ns>}}}, retry: true}
    - {request: POST <review>, body: {spec: {groups: [<ns>], resourceAttributes: {verb: get, resource: pods}}}}
    - {request: POST <review>, body: {spec: {groups: [<ns>], nonResourceAttributes: {verb: get, path: /gate}}}}
    - {request: POST <review>, body: {spec: {user: "system:serviceaccount:<ns>:bot", resourceAttributes: {verb: get, resource: pods, namespace: <ns>}}}}
    - {request: POST <review>, body: {spec: {user: "system:serviceaccount:default:bot", resourceAttributes: {verb: get, resource: pods, namespace: <ns>}}}}
    - {request: POST <clusterBindings>, body: <clusterBinding>}
    - {request: POST <selfReview>, headers: <asUser>, body: {spec: {nonResourceAttributes: {verb: get, path: /shed/door}}}, retry: true}
    - {request: POST <selfReview>, headers: <asUser>, body: {spec: {nonResourceAttributes: {verb: get, path: /shed}}}}
    - {request: POST <selfReview>, headers: <asUser>, body: {spec: {nonResourceAttributes: {verb: get, path: /gate/post}}}}
    - {request: POST <selfReview>, headers: <asUser>, body: {spec: {resourceAttributes: {verb: "*", resource: pods}}}}
    - {request: POST <selfReview>, body: {spec: {resourceAttributes: {verb: "*", resource: "*", group: "*"}}}}
    - {request: POST <localReview>, body: {spec: {user: <ns>, resourceAttributes: {verb: get, resource: pods, namespace: <ns>}}}}

- name: reviews that make no sense
  steps:
    - {request: POST <review>, body: {}}
    - {request: POST <review>, body: {spec: {user: a, resourceAttributes: {}, nonResourceAttributes: {path: /a}}}}
    - {request: POST <review>, body: {metadata: {name: a}, spec: {user: a, resourceAttributes: {}}}, ownWords: true}
    - {request: POST <review>, body: {spec: {user: a, resourceAttributes: {}, bogus: 1}}}
    - {request: POST <review>, body: {spec: {user: 7}}}
    - {request: POST <selfReview>, body: {}}
    - {request: POST <localReview>, body: {spec: {user: a, resourceAttributes: {namespace: other}}}}
    - {request: POST <localReview>, body: {spec: {user: a, nonResourceAttributes: {}}}}
    - {request: POST /apis/authorization.k8s.io/v1/namespaces/nowhere/localsubjectaccessreviews, body: {spec: {user: a, resourceAttributes: {namespace: nowhere}}}}
    - {request: POST <tokenReview>, body: {}}
    - {request: POST <tokenReview>, body: {spec: {token: nonsense}}}
    - {request: GET <review>}

- name: impersonation
  steps:
    - {request: POST <whoami>, body: {}}
    - {request: POST <whoami>, body: {}, headers: {Impersonate-User: a, Impersonate-Group: g, Impersonate-Uid: "7", Impersonate-Extra-Example.com%2fScope: s}}
    - {request: POST <whoami>, body: {}, headers: {Impersonate-User: "system:serviceaccount:<ns>:bot"}}
    - {request: POST <whoami>, body: {}, headers: {Impersonate-User: "system:serviceaccount:<ns>:bot", Impersonate-Group: g}}
    - {request: POST <whoami>, body: {}, headers: {Impersonate-User: "system:anonymous"}}
    - {request: GET /healthz, anonymous: true, headers: {Impersonate-User: admin}}
    - {request: POST <accounts>, body: {metadata: {name: bot}}}
    - {request: POST <accounts>/bot/token, body: {}, save: bot}
    - request: POST <clusterRoles>
      body: {metadata: {name: <ns>}, rules: [{verbs: [impersonate], apiGroups: [""], resources: [users, groups], resourceNames: [a]}]}
    - {request: POST <clusterBindings>, body: {$from: <clusterBinding>, subjects: [{kind: ServiceAccount, namespace: <ns>, name: bot}]}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: &bot {Authorization: Bearer <bot.status.token>, Impersonate-User: a}, retry: true}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-User: b}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-Group: a}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-Group: "system:masters"}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-Uid: a}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-Extra-Scope: a}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {$from: *bot, Impersonate-User: "system:serviceaccount:default:a"}}

- name: tokens
  steps:
    - {request: POST <accounts>/bot/token, body: {}}
    - {request: POST <accounts>, body: {metadata: {name: bot}}}
    - {request: POST <accounts>/bot/token, body: {spec: {expirationSeconds: 599}}}
    - {request: POST <accounts>/bot/token, body: {metadata: {name: other}}}
    - {request: "POST <accounts>/bot/token?dryRun=All", body: {}}
    - {request: POST <accounts>/bot/token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: ConfigMap, name: c}}}}
    - {request: POST <accounts>/bot/token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Secret, name: s}}}}
    - {request: POST <accounts>/bot/token, body: {spec: {audiences: [vault, shed], expirationSeconds: 600}}, save: vault}
    - {request: POST <tokenReview>, body: {spec: {token: <vault.status.token>, audiences: [shed, gate]}}, retry: true}
    - {request: POST <tokenReview>, body: {spec: {token: <vault.status.token>}}}
    - {request: GET /healthz, anonymous: true, headers: {Authorization: Bearer <vault.status.token>}}
    - {request: POST <accounts>/bot/token, body: {}, save: plain}
    - {request: POST <tokenReview>, body: {spec: {token: <plain.status.token>}}}
    - {request: POST <whoami>, body: {}, anonymous: true, headers: {Authorization: Bearer <plain.status.token>}}
    - {request: GET <pods>, anonymous: true, headers: {Authorization: Bearer <plain.status.token>}}
    - {request: GET /healthz, anonymous: true, headers: {Authorization: Bearer <plain.status.token>A}}
    - {request: POST <pods>, body: {metadata: {name: p}, spec: {serviceAccountName: bot, nodeName: shed, containers: [{name: c, image: i}]}}}
    - {request: POST <accounts>/bot/token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: p, uid: other}}}}
    - {request: POST <accounts>/bot/token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Pod, name: p}}}, save: ofPod}
    - {request: POST <tokenReview>, body: {spec: {token: <ofPod.status.token>}}}
    - {request: POST <secrets>, body: {metadata: {name: s}}}
    - {request: POST <accounts>/bot/token, body: {spec: {boundObjectRef: {apiVersion: v1, kind: Secret, name: s}}}, save: ofSecret}
    - {request: DELETE <secrets>/s}
    - {request: POST <tokenReview>, body: {spec: {token: <ofSecret.status.token>}}}

- name: escalation
  steps:
    - {request: POST <clusterRoles>, body: {metadata: {name: view}}}
    - {request: POST <roles>, body: {metadata: {name: secrets}, rules: [{$from: <getPods>, resources: [secrets]}]}}
    - {request: POST <roles>, body: {metadata: {name: lent}, rules: [{$from: <getPods>, resources: [nodes]}]}}
    - request: POST <clusterRoles>
      body:
        metadata: {name: <ns>}
        rules:
          - <getPods>
          - {verbs: [create, patch], apiGroups: [rbac.authorization.k8s.io], resources: ["*"]}
          - {verbs: [bind, escalate], apiGroups: [rbac.authorization.k8s.io], resources: [roles], resourceNames: [lent]}
          - {verbs: [update, patch], apiGroups: [""], resources: [configmaps, limitranges]}
    - {request: POST <clusterBindings>, body: <clusterBinding>}
    - {request: GET <pods>/p, headers: <asUser>, retry: true}
    - {request: POST <roles>, headers: <asUser>, body: {metadata: {name: r}, rules: [<getPods>]}}
    - request: POST <clusterRoles>
      headers: <asUser>
      body:
        metadata: {name: greedy}
        rules:
          - {verbs: [get, list, "*"], apiGroups: ["", apps], resources: [pods, pods/log], resourceNames: [a, b]}
          - {verbs: [get, post], nonResourceURLs: [/version, "/api*"]}
    - {request: POST <clusterRoles>, headers: <asUser>, body: {metadata: {name: greedy}, aggregationRule: {clusterRoleSelectors: [{}]}}}
    - {request: PATCH <roles>/r, headers: <asUser>, body: {rules: [{$from: <getPods>, verbs: [delete]}]}}
    - {request: PATCH <roles>/lent, headers: <asUser>, body: {rules: [{$from: <getPods>, verbs: [delete]}]}}
    - {request: PATCH <roles>/secrets, headers: <asUser>, body: {metadata: {finalizers: [example.com/hold]}}}
    - {request: PATCH <roles>/secrets, headers: <asUser>, body: {metadata: {labels: {a: b}}}}
    - {request: "POST <bindings>?dryRun=All", headers: <asUser>, body: <binding>, retry: true}
    - {request: POST <bindings>, headers: <asUser>, body: {$from: <binding>, roleRef: {name: secrets}}}
    - {request: POST <bindings>, headers: <asUser>, body: {$from: <binding>, roleRef: {name: missing}}}
    - {request: "POST <bindings>?dryRun=All", headers: <asUser>, body: {$from: <binding>, roleRef: {name: lent}}}
    - {request: POST <clusterBindings>, headers: <asUser>, body: {$from: <binding>, roleRef: {kind: ClusterRole, name: cluster-admin}}}
    - {request: PUT /api/v1/namespaces/<ns>/limitranges/l, headers: <asUser>, body: {metadata: {name: l}}}
    - {request: "PATCH <configmaps>/c?fieldManager=m", headers: {$from: <apply>, Impersonate-User: <ns>}, body: <configmap>}

- name: roles and bindings that are invalid
  steps:
    - {request: POST <roles>, body: {metadata: {name: r}, rules: [{}, {verbs: [get], resources: [pods], nonResourceURLs: [/a]}]}}
    - {request: POST <clusterRoles>, body: {metadata: {name: r}, aggregationRule: {}}}
    - request: POST <clusterRoles>
      body:
        metadata: {name: r}
        aggregationRule:
          clusterRoleSelectors:
            - matchExpressions: [{key: a, operator: In}, {key: a, operator: Exists, values: ["-"]}, {key: "-", operator: Near}]
    - {request: POST <bindings>, body: {metadata: {name: b}, roleRef: {apiGroup: a, kind: Hat, name: a/b}, subjects: [{kind: Cat}]}}
    - request: POST <clusterBindings>
      body: {$from: <binding>, subjects: [{kind: ServiceAccount, name: A, apiGroup: a}, {kind: User, apiGroup: a}]}
