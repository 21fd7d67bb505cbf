apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hoses.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Hose, plural: hoses}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {url: "%[1]s/convert", caBundle: %[2]s}}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}, scale: {specReplicasPath: .spec.length, statusReplicasPath: .status.used}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {length: {type: integer}, colour: {type: string}}}
          status: {type: object, properties: {used: {type: integer}}}
  - name: v2
    served: true
    storage: false
    subresources: {status: {}, scale: {specReplicasPath: .spec.metres, statusReplicasPath: .status.used}}
    selectableFields: [{jsonPath: .spec.metres}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {metres: {type: integer}, colour: {type: string}, nozzle: {type: string}}}
          status: {type: object, properties: {used: {type: integer}}}
