//! IP addresses and networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use typekube_text::{Quoted, address};

use super::{Code, Library, code, truth};
use crate::cost::Price;
use crate::types::Type;
use crate::value::Value::{Cidr, Int, Ip};
use crate::value::{Heap, NO_OVERLOAD, Outcome, Value};

const UNREADABLE: &str = "network address parse error during conversion from string";

/// An address, and how many of its bits name the network.
#[derive(Clone, Copy, PartialEq)]
pub struct Network {
    pub address: IpAddr,
    pub bits: u8,
}

pub fn declare(library: &mut Library) {
    use Value::String;
    let readers: [(_, _, _, Code); 5] = [
        ("ip", Type::Ip, 1, code!(|heap, [String(it)]| to_ip(heap, it).map(Ip))),
        ("cidr", Type::Cidr, 1, code!(|heap, [String(it)]| to_cidr(heap, it).map(Cidr))),
        ("isIP", Type::Bool, 1, code!(|_, [String(it)]| truth(read_ip(it).is_ok()))),
        ("isCIDR", Type::Bool, 1, code!(|_, [String(it)]| truth(read_cidr(it).is_ok()))),
        (
            "ip.isCanonical",
            Type::Bool,
            2,
            code!(|heap, [String(it)]| truth(to_ip(heap, it)?.to_string() == it)),
        ),
    ];
    for (name, result, passes, code) in readers {
        library.function(name, &[Type::String], result, code).priced(Price::Parsing(passes));
    }
    let tests: [(_, Code); 5] = [
        ("isUnspecified", code!(|_, [Ip(it)]| truth(it.is_unspecified()))),
        ("isLoopback", code!(|_, [Ip(it)]| truth(it.is_loopback()))),
        ("isLinkLocalMulticast", code!(|_, [Ip(it)]| truth(is_link_local_multicast(it)))),
        ("isLinkLocalUnicast", code!(|_, [Ip(it)]| truth(is_link_local_unicast(it)))),
        ("isGlobalUnicast", code!(|_, [Ip(it)]| truth(is_global_unicast(it)))),
    ];
    for (name, code) in tests {
        library.method(name, &[Type::Ip], Type::Bool, code);
    }
    let family: Code = code!(|_, [Ip(it)]| Ok(Int(if it.is_ipv4() { 4 } else { 6 })));
    library.method("family", &[Type::Ip], Type::Int, family);
    library.method("ip", &[Type::Cidr], Type::Ip, code!(|_, [Cidr(it)]| Ok(Ip(it.address))));
    library.method(
        "masked",
        &[Type::Cidr],
        Type::Cidr,
        code!(|_, [Cidr(it)]| Ok(Cidr(it.masked()))),
    );
    library.method(
        "prefixLength",
        &[Type::Cidr],
        Type::Int,
        code!(|_, [Cidr(it)]| Ok(Int(it.bits.into()))),
    );
    let containments: [(_, _, Code); 4] = [
        (
            "containsIP",
            Type::String,
            code!(|_, [Cidr(it), String(ip)]| truth(
                it.contains(read_ip(ip).or(Err(NO_OVERLOAD))?)
            )),
        ),
        ("containsIP", Type::Ip, code!(|_, [Cidr(it), Ip(ip)]| truth(it.contains(ip)))),
        (
            "containsCIDR",
            Type::String,
            code!(|heap, [Cidr(it), String(other)]| truth(it.covers(to_cidr(heap, other)?))),
        ),
        ("containsCIDR", Type::Cidr, code!(|_, [Cidr(it), Cidr(other)]| truth(it.covers(other)))),
    ];
    for (name, other, code) in containments {
        let price = Price::Containment {
            of_network: name == "containsCIDR",
            is_parsed: other == Type::String,
        };
        library.method(name, &[Type::Cidr, other], Type::Bool, code).priced(price);
    }
}

impl Network {
    fn masked(self) -> Self {
        let bits = u32::from(self.bits);
        let address = match self.address {
            IpAddr::V4(it) => Ipv4Addr::from(it.to_bits() & !u32::MAX.unbounded_shr(bits)).into(),
            IpAddr::V6(it) => Ipv6Addr::from(it.to_bits() & !u128::MAX.unbounded_shr(bits)).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }

    fn covers(self, other: Self) -> bool {
        self.bits <= other.bits && self.contains(other.address)
    }
}

fn to_ip<'a>(heap: &'a Heap, text: &str) -> Outcome<'a, IpAddr> {
    read_ip(text).or_else(|fault| heap.fail(fault))
}

fn to_cidr<'a>(heap: &'a Heap, text: &str) -> Outcome<'a, Network> {
    read_cidr(text).or_else(|fault| heap.fail(format_args!("{UNREADABLE}: {fault}")))
}

fn read_ip(text: &str) -> Result<IpAddr, String> {
    let quoted = Quoted(text);
    match address::parse(text) {
        Ok((address, "")) => unmapped(address, text),
        Ok(_) => Err(format!("IP address {quoted} with zone value is not allowed")),
        Err(fault) => {
            Err(format!("IP Address {quoted} parse error during conversion from string: {fault}"))
        }
    }
}

fn read_cidr(text: &str) -> Result<Network, String> {
    let refuse =
        |fault: &str| format!("{UNREADABLE}: netip.ParsePrefix({}): {fault}", Quoted(text));
    let (address, bits) = text.rsplit_once('/').ok_or_else(|| refuse("no '/'"))?;
    let (address, "") = address::parse(address).map_err(|fault| refuse(&fault))? else {
        return Err(refuse("IPv6 zones cannot be present in a prefix"));
    };
    let is_plain = bits == "0" || !bits.starts_with(['0', '+', '-']);
    match bits.parse::<i64>().ok().filter(|_| is_plain) {
        None => Err(refuse(&format!("bad bits after slash: {}", Quoted(bits)))),
        Some(bits) if bits > if address.is_ipv4() { 32 } else { 128 } => {
            Err(refuse("prefix length out of range"))
        }
        Some(bits) => Ok(Network { address: unmapped(address, text)?, bits: bits as u8 }),
    }
}

fn unmapped(address: IpAddr, text: &str) -> Result<IpAddr, String> {
    let refusal = || format!("IPv4-mapped IPv6 address {} is not allowed", Quoted(text));
    (address.to_canonical() == address).then_some(address).ok_or_else(refusal)
}

fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets().starts_with(&[224, 0, 0]),
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

fn is_global_unicast(address: IpAddr) -> bool {
    let is_special = address.is_unspecified() || address.is_loopback() || address.is_multicast();
    !is_special && address != Ipv4Addr::BROADCAST && !is_link_local_unicast(address)
}
