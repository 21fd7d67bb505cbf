//! Every marker, declared once. Parsing, help and suggestions all come from these rows.

use super::{Definition, Family, Target};
use crate::markers::arguments::Arguments::*;
use crate::markers::arguments::Kind::*;
use crate::markers::arguments::{optional, required};

macro_rules! markers {
    ($($family:ident { $($id:ident $name:literal [$($target:ident),+] $arguments:expr, $help:literal;)+ })+) => {
        /// A marker, as code names it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum MarkerId {
            $($(#[doc = $help] $id,)+)+
        }

        /// In the order of [`MarkerId`].
        pub static DEFINITIONS: &[Definition] = &[$($(Definition {
            id: MarkerId::$id,
            name: $name,
            family: Family::$family,
            targets: &[$(Target::$target),+],
            arguments: $arguments,
            help: $help,
        },)+)+];
    };
}

markers! {
    Crd {
        GroupName "groupName" [Package] Optional(String), "The API group.";
        VersionName "versionName" [Package] One(String),
            "The API version, if it is not the package's name.";
        Skip "kubebuilder:skip" [Package] None, "The package holds no kinds.";
        Resource "kubebuilder:resource" [Type] Named(&[
            optional("path", String), optional("singular", String), optional("shortName", Strings),
            optional("categories", Strings), optional("scope", String),
        ]), "The kind's names, and its scope: Namespaced or Cluster.";
        Status "kubebuilder:subresource:status" [Type] None, "Serves `/status`.";
        Scale "kubebuilder:subresource:scale" [Type] Named(&[
            required("specpath", String), required("statuspath", String),
            optional("selectorpath", String),
        ]), "Serves `/scale` from these JSON paths.";
        PrintColumn "kubebuilder:printcolumn" [Type] Named(&[
            required("name", String), required("type", String), required("JSONPath", String),
            optional("description", String), optional("format", String), optional("priority", Int),
        ]), "Adds a column to `kubectl get`.";
        SelectableField "kubebuilder:selectablefield" [Type] Named(&[required("JSONPath", String)]),
            "Lets field selectors use this field.";
        Metadata "kubebuilder:metadata" [Type] Named(&[
            optional("annotations", Strings), optional("labels", Strings),
        ]), "Puts `key=value` pairs on the CRD itself.";
        StorageVersion "kubebuilder:storageversion" [Type] None,
            "Objects are stored in this version.";
        SkipVersion "kubebuilder:skipversion" [Type] None, "Leaves this version out of the CRD.";
        UnservedVersion "kubebuilder:unservedversion" [Type] None,
            "Lists this version, but does not serve it.";
        DeprecatedVersion "kubebuilder:deprecatedversion" [Type] Named(&[
            optional("warning", String),
        ]), "Clients of this version get a warning.";
        Optional "optional" [Field] None, "The field may be absent.";
        Required "required" [Field] None, "The field must be present.";
        KubebuilderOptional "kubebuilder:validation:Optional" [Package, Field] None,
            "As `+optional`, which it outranks; on a package, the default for its fields.";
        KubebuilderRequired "kubebuilder:validation:Required" [Package, Field] None,
            "As `+required`, which it outranks.";
        K8sOptional "k8s:optional" [Field] None, "As `+optional`.";
        // From here to the end of the family, each says something of a value.
        K8sRequired "k8s:required" [Field] None, "The field must be present and not empty.";
        Nullable "nullable" [Field] None, "The value may be null.";
        Default "default" [Field] Json,
            "The value of an absent field. `ref(Constant)` counts in built-in kinds only.";
        KubebuilderDefault "kubebuilder:default" [Field] One(Any),
            "As `+default`, which it outranks, in marker syntax.";
        Example "kubebuilder:example" [Field] One(Any), "A sample value.";
        Title "kubebuilder:title" [Type, Field] One(Any), "A short heading.";
        ExternalDocs "kubebuilder:externalDocs" [Type, Field] Named(&[
            required("url", String), optional("description", String),
        ]), "A link to more documentation.";
        Type "kubebuilder:validation:Type" [Type, Field] One(String),
            "The JSON type, for a Go type that marshals itself.";
        Format "kubebuilder:validation:Format" [Type, Field] One(String),
            "The format, such as `date-time`.";
        Enum "kubebuilder:validation:Enum" [Type, Field] One(List), "The allowed values.";
        K8sEnum "k8s:enum" [Type, Field] None,
            "The allowed values are this string type's constants.";
        Minimum "kubebuilder:validation:Minimum" [Type, Field] One(Number), "The least number.";
        Maximum "kubebuilder:validation:Maximum" [Type, Field] One(Number), "The greatest number.";
        K8sMinimum "k8s:minimum" [Field] One(Number), "The least number.";
        K8sMaximum "k8s:maximum" [Field] One(Number), "The greatest number.";
        ExclusiveMinimum "kubebuilder:validation:ExclusiveMinimum" [Type, Field] One(Bool),
            "The minimum itself is not allowed.";
        ExclusiveMaximum "kubebuilder:validation:ExclusiveMaximum" [Type, Field] One(Bool),
            "The maximum itself is not allowed.";
        MultipleOf "kubebuilder:validation:MultipleOf" [Type, Field] One(Number),
            "The number must divide by this.";
        MinLength "kubebuilder:validation:MinLength" [Type, Field] One(Int),
            "The fewest characters.";
        MaxLength "kubebuilder:validation:MaxLength" [Type, Field] One(Int), "The most characters.";
        Pattern "kubebuilder:validation:Pattern" [Type, Field] One(String),
            "A regular expression that the string must match.";
        MinItems "kubebuilder:validation:MinItems" [Type, Field] One(Int), "The fewest items.";
        MaxItems "kubebuilder:validation:MaxItems" [Type, Field] One(Int), "The most items.";
        K8sMaxItems "k8s:maxItems" [Field] One(Int), "The most items.";
        UniqueItems "kubebuilder:validation:UniqueItems" [Type, Field] One(Bool),
            "No two items may be equal.";
        MinProperties "kubebuilder:validation:MinProperties" [Type, Field] One(Int),
            "The fewest keys.";
        MaxProperties "kubebuilder:validation:MaxProperties" [Type, Field] One(Int),
            "The most keys.";
        XValidation "kubebuilder:validation:XValidation" [Type, Field] Named(&[
            required("rule", String), optional("message", String),
            optional("messageExpression", String), optional("reason", String),
            optional("fieldPath", String), optional("optionalOldSelf", Bool),
        ]), "A CEL rule that the value must pass.";
        K8sImmutable "k8s:immutable" [Field] None, "The field cannot change once it is set.";
        AtMostOneOf "kubebuilder:validation:AtMostOneOf" [Type] One(Strings),
            "At most one of these fields may be set.";
        ExactlyOneOf "kubebuilder:validation:ExactlyOneOf" [Type] One(Strings),
            "Exactly one of these fields must be set.";
        AtLeastOneOf "kubebuilder:validation:AtLeastOneOf" [Type] One(Strings),
            "At least one of these fields must be set.";
        XIntOrString "kubebuilder:validation:XIntOrString" [Type, Field] None,
            "The value is an integer or a string.";
        XEmbeddedResource "kubebuilder:validation:XEmbeddedResource" [Type, Field] None,
            "The value is a whole object, with `apiVersion`, `kind` and `metadata`.";
        EmbeddedResource "kubebuilder:validation:EmbeddedResource" [Field] None,
            "As `XEmbeddedResource`.";
        PreserveUnknownFields "kubebuilder:pruning:PreserveUnknownFields" [Type, Field] None,
            "Keys that the schema does not list are kept.";
        XPreserveUnknownFields "kubebuilder:validation:XPreserveUnknownFields" [Type, Field] None,
            "As `PreserveUnknownFields`.";
        Schemaless "kubebuilder:validation:Schemaless" [Field] None,
            "The field's Go type is not looked at.";
        ListType "listType" [Type, Field] One(String), "How a list merges: atomic, set or map.";
        ListMapKey "listMapKey" [Type, Field] One(String),
            "A field that identifies the items of a map list. Repeat it for more.";
        K8sListType "k8s:listType" [Type, Field] One(String), "As `+listType`.";
        K8sListMapKey "k8s:listMapKey" [Type, Field] One(String), "As `+listMapKey`.";
        MapType "mapType" [Type, Field] One(String), "How a map merges: atomic or granular.";
        StructType "structType" [Type, Field] One(String),
            "How a struct merges: atomic or granular.";
    }
    FeatureGate {
        FeatureGate "openshift:enable:FeatureGate" [Type, Field] One(Strings),
            "The field or kind exists only if one of these gates is on.";
        GatedEnum "openshift:validation:FeatureGateAwareEnum" [Type, Field] Named(&[
            required("enum", Strings), optional("featureGate", Strings),
            optional("requiredFeatureGate", Strings),
        ]), "The allowed values under these gates.";
        GatedMaxItems "openshift:validation:FeatureGateAwareMaxItems" [Type, Field] Named(&[
            required("maxItems", Int), optional("featureGate", Strings),
            optional("requiredFeatureGate", Strings),
        ]), "The most items under these gates.";
        GatedXValidation "openshift:validation:FeatureGateAwareXValidation" [Type, Field] Named(&[
            required("rule", String), optional("message", String),
            optional("messageExpression", String), optional("reason", String),
            optional("fieldPath", String), optional("optionalOldSelf", Bool),
            optional("featureGate", Strings), optional("requiredFeatureGate", Strings),
        ]), "A CEL rule under these gates.";
    }
    Object {
        ObjectGenerate "kubebuilder:object:generate" [Package, Type] One(Bool),
            "Whether deepcopy methods are written.";
        ObjectRoot "kubebuilder:object:root" [Type] One(Bool),
            "The type is a whole object, and gets `DeepCopyObject`.";
        DeepCopyGen "k8s:deepcopy-gen" [Package, Type] Text,
            "The older form of `object:generate`: `package`, `true` or `false`.";
        DeepCopyInterfaces "k8s:deepcopy-gen:interfaces" [Type] One(String),
            "The older form of `object:root`.";
    }
    Rbac {
        Rbac "kubebuilder:rbac" [Package] Named(&[
            required("verbs", Strings), optional("groups", Strings),
            optional("resources", Strings), optional("resourceNames", Strings),
            optional("urls", Strings), optional("namespace", String), optional("roleName", String),
        ]), "A rule for the generated role.";
    }
    Webhook {
        Webhook "kubebuilder:webhook" [Package] Named(&[
            required("name", String), required("mutating", Bool),
            required("failurePolicy", String), required("groups", Strings),
            required("resources", Strings), required("verbs", Strings),
            required("versions", Strings), required("admissionReviewVersions", Strings),
            optional("sideEffects", String), optional("path", String), optional("url", String),
            optional("serviceName", String), optional("serviceNamespace", String),
            optional("servicePort", Int), optional("matchPolicy", String),
            optional("reinvocationPolicy", String), optional("timeoutSeconds", Int),
            optional("webhookVersions", Strings), optional("patch", String),
        ]), "An admission webhook.";
        WebhookConfiguration "kubebuilder:webhookconfiguration" [Package] Named(&[
            required("mutating", Bool), optional("name", String),
        ]), "The name of the generated configuration.";
    }
    OpenApi {
        GenClient "genclient" [Type] Text,
            "The type is a built-in kind that is served.";
        NonNamespaced "genclient:nonNamespaced" [Type] Text, "Its objects are in no namespace.";
        NoStatus "genclient:noStatus" [Type] Text, "Its `Status` field is no subresource.";
        NoVerbs "genclient:noVerbs" [Type] Text, "It has none of the standard verbs.";
        ReadOnly "genclient:readonly" [Type] Text, "It has get, list and watch alone.";
        OnlyVerbs "genclient:onlyVerbs" [Type] Text, "The verbs that it has.";
        SkipVerbs "genclient:skipVerbs" [Type] Text, "The verbs that it lacks.";
        ClientMethod "genclient:method" [Type] Text,
            "One more call: a name, then `verb=`, `subresource=`, `input=` and `result=`.";
        ResourceName "resourceName" [Type] Text, "The plural of a built-in kind.";
        OpenApiGen "k8s:openapi-gen" [Package, Type, Field] Text,
            "`true` or `false`: whether a definition is written. `x-kubernetes-NAME:VALUE` adds an extension.";
        ModelPackage "k8s:openapi-model-package" [Package, Type] Text,
            "What a definition's name starts with.";
        OpenApiEnum "enum" [Type] None, "The allowed values are this string type's constants.";
        PatchStrategy "patchStrategy" [Field] Text,
            "How a strategic merge patch treats the field. The struct tag must agree.";
        PatchMergeKey "patchMergeKey" [Field] Text,
            "The key that a strategic merge patch merges items by. The struct tag must agree.";
        Validations "validations" [Type, Field] Text, "The text of `x-kubernetes-validations`.";
        Union "union" [Type] None, "At most one of the fields may be set.";
        UnionDiscriminator "unionDiscriminator" [Field] None,
            "The field that names the member of a union that is set.";
        UnionDeprecated "unionDeprecated" [Field] None,
            "A member of a union that shares its struct with other fields.";
    }
}
