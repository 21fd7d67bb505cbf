// Package hidden is no input, so its type comments and constants are not seen.
package hidden

// +enum
// +default="a"
type Mode string

const A Mode = "a"

// Borrower has this comment, which is not seen.
type Borrower struct {
	// The comments of fields are seen.
	// +default=ref(A)
	Mode *Mode `json:"mode"`
}

type Span[T any] struct{ Low T }

type Set[T comparable] map[T]struct{}
