# What random writes are made of. A key that ends in "~" may be left out, a list gives some of its
# items in any order, and $oneOf gives one of its own.
- kind: Contraption
  plural: contraptions
  versions: [example.com/v1, example.com/v1, example.com/v2]
  subresources: [status, scale]
  menu:
    metadata: &metadata
      labels~: {a~: &text {$oneOf: [one, two]}, b~: *text}
      annotations~: {note~: {$oneOf: [one, "<&>"]}}
      finalizers~: [example.com/a, example.com/b, example.com/c]
      ownerReferences~:
        - {apiVersion: v1, kind: Node, name: *text, uid: "1"}
        - {apiVersion: v1, kind: Node, name: one, uid: "2", blockOwnerDeletion~: true}
    spec:
      size~: &count {$oneOf: [0, 1, 2]}
      colour~: {$oneOf: [red, green, null]}
      note~: {$oneOf: [one, null]}
      port~: {$oneOf: [80, http]}
      args~: [a, b]
      tags~: [a, b, c, d, "<e>"]
      ports~:
        - {port: 80, protocol~: TCP, note~: *text}
        - {port: 443, protocol~: UDP, note~: *text, codes~: [1, 2.5, 10]}
        - {port: 8080, note~: *text}
      origin~: {host~: *text, path~: *text}
      tuning~: {gain~: *count, mode~: *text}
      rooms~: {hall~: {doors~: *count, lit~: true}, loft~: {doors~: *count}}
      extra~: {known~: {a~: *text}, loose~: &anything {$oneOf: [1, null, [a, b], {x~: *count, deep~: {z~: *text}}]}}
      anything~: *anything
      inner~: {apiVersion: v1, kind: Pod, metadata~: {name~: one, labels~: {a~: *text}}, spec~: *anything}
    status~:
      size~: *count
      conditions~: &conditions [{type: Ready, status: &truth {$oneOf: ["True", "False"]}}, {type: Stuck, status: *truth}]

- kind: Deployment
  plural: deployments
  versions: [apps/v1]
  subresources: [status, scale]
  menu:
    metadata: *metadata
    spec:
      replicas~: *count
      paused~: {$oneOf: [true, false]}
      strategy~: {rollingUpdate~: {maxSurge~: {$oneOf: [1, 50%]}}}
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web, tier~: *text}, creationTimestamp~: null}
        spec:
          nodeSelector~: {a~: *text, b~: *text}
          securityContext~: {runAsUser~: *count}
          volumes~: [{name: one, emptyDir~: {}}, {name: two, emptyDir: {medium~: Memory}}]
          containers:
            - name: main
              image: {$oneOf: ["web:1", "web:2"]}
              args~: [a, b]
              # A name may come twice.
              env~: [{name: A, value~: *text}, {name: B, value: *text}, {name: {$oneOf: [A, C, C, C]}}]
              ports~: [{containerPort: 80, protocol~: TCP}, {containerPort: 443, name~: tls}]
              resources~: {limits~: {cpu~: {$oneOf: [1, "1", 0.5]}, memory~: 1Gi}}
            - {name: side, image: "side:1", securityContext~: {runAsUser~: *count}}
            - {name: third, image: "side:1"}
    status~:
      replicas~: *count
      conditions~: *conditions

- kind: Secret
  plural: secrets
  versions: [v1]
  menu:
    metadata: *metadata
    data~: {a~: &bytes {$oneOf: [YQ==, Yg==]}, b~: *bytes}
    stringData~: {b~: {$oneOf: [a, b]}, c~: *text}

- kind: Service
  plural: services
  versions: [v1]
  subresources: [status]
  menu:
    metadata: {labels~: {a~: *text}}
    spec:
      selector~: {a~: *text, b~: *text}
      ports:
        - {name: http, port: 80, protocol~: TCP, targetPort~: {$oneOf: [8080, web]}}
        - {name: dns, port: 53, protocol: UDP}
        - {name: tls, port: 443}
    status~:
      conditions~: [{type: Ready, status: *truth, reason: Why, message: "", lastTransitionTime: "2020-01-01T00:00:00Z"}]
