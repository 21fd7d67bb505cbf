package runtime

type RawExtension struct {
	Raw []byte `json:"-"`
}

func (*RawExtension) UnmarshalJSON([]byte) error { return nil }
