package harness

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"path/filepath"
	"time"
)

// writeCertificates puts a CA, a server's pair for loopback and an administrator's pair into a
// folder, and returns the administrator's TLS settings.
func writeCertificates(dir string) *tls.Config {
	ca := issue(dir, "ca", nil, &x509.Certificate{IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign})
	issue(dir, "server", &ca, &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}})
	admin := issue(dir, "admin", &ca, &x509.Certificate{
		Subject:     pkix.Name{Organization: []string{"system:masters"}},
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	})
	roots := x509.NewCertPool()
	roots.AddCert(ca.Leaf)
	return &tls.Config{RootCAs: roots, Certificates: []tls.Certificate{admin}}
}

// issue writes NAME.crt and NAME.key. With no issuer, the certificate signs itself.
func issue(dir, name string, issuer *tls.Certificate, template *x509.Certificate) tls.Certificate {
	key := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if issuer == nil {
		issuer = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	template.Subject.CommonName = name
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	signed := Must(x509.CreateCertificate(rand.Reader, template, issuer.Leaf, &key.PublicKey, issuer.PrivateKey))
	path := filepath.Join(dir, name)
	Write(path+".crt", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})))
	Write(path+".key", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: Must(x509.MarshalECPrivateKey(key))})))
	return Must(tls.LoadX509KeyPair(path+".crt", path+".key"))
}
