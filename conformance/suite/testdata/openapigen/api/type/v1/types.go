package v1

import "example.com/corpus/kubernetes/hidden"

// +k8s:openapi-gen=true
type Asked struct{}

// +k8s:openapi-gen=true
// +k8s:openapi-model-package=com.example.own
type Renamed struct{}

type NotAsked struct{}

// +k8s:openapi-gen=true
type ByHand struct{}

func (ByHand) OpenAPIModelName() string { return "by.Hand" }

// +enum
type Season string

// Spring comes first.
const Spring Season = "spring"

// An alias lends its comment to a type that shows none.
// +k8s:openapi-gen=true
type Lender = hidden.Borrower
