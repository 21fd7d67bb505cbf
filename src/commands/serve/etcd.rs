//! The flags that put the objects in etcd. They have kube-apiserver's names.

use std::path::PathBuf;
use std::time::Duration;

use typekube_server::{EtcdCluster, Identity};
use typekube_syntax::Diagnostic;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Keep the objects and the credentials in this etcd cluster, which other servers may share
    #[arg(long, value_name = "URL,…", value_delimiter = ',', value_parser = url, conflicts_with_all = ["data_dir", "memory"])]
    etcd: Vec<String>,

    /// The authorities that sign etcd's certificates, if they are not the system's
    #[arg(long, value_name = "FILE", requires = "etcd")]
    etcd_cafile: Option<PathBuf>,

    /// The certificate to show to etcd
    #[arg(long, value_name = "FILE", requires_all = ["etcd", "etcd_keyfile"])]
    etcd_certfile: Option<PathBuf>,

    /// That certificate's key
    #[arg(long, value_name = "FILE", requires = "etcd_certfile")]
    etcd_keyfile: Option<PathBuf>,

    /// How long etcd is to keep its history. With 0, something else must compact it
    #[arg(long, value_name = "SECONDS", default_value_t = 300, requires = "etcd")]
    etcd_compaction_interval: u32,
}

impl Args {
    /// The cluster, if one is named.
    pub fn cluster(&self) -> Result<Option<EtcdCluster>, Diagnostic> {
        if self.etcd.is_empty() {
            return Ok(None);
        }
        if let Some(plain) = self.etcd.iter().find(|url| url.starts_with("http:"))
            && (self.etcd_cafile.is_some() || self.etcd_certfile.is_some())
        {
            let message = format!("{plain} would be reached without the TLS that is asked for");
            return Err(Diagnostic::usage(message).help("use https://"));
        }
        let read = |path: &Option<PathBuf>| {
            let Some(path) = path else { return Ok(None) };
            match std::fs::read_to_string(path) {
                Ok(text) if text.contains("-----BEGIN ") => Ok(Some(text)),
                Ok(_) => Err(Diagnostic::usage(format!("{} is not in PEM", path.display()))),
                Err(cause) => Err(Diagnostic::io("read", path, &cause)),
            }
        };
        let identity = read(&self.etcd_certfile)?.zip(read(&self.etcd_keyfile)?);
        let interval = Duration::from_secs(self.etcd_compaction_interval.into());
        Ok(Some(EtcdCluster {
            urls: self.etcd.clone(),
            authorities: read(&self.etcd_cafile)?.unwrap_or_default(),
            identity: identity.map(|(certificate, key)| Identity { certificate, key }),
            compaction_interval: Some(interval).filter(|interval| !interval.is_zero()),
        }))
    }
}

fn url(text: &str) -> Result<String, &'static str> {
    let url = text.trim().trim_end_matches('/');
    let is_address = |address: &str| {
        let parts = address.rsplit_once(':').filter(|_| !address.contains(['/', '@', ' ']));
        parts.is_some_and(|(host, port)| !host.is_empty() && port.parse::<u16>().is_ok())
    };
    match url.split_once("://") {
        Some(("http" | "https", address)) if is_address(address) => Ok(url.to_owned()),
        _ => Err("expected http://HOST:PORT or https://HOST:PORT"),
    }
}
