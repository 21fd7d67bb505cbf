# Objects of built-in kinds. Each is created on both servers, and then gets its merge patches in
# turn. A case that names a `base` is that object with `with` merged over it.
- name: deployment
  path: /apis/apps/v1/namespaces/default/deployments
  with:
    spec:
      selector: &selector {matchLabels: {app: a}}
      template: &template
        metadata: {labels: {app: a}}
        spec: {containers: [{name: c, image: "nginx:1"}]}
  then:
    - metadata: {annotations: {a: b}}
    - metadata: {labels: {a: b}}
    - spec: {replicas: -1}
    - spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}}}
    - spec: {strategy: {type: Recreate}}
    - spec: {strategy: {type: Recreate, rollingUpdate: null}}
    - spec: {template: {spec: {restartPolicy: Never}}}
    - spec: {template: {spec: {containers: []}}}
- {name: no-selector, base: deployment, with: {spec: {selector: null}}}
- {name: empty-selector, base: deployment, with: {spec: {selector: {matchLabels: null}}}}
- {name: other-selector, base: deployment, with: {spec: {selector: {matchLabels: {app: b}}}}}
- {name: stuck, base: deployment, with: {spec: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}}}}
- name: expressions
  base: deployment
  with: {spec: {selector: {matchExpressions: [{key: a, operator: NotIn, values: [z, x]}, {key: b, operator: DoesNotExist}]}}}
- name: replicaset
  path: /apis/apps/v1/namespaces/default/replicasets
  with: {spec: {selector: *selector, template: *template}}
  then: [{spec: {replicas: 2}}]
- name: daemonset
  path: /apis/apps/v1/namespaces/default/daemonsets
  with: {spec: {selector: *selector, template: *template}}
  then: [{spec: {template: {spec: {nodeSelector: {a: b}}}}}, {spec: {minReadySeconds: 1}}]
- name: statefulset
  path: /apis/apps/v1/namespaces/default/statefulsets
  with:
    spec:
      selector: *selector
      template:
        metadata: {labels: {app: a}}
        spec: {containers: [{name: c, image: i, volumeMounts: [{name: data, mountPath: /data}]}]}
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}
  then: [{spec: {replicas: 3}}, {spec: {serviceName: other}}]
- {name: spelt-out, base: statefulset, with: {spec: {updateStrategy: {type: RollingUpdate}}}}
- {name: controller, path: /api/v1/namespaces/default/replicationcontrollers, with: {spec: {template: *template}}}
- {name: template, path: /api/v1/namespaces/default/podtemplates, with: {template: *template}}
- name: job
  path: /apis/batch/v1/namespaces/default/jobs
  with: {spec: &job {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
  then: [{spec: {parallelism: 2}}, {spec: {completions: 2}}]
- {name: queue, base: job, with: {metadata: {labels: {own: label}}, spec: {parallelism: 3}}}
- {name: labelled, base: job, with: {spec: {template: {metadata: {labels: {app: a}}}}}}
- {name: restarting, base: job, with: {spec: {template: {spec: {restartPolicy: null}}}}}
- name: cronjob
  path: /apis/batch/v1/namespaces/default/cronjobs
  with: {spec: {schedule: "@daily", jobTemplate: {spec: *job}}}
  then: [{spec: {suspend: true}}, {spec: {schedule: null}}]
- name: pod
  path: /api/v1/namespaces/default/pods
  with:
    spec:
      serviceAccount: old
      initContainers: [{name: sidecar, image: "r:5000/i", restartPolicy: Always}]
      containers:
        - name: c
          image: i@sha256:0000000000000000000000000000000000000000000000000000000000000000
          ports: [{containerPort: 80}]
          env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          resources: {limits: {cpu: 0.5, memory: 1Gi}, requests: {memory: 1Mi}}
          livenessProbe: {httpGet: {port: 80}}
          readinessProbe: {grpc: {port: 81}}
          lifecycle: {preStop: {httpGet: {port: 80}}}
      volumes:
        - {name: a}
        - {name: b, secret: {secretName: s}}
        - {name: c, hostPath: {path: /c}}
        - {name: d, projected: {sources: [{serviceAccountToken: {path: t}}, {downwardAPI: {items: [{path: p, fieldRef: {fieldPath: metadata.name}}]}}]}}
  then: [{spec: {activeDeadlineSeconds: 5}}, {spec: {hostname: h}}, {metadata: {labels: {a: b}}}]
- name: guaranteed
  path: /api/v1/namespaces/default/pods
  with: {spec: {hostNetwork: true, tolerations: [{operator: Exists}], containers: [{name: c, image: i, ports: [{containerPort: 1}], resources: {limits: {cpu: 1, memory: 1}}}]}}
- {name: no-image, base: guaranteed, with: {spec: {containers: [{name: c}]}}}
- {name: no-volume, base: guaranteed, with: {spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]}}}
- {name: twins, base: guaranteed, with: {spec: {containers: [{name: C, image: i}, {name: C, image: i}]}}}
- name: service
  path: /api/v1/namespaces/default/services
  with: {spec: {selector: {app: a}, clusterIP: 10.0.0.200, ports: [{port: 80}]}}
  then:
    - spec: {clusterIP: null, clusterIPs: null, sessionAffinity: ClientIP}
    - spec: {clusterIP: 10.0.0.201, clusterIPs: [10.0.0.201]}
    - spec: {type: NodePort, ports: [{port: 80, nodePort: 31000}]}
    - spec: {ports: [{port: 81}]}
    - spec: {type: LoadBalancer}
    - spec: {type: ClusterIP}
    - spec: {type: ExternalName, externalName: example.com}
- {name: headless, base: service, with: {spec: {clusterIP: None, selector: null, ports: null}}}
- {name: selecting, base: service, with: {spec: {clusterIP: None}}}
- {name: first, base: service, with: {spec: {clusterIP: 10.0.0.210, type: NodePort, ports: [{port: 1, nodePort: 31001}]}}}
- {name: same-address, base: service, with: {spec: {clusterIP: 10.0.0.210}}}
- {name: same-port, base: first, with: {spec: {clusterIP: 10.0.0.211}}}
- {name: low-port, base: first, with: {spec: {clusterIP: 10.0.0.212, ports: [{port: 1, nodePort: 80}]}}}
- {name: no-ports, base: service, with: {spec: {clusterIP: null, ports: null}}}
- {name: unnamed, base: service, with: {spec: {clusterIP: null, ports: [{port: 1}, {port: 2}]}}}
- {name: high-port, base: service, with: {spec: {clusterIP: null, ports: [{port: 70000}]}}}
- {name: 1st, base: service, with: {spec: {clusterIP: null}}}
- name: secret
  path: /api/v1/namespaces/default/secrets
  with: {data: {a: eA==}, stringData: {b: text}}
  then: [{type: other}, {immutable: true}, {stringData: {a: z}}, {immutable: false}]
- {name: tls, base: secret, with: {type: kubernetes.io/tls}}
- name: configmap
  path: /api/v1/namespaces/default/configmaps
  with: {data: {a: b}, binaryData: {c: eA==}}
  then: [{data: {"a b": c}}, {data: {"..a": c}}, {immutable: true}, {data: {a: c}}]
- {name: namespace, path: /api/v1/namespaces, with: {}, then: [{metadata: {labels: null}, spec: {finalizers: null}}]}
- {name: account, path: /api/v1/namespaces/default/serviceaccounts, with: {}}
- name: event
  path: /api/v1/namespaces/default/events
  with: {involvedObject: {kind: Pod, name: p, namespace: default}, message: m, reason: R, type: Normal, source: {component: c, host: h}, count: 2}
  alsoAt: /apis/events.k8s.io/v1/namespaces/default/events
- name: scaler
  path: /apis/autoscaling/v1/namespaces/default/horizontalpodautoscalers
  with: {spec: {scaleTargetRef: {kind: Deployment, name: d, apiVersion: apps/v1}, maxReplicas: 3, targetCPUUtilizationPercentage: 50}}
  then: [{spec: {minReplicas: 5}}]
  alsoAt: /apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers
- name: scaler-v2
  path: /apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers
  with: {spec: {scaleTargetRef: {kind: Deployment, name: d, apiVersion: apps/v1}, maxReplicas: 3}}
- name: binding
  path: /apis/rbac.authorization.k8s.io/v1/namespaces/default/rolebindings
  with: {roleRef: {kind: Role, name: r}, subjects: [{kind: User, name: u}, {kind: ServiceAccount, name: s, namespace: default}]}
  then: [{roleRef: {name: other}}]
- {name: "system:role", path: /apis/rbac.authorization.k8s.io/v1/clusterroles, with: {}}
- {name: endpoints, path: /api/v1/namespaces/default/endpoints, with: {subsets: [{addresses: [{ip: 10.1.0.1}, {ip: 10.1.0.2}], ports: [{port: 80}]}]}}
- name: slice
  path: /apis/discovery.k8s.io/v1/namespaces/default/endpointslices
  with: {addressType: IPv4, endpoints: [{addresses: [10.1.0.1]}], ports: [{port: 80}]}
- name: ingress
  path: /apis/networking.k8s.io/v1/namespaces/default/ingresses
  with: {spec: {rules: [{host: a.example.com}], tls: [{}]}}
- {name: policy, path: /apis/networking.k8s.io/v1/namespaces/default/networkpolicies, with: {spec: {egress: [{ports: [{port: 53}]}]}}}
- {name: budget, path: /apis/policy/v1/namespaces/default/poddisruptionbudgets, with: {spec: {minAvailable: 50%}}}
- {name: lease, path: /apis/coordination.k8s.io/v1/namespaces/default/leases, with: {spec: {holderIdentity: me}}}
- {name: priority, path: /apis/scheduling.k8s.io/v1/priorityclasses, with: {value: 5}}
- {name: class, path: /apis/storage.k8s.io/v1/storageclasses, with: {provisioner: example.com/p}}
- name: claim
  path: /api/v1/namespaces/default/persistentvolumeclaims
  with: {metadata: {finalizers: [kubernetes.io/pvc-protection]}, spec: *claim}
- name: node
  path: /api/v1/nodes
  with: {spec: {taints: [{key: node.kubernetes.io/not-ready, effect: NoSchedule}]}, status: {capacity: {cpu: 2}}}
- name: webhooks
  path: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
  with:
    webhooks:
      - name: a.example.com
        admissionReviewVersions: [v1]
        sideEffects: None
        clientConfig: {service: {namespace: default, name: absent}}
        rules: [{apiGroups: [absent.example.com], apiVersions: [v1], resources: [none], operations: [CREATE]}]
