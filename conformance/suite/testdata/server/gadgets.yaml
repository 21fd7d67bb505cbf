# Every keyword of a schema, and no CEL.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
      additionalPrinterColumns:
        - {name: Size, type: integer, jsonPath: .spec.size}
        - {name: Ratio, type: number, jsonPath: .spec.ratio, priority: 1}
        - {name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
        - {name: Last, type: string, jsonPath: ".spec.args[-1:]"}
        - {name: Each, type: string, jsonPath: ".spec.args[*]"}
        - {name: Args, type: string, jsonPath: .spec.args}
        - {name: Tier, type: string, jsonPath: '.metadata.labels.example\.com/tier'}
        - {name: Quoted, type: string, jsonPath: ".metadata.labels['app']"}
        - {name: Mistyped, type: boolean, jsonPath: .spec.colour}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      selectableFields: [{jsonPath: .spec.colour}, {jsonPath: .spec.size}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, format: int32, minimum: 0, maximum: 2000000}
                ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 1.5, exclusiveMaximum: true}
                even: {type: integer, multipleOf: 2}
                colour: {type: string, enum: [red, green], default: red}
                level: {type: integer, enum: [1, 2]}
                code: {type: string, minLength: 2, maxLength: 4, pattern: '^[\w-]+{?$'}
                note: {type: string, nullable: true, default: none}
                port: {x-kubernetes-int-or-string: true}
                when: {type: string, format: date-time}
                id: {type: string, format: uuid}
                address: {type: string, format: ipv4}
                network: {type: string, format: cidr}
                blob: {type: string, format: byte}
                args: {type: array, minItems: 1, maxItems: 2, items: {type: string}}
                limits: {type: object, minProperties: 1, maxProperties: 2, additionalProperties: {type: integer}}
                parts:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties: {name: {type: string}, weight: {type: integer, default: 1}}
                tuning: {type: object, default: {}, properties: {gain: {type: integer, default: 3}}}
                source:
                  type: object
                  properties: {file: {type: string}, url: {type: string}}
                  oneOf: [{required: [file]}, {required: [url]}]
                word:
                  type: string
                  anyOf: [{pattern: ^a}, {pattern: ^b}]
                  allOf: [{minLength: 2}, {maxLength: 3}]
                  not: {enum: [bad]}
                extra:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {known: {type: object, properties: {a: {type: string}}}}
                inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties:
                size: {type: integer, maximum: 9}
                selector: {type: string}
                conditions:
                  type: array
                  items: {type: object, properties: {type: {type: string}, status: {type: string}}}
