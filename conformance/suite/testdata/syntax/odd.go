/* before */ // Legal Go that gofmt would never leave as it is.
package odd

import ( /* a */
	. "a"
	_ "b"
)
import c "c"

type (
	A[P *c.C,]                                struct{}
	B                                         [P * C]int
	C[P *[]int]                               int
	D[P interface{ ~int | string }, Q, R any] = map[P]Q
)
type E [len("ab") << 1]byte
type F [P(E)]int
type G[P *E | ~int] int
type H[P []E, Q func() P] struct {
	*c.T[P]
	U[P, Q] "json:\"u\""
	a       [N]T
	b, c    [2][]chan<- <-chan int
}
type I (struct{})
type J [N]int
type Élan struct{ π, 世界 float64 }

type Comments struct { // after the brace
	// doc
	A int // trailing
	// doc of B
	B int /* after a semicolon */
	/* same line */ C int
	D                 int /* spans
	lines */ // and more
	E        int
	//go:directive
	//nolint:all
	//line up
	//
	//	indented

	//export F
	//
	//
	//text
	F string `json:"f"
	raw` // after a raw string
	/**/
	G struct {
		X int /* inner */
	}
	/*
	   block
	*/
	// line
	H func(
		// not a field
		a, b int, c ...string,
	) (d, e error)
}

const (
	K, L = 1_0e+1, 0x1e + 2
	M    = 'a' &^ -(^'\'')
	N    = `}`
	O    = c.T(.5i)
)

var p, q = [...]func(){func() { _ = "}"; /* } */ _ = '}' }}, (*c.T)(nil).M(x...).(int)

func (A[_]) m(int, c.T, T[int], []int) T[int]
func (a *H[P, Q]) n(x [2]int, y T[int], z, _ int) func() struct{} { // {
}
func o[T ~[]E, E any](interface {
	m()
	c.I
	*int
}) {
}
