package v1

type Condition struct {
	Type string `json:"type"`
}

type Duration struct{}

func (Duration) MarshalJSON() ([]byte, error) { return nil, nil }
