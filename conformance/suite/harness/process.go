package harness

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Process is a program that runs in the background until it is stopped.
type Process struct {
	*os.Process
	log   string
	ended chan struct{}
}

// Start runs a program in a folder, where its output goes to a log.
func Start(dir string, command ...string) *Process {
	log := Must(os.CreateTemp(dir, filepath.Base(command[0])+"-*.log"))
	defer log.Close()
	started := exec.Command(command[0], command[1:]...)
	started.Dir, started.Stdout, started.Stderr = dir, log, log
	Check(started.Start())
	process := &Process{started.Process, log.Name(), make(chan struct{})}
	go func() {
		// How it ended is in the log.
		_ = started.Wait()
		close(process.ended)
	}()
	return process
}

// Await polls a condition that the program is working towards, for as long as it runs.
func (process *Process) Await(what string, holds func() bool) {
	start, patience := time.Now(), time.After(3*time.Minute)
	for !holds() {
		select {
		case <-process.ended:
			panic(fmt.Sprintf("the program ended before %s:\n%s", what, Read(process.log)))
		case <-patience:
			panic(fmt.Sprintf("gave up waiting until %s:\n%s", what, Read(process.log)))
		// The pause grows with the wait, so that it adds little to a time that is measured.
		case <-time.After(min(time.Millisecond+time.Since(start)/50, 20*time.Millisecond)):
		}
	}
}

// Log returns what the program has printed so far.
func (process *Process) Log() string { return Read(process.log) }

// Finish waits for the program to end by itself.
func (process *Process) Finish() { <-process.ended }

// Stop kills the program, and waits for its end.
func (process *Process) Stop() {
	// It may have ended already.
	_ = process.Kill()
	<-process.ended
}

// FreePorts returns different ports on which nothing listens on loopback.
func FreePorts(count int) []int {
	var ports []int
	for range count {
		listener := Must(net.Listen("tcp", "127.0.0.1:0"))
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports
}
