# Every way in which a schema shapes ownership, in two versions.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: contraptions.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Contraption, plural: contraptions}
  versions:
    - &version
      name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer}
                colour: {type: string, default: red}
                note: {type: string, nullable: true}
                port: {x-kubernetes-int-or-string: true}
                args: {type: array, items: {type: string}}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                ports:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [protocol, port]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, default: TCP}
                      note: {type: string}
                      codes: {type: array, items: {type: number}, x-kubernetes-list-type: set}
                origin:
                  type: object
                  x-kubernetes-map-type: atomic
                  properties: {host: {type: string}, path: {type: string}}
                tuning: {type: object, properties: {gain: {type: integer, default: 3}, mode: {type: string}}}
                rooms:
                  type: object
                  additionalProperties: {type: object, properties: {doors: {type: integer}, lit: {type: boolean}}}
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {known: {type: object, properties: {a: {type: string}}}}
                anything: {x-kubernetes-preserve-unknown-fields: true}
                inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                size: {type: integer}
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items: {type: object, required: [type], properties: {type: {type: string}, status: {type: string}}}
    - {<<: *version, name: v2, storage: false}
