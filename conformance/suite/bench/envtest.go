package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	. "example.com/conformance/suite/harness"
)

const (
	envtestRounds = 5
	envtestTarget = 10
)

// envtest times controller-runtime's Start and Stop on the stand-ins and on the real binaries in turn.
func envtest() (met bool) {
	scratch := Must(os.MkdirTemp("", "typekube-bench"))
	defer os.RemoveAll(scratch)
	module, program := Corpus("controller-runtime"), filepath.Join(scratch, "startstop")
	Output(module, "go", "build", "-o", program, "./startstop")
	sides := [][]string{
		LinkStandIns(scratch),
		{"TEST_ASSET_KUBE_APISERVER=" + Kubernetes("kube-apiserver"), "TEST_ASSET_ETCD=" + Etcd()},
	}
	var starts, stops [2][]float64
	for range envtestRounds + 1 {
		for side, variables := range sides {
			var start, stop float64
			Must(fmt.Sscan(Output(module, slices.Concat([]string{"env"}, variables, []string{program})...), &start, &stop))
			starts[side], stops[side] = append(starts[side], start), append(stops[side], stop)
		}
	}

	// The first round warms the caches.
	middle := func(samples []float64) float64 { return slices.Sorted(slices.Values(samples[1:]))[envtestRounds/2] }
	fmt.Printf("\nenvtest, Start and Stop\n")
	var sums [2]float64
	for side, name := range []string{"typekube", "peer"} {
		start, stop := middle(starts[side]), middle(stops[side])
		sums[side] = start + stop
		fmt.Printf("  %-8s %9.1f ms (%.1f + %.1f)\n", name, sums[side], start, stop)
	}
	ratio := sums[1] / sums[0]
	fmt.Printf("  ratio    %9.1f ×    target %d×, met: %t\n", ratio, envtestTarget, ratio >= envtestTarget)
	return ratio >= envtestTarget
}
