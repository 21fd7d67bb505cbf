- name: bodies
  steps:
    - {request: POST <configmaps>, body: '{"metadata":{"name":"a"},"data":{"k":"1","k":"2"},"bogus":1}'}
    - {request: "POST <configmaps>?fieldValidation=Strict", body: '{"metadata":{"name":"b","name":"b"}}'}
    - {request: "POST <configmaps>?fieldValidation=Ignore", body: {metadata: {name: b, Labels: {a: b}}}}
    - {request: "POST <configmaps>?fieldValidation=Maybe", body: <configmap>}
    - {request: "POST <configmaps>?dryRun=Some", body: <configmap>}
    - {request: POST <configmaps>, body: '{"metadata":', ownWords: true}
    - {request: POST <configmaps>, body: "[]", ownWords: true}
    - {request: POST <configmaps>, body: "null"}
    - {request: POST <configmaps>, body: {$from: <configmap>, kind: Secret}, ownWords: true}
    - {request: POST <configmaps>, body: {$from: <configmap>, apiVersion: v2}, ownWords: true}
    - {request: POST <configmaps>, body: {$from: <configmap>, data: {a: 1}}}
    - {request: POST <configmaps>, body: {$from: <configmap>, data: [a]}}
    - {request: POST <configmaps>, body: {metadata: {name: 7}}}
    - {request: POST <secrets>, body: {metadata: {name: s}, data: {a: "not base64"}}}
    - {request: POST <deployments>, body: {$from: <deployment>, spec: {replicas: "2"}}}
    - {request: POST <deployments>, body: {$from: <deployment>, spec: {replicas: 3000000000}}}
    - {request: POST <deployments>, body: {$from: <deployment>, spec: {replicas: 1.5}}}
    - {request: POST <configmaps>, body: '{"metadata":{"name":"e","labels":{},"finalizers":[]},"data":{"a":null},"immutable":false}'}
    - request: POST <gadgets>
      headers: <yaml>
      body: |
        apiVersion: example.com/v1
        kind: Gadget
        metadata: {name: yaml}
        spec:
          extra:
            base: &base {a: 1}
            merged: {<<: *base, b: 2}
            scalars: [yes, No, on, y, "yes", 0644, 0x1f, 1_000, 1.0, 1e3, .5, ~, 2001-02-03, 1:30, nil, inf]
            7: number
    - {request: POST <configmaps>, headers: <yaml>, body: "metadata: {name: two}\n---\nmetadata: {name: three}\n"}
    - {request: POST <configmaps>, headers: <yaml>, body: "metadata: {name: [}", ownWords: true}
    - {request: "POST <configmaps>?fieldValidation=Strict", headers: <yaml>, body: "metadata:\n  name: x\n  name: z\n", ownWords: true}

- name: metadata on create
  steps:
    - {request: POST <configmaps>, body: {}}
    - {request: POST <configmaps>, body: {metadata: {generateName: made-}}}
    - {request: POST <configmaps>, body: {metadata: {name: a, generateName: Bad_}}}
    - {request: POST <configmaps>, body: {metadata: {name: a, namespace: other}}}
    - {request: POST <configmaps>, body: {metadata: {name: a, resourceVersion: "5"}}}
    - {request: POST <configmaps>, body: {metadata: {name: a, uid: mine, generation: 4, selfLink: /x, deletionTimestamp: "2020-01-01T00:00:00Z"}}}
    - {request: POST <configmaps>, body: {metadata: {name: b, creationTimestamp: soon}}}
    - {request: POST <configmaps>, body: {metadata: {name: b, labels: {"a b": "-", /x: ok, a/b/c: ok}, annotations: {"": x, Example.COM/a: x}}}}
    - {request: POST <configmaps>, body: {metadata: {name: b, finalizers: [bare, orphan, foregroundDeletion]}}}
    - {request: POST <configmaps>, body: {metadata: {name: b, ownerReferences: [{}]}}}
    - request: POST <configmaps>
      body: {metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: "1", controller: true}, {apiVersion: v1, kind: Event, name: e, uid: "2", controller: true}]}}
    - request: POST <configmaps>
      body: {metadata: {name: b, ownerReferences: [&owner {apiVersion: v1, kind: Pod, name: p, uid: "1"}, *owner]}}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {finalizers: [bare, with.dot], bogus: 1, generation: 7}}}
    - {request: POST /api/v1/namespaces, body: {metadata: {name: a.b}}}
    - {request: POST /api/v1/namespaces, body: {metadata: {name: <ns>-more, namespace: ignored}}}

- name: metadata on update
  steps:
    - {request: POST <configmaps>, body: <configmap>, save: made}
    - {request: PUT <configmaps>/c, body: {metadata: {name: other}}}
    - {request: PUT <configmaps>/c, body: {}}
    - {request: PUT <configmaps>/missing, body: {metadata: {name: missing}}}
    - {request: PUT <configmaps>/c, body: {metadata: {name: c, uid: other}}, ownWords: true}
    - {request: PUT <configmaps>/c, body: {metadata: {name: c, creationTimestamp: "2020-01-01T00:00:00Z"}, data: {a: b}}}
    - {request: PUT <configmaps>/c, body: <made>}
    - {request: PATCH <configmaps>/c, body: {metadata: {uid: other}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {name: other}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {resourceVersion: "1"}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {deletionTimestamp: "2020-01-01T00:00:00Z"}}}
    - {request: PATCH <configmaps>/c, body: {data: {a: 1}}, ownWords: true}
    - {request: PATCH <configmaps>/c, body: {bogus: 1}}
    - {request: "PATCH <configmaps>/c?fieldValidation=Strict", body: {bogus: 1}, ownWords: true}
    - {request: PATCH <configmaps>/c, body: '{"data":{"a":"1","a":"2"}}'}
    - {request: PATCH <configmaps>/c, body: {metadata: {finalizers: [example.com/a]}}}
    - {request: DELETE <configmaps>/c}
    - {request: PATCH <configmaps>/c, body: {metadata: {finalizers: [example.com/a, example.com/b]}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {finalizers: null}}}
    - {request: GET <configmaps>/c}
    - {request: POST <gadgets>, body: <gadget>}
    - {request: PUT <gadgets>/g, body: <gadget>}
    - {request: PATCH <gadgets>/g, body: {metadata: {resourceVersion: null}, spec: {size: 1}}}

- name: deletes
  steps:
    - {request: POST <configmaps>, body: <configmap>}
    - {request: DELETE <configmaps>/c, body: {preconditions: {uid: other}}}
    - {request: "DELETE <configmaps>/c?dryRun=All"}
    - {request: "DELETE <configmaps>/c?propagationPolicy=Sideways"}
    - {request: DELETE <configmaps>/c}
    - {request: DELETE <configmaps>/c}
    - {request: POST <gadgets>, body: <gadget>}
    - {request: DELETE <gadgets>/g}
    - {request: POST <gadgets>, body: <gadget>}
    - {request: DELETE <gadgets>}

- name: pruning and defaults
  steps:
    - {request: POST <gadgets>, body: {metadata: {name: g}}, ownWords: true}
    - {request: POST <gadgets>, body: {kind: Gadget, metadata: {name: g}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, kind: Other}}
    - {request: POST <gadgets>, body: {$from: <gadget>, apiVersion: example.com/v2}}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {labels: {a: 1}}}}
    - {request: "POST <gadgets>?fieldValidation=Strict", body: {$from: <gadget>, top: 1, spec: {parts: [{name: a, bogus: 1}]}}}
    - request: POST <gadgets>
      body: '{"apiVersion":"example.com/v1","kind":"Gadget","metadata":{"name":"nulls"},"spec":{"even":2.0,"colour":null,"note":null,"code":null,"limits":{"a":1,"b":null}}}'
    - request: POST <gadgets>
      body:
        $from: <gadget>
        spec:
          parts: [{name: a}, {name: b, weight: 0, bogus: 1}]
          extra: {free: {deep: [{a: 1}]}, known: {a: b, bogus: 1}}
          inner: {apiVersion: v1, kind: Pod, metadata: {bogus: 1, labels: {}}, spec: {a: 1}}

- name: validation of custom kinds
  steps:
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: 1}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {size: -1, ratio: 1.5, even: 3, level: 3, colour: 1}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {size: 2000001, ratio: 0, even: 1.5}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {size: big, port: true, args: x, limits: []}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {code: a, args: [], limits: {}}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {code: abcde, args: [a, 1, null], limits: {a: 1, b: x, c: 3}}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {code: "éé", parts: [{}], source: {}}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {source: {file: a, url: b}, word: c}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {word: bad}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {when: "2020-02-30T00:00:00Z", id: "1", address: 1.2.3, network: 1.2.3.4/33, blob: "a"}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {when: 5, id: true}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {inner: {metadata: {name: a/b}}}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, spec: {inner: {apiVersion: a/b/c, kind: Not_A_Kind}}}}
    - request: POST <gadgets>
      body: {$from: <gadget>, spec: {code: "a-{", port: http, when: "2020-02-29t10:00:00.5+01:00", address: 01.2.3.4, network: "::/0", blob: "", word: ab}}

- name: status and scale of custom kinds
  steps:
    - {request: POST <gadgets>, body: {$from: <gadget>, status: {size: 99}}}
    - {request: GET <gadgets>/g/scale}
    - {request: PATCH <gadgets>/g/scale, body: {spec: {replicas: 3}}}
    - {request: PATCH <gadgets>/g/status, body: {status: {size: 10}}}
    - {request: PATCH <gadgets>/g/status, body: {metadata: {labels: {a: b}}, spec: {size: -1}, status: {size: 2, selector: a=b}}}
    - {request: GET <gadgets>/g/scale, save: scale}
    - {request: PUT <gadgets>/g/scale, body: {$from: <scale>, spec: {replicas: -1}}}
    - {request: PUT <gadgets>/g/scale, body: {$from: <scale>, spec: {replicas: 0}}}
    - {request: PUT <gadgets>/g/scale, body: <scale>}
    - {request: GET <gadgets>/g}

- name: status and scale of built-in kinds
  steps:
    - {request: POST <deployments>, body: {$from: <deployment>, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [web, api]}]}}}}
    - {request: GET <deployments>/web/scale}
    - {request: PATCH <deployments>/web/scale, body: {spec: {replicas: 0, bogus: 1}}}
    - {request: PUT <deployments>/web/scale, body: {metadata: {name: web}, spec: {replicas: -1}}}
    - {request: PUT <deployments>/web/scale, body: {metadata: {name: web}, spec: {replicas: two}}}
    - {request: PUT <deployments>/web/scale, body: {metadata: {name: web}, spec: {replicas: 4}}}
    - request: PATCH <deployments>/web/status
      body:
        metadata: {annotations: {a: b}}
        spec: {replicas: 9}
        status: {replicas: 4, readyReplicas: 0, conditions: [{type: Available, status: "True", lastUpdateTime: "2020-01-01T02:00:00.9+02:00"}]}
    - {request: PATCH <deployments>/web, body: {metadata: {annotations: {a: c}}, spec: {paused: false}, status: {replicas: 1}}}
    - {request: GET <deployments>, headers: <table>}

- name: quantities
  steps:
    - request: POST /api/v1/namespaces/<ns>/podtemplates
      body:
        metadata: {name: t}
        template:
          spec:
            containers: [{name: main, image: web}]
            volumes:
              - {name: a, emptyDir: {sizeLimit: 0.5}}
              - {name: b, emptyDir: {sizeLimit: 1.5Gi}}
              - {name: c, emptyDir: {sizeLimit: 0.5Ki}}
              - {name: d, emptyDir: {sizeLimit: 1000000}}
              - {name: e, emptyDir: {sizeLimit: "12e4"}}
              - {name: f, emptyDir: {sizeLimit: "0.0000000001"}}
              - {name: g, emptyDir: {sizeLimit: 1.1Ki}}
              - {name: h, emptyDir: {sizeLimit: 0Mi}}
              - {name: i, emptyDir: {sizeLimit: 9Ei}}
              - {name: j, emptyDir: {sizeLimit: 2000Ki}}
              - {name: k, emptyDir: {sizeLimit: 1500m}}
    - {request: POST <pods>, body: {metadata: {name: p}, spec: {overhead: {cpu: much}}}}
    - {request: POST <pods>, body: {metadata: {name: p}, spec: {overhead: {cpu: 1K}}}}

- name: selectors
  steps:
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {name: a, labels: {tier: web, rank: "3"}}, spec: {size: 1}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {name: b, labels: {tier: "", in: x}}, spec: {colour: green}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {name: c}}}
    - {request: "GET <gadgets>?labelSelector=tier+in+(web,),!in"}
    - {request: "GET <gadgets>?labelSelector=tier+notin+()"}
    - {request: "GET <gadgets>?labelSelector=rank%3E2,tier%3D%3Dweb"}
    - {request: "GET <gadgets>?labelSelector=tier%3D"}
    - {request: "GET <gadgets>?labelSelector=in+in+(x)"}
    - {request: "GET <gadgets>?labelSelector=rank%3Ex"}
    - {request: "GET <gadgets>?labelSelector=tier,"}
    - {request: "GET <gadgets>?labelSelector=%3Dweb"}
    - {request: "GET <gadgets>?labelSelector=tier+web"}
    - {request: "GET <gadgets>?labelSelector=tier+in+(a+b)"}
    - {request: "GET <gadgets>?labelSelector=-a%3Db"}
    - {request: "GET <gadgets>?labelSelector=a%3D-b"}
    - {request: "GET <gadgets>?fieldSelector=spec.colour%3Dred,metadata.name!%3Dc"}
    - {request: "GET <gadgets>?fieldSelector=spec.size%3D%3D1"}
    - {request: "GET <gadgets>?fieldSelector=spec.size%3D"}
    - {request: "GET <gadgets>?fieldSelector=spec.code%3Da"}
    - {request: "GET <gadgets>?fieldSelector=spec.colour"}
    - {request: "GET <gadgets>?fieldSelector=spec.colour%3Da%3Db"}
    - {request: "GET <configmaps>?fieldSelector=data.a%3D1"}
    - {request: "GET <pods>?fieldSelector=spec.bogus%3D1"}
    - {request: "GET <gadgets>?limit=2"}

- name: tables and metadata alone
  steps:
    - {request: GET <gadgets>, headers: <table>}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {labels: {example.com/tier: web, app: a}}, spec: {size: 2, ratio: 0.5, args: [a, b]}}}
    - {request: PATCH <gadgets>/g/status, body: {status: {conditions: [{type: Other, status: "False"}, {type: Ready, status: "True"}]}}}
    - {request: POST <gadgets>, body: {$from: <gadget>, metadata: {name: bare}}}
    - {request: GET <gadgets>, headers: <table>}
    - {request: "GET <gadgets>/g?includeObject=None", headers: <table>}
    - {request: "GET <gadgets>/g?includeObject=Object", headers: <table>}
    - {request: GET <gadgets>/g, headers: {Accept: "application/json;as=PartialObjectMetadata;v=v1;g=meta.k8s.io"}}
    - {request: GET <gadgets>, headers: {Accept: "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io"}}
    - {request: POST <configmaps>, body: {$from: <configmap>, data: {a: b}}}
    - {request: GET <configmaps>, headers: <table>}
    - {request: GET <configmaps>}

- name: built-in kinds
  steps:
    - {request: POST <pods>, body: {metadata: {name: p}, spec: {containers: [{name: main, image: web, ports: [{containerPort: 80}], readinessProbe: {httpGet: {port: 80}}}]}}}
    - {request: GET <pods>, headers: <table>}
    - {request: POST <services>, body: {metadata: {name: s}, spec: {ports: [{port: 80}]}}}
    - {request: POST <services>, body: {metadata: {name: 1s}, spec: {ports: [{port: 80}]}}}
    - {request: POST <secrets>, body: {metadata: {name: s}, stringData: {a: b}}}
    - {request: GET /api/v1/namespaces/<ns>}

- name: definitions that are refused
  steps:
    - {request: POST <crds>, body: {$from: <definition>, metadata: {name: other.example.com}}}
    - {request: POST <crds>, body: {$from: <definition>, metadata: {name: things.example}, spec: {group: example, scope: Global}}}
    - {request: POST <crds>, body: {$from: <definition>, metadata: {name: things.k8s.io}, spec: {group: k8s.io}}}
    - {request: POST <crds>, body: {$from: <definition>, spec: {names: {singular: Thing, listKind: Thing, shortNames: [T]}}}}
    - {request: POST <crds>, body: {$from: <definition>, spec: {versions: [{name: v1, served: true, storage: true}]}}}
    - request: POST <crds>
      body:
        $from: <definition>
        spec:
          versions:
            - name: v1
              served: true
              storage: true
              subresources: {scale: {specReplicasPath: .status.a}}
              additionalPrinterColumns: [{name: A, type: text, jsonPath: a}]
              selectableFields: [{jsonPath: .nothing}]
              schema:
                openAPIV3Schema:
                  type: object
                  properties: {a: {}, b: {type: array}, c: {type: array, items: {type: string}, uniqueItems: true}}

- name: patches
  steps:
    - {request: POST <deployments>, body: <deployment>}
    - {request: PATCH <deployments>/web, headers: <strategic>, body: {spec: {template: {spec: {containers: [{name: side, image: side}]}}}}}
    - {request: PATCH <deployments>/web, headers: <strategic>, body: {spec: {template: {spec: {containers: [{image: nameless}]}}}}}
    - {request: PATCH <deployments>/web, headers: <strategic>, body: {spec: {bogus: 1, strategy: {$retainKeys: [type], type: Recreate}}}}
    - {request: PATCH <deployments>/web/scale, headers: <strategic>, body: {spec: {replicas: 2}}}
    - {request: PATCH <deployments>/web/scale, headers: <jsonPatch>, body: [{op: replace, path: /spec/replicas, value: 3}]}
    - {request: PATCH <deployments>/web, headers: <jsonPatch>, body: [{op: remove, path: /spec/nothing}], ownWords: true}
    - {request: PATCH <deployments>/web, headers: <jsonPatch>, body: {op: add}, ownWords: true}
    - {request: PATCH <deployments>/web, body: "{", ownWords: true}
    - {request: PATCH <deployments>/web, body: {kind: Other}, ownWords: true}
    - {request: "PATCH <deployments>/web?dryRun=All", body: {spec: {replicas: 7}}}
    - {request: "PATCH <deployments>/web?force=true", body: {}}
    - {request: PATCH <deployments>/missing, body: {}}
    - {request: PATCH <deployments>/web/status, body: {metadata: {labels: {a: b}}}}

- name: routes and list options
  steps:
    - {request: GET <configmaps>/c/status}
    - {request: GET /api/v1/configmaps/c}
    - {request: POST <configmaps>/c, body: <configmap>}
    - {request: POST /api/v1/configmaps, body: <configmap>}
    - {request: GET /api/v1/namespaces/nowhere/configmaps}
    - {request: GET <gadgets>/missing}
    - {request: GET <gadgets>/missing/status}
    - {request: "GET <configmaps>?limit=many", ownWords: true}
    - {request: "GET <configmaps>?continue=nonsense", ownWords: true}
    - {request: "GET <configmaps>?resourceVersionMatch=Exact"}
    - {request: "GET <configmaps>?resourceVersion=0&resourceVersionMatch=Exact"}
    - {request: "GET <configmaps>?sendInitialEvents=true"}
    - {request: "GET <configmaps>?includeObject=Some", headers: <table>}
    - {request: "GET /api/v1/namespaces?fieldSelector=metadata.namespace%3Da"}
    - {request: GET <configmaps>, anonymous: true}
    - {request: POST <configmaps>, body: <configmap>}
    - {request: DELETE <configmaps>}

- name: bad applies
  steps:
    - {request: "PATCH <configmaps>/c?fieldManager=a%09b", headers: <apply>, body: <configmap>}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: "[a]"}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: "a: [", ownWords: true}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: ""}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {metadata: {name: c}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: <deployment>}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {apiVersion: v1, kind: ConfigMap}}
    - {request: "PATCH <configmaps>/d?fieldManager=a", headers: <apply>, body: <configmap>}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {namespace: other}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {uid: mine}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {managedFields: []}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, data: {a: 1}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, data: {a: {b: [c, 1.5, true]}}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, data: [a, {b: c}]}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, immutable: "no"}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, binaryData: {a: "not base64"}}, ownWords: true}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {finalizers: [a/b, a/b, a/c, a/c]}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {finalizers: [{}]}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {ownerReferences: [a]}}}
    - {request: "PATCH <deployments>/web?fieldManager=a", headers: <apply>, body: {$from: <deployment>, spec: {replicas: "1"}}}
    - {request: "PATCH <deployments>/web?fieldManager=a", headers: <apply>, body: {$from: <deployment>, spec: {template: {spec: {containers: [{name: a, bogus: 1}]}}}}}
    - {request: "PATCH <deployments>/web/status?fieldManager=a", headers: <apply>, body: <deployment>}
    - {request: "PATCH /api/v1/namespaces/none/configmaps/c?fieldManager=a", headers: <apply>, body: <configmap>}
    - {request: "PATCH <configmaps>/c?fieldManager=a&fieldValidation=Strict", headers: <apply>, body: &twice "apiVersion: v1\nkind: ConfigMap\nkind: ConfigMap\nmetadata: {name: c, resourceVersion: '1'}\n"}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: *twice}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {resourceVersion: "1"}}}
    - {request: "PATCH <configmaps>/c?fieldManager=a", headers: <apply>, body: {$from: <configmap>, metadata: {uid: mine}}}

- name: managedFields from a client
  steps:
    - request: POST <configmaps>
      body:
        $from: <configmap>
        metadata:
          managedFields:
            - {$from: &entry {manager: old, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:z": {".": {}}, "x:y": {}}}}}
            - {$from: *entry, manager: gone, apiVersion: v0}
            - {$from: *entry, manager: parts, fieldsV1: {"f:metadata": {"f:ownerReferences": {'k:{ "uid": "1" }': {"f:name": {}}}}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {managedFields: [{$from: *entry, operation: Neither}]}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {managedFields: [{$from: *entry, fieldsV1: {data: {}}}]}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {managedFields: [{$from: *entry, manager: "a\tb"}]}}}
    - {request: PATCH <configmaps>/c, body: {metadata: {managedFields: [{$from: *entry, time: "2020-01-01T01:00:00+01:00"}]}}}
    - {request: PUT <configmaps>/c, headers: {User-Agent: /1}, body: {$from: <configmap>, data: {a: b}}}
    - request: PATCH <configmaps>/c
      body:
        data: {b: c}
        metadata:
          managedFields:
            - &updater {manager: m0, operation: Update, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:m": {}}}
            - {$from: *updater, manager: m1, fieldsV1: {"f:n": {}}}
            - {$from: *updater, manager: m2, time: "2020-01-01T00:00:00Z", fieldsV1: {"f:o": {}}}
            - {$from: *updater, manager: m3}
            - {$from: *updater, manager: m4}
            - {$from: *updater, manager: m5}
            - {$from: *updater, manager: m6}
            - {$from: *updater, manager: m7}
            - {$from: *updater, manager: m8}
            - {$from: *updater, manager: m9}
    - {request: "PATCH <configmaps>/c?fieldManager=u", body: {data: {c: d}}}
    - {request: "PATCH <configmaps>/c?fieldManager=v", body: {data: {d: e}}}

- name: owners in other versions
  steps:
    - request: PATCH /apis/autoscaling/v1/namespaces/<ns>/horizontalpodautoscalers/h?fieldManager=ann
      headers: <apply>
      body: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {scaleTargetRef: {kind: Deployment, name: web, apiVersion: apps/v1}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}}
    - request: PATCH /apis/autoscaling/v2/namespaces/<ns>/horizontalpodautoscalers/h?fieldManager=bob
      headers: <apply>
      body: &scaler {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]}}
    - {request: "PATCH /apis/autoscaling/v2/namespaces/<ns>/horizontalpodautoscalers/h?fieldManager=bob&force=true", headers: <apply>, body: *scaler}
    - request: PATCH /api/v1/namespaces/<ns>/events/e?fieldManager=ann
      headers: <apply>
      body: {apiVersion: v1, kind: Event, metadata: {name: e}, involvedObject: {namespace: <ns>}, message: one}
    - request: PATCH /apis/events.k8s.io/v1/namespaces/<ns>/events/e?fieldManager=bob
      headers: <apply>
      body: {apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: e, labels: {a: b}}}
