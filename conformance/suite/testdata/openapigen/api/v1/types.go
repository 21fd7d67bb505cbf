package v1

import (
	"encoding/json"
	"time"

	other "example.com/corpus/kubernetes/api/type/v1"
	"example.com/corpus/kubernetes/hidden"
	. "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kube-openapi/pkg/common"
)

// Odd has a field of each kind: ^\d+\.\d+$, "{\"crop\": \"peas\"}", $HOME and é.
// +k8s:validation:maxProperties=3
// +k8s:validation:cel[0]:rule="x"
// +k8s:validation:cel[0]:message="y<"
// +k8s:validation:cel[0]:optionalOldSelf
// +k8s:validation:cel[1]:rule> two
// +k8s:validation:cel[1]:rule> lines
// +k8s:validation:cel[1]:messageExpression="z"
// +k8s:validation:cel[1]:reason="FieldValueForbidden"
// +k8s:validation:properties:m:additionalProperties:maxLength=4
// +k8s:validation:properties:m:cel[0]:rule>a
// +k8s:validation:properties:m:cel[0]:message>a
// +k8s:validation:properties:i:minimum=1000000
// +k8s:validation:properties:l:items:format="x"
// +k8s:validation:unknown=1
// +structType=atomic
type Odd struct {
	// +default={"a":[1,null,1000000,1.5e-7,{"b":true}],"c":{}, "d":[], "e": 123456, "f": 1e21}
	M map[string]string `json:"m"`
	// +k8s:validation:minimum=0.00001
	// +k8s:validation:maximum=1e21
	// +k8s:validation:exclusiveMaximum
	// +k8s:validation:multipleOf=2
	I int `json:"i"`
	// +listMapKey=a
	// +validations=a
	// +validations=b
	// +k8s:openapi-gen=x-kubernetes-a-very-long-name-that-goes-on-and-on-and-on-and-on-and-on:v
	// +k8s:openapi-gen=x-kubernetes-b:v:w
	// +k8s:validation:uniqueItems
	// +k8s:validation:minItems=ref(Limit)
	L []int8 `json:"l"`
	// +k8s:validation:pattern="^<a>\\d é"
	S string `json:"s,omitempty"` // This trails S, and describes the next field.
	A any    `json:"a"`
	// +k8s:openapi-gen=false
	Off   func()
	Empty interface{}        `json:"empty"`
	Err   error              `json:"err"`
	At    time.Time          `json:"at"`
	Every time.Duration      `json:"every"`
	Raw   json.RawMessage    `json:"raw"`
	Bytes []uint8            `json:"bytes"`
	Unit  *struct{}          `json:"unit"`
	Plain struct{ X []Time } `json:"plain"`
	Pair  Pair               `json:"pair"`
	Wraps Wrapper            `json:"wraps"`
	Span  hidden.Span[int]   `json:"span"`
	Set   hidden.Set[string] `json:"set"`
	Mode  *hidden.Mode       `json:"mode"`
	// +default=ref(example.com/corpus/kubernetes/api/type/v1.Spring)
	Season  *other.Season    `json:"season,OmitEmpty"`
	Renamed []other.Renamed  `json:"renamed"`
	ByHand  other.ByHand     `json:"by_hand"`
	Lender  other.Lender     `json:"Lender"`
	Quoted  int64            `json:"quoted,string"`
	Gone    int              `json:",omitempty"`
	HTTPURL map[Label]Asked2 `json:"httpURL"`
	private bool
	Duration
}

type (
	// Pair is in a group.
	Pair    [2]*string
	Label   string
	Asked2  = other.Asked
	Again   Odd
	Wrapper struct{ Label }
	unseen  struct{}
)

// Autumn is a value from another package.
const Autumn = other.Season("aut" + "umn")

// +k8s:openapi-gen=false
type Skipped struct{}

type OutOfOrderList struct {
	Items    []Odd `json:"items,omitempty" protobuf:"bytes,3,rep,name=items"`
	TypeMeta `json:"" protobuf:"bytes,1"`
	ListMeta `json:"meta"`
}

type OneOf struct{}

func (OneOf) OpenAPISchemaType() []string   { return nil }
func (OneOf) OpenAPISchemaFormat() string   { return "" }
func (OneOf) OpenAPIV3OneOfTypes() []string { return nil }

// +union
type ScalarInV2 struct{}

func (ScalarInV2) OpenAPISchemaType() []string { return nil }
func (ScalarInV2) OpenAPISchemaFormat() string { return "" }
func (ScalarInV2) OpenAPIV3Definition() (definition common.OpenAPIDefinition)

type Both struct{}

func (Both) OpenAPIDefinition() common.OpenAPIDefinition
func (Both) OpenAPIV3Definition() common.OpenAPIDefinition

type OnlyV3 struct{}

func (OnlyV3) OpenAPIV3Definition() common.OpenAPIDefinition
