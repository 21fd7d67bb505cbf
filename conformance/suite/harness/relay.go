package harness

import (
	"bytes"
	"io"
	"net"
	"strings"
	"sync"
)

// Relay stands between a program and a server on loopback, and can fail as a network does.
type Relay struct {
	URL      string
	listener net.Listener
	lock     sync.Mutex
	target   string
	clients  []net.Conn
	isCut    bool
	marker   []byte
	caught   func(hangUp, deliver func())
}

// StartRelay passes connections on to an http:// URL. The caller has to stop it.
func StartRelay(url string) *Relay {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	relay := &Relay{URL: "http://" + listener.Addr().String(), listener: listener, target: url}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay.pass(client)
		}
	}()
	return relay
}

// Cut ends all connections and refuses new ones, or takes them again.
func (relay *Relay) Cut(isCut bool) {
	relay.lock.Lock()
	defer relay.lock.Unlock()
	for _, client := range relay.clients {
		client.Close()
	}
	relay.clients, relay.isCut = nil, isCut
}

// Divert passes later connections on to another URL.
func (relay *Relay) Divert(url string) {
	relay.lock.Lock()
	defer relay.lock.Unlock()
	relay.target = url
}

// Catch stops passing on the next connection that sends a text. Once caught has called hangUp the
// client is gone, and once it has called deliver the server has been sent the text.
func (relay *Relay) Catch(marker string, caught func(hangUp, deliver func())) {
	relay.lock.Lock()
	defer relay.lock.Unlock()
	relay.marker, relay.caught = []byte(marker), caught
}

// Stop ends the relay and its connections.
func (relay *Relay) Stop() {
	relay.listener.Close()
	relay.Cut(true)
}

func (relay *Relay) pass(client net.Conn) {
	defer client.Close()
	relay.lock.Lock()
	relay.clients = append(relay.clients, client)
	isCut, address := relay.isCut, strings.TrimPrefix(relay.target, "http://")
	relay.lock.Unlock()
	if isCut {
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	go io.Copy(client, server)
	for buffer := make([]byte, 1<<16); ; {
		size, err := client.Read(buffer)
		if err != nil {
			return
		}
		deliver := func() { _, _ = server.Write(buffer[:size]) }
		if caught := relay.catches(buffer[:size]); caught != nil {
			caught(func() { client.Close() }, deliver)
			return
		}
		deliver()
	}
}

func (relay *Relay) catches(sent []byte) (caught func(hangUp, deliver func())) {
	relay.lock.Lock()
	defer relay.lock.Unlock()
	if relay.caught != nil && bytes.Contains(sent, relay.marker) {
		caught, relay.caught = relay.caught, nil
	}
	return caught
}
