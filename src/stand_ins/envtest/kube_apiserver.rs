//! `kube-apiserver`: the server, with the built-in kinds of the module that a test runs in.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::Path;

use typekube_server::{Foundation, Identity, Mode, Operation, Security, Storage, User};
use typekube_syntax::Diagnostic;

use super::flags::{self, Flags};
use crate::cli::Outcome;
use crate::commands::api::{self, Served};
use crate::commands::serve::{collects_garbage, fatal};
use crate::report::Report;

/// The admission plugins whose work the server does, and cannot leave out.
const PLUGINS: [&str; 5] = [
    "DefaultTolerationSeconds",
    "MutatingAdmissionWebhook",
    "NamespaceLifecycle",
    "Priority",
    "ValidatingAdmissionWebhook",
];

// envtest looks here for --insecure-port, and passes it if it is listed.
const FLAGS: &str = "\
Flags:
  --bind-address=IP, --secure-port=PORT    Where to listen [default: 127.0.0.1, 6443]
  --cert-dir=DIR                           Holds apiserver.crt and apiserver.key
  --tls-cert-file, --tls-private-key-file  The same two files, by name
  --client-ca-file=FILE                    Who signs the clients' certificates
  --token-auth-file=FILE                   Lines of token,user,uid,\"group,…\"
  --anonymous-auth=BOOL                    Whether a caller may go without credentials [default: true]
  --authorization-mode=MODE                RBAC, AlwaysAllow or AlwaysDeny [default: RBAC]
  --service-account-signing-key-file=FILE  Signs and checks the tokens of service accounts
  --service-account-issuer=URL             Their issuer
  --api-audiences=NAME,…                   Their audiences [default: the issuer]
  --max-requests-inflight=COUNT            With --max-mutating-requests-inflight, the bound on all
                                           but system:masters [default: 400 + 200]

Objects are kept in memory, whatever --etcd-servers says. Any flag that cannot be honoured draws a warning.
As in envtest, no garbage is collected and no namespace goes away, unless TYPEKUBE_GC=1.

Example:
  typekube kube-apiserver --secure-port=6443 --cert-dir=certs --client-ca-file=certs/ca.crt";

/// Stand in for envtest's kube-apiserver, with the built-in kinds of the current Go module
#[derive(clap::Args)]
#[command(after_help = FLAGS)]
pub struct Args {
    /// kube-apiserver's flags
    #[arg(value_name = "FLAG", trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

impl Args {
    pub fn run(self, report: &mut Report) -> Outcome {
        let mut flags = Flags::parse(self.flags)?;
        let host: IpAddr =
            flags.parsed("bind-address", "an IP address")?.unwrap_or(Ipv4Addr::LOCALHOST.into());
        let address = SocketAddr::new(host, flags.parsed("secure-port", "a port")?.unwrap_or(6443));
        let security = security(&mut flags)?;
        let operation = Operation {
            collects_garbage: collects_garbage(false)?,
            max_in_flight: max_in_flight(&mut flags)?,
            exempts_masters: true,
            logs_requests: false,
        };
        accept_what_is_so(&mut flags);
        report.extend(flags.warnings("kube-apiserver"));

        // With the port open, a poll waits for its answer and not for the next poll.
        let foundation =
            Foundation::lay(address, Storage::Memory).and_then(|laid| laid.secure(security));
        let foundation = foundation.map_err(fatal)?;
        let Served { catalog, release } = api::load_built_in(report)?;
        let server = foundation.serve(catalog, release, operation).map_err(fatal)?;
        report.flush();
        Ok(server.run(|_| {}).map_err(fatal)?)
    }
}

/// kube-apiserver adds its two limits up, unless its fair queuing is off.
fn max_in_flight(flags: &mut Flags) -> Result<u32, Diagnostic> {
    let reads: u32 = flags.parsed("max-requests-inflight", "a count")?.unwrap_or(400);
    let writes: u32 = flags.parsed("max-mutating-requests-inflight", "a count")?.unwrap_or(200);
    Ok(match reads.saturating_add(writes) {
        sum @ 1..Operation::MOST_IN_FLIGHT => sum,
        _ => Operation::MOST_IN_FLIGHT,
    })
}

fn security(flags: &mut Flags) -> Result<Security, Diagnostic> {
    let mode = mode(flags)?;
    let folder = flags.text("cert-dir");
    let mut serving = |flag, file| match (flags.file(flag)?, &folder) {
        (Some(text), _) => Ok(text),
        (None, Some(folder)) => flags::read(&Path::new(folder).join(file)),
        (None, None) => Err(Diagnostic::usage("the server has no certificate and key")
            .help("give --cert-dir, or --tls-cert-file and --tls-private-key-file")),
    };
    let certificate = serving("tls-cert-file", "apiserver.crt")?;
    let serving = Identity { certificate, key: serving("tls-private-key-file", "apiserver.key")? };
    Ok(Security {
        serving,
        client_authorities: flags.file("client-ca-file")?,
        tokens: flags.text("token-auth-file").as_deref().map_or(Ok(Vec::new()), tokens)?,
        allows_anonymous: flags.parsed("anonymous-auth", "true or false")?.unwrap_or(true),
        mode,
        signing_key: flags.file("service-account-signing-key-file")?,
        issuer: flags.all("service-account-issuer").into_iter().next(),
        audiences: flags.list("api-audiences"),
    })
}

/// A test that passes under other rules than it asked for would prove nothing, so this is no warning.
fn mode(flags: &mut Flags) -> Result<Mode, Diagnostic> {
    let refuse = |what: String| {
        Diagnostic::usage(format!("typekube cannot authorize by {what}"))
            .help("give --authorization-mode=RBAC, AlwaysAllow or AlwaysDeny")
    };
    if flags.text("authorization-config").is_some() {
        return Err(refuse("--authorization-config".into()));
    }
    let modes = flags.list("authorization-mode").into_iter().map(|mode| match mode.as_str() {
        "RBAC" => Ok(Mode::Rbac),
        "AlwaysAllow" => Ok(Mode::AlwaysAllow),
        "AlwaysDeny" => Ok(Mode::AlwaysDeny),
        _ => Err(refuse(format!("the mode `{mode}`"))),
    });
    // One that allows is enough, so the most lenient decides.
    let modes = modes.collect::<Result<Vec<_>, _>>()?;
    let ranked = [Mode::AlwaysAllow, Mode::Rbac, Mode::AlwaysDeny];
    Ok(ranked.into_iter().find(|mode| modes.contains(mode)).unwrap_or_default())
}

fn tokens(path: &str) -> Result<Vec<(String, User)>, Diagnostic> {
    let text = flags::read(path.as_ref())?;
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let read = |(line, number): (&str, usize)| {
        let mut columns = line.split(',').map(|column| column.trim_matches('"').to_owned());
        match [(); 3].map(|()| columns.next()) {
            [Some(token), Some(name), Some(uid)] if !token.is_empty() => {
                let groups = columns.filter(|group| !group.is_empty()).collect();
                Ok((token, User { name, uid, groups, ..User::default() }))
            }
            _ => Err(Diagnostic::usage(format!("{path}:{number} is not token,user,uid"))),
        }
    };
    lines.filter(|(line, _)| !line.trim().is_empty()).map(read).collect()
}

fn accept_what_is_so(flags: &mut Flags) {
    for moot in ["etcd-servers", "advertise-address", "service-account-key-file"] {
        flags.accept(moot, |_| true);
    }
    flags.accept("allow-privileged", |value| value == "true");
    flags.accept("insecure-port", |port| port == "0");
    flags.accept("endpoint-reconciler-type", |ty| ty == "none");
    // Addresses are given out from 10.0.0.2 upwards.
    flags.accept("service-cluster-ip-range", |range| {
        range.starts_with("10.0.0.0/") && !range.contains(',')
    });
    flags.accept("enable-admission-plugins", |list| {
        list.split(',').all(|name| PLUGINS.contains(&name))
    });
    flags.accept("disable-admission-plugins", |list| {
        !list.split(',').any(|name| PLUGINS.contains(&name))
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_on_requests_are_added_up_and_none_means_no_bound() {
        let bound = |text: &str| {
            let flags = Flags::parse(text.split(' ').map(str::to_owned).collect());
            max_in_flight(&mut flags.unwrap()).unwrap()
        };
        assert_eq!(bound(""), Operation::USUAL_IN_FLIGHT);
        assert_eq!(bound("--max-requests-inflight=1"), 201);
        let none = "--max-requests-inflight=0 --max-mutating-requests-inflight=0";
        assert_eq!(bound(none), Operation::MOST_IN_FLIGHT);
    }
}
