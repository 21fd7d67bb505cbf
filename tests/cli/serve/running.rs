//! A `typekube serve` that runs for one test, and a client of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::Value;

use crate::project::Project;

pub struct Running {
    pub process: Child,
    pub client: Client,
}

/// It speaks HTTP/1.0, where a body simply ends with the connection.
#[derive(Clone)]
pub struct Client {
    kubeconfig: String,
    pub has_certificate: bool,
}

impl Running {
    /// Arguments are separated by spaces.
    pub fn start(project: &Project, arguments: &str) -> Self {
        Self::start_with(Command::new(env!("CARGO_BIN_EXE_typekube")), project, arguments)
    }

    pub fn start_with(mut command: Command, project: &Project, arguments: &str) -> Self {
        command.arg("serve").args(arguments.split_whitespace()).current_dir(project.path(""));
        command
            .env_clear()
            .env("PATH", "")
            .env("GOENV", "off")
            .env("GOMODCACHE", project.path(".cache"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        assert!(line.starts_with("ready: https://127.0.0.1:"), "{:?}", process.wait_with_output());
        let kubeconfig = project.read(".typekube/kubeconfig");
        Self { process, client: Client { kubeconfig, has_certificate: true } }
    }
}

/// Waits for what the server does in its own time. The patience only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let pause = || std::thread::sleep(std::time::Duration::from_millis(20));
    assert!(
        (0..3000).any(|_| {
            pause();
            holds()
        }),
        "it never came to hold"
    );
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Client {
    /// `request` is a method and a path, and may go on with lines of headers.
    pub fn open(&self, request: &str, body: &str) -> (u16, impl BufRead + use<>) {
        let (first, headers) = request.split_once('\n').unwrap_or((request, ""));
        let usual = if first.starts_with("PATCH") { "merge-patch+json" } else { "json" };
        let mut head = format!("{first} HTTP/1.0\r\nContent-Length: {}\r\n", body.len());
        let usual = format!("Content-Type: application/{usual}");
        headers.lines().chain([&*usual]).for_each(|line| head += &format!("{line}\r\n"));
        let mut stream = BufReader::new(self.connect());
        stream.get_mut().write_all(format!("{head}\r\n{body}").as_bytes()).unwrap();
        let lines = stream.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        (head[0].split(' ').nth(1).unwrap().parse().unwrap(), stream)
    }

    /// Sends a request that must get this code, and returns the reply.
    #[track_caller]
    pub fn expect(&self, code: u16, request: &str, body: &str) -> Value {
        let (found, mut stream) = self.open(request, body);
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        assert_eq!(found, code, "{request}: {text}");
        serde_json::from_str(&text).unwrap_or(Value::String(text))
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.expect(200, &format!("GET {path}"), "")
    }

    /// Sends the start of a request, and no more.
    pub fn begin(&self, head: &str) -> impl Write + use<> {
        let mut stream = self.connect();
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    /// The events of a watch.
    pub fn watch(&self, path: &str) -> impl Iterator<Item = Value> + use<> {
        let (code, stream) = self.open(&format!("GET {path}"), "");
        assert_eq!(code, 200);
        stream.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    /// What follows a key in the kubeconfig.
    pub fn setting(&self, key: &str) -> &str {
        self.kubeconfig.lines().find_map(|line| line.trim().strip_prefix(key)).unwrap()
    }

    fn connect(&self) -> StreamOwned<ClientConnection, TcpStream> {
        let setting = |key| self.setting(key);
        let pem = |key| BASE64_STANDARD.decode(setting(key)).unwrap();
        let certificate = |key| CertificateDer::from_pem_slice(&pem(key)).unwrap();
        let mut roots = RootCertStore::empty();
        roots.add(certificate("certificate-authority-data: ")).unwrap();
        #[allow(deprecated)] // It picks ring, as the server does.
        let config = ClientConfig::builder().with_root_certificates(roots);
        let key = PrivateKeyDer::from_pem_slice(&pem("client-key-data: ")).unwrap();
        let config = match self.has_certificate {
            true => config
                .with_client_auth_cert(vec![certificate("client-certificate-data: ")], key)
                .unwrap(),
            false => config.with_no_client_auth(),
        };
        let connection = ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap());
        StreamOwned::new(
            connection.unwrap(),
            TcpStream::connect(setting("server: https://")).unwrap(),
        )
    }
}
