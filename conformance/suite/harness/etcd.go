package harness

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
)

// EtcdCluster is a real etcd on loopback.
type EtcdCluster struct {
	Members []*Process
	// Clients has one for the JSON gateway of each member.
	Clients []Client
	// Flags are what typekube needs beside the URLs.
	Flags []string
}

// StartEtcd returns a cluster that has a leader, and keeps its files in a folder. A secure one has
// TLS, and asks for a client's certificate. The caller has to stop it.
func StartEtcd(dir string, size int, isSecure bool) *EtcdCluster {
	cluster, ports := &EtcdCluster{}, FreePorts(2*size)
	scheme, client, flags := "http", http.DefaultClient, []string{}
	if isSecure {
		scheme, client = "https", &http.Client{Transport: &http.Transport{TLSClientConfig: writeCertificates(dir)}}
		flags = []string{"--cert-file=server.crt", "--key-file=server.key", "--trusted-ca-file=ca.crt", "--client-cert-auth"}
		for flag, file := range map[string]string{"cafile": "ca.crt", "certfile": "admin.crt", "keyfile": "admin.key"} {
			cluster.Flags = append(cluster.Flags, "--etcd-"+flag+"="+filepath.Join(dir, file))
		}
	}
	var peers []string
	for index := range size {
		peers = append(peers, fmt.Sprintf("m%d=http://127.0.0.1:%d", index, ports[size+index]))
	}
	isReady := false
	defer func() {
		if !isReady {
			cluster.Stop()
		}
	}()
	for index := range size {
		name, peer, _ := strings.Cut(peers[index], "=")
		url := fmt.Sprint(scheme, "://127.0.0.1:", ports[index])
		cluster.Clients = append(cluster.Clients, Client{url, client})
		cluster.Members = append(cluster.Members, Start(dir, append([]string{Etcd(), "--name=" + name, "--data-dir=" + name,
			"--listen-client-urls=" + url, "--advertise-client-urls=" + url, "--listen-peer-urls=" + peer,
			"--initial-advertise-peer-urls=" + peer, "--initial-cluster=" + strings.Join(peers, ",")}, flags...)...))
	}
	for index, member := range cluster.Members {
		member.Await("etcd is healthy", func() bool { return cluster.Clients[index].Has("/health") })
	}
	isReady = true
	return cluster
}

// URLs returns those of the members.
func (cluster *EtcdCluster) URLs() (urls []string) {
	for _, client := range cluster.Clients {
		urls = append(urls, client.URL)
	}
	return urls
}

// Stop ends every member.
func (cluster *EtcdCluster) Stop() {
	for _, member := range cluster.Members {
		member.Stop()
	}
}

// StartServerOnEtcd is StartServer with the objects in the etcd at some URLs.
func StartServerOnEtcd(dir, module string, urls []string, arguments ...string) *Server {
	return serve(Typekube(), dir, module, "--etcd="+strings.Join(urls, ","), arguments)
}
