# What the webhooks of webhooks.yaml add to a response that allows, by their paths.
paint: {patchType: JSONPatch, patch: [{op: add, path: /metadata/annotations, value: {paint: green}}], warnings: [wet paint]}
varnish: {patchType: JSONPatch, patch: [{op: add, path: /metadata/annotations, value: {varnish: clear}}]}
idle: {patchType: JSONPatch, patch: []}
spoil: {patchType: JSONPatch, patch: [{op: add, path: /data, value: {"a b": c}}]}
mistype: {patchType: JSONPatch, patch: [{op: add, path: /data, value: 7}]}
invent: {patchType: JSONPatch, patch: [{op: add, path: /bogus, value: 7}]}
move: {patchType: JSONPatch, patch: [{op: add, path: /metadata/namespace, value: default}]}
misfit: {patchType: JSONPatch, patch: [{op: remove, path: /no/such}]}
untyped: {patch: []}
undecodable: {patchType: JSONPatch, patch: bm9uc2Vuc2U=}
sidecar: {patchType: JSONPatch, patch: [{op: add, path: /spec/template/spec/containers/-, value: {name: side, image: side}}]}
triple: {patchType: JSONPatch, patch: [{op: add, path: /spec/replicas, value: 3}]}
lengthen: {patchType: JSONPatch, patch: [{op: add, path: /spec/length, value: 99}]}
stranger: {uid: someone-else}
warn: {warnings: [frost, 'say "when"', frost]}
deny: {allowed: false}
explain:
  allowed: false
  warnings: [frost]
  status: {code: 422, reason: Waterlogged, message: too wet, details: {name: c, causes: [{reason: Puddle, field: data}]}}
reason: {allowed: false, status: {code: 200, status: Success, reason: too dry}}
