// Package v1 is the API of a community garden.
// +groupName=garden.example.com
// +kubebuilder:object:generate=true
package v1
