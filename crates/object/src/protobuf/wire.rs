//! Protobuf's wire format: numbered fields whose meaning is not known yet.

/// The fields of one message, sorted by number and then as they came.
pub struct Fields<'a>(Vec<(u32, Raw<'a>)>);

/// One value, by its wire type.
#[derive(Clone, Copy)]
pub enum Raw<'a> {
    Varint(u64),
    Fixed64([u8; 8]),
    Fixed32([u8; 4]),
    Bytes(&'a [u8]),
}

const TRUNCATED: &str = "unexpected EOF";

impl<'a> Fields<'a> {
    /// Reads a message that may have come in several parts, which then add up.
    pub fn read(parts: &[Raw<'a>]) -> Result<Self, String> {
        let mut fields = Vec::new();
        for part in parts {
            let mut rest = part.bytes()?;
            while !rest.is_empty() {
                let tag = varint(&mut rest)?;
                let number = u32::try_from(tag >> 3).ok().filter(|&number| number > 0);
                let number = number.ok_or_else(|| format!("proto: illegal tag {}", tag >> 3))?;
                let value = match tag & 7 {
                    0 => Raw::Varint(varint(&mut rest)?),
                    1 => Raw::Fixed64(fixed(&mut rest)?),
                    2 => {
                        let length = usize::try_from(varint(&mut rest)?).unwrap_or(usize::MAX);
                        Raw::Bytes(rest.split_off(..length).ok_or(TRUNCATED)?)
                    }
                    5 => Raw::Fixed32(fixed(&mut rest)?),
                    other => return Err(format!("proto: illegal wireType {other}")),
                };
                fields.push((number, value));
            }
        }
        fields.sort_by_key(|(number, _)| *number);
        Ok(Self(fields))
    }

    /// Each occurrence of a field.
    pub fn all(&self, number: u32) -> Vec<Raw<'a>> {
        let rest = &self.0[self.0.partition_point(|(other, _)| *other < number)..];
        rest.iter().take_while(|(other, _)| *other == number).map(|(_, value)| *value).collect()
    }

    /// A field of bytes, which is empty if it is absent.
    pub fn bytes(&self, number: u32) -> Result<&'a [u8], String> {
        self.all(number).pop().map_or(Ok(&[]), Raw::bytes)
    }

    /// The same as text. JSON cannot hold what is not UTF-8.
    pub fn text(&self, number: u32) -> Result<String, String> {
        Ok(String::from_utf8_lossy(self.bytes(number)?).into_owned())
    }

    /// A signed field, which is 0 if it is absent.
    pub fn integer(&self, number: u32) -> Result<i64, String> {
        Ok(self.all(number).pop().map_or(Ok(0), Raw::varint)?.cast_signed())
    }
}

impl<'a> Raw<'a> {
    pub fn bytes(self) -> Result<&'a [u8], String> {
        if let Self::Bytes(bytes) = self { Ok(bytes) } else { Err(self.misplaced()) }
    }

    pub fn varint(self) -> Result<u64, String> {
        if let Self::Varint(number) = self { Ok(number) } else { Err(self.misplaced()) }
    }

    pub fn misplaced(self) -> String {
        let wire_type = match self {
            Self::Varint(_) => 0,
            Self::Fixed64(_) => 1,
            Self::Bytes(_) => 2,
            Self::Fixed32(_) => 5,
        };
        format!("proto: wrong wireType = {wire_type}")
    }
}

pub fn varint(rest: &mut &[u8]) -> Result<u64, String> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = rest.split_off_first().ok_or(TRUNCATED)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Ok(number);
        }
    }
    Err("proto: integer overflow".to_owned())
}

pub fn fixed<const N: usize>(rest: &mut &[u8]) -> Result<[u8; N], String> {
    let (bytes, after) = rest.split_first_chunk().ok_or(TRUNCATED)?;
    *rest = after;
    Ok(*bytes)
}
