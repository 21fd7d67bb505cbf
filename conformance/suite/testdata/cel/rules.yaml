# Definitions, and writes to their objects. With `old`, `new` is a merge patch of the spec.
- name: messages, reasons and paths
  spec:
    type: object
    properties:
      size: {type: integer}
      text: {type: string, maxLength: 20}
      a.b: {type: object, properties: {c: {type: integer}}}
      labels: {type: object, additionalProperties: {type: string}}
    x-kubernetes-validations:
      - {rule: " self.size < 1 "}
      - {rule: self.size < 2, message: " too large ", reason: FieldValueForbidden, fieldPath: .size}
      - {rule: self.size < 3, message: needed, reason: FieldValueRequired, fieldPath: "['a.b'].c"}
      - {rule: self.size < 4, reason: FieldValueDuplicate, fieldPath: ".labels['it\\'s']"}
      - {rule: self.size < 5, message: fixed, messageExpression: self.text, fieldPath: .labels.key}
      - {rule: self.size < 6, messageExpression: "'was %d'.format([oldSelf.size])"}
  writes:
    - new: {size: 0}
    - new: {size: 9}
    - new: {size: 9, text: " worked out "}
    - new: {size: 9, text: "two\nlines"}
    - new: {size: 9, text: " "}
    - new: {}
    - new: {size: nine}
    - {old: {size: 8}, new: {size: 9}}
- name: places
  root:
    x-kubernetes-validations:
      - {rule: "self.metadata.name != 'new' || self.kind == ''", fieldPath: .spec}
      - {rule: "self.apiVersion.endsWith('v0') || has(self.metadata.generateName)"}
  spec:
    type: object
    properties:
      list: {type: array, maxItems: 5, items: {type: integer, nullable: true, x-kubernetes-validations: [{rule: self > 0}]}}
      map:
        type: object
        additionalProperties: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self != 0}]}
        x-kubernetes-validations: [{rule: "'k' in self", fieldPath: .k}]
      1st: {type: boolean, nullable: true, x-kubernetes-validations: [{rule: self}]}
      pod:
        type: object
        x-kubernetes-embedded-resource: true
        x-kubernetes-preserve-unknown-fields: true
        x-kubernetes-validations: [{rule: self.kind == self.metadata.name}]
  writes:
    - new: {list: [1, 0, null, -1], map: {a: 0, b: x}, 1st: false, pod: {apiVersion: v1, kind: A, metadata: {name: b}}}
    - new: {1st: null}
    - {old: {list: [0]}, new: {list: [0]}}
- name: transitions and ratcheting
  spec:
    type: object
    properties:
      other: {type: integer}
      fixed: {type: string, nullable: true, x-kubernetes-validations: [{rule: self == oldSelf}]}
      small: {type: integer, x-kubernetes-validations: [{rule: self < 5}, {rule: 1 / (self - 8) < 9}]}
      growing:
        type: integer
        x-kubernetes-validations:
          - {rule: self > oldSelf.orValue(10), optionalOldSelf: true, messageExpression: "oldSelf.hasValue() ? 'shrank' : 'low'"}
      plain: {type: array, maxItems: 5, items: {type: integer, x-kubernetes-validations: [{rule: self < 5}]}}
      set: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: integer}, x-kubernetes-validations: [{rule: self == oldSelf}]}
      reals: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: number}, x-kubernetes-validations: [{rule: self == oldSelf}]}
      things:
        type: array
        maxItems: 5
        x-kubernetes-list-type: set
        items: {type: object, x-kubernetes-map-type: atomic, properties: {a: {type: integer}}}
        x-kubernetes-validations: [{rule: self == oldSelf}]
      dated:
        type: object
        properties: {day: {type: string, format: date}, a-b: {type: integer}}
        x-kubernetes-validations:
          - {rule: "!oldSelf.hasValue() || oldSelf.value().day == self.day", optionalOldSelf: true}
          - {rule: "oldSelf.?a__dash__b == self.?a__dash__b", optionalOldSelf: true}
      keyed:
        type: array
        maxItems: 5
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [id]
        items:
          type: object
          required: [id]
          properties: {id: {type: integer}, size: {type: integer}}
          x-kubernetes-validations: [{rule: self.size >= oldSelf.size}, {rule: self.size < 5}]
      spaced:
        type: array
        maxItems: 5
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [namespace]
        items: {type: object, required: [namespace], properties: {namespace: {type: string}}}
        x-kubernetes-validations: [{rule: self == oldSelf}]
  writes:
    - new: {fixed: a, growing: 3}
    - {old: {fixed: a, growing: 20}, new: {fixed: b}}
    - {old: {fixed: null}, new: {fixed: b, growing: 11}}
    - {old: {small: 9, plain: [9]}, new: {other: 1}}
    - {old: {small: 9, plain: [9]}, new: {small: 7, plain: [9, 1]}}
    - {old: {small: 8}, new: {other: 1}}
    - {old: {set: [1, 2], reals: [1.5]}, new: {set: [2, 1]}}
    - {old: {set: [1, 2], reals: [1]}, new: {set: [2, 3]}}
    - {old: {things: [{a: 1}]}, new: {other: 1}}
    - {old: {dated: {day: "2020-01-01", a-b: 1}}, new: {other: 1}}
    - {old: {keyed: [{id: 1, size: 9}, {id: 2, size: 3}]}, new: {keyed: [{id: 2, size: 2}, {id: 1, size: 9}, {id: 3, size: 7}]}}
    - {old: {spaced: [{namespace: a}, {namespace: b}]}, new: {other: 1}}
- name: budgets
  spec:
    type: object
    properties:
      often: {type: array, maxItems: 12, items: {type: array, maxItems: 40, items: {type: integer}}}
      once: {type: array, maxItems: 40, items: {type: integer}}
    x-kubernetes-validations:
      - &long {rule: "!has(self.once) || self.once.all(a, self.once.all(b, self.once.all(c, self.once.size() + size([a]) > 0)))"}
      - rule: "!has(self.often)"
        messageExpression: "self.often[0].all(a, self.often[0].all(b, self.often[0].all(c, size([a]) > 0))) ? 'a' : 'b'"
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
      - *long
  writes:
    - new: {once: &forty [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
    - new: {once: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
    - new: {often: [*forty]}
- name: malformed rules
  spec:
    type: object
    properties:
      list: {type: array, items: {type: integer}}
      sound: {type: integer, x-kubernetes-validations: [{rule: nope}]}
    x-kubernetes-validations:
      - {rule: " "}
      - {rule: nope, message: " "}
      - {rule: "true", message: "a\nb"}
      - {rule: "true\n|| false"}
      - {rule: "true", messageExpression: " "}
      - {rule: "true", fieldPath: " "}
      - {rule: "true", fieldPath: ".list\n"}
      - {rule: "true", fieldPath: ".list[0]"}
      - {rule: "true", fieldPath: list}
      - {rule: "true", fieldPath: .nope}
      - {rule: "true", fieldPath: "['list'"}
- name: unsound rules
  root:
    x-kubernetes-validations: [{rule: has(self.metadata.labels)}]
  spec:
    type: object
    properties:
      free: {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: "true"}]}
      either: {x-kubernetes-int-or-string: true, x-kubernetes-validations: [{rule: self}]}
      lists:
        type: array
        maxItems: 2
        items: {type: array, maxItems: 2, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
    x-kubernetes-validations:
      - {rule: "1 < 2 &&\n\tnope", message: m, reason: FieldValueInvalid, optionalOldSelf: false}
      - {rule: "true", messageExpression: "1"}
      - {rule: "true", messageExpression: nope}
      - {rule: "true", messageExpression: "string(int('a'))"}
      - {rule: "true", optionalOldSelf: true}
      - {rule: self == oldSelf, optionalOldSelf: true}
- name: costly rules
  spec:
    type: object
    properties:
      texts: {type: array, items: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "self.contains(self)"}]}}
      records:
        type: object
        additionalProperties:
          type: object
          required: [name, when, given]
          properties: {name: {type: string, maxLength: 500}, when: {type: string, format: date-time}, given: {type: boolean, default: true}}
          x-kubernetes-validations: [{rule: "self.name.matches('^a+b+c+$')"}]
        x-kubernetes-validations: [{rule: "self.all(k, self[k].name.contains('abc'))"}]
      text:
        type: string
        x-kubernetes-validations:
          - {rule: "self.contains(self)"}
          - {rule: "self.matches('^[a-z]+(-[a-z]+)*$')"}
          - {rule: "true", messageExpression: "'a' + string(size(self))"}
- name: defaults
  spec:
    type: object
    properties:
      low: {type: integer, default: 1, x-kubernetes-validations: [{rule: self > 1}]}
      changing: {type: integer, default: 1, x-kubernetes-validations: [{rule: self != oldSelf}]}
      fresh: {type: integer, default: 1, x-kubernetes-validations: [{rule: oldSelf.hasValue(), optionalOldSelf: true}]}
      unsound: {type: integer, default: 1, x-kubernetes-validations: [{rule: nope}]}
      nested: {type: object, default: {a: [0]}, properties: {a: {type: array, items: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}}
