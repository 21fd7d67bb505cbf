//! Go's predeclared scalar types.

/// A predeclared scalar. `byte` and `rune` are kept apart from what they alias, because generators
/// treat `[]byte` and `[]uint8` differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Basic {
    Bool,
    String,
    Int,
    Int8,
    Int16,
    Int32,
    Int64,
    Uint,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Uintptr,
    Byte,
    Rune,
    Float32,
    Float64,
    Complex64,
    Complex128,
}

/// In the order of the variants.
const NAMES: [(&str, Basic); 19] = [
    ("bool", Basic::Bool),
    ("string", Basic::String),
    ("int", Basic::Int),
    ("int8", Basic::Int8),
    ("int16", Basic::Int16),
    ("int32", Basic::Int32),
    ("int64", Basic::Int64),
    ("uint", Basic::Uint),
    ("uint8", Basic::Uint8),
    ("uint16", Basic::Uint16),
    ("uint32", Basic::Uint32),
    ("uint64", Basic::Uint64),
    ("uintptr", Basic::Uintptr),
    ("byte", Basic::Byte),
    ("rune", Basic::Rune),
    ("float32", Basic::Float32),
    ("float64", Basic::Float64),
    ("complex64", Basic::Complex64),
    ("complex128", Basic::Complex128),
];

impl Basic {
    pub(super) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, basic)| basic)
    }

    /// Its Go name.
    pub fn name(self) -> &'static str {
        NAMES[self as usize].0
    }

    /// Whether it is an integer of any size.
    pub fn is_integer(self) -> bool {
        !self.is_float()
            && !matches!(self, Self::Bool | Self::String | Self::Complex64 | Self::Complex128)
    }

    /// Whether it is `float32` or `float64`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float32 | Self::Float64)
    }
}
