# What `self` is in expressions.txt.
schema:
  type: object
  properties:
    name: {type: string, maxLength: 20}
    word: {type: string, maxLength: 12}
    empty: {type: string, maxLength: 4}
    loose: {type: string}
    colour: {type: string, enum: [red, ultramarine]}
    regex: {type: string, maxLength: 10}
    broken: {type: string, maxLength: 10}
    absent: {type: string, maxLength: 5}
    count: {type: integer}
    zero: {type: integer}
    ratio: {type: number}
    whole: {type: number}
    flag: {type: boolean}
    port: {x-kubernetes-int-or-string: true, maxLength: 8}
    share: {x-kubernetes-int-or-string: true, maxLength: 8}
    unset: {type: string, nullable: true, maxLength: 3}
    blob: {type: string, format: byte, maxLength: 16}
    slashed: {type: string, format: byte, maxLength: 16}
    day: {type: string, format: date}
    moment: {type: string, format: date-time}
    lower: {type: string, format: date-time}
    wait: {type: string, format: duration}
    spoken: {type: string, format: duration}
    namespace: {type: string, maxLength: 9}
    x-ray.a/b: {type: integer}
    a__b: {type: integer}
    numbers: {type: array, maxItems: 6, items: {type: integer}}
    nothing: {type: array, maxItems: 3, items: {type: integer}}
    endless: {type: array, items: {type: integer}}
    holes: {type: array, maxItems: 3, items: {type: integer, nullable: true}}
    words: {type: array, maxItems: 5, items: {type: string, maxLength: 9}}
    grid: {type: array, maxItems: 3, items: {type: array, maxItems: 4, items: {type: number}}}
    tags: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 3}}
    sgat: {type: array, maxItems: 4, x-kubernetes-list-type: set, items: {type: string, maxLength: 3}}
    days: {type: array, maxItems: 2, x-kubernetes-list-type: set, items: {type: string, format: date}}
    labels: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 30}}
    single: {type: object, maxProperties: 1, additionalProperties: {type: integer}}
    free: {x-kubernetes-preserve-unknown-fields: true}
    open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: integer}}}
    inner: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    sides:
      type: array
      maxItems: 2
      items:
        type: array
        maxItems: 3
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [id]
        items: {type: object, required: [id], properties: {id: {type: integer}, size: {type: integer}}}
    rows:
      type: array
      maxItems: 3
      items:
        type: object
        properties:
          title: {type: string, maxLength: 40}
          since: {type: string, format: date}
          cells: {type: array, maxItems: 7, items: {type: string, maxLength: 25}}
          marks: {type: array, maxItems: 2, items: {type: integer}}
    deep:
      type: object
      properties:
        notes: {type: object, maxProperties: 5, additionalProperties: {type: string, maxLength: 50}}
        leaf: {type: object, properties: {size: {type: integer}, tone: {type: string, maxLength: 6}}}
value:
  name: Tall Foxglove
  word: grüße𝄞ß
  empty: ""
  loose: any length
  colour: red
  regex: ^T.*e$
  broken: (a
  count: 7
  zero: 0
  ratio: 2.5
  whole: 3
  flag: true
  port: 8080
  share: 25%
  unset: null
  blob: c2VlZHM=
  slashed: ab/+
  day: "2024-02-29"
  moment: "2023-12-31T22:30:15.250-08:00"
  lower: "2023-12-31t22:30:15z"
  wait: 1h30m10.5s
  spoken: 3 days
  namespace: garden
  x-ray.a/b: 11
  a__b: 12
  numbers: [3, 1, 4, 1, 5]
  nothing: []
  endless: [1, 2]
  holes: [1, null]
  words: [ash, birch, cedar]
  grid: [[1, 2.5], [], [4]]
  tags: [a, b, c]
  sgat: [c, a, b]
  days: ["2020-01-01"]
  labels: {app: web, tier: front, a.b/c: dotted}
  single: {only: 1}
  free: {any: [1]}
  open: {known: 1, extra: 2}
  inner: {apiVersion: v1, kind: Seed, metadata: {name: acorn}, size: 2}
  sides:
    - [{id: 1, size: 10}, {id: 2, size: 20}]
    - [{id: 2, size: 20}, {id: 1, size: 10}]
  rows:
    - {title: north, since: "2021-03-04", cells: [kale, leek], marks: [1]}
    - {title: south, cells: [], marks: [2, 3]}
  deep: {notes: {soil: clay}, leaf: {size: 4}}
