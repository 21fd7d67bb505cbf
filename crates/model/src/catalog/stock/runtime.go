package runtime

// Any object.
type RawExtension struct {
	Raw []byte `json:"-" protobuf:"bytes,1"`
}

func (*RawExtension) UnmarshalJSON([]byte) error
