// Command bench runs typekube and an upstream tool in turn on the same input, and prints the ratios
// of their time and memory. It exits 1 if a target is missed. Arguments choose benchmarks by prefix.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	. "example.com/conformance/suite/harness"
)

type benchmark struct {
	name string
	// rounds is how often each side is timed, after one run that warms the caches.
	rounds int
	// speedup and memory are the targets: how many times faster, and how many times smaller.
	speedup, memory float64
	// code is the exit code of both sides.
	code int
	// prepare returns the folder to run in and the two commands. They may write to scratch.
	prepare func(scratch string) (dir string, ours, peer []string)
	// inputs lists the files that any tool would have to read.
	inputs func() []string
}

type sample struct {
	milliseconds, mebibytes float64
}

func main() {
	fmt.Printf("%d cores, %s/%s; whole process, median\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	missed := false
	for _, b := range benchmarks {
		if isChosen(b.name) {
			missed = !b.run() || missed
		}
	}
	if isChosen("serve") {
		missed = !serve() || missed
	}
	if isChosen("envtest") {
		missed = !envtest() || missed
	}
	if isChosen("scale") {
		missed = !scale() || missed
	}
	if isChosen("growth") {
		missed = !growth() || missed
	}
	if missed {
		os.Exit(1)
	}
}

func isChosen(name string) bool {
	return len(os.Args) == 1 || slices.ContainsFunc(os.Args[1:], func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (b benchmark) run() (met bool) {
	scratch := Must(os.MkdirTemp("", "typekube-bench"))
	defer os.RemoveAll(scratch)
	dir, oursCommand, peerCommand := b.prepare(scratch)
	shrink()
	var oursSamples, peerSamples []sample
	for range b.rounds + 1 {
		oursSamples = append(oursSamples, b.measure(dir, oursCommand, scratch))
		peerSamples = append(peerSamples, b.measure(dir, peerCommand, scratch))
	}
	ours, peer := median(oursSamples[1:]), median(peerSamples[1:])
	speedup, memory := peer.milliseconds/ours.milliseconds, peer.mebibytes/ours.mebibytes
	met = speedup >= b.speedup && memory >= b.memory
	fmt.Printf("\n%s\n", b.name)
	fmt.Printf("  typekube %9.1f ms %7.1f MiB\n", ours.milliseconds, ours.mebibytes)
	fmt.Printf("  peer     %9.1f ms %7.1f MiB\n", peer.milliseconds, peer.mebibytes)
	fmt.Printf("  ratio    %9.1f ×  %7.1f ×    target %g× and %g×, met: %t\n", speedup, memory, b.speedup, b.memory, met)
	b.measure(dir, oursCommand, scratch)
	least := floor(b.inputs(), scratch)
	fmt.Printf("  floor    %9.1f ms, at which the ratio would be %.0f×\n", least, peer.milliseconds/least)
	return met
}

// shrink is needed because on Linux a child's peak memory starts at its parent's.
func shrink() {
	debug.FreeOSMemory()
	if runtime.GOOS == "linux" {
		Check(os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	}
}

// measure empties scratch first, since typekube would not write a file that is already right.
func (b benchmark) measure(dir string, command []string, scratch string) sample {
	empty(scratch)
	process := exec.Command(command[0], command[1:]...)
	process.Dir = dir
	start := time.Now()
	if err := process.Run(); process.ProcessState.ExitCode() != b.code {
		panic(fmt.Sprintf("%q: %v\n%s", command, err, Run(dir, command...).Stderr))
	}
	elapsed := time.Since(start)
	peak := float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // It counts bytes, where Linux counts KiB.
		peak /= 1024
	}
	return sample{elapsed.Seconds() * 1000, peak}
}

func median(samples []sample) sample {
	var times, peaks []float64
	for _, s := range samples {
		times, peaks = append(times, s.milliseconds), append(peaks, s.mebibytes)
	}
	slices.Sort(times)
	slices.Sort(peaks)
	return sample{times[len(times)/2], peaks[len(peaks)/2]}
}
