# The answers are compared, and so are the reviews that the webhooks were sent. A step with `retry`
# waits until the real server has heard of a configuration.
names:
  mutating: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
  validating: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
  tryConfigmap: <configmaps>?dryRun=All
  hoses1: /apis/example.com/v1/namespaces/<ns>/hoses
  hoses2: /apis/example.com/v2/namespaces/<ns>/hoses
  hose1: {apiVersion: example.com/v1, kind: Hose, metadata: {name: h}, spec: {length: 1}}
  hose2: {apiVersion: example.com/v2, kind: Hose, metadata: {name: h}, spec: {metres: 2}}
  anything: &anything {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"]}
  hook: &hook
    name: hook.example.com
    clientConfig: {url: <hooks>//allow/, caBundle: <ca>}
    sideEffects: None
    admissionReviewVersions: [v1]
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: <ns>}}
    rules: [*anything]

cases:
- name: what webhooks are sent
  steps:
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - <hook>
    - {request: POST <tryConfigmap>, body: <configmap>, retry: true}
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: paint.example.com, clientConfig: {url: <hooks>/paint}, rules: [{$from: *anything, operations: [CREATE, UPDATE], resources: [configmaps]}]}
          - {$from: *hook, name: idle.example.com, clientConfig: {url: <hooks>/idle}, admissionReviewVersions: [v9, v1beta1], timeoutSeconds: 3}
    - {request: POST <tryConfigmap>, body: <configmap>, retry: true}
    - {request: "POST <configmaps>?fieldManager=m&fieldValidation=Strict", body: <configmap>, save: c}
    - {request: POST <configmaps>, body: <configmap>}
    - {request: POST <configmaps>, body: {metadata: {name: "-"}}}
    - {request: PUT <configmaps>/c, body: {$from: <c>, data: {a: b}}}
    - {request: PATCH <configmaps>/c, body: {}, headers: {Impersonate-User: kim, Impersonate-Group: "system:masters"}}
    - {request: "PATCH <configmaps>/d?fieldManager=m", headers: <apply>, body: {$from: <configmap>, metadata: {name: d}}}
    - {request: "PATCH <configmaps>/d?fieldManager=m&force=true", headers: <apply>, body: {$from: <configmap>, metadata: {name: d}, data: {a: b}}}
    - {request: DELETE <configmaps>/c, body: {propagationPolicy: Background, dryRun: [All]}}
    - {request: DELETE <configmaps>/c}
    - {request: DELETE <configmaps>/c}
    - {request: DELETE <configmaps>}
    - {request: POST <deployments>, body: <deployment>}
    - {request: PATCH <deployments>/web/status, body: {status: {replicas: 1}}}
    - {request: PATCH <deployments>/web/scale, body: {spec: {replicas: 2}}}
    - {request: POST /api/v1/namespaces/<ns>/serviceaccounts, body: {metadata: {name: bot}}}
    - {request: PATCH /api/v1/namespaces/<ns>, body: {metadata: {labels: {a: b}}}}
    - {request: "POST /api/v1/namespaces/default/configmaps?dryRun=All", body: <configmap>}
    - {request: DELETE <mutating>/<ns>}
    - {request: DELETE <validating>/<ns>}

- name: refusals and warnings
  steps:
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: warn.example.com, clientConfig: {url: <hooks>/warn}, objectSelector: {matchLabels: {hook: warn}}}
          - {$from: *hook, name: deny.example.com, clientConfig: {url: <hooks>/deny}, objectSelector: {matchLabels: {hook: deny}}}
          - {$from: *hook, name: explain.example.com, clientConfig: {url: <hooks>/explain}, objectSelector: {matchLabels: {hook: explain}}}
          - {$from: *hook, name: reason.example.com, clientConfig: {url: <hooks>/reason}, objectSelector: {matchLabels: {hook: reason}}}
          - {$from: *hook, name: paint.example.com, clientConfig: {url: <hooks>/paint}, objectSelector: {matchLabels: {hook: paint}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: warn}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: deny}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: explain}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: reason}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: paint}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: none}}}}
    - {request: POST <configmaps>, body: <configmap>}
    - {request: PATCH <configmaps>/c, body: {metadata: {labels: {hook: deny}}}}
    - {request: GET <configmaps>/c}
    - {request: DELETE <validating>/<ns>}

- name: patches
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: idle.example.com, clientConfig: {url: <hooks>/idle}, objectSelector: {matchLabels: {hook: idle}}}
          - {$from: *hook, name: spoil.example.com, clientConfig: {url: <hooks>/spoil}, objectSelector: {matchLabels: {hook: spoil}}}
          - {$from: *hook, name: mistype.example.com, clientConfig: {url: <hooks>/mistype}, objectSelector: {matchLabels: {hook: mistype}}}
          - {$from: *hook, name: invent.example.com, clientConfig: {url: <hooks>/invent}, objectSelector: {matchLabels: {hook: invent}}}
          - {$from: *hook, name: move.example.com, clientConfig: {url: <hooks>/move}, objectSelector: {matchLabels: {hook: move}}}
          - {$from: *hook, name: misfit.example.com, clientConfig: {url: <hooks>/misfit}, objectSelector: {matchLabels: {hook: misfit}}}
          - {$from: *hook, name: untyped.example.com, clientConfig: {url: <hooks>/untyped}, objectSelector: {matchLabels: {hook: untyped}}}
          - {$from: *hook, name: undecodable.example.com, clientConfig: {url: <hooks>/undecodable}, objectSelector: {matchLabels: {hook: undecodable}}}
          - {$from: *hook, name: deny.example.com, clientConfig: {url: <hooks>/deny}, objectSelector: {matchLabels: {hook: deny}}}
          - {$from: *hook, name: sidecar.example.com, clientConfig: {url: <hooks>/sidecar}, objectSelector: {matchLabels: {hook: sidecar}}}
          - {$from: *hook, name: paint.example.com, clientConfig: {url: <hooks>/paint}, objectSelector: {matchLabels: {hook: paint}}}
          - {$from: *hook, name: triple.example.com, clientConfig: {url: <hooks>/triple}, rules: [{$from: *anything, resources: ["*/scale"]}]}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: idle}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: spoil}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: mistype}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: invent}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: move}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: misfit}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: untyped}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: undecodable}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: deny}}}}
    - {request: POST <deployments>, body: {$from: <deployment>, metadata: {labels: {hook: sidecar}}}}
    - {request: PATCH <deployments>/web/scale, body: {spec: {replicas: 2}}}
    - {request: POST <configmaps>, body: {metadata: {name: c, labels: {hook: paint}}}}
    - {request: DELETE <configmaps>/c}
    - {request: DELETE <mutating>/<ns>}

- name: reinvocation
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: first.example.com, clientConfig: {url: <hooks>/first}, reinvocationPolicy: IfNeeded}
          - {$from: *hook, name: once.example.com, clientConfig: {url: <hooks>/once}}
          - {$from: *hook, name: paint.example.com, clientConfig: {url: <hooks>/paint}, reinvocationPolicy: IfNeeded}
          - {$from: *hook, name: varnish.example.com, clientConfig: {url: <hooks>/varnish}, objectSelector: {matchLabels: {hook: varnish}}}
          - {$from: *hook, name: last.example.com, clientConfig: {url: <hooks>/last}, reinvocationPolicy: IfNeeded}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: none}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: varnish}}}}
    - {request: DELETE <mutating>/<ns>}

- name: webhooks that fail
  steps:
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: crash.example.com, clientConfig: {url: <hooks>/crash}, objectSelector: {matchLabels: {hook: crash}}, failurePolicy: Fail}
          - {$from: *hook, name: missing.example.com, clientConfig: {url: <hooks>/missing}, objectSelector: {matchLabels: {hook: missing}}, failurePolicy: Fail}
          - {$from: *hook, name: silent.example.com, clientConfig: {url: <hooks>/silent}, objectSelector: {matchLabels: {hook: silent}}, failurePolicy: Fail}
          - {$from: *hook, name: babble.example.com, clientConfig: {url: <hooks>/babble}, objectSelector: {matchLabels: {hook: babble}}, failurePolicy: Fail}
          - {$from: *hook, name: stranger.example.com, clientConfig: {url: <hooks>/stranger}, objectSelector: {matchLabels: {hook: stranger}}, failurePolicy: Fail}
          - {$from: *hook, name: hang.example.com, clientConfig: {url: <hooks>/hang}, objectSelector: {matchLabels: {hook: hang}}, failurePolicy: Fail, timeoutSeconds: 1}
          - {$from: *hook, name: untrusted.example.com, clientConfig: {url: <hooks>/allow, caBundle: <stranger>}, objectSelector: {matchLabels: {hook: untrusted}}, failurePolicy: Fail}
          - {$from: *hook, name: absent.example.com, clientConfig: {url: null, service: {namespace: default, name: absent}}, objectSelector: {matchLabels: {hook: absent}}, failurePolicy: Fail}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: crash}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: missing}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: silent}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: babble}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: stranger}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: hang}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: untrusted}}}, ownWords: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: absent}}}}
    - {request: DELETE <validating>/<ns>}

- name: failures that are ignored
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: crash.example.com, clientConfig: {url: <hooks>/crash}, objectSelector: {matchLabels: {hook: crash}}, failurePolicy: Ignore}
          - {$from: *hook, name: missing.example.com, clientConfig: {url: <hooks>/missing}, objectSelector: {matchLabels: {hook: missing}}, failurePolicy: Ignore}
          - {$from: *hook, name: silent.example.com, clientConfig: {url: <hooks>/silent}, objectSelector: {matchLabels: {hook: silent}}, failurePolicy: Ignore}
          - {$from: *hook, name: babble.example.com, clientConfig: {url: <hooks>/babble}, objectSelector: {matchLabels: {hook: babble}}, failurePolicy: Ignore}
          - {$from: *hook, name: stranger.example.com, clientConfig: {url: <hooks>/stranger}, objectSelector: {matchLabels: {hook: stranger}}, failurePolicy: Ignore}
          - {$from: *hook, name: hang.example.com, clientConfig: {url: <hooks>/hang}, objectSelector: {matchLabels: {hook: hang}}, failurePolicy: Ignore, timeoutSeconds: 1}
          - {$from: *hook, name: untrusted.example.com, clientConfig: {url: <hooks>/allow, caBundle: <stranger>}, objectSelector: {matchLabels: {hook: untrusted}}, failurePolicy: Ignore}
          - {$from: *hook, name: absent.example.com, clientConfig: {url: null, service: {namespace: default, name: absent}}, objectSelector: {matchLabels: {hook: absent}}, failurePolicy: Ignore}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: crash}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: missing}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: silent}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: babble}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: stranger}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: hang}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: untrusted}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: absent}}}}
    - {request: DELETE <mutating>/<ns>}

- name: a webhook behind a service
  steps:
    - {request: POST /api/v1/namespaces/default/services, body: {metadata: {name: hooks}, spec: {type: ExternalName, externalName: localhost}}}
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, clientConfig: {url: null, service: {namespace: default, name: hooks, port: <port>, path: /warn}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: none}}}, retry: true}
    - {request: DELETE <validating>/<ns>}

- name: rules and selectors
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: cluster.example.com, clientConfig: {url: <hooks>/cluster}, rules: [{$from: *anything, scope: Cluster}]}
          - {$from: *hook, name: update.example.com, clientConfig: {url: <hooks>/update}, rules: [{$from: *anything, operations: [UPDATE], resources: ["*"], scope: Namespaced}]}
          - {$from: *hook, name: events.example.com, clientConfig: {url: <hooks>/events}, rules: [{$from: *anything, apiGroups: [events.k8s.io]}], matchPolicy: Exact}
          - {$from: *hook, name: older.example.com, clientConfig: {url: <hooks>/older}, rules: [{$from: *anything, apiGroups: [autoscaling], apiVersions: [v2]}]}
          - {$from: *hook, objectSelector: {matchExpressions: [{key: hook, operator: In, values: [a, b]}, {key: skip, operator: DoesNotExist}]}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: a}}}, retry: true}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: c}}}}
    - {request: POST <tryConfigmap>, body: {metadata: {name: c, labels: {hook: a, skip: ""}}}}
    - {request: POST <configmaps>, body: {metadata: {name: c, labels: {hook: b}}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {labels: null}}}
    - {request: DELETE <configmaps>/c}
    - {request: "POST /api/v1/nodes?dryRun=All", body: {metadata: {name: shed}, spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}}}
    - {request: PATCH /api/v1/namespaces/<ns>, body: {}}
    - {request: POST /api/v1/namespaces/<ns>/events, body: {metadata: {name: e}, involvedObject: {namespace: <ns>}}}
    - {request: DELETE <mutating>/<ns>}

- name: match conditions
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - $from: *hook
            matchConditions:
              - {name: wet, expression: "object.data.soil == 'wet'"}
              - {name: new, expression: "oldObject == null && request.operation == 'CREATE' && request.dryRun"}
              - {name: person, expression: "!request.userInfo.username.startsWith('system:')"}
          - {$from: *hook, name: lax.example.com, failurePolicy: Ignore, matchConditions: [{name: a, expression: object.data.sun == ''}]}
    - {request: POST <tryConfigmap>, body: {$from: <configmap>, data: {soil: wet}}, retry: true}
    - {request: POST <tryConfigmap>, body: {$from: <configmap>, data: {soil: dry, sun: ""}}}
    - {request: POST <tryConfigmap>, body: <configmap>}
    - {request: POST <configmaps>, body: <configmap>}
    - {request: DELETE <mutating>/<ns>}
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - $from: *hook
            matchConditions: [{name: a, expression: "1 + 1"}, {name: a, expression: " "}, {name: "-", expression: gnome}, {expression: "true"}]

- name: equivalent versions of a built-in kind
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, clientConfig: {url: <hooks>/varnish}, rules: [{$from: *anything, apiGroups: [events.k8s.io]}]}
    - request: POST /api/v1/namespaces/<ns>/events?dryRun=All
      body: {metadata: {name: e}, involvedObject: {namespace: <ns>}, message: frost, count: 2}
      retry: true
    - {request: DELETE <mutating>/<ns>}

- name: posts that store nothing
  steps:
    - {request: POST /api/v1/namespaces/<ns>/serviceaccounts, body: {metadata: {name: bot}}}
    - {request: POST <pods>, body: {metadata: {name: p}, spec: {containers: [{name: c, image: i}]}}}
    - {request: POST <validating>, body: {metadata: {name: <ns>}, webhooks: [{$from: *hook, clientConfig: {url: <hooks>/deny}}]}}
    - {request: POST <tryConfigmap>, body: <configmap>, retry: true}
    - {request: POST <pods>/p/eviction, body: {apiVersion: policy/v1beta1, kind: Eviction, metadata: {name: p}}}
    - {request: POST <pods>/p/binding, body: {metadata: {name: p}, target: {name: shed}}}
    - {request: DELETE <validating>/<ns>}

- name: conversion
  steps:
    - {request: "GET <hoses2>?resourceVersion=0&limit=1&labelSelector=a", retry: true}
    - {watch: "<hoses2>?watch=1", save: changes}
    - {request: POST <hoses1>, body: <hose1>}
    - {request: GET <hoses2>/h, save: h}
    - {request: PUT <hoses2>/h, body: {$from: <h>, spec: {metres: 5, nozzle: lost}}}
    - {request: GET <hoses1>/h}
    - {request: PATCH <hoses2>/h, body: {spec: {nozzle: lost}}}
    - {request: PATCH <hoses2>/h/status, body: {status: {used: 1}}}
    - {request: PATCH <hoses2>/h/scale, body: {spec: {replicas: 7}}}
    - {request: GET <hoses2>/h/scale}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {name: i}, spec: {nozzle: lost}}}
    - {request: POST <hoses2>, body: {$from: <hose2>, metadata: {name: i, finalizers: [example.com/hold]}}}
    - {request: GET <hoses2>}
    - {request: GET <hoses1>}
    - {request: "GET <hoses2>?fieldSelector=spec.metres=7"}
    - {watch: "<hoses2>?watch=1&fieldSelector=spec.metres=2", save: short, events: [added]}
    - {request: DELETE <hoses2>/i}
    - {request: PATCH <hoses2>/i, body: {metadata: {finalizers: null}}}
    - {request: DELETE <hoses2>}
    - {from: changes, events: [added, modified, modified, modified]}
    - {from: short, events: [modified, deleted]}

- name: conversion that fails
  steps:
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: refuse}}}}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: lose}}}}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: rename}}}}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: stay}}}}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: mislabel}}}}
    - {request: "POST <hoses2>?dryRun=All", body: {$from: <hose2>, metadata: {labels: {fault: meddle}}}}

- name: apply across versions
  steps:
    - {request: "PATCH <hoses1>/h?fieldManager=old", headers: <apply>, body: {$from: <hose1>, spec: {colour: green}}}
    - {request: "PATCH <hoses2>/h?fieldManager=new", headers: <apply>, body: <hose2>}
    - {request: "PATCH <hoses2>/h?fieldManager=new", headers: <apply>, body: {$from: <hose2>, spec: {metres: 1}}}
    - {request: "PATCH <hoses1>/h?fieldManager=old", headers: <apply>, body: {$from: <hose1>, spec: {length: null, colour: green}}}
    - {request: "PATCH <hoses1>/h?fieldManager=new", headers: <apply>, body: {$from: <hose1>, spec: {length: null, colour: green}}}
    - {request: "PATCH <hoses2>/h?fieldManager=new", headers: <apply>, body: <hose2>}
    - {request: PATCH <hoses1>/h, body: {spec: {length: 9}}}

- name: admission in another version
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, name: lengthen.example.com, clientConfig: {url: <hooks>/lengthen}, rules: [{$from: *anything, apiVersions: [v1], resources: [hoses]}]}
          - {$from: *hook, name: exact.example.com, clientConfig: {url: <hooks>/exact}, rules: [{$from: *anything, apiVersions: [v1]}], matchPolicy: Exact}
    - {request: "POST <hoses2>?dryRun=All", body: <hose2>, retry: true}
    - {request: POST <hoses1>, body: <hose1>}
    - {request: PATCH <hoses2>/h, body: {spec: {colour: red}}}
    - {request: DELETE <mutating>/<ns>}

- name: configurations that are invalid
  steps:
    - request: POST <mutating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {}
          - {$from: *hook, name: a.b, failurePolicy: a, matchPolicy: a, sideEffects: Some, reinvocationPolicy: a, timeoutSeconds: 31}
          - {$from: *hook, name: A.b.c, admissionReviewVersions: [v2, v2, V]}
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - {$from: *hook, clientConfig: {url: "http://kim@/a?b#c"}}
          - {$from: *hook, clientConfig: {service: {}}, objectSelector: {matchLabels: {a: "-"}}}
          - {$from: *hook, clientConfig: {url: null, service: {port: 0, path: "aB//c/"}}}
    - request: POST <validating>
      body:
        metadata: {name: <ns>}
        webhooks:
          - $from: *hook
            rules:
              - {}
              - {operations: ["*", GET], apiGroups: ["*", a], apiVersions: ["*", ""], resources: ["*/*", ""], scope: Garden}
              - {$from: *anything, resources: ["*", "a/*", a/b, "*/c", d/c, e]}
    - {request: POST <crds>, body: {$from: <definition>, spec: {conversion: {strategy: Webhook, webhook: {clientConfig: {url: "http://a"}}}}}}
    - {request: POST <crds>, body: {$from: <definition>, spec: {conversion: {strategy: Webhook, webhook: {clientConfig: {}, conversionReviewVersions: [v2]}}}}}
