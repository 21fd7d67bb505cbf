//go:build full

package suite

import "testing"

func TestManyRandomWritesAreOwnedAsOnTheReference(t *testing.T) { compareRandomWrites(t, 100, 60) }
