package hooks

// +kubebuilder:webhookconfiguration:mutating=true,name=garden-defaults

// +kubebuilder:webhook:path=/mutate-z,mutating=true,failurePolicy=fail,sideEffects=None,groups=core;apps,resources=pods,verbs=create;Update,versions=v1,name=z.example.com,admissionReviewVersions=v1;v1beta1,reinvocationPolicy=ifneeded,timeoutSeconds=10,matchPolicy=exact
// +kubebuilder:webhook:url="https://hooks.example.com:9443/a",mutating=true,failurePolicy=Ignore,sideEffects=noneOnDryRun,groups="",resources=*,verbs=*,versions=*,name=a.example.com,admissionReviewVersions=v1,webhookVersions=v1
// +kubebuilder:webhook:path=/validate,mutating=false,failurePolicy=fail,sideEffects=None,groups=garden.example.com,resources=beds;beds/status,verbs=delete;connect,versions=v1;v2,name=v.example.com,admissionReviewVersions={v1},reinvocationPolicy=Never,serviceName=hooks,serviceNamespace=shed,servicePort=8443

// +kubebuilder:webhook:path=/selected,mutating=false,failurePolicy=fail,sideEffects=None,groups=apps,resources=deployments,verbs=create,versions=v1,name=selected.example.com,admissionReviewVersions=v1,patch=`{"namespaceSelector":{"matchLabels":{"on":"true"},"matchExpressions":[{"key":"k","operator":"Exists","values":[]}]},"objectSelector":{},"matchConditions":[{"name":"z","expression":"true"},{"name":"a","expression":"object.spec.replicas > 1"}]}`
// +kubebuilder:webhook:path=/replaced,mutating=false,failurePolicy=fail,groups=apps,resources=deployments,verbs=create,versions=v1,name=replaced.example.com,admissionReviewVersions=v1,patch=`{"sideEffects":"None","failurePolicy":null,"rules":[{"scope":"Namespaced","operations":["UPDATE"]}],"clientConfig":{"$patch":"replace","url":"https://example.com","caBundle":"Y2E="}}`
// +kubebuilder:webhook:path=/directed,mutating=true,failurePolicy=fail,sideEffects=None,groups=apps,resources=deployments,verbs=create,versions=v1,name=directed.example.com,admissionReviewVersions=v1;v2;v3,patch=`{"$deleteFromPrimitiveList/admissionReviewVersions":["v2"],"clientConfig":{"service":{"$retainKeys":["name","namespace","port"],"port":9443}},"objectSelector":{"$patch":"delete"}}`
